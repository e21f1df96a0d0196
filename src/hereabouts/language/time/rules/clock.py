"""Clock times, and ranges of them."""

import re

from hereabouts.language.time.chart import Rules
from hereabouts.language.time.hours import NOON_S, Hours
from hereabouts.language.time.spans import DAY_S, HOUR_S, Duration, length_days

rules = Rules()

_QUARTER_S = HOUR_S // 4
_ROUGHLY_S = HOUR_S // 2
"""What "around" adds on each side of a clock time."""

rules.words("MERIDIEM", {"am": 0, "pm": NOON_S})
rules.words("TO", {"to|till|til|until|through|thru|-|~, up to|until, through to": True})
rules.words("ABOUT", {"about|around|approximately|approx|roughly|circa|~, round about": True})


def _point(seconds: int, *, twice: bool = False, bare: bool = False) -> Hours:
    """A clock time lasts as long as it is round: an hour for 3 pm, a quarter for 3:30, a minute for 3:32."""
    length_s = next(step for step in (HOUR_S, _QUARTER_S, 60) if seconds % step == 0)
    return Hours(seconds, seconds + length_s, point=True, twice=twice, bare=bare)


def _reading(hour: int, minute: int, *, padded: bool = False, bare: bool = False) -> Hours | None:
    if hour > 24 or minute > 59 or (hour == 24 and minute):
        return None
    twice = 1 <= hour <= 12 and not padded
    return _point((hour % 12 if twice else hour) * HOUR_S + minute * 60, twice=twice, bare=bare)


rules.words("CLOCK", {"twelve? noon|midday, mid day": _point(NOON_S), "twelve? midnight": _point(DAY_S)})


@rules.add("CLOCK", "FACE h|hrs|hours?", examples={"17:30": "every day, 17:30 to 17:45"})
def _face(face: str) -> Hours | None:
    hour, minute, *seconds = re.findall(r"\d+", face)
    return _reading(int(hour), int(minute), padded=hour.startswith("0") or bool(seconds) or "h" in face)


@rules.add(
    "CLOCK", "NUMBER", "SPELLED:number oh? SPELLED:minute", examples={"at five thirty pm": "every day, 17:30 to 17:45"}
)
def _bare_hour(number: int, minute: int = 0) -> Hours | None:
    return _reading(number, minute, bare=True)


@rules.add(
    "CLOCK", "NUMBER oclock", "NUMBER o clock", examples={"5 o'clock": "every day, 05:00 to 06:00 or 17:00 to 18:00"}
)
def _oclock(number: int) -> Hours | None:
    return _reading(number, 0)


@rules.add(
    "CLOCK",
    "DIGITS MERIDIEM?",
    examples={"930pm": "every day, 21:30 to 21:45", "0730-0930": "every day, 07:30 to 09:30"},
)
def _without_a_colon(digits: str, meridiem: int | None = None) -> Hours | None:
    """Only where it cannot be a year or a count."""
    if len(digits) not in (3, 4) or (meridiem is None and not (len(digits) == 4 and digits.startswith("0"))):
        return None
    clock = _reading(int(digits[:-2]), int(digits[-2:]), padded=meridiem is None, bare=True)
    return clock if clock is None or meridiem is None else _with_meridiem(clock, meridiem)


@rules.add("CLOCK", "NUMBER noon", examples={"12 noon": "every day, 12:00 to 13:00"})
def _twelve_noon(number: int) -> Hours | None:
    return _point(NOON_S) if number == 12 else None


@rules.add("CLOCK", "CLOCK MERIDIEM", examples={"3pm": "every day, 15:00 to 16:00"})
def _with_meridiem(clock: Hours, meridiem: int) -> Hours | None:
    if clock.start_s < NOON_S:
        return clock.later(meridiem)._replace(bare=False)
    return clock._replace(bare=False) if meridiem else None


rules.words("MINUTES", {"half past": 30, "a? quarter past|after": 15, "a? quarter to|till|before": -15})


@rules.add("MINUTES", "NUMBER minutes|mins? past", examples={"ten past 3 pm": "every day, 15:10 to 15:11"})
def _past(number: int) -> int | None:
    return number if 0 < number < 60 else None


@rules.add("MINUTES", "NUMBER minutes|mins to", examples={"5 minutes to noon": "every day, 11:55 to 11:56"})
def _to(number: int) -> int | None:
    return -number if 0 < number < 60 else None


@rules.add("CLOCK", "MINUTES CLOCK", examples={"quarter to 6 pm": "every day, 17:45 to 18:00"})
def _off_the_hour(minutes: int, clock: Hours) -> Hours | None:
    if clock.start_s % HOUR_S:
        return None
    return _point((clock.start_s + minutes * 60) % (NOON_S if clock.twice else DAY_S), twice=clock.twice)


@rules.add(
    "HOURS",
    "from? CLOCK:first TO:_ CLOCK:last",
    "between CLOCK:first and|TO:_ CLOCK:last",
    examples={
        "3-8pm": "every day, 15:00 to 20:00",
        "from 9 to 5": "every day, 09:00 to 17:00",
        "10pm to 2am": "every day, 22:00 to 02:00",
    },
)
def _clock_range(first: Hours, last: Hours) -> Hours | None:
    """An end without am or pm is taken to make the range as short as it can be."""
    starts = [first.start_s, first.start_s + NOON_S] if first.twice else [first.start_s % DAY_S]
    ends = [last.start_s, last.start_s + NOON_S] if last.twice else [last.start_s]
    length_s, start_s = min(((end - start) % DAY_S or DAY_S, start) for start in starts for end in ends)
    # "9 to 5" crosses noon and is a day's work, not a night's; "5 to 7" may be either.
    twice = first.twice and last.twice and start_s + length_s < NOON_S and start_s >= HOUR_S
    if first.twice and last.twice and start_s < HOUR_S:
        start_s += NOON_S
    return Hours(start_s, start_s + length_s, twice=twice, bare=first.bare and last.bare)


@rules.add(
    "HOURS",
    "from|at? CLOCK for DURATION",
    "for DURATION from CLOCK",
    examples={"from 9am for 2 hours": "every day, 09:00 to 11:00"},
)
def _clock_and_duration(clock: Hours, duration: Duration) -> Hours | None:
    length_s = round(length_days(duration) * DAY_S)
    return Hours(clock.start_s, clock.start_s + length_s, twice=clock.twice) if 0 < length_s <= NOON_S else None


@rules.add("HOURS", "CLOCK", examples={"noon": "every day, 12:00 to 13:00"})
def _clock_alone(clock: Hours) -> Hours | None:
    return None if clock.bare else clock


@rules.add("HOURS", "at|@ CLOCK", examples={"at 17": "every day, 17:00 to 18:00"})
def _at(clock: Hours) -> Hours:
    return clock


@rules.add("HOURS", "ABOUT:_ CLOCK", "CLOCK ish", examples={"around 3pm": "every day, 14:30 to 16:00"})
def _roughly(clock: Hours) -> Hours:
    start_s = max(clock.start_s - _ROUGHLY_S, 0)
    return clock._replace(start_s=start_s, end_s=clock.start_s + 2 * _ROUGHLY_S, point=False)


@rules.add(
    "HOURS",
    "before|until|till|by ABOUT:_? CLOCK",
    "earlier than CLOCK",
    "no later than CLOCK",
    examples={"before 9am": "every day, 00:00 to 09:00"},
)
def _before(clock: Hours) -> Hours | None:
    end_s = _by_day(clock)
    return Hours(0, end_s, bare=clock.bare) if end_s else None


@rules.add(
    "HOURS",
    "after|past ABOUT:_? CLOCK",
    "later than CLOCK",
    "from? CLOCK onwards|onward",
    "CLOCK or later",
    examples={"after 6pm": "every day, 18:00 to 00:00", "after midnight": "every day, 00:00 to 05:00"},
)
def _after(clock: Hours) -> Hours:
    start_s = _by_day(clock)
    return Hours(start_s, DAY_S if start_s < DAY_S else DAY_S + 5 * HOUR_S, bare=clock.bare)


def _by_day(clock: Hours) -> int:
    """Without am or pm, the reading between 7 in the morning and 7 in the evening."""
    return clock.start_s + (NOON_S if clock.twice and clock.start_s < 7 * HOUR_S else 0)
