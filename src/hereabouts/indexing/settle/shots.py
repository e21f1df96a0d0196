"""The facts of a video's shots, each of which begins later and perhaps elsewhere."""

from dataclasses import replace
from datetime import timedelta

from hereabouts.core.facts import Facts

_CLOCK_S = 60  # A vaguer time, such as a bare date, says as much about one shot as about another.


def later(facts: Facts, start_s: float) -> Facts:
    """A video's facts so many seconds into it."""
    if facts.taken is None or facts.span_s > _CLOCK_S:
        return facts
    return replace(facts, taken=facts.taken + timedelta(seconds=int(start_s)))
