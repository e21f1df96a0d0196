"""Parts of a longer time: early May, the third Tuesday of June, the first half of 2020, the week of Christmas."""

from typing import NamedTuple

from hereabouts.language.time.chart import Rules
from hereabouts.language.time.meanings import named, parts, relative
from hereabouts.language.time.rules.dates import QUARTER, WEEK, YEAR, day_of_week, whole_year
from hereabouts.language.time.spans import UNIT_DAYS, Duration, Unit, is_timed, length_days
from hereabouts.language.time.when import Kind, When

rules = Rules()

_KINDS: dict[Unit, Kind] = {"day": "date", "week": "week", "month": "month", "quarter": "quarter", "year": "year"}
_MOST_PLACES = 366


class Portion(NamedTuple):
    """One of so many equal pieces, counted from 1."""

    name: str
    place: int
    pieces: int


BEGINNING = Portion("beginning", 1, 3)


def every(unit: Unit) -> When:
    return When(named.every, (unit,), _KINDS[unit], UNIT_DAYS[unit], UNIT_DAYS[unit])


def _year_or_any(year: int | None) -> When:
    return every("year") if year is None else whole_year(year)


rules.words(
    "PORTION",
    {
        "early in|on?, beginning|start of, early part of": BEGINNING,
        "mid of?, middle of, midway|halfway through": Portion("middle", 2, 3),
        "late|later in|on?, end of, towards|toward|near the end of, latter part of": Portion("end", 3, 3),
        "first half of?": Portion("first half", 1, 2),
        "second|last|latter half of?": Portion("second half", 2, 2),
    },
)
rules.words("PLACE", {"last|final": -1})


@rules.add("PLACE", "ORDINAL", examples={"2nd Sunday of May": "every 2nd Sunday of May"})
def _place(ordinal: int) -> int | None:
    return ordinal if ordinal <= _MOST_PLACES else None


@rules.add(
    "DATE", "PORTION DATE", examples={"early May 2020": "1 to 11 May 2020", "late 2019": "September to December 2019"}
)
def portion_of(portion: Portion, date: When) -> When | None:
    if not date.whole or date.timed or date.meaning is parts.portion:
        return None
    return date._replace(
        meaning=parts.portion,
        args=(date, *portion),
        length_days=date.length_days / portion.pieces,
        timed=date.length_days <= 1,
    )


@rules.add("DATE", "PORTION UNIT", examples={"start of year": "January to April 2026"})
def _portion_of_this(portion: Portion, unit: Unit) -> When | None:
    return portion_of(portion, When(relative.current, (unit,), "relative", UNIT_DAYS[unit])) if unit in _KINDS else None


@rules.add(
    "DATE",
    "YEAR? h NUMBER",
    "NUMBER h YEAR",
    "ORDINAL:number half of? YEAR",
    "YEAR the? ORDINAL:number half",
    examples={"H2 2020": "July to December 2020"},
)
def _half_year(number: int, year: int | None = None) -> When | None:
    if number not in (1, 2):
        return None
    outer = _year_or_any(year)
    half = Portion(f"{('first', 'second')[number - 1]} half", number, 2)
    return When(parts.portion, (outer, *half), "quarter", 2 * QUARTER, outer.cycle_days)


@rules.add(
    "DATE",
    "PLACE DATE:inner of|in|from? DATE:outer",
    examples={"last Friday of May 2020": "29 May 2020", "first weekend in June 2020": "6 to 7 June 2020"},
)
def _nth(place: int, inner: When, outer: When) -> When | None:
    if not (inner.whole and outer.whole and inner.cycle_days < outer.length_days) or inner.timed:
        return None
    return inner._replace(meaning=parts.nth, args=(inner, outer, place), cycle_days=outer.cycle_days)


@rules.add("DATE", "ORDINAL WEEKDAY", examples={"second Sunday": "every 2nd Sunday of the month"})
def _nth_weekday(ordinal: int, weekday: int) -> When | None:
    return _nth(ordinal, day_of_week(weekday), every("month")) if ordinal <= 5 else None


@rules.add("DATE", "PLACE UNIT of|in DATE", examples={"the first week of 2021": "4 to 10 January 2021"})
def _nth_unit(place: int, unit: Unit, date: When) -> When | None:
    return _nth(place, every(unit), date) if unit in _KINDS else None


@rules.add(
    "DATE",
    "YEAR? q NUMBER",
    "NUMBER q",
    "YY:year q NUMBER",
    "q NUMBER YY:year",
    "ORDINAL:number quarter|qtr",
    "quarter|qtr NUMBER",
    examples={"Q3 2019": "July to September 2019", "the second quarter": "every 2nd quarter of the year"},
)
def _quarter(number: int, year: int | None = None) -> When | None:
    return _nth_unit(number, "quarter", _year_or_any(year)) if 1 <= number <= 4 else None


@rules.add(
    "DATE",
    "calendar? week|wk|cw|kw number|#? NUMBER",
    "YEAR w NUMBER",
    examples={"week 23 of 2020": "1 to 7 June 2020", "2020-W01": "30 December 2019 to 5 January 2020"},
)
def _week_number(number: int, year: int | None = None) -> When | None:
    return _nth_unit(number, "week", _year_or_any(year)) if 1 <= number <= 53 else None


def stretch(date: When, duration: Duration, sign: int, *, outside: bool) -> When | None:
    """See `relative.stretch`."""
    days = length_days(duration)
    if not date.whole or not 0 < days < date.cycle_days:
        return None
    timed = date.timed or is_timed(duration)
    return When(relative.stretch, (date, duration, sign, outside), "range", days, date.cycle_days, timed)


@rules.add(
    "DATE",
    "PLACE COUNT|FEW:count UNIT of|in DATE",
    examples={"the first two weeks of May 2020": "1 to 14 May 2020", "last 3 days of 2020": "29 to 31 December 2020"},
)
def _head_or_tail(place: int, count: int, unit: Unit, date: When) -> When | None:
    return stretch(date, ((count, unit),), place, outside=False) if abs(place) == 1 else None


@rules.add(
    "DATE",
    "UNIT of DATE",
    "DATE week",
    examples={"the week of 5 May 2020": "4 to 10 May 2020", "the month of Easter 2020": "April 2020"},
)
def _surrounding(date: When, unit: Unit = "week") -> When | None:
    if unit not in ("day", "week", "month") or date.length_days != 1 or date.cycle_days < YEAR or not date.whole:
        return None
    return When(parts.surrounding, (date, unit), _KINDS[unit], UNIT_DAYS[unit], date.cycle_days)


@rules.add("DATE", "weekend of DATE", "DATE weekend", examples={"Labor Day weekend 2020": "5 to 7 September 2020"})
def _weekend_of(date: When) -> When | None:
    if date.length_days > 2 or date.kind not in ("date", "holiday", "range") or not date.whole or date.timed:
        return None
    return When(parts.weekend_of, (date,), date.kind, 3, date.cycle_days)


@rules.add(
    "DATE", "ABOUT:_ DATE", examples={"around Christmas 2020": "22 to 28 December 2020", "circa 1990": "1989 to 1991"}
)
def _around(date: When) -> When | None:
    """A phrase that counts back from now is loose already."""
    if date.kind == "relative" or date.timed or date.cycle_days <= WEEK or not date.whole:
        return date
    margin: tuple[int, Unit] = (
        (1, "year") if date.length_days >= YEAR else (3 if date.length_days < WEEK else 10, "day")
    )
    return date._replace(meaning=parts.around, args=(date, (margin,)), length_days=date.length_days + 1)
