"""The compiled gazetteer in the cache folder: made on first use, and made again if it is damaged."""

import os
import sqlite3
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from hereabouts.core.errors import HereaboutsError
from hereabouts.core.progress import Progress
from hereabouts.geo.gazetteer import sources

KEEP_OTHER_VERSIONS_S = 30 * 86400
"""Another install may still use its own file. Removing it at once would have the two rebuild in turn."""


class Database:
    """A read-only connection that any thread may use."""

    def __init__(self, folder: Path, progress: Progress) -> None:
        self.path = folder.absolute() / f"gazetteer-{sources.fingerprint()}.sqlite"
        self._progress = progress
        self._lock = threading.Lock()
        self._db: sqlite3.Connection | None = None
        self._opened_ns: int | None = None

    def rows(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        with self._lock:
            try:
                return self._query(sql, values)
            except sqlite3.DatabaseError:
                self.close()
                self._rebuild()
                return self._query(sql, values)

    def close(self) -> None:
        if self._db is not None:
            self._db.close()
            self._db = None

    def _query(self, sql: str, values: Sequence[object]) -> list[Any]:
        if self._db is None:
            self._opened_ns = self._written_ns()
            # The file is only ever replaced whole, so SQLite need not lock it.
            self._db = sqlite3.connect(f"{self.path.as_uri()}?mode=ro&immutable=1", uri=True, check_same_thread=False)
        return self._db.execute(sql, values).fetchall()

    def _rebuild(self) -> None:
        from filelock import FileLock

        from hereabouts.geo.gazetteer.build import build

        folder, draft = self.path.parent, self.path.with_suffix(".draft")
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with FileLock(folder / "gazetteer.lock"):
                # Another process may have built it while this one waited.
                if self._written_ns() not in (None, self._opened_ns):
                    return
                try:
                    draft.unlink(missing_ok=True)
                    build(draft, self._progress)
                    draft.replace(self.path)
                finally:
                    draft.unlink(missing_ok=True)
                self._remove_old_versions()
        except (OSError, sqlite3.OperationalError) as error:
            raise HereaboutsError(
                f"Cannot write the list of place names to {folder}: {error}. "
                "Make room there, or set HEREABOUTS_CACHE to a folder that you can write to."
            ) from error

    def _written_ns(self) -> int | None:
        return self.path.stat().st_mtime_ns if os.path.exists(self.path) else None

    def _remove_old_versions(self) -> None:
        for other in self.path.parent.glob("gazetteer-*"):
            # Windows refuses to remove a file that is open.
            with suppress(OSError):
                if time.time() - other.stat().st_mtime > KEEP_OTHER_VERSIONS_S:
                    other.unlink()
