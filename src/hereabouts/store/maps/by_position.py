"""Places by position and kind."""

from functools import cache

import numpy as np

from hereabouts.core.place import Place
from hereabouts.geo.measures import distances_m
from hereabouts.geo.plane import Floats
from hereabouts.store.maps.box import METRES_PER_DEGREE, Box, gaps_m
from hereabouts.store.maps.view import KIND_SEPARATOR, View

COMMON_KIND = 30_000
"""A kind with more places than this is found faster among all that is nearby than in its own strip of latitude."""
FIRST_RADIUS_M = 100.0
GROWTH = 3.0
"""How fast the search for the nearest widens: faster takes fewer queries, and reads more that is too far."""
FIRST_MEASURED = 32
"""How many outlines are measured before the first check of whether the rest could still be nearer."""
HALF_EQUATOR_M = 180 * METRES_PER_DEGREE


class ByPosition:
    """The spatial indexes, as one user sees them."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._of_kind = "map_kind_groups AS g CROSS JOIN map_kinds AS k ON k.kind_group = g.id WHERE g.kind = :kind"
        self._of_kind += f" AND {view.sees('g.map', 'k.place')}"
        self._indexed = cache(self._count_indexed)

    def count(self, kind: str) -> int:
        """See `Maps.count`."""
        if len(self._view.maps) < 2:
            return self._indexed(kind)
        return int(self._view.db.execute(f"SELECT count(*) FROM {self._of_kind}", {"kind": kind}).fetchone()[0])

    def of_kind(self, kind: str, limit: int | None) -> list[Place]:
        """See `Maps.of_kind`."""
        values = {"kind": kind, "limit": -1 if limit is None else limit}
        rows = self._view.db.execute(f"SELECT k.place FROM {self._of_kind} LIMIT :limit", values)
        return self._view.places([row[0] for row in rows])

    def in_box(self, box: Box, kind: str | None, limit: int | None) -> list[Place]:
        """See `Maps.in_box`."""
        return self._view.places(self._boxes(box, kind, limit)[:limit, 0].astype(int).tolist())

    def around(self, lat: float, lon: float, radius_m: float, kind: str | None, limit: int | None) -> list[Place]:
        """See `Maps.around`."""
        if limit is None:
            return self._within(lat, lon, radius_m, kind, None)
        if limit < 1 or (kind is not None and not self._indexed(kind)):
            return []
        bounds = np.array([stored.bounds for stored in self._view.maps]).reshape(-1, 4)
        start_m = float(gaps_m(bounds, lat, lon).min(initial=HALF_EQUATOR_M))
        step_m = FIRST_RADIUS_M
        while True:
            places = self._within(lat, lon, min(start_m + step_m, radius_m), kind, limit)
            if len(places) >= limit or start_m + step_m >= min(radius_m, HALF_EQUATOR_M):
                return places
            step_m *= GROWTH

    def _within(self, lat: float, lon: float, radius_m: float, kind: str | None, limit: int | None) -> list[Place]:
        """Outlines are read and measured in the order of their boxes, and only while one could still count."""
        rows = self._boxes(Box.around(lat, lon, radius_m), kind, None)
        gaps = gaps_m(rows[:, 1:], lat, lon)
        order = np.argsort(gaps, kind="stable")[: np.count_nonzero(gaps <= radius_m)]
        ids = rows[order, 0].astype(int).tolist()
        own = list(self._view.own.values()) if kind is None else []
        count = len(ids) if limit is None else max(FIRST_MEASURED, 2 * limit)
        while True:
            places = own + self._view.places(ids[:count])
            distances = distances_m(Place("", None, "place", lat, lon), places)
            nearest = np.argsort(distances, kind="stable")[: np.count_nonzero(distances <= radius_m)][:limit]
            if count >= len(ids) or (len(nearest) == limit and distances[nearest[-1]] <= gaps[order[count]]):
                return [places[index] for index in nearest]
            count *= 4

    def _boxes(self, box: Box, kind: str | None, limit: int | None) -> Floats:
        """(n, 5): the id and box of each place whose box meets this one."""
        if kind is not None and self._indexed(kind) <= COMMON_KIND:
            source = f"{self._of_kind} AND k.south >= :south - g.reach_deg"
        else:
            source = "map_boxes AS k CROSS JOIN map_places AS p ON p.id = k.place"
            source += f" WHERE {self._view.sees('p.map', 'p.id')}"
            if kind is not None:
                source += " AND instr(:bar || p.kinds || :bar, :bar || :kind || :bar)"
        query = (
            f"SELECT k.place, k.south, k.west, k.north, k.east FROM {source}"
            " AND k.south <= :north AND k.north >= :south AND k.west <= :east AND k.east >= :west LIMIT :limit"
        )
        values = {"kind": kind, "bar": KIND_SEPARATOR, "south": box.south, "north": box.north, "limit": limit or -1}
        rows = {
            row[0]: tuple(row)
            for west, east in box.turns()
            for row in self._view.db.execute(query, values | {"west": west, "east": east})
        }
        return np.array(list(rows.values()), dtype=np.float64).reshape(-1, 5)

    def _count_indexed(self, kind: str) -> int:
        query = f"SELECT total(places) FROM map_kind_groups WHERE kind = ? AND {self._view.sees_map('map')}"
        return int(self._view.db.execute(query, (kind,)).fetchone()[0])
