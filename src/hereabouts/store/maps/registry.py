"""Which maps the library holds, and who sees them."""

import os
import sqlite3
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from hereabouts.core.record import Record
from hereabouts.store.catalog import Catalog
from hereabouts.store.maps.box import Box


@dataclass(frozen=True, slots=True)
class Origin:
    """The file that a map was read from, and whose it is."""

    path: Path
    owner: str
    private: bool
    size: int
    modified_ns: int
    digest: bytes

    def is_seen_with(self, other: "Origin") -> bool:
        """Whether everyone who sees the other map sees this one."""
        return not self.private or (other.private and other.owner == self.owner)


@dataclass(frozen=True, slots=True)
class StoredMap:
    """A row of `maps`."""

    id: int
    origin: Origin
    state: str
    replaced_by: int | None
    is_extract: bool
    as_of: datetime | None
    bounds: Box
    has_bounds: bool
    """Whether the file states its bounds. Otherwise they are the extent of its places."""
    place_ids: range


@dataclass(frozen=True, slots=True)
class MapSummary(Record):
    """One map, as `status` lists it."""

    path: Path
    places: int
    private: bool
    as_of: datetime | None


def list_maps(catalog: Catalog, user: str) -> list[MapSummary]:
    """The maps that the user sees, in the order they were added."""
    return [
        MapSummary(stored.origin.path, len(stored.place_ids), stored.origin.private, stored.as_of)
        for stored in visible_maps(catalog.db, user)
    ]


def visible_maps(db: sqlite3.Connection, user: str) -> list[StoredMap]:
    """The ready maps that are shared or the user's own."""
    return _select(db, "state = 'ready' AND (NOT private OR owner = ?)", user)


def all_maps(db: sqlite3.Connection) -> list[StoredMap]:
    """Everyone's maps, in any state."""
    return _select(db, "1")


def _select(db: sqlite3.Connection, condition: str, *values: str) -> list[StoredMap]:
    rows = db.execute(
        "SELECT id, path, owner, private, size, modified_ns, digest, state, replaced_by, is_extract, as_of,"
        f" south, west, north, east, first_place, places, has_bounds FROM maps WHERE {condition} ORDER BY id",
        values,
    )
    return [
        StoredMap(
            id=row[0],
            origin=Origin(Path(os.fsdecode(row[1])), row[2], bool(row[3]), row[4], row[5], row[6]),
            state=row[7],
            replaced_by=row[8],
            is_extract=bool(row[9]),
            as_of=datetime.fromisoformat(row[10]) if row[10] else None,
            bounds=Box(*row[11:15]),
            has_bounds=bool(row[17]),
            place_ids=range(row[15], row[15] + row[16]),
        )
        for row in rows
    ]
