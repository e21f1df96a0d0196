"""A moment's public id: the start of its content's hash, or of the hash it had before it was edited.

A stretch of a video adds its start and end in milliseconds. Such an id is of a time, not of a shot: it still finds
the shot that shows that time after the video has been cut differently.
"""

import re
import sqlite3

Stretch = tuple[float, float | None]
"""A moment's start and end in its file, in seconds. A photo has no end."""

_KEY_BYTES = 8
_PUBLIC_ID = re.compile("([0-9a-f]{16})(?:_([0-9]{1,12})_([0-9]{1,12}))?")


def key_of(db: sqlite3.Connection, content_hash: bytes) -> int:
    """The key of the moment that shows this content. The same files get the same keys in any library."""
    inherited = db.execute("SELECT key FROM made_inheritance WHERE hash = ?", (content_hash,)).fetchone()
    return int(inherited[0]) if inherited else int.from_bytes(content_hash[:_KEY_BYTES], signed=True)


def spare_key_of(content_hash: bytes) -> int:
    """A key for content whose usual one is taken."""
    return int.from_bytes(content_hash[-_KEY_BYTES:], signed=True)


def key_at(key: int, start_s: float) -> int:
    """The key of a video's moment: the video's own, plus the milliseconds before it."""
    return (key + round(start_s * 1000) + 2**63) % 2**64 - 2**63


def public_id(key: int, stretch: Stretch = (0.0, None)) -> str:
    """A moment's key as people and their judgments refer to it."""
    start_s, end_s = stretch
    name = key_at(key, -start_s).to_bytes(_KEY_BYTES, signed=True).hex()
    return f"{name}_{round(start_s * 1000)}_{round((end_s or start_s) * 1000)}" if start_s or end_s else name


def moments_called(db: sqlite3.Connection, text: str) -> list[int]:
    """The moments with this public id. It may be one that a RAW had before its JPEG came, or before a restore."""
    if not (parts := _PUBLIC_ID.fullmatch(text)):
        return []
    prefix, middle_s = bytes.fromhex(parts[1]), (int(parts[2] or 0) + int(parts[3] or 0)) / 2000
    files = db.execute("SELECT file_id FROM moment WHERE key = ?", (int.from_bytes(prefix, signed=True),)).fetchall()
    formerly = """
        SELECT coalesce(f.main_id, f.id) FROM content c JOIN file f ON f.content_id = c.id WHERE c.hash BETWEEN ? AND ?
    """
    showing = "SELECT id FROM moment WHERE file_id = ? AND start_s <= ? ORDER BY start_s DESC LIMIT 1"
    files = files or db.execute(formerly, (prefix, prefix + b"\xff" * 32)).fetchall()
    return [row[0] for (file_id,) in files for row in db.execute(showing, (file_id, middle_s))]
