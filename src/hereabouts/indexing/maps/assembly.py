"""Features to places: streets from their ways, and buildings with their entrances and parts.

A building's entrances and parts may stand anywhere in the file. So the features are first set aside on disk, batch by
batch, and completed once all has been read. Memory holds one batch, and the entrances, parts and named lines.
"""

import hashlib
import pickle
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import IO, NamedTuple

import numpy as np
import shapely

from hereabouts.geo.names import name_key
from hereabouts.indexing.maps import tags as tagging
from hereabouts.indexing.maps.shapes import Shapes, lay_out, repaired
from hereabouts.indexing.maps.tags import Described
from hereabouts.media.features import Feature
from hereabouts.store.maps.box import METRES_PER_DEGREE
from hereabouts.store.maps.writes import Entry

BATCH = 20_000
"""Larger batches are no faster, and take more memory."""
STREET_GAP_M = 150.0
"""Ways of one name this close are one street, across a square or roundabout. Wider would join two villages' streets."""
DOOR_GAP_M = 1.5
"""How far from its wall an entrance may be drawn. Wider would give it to the house next door."""

_LINES, _AREAS = (2, 5), (3, 6, 7)
"""WKB's codes of geometry types."""
_DOOR_RANKS = {"main": 0, "yes": 1, "entrance": 1, "staircase": 2, "home": 2, "shop": 3, "secondary": 4}
_BACK_DOOR_RANK = 5
_NOT_WAYS_IN = frozenset({"no", "exit", "emergency"})


class _Item(NamedTuple):
    osm_id: str | None
    what: Described
    wkb: bytes


class Assembly:
    """Takes a file's features with `add`, then gives its places with `batches`."""

    def __init__(self, spool: IO[bytes], left_out: Counter[str]) -> None:
        self.size = 0
        """About how many places there will be."""
        self._spool = spool
        self._left_out = left_out
        self._spooled = 0
        self._batch: list[_Item] = []
        self._lines: dict[tuple[str, str], list[_Item]] = {}
        self._doors: list[tuple[int, bytes]] = []
        self._parts: list[_Item] = []
        self._plan_ids: Counter[str] = Counter()

    def add(self, feature: Feature) -> None:
        """Take one feature."""
        osm_id, tags, wkb = feature
        is_area = wkb[1] in _AREAS
        what = tagging.describe(tags, is_area)
        if wkb[1] == 1 and (rank := _door_rank(tags, what)) is not None:
            self._doors.append((rank, wkb))
        if is_area and tags.get("building:part", "no") != "no" and "building" not in tags:
            self._parts.append(_Item(osm_id, Described(None, ("building",), None, tagging.height_m(tags), 0, {}), wkb))
            if what is None or not what.name:
                return
        if what is None:
            return
        self.size += 1
        if what.name and wkb[1] in _LINES:
            family = "highway" if "highway" in tags and "bus stop" not in what.kinds else what.kinds[0]
            self._lines.setdefault((name_key(what.name), family), []).append(_Item(osm_id, what, wkb))
            return
        self._batch.append(_Item(osm_id, what, wkb))
        if len(self._batch) == BATCH:
            pickle.dump([(i, tuple(what), wkb) for i, what, wkb in self._batch], self._spool)
            self._spooled += 1
            self._batch = []

    def batches(self) -> Iterator[list[Entry]]:
        """The places."""
        self._doors.sort(key=lambda door: door[0])
        doors = shapely.STRtree(repaired([wkb for _, wkb in self._doors]))
        parts = shapely.STRtree(shapely.point_on_surface(repaired([part.wkb for part in self._parts])))
        housed = np.zeros(len(self._parts), dtype=bool)
        for items in self._items():
            shapes = repaired([item.wkb for item in items])
            heights: dict[int, float] = {}
            for index, part in zip(*parts.query(_buildings(items, shapes), "contains").tolist(), strict=True):
                housed[part] = True
                heights[index] = max(heights.get(index, 0), self._parts[part].what.height_m or 0)
            for index, height_m in heights.items():
                if height_m > (items[index].what.height_m or 0):
                    items[index] = items[index]._replace(what=items[index].what._replace(height_m=height_m))
            yield self._entries(items, shapes, doors)
        # A part without a building around it still blocks the view.
        if strays := [part for part, is_housed in zip(self._parts, housed, strict=True) if not is_housed]:
            yield self._entries(strays, repaired([part.wkb for part in strays]), doors)

    def _items(self) -> Iterator[list[_Item]]:
        self._spool.seek(0)
        for _ in range(self._spooled):
            yield [_Item(osm_id, Described(*what), wkb) for osm_id, what, wkb in pickle.load(self._spool)]
        batch = self._batch
        for pieces in self._lines.values():
            batch += _streets(pieces)
            if len(batch) >= BATCH:
                yield batch
                batch = []
        if batch:
            yield batch

    def _entries(self, items: Sequence[_Item], shapes: Shapes, doors: shapely.STRtree) -> list[Entry]:
        usable = ~shapely.is_empty(shapes)
        if not usable.all():
            self._left_out["have no usable geometry"] += int(np.count_nonzero(~usable))
            items, shapes = [item for item, keep in zip(items, usable, strict=True) if keep], shapes[usable]
        entrances = _entrances(items, shapes, doors)
        outlines, points, boxes = lay_out(shapes, np.array([item.what.radius_m for item in items]))
        return [
            Entry(
                f"osm:{osm_id}" if osm_id else self._plan_id(what, lat, lon),
                *(what.name, what.kinds, lat, lon, what.radius_m, what.height_m, what.address),
                *(entrances.get(index, ()), outline, box, what.keys),
            )
            for index, ((osm_id, what, _), outline, (lat, lon), box) in enumerate(
                zip(items, outlines, points.tolist(), boxes.tolist(), strict=True)
            )
        ]

    def _plan_id(self, what: Described, lat: float, lon: float) -> str:
        """A plan's own ids are row numbers as often as not, so the id comes from what and roughly where it is."""
        digits = 3 if what.name else 5
        identity = f"{what.name}|{what.kinds[0]}|{lat:.{digits}f}|{lon:.{digits}f}"
        self._plan_ids[identity] += 1
        if self._plan_ids[identity] > 1:
            identity += f"|{self._plan_ids[identity]}"
        return f"plan:{hashlib.blake2b(identity.encode(), digest_size=8).hexdigest()}"


def _door_rank(tags: dict[str, str], what: Described | None) -> int | None:
    if (door := tags.get("entrance")) is not None:
        return None if door.lower() in _NOT_WAYS_IN else _DOOR_RANKS.get(door.lower(), _BACK_DOOR_RANK)
    if tags.get("building") == "entrance" or (what and "entrance" in what.kinds):
        return 0 if any("main" in text.lower().split() for text in tags.values()) else 1
    return None


def _buildings(items: Sequence[_Item], shapes: Shapes) -> Shapes:
    """The shapes, with `None` for all but the outlines of buildings."""
    buildings = shapes.copy()
    buildings[(shapely.get_dimensions(shapes) < 2) | ["building" not in item.what.kinds for item in items]] = None
    return buildings


def _entrances(items: Sequence[_Item], shapes: Shapes, doors: shapely.STRtree) -> dict[int, list[tuple[float, float]]]:
    """Each building's doors, best first. A door near several buildings goes to those that it is nearest."""
    areas = _buildings(items, shapes)
    owners, found = doors.query(areas, "dwithin", DOOR_GAP_M / METRES_PER_DEGREE)
    gaps = shapely.distance(areas[owners], doors.geometries[found])
    least = np.full(len(doors.geometries), np.inf)
    np.minimum.at(least, found, gaps)
    nearest = gaps <= least[found] + 1e-9
    order = np.argsort(found[nearest], kind="stable")
    points = shapely.get_coordinates(doors.geometries[found[nearest][order]]).tolist()
    entrances: dict[int, list[tuple[float, float]]] = {}
    for owner, (lon, lat) in zip(owners[nearest][order].tolist(), points, strict=True):
        entrances.setdefault(owner, []).append((lat, lon))
    return entrances


def _streets(pieces: list[_Item]) -> list[_Item]:
    """Lines of one name, joined where they meet or nearly do."""
    if len(pieces) == 1:
        return pieces
    shapes = shapely.from_wkb([piece.wkb for piece in pieces])
    leader = list(range(len(pieces)))

    def leader_of(index: int) -> int:
        while leader[index] != index:
            leader[index] = leader[leader[index]]
            index = leader[index]
        return index

    close = shapely.STRtree(shapes).query(shapes, "dwithin", STREET_GAP_M / METRES_PER_DEGREE)
    for one, other in close[:, close[0] < close[1]].T.tolist():
        leader[leader_of(one)] = leader_of(other)
    groups: dict[int, list[int]] = {}
    for index in range(len(pieces)):
        groups.setdefault(leader_of(index), []).append(index)
    return [_joined([pieces[index] for index in group], shapes[group]) for group in groups.values()]


def _joined(pieces: list[_Item], shapes: Shapes) -> _Item:
    # A street's pavements and cycle tracks carry its name too, and must not make it a path.
    lead = min(
        pieces, key=lambda piece: ("street" not in piece.what.kinds, len(piece.osm_id or ""), piece.osm_id or "")
    )
    keys: dict[str, int] = {}
    for piece in pieces:
        keys |= {key: min(how, keys.get(key, how)) for key, how in piece.what.keys.items()}
    # One bridge along it does not make the whole street a bridge.
    alike = [piece.what.kinds for piece in pieces if ("street" in piece.what.kinds) == ("street" in lead.what.kinds)]
    kinds = tuple(kind for kind in lead.what.kinds if all(kind in others for others in alike)) or lead.what.kinds
    line = shapely.line_merge(shapely.MultiLineString(list(shapely.get_parts(shapes))))
    return _Item(lead.osm_id, lead.what._replace(kinds=kinds, keys=keys), line.wkb)
