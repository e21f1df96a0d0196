"""`check`: verifies the library, and rebuilds whatever is derived and wrong. No media file is opened."""

import sqlite3
from collections.abc import Iterator

from hereabouts.core.progress import Progress, Step, silent
from hereabouts.core.reports import CheckReport
from hereabouts.indexing.identity import collect_content
from hereabouts.indexing.lock import indexing
from hereabouts.indexing.refresh import refresh
from hereabouts.indexing.workers import TRY_AGAIN
from hereabouts.store.catalog import Catalog
from hereabouts.store.columns import column_file_is_sound, revision_of, save_columns
from hereabouts.store.words import WORD_INDEXES

_FINDINGS_SHOWN = 5
_REMEDY = "Back up what people made, move the library's folder aside, add your media again and restore the backup."


def check(catalog: Catalog, *, progress: Progress = silent) -> CheckReport:
    """Checks the catalog, then works out every moment again and compares the derived files with it."""
    with indexing(catalog, progress):
        db, repaired, notes = catalog.db, [], []
        progress(Step("Checking the catalog", 0, None))
        if _damage(db):
            if damage := _damage(db, reindex=True):
                problems = tuple(f"The catalog is damaged ({finding}). {_REMEDY}" for finding in damage)
                return CheckReport(ok=False, moments=0, repaired=(), problems=problems, notes=())
            repaired.append("An index of the catalog was damaged, and was rebuilt.")
        repaired += _mend_derived_files(catalog)
        repaired += _mend_moments(catalog, progress)
        with catalog.transaction():
            if lost := catalog.vectors.drop_damaged():
                repaired.append(f"{lost:,} embeddings were damaged: add their folders again to replace them.")
            suspects = db.execute("UPDATE content SET problem = NULL WHERE instr(problem, ?)", (TRY_AGAIN,)).rowcount
            suspects += db.execute("UPDATE file SET stamp = '' WHERE instr(problem, ?)", (TRY_AGAIN,)).rowcount
            suspects += db.execute("DELETE FROM pass WHERE instr(problem, ?)", (TRY_AGAIN,)).rowcount
        if suspects:
            notes.append(f"{suspects:,} files on which a decoder crashed or hung will be tried again by the next add.")
        collect_content(catalog)
        catalog.drop_snapshots()
        save_columns(catalog, rebuild=True)
        (moments,) = db.execute("SELECT count(DISTINCT key) FROM moment").fetchone()
        return CheckReport(ok=True, moments=moments, repaired=tuple(repaired), problems=(), notes=tuple(notes))


def _damage(db: sqlite3.Connection, *, reindex: bool = False) -> list[str]:
    try:
        if reindex:
            db.execute("REINDEX")
        findings = [row[0] for row in db.execute(f"PRAGMA integrity_check({_FINDINGS_SHOWN})") if row[0] != "ok"]
        tables = {row[0] for row in db.execute("PRAGMA foreign_key_check")}
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_CORRUPT:
            raise
        return [str(error)]
    # Newer versions of SQLite look into the word index too, which has its own repair.
    findings = [finding for finding in findings if "fts5" not in finding.lower()]
    return findings + [f"rows of {table} refer to nothing" for table in sorted(tables)]


def _mend_derived_files(catalog: Catalog) -> Iterator[str]:
    if not column_file_is_sound(catalog):
        yield "The column file was missing or damaged, and was rebuilt."
    if mended := catalog.vectors.verify():
        yield f"{mended:,} vectors were missing from the vector file or damaged there, and were written again."
    with catalog.transaction() as db:
        for index in WORD_INDEXES:
            try:
                db.execute(f"INSERT INTO {index} ({index}) VALUES ('integrity-check')")
            except sqlite3.DatabaseError as error:
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_CORRUPT:
                    raise
                db.execute(f"INSERT INTO {index} ({index}) VALUES ('rebuild')")
                yield "The word index was damaged, and was rebuilt."


def _mend_moments(catalog: Catalog, progress: Progress) -> Iterator[str]:
    with catalog.transaction() as db:
        before = revision_of(db)
        db.execute("UPDATE file SET state = 'read' WHERE id IN (SELECT file_id FROM reading)")
    refresh(catalog, progress)
    if revision_of(db) != before:
        yield "The facts or words of some moments were out of date, and were worked out again."
