"""From content back to a file that holds it, for the passes that work by content."""

import os
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from hereabouts.indexing.stamps import stamp_of

Copies = tuple[tuple[str, str], ...]
"""The path and the stamp of each file that holds some content."""

Result = TypeVar("Result")


def copies_of(db: sqlite3.Connection, content_id: int) -> Copies:
    """As the catalog knows them."""
    rows = db.execute(
        "SELECT d.path, f.name, f.stamp FROM file f JOIN directory d ON d.id = f.directory_id WHERE content_id = ?",
        (content_id,),
    )
    return tuple((os.fsdecode(os.path.join(*row[:2])), row[2]) for row in rows)


def from_a_copy(copies: Copies, read: Callable[[Path], Result]) -> Result | None:
    """Reads the first copy that can be reached. None if each is gone, or is no longer what was hashed."""
    for path, stamp in copies:
        if still_has(path, stamp):
            result = read(Path(path))
            if still_has(path, stamp):
                return result
    return None


def still_has(path: str, stamp: str) -> bool:
    """Whether the file is as it was when it got the stamp."""
    try:
        return stamp.partition(" ")[0] == stamp_of(os.stat(path))
    except OSError:
        return False
