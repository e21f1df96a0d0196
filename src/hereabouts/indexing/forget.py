"""`forget`: takes folders, files and maps out of the library, and leaves no trace of them in its files."""

import os
import sqlite3
from collections.abc import Iterable
from pathlib import Path

from hereabouts.core.context import LOCAL_USER
from hereabouts.core.errors import HereaboutsError
from hereabouts.core.reports import ForgetReport
from hereabouts.indexing.folders import Folders
from hereabouts.indexing.identity import collect_content
from hereabouts.indexing.lock import indexing
from hereabouts.indexing.maps import forget_maps
from hereabouts.indexing.refresh import refresh
from hereabouts.indexing.ripples import remove_files
from hereabouts.store.catalog import Catalog
from hereabouts.store.columns import save_columns
from hereabouts.store.maps import list_maps
from hereabouts.store.paths import at_or_under, canonical, files_at_or_under, path_list
from hereabouts.store.words import WORD_INDEXES

_UNFINISHED = "forgetting"  # While this file exists, paths that are gone from the catalog may still have traces.


def forget(catalog: Catalog, paths: Iterable[str | Path], *, user: str = LOCAL_USER) -> ForgetReport:
    """Forgets what `user` added at or under the paths, which need not exist any more. What people made stays."""
    targets = sorted(set(map(canonical, path_list(paths))))
    with indexing(catalog):
        before = catalog.snapshot(user).size
        unfinished = catalog.folder / _UNFINISHED
        with catalog.transaction() as db:
            folders = Folders(db)
            own = {path: _own_files(catalog, folders, path, user, unfinished.exists()) for path in targets}
            unfinished.touch()
            files = sorted({file_id for each in own.values() for file_id in each})
            remove_files(db, files)
            notes = [note for path in targets for note in _drop_entries(db, folders, path, user)]
        maps = tuple(each for path in targets for each in forget_maps(catalog, path, user=user))
        refresh(catalog)
        collect_content(catalog)
        notes += _erase_traces(catalog)
        unfinished.unlink()
        return ForgetReport(tuple(targets), len(files), before - catalog.snapshot(user).size, maps, tuple(notes))


def _own_files(catalog: Catalog, folders: Folders, path: Path, user: str, resumed: bool) -> list[int]:
    files, values = files_at_or_under(path)
    rows = catalog.db.execute(
        f"SELECT f.id, o.owner, o.private FROM file f JOIN folder o ON o.id = f.folder_id WHERE f.id IN ({files})",
        values,
    ).fetchall()
    own = [file_id for file_id, owner, _ in rows if owner == user]
    added = (Path(folder.path) for folder in folders.by_path.values() if folder.owner == user)
    if own or any(each.is_relative_to(path) for each in (*added, *(m.path for m in list_maps(catalog, user)))):
        return own
    if owners := sorted({owner for _, owner, private in rows if not private}):
        raise HereaboutsError(f"{path} was added by {owners[0]}: forget it as that user, with --user.")
    if resumed:
        return []
    raise HereaboutsError(f"{path} is not in the library, so nothing was forgotten: `status` lists what is.")


def _drop_entries(db: sqlite3.Connection, folders: Folders, path: Path, user: str) -> list[str]:
    under, values = at_or_under("path", path)
    outer = folders.ruling(str(path.parent))
    # Inside a shared folder a private one keeps its entry, or adding the outer one again would share it.
    db.execute(f"DELETE FROM folder WHERE {under} AND owner = ? AND NOT (private AND ?)", (*values, user, bool(outer)))
    db.execute(
        f"DELETE FROM directory AS d WHERE {under} AND NOT EXISTS (SELECT 1 FROM file WHERE directory_id = d.id)",
        values,
    )
    others = db.execute(f"SELECT path, owner FROM folder WHERE {under} AND NOT private", values)
    notes = [f"{os.fsdecode(inner)} was added by {owner}, and stays." for inner, owner in others]
    if outer and os.path.exists(path):
        notes.append(f"{path} lies in {outer.path}, and comes back if that is added again.")
    return notes


def _erase_traces(catalog: Catalog) -> list[str]:
    """A deleted row lingers in the word index, in free pages and in the write-ahead log until each is rewritten."""
    with catalog.transaction() as db:
        for index in WORD_INDEXES:
            db.execute(f"INSERT INTO {index} ({index}) VALUES ('optimize')")
        catalog.vectors.wipe_unused()
    catalog.drop_snapshots()
    save_columns(catalog)
    db.execute("VACUUM")
    if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        return ["Another program is reading the library. Traces stay in its log until that has closed it."]
    return []
