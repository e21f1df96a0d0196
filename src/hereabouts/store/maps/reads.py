"""What a question can ask of the maps."""

import math
from collections.abc import Iterable

from hereabouts.core.context import LatLon
from hereabouts.core.place import NameMatch, Place
from hereabouts.store.catalog import Catalog
from hereabouts.store.maps.box import Box
from hereabouts.store.maps.by_name import ByName
from hereabouts.store.maps.by_position import ByPosition
from hereabouts.store.maps.view import View

ON_THE_WALL_M = 1.0
"""A shop is often mapped on its building's wall. Further would give it a kiosk on the pavement."""
SMALL_MAP_KM2 = 100.0
"""An extract up to this size was cut along its bounds. A larger one may follow a border inside them."""


class Maps:
    """The shared maps, with one user's private maps and own places. Make one for each question."""

    def __init__(self, catalog: Catalog, user: str) -> None:
        self._view = View(catalog.db, user)
        self._by_name = ByName(self._view)
        self._by_position = ByPosition(self._view)

    @property
    def loaded(self) -> bool:
        """Whether the user sees any map. Own places do not count."""
        return bool(self._view.maps)

    @property
    def version(self) -> tuple[int, ...]:
        """A key for caches: it changes whenever the user's maps do. Own places do not count."""
        return tuple(stored.id for stored in self._view.maps)

    def covers(self, lat: float, lon: float) -> bool:
        """Whether the point lies within the bounds of a map."""
        return any(stored.bounds.holds(Box(lat, lon, lat, lon)) for stored in self._view.maps)

    def maps_all_of(self, box: Box) -> bool:
        """Whether an extract states that it covers the box, and is to be believed."""
        if not any(stored.has_bounds and stored.bounds.holds(box) for stored in self._view.maps):
            return False
        # A country's extract has bounds that take in its neighbours. An empty cell of a small map is really empty.
        small = any(m.has_bounds and m.bounds.holds(box) and m.bounds.km2 <= SMALL_MAP_KM2 for m in self._view.maps)
        return small or any(self._by_position.in_box(box, kind, 1) for kind in ("building", "path"))

    def get(self, place_id: str) -> Place | None:
        """The place with this `Place.id`."""
        query = f"SELECT id FROM map_places AS p WHERE public_id = ? AND {self._view.sees('p.map', 'p.id')}"
        found = self._view.places([row[0] for row in self._view.db.execute(query, (place_id,))])
        return next((place for place in (*found, *self._view.own.values()) if place.id == place_id), None)

    def named(self, keys: Iterable[str], near: LatLon | None = None) -> dict[str, list[NameMatch]]:
        """The places that each key of `geo.names` names: own places, then by name, by alias and by part of a name.

        Of many namesakes, the few closest to `near` are given, or without it the largest.
        """
        return self._by_name.named(keys, near)

    def count_named(self, key: str) -> int:
        """How many places the key names."""
        return self._by_name.count(key)

    def similar(self, text: str, near: LatLon | None = None, limit: int = 5) -> list[NameMatch]:
        """The places that the text names but for a small typo, or a word added or dropped; best first."""
        return self._by_name.similar(text, near, limit)

    def suggestions(self, text: str, near: LatLon | None = None, limit: int = 5) -> list[Place]:
        """The places worth offering for an unknown name: the similar ones, then looser likenesses."""
        return self._by_name.suggestions(text, near, limit)

    def around(
        self, lat: float, lon: float, radius_m: float, kind: str | None = None, limit: int | None = None
    ) -> list[Place]:
        """The places whose outline comes within the radius, nearest first."""
        return self._by_position.around(lat, lon, radius_m, kind, limit)

    def nearest(self, lat: float, lon: float, kind: str | None, n: int = 1) -> list[Place]:
        """The `n` places whose outlines are nearest, however far."""
        return self.around(lat, lon, math.inf, kind, n)

    def in_box(
        self, south: float, west: float, north: float, east: float, kind: str | None = None, limit: int | None = None
    ) -> list[Place]:
        """The map's places whose bounding box meets this one. If `west` > `east` it crosses the date line."""
        return self._by_position.in_box(Box.between(south, west, north, east), kind, limit)

    def of_kind(self, kind: str, limit: int | None = None) -> list[Place]:
        """The places of a kind, in no particular order."""
        return self._by_position.of_kind(kind, limit)

    def has_kind(self, kind: str) -> bool:
        """Whether any place is of the kind."""
        return bool(self.of_kind(kind, 1))

    def count(self, kind: str) -> int:
        """How many places are of the kind."""
        return self._by_position.count(kind)

    def building_of(self, place: Place) -> Place | None:
        """The building that holds the place, or the place itself if it is one."""
        if "building" in place.kinds and place.outline:
            return place
        if place.source != "map" or place.radius_m:
            return None
        buildings = [near for near in self.around(place.lat, place.lon, ON_THE_WALL_M, "building") if near.outline]
        return next((building for building in buildings if _mostly_inside(place, building)), None)


def _mostly_inside(place: Place, building: Place) -> bool:
    """False for a street or campus whose middle merely falls in the building."""
    import shapely

    if place.outline is None:
        return True
    inner, outer = shapely.from_wkb([place.outline, building.outline])
    return bool(inner.intersection(outer).area > inner.area / 2)
