"""Parts of the day, by the clock and by the sun, and the days they fall on."""

from hereabouts.language.time.chart import Rules
from hereabouts.language.time.hours import NOON_S, Hours
from hereabouts.language.time.meanings import parts, relative
from hereabouts.language.time.spans import DAY_S, HOUR_S
from hereabouts.language.time.sun import HORIZON_DEG, LOW_DEG, TWILIGHT_DEG, Sky
from hereabouts.language.time.when import When

rules = Rules()


def _part(name: str, start_h: int, end_h: int, sky: Sky | None = None) -> Hours:
    return Hours(start_h * HOUR_S, end_h * HOUR_S, name, sky)


# Neighbouring parts overlap, as they do in speech: to miss a picture is worse than to show one from the next hour.
_MORNING, _AFTERNOON, _EVENING = _part("morning", 4, 12), _part("afternoon", 12, 18), _part("evening", 17, 24)
_NIGHT = _part("night", 18, 29)
_DARK = Sky(high_deg=TWILIGHT_DEG)
_EVENING_DARK = _part("night", 20, 29, _DARK)

rules.words(
    "PART",
    {
        "morning|mornings|forenoon": _MORNING,
        "early morning|mornings, early in the morning": _part("early morning", 4, 9),
        "mid morning, midmorning": _part("mid-morning", 9, 11),
        "late morning|mornings, late in the morning": _part("late morning", 10, 12),
        "afternoon|afternoons": _AFTERNOON,
        "early afternoon|afternoons, early in the afternoon": _part("early afternoon", 12, 15),
        "mid afternoon, midafternoon": _part("mid-afternoon", 14, 16),
        "late afternoon|afternoons, late in the afternoon": _part("late afternoon", 15, 19),
        "evening|evenings": _EVENING,
        "early evening|evenings, early in the evening": _part("early evening", 17, 20),
        "late evening|evenings, late in the evening": _part("late evening", 19, 24),
        "night|nights|nighttime|overnight, night time": _NIGHT,
        "early night": _part("early night", 18, 22),
        "late at? night|nights, late in the night": _part("late night", 22, 29),
        "middle of the night, small|wee|early hours": _part("small hours", 0, 5),
        "breakfast time, breakfasttime": _part("breakfast time", 6, 10),
        "lunch time, lunchtime, middle of the day": _part("lunchtime", 11, 15),
        "dinner|supper time, dinnertime|suppertime": _part("dinner time", 17, 22),
        "working|business|office|work hours": _part("working hours", 9, 17),
        "sunrise|sunrises|sunup": _part("sunrise", 5, 8, Sky(TWILIGHT_DEG, LOW_DEG, "rising")),
        "sunset|sunsets|sundown": _part("sunset", 17, 21, Sky(TWILIGHT_DEG, LOW_DEG, "setting")),
        "dawn|daybreak, first light": _part("dawn", 4, 7, Sky(2 * TWILIGHT_DEG, LOW_DEG / 2, "rising")),
        "dusk|nightfall": _part("dusk", 18, 22, Sky(2 * TWILIGHT_DEG, 0, "setting")),
        "twilight": _part("twilight", 18, 22, Sky(2 * TWILIGHT_DEG, HORIZON_DEG)),
        "golden hour": _part("golden hour", 17, 20, Sky(-4, LOW_DEG)),
        "blue hour": _part("blue hour", 19, 22, Sky(-8, -4)),
        "daytime|daylight, day time, during the day, by day": _part("day", 7, 19, Sky(low_deg=HORIZON_DEG)),
        "after dark|dusk|nightfall": _EVENING_DARK,
        "after sunset|sundown": _part("time after sunset", 19, 24, Sky(high_deg=HORIZON_DEG, half="setting")),
        "before sunrise|dawn": _part("time before sunrise", 0, 6, Sky(high_deg=HORIZON_DEG, half="rising")),
        "after sunrise|dawn": _part("time after sunrise", 6, 12, Sky(low_deg=HORIZON_DEG, half="rising")),
        "before sunset|dusk|dark": _part("time before sunset", 12, 19, Sky(low_deg=HORIZON_DEG, half="setting")),
    },
)


@rules.add(
    "HOURS", "the|a|an|one|every|each|ABOUT:_? PART", examples={"in the morning": "every morning (04:00 to 12:00)"}
)
def _part_alone(part: Hours) -> Hours:
    return part


@rules.add(
    "HOURS",
    "CLOCK:hours in|at the? PART",
    "HOURS in|at? the? PART",
    "the? PART HOURS",
    examples={"7 in the evening": "every day, 19:00 to 20:00", "2 at night": "every day, 02:00 to 03:00"},
)
def _clock_in_part(hours: Hours, part: Hours) -> Hours | None:
    """The part of the day stands for am or pm."""
    if hours.name or part.sky:
        return None
    later = [0, NOON_S, DAY_S] if hours.twice else [0, DAY_S]
    middle_s = (part.start_s + part.end_s - hours.end_s + hours.start_s) / 2
    return hours.later(min(later, key=lambda seconds: abs(hours.start_s + seconds - middle_s)))._replace(bare=False)


def on_days(date: When | None, hours: Hours) -> When:
    if date is None:
        # "Tuesday night" is a time to go out, even in June. "At night" alone asks for darkness.
        hours = _EVENING_DARK if hours == _NIGHT else hours
        return When(parts.at_hours, (None, hours), hours.kind, 0.5, 1, timed=True)
    scattered = date.scattered or date.length_days > 1
    return When(parts.at_hours, (date, hours), date.kind, 0.5, date.cycle_days, timed=True, scattered=scattered)


def _day(offset: int) -> When:
    return When(relative.current, ("day", offset), "relative", 1)


@rules.add("DATE", "earlier? this PART", examples={"this morning": "18 March 2026, morning (04:00 to 12:00)"})
def _this_part(part: Hours) -> When:
    return on_days(_day(0), part)


rules.words(
    "DATE",
    {
        "tonight|tonite": When(parts.tonight, (_NIGHT,), "relative", 0.5, timed=True),
        "last night": on_days(_day(-1), _NIGHT),
        "last morning": on_days(_day(-1), _MORNING),
        "last evening": on_days(_day(-1), _EVENING),
        "late last night": on_days(_day(-1), _part("late night", 22, 29)),
        "night before last": on_days(_day(-2), _NIGHT),
    },
)


@rules.add("DATE", "DATE MERIDIEM", examples={"yesterday pm": "17 March 2026, 12:00 to 00:00"})
def _half_day(date: When, meridiem: int) -> When | None:
    """Not after a day's number, which may as well be the hour."""
    if date.kind not in ("weekday", "relative") or date.length_days != 1:
        return None
    return on_days(date, Hours(meridiem, meridiem + NOON_S))


@rules.add("DATE", "COUNT nights ago", examples={"3 nights ago": "15 March 2026, night (18:00 to 05:00)"})
def _nights_ago(count: int) -> When:
    return on_days(_day(-count), _NIGHT)


@rules.add(
    "DATE",
    "DATE in|at|during|t|from? HOURS",
    "HOURS on|of|in|during|from? DATE",
    examples={
        "last Tuesday evening": "17 March 2026, evening (17:00 to 00:00)",
        "sunset on 5 May": "every 5 May, sunset (by the sun)",
        "last night at 11": "17 March 2026, 23:00 to 00:00",
    },
)
def _hours_of_date(date: When, hours: Hours) -> When | None:
    if hours.bare and not hours.point and date.length_days > 1:
        return None
    if not date.timed:
        return on_days(date, hours)
    match date.args:
        case (When() as days, Hours(name=name) as part) if name and date.meaning is parts.at_hours:
            narrowed = _clock_in_part(hours, part)
            return narrowed and on_days(days, narrowed)
    return None


@rules.add(
    "DATE", "HOURS or|and HOURS:other", examples={"at dawn or dusk": "every dawn (by the sun) or dusk (by the sun)"}
)
def _either_hours(hours: Hours, other: Hours) -> When | None:
    if not (hours.name and other.name):
        return None
    first = on_days(None, hours)
    return first._replace(meaning=parts.either, args=(first, on_days(None, other)), scattered=True)
