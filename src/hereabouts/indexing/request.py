"""The paths given to `add`, checked and sorted before anything is changed."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from hereabouts.core.errors import HereaboutsError, UsageError
from hereabouts.core.reports import Skipped
from hereabouts.media.formats import classify
from hereabouts.media.sidecars import match_sidecars
from hereabouts.store.catalog import Catalog
from hereabouts.store.paths import canonical, file_at, files_at_or_under, path_list

_REMEDIES = (
    ((".xlsx", ".xls", ".ods", ".numbers", ".txt"), "if it lists positions, save it as CSV"),
    ((".fit", ".tcx", ".nmea"), "export the track as GPX"),
    ((".kml", ".kmz", ".shp", ".gpkg"), "export it as GeoJSON, or as GPX if it is a track"),
    ((".zip", ".tgz", ".tar.gz", ".7z"), "unpack it, and add the folder"),
)


@dataclass
class Request:
    """What is to be added. A path that lies in one of the folders is not listed again."""

    named: list[Path] = field(default_factory=list)
    """Every folder and file as it was named, outermost first."""
    folders: list[Path] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    maps: list[Path] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)

    @property
    def paths(self) -> list[Path]:
        """The folders and the single files."""
        return self.folders + self.files

    def covers(self, path: Path) -> bool:
        """Whether a path is one of those named, or lies below one."""
        return not self._named.isdisjoint((path, *path.parents))

    @cached_property
    def _named(self) -> set[Path]:
        return set(self.named)


def sort_paths(catalog: Catalog, paths: Iterable[str | Path]) -> Request:
    """Raises an error for a path that neither exists nor was ever added."""
    request, folders, sidecars = Request(), set[Path](), []
    for path in sorted(set(map(canonical, path_list(paths)))):
        if path == catalog.folder:
            raise UsageError(f"{path} is the library's own folder: keep the library apart, with --library.")
        kind = classify(path.name)
        exists = os.path.lexists(path)
        if not exists and not _is_known(catalog, path):
            raise HereaboutsError(f"{path} does not exist: check the spelling, and that its drive is plugged in.")
        is_folder = os.path.isdir(path) if exists else file_at(catalog.db, path) is None
        if is_folder or kind in ("photo", "raw", "video", "track", "table"):
            request.named.append(path)
            if folders.isdisjoint(path.parents):
                (request.folders if is_folder else request.files).append(path)
            if is_folder:
                folders.add(path)
        elif kind == "map":
            request.maps.append(path)
        elif kind == "sidecar":
            sidecars += [path] if folders.isdisjoint(path.parents) else []
        else:
            remedy = next((f": {text}" for endings, text in _REMEDIES if path.name.lower().endswith(endings)), "")
            request.skipped.append(Skipped(path, f"it is not a photo, video, map, GPX track or CSV table{remedy}"))
    _sort_sidecars(request, sidecars)
    return request


def _is_known(catalog: Catalog, path: Path) -> bool:
    return catalog.db.execute(*files_at_or_under(path)).fetchone() is not None


def _sort_sidecars(request: Request, sidecars: list[Path]) -> None:
    """A sidecar is read with its picture. JSON that is no picture's sidecar may be a map."""
    for directory in {path.parent for path in sidecars}:
        names = {path.name for path in sidecars if path.parent == directory}
        pictures = [path.name for path in request.files if path.parent == directory]
        matches, unmatched = match_sidecars([*names, *pictures])
        for name in sorted(names.difference(*matches.values())):
            if name.lower().endswith(".json") and name not in unmatched:
                request.maps.append(directory / name)
            else:
                request.skipped.append(Skipped(directory / name, "it is a sidecar: add its photo or video instead"))
