"""Knows a private folder, or a track with a clock offset, under its new name, before anyone else can see it."""

import os
import sqlite3
from collections import Counter, defaultdict
from functools import cached_property

from hereabouts.indexing.folders import Folder, Folders
from hereabouts.indexing.stamps import stamp_of
from hereabouts.indexing.walk import Listing


class Strays:
    """The added folders and files that have settings to lose, and are no longer where they were."""

    def __init__(self, db: sqlite3.Connection, folders: Folders) -> None:
        self._db, self._folders = db, folders
        self._by_inode: dict[str, Folder] = {}
        self._lost: list[Folder] = []
        rows = db.execute(
            """
            SELECT path, iif(mounted, NULL, inode) FROM folder LEFT JOIN directory USING (path)
            WHERE private OR clock_offset_s != 0
            """
        )
        for path, inode in rows.fetchall():
            if not os.path.exists(path) or (inode and inode != str(os.stat(path).st_ino)):
                self._lost.append(folder := folders.by_path[os.fsdecode(path)])
                if inode:
                    self._by_inode[inode] = folder
        self._by_stamp = {mark: folder for folder in self._lost for mark in self._marks_of_a_file(folder)}

    def directory(self, listing: Listing, *, new: bool) -> Folder | None:
        """What a directory was: by its inode or, after a move to another drive, by most of the files that it had."""
        if (renamed := self._by_inode.get(listing.inode)) or not new or not self._lost:
            return renamed
        homes, sizes = self._contents
        found = Counter(home for name, stat in listing.files.items() for home in homes.get((name, _size(stat)), ()))
        moved = (home[0] for home, count in found.items() if 2 * count > sizes[home])
        return next((folder for folder in moved if self._is_owner(folder, listing.path)), None)

    def file(self, path: str, stat: os.stat_result) -> Folder | None:
        """What a new file was: by its size, with its name or its time of modification."""
        for mark in _marks(os.path.basename(path), stamp_of(stat)) if self._by_stamp else ():
            if (folder := self._by_stamp.get(mark)) and self._is_owner(folder, path):
                return folder
        return None

    def _is_owner(self, folder: Folder, path: str) -> bool:
        """Someone else's copy of the same pictures is theirs."""
        ruling = self._folders.ruling(path)
        return ruling is not None and ruling.owner == folder.owner

    def _marks_of_a_file(self, folder: Folder) -> list[tuple[str, str]]:
        rows = self._db.execute(
            "SELECT stamp FROM file f JOIN directory d ON d.id = f.directory_id WHERE d.path = ? AND f.name = ?",
            os.path.split(os.fsencode(folder.path)),
        )
        return [mark for (stamp,) in rows for mark in _marks(os.path.basename(folder.path), stamp)]

    @cached_property
    def _contents(self) -> tuple[dict[tuple[str, str], list[tuple[Folder, int]]], Counter[tuple[Folder, int]]]:
        """The lost directories that held each name and size, and how many files each held."""
        homes, sizes = defaultdict(list), Counter[tuple[Folder, int]]()
        for folder in self._lost:
            if folder not in self._single_files:
                rows = self._db.execute(
                    "SELECT directory_id, name, stamp FROM file WHERE folder_id = ? AND (? OR kind = 'track')",
                    (folder.id, folder.private),
                )
                for directory_id, name, stamp in rows:
                    homes[os.fsdecode(name), stamp.partition(":")[0]].append((folder, directory_id))
                    sizes[folder, directory_id] += 1
        return homes, sizes

    @cached_property
    def _single_files(self) -> set[Folder]:
        return set(self._by_stamp.values())


def _size(stat: os.stat_result) -> str:
    return stamp_of(stat).partition(":")[0]


def _marks(name: str, stamp: str) -> tuple[tuple[str, str], ...]:
    size, modified = stamp.split(":")[:2]
    return (size, f"named {name}"), (size, f"modified {modified}")
