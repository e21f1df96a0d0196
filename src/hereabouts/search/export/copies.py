"""Hits as copies of their files in one folder."""

import os
import shutil
import sqlite3
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from hereabouts.core.answer import Hit
from hereabouts.core.progress import Progress, Step
from hereabouts.core.reports import Skipped
from hereabouts.store.catalog import Catalog
from hereabouts.store.ids import moments_called
from hereabouts.store.paths import joined
from hereabouts.store.snapshot import VISIBLE_FOLDERS

_STAGE = "Copying"
_LONGEST_STEM_BYTES = 230
"""Leaves room for a number and an ending within the 255 bytes that most drives allow a name."""


def copy_hits(
    catalog: Catalog, hits: Sequence[Hit], folder: Path, user: str, progress: Progress
) -> tuple[int, int, tuple[Skipped, ...]]:
    """Makes the folder and fills it. Returns how many hits and files were copied, and the files that were not.

    The halves of a Live Photo, or of a RAW and JPEG pair, get one stem, so that other tools pair them again.
    """
    folder.mkdir()
    with catalog.reading() as db:
        groups = {hit.path: [hit.path, *_other_halves(db, hit, user)] for hit in hits}
    stems, copied, skipped = _Stems(), set[Path](), []
    for done, sources in enumerate(groups.values()):
        progress(Step(_STAGE, done, len(groups)))
        stem = stems.take(sources[0].stem)
        for source in sources:
            target = folder / f"{stem}{source.suffix}"
            if reason := _copy(source, folder / f"{stems.take(stem)}{source.suffix}" if target.exists() else target):
                skipped.append(Skipped(source, reason))
            else:
                copied.add(source)
    progress(Step(_STAGE, len(groups), len(groups)))
    return sum(hit.path in copied for hit in hits), len(copied), tuple(skipped)


class _Stems:
    """Hands out stems that differ even on a drive that ignores case, and how accents are composed."""

    def __init__(self) -> None:
        self._taken: Counter[str] = Counter()

    def take(self, wanted: str) -> str:
        while len(os.fsencode(wanted)) > _LONGEST_STEM_BYTES:
            wanted = wanted[:-1]
        stem = wanted
        while self._taken[_folded(stem)]:
            self._taken[_folded(wanted)] += 1
            stem = f"{wanted}-{self._taken[_folded(wanted)]}"
        self._taken[_folded(stem)] = 1
        return stem


def _folded(stem: str) -> str:
    return unicodedata.normalize("NFD", stem).casefold()


def _other_halves(db: sqlite3.Connection, hit: Hit, user: str) -> list[Path]:
    """One file for each distinct content. They may lie beside another copy of the hit's file."""
    halves: dict[int, list[Path]] = {}
    for moment_id in moments_called(db, hit.id):
        rows = db.execute(
            f"""
            SELECT f.content_id, d.path, f.name FROM moment m JOIN file f ON f.main_id = m.file_id
            JOIN directory d ON d.id = f.directory_id WHERE m.id = ? AND +f.folder_id IN ({VISIBLE_FOLDERS})
            """,
            (moment_id, user),
        )
        for content_id, directory, name in rows:
            halves.setdefault(content_id, []).append(joined(directory, name))
    return sorted(max(copies, key=os.path.exists) for copies in halves.values())


def _copy(source: Path, target: Path) -> str | None:
    """The reason, if the source cannot be opened. Any later failure, such as a full drive, ends the export."""
    try:
        original = source.open("rb")
    except FileNotFoundError:
        return "it is offline: plug in its drive, and export again"
    except OSError as error:
        return f"it cannot be opened ({error.strerror})"
    with original, target.open("xb") as copy:
        shutil.copyfileobj(original, copy, 1 << 20)
        times = os.fstat(original.fileno())
    os.utime(target, ns=(times.st_atime_ns, times.st_mtime_ns))
    return None
