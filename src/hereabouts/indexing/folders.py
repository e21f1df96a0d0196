"""The folders that people added: who owns each, who may see it, and which one a file belongs to."""

import os
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from hereabouts.core.errors import HereaboutsError
from hereabouts.store.paths import files_at_or_under


@dataclass(frozen=True, slots=True)
class Folder:
    """A folder, or a single file, that was added."""

    id: int
    path: str
    owner: str
    private: bool
    clock_offset_s: float
    """How far the camera's clock runs ahead of the tracks in it."""


class Folders:
    """All added folders. They may lie inside one another; the nearest one above a file rules it."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        rows = db.execute("SELECT id, path, owner, private, clock_offset_s FROM folder ORDER BY path")
        folders = [Folder(row[0], os.fsdecode(row[1]), row[2], bool(row[3]), row[4]) for row in rows]
        self.by_path = {folder.path: folder for folder in folders}

    def above(self, path: str) -> Iterator[Folder]:
        """The added folders at or above a path, nearest first."""
        while True:
            if folder := self.by_path.get(path):
                yield folder
            path, below = os.path.dirname(path), path
            if path == below:
                return

    def ruling(self, path: str) -> Folder | None:
        """The folder that decides who may see a path."""
        return next(self.above(path), None)

    def hides(self, path: str, user: str | None) -> bool:
        """Whether a path is private to someone other than `user`. None stands for everybody."""
        folder = self.ruling(path)
        return folder is not None and folder.private and folder.owner != user

    def trail(self, directory: str) -> tuple[str, ...]:
        """The names that lead to a directory, from the outermost added folder above it."""
        top = [directory, *(folder.path for folder in self.above(directory))][-1]
        return Path(directory).relative_to(Path(top).parent).parts

    def register(self, path: str, user: str, private: bool | None, clock_offset_s: float | None) -> None:
        """Adds a folder or changes its settings, in the caller's transaction. What is None stays as it was."""
        before = self.ruling(path)
        old = before or Folder(0, path, user, False, 0.0)
        new = replace(
            old,
            private=old.private if private is None else private,
            clock_offset_s=old.clock_offset_s if clock_offset_s is None else clock_offset_s,
        )
        if old.owner != user and (old.private or new != old):
            raise HereaboutsError(f"{path} was added by {old.owner}: add it as that user, with --user.")
        if not before or new != old:
            self.put(replace(new, path=path))
        if private and os.path.isdir(path):
            for inner in list(self.by_path.values()):
                if inner.owner == user and not inner.private and Path(inner.path).is_relative_to(path):
                    self.put(replace(inner, private=True))

    def carry_over(self, path: str, formerly: Folder) -> bool:
        """Gives a folder's settings to the name under which it has turned up. True if that made it private."""
        if not (ruling := self.ruling(path)):
            return False
        hidden = formerly.private and not ruling.private
        new = replace(ruling, owner=formerly.owner, private=True) if hidden else ruling
        if new.owner == formerly.owner and not new.clock_offset_s:
            new = replace(new, clock_offset_s=formerly.clock_offset_s)
        if new != ruling:
            self.put(replace(new, path=path))
        return hidden

    def put(self, new: Folder) -> None:
        """Stores a folder's settings, whoever owned it, and brings the files below it under them."""
        before = self.ruling(new.path)
        (folder_id,) = self._db.execute(
            """
            INSERT INTO folder (path, owner, private, clock_offset_s) VALUES (?, ?, ?, ?) ON CONFLICT (path)
            DO UPDATE SET owner = ?2, private = ?3, clock_offset_s = ?4 RETURNING id
            """,
            (os.fsencode(new.path), new.owner, new.private, new.clock_offset_s),
        ).fetchone()
        self.by_path[new.path] = replace(new, id=folder_id)
        self._hand_over(Path(new.path), before.id if before else folder_id, folder_id)

    def _hand_over(self, path: Path, old_id: int, new_id: int) -> None:
        """Who may see the files changes at once. Their facts follow, since tracks and neighbours may differ now."""
        files, values = files_at_or_under(path)
        self._db.execute(f"UPDATE file SET state = 'read' WHERE id IN ({files})", values)
        if old_id != new_id:
            moments = f"SELECT id FROM moment WHERE file_id IN ({files})"
            for table, column, ids in (
                ("file", "id", files),
                ("moment", "id", moments),
                ("name", "moment_id", moments),
            ):
                self._db.execute(
                    f"UPDATE {table} SET folder_id = ? WHERE +folder_id = ? AND {column} IN ({ids})",
                    (new_id, old_id, *values),
                )
