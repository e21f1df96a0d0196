"""The rows of the map tables that one user sees, as `Place`s."""

import json
import sqlite3
import struct
from collections.abc import Sequence
from functools import lru_cache

from hereabouts.core.place import Place
from hereabouts.store.maps.own import own_places
from hereabouts.store.maps.registry import visible_maps

KIND_SEPARATOR = "|"
ENTRANCE = struct.Struct("<dd")


class View:
    """What one user sees at one time. Every read of the map tables takes its conditions from here."""

    def __init__(self, db: sqlite3.Connection, user: str) -> None:
        self.db = db
        self.maps = visible_maps(db, user)
        self.own = own_places(db, user)
        self._map_ids = ", ".join(str(stored.id) for stored in self.maps)
        self._places: dict[int, Place] = {}

    def sees_map(self, column: str) -> str:
        """An SQL condition on a column of map ids. The plus keeps the planner from using it to pick an index."""
        return f"+{column} IN ({self._map_ids})"

    def sees(self, map_column: str, place_column: str) -> str:
        """An SQL condition on a place: its map is visible, and no visible map hides it."""
        if len(self.maps) < 2:
            return self.sees_map(map_column)
        hidden = f"SELECT 1 FROM map_hidden WHERE map_hidden.place = {place_column} AND {self.sees_map('by_map')}"
        return f"{self.sees_map(map_column)} AND NOT EXISTS ({hidden})"

    def places(self, ids: Sequence[int]) -> list[Place]:
        """The places with these ids, in this order."""
        if missing := [place_id for place_id in ids if place_id not in self._places]:
            rows = self.db.execute(
                "SELECT p.id, public_id, name, kinds, lat, lon, radius_m, height_m, address, entrances, outline"
                " FROM json_each(?) CROSS JOIN map_places AS p ON p.id = value",
                (json.dumps(missing),),
            )
            for place_id, public_id, name, joined, lat, lon, radius_m, height_m, address, doors, outline in rows:
                kind, kinds = _split_kinds(joined)
                entrances = tuple(ENTRANCE.iter_unpack(doors)) if doors else ()
                self._places[place_id] = Place(
                    public_id, name, kind, lat, lon, "map", outline, radius_m, height_m, entrances, kinds, 0, address
                )
        # An import may have swept a replaced map away since the ids were read.
        return [self._places[place_id] for place_id in ids if place_id in self._places]


@lru_cache(maxsize=4096)
def _split_kinds(joined: str) -> tuple[str, frozenset[str]]:
    kinds = joined.split(KIND_SEPARATOR)
    return kinds[0], frozenset(kinds)
