"""`add`: brings the library up to date with some folders and files. Each step commits as it goes, and resumes."""

import math
import time
from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from hereabouts.core.context import LOCAL_USER
from hereabouts.core.errors import UnreadableFileError, UsageError
from hereabouts.core.progress import Progress, silent
from hereabouts.core.record import Record
from hereabouts.core.reports import AddReport, Skipped
from hereabouts.indexing.describe import unreadable_files
from hereabouts.indexing.folders import Folders
from hereabouts.indexing.identity import collect_content, hand_on_ids
from hereabouts.indexing.lock import indexing
from hereabouts.indexing.pictures import Pictures, waiting_content
from hereabouts.indexing.reading import Outcome, read_files
from hereabouts.indexing.refresh import refresh
from hereabouts.indexing.removal import drop_leftovers, moved_folders
from hereabouts.indexing.request import Request, sort_paths
from hereabouts.indexing.ripples import match_tables, remove_files
from hereabouts.indexing.survey import Changes, Survey
from hereabouts.indexing.workers import PATIENCE_S, Workers
from hereabouts.media.formats import classify
from hereabouts.store.catalog import Catalog
from hereabouts.store.columns import save_columns_if_behind

_FIRST_REFRESH_S = 3.0  # When a long first pass begins to answer questions.
_REFRESH_SHARE = 0.25  # The most of that pass's time that goes into moments which later files may change again.


def add(
    catalog: Catalog,
    paths: Iterable[str | Path],
    *,
    quick: bool = False,
    user: str = LOCAL_USER,
    progress: Progress = silent,
    private: bool | None = None,
    clock_offset_s: float | None = None,
    pictures: bool = True,
    patience_s: float = PATIENCE_S,
) -> AddReport:
    """Adds folders, photos, videos, maps, tracks and position tables, or catches up with their changes.

    A new folder belongs to `user` and is shared unless `private`. `clock_offset_s` is how far the camera's clock
    runs ahead of the tracks among `paths`. Both stay as they are when None. Without `pictures`, only facts are read
    and no model is needed. `quick` stops after facts, thumbnails and embeddings, which today is every pass there is.
    """
    started = time.monotonic()
    if not user.strip():
        raise UsageError("The user name is empty: give a name, or leave the option out.")
    if clock_offset_s is not None and not math.isfinite(clock_offset_s):
        raise UsageError(f"{clock_offset_s} is not a clock offset: give the seconds that the camera runs ahead.")
    request = sort_paths(catalog, paths)
    with (
        indexing(catalog, progress),
        closing(Workers(patience_s)) as workers,
        closing(Pictures(catalog, workers, progress)) as second_pass,
    ):
        with catalog.transaction() as db:
            folders = Folders(db)
            for path in request.named:
                folders.register(str(path), user, private, clock_offset_s)
        changes = _survey(catalog, folders, request, progress)
        outcome = _read(catalog, changes, workers, progress, second_pass if pictures else None)
        left = _remove(catalog, changes)
        tables = refresh(catalog, progress) or (match_tables(catalog) if changes.seen["table"] else {})
        collect_content(catalog)
        drop_leftovers(catalog, request.folders)
        maps = _import_maps(catalog, folders, request, changes, user, private, progress)
        waiting = waiting_content(catalog.db, request.paths)
        if pictures and waiting:
            second_pass.look_at(waiting)
            waiting = waiting_content(catalog.db, request.paths)
        save_columns_if_behind(catalog, at_rest=True)

        unread, undecoded = (
            [each for each in unreadable_files(catalog.db, user, stage) if request.covers(each.path)]
            for stage in ("facts", "pixels")
        )
        unread += outcome.failed
        skipped = {*request.skipped, *changes.skipped, *unread, *undecoded, *second_pass.failed}
        skipped.update(each for each in unreadable_files(catalog.db, user, "sheets") if each.path in request.files)
        moved = (outcome.arrived & left).total()
        return AddReport(
            added=outcome.arrived.total() - moved,
            changed=outcome.changed,
            moved=moved,
            removed=left.total() - moved,
            unchanged=_readable_pictures(changes, unread) - outcome.arrived.total() - outcome.changed,
            embedded=second_pass.embedded,
            waiting=len(waiting),
            moments=catalog.snapshot(user).size,
            tracks=changes.seen["track"],
            tables=sum(request.covers(path) for path in tables),
            maps=maps,
            placeholders=changes.placeholders,
            skipped=tuple(sorted(skipped, key=lambda each: (each.path, each.reason))),
            offline=tuple(changes.offline),
            unmatched_sidecars=tuple(changes.unmatched_sidecars),
            notes=(*sorted(outcome.notes), *_notes(request, changes, tables, clock_offset_s)),
            seconds=round(time.monotonic() - started, 2),
        )


def _survey(catalog: Catalog, folders: Folders, request: Request, progress: Progress) -> Changes:
    survey = Survey(catalog, folders, progress)
    for folder in request.folders:
        survey.folder(folder)
    survey.files(request.files)
    return survey.changes


def _read(
    catalog: Catalog, changes: Changes, workers: Workers, progress: Progress, second_pass: Pictures | None
) -> Outcome:
    due = time.monotonic() + _FIRST_REFRESH_S

    def committed(outcome: Outcome) -> None:
        nonlocal due
        if second_pass and outcome.has_new_content:
            second_pass.warm_up()
        if (start := time.monotonic()) >= due:
            refresh(catalog)
            due = start + max(_FIRST_REFRESH_S, (time.monotonic() - start) / _REFRESH_SHARE)

    return read_files(catalog, changes.jobs, workers, progress, committed)


def _remove(catalog: Catalog, changes: Changes) -> Counter[int]:
    """Removes what is gone, now that all that arrived is known. Returns how many files left each content."""
    with catalog.transaction() as db:
        gone = sorted({*changes.gone, *moved_folders(db, changes)})
        held = (db.execute("SELECT content_id FROM file WHERE id = ?", (file_id,)).fetchone()[0] for file_id in gone)
        left = Counter(filter(None, held))
        remove_files(db, gone)
        hand_on_ids(db)
    return left


def _import_maps(
    catalog: Catalog,
    folders: Folders,
    request: Request,
    changes: Changes,
    user: str,
    private: bool | None,
    progress: Progress,
) -> tuple[Record, ...]:
    reports = []
    for path in dict.fromkeys((*request.maps, *changes.maps)):
        from hereabouts.indexing.maps import import_map

        folder = folders.ruling(str(path))
        owner, hidden = (folder.owner, folder.private or private) if folder else (user, private)
        try:
            reports.append(import_map(catalog, path, user=owner, progress=progress, private=hidden))
        except UnreadableFileError as error:
            changes.skipped.append(Skipped(path, str(error)))
    return tuple(reports)


def _readable_pictures(changes: Changes, unread: Iterable[Skipped]) -> int:
    kinds = changes.seen - Counter(classify(path.name) or "" for path in {each.path for each in unread})
    return kinds["photo"] + kinds["raw"] + kinds["video"]


def _notes(
    request: Request, changes: Changes, tables: dict[Path, list[str]], clock_offset_s: float | None
) -> list[str]:
    notes = [f"{path}: {note}" for path in sorted(tables) if request.covers(path) for note in tables[path]]
    notes += [
        f"{path} is missing or empty, so its drive may be unplugged, and nothing in it was removed. "
        "If it is gone for good, forget it."
        for path in changes.offline
    ]
    if changes.placeholders:
        notes.append("Files that are only in the cloud were not opened: keep them on this device, and add again.")
    if clock_offset_s and not changes.seen["track"]:
        notes.append("The clock offset applies to the GPX tracks added with it, and there were none.")
    if request.folders and not (changes.seen or changes.maps or changes.offline or changes.placeholders):
        notes.append("No photos, videos, maps or tracks were found there.")
    return notes
