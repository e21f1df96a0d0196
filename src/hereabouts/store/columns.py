"""Every moment's facts as arrays: a memory-mapped file that never changes, and the moments changed since.

The catalog logs each change, so a reader is never out of date, and a writer replaces the file only now and then.
"""

import secrets
import sqlite3
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hereabouts.core.errors import HereaboutsError
from hereabouts.models.siglip import MODEL_ID
from hereabouts.store.database import Database

Table = dict[str, NDArray[Any]]

# Name, type and SQL of each column. The wide ones come first, which keeps all of them aligned in the file.
_COLUMNS = (
    ("id", "<i8", "m.id"),
    ("key", "<i8", "m.key"),
    ("local_s", "<f8", "m.local_s"),
    ("lat", "<f8", "m.lat"),
    ("lon", "<f8", "m.lon"),
    ("start_s", "<f8", "m.start_s"),
    ("end_s", "<f8", "m.end_s"),
    ("span_s", "<f4", "m.span_s"),
    ("utc_offset_s", "<f4", "m.utc_offset_s"),
    ("heading_deg", "<f4", "m.heading_deg"),
    ("fov_deg", "<f4", "m.fov_deg"),
    ("accuracy_m", "<f4", "m.accuracy_m"),
    ("region", "<i4", "m.region"),
    ("country", "<i4", "m.country"),
    ("folder", "<i4", "m.folder_id"),
    ("slot", "<i4", "coalesce(e.id, 0)"),
    ("step", "<f4", "coalesce(e.step, 0)"),
    ("checksum", "<i4", "coalesce(e.checksum, 0)"),
    ("camera", "i1", "coalesce((SELECT camera FROM shot WHERE content_id = m.content_id AND start_s = m.start_s), -1)"),
    ("is_video", "?", "m.kind = 'video'"),
    ("undecodable", "?", "e.id IS NULL AND (SELECT problem FROM content WHERE id = m.content_id) IS NOT NULL"),
    ("has_copy", "?", "EXISTS (SELECT 1 FROM moment c WHERE c.key = m.key AND c.id != m.id)"),
)
_ROW = np.dtype([(name, kind) for name, kind, _ in _COLUMNS])
_SELECT = f"""
    SELECT {", ".join(sql for _, _, sql in _COLUMNS)} FROM moment m LEFT JOIN embedding e
    ON e.content_id = m.content_id AND e.start_s = m.start_s AND e.model_id = (SELECT id FROM model WHERE name = ?)
"""

# Changes that a reader may have to fetch from the catalog, at about 3 ms a thousand, before a new file is written.
BACKLOG = 1000
_BACKLOG_SHARE = 0.02  # Keeps the writing of all files together in proportion to the library.


@dataclass(frozen=True, slots=True)
class Columns:
    """All moments at one revision: the `current` rows of `base`, then `recent`. Each part is in order of id."""

    revision: int
    file_name: str | None
    base: Table
    current: NDArray[np.bool_] | slice
    recent: Table

    def __getitem__(self, name: str) -> NDArray[Any]:
        base, recent = self.base[name][self.current], self.recent[name]
        return np.concatenate([base, recent]) if len(recent) else base


def revision_of(db: sqlite3.Connection) -> int:
    """A number that grows whenever a moment, its vector or its visibility changes."""
    return int(db.execute("SELECT total(seq) FROM sqlite_sequence WHERE name = 'change'").fetchone()[0])


def load_columns(database: Database, previous: Columns | None = None) -> Columns:
    """The columns as they are now. A missing or damaged file is made again from the catalog."""
    columns, sound = _load(database, previous)
    if not sound:
        # A reader has its answer already, and does not wait or fail for the sake of the next one.
        with suppress(HereaboutsError, OSError), database.transaction(wait=False) as db:
            if revision_of(db) == columns.revision:
                _save(database, columns)
    return columns


def save_columns(database: Database, *, rebuild: bool = False) -> None:
    """Writes a new file that holds all changes. With `rebuild`, nothing is taken from the old one."""
    with database.transaction() as db:
        if rebuild:
            db.execute("DELETE FROM column_file")
        _save(database, _load(database, None)[0])


def save_columns_if_behind(database: Database, *, at_rest: bool = False) -> None:
    """Writes a new file if readers have much to catch up on. While work goes on, "much" grows with the library."""
    backlog, size = database.db.execute(
        "SELECT (SELECT count(*) FROM change), (SELECT total(size) FROM column_file)"
    ).fetchone()
    if backlog > max(BACKLOG, 0 if at_rest else size * _BACKLOG_SHARE):
        save_columns(database)


def column_file_is_sound(database: Database) -> bool:
    """Whether the file is whole, and says what the catalog says."""
    with database.reading() as db:
        columns, sound = _load(database, None)
        order, truth = np.argsort(columns["id"], kind="stable"), _select(db)
    exact = (name for name in truth if name != "has_copy")  # A moment keeps that mark when its last copy goes.
    return sound and all(np.array_equal(columns[name][order], truth[name], equal_nan=True) for name in exact)


def _load(database: Database, previous: Columns | None) -> tuple[Columns, bool]:
    with database.reading() as db:
        revision = revision_of(db)
        entry = db.execute("SELECT name, size, checksum, model FROM column_file").fetchone()
        base = None
        if entry and entry[3] == MODEL_ID:
            reusable = previous is not None and previous.file_name == entry[0]
            base = previous.base if previous and reusable else _map(database.path.with_name(entry[0]), *entry[1:3])
        if base is None:
            return Columns(revision, None, _select(db), slice(None), _table([])), entry is None
        changed = np.fromiter((row[0] for row in db.execute("SELECT moment_id FROM change")), np.int64)
        recent = _select(db, "WHERE m.id IN (SELECT moment_id FROM change)")
    at, found = find_sorted(base["id"], changed)
    current = np.ones(len(base["id"]), bool)
    current[at[found]] = False
    return Columns(revision, entry[0], base, current if found.any() else slice(None), recent), True


def find_sorted(haystack: NDArray[np.int64], needles: NDArray[np.int64]) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Where each needle is in a sorted array, and whether it is there at all."""
    if not len(haystack):
        return np.zeros(len(needles), np.intp), np.zeros(len(needles), bool)
    at = np.minimum(np.searchsorted(haystack, needles), len(haystack) - 1)
    return at, haystack[at] == needles


def _select(db: sqlite3.Connection, where: str = "") -> Table:
    return _table(db.execute(f"{_SELECT} {where} ORDER BY m.id", (MODEL_ID,)))


def _table(rows: sqlite3.Cursor | list[tuple[object, ...]]) -> Table:
    records = np.fromiter(rows, _ROW)
    return {name: np.ascontiguousarray(records[name]) for name, _, _ in _COLUMNS}


def _map(path: Path, size: int, checksum: int) -> Table | None:
    try:
        data = np.asarray(np.memmap(path, np.uint8, "r"))
    except (OSError, ValueError):
        return None
    return _split(data, size) if len(data) == _bytes_for(size) and _checksum(data) == checksum else None


def _save(database: Database, columns: Columns) -> None:
    order = np.argsort(columns["id"], kind="stable")
    data = np.zeros(_bytes_for(len(order)), np.uint8)
    for name, column in _split(data, len(order)).items():
        column[:] = columns[name][order]
    # A new name each time, because Windows cannot replace a file that a reader has mapped.
    path = database.path.with_name(f"columns-{secrets.token_hex(6)}.bin")
    try:
        path.write_bytes(data.data)
    except OSError:
        path.unlink(missing_ok=True)
        raise
    database.db.execute(
        "REPLACE INTO column_file VALUES (1, ?, ?, ?, ?)", (path.name, MODEL_ID, len(order), _checksum(data))
    )
    database.db.execute("DELETE FROM change")
    for old in set(path.parent.glob("columns-*.bin")) - {path}:
        with suppress(OSError):
            old.unlink()


def _bytes_for(size: int) -> int:
    return (size * _ROW.itemsize // 8 + 1) * 8


def _split(data: NDArray[np.uint8], size: int) -> Table:
    table, start = {}, 0
    for name, kind, _ in _COLUMNS:
        table[name] = np.frombuffer(data, kind, size, start)
        start += table[name].nbytes
    return table


def _checksum(data: NDArray[np.uint8]) -> int:
    """A wrapping sum, which runs at the speed of memory: the file is verified each time it is opened."""
    return int(data.view("<i8").sum())
