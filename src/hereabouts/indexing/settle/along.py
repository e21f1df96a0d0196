"""Where a GPX track puts a picture."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from hereabouts.core.facts import wall_seconds
from hereabouts.indexing.settle.when import Position, When
from hereabouts.indexing.settle.zones import offset_at
from hereabouts.media.clocks import DAY_S, wall_at
from hereabouts.media.tracks import Track

_MAX_GAP_S = 600  # Between points further apart than this, the way taken is unknown.
_PAUSE_S, _PAUSE_M = 3 * 3600, 100  # Unless the logger only paused while its owner stayed put.
_END_S = 60  # How long before a track or after it, or into a gap, its nearest point still holds.
_FIX_ERROR_M = 10
_METRES_PER_DEGREE = 111_195


@dataclass(frozen=True, slots=True, order=True)
class Fix:
    away_s: float  # From the nearest recorded point.
    track: str
    lat: float
    lon: float
    accuracy_m: float
    clock_offset_s: float


def by_day(tracks: Sequence[Track]) -> dict[int, set[Track]]:
    """The tracks that could place a picture, by the day on its clock. A day each way covers any zone and pause."""
    days = defaultdict(set)
    for track in tracks:
        for day in np.unique((track.points[0] + track.clock_offset_s) // DAY_S).astype(int).tolist():
            for near in (day - 1, day, day + 1):
                days[near].add(track)
    return dict(days)


def fix_on(tracks_by_day: Mapping[int, set[Track]], when: When) -> Fix | None:
    """The position by the track with a point nearest in time. A clock without a zone is read in the track's."""
    if when.span_s > 1:
        return None
    fixes = []
    wall_s = wall_seconds(when.wall)
    for track in tracks_by_day.get(int(wall_s // DAY_S), ()):
        clock_s = wall_s - track.clock_offset_s
        offset_s = 0 if when.utc else _zone_of(track, clock_s) if when.offset_s is None else when.offset_s
        if fix := _at(track, clock_s - offset_s):
            fixes.append(fix)
    return min(fixes, default=None)


def step_m(start: Position, end: Position) -> tuple[float, float]:
    """Metres east and north between two positions that are near each other, also across the date line."""
    east = _wrapped(end[1] - start[1]) * math.cos(math.radians(start[0]))
    return east * _METRES_PER_DEGREE, (end[0] - start[0]) * _METRES_PER_DEGREE


def between(start: Position, end: Position, share: float) -> Position:
    """The position so far from one to the other, also across the date line."""
    return start[0] + share * (end[0] - start[0]), _wrapped(start[1] + share * _wrapped(end[1] - start[1]))


def _wrapped(lon: float) -> float:
    return math.remainder(lon, 360)


def _zone_of(track: Track, clock_s: float) -> int:
    offset_s = 0
    for _ in range(2):  # The zone tells which point is meant, and on a long journey the point tells the zone.
        _, lat, lon = track.points[:, min(int(np.searchsorted(track.points[0], clock_s - offset_s)), len(track) - 1)]
        offset_s = offset_at(lat, lon, wall_at(clock_s), utc=False) or 0
    return offset_s


def _at(track: Track, unix_s: float) -> Fix | None:
    index = int(np.searchsorted(track.points[0], unix_s))
    before, after = (track.points[:, at].tolist() for at in (max(index - 1, 0), min(index, len(track) - 1)))
    away_s, nearest = min((abs(point[0] - unix_s), point) for point in (before, after))
    gap_s, length_m = after[0] - before[0], math.hypot(*step_m(before[1:], after[1:]))
    if gap_s and (gap_s <= _MAX_GAP_S or (gap_s <= _PAUSE_S and length_m <= _PAUSE_M)):
        lat, lon = between(before[1:], after[1:], (unix_s - before[0]) / gap_s)
        return Fix(away_s, track.name, lat, lon, _FIX_ERROR_M + length_m * away_s / gap_s / 2, track.clock_offset_s)
    if away_s > _END_S:
        return None
    return Fix(away_s, track.name, nearest[1], nearest[2], _FIX_ERROR_M + away_s, track.clock_offset_s)
