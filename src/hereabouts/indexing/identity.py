"""Keeps a moment's id through edits, and lets go of content that no file holds any more."""

import json
import sqlite3
from collections import defaultdict

import numpy as np

from hereabouts.store.catalog import Catalog
from hereabouts.store.ids import key_of, spare_key_of


def trace_moved_edits(db: sqlite3.Connection, gone: list[int]) -> None:
    """Takes a new file for the edit of one that is gone, if only these two show that camera at that second.

    Call it before `hand_on_ids`, while the gone files are still there. The frames of a burst are told apart by name.
    """
    shutters = """
        SELECT f.id, c.hash, f.name, o.owner, f.kind,
            json_extract(r.json, '$.model', '$.serial', '$.times[0].wall') FROM {} JOIN reading r ON r.file_id = f.id
        JOIN folder o ON o.id = f.folder_id WHERE json_extract(r.json, '$.model') IS NOT NULL
        AND json_extract(r.json, '$.times[0].span_s') = 1 AND {}
    """
    lost = db.execute(
        shutters.format(
            "json_each(?1) gone CROSS JOIN file f ON f.id = gone.value JOIN content c ON c.id = f.content_id",
            """f.main_id IS NULL AND NOT EXISTS (
                SELECT 1 FROM file WHERE content_id = c.id AND +id NOT IN (SELECT value FROM json_each(?1))
            )""",
        ),
        (json.dumps(gone),),
    ).fetchall()
    if not lost:
        return
    fresh = "content c CROSS JOIN file f ON f.content_id = c.id"
    found = db.execute(shutters.format(fresh, "c.fresh AND f.former_hash IS NULL")).fetchall()
    for first_column in (2, 3):  # With the name, then without.
        sides: dict[tuple[object, ...], tuple[dict[bytes, int], dict[bytes, int]]] = defaultdict(lambda: ({}, {}))
        for side, rows in enumerate((lost, found)):
            for row in rows:
                sides[row[first_column:]][side][row[1]] = row[0]
        paired: set[bytes] = set()
        for old, new in sides.values():
            if len(old) == len(new) == 1:
                db.execute("UPDATE file SET former_hash = ? WHERE id = ?", (*old, *new.values()))
                paired.update(old, new)
        lost, found = ([row for row in rows if row[1] not in paired] for rows in (lost, found))


def hand_on_ids(db: sqlite3.Connection) -> None:
    """Gives edited content the id of what it replaced. Call it when every changed file has been read.

    Nothing is handed on if the old content lives on in another file, or the new one was here before: the file was
    then overwritten, not edited.
    """
    edits = db.execute(
        """
        SELECT new.id, new.hash, f.former_hash FROM file f INDEXED BY file_edited
        JOIN content new ON new.id = f.content_id
        WHERE f.former_hash IS NOT NULL AND new.fresh AND NOT EXISTS (
            SELECT 1 FROM content old JOIN file other ON other.content_id = old.id WHERE old.hash = f.former_hash
        ) ORDER BY f.former_hash
        """
    ).fetchall()
    for content_id, content_hash, former_hash in edits:
        if (key := key_of(db, former_hash)) != key_of(db, content_hash):
            db.execute("INSERT OR IGNORE INTO made_inheritance VALUES (?, ?)", (content_hash, key))
            db.execute("UPDATE file SET state = 'stale' WHERE content_id = ? AND state = 'settled'", (content_id,))
    # A file that cannot be read at the moment, such as one half saved, still has its id to hand on.
    db.execute(
        "UPDATE file SET former_hash = NULL, former_reading = NULL "
        "WHERE former_hash IS NOT NULL AND +content_id IS NOT NULL"
    )
    db.execute("UPDATE content SET fresh = 0 WHERE fresh")


def unshared_key(db: sqlite3.Connection, content_id: int) -> int:
    """The content's key. If other content has it, as when an original returns beside its edit, it gets a new one."""
    (content_hash,) = db.execute("SELECT hash FROM content WHERE id = ?", (content_id,)).fetchone()
    key = key_of(db, content_hash)
    rival = db.execute(
        """
        SELECT 1 FROM (SELECT file_id, content_id FROM moment WHERE key = ?1 LIMIT 8) m
        JOIN file f ON f.id = m.file_id AND f.content_id = m.content_id WHERE m.content_id != ?2
        """,
        (key, content_id),
    ).fetchone()
    if rival:
        key = spare_key_of(content_hash)
        db.execute("REPLACE INTO made_inheritance VALUES (?, ?)", (content_hash, key))
    return key


def collect_content(catalog: Catalog) -> None:
    """Deletes the content that files have let go of, with its thumbnails and vectors."""
    unheld = """
        SELECT content_id FROM released r
        WHERE NOT EXISTS (SELECT 1 FROM file WHERE content_id = r.content_id)
        AND NOT EXISTS (SELECT 1 FROM moment WHERE content_id = r.content_id)
    """
    if not catalog.db.execute("SELECT 1 FROM released").fetchone():
        return
    with catalog.transaction() as db:
        slots = db.execute(f"SELECT id FROM embedding WHERE content_id IN ({unheld}) ORDER BY id")
        catalog.vectors.wipe(np.fromiter((row[0] for row in slots), np.int32))
        db.execute(f"DELETE FROM content WHERE id IN ({unheld})")
        # What only a moment holds stays listed: that moment belongs to an edit whose run was interrupted.
        db.execute(
            """
            DELETE FROM released AS r WHERE EXISTS (SELECT 1 FROM file WHERE content_id = r.content_id)
            OR NOT EXISTS (SELECT 1 FROM content WHERE id = r.content_id)
            """
        )
