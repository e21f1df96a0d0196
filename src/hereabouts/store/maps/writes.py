"""Writing a map.

A map is written as a draft, in many short transactions that nobody reads, and one last transaction puts it in the
place of what it replaces. So a killed import changes nothing, and a long one does not keep other writers waiting.
Callers hold `writing`, which lets one process at a time write maps.
"""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from filelock import FileLock

from hereabouts.core.context import LatLon
from hereabouts.geo.plane import Floats
from hereabouts.store.catalog import Catalog
from hereabouts.store.maps.box import Box
from hereabouts.store.maps.registry import Origin, StoredMap, all_maps
from hereabouts.store.maps.view import ENTRANCE, KIND_SEPARATOR

ROWS_PER_TRANSACTION = 50_000
"""More is a little faster, and keeps other writers waiting longer."""
LEAST_REACH_DEG = 2.0**-9
REACH_STEP = 8
"""A kind's boxes are grouped by height in steps of this factor, so that one huge park slows no search for parks."""
STRIP_DEG = 0.002
"""Boxes enter the R*Tree strip by strip, which keeps the pages being changed in the cache."""


class Entry(NamedTuple):
    """A place, ready to be stored."""

    public_id: str
    name: str | None
    kinds: tuple[str, ...]
    lat: float
    lon: float
    radius_m: float
    height_m: float | None
    address: str | None
    entrances: Sequence[LatLon]
    outline: bytes | None
    box: Sequence[float]
    """As a `Box`."""
    keys: dict[str, int]
    """The keys of its names, each with its `map_names.how`."""


@dataclass(slots=True)
class Changes:
    """What must happen to the other maps at the instant a draft becomes ready."""

    dropped: list[int] = field(default_factory=list)
    replaced: dict[int, int] = field(default_factory=dict)
    """Map: the map that takes its place. The draft itself may be one."""
    hidden: list[tuple[int, Sequence[int]]] = field(default_factory=list)
    """A map, and the places that it hides."""
    outlines: dict[int, tuple[bytes, Box]] = field(default_factory=dict)
    """Places that another map shows to go on beyond the edge of theirs."""


@contextmanager
def writing(catalog: Catalog) -> Iterator[None]:
    """Hold the right to write maps, and leave no rows of drafts or replaced maps behind."""
    with FileLock(catalog.folder / "maps.lock"):
        _sweep(catalog)
        try:
            yield
        except Exception:  # An interrupt leaves at once; the next import sweeps.
            _sweep(catalog)
            raise
        _sweep(catalog)


class Draft:
    """A map being written: `add` its places, `index` them, then `publish`."""

    def __init__(self, catalog: Catalog, origin: Origin, is_extract: bool, as_of: datetime | None) -> None:
        self._catalog = catalog
        self._boxes: list[Floats] = []
        self._kinds: dict[str, list[int]] = {}
        self._count = 0
        db = catalog.db
        with catalog.transaction():
            self._first = db.execute("SELECT coalesce(max(id), 0) + 1 FROM map_places").fetchone()[0]
            row = (
                os.fsencode(origin.path),
                origin.owner,
                origin.private,
                origin.size,
                origin.modified_ns,
                origin.digest,
            )
            self.id: int = db.execute(
                "INSERT INTO maps (path, owner, private, size, modified_ns, digest, is_extract, as_of, first_place,"
                " state, south, west, north, east, places) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 'draft', 0, 0, 0, 0, 0)"
                " RETURNING id",
                (*row, is_extract, as_of and as_of.isoformat(), self._first),
            ).fetchall()[0][0]
            db.execute("DROP TABLE IF EXISTS temp.draft_names")
            db.execute("CREATE TEMP TABLE draft_names (key, how, lat, place, lon)")

    def add(self, entries: Sequence[Entry]) -> None:
        """Store a batch of places."""
        numbered = list(enumerate(entries, self._first + self._count))
        self._count += len(entries)
        self._boxes.append(np.array([entry.box for entry in entries], dtype=np.float64).reshape(-1, 4))
        for place_id, entry in numbered:
            for kind in entry.kinds:
                self._kinds.setdefault(kind, []).append(place_id)
        with self._catalog.transaction():
            db = self._catalog.db
            db.execute("UPDATE maps SET places = ? WHERE id = ?", (self._count, self.id))
            db.executemany(
                f"INSERT INTO map_places VALUES (?, {self.id}, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (
                    (i, e.public_id, e.name, KIND_SEPARATOR.join(e.kinds), *e[3:8], _packed(e.entrances), e.outline)
                    for i, e in numbered
                ),
            )
            db.executemany(
                "INSERT INTO draft_names VALUES (?, ?, ?, ?, ?)",
                ((key, how, e.lat, i, e.lon) for i, e in numbered for key, how in e.keys.items()),
            )

    def kind_counts(self) -> Counter[str]:
        """How many places of each kind have been added."""
        return Counter({kind: len(ids) for kind, ids in self._kinds.items()})

    def index(self, bounds: Box | None) -> StoredMap:
        """Build the indexes, each in its own order. Without bounds, the map covers what its places do."""
        boxes = np.concatenate(self._boxes)
        ids = np.arange(self._first, self._first + self._count)
        order = np.lexsort((boxes[:, 1], boxes[:, 0] // STRIP_DEG))
        self._insert("map_boxes VALUES (?, ?, ?, ?, ?)", _rows(ids[order], *boxes[order].T[[0, 2, 1, 3]]))
        self._insert("map_kinds VALUES (?, ?, ?, ?, ?, ?)", self._kind_rows(boxes))
        self._index_names()
        with self._catalog.transaction():
            self._catalog.db.execute(
                "UPDATE maps SET south = ?, west = ?, north = ?, east = ?, has_bounds = ? WHERE id = ?",
                (*(bounds or _extent(boxes)), bounds is not None, self.id),
            )
        return next(stored for stored in all_maps(self._catalog.db) if stored.id == self.id)

    def publish(self, changes: Changes) -> None:
        """Make the map ready and apply the changes, all at once."""
        db = self._catalog.db
        with self._catalog.transaction():
            db.execute("UPDATE maps SET state = 'ready' WHERE id = ?", (self.id,))
            for by_map, place_ids in changes.hidden:
                db.executemany(f"INSERT OR IGNORE INTO map_hidden VALUES (?, {by_map})", ((i,) for i in place_ids))
            for place_id, (outline, box) in changes.outlines.items():
                self._reshape(place_id, outline, box)
            for old, new in changes.replaced.items():
                db.execute(
                    "UPDATE maps SET state = 'replaced', replaced_by = ?2 WHERE ?1 IN (id, replaced_by)", (old, new)
                )
            drop(self._catalog, changes.dropped)

    def _kind_rows(self, boxes: Floats) -> Iterator[tuple[Any, ...]]:
        reach = _reach_deg(boxes[:, 2] - boxes[:, 0])
        for kind, place_ids in self._kinds.items():
            rows = np.array(place_ids) - self._first
            for reach_deg in np.unique(reach[rows]).tolist():
                group = rows[reach[rows] == reach_deg]
                group = group[np.argsort(boxes[group, 0], kind="stable")]
                south, west, north, east = boxes[group].T
                group_id = self._add_group(kind, self.id, reach_deg, len(group))
                yield from _rows(np.full(len(group), group_id), south, group + self._first, north, west, east)

    def _add_group(self, kind: str, map_id: int, reach_deg: float, places: int) -> int:
        query = "INSERT INTO map_kind_groups (kind, map, reach_deg, places) VALUES (?, ?, ?, ?) RETURNING id"
        return int(self._catalog.db.execute(query, (kind, map_id, reach_deg, places)).fetchall()[0][0])

    def _index_names(self) -> None:
        db = self._catalog.db
        db.create_function("backwards", 1, lambda key: key[::-1], deterministic=True)
        self._copy_sorted("map_names", f"SELECT *, {self.id} FROM draft_names ORDER BY key, how, lat, place")
        # A street's addresses would crowd its own name out of the neighbours of a misspelling.
        for backwards, spelling in enumerate(("key", "backwards(key)")):
            keys = "SELECT DISTINCT key FROM draft_names WHERE key NOT GLOB '[0-9]*' AND key NOT GLOB '*[0-9]'"
            self._copy_sorted("map_spellings", f"SELECT {backwards}, {spelling}, {self.id} FROM ({keys}) ORDER BY 2")
        db.execute("DROP TABLE draft_names")

    def _copy_sorted(self, table: str, query: str) -> None:
        db = self._catalog.db
        db.execute("DROP TABLE IF EXISTS temp.draft_sorted")
        db.execute(f"CREATE TEMP TABLE draft_sorted AS {query}")
        for start in range(0, db.execute("SELECT count(*) FROM draft_sorted").fetchone()[0], ROWS_PER_TRANSACTION):
            with self._catalog.transaction():
                db.execute(
                    f"INSERT INTO {table} SELECT * FROM draft_sorted WHERE rowid > ? AND rowid <= ?",
                    (start, start + ROWS_PER_TRANSACTION),
                )
        db.execute("DROP TABLE draft_sorted")

    def _insert(self, target: str, rows: Iterator[tuple[Any, ...]]) -> None:
        while True:
            with self._catalog.transaction():
                batch = list(islice(rows, ROWS_PER_TRANSACTION))
                self._catalog.db.executemany(f"INSERT INTO {target}", batch)
            if len(batch) < ROWS_PER_TRANSACTION:
                return

    def _reshape(self, place_id: int, outline: bytes, box: Box) -> None:
        db = self._catalog.db
        map_id, kinds = db.execute("SELECT map, kinds FROM map_places WHERE id = ?", (place_id,)).fetchone()
        old_south = db.execute("SELECT south FROM map_boxes WHERE place = ?", (place_id,)).fetchone()[0]
        db.execute("UPDATE map_places SET outline = ? WHERE id = ?", (outline, place_id))
        db.execute("UPDATE map_boxes SET south = ?, west = ?, north = ?, east = ? WHERE place = ?", (*box, place_id))
        for kind in kinds.split(KIND_SEPARATOR):
            # The R*Tree rounds its bounds outwards, by far less than the least reach.
            (group,) = db.execute(
                "UPDATE map_kinds SET south = :south, west = :west, north = :north, east = :east WHERE place = :place"
                " AND kind_group IN (SELECT id FROM map_kind_groups WHERE kind = :kind AND map = :map)"
                f" AND south BETWEEN :old AND :old + {LEAST_REACH_DEG} RETURNING kind_group",
                box._asdict() | {"place": place_id, "kind": kind, "map": map_id, "old": old_south},
            ).fetchall()[0]
            query = "UPDATE map_kind_groups SET reach_deg = max(reach_deg, ?) WHERE id = ?"
            db.execute(query, (box.north - box.south, group))


def drop(catalog: Catalog, map_ids: Iterable[int]) -> None:
    """Take maps out of use, with the memory of those that they replaced."""
    with catalog.transaction():
        catalog.db.executemany("UPDATE maps SET state = 'draft' WHERE ? IN (id, replaced_by)", ((i,) for i in map_ids))


def move(catalog: Catalog, map_id: int, origin: Origin) -> None:
    """Record that a map's file was renamed or touched, and is otherwise the same."""
    with catalog.transaction():
        query = "UPDATE maps SET path = ?, modified_ns = ? WHERE id = ?"
        catalog.db.execute(query, (os.fsencode(origin.path), origin.modified_ns, map_id))


def _sweep(catalog: Catalog) -> None:
    db = catalog.db
    for stored in all_maps(db):
        if stored.state == "ready" or (stored.state == "replaced" and not stored.place_ids):
            continue
        for start in stored.place_ids[::ROWS_PER_TRANSACTION]:
            span = (start, min(start + ROWS_PER_TRANSACTION, stored.place_ids.stop) - 1)
            with catalog.transaction():
                db.execute(
                    "DELETE FROM map_boxes WHERE place IN (SELECT id FROM map_places WHERE id BETWEEN ? AND ?)", span
                )
                db.execute("DELETE FROM map_places WHERE id BETWEEN ? AND ?", span)
                db.execute("DELETE FROM map_hidden WHERE place BETWEEN ? AND ?", span)
        for statement in (
            "DELETE FROM map_names WHERE map = ?",
            "DELETE FROM map_spellings WHERE map = ?",
            "DELETE FROM map_hidden WHERE by_map = ?",
            "DELETE FROM map_kinds WHERE kind_group IN (SELECT id FROM map_kind_groups WHERE map = ?)",
            "DELETE FROM map_kind_groups WHERE map = ?",
            "DELETE FROM maps WHERE id = ?" if stored.state == "draft" else "UPDATE maps SET places = 0 WHERE id = ?",
        ):
            with catalog.transaction():
                db.execute(statement, (stored.id,))


def _packed(entrances: Sequence[LatLon]) -> bytes | None:
    return b"".join(ENTRANCE.pack(*entrance) for entrance in entrances) if entrances else None


def _rows(*columns: Any) -> Iterator[tuple[Any, ...]]:
    for start in range(0, len(columns[0]), ROWS_PER_TRANSACTION):
        yield from zip(*(column[start : start + ROWS_PER_TRANSACTION].tolist() for column in columns), strict=True)


def _reach_deg(heights_deg: Floats) -> Floats:
    steps = np.ceil(np.log(np.maximum(heights_deg / LEAST_REACH_DEG, 1)) / np.log(REACH_STEP))
    reach: Floats = LEAST_REACH_DEG * REACH_STEP**steps
    return reach


def _extent(boxes: Floats) -> Box:
    """The narrower of the two boxes around them all: the one that crosses the date line, or the one that does not."""
    south, west, north, east = boxes.T
    turned = np.where(west < 0, 360, 0)
    spans = ((west.min(), east.max()), ((west + turned).min(), (east + turned).max()))
    start, end = spans[1] if spans[0][1] - spans[0][0] > 180 and spans[1][1] - spans[1][0] < 180 else spans[0]
    return Box.between(float(south.min()), float(start), float(north.max()), float(end))
