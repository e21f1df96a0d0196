"""Times counted from now, or from another time."""

from datetime import datetime, timedelta
from functools import reduce

from hereabouts.language.time.combining import Either
from hereabouts.language.time.spans import Duration, Span, Unit, containing, finest, is_timed, length_days, move, shift
from hereabouts.language.time.spelling import ordinal, spell_duration
from hereabouts.language.time.times import Never, Once, Times, each
from hereabouts.language.time.when import Calendar

_EITHER_SIDE: dict[Unit, timedelta] = {
    "second": timedelta(seconds=30),
    "minute": timedelta(minutes=5),
    "hour": timedelta(minutes=30),
    "week": timedelta(days=3),
}
"""How loosely "2 hours ago" is meant. Other units mean the calendar's own day, month or year."""


def current(calendar: Calendar, unit: Unit, offset: int = 0) -> Times:
    """This week; with an offset of -1, last week."""
    return Once(containing(shift(calendar.now, offset, unit), unit))


def from_now(calendar: Calendar, duration: Duration, sign: int) -> Times:
    """The time about that long ago, or ahead."""
    time, unit = move(calendar.now, duration, sign), finest(duration)
    if unit not in _EITHER_SIDE:
        return Once(containing(time, unit))
    return Once(containing(time, _step(duration)).widen(_EITHER_SIDE[unit] / timedelta(days=1)))


def this_time(calendar: Calendar, duration: Duration, margin_days: float) -> Times:
    """The day that long ago (the minute, for a margin of less than a day), and the margin on both sides."""
    unit: Unit = "minute" if 0 < margin_days < 1 else "day"
    return Once(containing(move(calendar.now, duration, -1), unit).widen(margin_days))


def trailing(calendar: Calendar, duration: Duration, with_today: bool) -> Times:
    """From that long ago until now. Days are whole, so that a picture with a bare date can match."""
    if is_timed(duration):
        return Once(Span(move(calendar.now, duration, -1), calendar.now))
    today = containing(calendar.now, "day")
    return Once(Span(move(today.start, duration, -1), today.end if with_today else today.start))


def coming(calendar: Calendar, duration: Duration) -> Times:
    start = containing(calendar.now, _step(duration)).end
    return Once(Span(start, move(start, duration, 1)))


def so_far(calendar: Calendar, unit: Unit) -> Times:
    return Once(Span(containing(calendar.now, unit).start, containing(calendar.now, "day").end))


def rest_of(calendar: Calendar, unit: Unit) -> Times:
    return Once(Span(containing(calendar.now, "day").start, containing(calendar.now, unit).end))


def latest(calendar: Calendar, times: Times) -> Times:
    """The latest occurrence that has begun."""
    return _one(times, times.up_to(calendar.now))


def back(calendar: Calendar, times: Times, count: int) -> Times:
    """Last summer, or for a count of 2 the one before it. One that is still going on does not count."""
    return _one(times, times.up_to(calendar.now, count, ended=True)[count - 1 :])


def last_few(calendar: Calendar, times: Times, count: int) -> Times:
    spans = times.up_to(calendar.now, count, ended=True)
    found: list[Times] = [Once(span) for span in reversed(spans)]
    return reduce(Either, found) if found else Never(times.name)


def upcoming(calendar: Calendar, times: Times) -> Times:
    return _one(times, times.from_on(calendar.now))


def offset(calendar: Calendar, anchor: Times, duration: Duration, sign: int) -> Times:
    """The day (or minute) that lies so long before or after the start of the anchor."""

    def pick(span: Span) -> list[Span]:
        return [containing(move(span.start, duration, sign), _step(duration))]

    name = f"day {spell_duration(duration)} {_side(sign)} {anchor.name}"
    return each(anchor, pick, name, length_days(duration) + 3)


def stretch(calendar: Calendar, anchor: Times, duration: Duration, sign: int, outside: bool) -> Times:
    """A duration that runs on (or back) from an end of the anchor: beside the anchor if `outside`, or else over it."""

    def pick(span: Span) -> list[Span]:
        edge = span.end if (sign > 0) == outside else span.start
        return [_ordered(edge, move(edge, duration, sign))]

    side = _side(sign) if outside else "from the start of" if sign > 0 else "up to the end of"
    return each(anchor, pick, f"{spell_duration(duration)} {side} {anchor.name}", length_days(duration) + 3)


def nth_beside(calendar: Calendar, times: Times, anchor: Times, count: int, sign: int, reach_days: float) -> Times:
    """The third Tuesday after Christmas."""

    def pick(span: Span) -> list[Span]:
        found = times.from_on(span.end, count) if sign > 0 else times.up_to(span.start, count, ended=True)
        return found[count - 1 :]

    return each(anchor, pick, f"{ordinal(count)} {times.name} {_side(sign)} {anchor.name}", reach_days, times.title)


def _one(times: Times, spans: list[Span]) -> Times:
    return Once(spans[0], times.title) if spans else Never(times.name)


def _step(duration: Duration) -> Unit:
    return "minute" if is_timed(duration) else "day"


def _ordered(first: datetime, second: datetime) -> Span:
    return Span(min(first, second), max(first, second))


def _side(sign: int) -> str:
    return "after" if sign > 0 else "before"
