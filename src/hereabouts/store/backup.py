"""What people made, as one JSON file: every `made_*` table, and the settings of the added folders."""

import json
import math
import os
import sqlite3
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hereabouts.core.errors import HereaboutsError
from hereabouts.core.reports import BackupReport
from hereabouts.store.catalog import Catalog
from hereabouts.store.schema import FORMAT

Row = dict[str, Any]

_MARK = "hereabouts_backup"
_PREFIX = "made_"
_TYPES: dict[str, type | tuple[type, ...]] = {"INTEGER": int, "REAL": (int, float), "TEXT": str, "BLOB": bytes}
_MAX_BYTES = 1_000_000_000  # Several million judgments.


@dataclass(frozen=True, slots=True)
class Backup:
    """A backup's rows. Tables go by their names without the prefix."""

    made: dict[str, list[Row]]
    folders: list[Row]


@dataclass(frozen=True, slots=True)
class Merged:
    """What became of one table's rows."""

    restored: int
    already_there: int
    clashing: int
    """The library has another row under the same key, and kept it."""


def backup(catalog: Catalog, file: str | Path) -> BackupReport:
    """Writes the backup, whole or not at all. It replaces an earlier backup, but no other file."""
    path = Path(file).expanduser().absolute()
    with catalog.reading() as db:
        made = {name: _rows(db, f"SELECT * FROM {_PREFIX}{name}") for name in made_tables(db)}
        folders = _rows(db, "SELECT path, owner, private, clock_offset_s FROM folder WHERE private OR clock_offset_s")
    text = json.dumps(
        {_MARK: FORMAT, "made": made, "folders": folders}, indent=1, default=lambda blob: {"hex": blob.hex()}
    )
    try:
        if path.exists() and path.stat().st_size and not _is_backup(path):
            raise HereaboutsError(f"{path} exists and is not a backup, so it was left alone: choose another name.")
        _write(path, text)
    except OSError as error:
        raise HereaboutsError(f"{path} cannot be written ({error.strerror}): choose another place.") from error
    return BackupReport(path, {name: len(rows) for name, rows in made.items()})


def read_backup(path: Path) -> Backup:
    """Raises HereaboutsError unless the file is a whole backup that this version understands."""
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise ValueError("it is too large")
        found = json.loads(
            path.read_bytes(), object_hook=lambda o: bytes.fromhex(o["hex"]) if o.keys() == {"hex"} else o
        )
        if found[_MARK] > FORMAT:
            raise HereaboutsError(f"{path} is from a newer Hereabouts: upgrade to restore it. Nothing was changed.")
        made = {str(name): [dict(row) for row in rows] for name, rows in found["made"].items()}
        return Backup(made, [dict(row) for row in found["folders"]])
    except OSError as error:
        raise HereaboutsError(f"{path} cannot be read ({error.strerror}): check the path.") from error
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise not_a_backup(path) from error


def not_a_backup(path: Path) -> HereaboutsError:
    """The error for a file that cannot be restored."""
    return HereaboutsError(f"{path} is damaged, or not a Hereabouts backup: try another copy. Nothing was changed.")


def made_tables(db: sqlite3.Connection) -> list[str]:
    """The tables of what people made, without the prefix."""
    rows = db.execute(
        "SELECT name FROM sqlite_master WHERE type = 'table' AND name GLOB ? ORDER BY name", (f"{_PREFIX}*",)
    )
    return [name.removeprefix(_PREFIX) for (name,) in rows]


def merge(db: sqlite3.Connection, name: str, rows: list[Row]) -> Merged:
    """Adds the rows that a table lacks. Raises KeyError or TypeError for rows that do not fit it.

    A numbered key only says in which order rows were made, so rows are compared, and added, without it.
    """
    if name not in made_tables(db):
        raise KeyError(name)
    table = f"{_PREFIX}{name}"
    described = db.execute("SELECT name, type, pk FROM pragma_table_info(?)", (table,)).fetchall()
    keys = [(column, kind) for column, kind, is_key in described if is_key]
    columns = [column for column, _, _ in described if keys != [(column, "INTEGER")]]
    listed = ", ".join(f'"{column}"' for column in columns)
    present = Counter(db.execute(f"SELECT {listed} FROM {table}"))
    insert = f"INSERT INTO {table} ({listed}) VALUES ({', '.join('?' * len(columns))}) ON CONFLICT DO NOTHING"
    check_types(db, table, rows)
    restored = already_there = 0
    for values in (tuple(row[column] for column in columns) for row in rows):
        if present[values]:
            present[values] -= 1
            already_there += 1
        else:
            restored += db.execute(insert, values).rowcount
    return Merged(restored, already_there, len(rows) - restored - already_there)


def check_types(db: sqlite3.Connection, table: str, rows: list[Row]) -> None:
    """Raises TypeError for a value of the wrong type, which SQLite would store as it is."""
    for column, kind in db.execute("SELECT name, type FROM pragma_table_info(?)", (table,)).fetchall():
        for value in (row[column] for row in rows if row.get(column) is not None):
            if not isinstance(value, _TYPES.get(kind, object)) or (
                isinstance(value, float) and not math.isfinite(value)
            ):
                raise TypeError(f"{table}.{column}")


def _rows(db: sqlite3.Connection, query: str) -> list[Row]:
    cursor = db.execute(query)
    return [{column[0]: value for column, value in zip(cursor.description, row, strict=True)} for row in cursor]


def _is_backup(path: Path) -> bool:
    with path.open("rb") as file:
        return _MARK.encode() in file.read(64)


def _write(path: Path, text: str) -> None:
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(handle, "w", encoding="ascii") as file:
            file.write(text)
            file.flush()
            os.fsync(handle)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
