"""Where an export or a backup may go, and how it gets there without harm to what is there already."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hereabouts.core.errors import HereaboutsError, UsageError
from hereabouts.core.exports import Format
from hereabouts.store.catalog import Catalog
from hereabouts.store.paths import canonical

_FORMATS: dict[str, Format] = {".csv": "csv", ".geojson": "geojson", ".json": "geojson"}


def format_of(to: str | Path) -> Format:
    """What a destination's name asks for. A mistyped `hits.cvs` must not start copying gigabytes."""
    suffix = Path(to).suffix.lower()
    if str(to).endswith(("/", os.sep)) or not suffix[1:2].isalpha() or os.path.isdir(canonical(to)):
        return "copies"
    if suffix not in _FORMATS:
        raise UsageError(f"Hits cannot be written as {suffix}: name a .csv or .geojson file, or end a folder with /.")
    return _FORMATS[suffix]


def check_file(catalog: Catalog, to: str | Path, *, overwrite: bool) -> Path:
    """The real path of a file that may be written."""
    path = _checked(catalog, to)
    if os.path.lexists(path) and not os.path.isfile(path):
        raise HereaboutsError(f"{path} is not a plain file: give the name of a file to write.")
    if os.path.lexists(path) and not overwrite:
        raise HereaboutsError(f"{path} exists, and was left alone: choose another name, or give --overwrite.")
    return path


def check_folder(catalog: Catalog, to: str | Path) -> Path:
    """The real path of a new or empty folder that may be filled."""
    path = _checked(catalog, to)
    with _explained(path):
        if os.path.lexists(path) and not (path.is_dir() and all(name.startswith(".") for name in os.listdir(path))):
            raise HereaboutsError(f"{path} is not a new or empty folder, and was left alone: name one that is.")
    return path


@contextmanager
def drafted(path: Path) -> Iterator[Path]:
    """A hidden path on the same drive, at which to make the file or folder. It becomes `path` if all goes well."""
    with _explained(path):
        # A folder that exists may be a drive's root or somebody's working directory, so it is filled, not replaced.
        fill = path.is_dir()
        workshop = Path(tempfile.mkdtemp(prefix=".hereabouts-export-", dir=path if fill else path.parent))
        try:
            draft = workshop / "draft"
            yield draft
            for made, final in [(each, path / each.name) for each in draft.iterdir()] if fill else [(draft, path)]:
                made.replace(final)
        finally:
            shutil.rmtree(workshop, ignore_errors=True)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise HereaboutsError(f"{path} cannot be written ({error.strerror}): choose another place.") from error


def _checked(catalog: Catalog, to: str | Path) -> Path:
    path = Path(os.path.realpath(canonical(to)))
    if folder := _media_folder_of(catalog, path):
        raise HereaboutsError(
            f"{path} is in the media folder {folder}, which is never written to: choose a place outside it."
        )
    if not os.path.isdir(path.parent):
        raise HereaboutsError(f"There is no folder {path.parent}: make it, or check that its drive is plugged in.")
    return path


def _media_folder_of(catalog: Catalog, path: Path) -> Path | None:
    """An added folder above the path, a linked folder in one, or the folder of a picture that was added by itself."""
    with catalog.reading() as db:
        added = {Path(os.fsdecode(row[0])) for row in db.execute("SELECT path FROM folder")}
        linked = [Path(os.fsdecode(row[0])) for row in db.execute("SELECT path FROM directory WHERE mounted")]
        holding = db.execute(
            """
            SELECT path FROM directory d WHERE EXISTS
            (SELECT 1 FROM file WHERE directory_id = d.id AND kind IN ('photo', 'raw', 'video'))
            """
        )
        beside = [Path(os.fsdecode(row[0])) for row in holding]
    trees = added | {Path(os.path.realpath(link)) for link in linked if not added.isdisjoint(link.parents)}
    suspects = [(tree, above) for tree in trees for above in (path, *path.parents) if _may_be(tree, above)]
    suspects += [(folder, path.parent) for folder in beside if _may_be(folder, path.parent)]
    for folder, candidate in suspects:
        with suppress(OSError):
            if folder == candidate or folder.samefile(candidate):
                return folder
    return None


def _may_be(one: Path, other: Path) -> bool:
    """Only the drive knows whether case matters. Asking it about every folder would wake each sleeping NAS."""
    return one.name.casefold() == other.name.casefold()
