"""Paths as the catalog keeps them: absolute, and as bytes."""

import os
import sqlite3
from collections.abc import Iterable
from pathlib import Path

from hereabouts.core.errors import UsageError
from hereabouts.media.formats import classify


def canonical(path: str | Path) -> Path:
    """The path with its folders' links followed. A link to a file keeps its own name, beside its sidecars."""
    if "\0" in str(path) or not str(path).strip():
        raise UsageError(f"{str(path)!r} is not a path: name a folder or a file.")
    path = Path(os.path.expanduser(path))
    to_an_unplugged_folder = os.path.islink(path) and not os.path.exists(path) and not classify(path.name)
    if os.path.isdir(path) or to_an_unplugged_folder or path.name in ("", ".."):
        return Path(os.path.realpath(path))
    return Path(os.path.realpath(path.parent), path.name)


def path_list(paths: Iterable[str | Path]) -> list[str | Path]:
    """The paths of a command that needs at least one. A single path is not mistaken for a list of letters."""
    listed: list[str | Path] = [paths] if isinstance(paths, str | Path) else list(paths)
    if listed:
        return listed
    raise UsageError("No path was given: name at least one folder or file.")


def joined(directory: bytes, name: bytes) -> Path:
    """The path of a file in the catalog."""
    return Path(os.fsdecode(os.path.join(directory, name)))


def at_or_under(column: str, path: Path) -> tuple[str, tuple[bytes, ...]]:
    """An SQL condition that can use the column's index, and its parameters."""
    start = os.path.join(os.fsencode(path), b"")
    end = start[:-1] + bytes([start[-1] + 1])
    return f"({column} = ? OR ({column} >= ? AND {column} < ?))", (os.fsencode(path), start, end)


def file_at(db: sqlite3.Connection, path: str | Path) -> int | None:
    """The id of the file at a path, which may be given through links or as the library prints it."""
    for each in (canonical(path), Path(os.path.abspath(path)), Path(os.path.realpath(path))):
        row = db.execute(
            "SELECT f.id FROM file f JOIN directory d ON d.id = f.directory_id WHERE d.path = ? AND f.name = ?",
            (os.fsencode(each.parent), os.fsencode(each.name)),
        ).fetchone()
        if row:
            return int(row[0])
    return None


def files_at_or_under(path: Path) -> tuple[str, tuple[bytes, ...]]:
    """An SQL query for the id of the file at a path, or the ids of all below it, and its parameters."""
    under, values = at_or_under("d.path", path)
    files = "SELECT f.id FROM directory d JOIN file f ON f.directory_id = d.id WHERE"
    query = f"{files} {under} UNION ALL {files} d.path = ? AND f.name = ?"
    return query, (*values, os.fsencode(path.parent), os.fsencode(path.name))
