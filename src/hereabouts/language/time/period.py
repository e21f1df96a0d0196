"""A time phrase as it reads at one instant: its intervals, its wording, and the moments it matches."""

from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from hereabouts.language.time.combining import Either, intersect
from hereabouts.language.time.spans import EVER
from hereabouts.language.time.times import Floats, Mask, Moments, Times


class Interval(NamedTuple):
    """Half-open, on the local clock. `None` is an open side."""

    start: datetime | None
    end: datetime | None


class Period:
    """Some times, seen from `now`. `a & b` and `a | b` give their intersection and union."""

    def __init__(self, times: Times, now: datetime) -> None:
        self._times, self._now = times, now

    @property
    def text(self) -> str:
        """Such as "March 2026" or "every December"."""
        return self._times.text

    @cached_property
    def intervals(self) -> tuple[Interval, ...]:
        """Latest first. An endless series lists the latest occurrence that has begun; it matches them all."""
        return tuple(
            Interval(None if start == EVER.start else start, None if end == EVER.end else end)
            for start, end in reversed(self._times.listed(self._now))
        )

    @property
    def problem(self) -> str | None:
        """A sentence that says why no picture can be from this period, if none can."""
        if not self.intervals:
            return f"The calendar has no such time as {self._times.name}: check the date."
        if all(start is not None and start > self._now for start, _ in self.intervals):
            return f"That time ({self.text}) is still to come: ask about one that has begun."
        return None

    def matches(self, local_s: Floats, span_s: Floats, utc_offset_s: Floats, lat: Floats, lon: Floats) -> Mask:
        """Which moments were surely taken in this period. All shapes are (n,), with NaN for what is unknown.

        A moment was taken within `span_s` seconds from `local_s`, and all of that must lie inside: a bare date matches
        its month, but not its morning.
        """
        return self._times.holds(Moments(local_s, span_s, utc_offset_s, lat, lon))

    def __and__(self, other: "Period") -> "Period":
        return Period(intersect(self._times, other._times), self._now)

    def __or__(self, other: "Period") -> "Period":
        return Period(Either(self._times, other._times), self._now)

    def __repr__(self) -> str:
        return f"Period({self.text!r})"
