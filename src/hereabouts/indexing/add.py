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
from hereabouts.indexing.describe import Part, unreadable_files
from hereabouts.indexing.embedder import Embedder
from hereabouts.indexing.first_pass import first_pass
from hereabouts.indexing.folders import Folders
from hereabouts.indexing.lock import indexing
from hereabouts.indexing.pictures import Pictures, waiting_content
from hereabouts.indexing.removal import drop_leftovers
from hereabouts.indexing.request import Request, sort_paths
from hereabouts.indexing.speech import Listened, listen
from hereabouts.indexing.survey import Changes, Survey
from hereabouts.indexing.table_notes import reach_of_tables, table_notes
from hereabouts.indexing.workers import PATIENCE_S, Workers
from hereabouts.media.formats import classify
from hereabouts.store.catalog import Catalog
from hereabouts.store.columns import save_columns_if_behind
from hereabouts.store.speech import SPEECH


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
    and no model is needed. `quick` stops after facts, thumbnails and embeddings, before speech.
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
        closing(Embedder(workers.count, progress)) as embedder,
    ):
        with catalog.transaction() as db:
            folders = Folders(db)
            for path in request.named:
                folders.register(str(path), user, private, clock_offset_s)
        survey = Survey(catalog, folders, user, progress)
        for folder in request.folders:
            survey.folder(folder)
        survey.files(request.files)
        changes = survey.changes
        if pictures and changes.new_pictures > len(changes.gone):  # More than moves can explain.
            embedder.warm_up()
        reach = reach_of_tables(catalog.db, user) if changes.new_pictures else {}
        first = first_pass(catalog, changes, workers, progress)
        drop_leftovers(catalog, request.folders)
        maps = _import_maps(catalog, folders, request, changes, user, private, progress)
        second_pass = Pictures(catalog, workers, embedder, progress)
        waiting = waiting_content(catalog.db, request.paths)
        if pictures and waiting:
            second_pass.look_at(waiting.photos)
            second_pass.watch(waiting.videos)
            waiting = waiting_content(catalog.db, request.paths)
        save_columns_if_behind(catalog, at_rest=True)
        speech = listen(catalog, request.paths, workers, progress) if pictures and not quick else Listened()

        unread = [*first.read.failed, *_unreadable(catalog, request, user, "facts")]
        skipped = {*request.skipped, *changes.skipped, *unread, *second_pass.failed, *speech.failed}
        skipped.update(_unreadable(catalog, request, user, "pixels"), _unreadable(catalog, request, user, "deep"))
        skipped.update(each for each in _unreadable(catalog, request, user, "sheets") if each.path in request.named)
        arrived, moved = first.read.arrived.total(), (first.read.arrived & first.left).total()
        readable = changes.seen - Counter(classify(path.name) or "" for path in {each.path for each in unread})
        return AddReport(
            added=arrived - moved,
            changed=first.read.changed,
            moved=moved,
            removed=first.left.total() - moved,
            unchanged=readable["photo"] + readable["raw"] + readable["video"] - arrived - first.read.changed,
            embedded=second_pass.embedded,
            waiting=len(waiting),
            heard=speech.finished,
            unheard=len(SPEECH.waiting(catalog.db, request.paths)),
            moments=catalog.snapshot(user).size,
            tracks=readable["track"],
            tables=sum(request.covers(path) and not folders.hides(str(path), user) for path in first.tables),
            maps=maps,
            placeholders=changes.placeholders,
            skipped=tuple(sorted(skipped, key=lambda each: (each.path, each.reason))),
            offline=tuple(changes.offline),
            unmatched_sidecars=tuple(changes.unmatched_sidecars),
            notes=(
                *sorted(first.read.notes),
                *table_notes(catalog.db, request, user, first.tables, reach),
                *_notes(request, changes, clock_offset_s),
                *speech.notes,
            ),
            seconds=round(time.monotonic() - started, 2),
        )


def _unreadable(catalog: Catalog, request: Request, user: str, part: Part) -> list[Skipped]:
    return [each for each in unreadable_files(catalog.db, user, part) if request.covers(each.path)]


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


def _notes(request: Request, changes: Changes, clock_offset_s: float | None) -> list[str]:
    notes = [
        f"{path} is missing or empty, so its drive may be unplugged, and nothing in it was removed. "
        "If it is gone for good, forget it."
        for path in changes.offline
    ]
    notes += changes.notes
    if changes.placeholders:
        notes.append("Files that are only in the cloud were not opened: keep them on this device, and add again.")
    if clock_offset_s and not changes.seen["track"]:
        notes.append("The clock offset applies to the GPX tracks added with it, and there were none.")
    if request.folders and not (changes.seen or changes.maps or changes.offline or changes.placeholders):
        notes.append("No photos, videos, maps or tracks were found there.")
    return notes
