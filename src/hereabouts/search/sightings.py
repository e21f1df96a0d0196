"""Which moments show which places, remembered for as long as the library and the maps stay the same."""

from collections.abc import Iterable

import numpy as np

from hereabouts.core.place import Place
from hereabouts.geo import sight
from hereabouts.geo.measures import distances_to_points_m
from hereabouts.geo.plane import Flags, Rows, rows_in_boxes
from hereabouts.geo.shapes import circle_round
from hereabouts.search.atlas import Atlas, merged
from hereabouts.search.operator import Matches
from hereabouts.store.maps import Maps
from hereabouts.store.snapshot import Snapshot

SPHERE_DEG = 360.0

REMEMBERED_PLACES = 50_000
"""Past this many, all are forgotten, so that a server's memory stays bounded."""
_WHOLE_BELOW = 2_000
_WHOLE_FROM_SHARE = 0.25
"""In a small library, or for this share of a large one, every moment is judged, so that the result can be kept."""


class Sightings:
    """One user's."""

    def __init__(self, snapshot: Snapshot, maps: Maps) -> None:
        self._snapshot, self._maps_version = snapshot, maps.version
        self._known: dict[Place, Matches] = {}

    def holds_for(self, snapshot: Snapshot, maps: Maps) -> bool:
        """Whether what it remembers is still true."""
        return snapshot is self._snapshot and maps.version == self._maps_version

    def of(self, places: Iterable[Place], rows: Rows, atlas: Atlas) -> dict[Place, Matches]:
        """For each place, those of some rows that show it, with the chance that they do."""
        if len(self._known) > REMEMBERED_PLACES:
            self._known = {}
        known, size = self._known, self._snapshot.size
        places = list(places)
        found = {place: Matches.plain(_taken_in(place, rows, atlas)) for place in places if is_ground(place)}
        if missing := [place for place in places if place not in found and place not in known]:
            if size < _WHOLE_BELOW or len(rows) >= _WHOLE_FROM_SHARE * size:
                known.update(_views(missing, np.arange(size), atlas))
            else:
                found.update(_views(missing, rows, atlas))
        for place in places:
            if place not in found:
                found[place] = known[place] if len(rows) == size else known[place].among(rows)
        return found


def is_ground(place: Place) -> bool:
    """Whether a place is shown by being in it: a town, region or country, or somebody's own spot."""
    return place.source != "map" or not place.kinds.isdisjoint(("settlement", "boundary"))


def is_aimed(snapshot: Snapshot, rows: Rows) -> Flags:
    """Which moments are known to have faced somewhere, or everywhere."""
    return np.asarray(~np.isnan(snapshot.heading_deg[rows]) | (snapshot.fov_deg[rows] >= SPHERE_DEG))


def _taken_in(place: Place, rows: Rows, atlas: Atlas) -> Rows:
    if place.source == "gazetteer":
        return rows[atlas.holds_rows(place, rows)]
    lat, lon = atlas.snapshot.lat, atlas.snapshot.lon
    nearby = rows[circle_round(place).rows(lat[rows], lon[rows])]
    return nearby[distances_to_points_m(place, lat[nearby], lon[nearby]) == 0] if place.outline else nearby


def _views(places: list[Place], rows: Rows, atlas: Atlas) -> dict[Place, Matches]:
    shot = atlas.snapshot
    nearby = rows_in_boxes([sight.sight_circle(place) for place in places], shot.lat[rows], shot.lon[rows])
    in_view = [place for place, close in zip(places, nearby, strict=True) if is_aimed(shot, rows[close]).any()]
    circles = merged([circle for place in in_view if (circle := sight.obstacle_circle(place))])
    obstacles = [building for circle in circles for building in atlas.maps.around(*circle, "building")]
    rows = rows[np.unique(np.concatenate(nearby))]
    cameras = (column[rows] for column in (shot.lat, shot.lon, shot.heading_deg, shot.fov_deg, shot.accuracy_m))
    views = {}
    for place, (seeing, chances) in zip(places, sight.sightings(places, obstacles, *cameras), strict=True):
        order = np.argsort(seeing)
        views[place] = Matches(rows[seeing[order]], chances[order]).only(chances[order] >= sight.SHOWS)
    return views
