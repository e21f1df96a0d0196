"""Where operators read places from: the maps and the gazetteer, never more of them than the question needs."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from hereabouts.core.context import Context, LatLon
from hereabouts.core.place import Place
from hereabouts.geo.gazetteer import Gazetteer
from hereabouts.geo.plane import EARTH_RADIUS_M, Circle, Flags, Floats, Rows, enclosing
from hereabouts.geo.shapes import circle_round
from hereabouts.search.operator import Kinds, Source
from hereabouts.search.salience import salience
from hereabouts.store.maps import Maps
from hereabouts.store.snapshot import Snapshot

AREA_KINDS = ("town", "city", "region", "country")
"""The kinds that the gazetteer knows, so that they need no map."""

MOST_PLACES = 10_000
"""How many places of a kind one question reads. More would answer for larger maps whole, and more slowly."""
_FEW_PLACES = 300
"""A kind this rare is read whole, which is quicker than looking round each of many photos."""
_CELL_M = 500.0
"""Circles this close share one read of the map: wider cells take fewer reads, and more that is not wanted."""
_SAMPLE = 10_000
"""Enough moments to tell where most of a library is."""
_TOWN_CELL_M = 1000.0
"""Photos this close are taken to be near the same town."""


class Atlas:
    """The places in the world of one question."""

    def __init__(self, snapshot: Snapshot, maps: Maps, gazetteer: Gazetteer, context: Context) -> None:
        self.snapshot, self.maps, self.gazetteer, self.context = snapshot, maps, gazetteer, context
        self.cut_short: set[str | None] = set()
        """The kinds of which there were more places than one question reads."""

    @cached_property
    def middle_row(self) -> int | None:
        """A moment from the country where most of the library was taken."""
        rows = sample(self.snapshot, _SAMPLE)
        countries = self.snapshot.country[rows]
        known, counts = np.unique(countries[countries != 0], return_counts=True)
        if not len(known):
            return None
        rows = rows[countries == known[counts.argmax()]]
        return int(rows[np.argpartition(self.snapshot.lat[rows], len(rows) // 2)[len(rows) // 2]])

    @cached_property
    def focus(self) -> LatLon | None:
        """Where the asker is, or else where most of the library is."""
        if self.context.at is not None or (row := self.middle_row) is None:
            return self.context.at
        return float(self.snapshot.lat[row]), float(self.snapshot.lon[row])

    def anywhere(self, kinds: Kinds) -> list[Place]:
        """A source of all the places of some kinds; of too many, those nearest the focus."""
        lat, lon = self.focus or (0, 0)
        return self.within([Circle(lat, lon, math.inf)], kinds)

    def within(self, circles: Sequence[Circle], kinds: Kinds) -> list[Place]:
        """The places of some kinds that touch any of some circles, and perhaps others."""
        places: list[Place] = []
        scattered = len(circles) > 1 or any(circle.radius_m == math.inf for circle in circles)
        for kind in kinds or (None,):
            if kind in AREA_KINDS:
                places += self.visited(kind)
            elif kind and scattered and self.maps.count(kind) <= _FEW_PLACES:
                places += self.maps.of_kind(kind)
            else:
                for circle in merged(circles):
                    read = self.maps.around(*circle, kind, MOST_PLACES + 1)
                    places += read[:MOST_PLACES]
                    if len(read) > MOST_PLACES:
                        self.cut_short.add(kind)
        return _worth_listing(places, kinds)

    def round_rows(self, rows: Rows, reach_m: float) -> Source:
        """A source of the places within reach of where some moments were taken."""
        return lambda kinds: self.round_points(self.snapshot.lat[rows], self.snapshot.lon[rows], reach_m)(kinds)

    def round_points(self, lat: Floats, lon: Floats, reach_m: float) -> Source:
        """A source of the places within reach of some positions (n,)."""

        def source(kinds: Kinds) -> list[Place]:
            cell_m = reach_m / 2
            firsts, _ = _cells(lat, lon, cell_m)
            circles = [Circle(lat[first], lon[first], reach_m + cell_m * math.sqrt(2)) for first in firsts]
            return self.within(circles, kinds) if circles else []

        return source

    def nearest(self, at: LatLon, kinds: Kinds, count: int) -> tuple[list[Place], list[Place]]:
        """The `count` places of each kind nearest to a position, and the farthest of each kind that has more."""
        places: list[Place] = []
        horizon: list[Place] = []
        for kind in kinds or (None,):
            if kind in AREA_KINDS:
                places += [*self.visited(kind), *self._areas_at(at, kind)]
            else:
                read = self.maps.nearest(*at, kind, count)
                places += read
                horizon += read[count - 1 :]
        return _worth_listing(places, kinds), horizon

    def visited(self, kind: str, rows: Rows | None = None) -> Counter[Place]:
        """The towns, regions or countries where some moments, or any, were taken, and how many in each."""
        which = slice(None) if rows is None else rows
        lat, lon = self.snapshot.lat[which], self.snapshot.lon[which]
        if kind in ("region", "country"):
            numbers = (self.snapshot.region if kind == "region" else self.snapshot.country)[which]
            _, firsts, counts = np.unique(numbers, return_index=True, return_counts=True)
            firsts, counts = firsts[numbers[firsts] != 0], counts[numbers[firsts] != 0]
        else:
            firsts, counts = _cells(lat, lon, _TOWN_CELL_M)
        tally: Counter[Place] = Counter()
        for first, count in zip(firsts.tolist(), counts.tolist(), strict=True):
            tally.update(dict.fromkeys(self._areas_at((lat[first], lon[first]), kind), count))
        return tally

    def holds_rows(self, area: Place, rows: Rows) -> Flags:
        """Which moments were taken in a place of the gazetteer."""
        shot, inside = self.snapshot, np.zeros(len(rows), bool)
        close = circle_round(area).box_rows(shot.lat[rows], shot.lon[rows]) if area.radius_m else slice(None)
        rows = rows[close]
        inside[close] = self.gazetteer.contains(
            area, shot.lat[rows], shot.lon[rows], shot.region[rows], shot.country[rows]
        )
        return inside

    def holds_places(self, area: Place, places: Sequence[Place]) -> Flags:
        """Which places lie in a place of the gazetteer."""
        region, country = np.array([self.gazetteer.whereabouts(place.lat, place.lon) for place in places]).T
        inside = self.gazetteer.contains(area, *positions(places), region, country)
        for index, place in enumerate(places):
            if place.source == "gazetteer":
                inside[index] = self.gazetteer.within(place, area)
        return inside

    def _areas_at(self, at: LatLon, kind: str) -> list[Place]:
        if kind in ("region", "country"):
            area = self.gazetteer.area(self.gazetteer.whereabouts(*at)[kind == "country"])
        else:
            area = self.gazetteer.nearest_town(*at)
        return [area] if area else []


def sample(snapshot: Snapshot, most: int) -> Rows:
    """Up to about so many moments. Their ids choose them, so the order of adding does not."""
    return np.flatnonzero(snapshot.key & ((1 << (snapshot.size // most).bit_length()) - 1) == 0)


def is_territory(place: Place) -> bool:
    """Whether a place has a border that only the gazetteer knows: a region, country or continent."""
    return place.source == "gazetteer" and not place.radius_m


def is_of(place: Place, kinds: Kinds) -> bool:
    """Whether a place is of any of some kinds. To the gazetteer, every city is a town."""
    if place.source == "gazetteer" and place.kind == "town" and "city" in kinds:
        return True
    return place.kind in kinds or not place.kinds.isdisjoint(kinds)


def positions(places: Iterable[Place]) -> tuple[Floats, Floats]:
    """The latitudes (n,) and longitudes (n,) of places."""
    lat, lon = np.array([(place.lat, place.lon) for place in places]).reshape(-1, 2).T
    return lat, lon


def merged(circles: Sequence[Circle]) -> list[Circle]:
    """Fewer circles that cover the same ground."""
    cell_deg = math.degrees(_CELL_M / EARTH_RADIUS_M)
    groups: dict[tuple[float, float], list[Circle]] = defaultdict(list)
    for circle in circles:
        groups[circle.lat // cell_deg, circle.lon // cell_deg].append(circle)
    return [enclosing(group) for group in groups.values()]


def _cells(lat: Floats, lon: Floats, cell_m: float) -> tuple[Rows, Rows]:
    """For each occupied cell of a grid, the index of one position in it and how many it holds."""
    known = np.flatnonzero(~np.isnan(lat))
    cell_deg = math.degrees(cell_m / EARTH_RADIUS_M)
    cells = (lat[known] // cell_deg) * math.ceil(720 / cell_deg) + lon[known] // cell_deg
    _, firsts, counts = np.unique(cells, return_index=True, return_counts=True)
    return known[firsts], counts


def _worth_listing(places: Iterable[Place], kinds: Kinds) -> list[Place]:
    return [place for place in dict.fromkeys(places) if kinds or salience(place)]
