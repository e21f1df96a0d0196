"""Dates, months, years, decades, weekdays and seasons."""

from calendar import monthrange

from hereabouts.language.time.chart import Rules
from hereabouts.language.time.meanings import named
from hereabouts.language.time.rules.numbers import YEARS
from hereabouts.language.time.spans import UNIT_DAYS, Unit
from hereabouts.language.time.spelling import MONTHS, WEEKDAYS
from hereabouts.language.time.tokens import Figures
from hereabouts.language.time.when import ONCE, When, no_such_date

rules = Rules()

WEEK, MONTH, QUARTER, YEAR = UNIT_DAYS["week"], UNIT_DAYS["month"], UNIT_DAYS["quarter"], UNIT_DAYS["year"]
_LEAP_YEAR = 2000
_DECADES = "twenties thirties forties fifties sixties seventies eighties nineties"

rules.words("MONTH", {f"{name}|{name}s|{name[:3]}".lower(): number for number, name in enumerate(MONTHS, 1)})
rules.words("MONTH", {"sept": 9, "febuary": 2})
rules.words("WEEKDAY", {f"{name}|{name}s|{name[:3]}".lower(): number for number, name in enumerate(WEEKDAYS)})
rules.words("WEEKDAY", {"tues": 1, "weds": 2, "thur|thurs": 3})
rules.words(
    "SEASON",
    {
        "spring|springs|springtime, spring time": "spring",
        "summer|summers|summertime, summer time": "summer",
        "autumn|autumns|fall": "autumn",
        "winter|winters|wintertime, winter time": "winter",
    },
)
rules.words("TENS", {word: f"{tens}0" for tens, word in enumerate(_DECADES.split(), 2)})
rules.words("TENS", {"noughties|aughts, two thousands": "2000", "twenty tens, two thousand and? tens": "2010"})
rules.words(
    "DATE",
    {
        "weekend|weekends|wkend|wknd, week end|ends": When(named.days_of_week, (5, 2, "weekend"), "weekend", 2, WEEK),
        "weekday|weekdays|workday|workdays, week|work|working|business day|days, during the week": When(
            named.days_of_week, (0, 5, "Monday to Friday"), "weekday", 5, WEEK
        ),
    },
)


@rules.add(
    "DATE",
    "MONTH the? DAY YEAR?",
    "DAY of? MONTH YEAR?",
    "ORDINAL:day day of MONTH YEAR?",
    "YEAR MONTH DAY",
    "YEAR DAY MONTH",
    "MONTH YEAR DAY",
    "DAY -|/ YEAR -|/ MONTH",
    "DAY MONTH YY:year",
    "DAY of MONTH YY:year",
    "MONTH /|, DAY /|, YY:year",
    "MONTH - DAY - YY:year",
    "MONTH DAY , YY:year",
    "MONTH ORDINAL:day YY:year",
    examples={"March 5th, 2020": "5 March 2020", "5 Mar": "every 5 March", "2020-mar-05": "5 March 2020"},
)
def date(day: int, month: int, year: int | None = None) -> When:
    if day > monthrange(year or _LEAP_YEAR, month)[1]:
        return _impossible(f"{day} {MONTHS[month - 1]} {year or ''}".strip())
    return When(named.date_of, (day, month, year), "date", 1, YEAR if year is None else ONCE)


@rules.add(
    "DATE",
    "MONTH the? ORDINAL YEAR?",
    "ORDINAL of? MONTH YEAR?",
    "MONTH DIGITS YEAR",
    "DIGITS MONTH YEAR",
    examples={"32nd of May": "32 May"},
)
def _no_such_day(month: int, ordinal: int = 0, digits: str = "", year: int | None = None) -> When | None:
    day = ordinal or int(digits or 0)
    return date(day, month, year) if 31 < day < 100 else None


@rules.add(
    "DATE",
    "FIGURES",
    "FIGURES YEAR",
    "FIGURES , YY:year",
    examples={"2020-03-05": "5 March 2020", "3/5/20": "5 March 2020", "24.12.": "every 24 December"},
)
def _in_figures(figures: Figures, year: int | None = None) -> When | None:
    """The locale's order of day and month if that makes a date, or else the other."""
    first, second, *rest = numbers = [int(field) for field in figures.fields]
    widths = [len(field) for field in figures.fields]
    if rest and year is not None:
        return None
    readings: list[tuple[int, int, int | None]] = []
    if widths[0] <= 2 and (not rest or widths[2] in (2, 4)):
        year = rest[0] if rest else year
        readings = [(second, first, year), (first, second, year)][:: -1 if figures.day_first else 1]
    if rest and widths[0] in (2, 4) and widths[2] <= 2:
        readings.append((rest[0], second, first))
    if any(width == 4 and number not in YEARS for width, number in zip(widths, numbers, strict=True)):
        return None
    dates = [date(day, month, year) for day, month, year in readings if 1 <= day <= 31 and 1 <= month <= 12]
    if dates:
        return min(dates, key=lambda when: when.impossible)
    return _impossible(figures.written) if readings and 4 in widths else None


@rules.add("DATE", "DIGITS", "YEAR DIGITS:month DIGITS:day", examples={"20200305": "5 March 2020"})
def _without_marks(digits: str = "", year: int = 0, month: str = "", day: str = "") -> When | None:
    if len(digits) == 8:
        year, month, day = int(digits[:4]), digits[4:6], digits[6:]
    plausible = year in YEARS and len(month) == len(day) == 2 and 1 <= int(month) <= 12 and 1 <= int(day) <= 31
    return date(int(day), int(month), year) if plausible else None


@rules.add(
    "DATE",
    "MONTH",
    "MONTH of? YEAR",
    "MONTH of YY:year",
    "YEAR MONTH",
    "month of MONTH YEAR?",
    examples={"December": "every December", "Dec 2020": "December 2020"},
)
def _month(month: int, year: int | None = None) -> When:
    return When(named.month_of, (month, year), "month", MONTH, YEAR if year is None else ONCE)


@rules.add("DATE", "DIGITS -|/ YEAR", "YEAR -|/|. DIGITS", examples={"2020-03": "March 2020", "3/2020": "March 2020"})
def _month_in_figures(digits: str, year: int) -> When | None:
    return _month(int(digits), year) if len(digits) <= 2 and 1 <= int(digits) <= 12 else None


@rules.add("DATE", "YEAR ad|ce?", "calendar? year of? YEAR", examples={"the year 2000": "2000"})
def whole_year(year: int) -> When:
    return When(named.years, (year, "year"), "year", YEAR)


@rules.add(
    "DATE",
    "'? TENS",
    "SPELLED:century TENS",
    examples={"the '90s": "1990 to 1999", "the nineteen twenties": "1920 to 1929", "the 1800s": "1800 to 1899"},
)
def _decade(tens: str, century: int = 0) -> When | None:
    year = century * 100 + int(tens)
    unit: Unit = "century" if year in (1800, 1900) else "decade"
    return When(named.years, (year, unit), "decade", UNIT_DAYS[unit]) if year < 100 or year in YEARS else None


@rules.add("DATE", "MONTH YY", examples={"May 87": "May 1987"})
def _month_and_short_year(month: int, yy: int) -> When | None:
    return _month(month, yy) if yy > 40 else None


@rules.add("DATE", "ORDINAL century", examples={"the 20th century": "1900 to 1999"})
def _century(ordinal: int) -> When | None:
    year = (ordinal - 1) * 100
    return When(named.years, (year, "century"), "decade", UNIT_DAYS["century"]) if year in YEARS else None


@rules.add("DATE", "SEASON", examples={"summer": "every summer (June to August)"})
def _season(season: str) -> When:
    return When(named.season, (season,), "season", QUARTER, YEAR)


@rules.add(
    "DATE",
    "SEASON of? YEAR -|/ YEAR:following|YY:following",
    examples={"winter 2023/24": "winter (December 2023 to February 2024)"},
)
def _season_across_years(season: str, year: int, following: int) -> When | None:
    if (year + 1 - following) % 100:
        return None
    return When(named.season_across, (season, year), "season", QUARTER)


@rules.add("DATE", "WEEKDAY", examples={"Sundays": "every Sunday"})
def day_of_week(weekday: int) -> When:
    return When(named.days_of_week, (weekday,), "weekday", 1, WEEK)


@rules.add("DATE", "the DAY", "SUFFIXED:day", examples={"the 22nd": "every 22nd of the month"})
def day_of_month(day: int) -> When | None:
    return When(named.day_of_month, (day,), "day-of-month", 1, MONTH) if 1 <= day <= 31 else None


@rules.add("ORDINAL", "SUFFIXED", examples={"2nd May": "every 2 May"})
def _suffixed(suffixed: int) -> int | None:
    return suffixed or None


@rules.add("DATE", "WEEKDAY the? DAY", examples={"Friday the 13th": "every Friday the 13th"})
def _weekday_and_day(weekday: int, day: int) -> When:
    return When(named.weekday_the, (weekday, day), "day-of-month", 1, MONTH)


@rules.add("DATE", "WEEKDAY DATE", "DATE WEEKDAY", "DATE ( WEEKDAY )", examples={"Thu, 5 March 2020": "5 March 2020"})
def _weekday_and_date(weekday: int, date: When) -> When | None:
    """The date decides, since people misremember the weekday more often."""
    return date if date.kind in ("date", "holiday") and date.length_days == 1 and not date.scattered else None


def _impossible(written: str) -> When:
    return When(no_such_date, (written,), "date", 1)
