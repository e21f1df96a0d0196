"""From what a survey found to moments that can be asked about by time, place and words."""

import sqlite3
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from hereabouts.core.progress import Progress
from hereabouts.indexing.identity import collect_content, hand_on_ids, trace_moved_edits
from hereabouts.indexing.reading import Outcome, read_files
from hereabouts.indexing.refresh import now_and_then, refresh
from hereabouts.indexing.removal import moved_folders
from hereabouts.indexing.ripples import match_tables, remove_files
from hereabouts.indexing.survey import Changes
from hereabouts.indexing.workers import Workers
from hereabouts.store.catalog import Catalog


@dataclass(frozen=True, slots=True)
class FirstPass:
    """What the pass did."""

    read: Outcome
    left: Counter[int]
    """How many of the files that are gone held each content."""
    tables: dict[Path, list[str]]
    """The position tables that were matched with the library, and the notes on each."""


def first_pass(catalog: Catalog, changes: Changes, workers: Workers, progress: Progress) -> FirstPass:
    """Reads what arrived before it removes what is gone, so that a moved file finds its content still there."""
    read = read_files(catalog, changes.jobs, workers, progress, now_and_then(catalog, progress))
    with catalog.transaction() as db:
        gone = sorted({*changes.gone, *moved_folders(db, changes)})
        left = _contents_of(db, gone)
        trace_moved_edits(db, gone)
        remove_files(db, gone)
        hand_on_ids(db)
    tables = refresh(catalog, progress) or (match_tables(catalog) if changes.seen["table"] else {})
    collect_content(catalog)
    return FirstPass(read, left, tables)


def _contents_of(db: sqlite3.Connection, file_ids: list[int]) -> Counter[int]:
    held = (db.execute("SELECT content_id FROM file WHERE id = ?", (each,)).fetchone()[0] for each in file_ids)
    return Counter(filter(None, held))
