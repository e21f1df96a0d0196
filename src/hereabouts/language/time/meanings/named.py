"""Times that the calendar has names for: dates, months, years, weekdays and seasons."""

from calendar import monthrange
from datetime import datetime

from hereabouts.language.time.spans import Span, Unit, containing, lasting, shift
from hereabouts.language.time.spelling import MONTHS, WEEKDAYS, ordinal
from hereabouts.language.time.times import Every, Never, Once, Repeating, Times
from hereabouts.language.time.when import Calendar

_NORTHERN_FIRST_MONTH = {"spring": 3, "summer": 6, "autumn": 9, "winter": 12}


def every(calendar: Calendar, unit: Unit) -> Times:
    return Every(unit)


def years(calendar: Calendar, year: int, unit: Unit) -> Times:
    """The year, decade or century that begins with `year`."""
    return Once(lasting(datetime(_in_full(year, calendar), 1, 1), 1, unit))


def month_of(calendar: Calendar, month: int, year: int | None) -> Times:
    if year is not None:
        return Once(lasting(datetime(_in_full(year, calendar), month, 1), 1, "month"))
    return Repeating(Every("year"), lambda span: [_months(span, month, 1)], MONTHS[month - 1])


def date_of(calendar: Calendar, day: int, month: int, year: int | None) -> Times:
    name = f"{day} {MONTHS[month - 1]}"
    if year is None:
        return Repeating(Every("year"), lambda span: _day(span.start.year, month, day), name)
    year = _in_full(year, calendar)
    found = _day(year, month, day)
    return Once(found[0]) if found else Never(f"{name} {year}")


def day_of_month(calendar: Calendar, day: int) -> Times:
    name = f"{ordinal(day)} of the month"
    return Repeating(Every("month"), lambda span: _day(span.start.year, span.start.month, day), name)


def weekday_the(calendar: Calendar, weekday: int, day: int) -> Times:
    """Friday the 13th."""

    def pick(span: Span) -> list[Span]:
        return [span] if span.start.weekday() == weekday else []

    return Repeating(day_of_month(calendar, day), pick, f"{WEEKDAYS[weekday]} the {ordinal(day)}")


def days_of_week(calendar: Calendar, first: int, count: int = 1, name: str = "") -> Times:
    """Monday is 0."""

    def pick(week: Span) -> list[Span]:
        return [lasting(shift(week.start, first, "day"), count, "day")]

    return Repeating(Every("week"), pick, name or WEEKDAYS[first])


def season(calendar: Calendar, name: str) -> Times:
    """Meteorological: three whole months."""
    first = (_NORTHERN_FIRST_MONTH[name] + 6 * calendar.southern - 1) % 12 + 1
    spelled = f"{name} ({MONTHS[first - 1]} to {MONTHS[(first + 1) % 12]})"
    return Repeating(Every("year"), lambda span: [_months(span, first, 3)], spelled, reach_days=62, title=name)


def season_across(calendar: Calendar, name: str, year: int) -> Times:
    """The season of 2023/24: the first to begin after the middle of `year`."""
    middle = datetime(_in_full(year, calendar), 7, 1)
    found = season(calendar, name).from_on(middle)
    return Once(found[0], name) if found else Never(f"{name} {year}")


def anniversary(calendar: Calendar, unit: Unit) -> Times:
    """Today's date, or this month, in every year."""
    now = calendar.now
    return date_of(calendar, now.day, now.month, None) if unit == "day" else month_of(calendar, now.month, None)


def _in_full(year: int, calendar: Calendar) -> int:
    """A year of two digits is the latest that has begun."""
    if year >= 100:
        return year
    full = containing(calendar.now, "century").start.year + year
    return full if full <= calendar.now.year else full - 100


def _months(year: Span, first: int, count: int) -> Span:
    return lasting(year.start.replace(month=first), count, "month")


def _day(year: int, month: int, day: int) -> list[Span]:
    """That day, if the month has it."""
    return [lasting(datetime(year, month, day), 1, "day")] if day <= monthrange(year, month)[1] else []
