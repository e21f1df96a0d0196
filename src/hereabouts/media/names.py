"""Dates in file names, at the precision that they have."""

import re
from dataclasses import replace

from hereabouts.media.clocks import instant_claims, time_claims
from hereabouts.media.evidence import Source, TimeClaim
from hereabouts.media.formats import split_name

# IMG_20240107_110258, Screenshot 2024-01-07 at 1.02.58 PM, signal-2024-01-07-110258, IMG-20240107-WA0003.
_DATED = re.compile(
    r"(?<!\d)(?P<year>19[3-9]\d|20\d\d)(?P<gap>[-_. ]?)(?P<month>0[1-9]|1[0-2])(?P=gap)(?P<day>[0-3]\d)"
    r"(?:(?:[-_ T.]?| - | [^\W\d]{1,3} | a las | alle )"
    r"(?:(?P<packed>[0-2]\d[0-5]\d[0-5]\d)(?:\d{3})?"
    r"|(?P<hour>[0-2]?\d)[-_.:h](?P<minute>[0-5]\d)[-_.:m](?P<second>[0-5]\d))"
    r"(?:\s?(?P<half>[AP])M\b)?)?(?!\d)",
    re.IGNORECASE,
)
# Milliseconds since 1970, from the apps known to write them. Other long numbers are ids.
_STAMPED = re.compile(r"(?:FB_IMG_|mmexport|wx_camera_|microMsg\.|IMG_|VID_|)(1[2-9]\d{11})(?:\D.*)?", re.ASCII)
_MONTH = re.compile(r"(?<![^\W_])((?:19[3-9]|20[0-9])\d-(?:0[1-9]|1[0-2]))(?:$|[ _](?=[^\W\d]))")
_RANDOM_ID = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f-]{17}|(?=\d{0,40}[a-f])[0-9a-f]{16,}", re.I)


def name_claims(name: str) -> tuple[TimeClaim, ...]:
    """The time in a file's name, if it has one. Day-first dates are not read: they could be month-first."""
    stem = _RANDOM_ID.sub(" ", split_name(name)[0])
    for match in _DATED.finditer(stem):
        if claims := time_claims(Source.NAME, f"{match['year']}-{match['month']}-{match['day']} {_clock(match)}"):
            in_utc = stem.startswith("PXL_") and claims[0].span_s == 1  # Pixel phones name their files in UTC.
            return (replace(claims[0], utc=in_utc),)
    if stamped := _STAMPED.fullmatch(stem):
        return instant_claims(Source.NAME, int(stamped[1]) / 1000)
    month = _MONTH.match(stem)
    return time_claims(Source.NAME, month[1]) if month else ()


def _clock(match: re.Match[str]) -> str:
    packed = match["packed"]
    hour, minute, second = (packed[:2], packed[2:4], packed[4:]) if packed else match.group("hour", "minute", "second")
    if hour is None or int(hour) > 23:
        return ""
    if match["half"]:
        hour = int(hour) % 12 + (12 if match["half"] in "Pp" else 0)
    return f"{hour}:{minute}:{second}"
