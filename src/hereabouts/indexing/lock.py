"""One `add`, `forget`, `check` or `restore` at a time. The system releases the lock of a process that dies."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from hereabouts.core.errors import HereaboutsError
from hereabouts.core.progress import Progress, Step, silent
from hereabouts.store.catalog import Catalog


@contextmanager
def indexing(catalog: Catalog, progress: Progress = silent) -> Iterator[None]:
    """Waits for its turn, and explains any failure of the library's disk. Questions never wait for this lock."""
    lock = _lock(catalog)
    try:
        while not _acquired(lock, timeout_s=1):
            progress(Step("Waiting for another run to finish", 0, None))
        with catalog.explained(), catalog.without_flushing():
            yield
    except OSError as error:
        if isinstance(error, BrokenPipeError):  # The caller's progress display, not the disk.
            raise
        raise HereaboutsError(
            f"{error.filename or catalog.folder} cannot be written to ({error.strerror or error}). "
            "Nothing is lost: make room on its disk, check its permissions, and run the command again."
        ) from error
    finally:
        lock.release()


def is_indexing(catalog: Catalog) -> bool:
    """Whether someone holds the lock now."""
    lock = _lock(catalog)
    try:
        return not _acquired(lock, timeout_s=0)
    except OSError:
        return False
    finally:
        lock.release()


def _lock(catalog: Catalog) -> FileLock:
    return FileLock(catalog.folder / "indexing.lock")


def _acquired(lock: FileLock, timeout_s: float) -> bool:
    try:
        lock.acquire(timeout=timeout_s)
    except Timeout:
        return False
    return True
