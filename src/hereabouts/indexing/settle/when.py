"""When a picture was taken, on the local clock, and how far that clock was from UTC."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from hereabouts.indexing.settle import ranks
from hereabouts.indexing.settle.zones import OFFSETS_S, offset_at
from hereabouts.media.evidence import Claims, Source, TimeClaim

# Two clocks within this, apart from a zone's offset, mark one event. More would let a stale fix pass for a zone.
_SAME_EVENT_S = 180
# A camera this far from the local time by its own GPS was left on home time. Less may be a border or an old fix.
_HOME_TIME_S = 3 * 3600
HOME_TIME = "position; by its GPS, the camera was set to another zone"
_SATELLITE_CLOCKS = (Source.GPS_CLOCK, Source.GOPRO)
_NOT_OF_THE_CAPTURE = (Source.SIDECAR_CREATED, Source.TAKEOUT_UPLOADED, Source.XMP_CREATED)

Position = tuple[float, float]


@dataclass(frozen=True, slots=True)
class When:
    """A local clock reading or, with `utc`, an instant whose local clock is still unknown."""

    wall: datetime
    source: Source
    span_s: int = 1
    offset_s: int | None = None
    zone_source: str = ""
    utc: bool = False

    def in_zone(self, offset_s: int, zone_source: str) -> "When":
        wall = self.wall + timedelta(seconds=offset_s) if self.utc else self.wall
        return replace(self, wall=wall, offset_s=offset_s, zone_source=zone_source, utc=False)


def settle_time(claims: Claims, position: Position | None) -> When | None:
    """The best time that the file's own claims and its position give."""
    times = ranks.ranked(_without_copies([_as_meant(claim, position) for claim in claims.times]), ranks.TIME)
    if not times:
        return None
    best = _placed(times[0], times, position, claims.duration_s or 0)
    for claim in times[1:]:  # A bare date stands, but another source may know the hour on that day.
        if claim.span_s < best.span_s and claim.source not in _NOT_OF_THE_CAPTURE:
            finer = _placed(claim, times, position, claims.duration_s or 0)
            if 0 <= (finer.wall - best.wall).total_seconds() < best.span_s:
                best = finer
    return best


def _as_meant(claim: TimeClaim, position: Position | None) -> TimeClaim:
    """Tools that keep instants write "+00:00" into XMP wherever the picture was taken."""
    if claim.source in (Source.SIDECAR, Source.XMP) and claim.offset_s == 0 and claim.span_s == 1 and position:
        return replace(claim, offset_s=None, utc=True) if offset_at(*position, claim.wall, utc=True) else claim
    return claim


def _without_copies(times: Sequence[TimeClaim]) -> list[TimeClaim]:
    """Drops XMP that only repeats the file's own clock while mistaking UTC for local time, or the reverse."""
    originals = {(claim.wall, claim.utc) for claim in times if claim.source in (Source.EXIF, Source.CONTAINER)}
    return [
        claim
        for claim in times
        if claim.source not in (Source.SIDECAR, Source.XMP)
        or claim.offset_s
        or (claim.wall, not claim.utc) not in originals
    ]


def _placed(claim: TimeClaim, times: Sequence[TimeClaim], position: Position | None, duration_s: float) -> When:
    when = When(claim.wall, claim.source, claim.span_s, utc=claim.utc and claim.span_s == 1)
    if claim.offset_s is not None:
        return when.in_zone(claim.offset_s, claim.source)
    others = [other for other in times if other.span_s == claim.span_s == 1 and other.source not in _NOT_OF_THE_CAPTURE]
    return _local_clock(when, others, position, duration_s) if when.utc else _zone(when, others, position, duration_s)


def _local_clock(when: When, others: Sequence[TimeClaim], position: Position | None, duration_s: float) -> When:
    """For an instant: what the local clock read."""
    for other in others:
        offset_s = None if other.utc else _offset_between(other.wall, when.wall, duration_s)
        if offset_s is not None and offset_s == other.offset_s:
            return when.in_zone(offset_s, other.source)
        if offset_s == 0 and when.source in (Source.CONTAINER, Source.TAKEOUT):  # The local clock, passed off as UTC.
            return _zone(replace(when, utc=False), (), position, duration_s)
        if offset_s and not position:
            return when.in_zone(offset_s, other.source)
    offset_s = offset_at(*position, when.wall, utc=True) if position else None
    return when if offset_s is None else when.in_zone(offset_s, "position")


def _zone(when: When, others: Sequence[TimeClaim], position: Position | None, duration_s: float) -> When:
    """For a camera's clock reading: its offset."""
    for other in others:
        if other.offset_s is not None and abs((other.wall - when.wall).total_seconds()) <= _SAME_EVENT_S:
            return when.in_zone(other.offset_s, other.source)
    local_s = offset_at(*position, when.wall, utc=False) if position else None
    for other in others:
        offset_s = _offset_between(when.wall, other.wall, duration_s) if other.utc else None
        # No difference proves nothing, except on a GoPro: phones and Google also pass the local clock off as UTC.
        if offset_s is None or (offset_s == 0 and other.source is not Source.GOPRO):
            continue
        if local_s is None or local_s == offset_s:
            return when.in_zone(offset_s, other.source)
        if other.source in _SATELLITE_CLOCKS:
            if offset_s == 0 or abs(local_s - offset_s) >= _HOME_TIME_S:
                instant = replace(when, wall=when.wall - timedelta(seconds=offset_s), utc=True)
                return instant.in_zone(local_s, HOME_TIME)
            if (local_s - offset_s) % 3600 == 0:
                return when.in_zone(offset_s, other.source)
    return when if local_s is None else when.in_zone(local_s, "position")


def _offset_between(local: datetime, utc: datetime, duration_s: float) -> int | None:
    """The zone in which both clocks mark one event. Of a video, one may mark the start and the other the end."""
    difference_s = (local - utc).total_seconds()
    miss_s, _, offset_s = min(
        (abs(difference_s + shift_s - offset_s), abs(shift_s), offset_s)
        for shift_s in {0, duration_s}
        for offset_s in OFFSETS_S
    )
    return offset_s if miss_s <= _SAME_EVENT_S else None
