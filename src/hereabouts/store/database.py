"""One SQLite file, used from any number of threads and processes."""

import sqlite3
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hereabouts.core.errors import HereaboutsError

# Writers commit every second or so. Only `forget` and large map imports hold the lock for longer.
_PATIENCE_MS = 300_000
_LOG_KEPT_BYTES = 64 << 20  # Else the write-ahead log stays as large as the largest transaction ever was.


class _Connection(sqlite3.Connection):
    """Unlike its base class it can be referred to weakly, and so ends with its thread."""

    writing = False


class Database:
    """Gives each thread its own connection, and turns the failures of storage into errors for people."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()
        self._connections: weakref.WeakSet[_Connection] = weakref.WeakSet()
        self._closed = False

    @property
    def db(self) -> _Connection:
        """The calling thread's connection. Outside `transaction` and `reading`, each statement stands alone."""
        if self._closed:
            raise HereaboutsError(f"The library in {self.path.parent} is closed: open it again.")
        connection: _Connection | None = getattr(self._local, "connection", None)
        if connection is None:
            with self.explained():
                connection = sqlite3.connect(
                    self.path, _PATIENCE_MS / 1000, isolation_level=None, check_same_thread=False, factory=_Connection
                )
                connection.execute("PRAGMA foreign_keys = ON")
                connection.execute(f"PRAGMA journal_size_limit = {_LOG_KEPT_BYTES}")
            self._local.connection = connection
            self._connections.add(connection)
        return connection

    @contextmanager
    def transaction(self, *, wait: bool = True) -> Iterator[sqlite3.Connection]:
        """Writes all or nothing. Inside another transaction it joins that one; inside `reading` it moves the view on.

        Without `wait`, it fails at once if someone else is writing.
        """
        db = self.db
        if db.writing:
            yield db
            return
        was_reading = db.in_transaction
        with self.explained():
            try:
                db.rollback()
                db.execute(f"PRAGMA busy_timeout = {_PATIENCE_MS if wait else 0}")
                db.execute("BEGIN IMMEDIATE")
                db.writing = True
                yield db
                db.commit()
            finally:
                db.writing = False
                db.rollback()
                db.execute(f"PRAGMA busy_timeout = {_PATIENCE_MS}")
                if was_reading:
                    db.execute("BEGIN")

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Sees one state of the library throughout, whatever others write meanwhile. It blocks nobody."""
        db = self.db
        if db.in_transaction:
            yield db
            return
        with self.explained():
            db.execute("BEGIN")
            try:
                yield db
            finally:
                db.rollback()

    @contextmanager
    def without_flushing(self) -> Iterator[None]:
        """For work that can be done again: a power cut may cost this thread's last commits, but damages nothing."""
        db = self.db
        db.execute("PRAGMA synchronous = NORMAL")
        try:
            yield
        finally:
            db.execute("PRAGMA synchronous = FULL")

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Names the cause and the remedy when the disk or the file is at fault. Faults of our own pass through."""
        try:
            yield
        except sqlite3.Error as error:
            folder = self.path.parent
            match getattr(error, "sqlite_errorcode", 0) & 0xFF:
                case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                    advice = "Its disk is full or failing. Nothing is lost: make room and run the command again."
                case sqlite3.SQLITE_BUSY:
                    advice = "Another program is writing to it: try again when that has finished."
                case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
                    advice = "Give yourself permission to write to that folder, or choose another with --library."
                case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                    advice = (
                        f"{self.path.name} is damaged: move the folder aside, add your media again "
                        "and restore your backup."
                    )
                case _:
                    raise
            raise HereaboutsError(f"The library in {folder} cannot be used ({error}). {advice}") from error

    def close(self) -> None:
        """Closes the connections of all threads."""
        self._closed = True
        for connection in list(self._connections):
            connection.close()
