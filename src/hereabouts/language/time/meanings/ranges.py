"""From one time to another, or with one side open."""

from typing import Literal

from hereabouts.language.time.spans import EVER, Span
from hereabouts.language.time.times import Never, Once, Times, each
from hereabouts.language.time.when import ONCE, Calendar

Side = Literal["before", "until", "since", "after"]


def through(
    calendar: Calendar, first: Times, last: Times, first_cycle_days: float, last_cycle_days: float, to_point: bool
) -> Times:
    """From the start of `first` to the end of `last`, or to its start if it is a point such as "5 pm".

    The end that comes round less often fixes the other: in "November to February 2017" it is November 2016.
    """

    def join(start: Span, end: Span) -> Span:
        return Span(start.start, end.start) if to_point and start.start < end.start else start.hull(end)

    def forwards(start: Span) -> list[Span]:
        ends = last.from_on(start.start)
        if first_cycle_days == last_cycle_days:
            # "28 to 29 February" starts only in leap years.
            ends = [end for end in ends if first.up_to(end.start) == [start]]
        return [join(start, end) for end in ends]

    def backwards(end: Span) -> list[Span]:
        return [join(start, end) for start in first.up_to(end.start)]

    name = f"{first.name} to {last.name}"
    reach_days = min(first_cycle_days, last_cycle_days)
    if reach_days == ONCE:
        starts, ends = first.between(first.extent), last.between(last.extent)
        return Once(join(starts[0], ends[-1])) if starts and ends else Never(name)
    if first_cycle_days >= last_cycle_days:
        return each(first, forwards, name, reach_days)
    return each(last, backwards, name, reach_days)


def open_range(calendar: Calendar, times: Times, side: Side, of_point: bool) -> Times:
    """All on one side of the latest occurrence. "Since" and "until" include it; "before" and "after" do not."""
    if times.recurs:
        spans = times.up_to(calendar.now, ended=side == "after" and not of_point)
    else:
        spans = times.listed(calendar.now)
    if not spans:
        return Never(times.name)
    start, end = spans[0].start, spans[0].start if of_point else spans[-1].end
    edge = start if side in ("before", "since") else end
    return Once(Span(EVER.start, edge) if side in ("before", "until") else Span(edge, EVER.end))
