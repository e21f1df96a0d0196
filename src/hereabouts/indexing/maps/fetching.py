"""Carrying out a fetch plan. The maps are kept inside the library."""

import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from hereabouts.core.errors import HereaboutsError, UnreadableFileError
from hereabouts.core.progress import Progress, Step, silent
from hereabouts.core.record import Record
from hereabouts.indexing.maps.importing import FETCHED_FOLDER, MapReport, NoPlacesError, forget_maps, import_map
from hereabouts.indexing.maps.planning import FetchArea, FetchPlan, check_size
from hereabouts.store.catalog import Catalog

DAILY_BYTES = 10**9
"""The public servers' guideline. It is counted before compression, and so errs on their side."""
_DAY_S = 86_400


@dataclass(frozen=True, slots=True)
class FetchReport(Record):
    """What a fetch brought. The areas that came are kept even if others did not."""

    maps: tuple[MapReport, ...]
    failed: tuple[str, ...]
    """For each area that did not come, the cause and the remedy."""
    notes: tuple[str, ...] = ()


def fetch(
    catalog: Catalog,
    plan: FetchPlan,
    *,
    user: str,
    progress: Progress = silent,
    private: bool | None = None,
    sleep: Callable[[float], None] = time.sleep,
) -> FetchReport:
    """Send the plan's areas to its server, one at a time, and add the replies. Raises if every area fails."""
    from hereabouts.indexing.maps.overpass import Overpass, ServerError

    check_size(list(plan.areas))
    folder = catalog.folder / FETCHED_FOLDER
    folder.mkdir(exist_ok=True)
    try:
        lock = FileLock(catalog.folder / "fetch.lock").acquire(timeout=0)
    except Timeout:
        raise HereaboutsError("Another fetch is running for this library: wait until it has finished.") from None
    maps, failed, notes = [], [], []
    with lock:
        volume = _Volume(catalog, plan.server, progress)
        server = Overpass(plan.server, sleep, volume.count)
        for number, area in enumerate(plan.areas):
            partial = folder / "download.part"
            try:
                volume.count(0)
                server.download(area.box, partial)
                maps.append(_keep(catalog, area, partial, user, progress, plan.private if private is None else private))
            except NoPlacesError:
                notes.append(f"{area.label}: OpenStreetMap has nothing there.")
            except UnreadableFileError as error:
                failed.append(f"{area.label}: {error}.")
            except (ServerError, _VolumeError) as error:
                failed += [f"{area.label}: {error}", *(f"{a.label}: not asked for." for a in plan.areas[number + 1 :])]
                break
            finally:
                partial.unlink(missing_ok=True)
                volume.save()
    if failed and not maps:
        raise HereaboutsError(f"No map was fetched. {failed[0]}")
    return FetchReport(tuple(maps), tuple(failed), tuple(notes))


def _keep(catalog: Catalog, area: FetchArea, reply: Path, user: str, progress: Progress, private: bool) -> MapReport:
    """The reply gets a name of its own, so that a bad one never overwrites the last good map of the area."""
    path = reply.rename(reply.with_name(f"{area.south:.3f}_{area.west:.3f}_{uuid.uuid4().hex[:8]}.osm.gz"))
    try:
        report = import_map(catalog, path, user=user, progress=progress, private=private, bounds=area.box)
    except HereaboutsError:
        path.unlink()
        raise
    for spare in report.replaced if report.places else (path,):
        if spare.parent == path.parent:
            forget_maps(catalog, spare, user=user)
            spare.unlink(missing_ok=True)
    return report


class _VolumeError(HereaboutsError):
    pass


class _Volume:
    """What the library has downloaded from one server in the last day."""

    def __init__(self, catalog: Catalog, server: str, progress: Progress) -> None:
        self._catalog, self._server, self._progress = catalog, server, progress
        query = "SELECT total(bytes) FROM map_downloads WHERE server = ? AND at_s > ?"
        self._before = int(catalog.db.execute(query, (server, time.time() - _DAY_S)).fetchone()[0])
        self._received = self._saved = 0

    def count(self, size: int) -> None:
        self._received += size
        if self._before + self._received >= DAILY_BYTES:
            raise _VolumeError(
                f"{self._server} has sent this library {DAILY_BYTES // 10**9} GB within a day, its limit of fair use: "
                "fetch again tomorrow, or download an extract (.osm.pbf) and add that."
            )
        self._progress(Step("Fetching maps", self._received, None, "bytes"))

    def save(self) -> None:
        with self._catalog.transaction() as db:
            db.execute("DELETE FROM map_downloads WHERE at_s <= ?", (time.time() - _DAY_S,))
            row = (self._server, time.time(), self._received - self._saved)
            db.execute("INSERT INTO map_downloads (server, at_s, bytes) VALUES (?, ?, ?)", row)
        self._saved = self._received
