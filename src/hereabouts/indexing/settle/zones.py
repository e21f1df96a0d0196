"""The time zone at a position."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

# The offsets in use that are not whole hours.
_ODD_OFFSETS_H = (-9.5, -4.5, -3.5, -2.5, 3.5, 4.5, 5.5, 5.75, 6.5, 8.75, 9.5, 10.5, 12.75, 13.75)
OFFSETS_S = tuple(round(hours * 3600) for hours in (*range(-12, 15), *_ODD_OFFSETS_H))


def offset_at(lat: float, lon: float, clock: datetime, *, utc: bool) -> int | None:
    """Seconds east of UTC at a place, when the local clock (or, with `utc`, the UTC clock) read `clock`."""
    import tzfpy  # Its boundaries are loaded only for a file that needs them.

    try:
        zone = ZoneInfo(tzfpy.get_tz(lon, lat))
    except (ZoneInfoNotFoundError, ValueError):
        return None
    local = clock.replace(tzinfo=UTC).astimezone(zone) if utc else clock.replace(tzinfo=zone)
    return round((local.utcoffset() or timedelta()) / timedelta(minutes=1)) * 60
