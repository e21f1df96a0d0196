"""Turning a published model into a built folder in the cache: once, and wholly or not at all."""

import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from hereabouts.core.errors import HereaboutsError
from hereabouts.core.folders import cache_folder, folder_from_environment
from hereabouts.core.progress import Progress, Step
from hereabouts.models.published import Published

MANIFEST = "sizes.json"


@dataclass(frozen=True, slots=True)
class Recipe:
    """`build(published, built)` fills a folder with at most `size_bytes`; `number` rises when its output changes."""

    model: Published
    build: Callable[[Path, Path], None]
    number: int
    size_bytes: int

    @property
    def folder(self) -> Path:
        return self._home / f"{self.model.revision[:8]}-{self.number}"

    @property
    def _home(self) -> Path:
        return cache_folder() / "models" / self.model.repository.replace("/", "--")

    def is_ready(self) -> bool:
        """Whether every built file is there at its full size."""
        try:
            sizes = json.loads((self.folder / MANIFEST).read_bytes())
            return all((self.folder / name).stat().st_size == size for name, size in sizes.items())
        except (OSError, ValueError):
            return False

    def ensure(self, progress: Progress) -> None:
        """Builds the folder unless it is ready. Of several processes, one builds and the others wait."""
        if self.is_ready():
            return
        try:
            self._home.mkdir(parents=True, exist_ok=True)
            with self._turn(progress):
                if not self.is_ready():
                    self._install(progress)
        except OSError as error:
            raise HereaboutsError(
                f"Could not set up the model in {self._home}: {error}. Fix that, or set HEREABOUTS_CACHE to a folder "
                f"that can be written and has {(self.model.size_bytes + self.size_bytes) / 1e9:.1f} GB free."
            ) from error

    @contextmanager
    def _turn(self, progress: Progress) -> Iterator[None]:
        from filelock import FileLock, Timeout

        lock = FileLock(self._home.with_name(f"{self._home.name}.lock"))
        try:
            lock.acquire(blocking=False)
        except Timeout:
            progress(Step("Waiting for another process to set up the model", 0, None))
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def _install(self, progress: Progress) -> None:
        unfinished = self._home / "unfinished"
        shutil.rmtree(unfinished, ignore_errors=True)
        published = self._local_files() or self._downloaded_files(progress)
        stage = "Preparing the model"
        progress(Step(stage, 0, 1))
        unfinished.mkdir()
        try:
            self.build(published, unfinished)
            _seal(unfinished)
            shutil.rmtree(self.folder, ignore_errors=True)
            unfinished.rename(self.folder)
        finally:
            shutil.rmtree(unfinished, ignore_errors=True)
        for leftover in [self._home / "download", *self._home.glob("????????-[0-9]*")]:
            if leftover != self.folder:
                shutil.rmtree(leftover, ignore_errors=True)
        progress(Step(stage, 1, 1))

    def _need_room(self, size_bytes: int) -> None:
        free = shutil.disk_usage(self._home).free
        if free < size_bytes:
            raise HereaboutsError(
                f"Setting up the model needs {size_bytes / 1e9:.1f} GB in {self._home}, and {free / 1e9:.1f} GB are "
                "free. Make room, or set HEREABOUTS_CACHE to a folder on another disk."
            )

    def _downloaded_files(self, progress: Progress) -> Path:
        from hereabouts.models.download import download, missing_bytes

        folder = self._home / "download"
        self._need_room(self.size_bytes + missing_bytes(self.model, folder))
        folder.mkdir(exist_ok=True)
        try:
            download(self.model, folder, progress)
        except OSError:  # A disk that has filled up gets its room back.
            shutil.rmtree(folder, ignore_errors=True)
            raise
        return folder

    def _local_files(self) -> Path | None:
        if not (local := folder_from_environment(self.model.variable)):
            return None
        self._need_room(self.size_bytes)
        for file in self.model.files:
            path = local / file.name
            if not (path.is_file() and file.is_at(path)):
                raise HereaboutsError(
                    f"{self.model.variable} names {local}, where {file.name} is "
                    f"{'incomplete or of another model' if path.is_file() else 'missing'}. Put that file of "
                    f"{self.model.repository} (revision {self.model.revision}) there, or unset the variable to "
                    "download it."
                )
        return local


def _seal(folder: Path) -> None:
    """Gets the files onto the disk before anything says that they are complete."""
    sizes = {}
    for path in folder.iterdir():
        with path.open("r+b") as file:
            os.fsync(file.fileno())
        sizes[path.name] = path.stat().st_size
    (folder / MANIFEST).write_text(json.dumps(sizes), encoding="utf-8")
