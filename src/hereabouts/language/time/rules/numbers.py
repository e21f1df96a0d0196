"""Numbers in digits and in words, and what they may stand for: a day, a year, a duration."""

from hereabouts.language.time.chart import Rules
from hereabouts.language.time.spans import Duration, Unit

rules = Rules()

_ONES = "one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_SCORES = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth"
    " sixteenth seventeenth eighteenth nineteenth twentieth"
)
NUMBER_WORDS = frozenset(f"{_ONES} {_TEENS} {_SCORES} {_ORDINALS} thirtieth hundred thousand oh zero".split())

YEARS = range(1800, 2100)
"""The numbers that may be a year."""
SOME = 4
"""What "a few" counts up to."""
_SMALLER: dict[Unit, tuple[int, Unit]] = {
    "minute": (60, "second"),
    "hour": (60, "minute"),
    "day": (24, "hour"),
    "week": (7, "day"),
    "month": (30, "day"),
    "year": (12, "month"),
    "decade": (10, "year"),
    "century": (100, "year"),
}

rules.words("SPELLED", {word: value for value, word in enumerate(f"{_ONES} {_TEENS}".split(), 1)})
rules.words("SCORE", {word: 10 * value for value, word in enumerate(_SCORES.split(), 2)})
rules.words("ORDINAL", {word: value for value, word in enumerate(_ORDINALS.split(), 1)} | {"thirtieth": 30})
rules.words("COUNT", {"a? couple of?": 2, "a dozen": 12})
rules.words("FEW", {"a? few, several, some": SOME})
rules.words(
    "UNIT",
    {
        "seconds|second|secs|sec": "second",
        "minutes|minute|mins|min": "minute",
        "hours|hour|hrs|hr": "hour",
        "days|day": "day",
        "calendar? weeks|week|wks|wk": "week",
        "calendar? months|month|mths|mos": "month",
        "quarters|quarter|qtrs|qtr": "quarter",
        "calendar? years|year|yrs|yr": "year",
        "decades|decade": "decade",
        "centuries|century": "century",
    },
)
rules.words("LETTER", {"h": "hour", "d": "day", "w": "week", "mo": "month", "y": "year"})


@rules.add("SPELLED", "SCORE SPELLED:ones?", examples={"twenty-one days ago": "25 February 2026"})
@rules.add("ORDINAL", "SCORE ORDINAL:ones", examples={"May twenty-first": "every 21 May"})
def _tens_and_ones(score: int, ones: int = 0) -> int | None:
    return score + ones if ones < 10 else None


@rules.add("NUMBER", "DIGITS", "SPELLED", examples={"3 days ago": "15 March 2026"})
def _number(digits: str = "", spelled: int = 0) -> int:
    return int(digits) if digits else spelled


@rules.add("COUNT", "NUMBER", "a|one hundred", examples={"a hundred years ago": "1926"})
def _count(number: int = 100) -> int | None:
    return number or None


@rules.add("DAY", "NUMBER", "ORDINAL:number", examples={"fifth of May": "every 5 May"})
def _day(number: int) -> int | None:
    return number if 1 <= number <= 31 else None


@rules.add("YEAR", "DIGITS", examples={"2019": "2019"})
def _year(digits: str) -> int | None:
    return int(digits) if len(digits) == 4 and int(digits) in YEARS else None


@rules.add("YY", "DIGITS", examples={"4-Jan-19": "4 January 2019"})
@rules.add("YEAR", "' DIGITS", examples={"summer of '69": "summer (June to August 1969)"})
def _two_digit_year(digits: str) -> int | None:
    return int(digits) if len(digits) == 2 else None


@rules.add(
    "YEAR",
    "SPELLED:century hundred? and? SPELLED:year",
    "SPELLED:century oh|o|zero SPELLED:year",
    "SPELLED:century hundred",
    examples={"nineteen eighty-four": "1984", "nineteen oh five": "1905"},
)
def _spoken_year(century: int, year: int = 0) -> int | None:
    return century * 100 + year if century * 100 in YEARS and (century, year // 10) != (20, 0) else None


@rules.add(
    "YEAR",
    "two thousand",
    "two thousand and? NUMBER",
    "twenty oh|o|zero SPELLED:number",
    examples={"two thousand and twelve": "2012"},
)
def _two_thousand(number: int = 0) -> int | None:
    return 2000 + number if number < 100 else None


@rules.add(
    "AMOUNT", "COUNT UNIT", "a|an UNIT", "DIGITS LETTER:unit", examples={"an hour ago": "18 March 2026, 13:00 to 14:01"}
)
def _amount(unit: Unit, count: int = 1, digits: str = "") -> Duration:
    return ((int(digits) if digits else count, unit),)


@rules.add("AMOUNT", "COUNT|a? fortnight|fortnights", examples={"a fortnight ago": "1 to 7 March 2026"})
def _fortnights(count: int = 1) -> Duration:
    return ((2 * count, "week"),)


@rules.add(
    "AMOUNT",
    "DECIMAL UNIT",
    "half a|an? UNIT",
    "COUNT and a half UNIT",
    examples={"1.5 years ago": "September 2024", "half a year ago": "September 2025"},
)
def _fraction(unit: Unit, decimal: str = "0.5", count: int = 0) -> Duration | None:
    if unit not in _SMALLER:
        return None
    ratio, smaller = _SMALLER[unit]
    return ((round((count + float(decimal)) * ratio), smaller),)


@rules.add("AMOUNT", "COUNT|a|an UNIT and a half", examples={"a year and a half ago": "September 2024"})
def _and_a_half(unit: Unit, count: int = 1) -> Duration | None:
    return _fraction(unit, count=count)


@rules.add("DURATION", "AMOUNT", "AMOUNT and? DURATION", examples={"1 week and 2 days ago": "9 March 2026"})
def _duration(amount: Duration, duration: Duration = ()) -> Duration | None:
    return amount + duration if all(amount[0][1] != unit for _, unit in duration) else None
