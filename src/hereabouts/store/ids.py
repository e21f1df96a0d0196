"""A moment's public id: the start of its content's hash, or of the hash it had before it was edited."""

import re
import sqlite3

_KEY_BYTES = 8
_PUBLIC_ID = re.compile(f"[0-9a-f]{{{2 * _KEY_BYTES}}}")


def key_of(db: sqlite3.Connection, content_hash: bytes) -> int:
    """The key of the moment that shows this content. The same files get the same keys in any library."""
    inherited = db.execute("SELECT key FROM made_inheritance WHERE hash = ?", (content_hash,)).fetchone()
    return int(inherited[0]) if inherited else int.from_bytes(content_hash[:_KEY_BYTES], signed=True)


def spare_key_of(content_hash: bytes) -> int:
    """A key for content whose usual one is taken."""
    return int.from_bytes(content_hash[-_KEY_BYTES:], signed=True)


def public_id(key: int) -> str:
    """The key as people and their judgments refer to it."""
    return key.to_bytes(_KEY_BYTES, signed=True).hex()


def moments_called(db: sqlite3.Connection, text: str) -> list[int]:
    """The moments with this public id. It may be one that a RAW had before its JPEG came, or before a restore."""
    if not _PUBLIC_ID.fullmatch(text):
        return []
    prefix = bytes.fromhex(text)
    rows = db.execute("SELECT id FROM moment WHERE key = ?", (int.from_bytes(prefix, signed=True),)).fetchall()
    formerly = """
        SELECT m.id FROM content c JOIN file f ON f.content_id = c.id
        JOIN moment m ON m.file_id = coalesce(f.main_id, f.id) WHERE c.hash BETWEEN ? AND ?
    """
    return [row[0] for row in rows or db.execute(formerly, (prefix, prefix + b"\xff" * 32))]
