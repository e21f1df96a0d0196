"""Dates and offsets as tags write them, and the placeholders that are no dates."""

import re
from datetime import UTC, date, datetime, timedelta

from hereabouts.media.evidence import Source, TimeClaim

DAY_S = 86_400
MAX_OFFSET_S = 14 * 3600
HALF_OF_DAY = r"[AaPp]\.?\s?[Mm]\.?|上午|下午|午前|午後|오전|오후"

_FIRST_YEAR = 1826  # The oldest photograph there is; people date their scans.
# Zero, as Unix, QuickTime, FAT, GPS and spreadsheets count. A zone may have shifted it by some hours.
_EPOCHS = (datetime(1970, 1, 1), datetime(1904, 1, 1), datetime(1980, 1, 1), datetime(1899, 12, 30))
_FACTORY_SETTINGS = (datetime(2000, 1, 1), datetime(2001, 1, 1), datetime(2002, 12, 8, 12), datetime(1980, 1, 6))

_OFFSET = re.compile(r"(?:UTC|GMT)?([-+])(\d\d?)(?::?([0-5]\d))?", re.ASCII)
_STAMP = re.compile(
    r"(\d{4})(?:[-:/.](\d\d?)(?:[-:/.](\d\d?)"
    r"(?:[T :]+(\d\d?)[:.](\d\d)(?:[:.](\d\d)(?:[.,]\d+)?)?"
    rf" ?(?P<half>{HALF_OF_DAY})? ?(?P<zone>Z|UTC|[-+][\d:]+)?(?: ?DST)?)?)?)?",
    re.ASCII,
)


def offset_seconds(text: str) -> int | None:
    """Seconds east of UTC from "+05:45", "-0300" or "Z"."""
    if text in ("Z", "UTC"):
        return 0
    if not (match := _OFFSET.fullmatch(text)):
        return None
    seconds = int(match[2]) * 3600 + int(match[3] or 0) * 60
    return None if seconds > MAX_OFFSET_S else -seconds if match[1] == "-" else seconds


def time_claims(source: Source, text: str, offset: str = "") -> tuple[TimeClaim, ...]:
    """The claim that an EXIF or ISO 8601 stamp makes, at the precision that it has. "Z" makes it a bare instant."""
    # Some cameras pad with spaces where zeros belong.
    if not (
        match := _STAMP.fullmatch(re.sub(r"(?<=\d:) (?=\d(?!\d))", "0", text.strip().removesuffix(":  :").strip()))
    ):
        return ()
    year, month, day, hour, minute, second = (int(part or 0) for part in match.groups()[:6])
    hour = hour_of_day(hour, match["half"])
    try:
        wall = datetime(year, month or 1, day or 1, hour % 24 if hour == 24 else hour, minute, min(second, 59))
        span_s = _span_s(wall, month, day, has_time=match[4] is not None)
    except ValueError:
        return ()
    if match["zone"] in ("Z", "UTC"):
        return believable(TimeClaim(source, wall, utc=True, span_s=span_s))
    return believable(TimeClaim(source, wall, offset_seconds(match["zone"] or offset), span_s=span_s))


def hour_of_day(hour: int, half: str | None) -> int:
    """An hour on the 24-hour clock, given the text that matched HALF_OF_DAY, if any did."""
    if not half or not 1 <= hour <= 12:
        return hour
    return hour % 12 + (12 if half[0] in "Pp下" or half[-1] in "後후" else 0)


def _span_s(wall: datetime, month: int, day: int, *, has_time: bool) -> int:
    if month and day:
        return 1 if has_time else DAY_S
    following = date(wall.year + wall.month // 12, wall.month % 12 + 1, 1) if month else date(wall.year + 1, 1, 1)
    return (following - wall.date()).days * DAY_S


def instant_claims(source: Source, unix_s: float | None) -> tuple[TimeClaim, ...]:
    """The claim that a Unix timestamp makes."""
    if unix_s is None or abs(unix_s) > 1e10:
        return ()
    return believable(TimeClaim(source, wall_at(unix_s), utc=True))


def wall_at(seconds: float) -> datetime:
    """The clock reading that many whole seconds after 1970, also before it, which Windows refuses to convert."""
    return _EPOCHS[0] + timedelta(seconds=int(seconds // 1))


def believable(claim: TimeClaim) -> tuple[TimeClaim, ...]:
    """The claim, unless it is a placeholder or no camera can have made it."""
    if not _FIRST_YEAR <= claim.wall.year <= datetime.now(UTC).year + 1:
        return ()
    if claim.span_s > DAY_S:
        return (claim,)
    since_unix_s = (claim.wall - _EPOCHS[0]).total_seconds()
    if -MAX_OFFSET_S <= since_unix_s < DAY_S or claim.wall in _FACTORY_SETTINGS:
        return ()
    for epoch in _EPOCHS[1:]:
        shift_s = abs((claim.wall - epoch).total_seconds())
        if shift_s <= MAX_OFFSET_S and shift_s % 900 == 0:
            return ()
    return (claim,)
