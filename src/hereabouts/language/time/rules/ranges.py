"""Ranges, open ranges, and times counted from another time."""

from hereabouts.language.time.chart import Rules
from hereabouts.language.time.hours import Hours
from hereabouts.language.time.meanings import parts, ranges, relative
from hereabouts.language.time.meanings.ranges import Side
from hereabouts.language.time.rules.dates import MONTH, day_of_month, whole_year
from hereabouts.language.time.rules.dayparts import on_days
from hereabouts.language.time.rules.parts import stretch
from hereabouts.language.time.spans import Duration, Unit, is_timed, length_days
from hereabouts.language.time.when import ONCE, When

rules = Rules()

rules.words("BESIDE", {"before, prior to": -1, "after|following": 1})
rules.words(
    "SIDE",
    {
        "before|pre|<, prior to, earlier|older than": "before",
        "until|till|til|through|by|<=, up to|until|till, no|not later than, as late as": "until",
        "on|in or before, before or on|in, ending|ended on|in|with|at?": "until",
        "ever? since, >=, starting|beginning|commencing on|in|from|with|at?": "since",
        "on|in or after, after or on|in, no|not earlier than, as early as, as of, not before": "since",
        "after|post|>, later|newer than": "after",
    },
)
rules.words(
    "ONWARDS",
    {
        "onwards|onward|forward, or|and later|after|afterwards|newer|above|beyond": "since",
        "to|till|until|- now|date|present, to|till|until the present": "since",
        "or|and earlier|before|older": "until",
    },
)


def _is_point(date: When) -> bool:
    return any(isinstance(arg, Hours) and arg.point for arg in date.args)


@rules.add(
    "DATE",
    "from|since? DATE:first TO:_ DATE:last",
    "between DATE:first and|TO:_ DATE:last",
    "starting|beginning on|in|from? DATE:first and? ending on|in? DATE:last",
    examples={
        "between 2014 and 2018": "2014 to 2018",
        "Nov-Feb 2017": "November 2016 to February 2017",
        "Monday to Wednesday": "every Monday to Wednesday",
        "from 5 May 2020 at 9am to 6 May 2020 at 5pm": "5 May 2020, 09:00 to 6 May 2020, 17:00",
    },
)
def _range(first: When, last: When) -> When | None:
    if not (first.whole and last.whole) or "range" in (first.kind, last.kind):
        return None
    if last.cycle_days <= first.length_days:
        return None  # "Last week - Monday" is a day of that week.
    args = (first, last, first.cycle_days, last.cycle_days, _is_point(last))
    days, cycle_days = 2 * max(first.length_days, last.length_days), max(first.cycle_days, last.cycle_days)
    return When(ranges.through, args, "range", days, cycle_days, first.timed or last.timed)


@rules.add(
    "DATE",
    "from? DAY TO:_ DATE",
    "between DAY and|TO:_ DATE",
    examples={"5-7 May 2020": "5 to 7 May 2020"},
)
def _from_day(day: int, date: When) -> When | None:
    first = day_of_month(day)
    return _range(first, date) if first and date.kind in ("date", "day-of-month") else None


@rules.add(
    "DATE",
    "from? DATE TO:_ DAY",
    "between DATE and|TO:_ DAY",
    examples={"May 5 to 7, 2020": "5 to 7 May 2020"},
)
def _to_day(date: When, day: int) -> When | None:
    last = day_of_month(day)
    return _range(date, last) if last and date.kind in ("date", "day-of-month") and not date.timed else None


@rules.add(
    "DAYS",
    "from? the? DAY TO:_ the? DAY:last",
    "between the? DAY and|TO:_ the? DAY:last",
    examples={"from 4 to 9 last month": "4 to 9 February 2026"},
)
def _days(day: int, last: int) -> When | None:
    start, end = day_of_month(day), day_of_month(last)
    return _range(start, end) if start and end and day < last else None


@rules.add("DATE", "DAYS of|in? DATE", "DAY of DATE", examples={"20 of last month": "20 February 2026"})
def _days_of_month(date: When, days: When | None = None, day: int = 0) -> When | None:
    days = days or day_of_month(day)
    if days is None or date.length_days != MONTH or not date.whole:
        return None
    return days._replace(meaning=parts.days_in, args=(days, date), cycle_days=date.cycle_days)


@rules.add("DATE", "from? YEAR TO:_|/ YY", examples={"2014-18": "2014 to 2018"})
def _to_short_year(year: int, yy: int) -> When | None:
    return _range(whole_year(year), whole_year(year - year % 100 + yy)) if yy > year % 100 else None


@rules.add(
    "DATE",
    "DURATION BESIDE DATE",
    "DURATION from|since DATE",
    "the? day BESIDE DATE",
    examples={"2 days before Christmas 2020": "23 December 2020", "the day after 5 May 2020": "6 May 2020"},
)
def _offset(date: When, duration: Duration = ((1, "day"),), beside: int = 1) -> When | None:
    if not date.whole or length_days(duration) >= date.cycle_days:
        return None
    timed = is_timed(duration)
    return When(relative.offset, (date, duration, beside), "date", 1, date.cycle_days, timed)


@rules.add(
    "DATE",
    "the|within DURATION BESIDE DATE",
    "the? UNIT BESIDE DATE",
    "less than DURATION BESIDE DATE",
    examples={"the week before Christmas 2020": "18 to 24 December 2020"},
)
def _stretch_beside(beside: int, date: When, unit: Unit = "day", duration: Duration = ()) -> When | None:
    return stretch(date, duration or ((1, unit),), beside, outside=True)


@rules.add(
    "DATE",
    "from|starting? DATE for DURATION",
    "for DURATION from|starting DATE",
    "w / c DATE",
    "DURATION|UNIT starting|beginning|commencing on|from? DATE",
    examples={"the week starting 5 May 2020": "5 to 11 May 2020"},
)
def _stretch_from(date: When, unit: Unit = "week", duration: Duration = ()) -> When | None:
    return stretch(date, duration or ((1, unit),), 1, outside=False)


@rules.add(
    "DATE", "DURATION|UNIT ending|ended on? DATE", examples={"the week ending 5 May 2020": "29 April to 5 May 2020"}
)
def _stretch_until(date: When, unit: Unit = "day", duration: Duration = ()) -> When | None:
    return stretch(date, duration or ((1, unit),), -1, outside=False)


@rules.add(
    "DATE",
    "the DATE BESIDE DATE:anchor",
    examples={"the Friday before 5 May 2020": "1 May 2020"},
)
@rules.add(
    "DATE", "the? ORDINAL DATE BESIDE DATE:anchor", examples={"the 2nd Sunday after Easter 2020": "26 April 2020"}
)
def _nth_beside(date: When, beside: int, anchor: When, ordinal: int = 1) -> When | None:
    if not (date.whole and anchor.whole and date.cycle_days < anchor.cycle_days) or date.timed:
        return None
    args = (date, anchor, ordinal, beside, (ordinal + 1) * date.cycle_days)
    return date._replace(meaning=relative.nth_beside, args=args, cycle_days=anchor.cycle_days)


@rules.add(
    "DATE",
    "SIDE DATE",
    "from|in? DATE ONWARDS:side",
    "from DATE on",
    examples={"since August": "since August 2025", "after 2018": "since 2019", "2015 or earlier": "before 2016"},
)
def _open(date: When, side: Side = "since") -> When | None:
    if not date.whole:
        return None
    return When(ranges.open_range, (date, side, _is_point(date)), "open", ONCE, timed=date.timed)


@rules.add(
    "DATE",
    "since CLOCK|PART:clock",
    "between|from CLOCK and|TO:_ now",
    examples={"since 9am": "since 18 March 2026, 09:00"},
)
def _since_hours(clock: Hours) -> When | None:
    return _open(on_days(None, clock))


@rules.add("DATE", "more than DURATION BESIDE DATE", examples={"more than 2 days before today": "before 16 March 2026"})
def _further_than(duration: Duration, beside: int, date: When) -> When | None:
    edge = _offset(date, duration, beside)
    return edge and _open(edge, "after" if beside > 0 else "before")
