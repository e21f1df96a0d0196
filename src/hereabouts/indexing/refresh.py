"""Works out the moments of stale files from what the catalog has kept. No media file is opened."""

import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from hereabouts.core.facts import Facts
from hereabouts.core.progress import Progress, Step, silent
from hereabouts.indexing.folders import Folders
from hereabouts.indexing.identity import unshared_key
from hereabouts.indexing.ripples import TRACK_MARGIN_S, match_tables, spread, stored_row
from hereabouts.indexing.settle import REACH_S, Item, settle_moments
from hereabouts.media.claims import Claims
from hereabouts.media.tracks import Track
from hereabouts.store.catalog import Catalog
from hereabouts.store.columns import save_columns_if_behind
from hereabouts.store.moments import NewMoment, put_moments
from hereabouts.store.shots import stretches_of

FIRST_REFRESH_S = 3.0  # When a long pass begins to answer questions.
REFRESH_SHARE = 0.25  # The most of its time that goes into moments which later files may change again.

_SETTLING = "Settling times and places"
_BATCH = 2000  # Files settled in one commit. Larger batches load their neighbours less often, and hold the lock longer.
_CONTEXT_S = 2 * REACH_S
_TRACKS_KEPT = 256


@dataclass(frozen=True, slots=True)
class _Stale:
    """A file to settle. Only files of one `roll` may lend each other anything."""

    id: int
    roll: tuple[str, bool, str]
    """Its owner, whether it is private, and its camera if it has one and a time."""
    clock_s: float | None


def refresh(catalog: Catalog, progress: Progress = silent) -> dict[Path, list[str]]:
    """Brings every moment up to date. Returns notes on the position tables, if it had to match them again."""
    db, notes = catalog.db, {}
    if db.execute("SELECT 1 FROM file WHERE state = 'read'").fetchone():
        notes = match_tables(catalog)
        spread(catalog)
    if not db.execute("SELECT 1 FROM file WHERE state = 'stale'").fetchone():
        return notes
    with catalog.transaction():
        momentless = "state = 'stale' AND (+content_id IS NULL OR +main_id IS NOT NULL)"
        db.execute(f"DELETE FROM moment WHERE file_id IN (SELECT id FROM file WHERE {momentless})")
        db.execute(f"UPDATE file SET state = 'settled' WHERE {momentless}")
    # An edited file waits until it is known whose id it has.
    rows = db.execute(
        """
        SELECT f.id, o.owner, o.private, iif(f.clock_s IS NULL, '', f.camera), f.clock_s
        FROM file f INDEXED BY file_stale JOIN folder o ON o.id = f.folder_id
        WHERE f.state = 'stale' AND f.former_hash IS NULL ORDER BY 2, 3, 4, 5, f.name
        """
    )
    stale = [_Stale(row[0], (row[1], bool(row[2]), row[3]), row[4]) for row in rows]
    settler, done = _Settler(db, progress), 0
    for batch in _batches(stale):
        moments = settler.moments(batch)
        with catalog.transaction():
            for of_file in moments:
                put_moments(db, unshared_key(db, of_file[0].content_id), of_file)
            db.executemany("UPDATE file SET state = 'settled' WHERE id = ?", [(file.id,) for file in batch])
        done += len(batch)
        save_columns_if_behind(catalog)
        progress(Step(_SETTLING, done, len(stale)))
    return notes


def now_and_then(catalog: Catalog, progress: Progress) -> Callable[[], None]:
    """What a long pass calls after each commit, so that questions see its work without that slowing it much."""
    due = time.monotonic() + FIRST_REFRESH_S

    def all_but_settling(step: Step) -> None:
        if step.stage != _SETTLING:
            progress(step)

    def refresh_if_due() -> None:
        nonlocal due
        if (start := time.monotonic()) >= due:
            refresh(catalog, all_but_settling)
            due = start + max(FIRST_REFRESH_S, (time.monotonic() - start) / REFRESH_SHARE)

    return refresh_if_due


def _batches(stale: Sequence[_Stale]) -> Iterator[list[_Stale]]:
    """Runs of one roll. A run ends only when it is longer than its context, which would else be most of the work."""
    for (_, _, camera), files in groupby(stale, lambda file: file.roll):
        batch: list[_Stale] = []
        for file in files:
            if len(batch) >= _BATCH and (not camera or (file.clock_s or 0) - (batch[0].clock_s or 0) > _CONTEXT_S):
                yield batch
                batch = []
            batch.append(file)
        yield batch


class _Settler:
    def __init__(self, db: sqlite3.Connection, progress: Progress) -> None:
        self._db, self._progress = db, progress
        self._trail = lru_cache(maxsize=None)(Folders(db).trail)
        self._track = lru_cache(maxsize=_TRACKS_KEPT)(self._load_track)

    def moments(self, batch: Sequence[_Stale]) -> list[list[NewMoment]]:
        """The moments of each file in the batch."""
        ids = [file.id for file in batch]
        neighbours = sorted(self._neighbours(batch) - set(ids))
        rows = self._db.execute(
            """
            SELECT f.id, f.content_id, f.folder_id, d.path, f.name, r.json FROM json_each(?) wanted
            JOIN file f ON f.id = wanted.value JOIN directory d ON d.id = f.directory_id
            JOIN reading r ON r.file_id = f.id ORDER BY wanted.key
            """,
            (json.dumps(ids + neighbours),),
        ).fetchall()
        items, names = zip(*(self._item(row[0], row[4], row[5]) for row in rows), strict=True)
        stretches = [
            stretches_of(self._db, row[1], item.claims.duration_s) if item.claims.kind == "video" else [(0.0, None)]
            for row, item in zip(rows[: len(ids)], items, strict=False)
        ]
        wanted = [
            replace(item, later_starts_s=tuple(start_s for start_s, _ in each[1:]))
            for item, each in zip(items, stretches, strict=False)
        ]
        settled = settle_moments([*wanted, *items[len(ids) :]], self._tracks(batch, items))
        moments = []
        for row, of_file, shots, called in zip(rows, stretches, settled, names, strict=False):
            trail = self._trail(os.fsdecode(row[3]))
            moments.append(
                [
                    NewMoment(row[0], row[1], row[2], stretch, facts, whereabouts(facts, self._progress), called, trail)
                    for stretch, facts in zip(of_file, shots, strict=True)
                ]
            )
        return moments

    def _neighbours(self, batch: Sequence[_Stale]) -> set[int]:
        (owner, private, camera), found = batch[0].roll, set[int]()
        for start_s, end_s in _stretches(batch, _CONTEXT_S) if camera else ():
            rows = self._db.execute(
                """
                SELECT f.id FROM file f INDEXED BY file_by_camera JOIN folder o ON o.id = f.folder_id
                WHERE f.camera = ? AND f.camera != '' AND f.state IN ('stale', 'settled')
                AND f.clock_s BETWEEN ? AND ? AND o.owner = ? AND o.private = ?
                """,
                (camera, start_s, end_s, owner, private),
            )
            found.update(row[0] for row in rows)
        return found

    def _item(self, file_id: int, name: bytes, said: str) -> tuple[Item, list[str]]:
        """A file's claims joined with its companions', and the names of all of them."""
        halves = self._db.execute(
            "SELECT name, json FROM file JOIN reading ON file_id = id WHERE main_id = ? ORDER BY name", (file_id,)
        ).fetchall()
        claims = Claims.from_json(said)
        if halves:
            claims = claims.merged(*(Claims.from_json(half) for _, half in halves))
        tables = self._db.execute(
            "SELECT DISTINCT json FROM table_row WHERE file_id IN (SELECT ?1 UNION ALL "
            "SELECT id FROM file WHERE main_id = ?1)",
            (file_id,),
        )
        item = Item(claims, tuple(stored_row(row[0]) for row in tables))
        return item, [os.fsdecode(each) for each in (name, *(half for half, _ in halves))]

    def _tracks(self, batch: Sequence[_Stale], items: Sequence[Item]) -> list[Track]:
        """The owner's tracks that may matter. A private one places no shared picture, where others would see it."""
        owner, private, _ = batch[0].roll
        rows = self._db.execute(
            """
            SELECT f.id, o.clock_offset_s, f.clock_s, f.until_s FROM file f INDEXED BY file_guides
            JOIN folder o ON o.id = f.folder_id WHERE f.kind IN ('track', 'table') AND f.until_s IS NOT NULL
            AND o.owner = ? AND o.private <= ? ORDER BY f.name, f.clock_s, f.until_s, o.clock_offset_s
            """,
            (owner, private),
        ).fetchall()
        if not any(row.claims.times for item in items for row in item.rows):
            stretches = _stretches(batch, TRACK_MARGIN_S)
            rows = [row for row in rows if any(row[2] <= end_s and start_s <= row[3] for start_s, end_s in stretches)]
        return [self._track(*row[:2]) for row in rows]

    def _load_track(self, file_id: int, clock_offset_s: float) -> Track:
        (said,) = self._db.execute("SELECT json FROM reading WHERE file_id = ?", (file_id,)).fetchone()
        return replace(Track.from_json(said), clock_offset_s=clock_offset_s)


def whereabouts(facts: Facts, progress: Progress = silent) -> tuple[int, int]:
    """The region and country of a picture. The gazetteer is loaded only for one that has a position."""
    if facts.lat is None or facts.lon is None:
        return 0, 0
    from hereabouts.geo.gazetteer import gazetteer

    return gazetteer(progress).whereabouts(facts.lat, facts.lon)


def _stretches(batch: Sequence[_Stale], margin_s: float) -> list[tuple[float, float]]:
    """The times within a margin of any of the files, which are in order of time."""
    stretches: list[tuple[float, float]] = []
    for clock_s in (file.clock_s for file in batch if file.clock_s is not None):
        start_s = stretches.pop()[0] if stretches and clock_s - margin_s <= stretches[-1][1] else clock_s - margin_s
        stretches.append((start_s, clock_s + margin_s))
    return stretches
