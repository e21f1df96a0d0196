"""Reads what each new or changed file says, and keeps it."""

import os
import sqlite3
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from hereabouts.core.progress import Progress, Step
from hereabouts.core.reports import Skipped
from hereabouts.indexing.settle import other_capture
from hereabouts.indexing.tasks import Reading, ReadJob, read
from hereabouts.indexing.workers import Failure, Workers
from hereabouts.media.claims import Claims
from hereabouts.store.catalog import Catalog
from hereabouts.store.speech import replace_subtitles, subtitles_of
from hereabouts.store.words import storable

Item = TypeVar("Item")

COMMIT_EVERY_S = 1.0  # The most work that an interruption loses, and how soon a question sees it.
_AHEAD = 32  # A file takes milliseconds, so a worker needs this many to stay busy while the catalog is written.


@dataclass(slots=True)
class Outcome:
    """What reading changed."""

    arrived: Counter[int] = field(default_factory=Counter)
    """How many new files hold each content."""
    changed: int = 0
    failed: list[Skipped] = field(default_factory=list)
    """Files that will be tried again, because the fault may not be theirs. The catalog keeps the others."""
    notes: list[str] = field(default_factory=list)


def read_files(
    catalog: Catalog, jobs: list[ReadJob], workers: Workers, progress: Progress, committed: Callable[[], None]
) -> Outcome:
    """Reads the files in the workers, and calls `committed` after each commit."""
    outcome = Outcome()

    def results() -> Iterator[tuple[ReadJob, Reading | Failure]]:
        for done, result in enumerate(workers.run(read, jobs, ahead=_AHEAD), 1):
            yield result
            progress(Step("Reading facts", done, len(jobs)))

    for batch in in_batches(results()):
        with catalog.transaction() as db:
            for job, result in batch:
                if isinstance(result, Failure) and not (result.lasting and os.path.exists(job.path)):
                    outcome.failed.append(Skipped(Path(job.path), result.reason))
                else:
                    _record(db, job, result, outcome)
        committed()
    return outcome


def in_batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    """What has arrived since the last batch, every COMMIT_EVERY_S."""
    batch: list[Item] = []
    due = time.monotonic() + COMMIT_EVERY_S
    for item in items:
        batch.append(item)
        if time.monotonic() >= due:
            yield batch
            batch, due = [], time.monotonic() + COMMIT_EVERY_S
    if batch:
        yield batch


def _record(db: sqlite3.Connection, job: ReadJob, result: Reading | Failure, outcome: Outcome) -> None:
    kind, content_id, problem, said = job.kind, None, None, None
    if isinstance(result, Failure):
        problem = storable(result.reason)
    elif result.json is None:
        kind, problem = "sheet", storable(result.problems[0])
    else:
        said = result.json
        outcome.notes += [f"{job.path}: {each}" for each in result.problems]
        content_id = _content_id(db, result.content_hash) if result.content_hash else None
    name = os.fsencode(os.path.basename(job.path))
    old = db.execute(
        "SELECT id, content_id, json FROM file LEFT JOIN reading ON file_id = id WHERE directory_id = ? AND name = ?",
        (job.directory_id, name),
    ).fetchone()
    subtitles = list(result.subtitles) if isinstance(result, Reading) else []
    if old and said and (content_id, said) == old[1:] and subtitles == subtitles_of(db, old[0]):
        db.execute("UPDATE file SET stamp = ? WHERE id = ?", (job.stamp, old[0]))
        return
    former = _formerly(db, old[0], content_id, said) if old else (None, None)
    (file_id,) = db.execute(
        """
        INSERT INTO file (directory_id, name, folder_id, kind, stamp, content_id, problem)
        VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
        ON CONFLICT (directory_id, name) DO UPDATE SET kind = ?4, stamp = ?5, content_id = ?6, problem = ?7,
            state = 'read', former_hash = ?8, former_reading = ?9
        RETURNING id
        """,
        (job.directory_id, name, job.folder_id, kind, job.stamp, content_id, problem, *former),
    ).fetchone()
    if kind == "video":
        replace_subtitles(db, file_id, content_id, subtitles)
    if said:
        db.execute("REPLACE INTO reading VALUES (?, ?)", (file_id, said))
    else:
        db.execute("DELETE FROM reading WHERE file_id = ?", (file_id,))
        db.execute("DELETE FROM moment WHERE file_id = ?", (file_id,))
    if content_id and old:
        outcome.changed += 1
    elif content_id:
        outcome.arrived[content_id] += 1


def _formerly(
    db: sqlite3.Connection, file_id: int, content_id: int | None, said: str | None
) -> tuple[bytes | None, str | None]:
    """The hash and the reading of what a file held before, if what it holds now may be an edit of that."""
    former_hash, former_said = db.execute(
        """
        SELECT coalesce(f.former_hash, c.hash), coalesce(f.former_reading, r.json) FROM file f
        LEFT JOIN content c ON c.id = f.content_id AND c.id IS NOT ? LEFT JOIN reading r ON r.file_id = f.id
        WHERE f.id = ?
        """,
        (content_id, file_id),
    ).fetchone()
    if not former_hash or (said and other_capture(Claims.from_json(former_said), Claims.from_json(said))):
        return None, None
    return former_hash, former_said


def _content_id(db: sqlite3.Connection, content_hash: bytes) -> int:
    row = db.execute("SELECT id, problem FROM content WHERE hash = ?", (content_hash,)).fetchone()
    if row and row[1]:  # The file, or its reader, is not as it was when decoding failed.
        db.execute("UPDATE content SET problem = NULL WHERE id = ?", row[:1])
    if row is None:
        row = db.execute("INSERT INTO content (hash, fresh) VALUES (?, 1) RETURNING id", (content_hash,)).fetchone()
    return int(row[0])
