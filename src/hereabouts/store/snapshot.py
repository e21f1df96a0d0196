"""What one user may see of the library at one instant, as arrays."""

import json
import math
import os
import sqlite3
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hereabouts.core.facts import Facts
from hereabouts.core.moment import Moment
from hereabouts.core.motion import MOTION_SHAPE
from hereabouts.store.columns import Columns, find_sorted
from hereabouts.store.database import Database
from hereabouts.store.ids import moments_called, public_id
from hereabouts.store.moments import FACT_COLUMNS, facts_from
from hereabouts.store.paths import file_at, joined
from hereabouts.store.vectors import VectorFile
from hereabouts.store.words import Field, moments_with_words, names_in

Rows = NDArray[np.intp]
Scalar = TypeVar("Scalar", bound=np.generic)

VISIBLE_FOLDERS = "SELECT id FROM folder WHERE NOT private OR owner = ?"
"""The rule of who sees what, as SQL that takes the user's name."""


class _Column(Generic[Scalar]):
    """A read-only array with one value for each row, gathered when it is first used."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, snapshot: "Snapshot", owner: type) -> NDArray[Scalar]:
        values = snapshot._columns[self._name.lstrip("_")][snapshot._shown]
        values.flags.writeable = False
        snapshot.__dict__[self._name] = values
        return values


class Snapshot:
    """A row is one moment, and indexes every array. Unknown is NaN. Identical copies are one row.

    Rows mean nothing outside their snapshot, and their order is arbitrary: break ties with `key`.
    """

    key = _Column[np.int64]()
    """The public id as a number."""
    local_s = _Column[np.float64]()
    """The wall clock where it was taken, as seconds since 1970."""
    span_s = _Column[np.float32]()
    """It was taken within this long after `local_s`."""
    utc_offset_s = _Column[np.float32]()
    lat = _Column[np.float64]()
    lon = _Column[np.float64]()
    accuracy_m = _Column[np.float32]()
    heading_deg = _Column[np.float32]()
    fov_deg = _Column[np.float32]()
    region = _Column[np.int32]()
    """As `Gazetteer.whereabouts` numbers it; 0 is unknown."""
    country = _Column[np.int32]()
    is_video = _Column[np.bool_]()
    start_s = _Column[np.float64]()
    """Where in its video it begins; 0 for a photo."""
    end_s = _Column[np.float64]()
    camera = _Column[np.int8]()
    """The camera's main move, as its place in `core.motion.CAMERA_MOVES`; -1 is unknown."""
    undecodable = _Column[np.bool_]()
    """Its facts were read but its pixels are damaged, so no further `add` will give it a vector."""
    _id = _Column[np.int64]()
    _slot = _Column[np.int32]()
    _step = _Column[np.float32]()
    _checksum = _Column[np.int32]()

    def __init__(self, database: Database, columns: Columns, vectors: VectorFile, user: str) -> None:
        self.user = user
        self._database, self._columns, self._vectors = database, columns, vectors
        self._folders = [row[0] for row in database.db.execute(VISIBLE_FOLDERS, (user,))]
        self._names: dict[Field, tuple[str, ...]] = {}
        folder = columns["folder"]
        everything = len(self._folders) == database.db.execute("SELECT count(*) FROM folder").fetchone()[0]
        shown = np.ones(len(folder), bool) if everything else np.isin(folder, np.array(self._folders, np.int32))
        self._copies, self._originals = _hide_copies(columns, shown)
        self.size = int(np.count_nonzero(shown))
        self._shown = slice(None) if self.size == len(shown) else shown

    @cached_property
    def has_vector(self) -> NDArray[np.bool_]:
        """Whether the picture model has seen it yet."""
        known: NDArray[np.bool_] = self._slot != 0
        known.flags.writeable = False
        return known

    @cached_property
    def video(self) -> NDArray[np.int64]:
        """A number that the shots of one video share; 0 for a photo."""
        keys = np.where(self.is_video, self.key - np.rint(self.start_s * 1000).astype(np.int64), 0)
        keys.flags.writeable = False
        return keys

    def motion(self, rows: ArrayLike) -> NDArray[np.float32]:
        """The rows' descriptors (n, 2, 10), as in `core.motion`; zeros where there is none."""
        found = self._database.db.execute(
            """
            SELECT motion FROM json_each(?) wanted LEFT JOIN moment m ON m.id = wanted.value
            LEFT JOIN shot USING (content_id, start_s) ORDER BY wanted.key
            """,
            (json.dumps(self._id[np.asarray(rows, np.intp)].tolist()),),
        )
        still = np.zeros(MOTION_SHAPE, "<f4").tobytes()
        return np.frombuffer(b"".join(row[0] or still for row in found), "<f4").reshape(-1, *MOTION_SHAPE)

    def similarities(self, query: NDArray[np.float32], rows: ArrayLike | None = None) -> NDArray[np.float32]:
        """Cosines of a unit vector (DIM,) with some rows, or with all; -1 where there is no vector."""
        return self._vectors.similarities(np.asarray(query, np.float32), *self._stored(rows))

    def vectors(self, rows: ArrayLike) -> NDArray[np.float32]:
        """The rows' embeddings (n, DIM); zeros where there is none."""
        return self._vectors.get(*self._stored(rows))

    @cached_property
    def mean_vector(self) -> NDArray[np.float32]:
        """The mean embedding (DIM,) of everyday pictures. It does not depend on the library."""
        return self._vectors.quantiser().centre

    def rows_with_words(self, field: Field, text: str) -> Rows:
        """The rows, in order, that have the text's words in a row: in a name, a caption or a keyword."""
        return np.unique(self.rows_of_moments(moments_with_words(self._database.db, field, text)))

    def people(self) -> tuple[str, ...]:
        """Everyone whom a picture names."""
        return self._names_in("person")

    def folder_names(self) -> tuple[str, ...]:
        """The name of each folder that holds pictures, from the added folders down."""
        return self._names_in("folder")

    def ids(self, rows: ArrayLike) -> list[str]:
        """The rows' public ids."""
        columns = (each[np.asarray(rows, np.intp)].tolist() for each in (self.key, self.start_s, self.end_s))
        return [
            public_id(key, (start_s, None if math.isnan(end_s) else end_s))
            for key, start_s, end_s in zip(*columns, strict=True)
        ]

    def rows_of(self, ids: Iterable[str]) -> Rows:
        """The rows with these public ids, in the same order. Unknown and hidden ones are left out."""
        db = self._database.db
        return np.array([row for each in ids for row in self.rows_of_moments(moments_called(db, each))[:1]], np.intp)

    def rows_of_path(self, path: str | Path) -> Rows:
        """The rows of a file in order: its own, its copy's, or that of the picture whose companion it is."""
        db = self._database.db
        moments = db.execute(
            """
            SELECT m.id FROM file f JOIN moment m ON m.file_id = coalesce(f.main_id, f.id) WHERE f.id = ?
            ORDER BY m.start_s
            """,
            (file_at(db, path),),
        )
        return self.rows_of_moments(row[0] for row in moments)

    def row_of_path(self, path: str | Path) -> int | None:
        """The first of `rows_of_path`."""
        rows = self.rows_of_path(path)
        return int(rows[0]) if len(rows) else None

    def moments(self, rows: ArrayLike) -> list[Moment]:
        """The rows as records. Outside `Catalog.reading`, one that has been removed meanwhile is left out."""
        found = (self._moment(moment_id) for moment_id in self._id[np.asarray(rows, np.intp)].tolist())
        return [moment for moment in found if moment]

    def facts(self, row: int) -> Facts | None:
        """All that is known of a row, with its caption, keywords and people. None if it has been removed meanwhile."""
        query = f"SELECT {FACT_COLUMNS} FROM moment m WHERE id = ?"
        found = self._database.db.execute(query, (int(self._id[row]),)).fetchone()
        return facts_from(found) if found else None

    def thumbnail(self, row: int) -> bytes | None:
        """A small JPEG of the row's picture, once it has been made."""
        return self._picture("SELECT jpeg FROM thumbnail", row)

    def motion_icon(self, row: int) -> bytes | None:
        """A small animated WebP of a shot, once it has been made."""
        return self._picture("SELECT webp FROM motion_icon", row)

    def _picture(self, select: str, row: int) -> bytes | None:
        query = f"{select} JOIN moment USING (content_id, start_s) WHERE id = ?"
        found = self._database.db.execute(query, (int(self._id[row]),)).fetchone()
        return bytes(found[0]) if found else None

    def _moment(self, moment_id: int) -> Moment | None:
        db = self._database.db
        row = db.execute(
            f"SELECT key, start_s, end_s, {FACT_COLUMNS} FROM moment m WHERE id = ?", (moment_id,)
        ).fetchone()
        if row is None:
            return None
        (key, start_s, end_s), facts = row[:3], facts_from(row[3:])
        # The copy whose facts are shown comes first; among equals, the path decides.
        copies = db.execute(
            """
            SELECT d.path, f.name FROM moment m JOIN file f ON f.id = m.file_id
            JOIN directory d ON d.id = f.directory_id JOIN folder o ON o.id = m.folder_id
            WHERE m.key = ? AND (NOT o.private OR o.owner = ?)
            ORDER BY (m.local_s, m.lat, m.heading_deg) IS NOT (?, ?, ?), length(d.path), d.path, length(f.name), f.name
            """,
            (key, self.user, row[3], facts.lat, facts.heading_deg),
        )
        paths = [joined(*copy) for copy in copies]
        if not paths:
            return None
        reachable = next(filter(os.path.exists, paths), None)
        return Moment(
            id=public_id(key, (start_s, end_s)),
            path=reachable or paths[0],
            kind=facts.kind,
            taken=facts.taken_aware,
            lat=facts.lat,
            lon=facts.lon,
            heading=facts.heading_deg,
            start_s=start_s if facts.kind == "video" else None,
            end_s=end_s if facts.kind == "video" else None,
            offline=reachable is None,
        )

    def _stored(self, rows: ArrayLike | None) -> tuple[NDArray[np.int32], NDArray[np.float32], NDArray[np.int32]]:
        which = slice(None) if rows is None else np.asarray(rows, np.intp)
        return self._slot[which], self._step[which], self._checksum[which]

    def _names_in(self, field: Field) -> tuple[str, ...]:
        if field not in self._names:
            self._names[field] = names_in(self._database.db, field, self._folders)
        return self._names[field]

    @property
    def db(self) -> sqlite3.Connection:
        """The whole catalog, for the store's own modules: a query must leave out what `user` may not see."""
        return self._database.db

    def moments_of_rows(self, rows: ArrayLike) -> list[int]:
        """The rows' ids in the catalog."""
        return list(self._id[np.asarray(rows, np.intp)].tolist())

    def rows_of_moments(self, moment_ids: Iterable[int]) -> Rows:
        """The rows that stand for moments of the catalog, leaving out those that the user may not see."""
        ids = np.fromiter(moment_ids, np.int64)
        at, is_copy = find_sorted(self._copies, ids)
        ids[is_copy] = self._originals[at[is_copy]]
        order, sorted_ids = self._by_id
        at, found = find_sorted(sorted_ids, ids)
        return order[at[found]]

    @cached_property
    def _by_id(self) -> tuple[Rows, NDArray[np.int64]]:
        order = np.argsort(self._id, kind="stable")  # Two sorted runs, so one pass.
        return order, self._id[order]


def _hide_copies(columns: Columns, shown: NDArray[np.bool_]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Leaves in `shown` only the best-known copy of each moment.

    Returns the ids of the others, in order, and for each the id of the copy that stands for it.
    """
    twins = np.flatnonzero(columns["has_copy"] & shown)
    if not len(twins):
        return np.zeros(0, np.int64), np.zeros(0, np.int64)

    def column(name: str) -> NDArray[Any]:
        return columns[name][twins]

    local_s, lat, heading, key = column("local_s"), column("lat"), column("heading_deg"), column("key")
    known = (np.isnan(heading), column("span_s"), np.isnan(local_s), np.isnan(lat), column("slot") == 0)
    order = np.lexsort((heading, column("lon"), lat, column("utc_offset_s"), local_s, *known, key))
    twins, key, ids = twins[order], key[order], columns["id"][twins[order]]
    best = np.concatenate([[True], key[1:] != key[:-1]])
    shown[twins[~best]] = False
    copies, originals = ids[~best], ids[best][np.cumsum(best) - 1][~best]
    order = np.argsort(copies)
    return copies[order], originals[order]
