"""Adding a map file to the library, and forgetting it."""

import hashlib
import math
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from hereabouts.core.collector import without_cycle_collection
from hereabouts.core.errors import UnreadableFileError
from hereabouts.core.progress import Progress, Step, silent
from hereabouts.core.record import Record
from hereabouts.geo.plane import distance_m
from hereabouts.store.catalog import Catalog
from hereabouts.store.maps import writes
from hereabouts.store.maps.box import Box
from hereabouts.store.maps.registry import Origin, StoredMap, all_maps

FETCHED_FOLDER = "maps"
"""Inside the library."""
REPORT_EVERY = 10_000
REMOTE_KM = 15.0
"""A plan further than this from any town is checked for swapped axes. Less would doubt more real sites."""


class NoPlacesError(UnreadableFileError):
    """The file is a sound map of nothing."""


@dataclass(frozen=True, slots=True)
class MapReport(Record):
    """What adding one map did. The counts are of this file, and zero if it was not read."""

    path: Path
    outcome: Literal["added", "replaced", "unchanged", "older"]
    """`replaced`: it took the place of other maps. `older`: the library has a newer map of the same ground."""
    places: int = 0
    named: int = 0
    buildings: int = 0
    streets: int = 0
    replaced: tuple[Path, ...] = ()
    notes: tuple[str, ...] = ()


def import_map(
    catalog: Catalog,
    path: Path,
    *,
    user: str,
    progress: Progress = silent,
    private: bool | None = None,
    bounds: Box | None = None,
) -> MapReport:
    """Add an OpenStreetMap extract or a GeoJSON file, wholly or not at all. Call it outside any transaction.

    Without `private`, a file keeps the setting that it had, and a new one is shared. `bounds` overrides the file's.
    """
    path = Path(path).resolve()
    with writes.writing(catalog):
        own = [stored for stored in all_maps(catalog.db) if stored.origin.owner == user]
        before = next((stored for stored in own if stored.origin.path == path), None)
        origin = _origin(path, user, bool(before and before.origin.private) if private is None else private, before)
        if same := _same_file(origin, [before] if before else own):
            if same.origin != origin and (same is before or not same.origin.path.exists()):
                writes.move(catalog, same.id, origin)
            return MapReport(path, "unchanged")
        with without_cycle_collection():
            return _import(catalog, origin, before, bounds, progress)


def forget_maps(catalog: Catalog, path: Path, *, user: str) -> tuple[Path, ...]:
    """Forget the user's maps at or under the path, and say which they were. Only a fetched map's file is deleted."""
    path = Path(path).resolve()
    with writes.writing(catalog):
        maps = [m for m in all_maps(catalog.db) if m.origin.owner == user and m.origin.path.is_relative_to(path)]
        writes.drop(catalog, [stored.id for stored in maps])
        forgotten = tuple(stored.origin.path for stored in maps)
        for file in forgotten:
            if file.is_relative_to((catalog.folder / FETCHED_FOLDER).resolve()):
                file.unlink(missing_ok=True)
    return forgotten


def _origin(path: Path, user: str, private: bool, before: StoredMap | None) -> Origin:
    try:
        status = path.stat()
        if before and (before.origin.size, before.origin.modified_ns) == (status.st_size, status.st_mtime_ns):
            return replace(before.origin, private=private)
        with path.open("rb") as stream:
            digest = hashlib.file_digest(stream, "sha256").digest()
    except OSError as error:
        raise UnreadableFileError(f"cannot be opened ({error.strerror}): check the path and its permissions") from error
    if not status.st_size:
        raise UnreadableFileError("the file is empty: download or export it again")
    return Origin(path, user, private, status.st_size, status.st_mtime_ns, digest)


def _same_file(origin: Origin, maps: list[StoredMap]) -> StoredMap | None:
    return next((m for m in maps if (m.origin.digest, m.origin.private) == (origin.digest, origin.private)), None)


def _import(
    catalog: Catalog, origin: Origin, before: StoredMap | None, bounds: Box | None, progress: Progress
) -> MapReport:
    # osmium and shapely load only when a map is really read.
    from hereabouts.indexing.maps import overlap
    from hereabouts.indexing.maps.assembly import Assembly
    from hereabouts.media.map_files import read_map

    file = read_map(origin.path)
    with tempfile.TemporaryFile(dir=catalog.folder) as spool:
        assembly = Assembly(spool, file.left_out)
        for count, feature in enumerate(file.features):
            assembly.add(feature)
            if count % REPORT_EVERY == 0:
                progress(Step("Reading the map", assembly.size, None, "places"))
        draft = writes.Draft(catalog, origin, file.is_extract, file.as_of)
        places = named = 0
        for entries in assembly.batches():
            draft.add(entries)
            places += len(entries)
            named += sum(entry.name is not None for entry in entries)
            progress(Step("Storing the map", min(places, assembly.size), assembly.size + 1, "places"))
    if not places:
        raise NoPlacesError(
            "it holds no places: a feature needs a shape, and a name, an address or a kind such as building=yes"
        )
    stored = draft.index(bounds or (Box.between(*file.bounds) if file.bounds else None))
    others = [m for m in all_maps(catalog.db) if m.state == "ready" and m != before]
    changes = writes.Changes(dropped=[before.id] if before else [])
    overlap.settle(catalog.db, stored, others, changes)
    draft.publish(changes)
    progress(Step("Storing the map", assembly.size + 1, assembly.size + 1, "places"))

    notes = [f"Features that {reason} were left out: {count:,}." for reason, count in file.left_out.items()]
    if not file.is_extract:
        notes += _doubts_about_axes(stored.bounds)
    if stored.id in changes.replaced:
        newer = next(m.origin.path for m in others if m.id == changes.replaced[stored.id])
        return MapReport(origin.path, "older", notes=(f"{newer} is a newer map of the same ground, and stays.",))
    replaced = [m.origin.path for m in (before, *others) if m and (m is before or m.id in changes.replaced)]
    kinds = draft.kind_counts()
    outcome: Literal["added", "replaced"] = "replaced" if replaced else "added"
    return MapReport(
        origin.path, outcome, places, named, kinds["building"], kinds["street"], tuple(replaced), tuple(notes)
    )


def _doubts_about_axes(bounds: Box) -> list[str]:
    """Swapped axes often still make a valid position. Only where it lies can give them away."""
    from hereabouts.geo.gazetteer import gazetteer

    def km_from_town(lat: float, lon: float) -> tuple[float, str | None]:
        town = gazetteer().nearest_town(lat, lon)
        return (float(distance_m(lat, lon, town.lat, town.lon)) / 1000, town.name) if town else (math.inf, None)

    lat, lon = (bounds.south + bounds.north) / 2, (bounds.west + bounds.east) / 2
    if abs(lon) > 90 or km_from_town(lat, lon)[0] < REMOTE_KM:
        return []
    km, town = km_from_town(lon, lat)
    doubt = (
        f"The plan lies far from any town, at {lat:.2f}, {lon:.2f}. If it shows a site near {town}, its axes are "
        "swapped: export it again with longitude first."
    )
    return [doubt] if km < REMOTE_KM else []
