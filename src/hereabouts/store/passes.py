"""The bookkeeping of deep passes. It goes by content and version, so a pass resumes, and survives moves and copies."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hereabouts.store.paths import files_at_or_under
from hereabouts.store.snapshot import VISIBLE_FOLDERS


@dataclass(frozen=True, slots=True)
class DeepPass:
    """Slow work that follows thumbnails and embeddings. A new `version` has it done again."""

    name: str
    version: str
    wanted: str
    """SQL that says whether the file `f` needs the pass."""

    def waiting(self, db: sqlite3.Connection, paths: Sequence[Path]) -> list[tuple[int, float]]:
        """The unfinished content at or under the paths, newest first, each with the second at which to go on."""
        found: dict[int, tuple[float, float]] = {}
        for path in paths:
            files, values = files_at_or_under(path)
            rows = db.execute(
                f"""
                SELECT f.content_id, coalesce(p.resume_s, 0), coalesce(
                    (SELECT local_s FROM moment WHERE file_id = f.id ORDER BY start_s LIMIT 1), -1e99
                ) {self._unfinished} AND f.id IN ({files})
                """,
                (self.name, self.version, *values),
            )
            found.update({content_id: (resume_s, local_s) for content_id, resume_s, local_s in rows})
        return [(each, found[each][0]) for each in sorted(found, key=lambda each: found[each][1], reverse=True)]

    def count_waiting(self, db: sqlite3.Connection, user: str) -> int:
        """How much of the content that `user` may see is unfinished."""
        query = f"SELECT count(DISTINCT f.content_id) {self._unfinished} AND f.folder_id IN ({VISIBLE_FOLDERS})"
        return int(db.execute(query, (self.name, self.version, user)).fetchone()[0])

    def has_begun(self, db: sqlite3.Connection, content_id: int) -> bool:
        """Whether what is stored for the content comes from this version."""
        query = "SELECT 1 FROM pass WHERE content_id = ? AND name = ? AND version = ?"
        return db.execute(query, (content_id, self.name, self.version)).fetchone() is not None

    def record(
        self, db: sqlite3.Connection, content_id: int, *, resume_s: float | None = None, problem: str | None = None
    ) -> None:
        """Notes that the pass is over, or else where to go on. Call it in the transaction that stores the results."""
        db.execute("REPLACE INTO pass VALUES (?, ?, ?, ?, ?)", (content_id, self.name, self.version, resume_s, problem))

    @property
    def _unfinished(self) -> str:
        # A file without a moment is the other half of one, such as a Live Photo's movie.
        return f"""
            FROM file f LEFT JOIN pass p ON p.content_id = f.content_id AND p.name = ? AND p.version = ?
            WHERE {self.wanted} AND (p.name IS NULL OR p.resume_s IS NOT NULL)
            AND EXISTS (SELECT 1 FROM moment WHERE file_id = f.id)
        """
