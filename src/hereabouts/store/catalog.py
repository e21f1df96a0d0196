"""The catalog: a library's one source of truth, and the way to the data derived from it."""

import threading
from pathlib import Path

from hereabouts.core.context import LOCAL_USER
from hereabouts.core.errors import HereaboutsError
from hereabouts.store.columns import Columns, load_columns, revision_of
from hereabouts.store.database import Database
from hereabouts.store.schema import migrate
from hereabouts.store.snapshot import Snapshot
from hereabouts.store.vectors import VectorFile

CATALOG_NAME = "catalog.sqlite"

_SNAPSHOTS_KEPT = 32  # One for each user asking at a time; each may hold a copy of the columns.


class Catalog(Database):
    """The library in `folder`, made if there is none. Any thread may use it."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder).expanduser().resolve()
        super().__init__(self.folder / CATALOG_NAME)
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise HereaboutsError(
                f"The library folder {self.folder} cannot be made ({error.strerror}): choose another with --library."
            ) from error
        try:
            migrate(self)
        except BaseException:
            super().close()
            raise
        self.vectors = VectorFile(self)
        self._lock = threading.Lock()
        self._columns: Columns | None = None
        self._snapshots: dict[str, Snapshot] = {}

    def snapshot(self, user: str = LOCAL_USER) -> Snapshot:
        """What `user` may see now. It is the same object until a moment changes.

        Take and use it inside `reading()` if another process may be removing moments.
        """
        with self._lock, self.reading() as db:
            if self._columns is None or self._columns.revision != revision_of(db):
                self._columns = load_columns(self, self._columns)
                self._snapshots = {}
            if user not in self._snapshots:
                if len(self._snapshots) >= _SNAPSHOTS_KEPT:
                    del self._snapshots[next(iter(self._snapshots))]
                self._snapshots[user] = Snapshot(self, self._columns, self.vectors, user)
            return self._snapshots[user]

    def drop_snapshots(self) -> None:
        """Lets go of the mapped files, so that the next snapshot reads and verifies them afresh."""
        with self._lock:
            self._columns, self._snapshots = None, {}
            self.vectors.unmap()

    def close(self) -> None:
        """Closes the library for all threads."""
        self.drop_snapshots()
        super().close()
