"""What happens where two maps meet.

The better map of a pair hides the other's places that it repeats. If it is a newer edition of the same ground, it
also hides those that it no longer has. A map with nothing left to show is replaced.
"""

import sqlite3
from collections import Counter
from collections.abc import Iterable
from itertools import product

import numpy as np
import shapely
from numpy.typing import NDArray

from hereabouts.geo.plane import Floats
from hereabouts.indexing.maps.assembly import STREET_GAP_M
from hereabouts.indexing.maps.shapes import lay_out, main_parts
from hereabouts.store.maps.box import METRES_PER_DEGREE, Box
from hereabouts.store.maps.compare import Census, census, outline_of, reaching_beyond, same_ids, same_names
from hereabouts.store.maps.registry import StoredMap
from hereabouts.store.maps.writes import Changes

SAME_PLACE_M = 15.0
"""Two sources draw one place at most this far apart. Wider would take two branches of a shop for one."""
CELL_DEG = 0.004
"""The grain at which a map is tested for really covering its bounds. Finer cells hold too few places to tell."""
TELLING_COUNT = 6
"""Fewer places than this, of a kind or in a cell, may all have been demolished. More were never in the newer file."""
KEPT_SHARE = 0.5
"""A new edition has at least this share of the old one's places."""

Mask = NDArray[np.bool_]


def settle(db: sqlite3.Connection, new: StoredMap, others: Iterable[StoredMap], changes: Changes) -> None:
    """Add to `changes` all that follows from the new map standing beside the others."""
    for other in others:
        seen_together = new.origin.is_seen_with(other.origin) or other.origin.is_seen_with(new.origin)
        if not seen_together or not _with_margin(new.bounds).meets(_with_margin(other.bounds)):
            continue
        better, worse = (other, new) if _outranks(other, new) else (new, other)
        places = census(db, worse)
        twins = same_ids(db, better, worse)
        lines_deg = STREET_GAP_M / METRES_PER_DEGREE
        # Between extracts, ids tell; but a street takes the id of one of its ways, which the other may lack.
        points_deg = None if better.is_extract and worse.is_extract else SAME_PLACE_M / METRES_PER_DEGREE
        twins = same_names(db, better, worse, lines_deg, points_deg) | twins
        hidden = np.isin(places.ids, list(twins))
        if better.is_extract == worse.is_extract and (better.is_extract or hidden.mean() >= KEPT_SHARE):
            hidden |= _covered(places, worse, census(db, better), better)
        if hidden.all() and better.origin.is_seen_with(worse.origin) and _may_replace(better, worse):
            changes.replaced[worse.id] = better.id
        else:
            changes.hidden.append((better.id, places.ids[hidden].tolist()))
        if worse.origin.is_seen_with(better.origin) and better.is_extract and worse.is_extract:
            _extend(db, better, worse, twins, changes)
        if worse is new and new.id in changes.replaced:
            return


def _with_margin(bounds: Box) -> Box:
    """Ways run on past an extract's bounds, into the next one's."""
    return Box.between(bounds.south - CELL_DEG, bounds.west - CELL_DEG, bounds.north + CELL_DEG, bounds.east + CELL_DEG)


def _outranks(earlier: StoredMap, later: StoredMap) -> bool:
    """Whether the map added first stays the better one."""
    if earlier.is_extract != later.is_extract:
        return later.is_extract  # A team knows its own site best.
    if earlier.as_of and later.as_of:
        return earlier.as_of > later.as_of
    return not earlier.as_of and not later.as_of and earlier.origin.modified_ns > later.origin.modified_ns


def _may_replace(better: StoredMap, worse: StoredMap) -> bool:
    """Someone else's map is only hidden, so that it comes back if the better one is forgotten."""
    return better.origin.owner == worse.origin.owner and better.is_extract == worse.is_extract


def _covered(old: Census, old_map: StoredMap, new: Census, new_map: StoredMap) -> Mask:
    """Which old places the new map would hold if they still stood.

    Bounds alone do not tell: a country's extract has bounds that take in its neighbours, and a query for cafes has
    the bounds of a whole town. So the new map must be about as full as the old one around the place.
    """
    points = _clamped(old, old_map)
    old_inside = _inside(points, new_map.bounds)
    old_kinds = Counter(kind for kind, inside in zip(old.kinds, old_inside, strict=True) if inside)
    new_kinds = set(new.kinds)
    missing_kinds = {kind for kind, count in old_kinds.items() if count >= TELLING_COUNT and kind not in new_kinds}
    old_inside &= np.array([kind not in missing_kinds for kind in old.kinds])
    cells = _cells(points)
    counted = Counter(cells[old_inside].tolist())
    present = Counter(_cells(_clamped(new, new_map)).tolist())
    thin = [cell for cell, count in counted.items() if count >= TELLING_COUNT and present[cell] < KEPT_SHARE * count]
    return old_inside & ~np.isin(cells, _with_neighbours(thin)) & np.isin(cells, _with_neighbours(present))


def _clamped(places: Census, stored: StoredMap) -> Floats:
    """A way that runs out of its extract counts as lying at the edge."""
    south, west, north, east = stored.bounds
    middle = (west + east) / 2
    lon = (places.points[:, 1] - middle + 180) % 360 - 180 + middle
    return np.column_stack((places.points[:, 0].clip(south, north), lon.clip(west, east)))


def _inside(points: Floats, box: Box) -> Mask:
    lat, lon = points.T
    slack = 1e-7
    across = (lon - box.west + slack) % 360
    inside: Mask = (box.south - slack <= lat) & (lat <= box.north + slack) & (across <= box.east - box.west + 2 * slack)
    return inside


_CELLS_IN_ROW = round(360 / CELL_DEG)


def _cells(points: Floats) -> NDArray[np.int64]:
    rows, columns = (np.add(points, (90, 180)) // CELL_DEG).astype(np.int64).T
    cells: NDArray[np.int64] = rows * _CELLS_IN_ROW + columns
    return cells


def _with_neighbours(cells: Iterable[int]) -> NDArray[np.int64]:
    steps = [row * _CELLS_IN_ROW + column for row, column in product((-1, 0, 1), repeat=2)]
    return np.add.outer(np.fromiter(cells, np.int64), steps).ravel()


def _extend(
    db: sqlite3.Connection, better: StoredMap, worse: StoredMap, twins: dict[int, int], changes: Changes
) -> None:
    """Give a street or outline that the better map cuts off at its edge the rest that the other map knows."""
    south, west, north, east = better.bounds
    for place_id in reaching_beyond(db, worse, better.bounds):
        if (twin := twins.get(place_id)) is None:
            continue
        outline = changes.outlines[twin][0] if twin in changes.outlines else outline_of(db, twin)
        kept, other = shapely.from_wkb([outline, outline_of(db, place_id)])
        if kept is None or other is None:
            continue
        if shapely.get_dimensions(other) == 1:
            other = other.difference(shapely.box(west, south, east, north))
        if not shapely.covers(kept.buffer(1e-6), other) and not other.is_empty:
            outlines, _, boxes = lay_out(np.array([main_parts(kept.union(other))]), np.zeros(1))
            changes.outlines[twin] = (outlines[0] or b"", Box(*boxes[0].tolist()))
