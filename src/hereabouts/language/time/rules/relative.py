"""Times counted from now: yesterday, last summer, 5 days ago, the past 3 weeks, this time last year."""

from hereabouts.language.time.chart import Rules
from hereabouts.language.time.meanings import named, ranges, relative
from hereabouts.language.time.rules.dates import MONTH, YEAR
from hereabouts.language.time.rules.numbers import SOME
from hereabouts.language.time.rules.parts import BEGINNING, portion_of
from hereabouts.language.time.spans import UNIT_DAYS, Duration, Unit, finest, is_timed, length_days
from hereabouts.language.time.when import ONCE, When

rules = Rules()

RECENT: Duration = ((30, "day"),)
"""How far back "recently" reaches."""
_THIS_TIME_MARGIN_DAYS: dict[Unit, float] = {"day": 1 / 24, "month": 3, "year": 7}
"""How loosely "this time yesterday", "this time last month" and "this time last year" are meant."""
_MOST_COUNTED = 30
"""In "the last 5 summers". More would make the reading too long to read."""


def _current(unit: Unit, offset: int = 0) -> When:
    return When(relative.current, (unit, offset), "relative", UNIT_DAYS[unit], timed=UNIT_DAYS[unit] < 1)


def _trailing(duration: Duration, *, with_today: bool = True) -> When:
    days = length_days(duration)
    return When(relative.trailing, (duration, with_today), "relative", days, timed=is_timed(duration))


def _from_now(duration: Duration, sign: int) -> When:
    days = UNIT_DAYS[finest(duration)]
    return When(relative.from_now, (duration, sign), "relative", days, timed=is_timed(duration))


def _from_to(first: When, last: When) -> When:
    days = 2 * last.length_days
    return When(ranges.through, (first, last, ONCE, ONCE, False), "relative", days, timed=last.timed)


rules.words("AGO", {"ago|back|earlier, before now": True})
rules.words("LAST", {"last|previous|prior|preceding, this? past, most recent": True})
rules.words(
    "DATE",
    {
        "earlier? today, so far today": _current("day"),
        "yesterday|yday": _current("day", -1),
        "day before yesterday": _current("day", -2),
        "tomorrow|tmrw": _current("day", 1),
        "day after tomorrow": _current("day", 2),
        "recently|lately, not long ago": _trailing(RECENT),
        "the other day": _trailing(((7, "day"),)),
        "just|right now, a moment ago, moments ago": _trailing(((1, "hour"),)),
        "this day|date, this day in history, today in history": When(named.anniversary, ("day",), "relative", 1, YEAR),
        "this time of the? year, same month": When(named.anniversary, ("month",), "relative", MONTH, YEAR),
        "ytd": When(relative.so_far, ("year",), "relative", YEAR),
    },
)


@rules.add("DATE", "this|current|present UNIT", "this current UNIT", examples={"this week": "16 to 22 March 2026"})
def _this_unit(unit: Unit) -> When:
    return _current(unit)


@rules.add("DATE", "the same|whole|entire? UNIT", "all UNIT", examples={"the end of the month": "21 to 31 March 2026"})
def _the_unit(unit: Unit) -> When | None:
    return _current(unit) if unit in ("week", "month", "year") else None


@rules.add(
    "DATE",
    "UNIT to date",
    "earlier in? this|the UNIT",
    "so far this UNIT",
    "this UNIT so far",
    examples={"earlier this month": "1 to 18 March 2026"},
)
def _so_far(unit: Unit) -> When | None:
    return When(relative.so_far, (unit,), "relative", UNIT_DAYS[unit]) if UNIT_DAYS[unit] > 1 else None


@rules.add("DATE", "rest|remainder of the|this? current? UNIT", examples={"rest of the week": "18 to 22 March 2026"})
def _rest_of(unit: Unit) -> When | None:
    return When(relative.rest_of, (unit,), "relative", UNIT_DAYS[unit]) if UNIT_DAYS[unit] >= 1 else None


@rules.add(
    "DATE",
    "in|within|over|during|for the last|past UNIT",
    "the|this past UNIT",
    examples={"in the last week": "11 to 18 March 2026", "the past year": "18 March 2025 to 18 March 2026"},
)
def _trailing_unit(unit: Unit) -> When:
    return _trailing(((1, unit),))


@rules.add(
    "DATE", "LAST:_ UNIT", examples={"last month": "February 2026", "last hour": "18 March 2026, 13:30 to 14:30"}
)
def _last_unit(unit: Unit) -> When:
    return _current(unit, -1) if UNIT_DAYS[unit] >= 1 else _trailing_unit(unit)


@rules.add("DATE", "earlier LAST:_ UNIT", examples={"earlier last week": "9 to 11 March 2026"})
def _earlier_last(unit: Unit) -> When | None:
    return portion_of(BEGINNING, _last_unit(unit))


@rules.add("DATE", "UNIT before last", examples={"the year before last": "2024"})
def _unit_before_last(unit: Unit) -> When:
    return _current(unit, -2)


@rules.add("DATE", "next|coming|following UNIT", examples={"next year": "2027"})
def _next_unit(unit: Unit) -> When:
    return _current(unit, 1)


@rules.add(
    "DATE",
    "previous|prior|preceding COUNT UNIT",
    "COUNT previous|prior|preceding UNIT",
    "last|past COUNT full|whole|complete UNIT",
    examples={"the previous 3 days": "15 to 17 March 2026", "previous two quarters": "July to December 2025"},
)
def _previous(count: int, unit: Unit) -> When:
    """These leave out today, and a quarter is always one of the calendar's four."""
    if unit == "quarter":
        return _from_to(_current(unit, -count), _current(unit, -1))
    return _trailing(((count, unit),), with_today=False)


@rules.add(
    "DATE",
    "LAST:_ DURATION",
    "within DURATION",
    "less|fewer than DURATION AGO:_",
    "under DURATION AGO:_",
    examples={"last 3 weeks": "25 February to 18 March 2026", "past 2 hours": "18 March 2026, 12:30 to 14:30"},
)
def _last_duration(duration: Duration) -> When | None:
    return _trailing(duration) if length_days(duration) else None


@rules.add(
    "DATE",
    "COUNT last|past UNIT",
    "LAST:_ FEW:count UNIT",
    "recent UNIT",
    examples={"the last few days": "14 to 18 March 2026"},
)
def _last_units(unit: Unit, count: int = SOME) -> When:
    return _trailing(((count, unit),))


@rules.add("DATE", "DURATION AGO:_", examples={"5 days ago": "13 March 2026", "two years ago": "2024"})
def _ago(duration: Duration) -> When:
    return _from_now(duration, -1)


@rules.add(
    "DATE",
    "between? COUNT:fewest TO:_|or|and COUNT UNIT AGO:_",
    "FEW:count UNIT AGO:_",
    examples={"2 or 3 years ago": "2023 to 2024", "a few days ago": "14 to 16 March 2026"},
)
def _roughly_ago(count: int, unit: Unit, fewest: int = 2) -> When:
    return _from_to(_ago(((count, unit),)), _ago(((fewest, unit),)))


@rules.add(
    "DATE",
    "more than DURATION AGO:_",
    "over DURATION AGO:_",
    "at least DURATION AGO:_",
    "older than DURATION",
    examples={"more than a year ago": "before 18 March 2025"},
)
def _longer_ago(duration: Duration) -> When:
    return When(ranges.open_range, (_trailing(duration), "before", False), "open", ONCE, timed=is_timed(duration))


@rules.add("DATE", "in DURATION time?", "DURATION from now", examples={"in 3 days": "21 March 2026"})
def _ahead(duration: Duration) -> When:
    return _from_now(duration, 1)


@rules.add("DATE", "next|coming DURATION", examples={"the next 3 days": "19 to 21 March 2026"})
def _coming(duration: Duration) -> When | None:
    days = length_days(duration)
    return When(relative.coming, (duration,), "relative", days, timed=is_timed(duration)) if days else None


@rules.add(
    "DATE",
    "this|same time DURATION AGO:_",
    "this|same time last UNIT",
    "last UNIT at|around? this time",
    "this|same time yesterday",
    examples={"this time last year": "11 to 25 March 2025", "this time yesterday": "17 March 2026, 13:30 to 15:31"},
)
def _this_time(unit: Unit = "day", duration: Duration = ()) -> When:
    duration = duration or ((1, unit),)
    margin_days = _THIS_TIME_MARGIN_DAYS.get(finest(duration), 0)
    return When(relative.this_time, (duration, margin_days), "relative", 1, timed=0 < margin_days < 1)


@rules.add(
    "DATE",
    "DURATION AGO:_ today",
    "exactly|today DURATION AGO:_",
    "this|same day DURATION AGO:_",
    "today last UNIT",
    "this|same day last UNIT",
    "last UNIT today",
    examples={"a year ago today": "18 March 2025", "this day last week": "11 March 2026"},
)
def _to_the_day(unit: Unit = "day", duration: Duration = ()) -> When:
    return When(relative.this_time, (duration or ((1, unit),), 0), "relative", 1)


def _countable(date: When) -> bool:
    return date.recurs and date.whole and not date.timed


@rules.add("DATE", "this|current DATE", examples={"this summer": "summer (June to August 2025)"})
def _this(date: When) -> When | None:
    return date._replace(meaning=relative.latest, args=(date,), cycle_days=ONCE) if _countable(date) else None


@rules.add(
    "DATE",
    "LAST:_ DATE",
    "COUNT DATE AGO:_",
    examples={"last Christmas": "Christmas (25 December 2025)", "two Sundays ago": "8 March 2026"},
)
def _last(date: When, count: int = 1) -> When | None:
    return date._replace(meaning=relative.back, args=(date, count), cycle_days=ONCE) if _countable(date) else None


@rules.add("DATE", "DATE before last", examples={"the summer before last": "summer (June to August 2024)"})
def _before_last(date: When) -> When | None:
    return _last(date, 2)


@rules.add("DATE", "LAST:_ COUNT|FEW:count DATE", examples={"the last two Sundays": "8 March 2026 or 15 March 2026"})
def _last_few(count: int, date: When) -> When | None:
    if not _countable(date) or count > _MOST_COUNTED:
        return None
    return date._replace(meaning=relative.last_few, args=(date, count), cycle_days=ONCE, scattered=True)


@rules.add("DATE", "next DATE", "this? coming|upcoming DATE", examples={"next Friday": "20 March 2026"})
def _next(date: When) -> When | None:
    return date._replace(meaning=relative.upcoming, args=(date,), cycle_days=ONCE) if _countable(date) else None
