"""Which areas a fetch would ask for. Nothing here touches the network."""

import math
import os
from dataclasses import dataclass
from itertools import pairwise
from urllib.parse import urlsplit

import numpy as np

from hereabouts.core.context import LatLon
from hereabouts.core.errors import HereaboutsError, UsageError
from hereabouts.core.place import Place
from hereabouts.core.record import Record
from hereabouts.geo.gazetteer import gazetteer
from hereabouts.geo.names import name_key
from hereabouts.geo.plane import distance_m
from hereabouts.store.catalog import Catalog
from hereabouts.store.maps import Maps
from hereabouts.store.maps.box import Box
from hereabouts.store.maps.own import check_circle

PUBLIC_SERVER = "https://overpass-api.de/api/interpreter"
SERVER_VARIABLE = "HEREABOUTS_OVERPASS"

MAX_KM2 = 100.0
"""The most that one fetch asks for. Of a dense city, much more would pass the public server's gigabyte a day."""
MAX_REQUESTS = 25
MAX_RADIUS_M = 4500.0
"""The largest square that stays under `MAX_KM2` once it is rounded outwards."""
DEFAULT_RADIUS_M = 1000.0

CELLS_PER_DEGREE = 100
"""A position leaves only as its cell of a fixed grid, about a kilometre across. Finer would tell more."""
BLOCK_CELLS = 4
"""One request spans at most this many cells each way. More would risk the server's time and memory limits."""
MARGIN_DEG = 0.002
"""For what is seen from a cell's edge. It is always added, so it says nothing of where in the cell a photo lies."""

_EXTRACT_INSTEAD = "download an extract (.osm.pbf) and add that"


@dataclass(frozen=True, slots=True)
class FetchArea(Record):
    """One request. Only the four sides are sent; the label stays here."""

    label: str
    south: float
    west: float
    north: float
    east: float
    km2: float

    @property
    def box(self) -> Box:
        """Its sides. It never crosses the date line."""
        return Box(self.south, self.west, self.north, self.east)


@dataclass(frozen=True, slots=True)
class FetchPlan(Record):
    """All that a fetch will send, and to whom."""

    server: str
    areas: tuple[FetchArea, ...]
    notes: tuple[str, ...] = ()
    private: bool = False
    """Whether the maps will be private, because they would show where private photos were taken."""


def plan_area(
    name: str | None = None, *, at: LatLon | None = None, radius_m: float | None = None, server: str | None = None
) -> FetchPlan:
    """The plan for a town of the gazetteer ("Lund", "Paris, Texas"), or without a name for the ground around `at`.

    With both, `at` chooses among towns of that name.
    """
    server = _checked_server(server)
    check_circle(at or (0, 0), DEFAULT_RADIUS_M if radius_m is None else radius_m)
    if radius_m and radius_m > MAX_RADIUS_M:
        raise UsageError(f"A fetch reaches at most {MAX_RADIUS_M:,.0f} m: give less, or {_EXTRACT_INSTEAD}.")
    notes = []
    if name:
        town, *namesakes = _towns(name, at)
        label, at = _label(town), (town.lat, town.lon)
        if namesakes:
            notes.append(f"Others of that name: {'; '.join(map(_label, namesakes[:3]))}.")
        if radius_m is None and town.radius_m > MAX_RADIUS_M:
            notes.append(f"Only the centre of {town.name} fits in {MAX_KM2:.0f} km². For all, {_EXTRACT_INSTEAD}.")
        radius_m = radius_m or min(max(town.radius_m, DEFAULT_RADIUS_M), MAX_RADIUS_M)
    elif at:
        label = f"around {at[0]:.2f}, {at[1]:.2f}"
    else:
        raise UsageError("There is no area to fetch: give a town's name or a position.")
    areas = [_area(label, *cells, margin_deg=0) for cells in _tiles(Box.around(*at, radius_m or DEFAULT_RADIUS_M))]
    check_size(areas)
    return FetchPlan(server, tuple(areas), tuple(notes))


def plan_photos(catalog: Catalog, *, user: str, server: str | None = None, refresh: bool = False) -> FetchPlan:
    """The plan for the ground around the user's photos, busiest first. Only `refresh` asks again for mapped ground."""
    server = _checked_server(server)
    snapshot, maps = catalog.snapshot(user), Maps(catalog, user)
    positions = np.column_stack((snapshot.lat, snapshot.lon))[~np.isnan(snapshot.lat)]
    last_cell = np.array([90, 180]) * CELLS_PER_DEGREE - 1
    cells = np.minimum(np.floor(positions * CELLS_PER_DEGREE), last_cell).astype(int)
    blocks: dict[tuple[int, int], list[tuple[int, int, int]]] = {}
    _, cell_of, counts = np.unique(cells @ (360 * CELLS_PER_DEGREE, 1), return_index=True, return_counts=True)
    for (row, column), count in zip(cells[cell_of].tolist(), counts.tolist(), strict=True):
        if refresh or not maps.maps_all_of(_box(row, column, row + 1, column + 1, 0)):
            blocks.setdefault((row // BLOCK_CELLS, column // BLOCK_CELLS), []).append((row, column, count))

    areas: list[FetchArea] = []
    for block in sorted(blocks.values(), key=lambda block: -sum(count for _, _, count in block))[:MAX_REQUESTS]:
        rows, columns, photos = zip(*block, strict=True)
        town = gazetteer().nearest_town(rows[0] / CELLS_PER_DEGREE, columns[0] / CELLS_PER_DEGREE)
        label = f"{sum(photos):,} {'photo' if sum(photos) == 1 else 'photos'}" + (f" near {town.name}" if town else "")
        area = _area(label, min(rows), min(columns), max(rows) + 1, max(columns) + 1, margin_deg=MARGIN_DEG)
        if area.km2 + sum(other.km2 for other in areas) > MAX_KM2:
            break
        areas.append(area)

    notes = []
    if not len(positions):
        notes.append("No photo has a position, so there is nothing to fetch.")
    elif not blocks:
        notes.append("The library's maps already cover every photo.")
    elif left := len(blocks) - len(areas):
        notes.append(f"Areas with fewer photos ({left:,}) are past the limit of one fetch: fetch again for the next.")
    has_private = catalog.db.execute("SELECT 1 FROM folder WHERE private AND owner = ?", (user,)).fetchone()
    return FetchPlan(server, tuple(areas), tuple(notes), private=has_private is not None)


def check_size(areas: list[FetchArea]) -> None:
    """Refuse more than one fetch may ask for."""
    km2 = sum(area.box.km2 for area in areas)
    if km2 > MAX_KM2 or len(areas) > MAX_REQUESTS:
        raise UsageError(
            f"That is {km2:,.0f} km² in {len(areas)} requests, and a fetch takes at most {MAX_KM2:.0f} km² in "
            f"{MAX_REQUESTS}: give a smaller radius, or {_EXTRACT_INSTEAD}."
        )


def _checked_server(server: str | None) -> str:
    server = server or os.environ.get(SERVER_VARIABLE) or PUBLIC_SERVER
    try:
        parts = urlsplit(server)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not parts.username
    except ValueError:
        usable = False
    if not usable:
        raise UsageError(f"{server!r} is not a server's address: give one like {PUBLIC_SERVER}.")
    return server


def _towns(name: str, at: LatLon | None) -> list[Place]:
    """The towns of that name, the likeliest first."""
    for town, within in ((name, ""), name.partition(",")[::2]):
        matches = gazetteer().named([name_key(town)]).get(name_key(town), [])
        places = [match.place for match in matches if name_key(within) in name_key(match.place.address or "")]
        if towns := [place for place in places if "town" in (place.kind, *place.kinds)]:
            if places[0] not in towns and places[0].population > 100 * towns[0].population:
                raise _too_large(places[0])  # "Texas" does not mean the village in Queensland.
            return sorted(towns, key=lambda t: float(distance_m(*at, t.lat, t.lon))) if at else towns
        if places:
            raise _too_large(places[0])
    offered = "; ".join(_label(match.place) for match in gazetteer().similar(name.partition(",")[0])[:3])
    remedy = f"did you mean {offered}?" if offered else "give a position and a radius instead."
    raise HereaboutsError(f"No town is named {name!r}: {remedy}")


def _too_large(place: Place) -> HereaboutsError:
    return HereaboutsError(f"{place.name} is a {place.kind}, too large to fetch: name a town, or {_EXTRACT_INSTEAD}.")


def _label(place: Place) -> str:
    return ", ".join(filter(None, (place.name, place.address)))


def _tiles(box: Box) -> list[tuple[int, int, int, int]]:
    """The box rounded out to the grid and cut into requests, in cells."""
    half_turn = 180 * CELLS_PER_DEGREE
    south, west = (math.floor(side * CELLS_PER_DEGREE) for side in box[:2])
    north, east = (math.ceil(side * CELLS_PER_DEGREE) for side in box[2:])
    spans = [(west, east)] if east <= half_turn else [(west, half_turn), (-half_turn, east - 2 * half_turn)]
    # Cells narrow towards the poles, so a request there spans more of them.
    across = round(BLOCK_CELLS / max(math.cos(math.radians(box.south)), 0.001))
    return [
        (low, left, high, right)
        for low, high in _cuts(south, north, BLOCK_CELLS)
        for span in spans
        for left, right in _cuts(*span, across)
    ]


def _cuts(start: int, end: int, longest: int) -> list[tuple[int, int]]:
    return list(pairwise(np.linspace(start, end, math.ceil((end - start) / longest) + 1).round().astype(int).tolist()))


def _box(south: int, west: int, north: int, east: int, margin_deg: float) -> Box:
    sides = np.array([south, west, north, east]) / CELLS_PER_DEGREE + np.array([-1, -1, 1, 1]) * margin_deg
    return Box(*sides.clip((-90, -180, -90, -180), (90, 180, 90, 180)).round(3).tolist())


def _area(label: str, south: int, west: int, north: int, east: int, margin_deg: float) -> FetchArea:
    box = _box(south, west, north, east, margin_deg)
    return FetchArea(label, *box, round(box.km2, 2))
