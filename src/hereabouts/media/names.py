"""Dates in file names, at the precision that they have."""

import re
from dataclasses import replace

from hereabouts.media.clocks import HALF_OF_DAY, hour_of_day, instant_claims, time_claims
from hereabouts.media.evidence import Source, TimeClaim
from hereabouts.media.formats import split_name

# IMG_20240107_110258, Screenshot 2024-01-07 at 1.02.58 PM, signal-2024-01-07-110258, IMG-20240107-WA0003.
_DATED = re.compile(
    r"(?<!\d)(?P<year>19[3-9]\d|20\d\d)(?P<gap>[-_. ]?)(?P<month>0[1-9]|1[0-2])(?P=gap)(?P<day>[0-3]\d)"
    rf"(?:(?:[-_ T.]?| - |, | (?P<before>{HALF_OF_DAY}) ?| [^\W\d]{{1,3}} | a la(?:s|\(s\)) | alle )"
    r"(?:(?P<packed>[0-2]\d[0-5]\d[0-5]\d)(?:\d{3})?"
    r"|(?P<hour>[0-2]?\d)[-_.:h ](?P<minute>[0-5]\d)[-_.:m ](?P<second>[0-5]\d))"
    rf"(?:\s?(?P<half>{HALF_OF_DAY})(?![a-z]))?(?P<utc>Z\b|_iOS)?)?(?!\d)",
    re.IGNORECASE,
)
# Milliseconds since 1970, from the apps known to write them. Other long numbers are ids.
_STAMPED = re.compile(r"(?:FB_IMG_|mmexport|wx_camera_|microMsg\.|IMG_|VID_|)(1[2-9]\d{11})(?:\D.*)?", re.ASCII)
_MONTH = re.compile(r"(?<![^\W_])((?:19[3-9]|20[0-9])\d-(?:0[1-9]|1[0-2]))(?:$|[ _](?=[^\W\d]))")
_RANDOM_ID = re.compile(
    r"[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f-]{17}|(?=\d{0,40}[a-f])[0-9a-f]{16,}"
    r"|^\d+(?:_\d+){2,}_[no]\b|^\d+_[0-9a-f]{10}_[a-z]\b",  # As Facebook and Flickr name a download.
    re.IGNORECASE,
)
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MONTH_NAME = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in _MONTHS)
# Other orders, where only one reading is possible: Photo Jan 07 2024, 7 January 2024, 25.12.2019, 2024_0107_110258.
_OTHER_ORDERS = tuple(
    re.compile(rf"(?<![^\W_]){date}(?!\d)", re.IGNORECASE)
    for date in (
        rf"(?P<day>[0-3]?\d)[-_ ](?P<month>{_MONTH_NAME})[-_ ](?P<year>\d{{4}})",
        rf"(?P<month>{_MONTH_NAME})[-_ ](?P<day>[0-3]?\d),?[-_ ](?P<year>\d{{4}})",
        r"(?P<day>1[3-9]|[23]\d)([-.])(?P<month>[01]\d)\2(?P<year>\d{4})",
        r"(?P<month>[01]\d)([-.])(?P<day>1[3-9]|[23]\d)\2(?P<year>\d{4})",
        r"(?P<year>20\d\d)_(?P<month>[01]\d)(?P<day>[0-3]\d)(?=_\d{6})",
    )
)


def name_claims(name: str) -> tuple[TimeClaim, ...]:
    """The time in a file's name, if it has one. "07-01-2024" is not read: the day or the month could be first."""
    stem = reordered = _RANDOM_ID.sub(" ", split_name(name)[0])
    for order in _OTHER_ORDERS:
        reordered = order.sub(_year_first, reordered)
    for match in (*_DATED.finditer(stem), *_DATED.finditer(reordered)):
        if claims := time_claims(Source.NAME, f"{match['year']}-{match['month']}-{match['day']} {_clock(match)}"):
            # Pixel phones, and OneDrive on an iPhone, name their files in UTC.
            in_utc = (stem.startswith("PXL_") or bool(match["utc"])) and claims[0].span_s == 1
            return (replace(claims[0], utc=in_utc),)
    if stamped := _STAMPED.fullmatch(stem):
        return instant_claims(Source.NAME, int(stamped[1]) / 1000)
    month = _MONTH.match(stem)
    return time_claims(Source.NAME, month[1]) if month else ()


def _year_first(match: re.Match[str]) -> str:
    month = match["month"].casefold()
    number = next((at for at, name in enumerate(_MONTHS, 1) if name.startswith(month)), month)
    return f"{match['year']}-{number:0>2}-{match['day']:0>2}"


def _clock(match: re.Match[str]) -> str:
    packed = match["packed"]
    hour, minute, second = (packed[:2], packed[2:4], packed[4:]) if packed else match.group("hour", "minute", "second")
    if hour is None or int(hour) > 23:
        return ""
    return f"{hour_of_day(int(hour), match['before'] or match['half'])}:{minute}:{second}"
