"""`restore`: merges a backup into the library, before or after its media are added. Nothing is ever removed."""

import os
import sqlite3
from pathlib import Path

from hereabouts.core.reports import RestoreReport
from hereabouts.indexing.folders import Folder, Folders
from hereabouts.indexing.lock import indexing
from hereabouts.indexing.refresh import refresh
from hereabouts.store.backup import Row, check_types, merge, not_a_backup, read_backup
from hereabouts.store.catalog import Catalog


def restore(catalog: Catalog, file: str | Path) -> RestoreReport:
    """Adds all that the backup has and the library lacks. Where they disagree the library's stays, with a note."""
    path = Path(file).expanduser().absolute()
    backup = read_backup(path)
    with indexing(catalog):
        try:
            with catalog.transaction() as db:
                db.execute("PRAGMA defer_foreign_keys = ON")
                merged = {name: merge(db, name, rows) for name, rows in backup.made.items()}
                notes = _restore_folders(db, backup.folders)
                # Edited pictures take back the ids that the judgments know them by.
                db.execute(
                    """
                    UPDATE file SET state = 'stale' WHERE state = 'settled' AND id IN (
                        SELECT m.file_id FROM made_inheritance i JOIN content c USING (hash)
                        JOIN moment m ON m.content_id = c.id WHERE m.start_s = 0 AND m.key != i.key
                    )
                    """
                )
        except (
            KeyError,
            TypeError,
            ValueError,
            OverflowError,
            sqlite3.IntegrityError,
            sqlite3.ProgrammingError,
        ) as error:
            raise not_a_backup(path) from error
        refresh(catalog)
    notes += [
        f"{name}: the library has its own version of {each.clashing:,}, and kept it."
        for name, each in merged.items()
        if each.clashing
    ]
    return RestoreReport(
        path,
        restored={name: each.restored for name, each in merged.items()},
        already_there={name: each.already_there for name, each in merged.items()},
        notes=tuple(notes),
    )


def _restore_folders(db: sqlite3.Connection, rows: list[Row]) -> list[str]:
    """A folder that is added after the restore is private again without being told."""
    check_types(db, "folder", rows)
    folders, notes = Folders(db), []
    for row in rows:
        saved = Folder(0, os.fsdecode(row["path"]), row["owner"], bool(row["private"]), float(row["clock_offset_s"]))
        present, ruling = folders.by_path.get(saved.path), folders.ruling(saved.path)
        if present is None and os.path.isabs(saved.path) and (saved.private or not (ruling and ruling.private)):
            folders.put(saved)
        elif present and saved.private and not present.private:
            notes.append(f"{saved.path} is shared, but was private in the backup: add it again with --private.")
        elif present and saved.clock_offset_s != present.clock_offset_s:
            notes.append(f"{saved.path} had a clock offset of {saved.clock_offset_s:g} s: add it again with that.")
    return notes
