"""Parts of a longer time: its Sundays, its mornings, its third week, its end."""

import math
from datetime import timedelta

from hereabouts.language.time.combining import Both, Either, intersect
from hereabouts.language.time.hours import NOON_S, Daily, Hours
from hereabouts.language.time.spans import (
    Duration,
    Span,
    Unit,
    containing,
    is_aligned,
    lasting,
    length_days,
    move,
    shift,
    units_in,
)
from hereabouts.language.time.spelling import ordinal, spell_duration
from hereabouts.language.time.times import Every, Once, Times, each, settle
from hereabouts.language.time.when import Calendar

_FEWEST_PIECES = 3
"""A span is divided along its years or months only if it has enough of them for a beginning, a middle and an end."""
_HALF_A_YEAR_DAYS = 183


def either(calendar: Calendar, first: Times, second: Times) -> Times:
    return Either(first, second)


def both(calendar: Calendar, inner: Times, outer: Times) -> Times:
    """For times that may follow the sun, whose occurrences only roughly say what they match."""
    return intersect(inner, outer)


def days_in(calendar: Calendar, inner: Times, outer: Times) -> Times:
    common = Both(inner, outer)
    return (common.extent.bounded and settle(common.between(common.extent), inner.title)) or common


def belonging_to(calendar: Calendar, inner: Times, outer: Times) -> Times:
    """The whole occurrences that lie mostly in `outer`: winter 2024 begins in December 2023."""
    name = f"{inner.name} in {outer.name}"
    return each(outer, lambda span: _mostly_in(inner, span), name, _HALF_A_YEAR_DAYS, inner.title)


def nth(calendar: Calendar, inner: Times, outer: Times, place: int) -> Times:
    """Counted from 1; -1 is the last. A week belongs to the month or year of its Thursday, as in ISO 8601."""
    chosen = slice(place - 1, place) if place > 0 else slice(-1, None)
    name = f"{ordinal(place) if place > 0 else 'last'} {inner.name} of {_the(outer)}"
    return each(outer, lambda span: _mostly_in(inner, span)[chosen], name, reach_days=4, title=inner.title)


def portion(calendar: Calendar, times: Times, name: str, place: int, pieces: int) -> Times:
    """One of so many equal pieces, rounded outwards to whole years, months or days."""

    def pick(span: Span) -> list[Span]:
        if is_aligned(span, "year") and span.end.year - span.start.year >= _FEWEST_PIECES:
            return [share(span, span.end.year - span.start.year, "year")]
        if is_aligned(span, "month") and len(months := units_in(span, "month")) >= _FEWEST_PIECES:
            return [share(span, len(months), "month")]
        days = (span.end - span.start) / timedelta(days=1)
        return [share(span, math.ceil(days), "day") if days > 1 else share(span, math.ceil(days * 24), "hour")]

    def share(span: Span, count: int, unit: Unit) -> Span:
        low, high = count * (place - 1) // pieces, math.ceil(count * place / pieces)
        return Span(shift(span.start, low, unit), shift(span.start, high, unit))

    return each(times, pick, f"{name} of {_the(times)}")


def surrounding(calendar: Calendar, times: Times, unit: Unit) -> Times:
    return each(times, lambda span: [containing(span.start, unit)], f"{unit} of {times.name}", reach_days=31)


def weekend_of(calendar: Calendar, times: Times) -> Times:
    """The nearest weekend, with the days that join it to `times`."""

    def pick(span: Span) -> list[Span]:
        week = containing(shift(span.start, -2, "day"), "week")
        return [lasting(shift(week.start, 5, "day"), 2, "day").hull(span)]

    return each(times, pick, f"weekend of {times.name}", reach_days=7)


def around(calendar: Calendar, times: Times, margin: Duration) -> Times:
    def pick(span: Span) -> list[Span]:
        return [Span(move(span.start, margin, -1), move(span.end, margin, 1))]

    return each(times, pick, f"{times.name}, give or take {spell_duration(margin)}", length_days(margin))


def at_hours(calendar: Calendar, days: Times | None, hours: Hours) -> Times:
    """Those hours on the days, or on any day."""
    readings = [hours, hours.later(NOON_S)] if hours.twice else [hours]
    text = " or ".join(reading.text for reading in readings)
    name = f"{days.name}, {text}" if days else text if hours.name else f"day, {text}"
    first, *others = (Daily(days or Every("day"), reading, name) for reading in readings)
    if not others:
        return first
    union = Either(first, others[0])
    union.name, union.recurs = name, first.recurs
    return union


def tonight(calendar: Calendar, night: Hours) -> Times:
    """In the small hours, it is the night that began yesterday."""
    start = min(calendar.now, calendar.now - timedelta(days=-1, seconds=night.end_s))
    return at_hours(calendar, Once(containing(start, "day")), night)


def _mostly_in(times: Times, outer: Span) -> list[Span]:
    return [span for span in times.between(outer) if outer.start <= span.middle < outer.end]


def _the(times: Times) -> str:
    return f"the {times.name}" if isinstance(times, Every) else times.name
