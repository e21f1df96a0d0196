"""The world as the parser sees it: what the asker's library, maps and gazetteer say about some words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from hereabouts.core.context import LatLon
from hereabouts.core.place import NameMatch, Place
from hereabouts.geo.measures import distances_m
from hereabouts.geo.names import name_key
from hereabouts.geo.plane import Circle, distance_m
from hereabouts.language.triggers.names import is_area
from hereabouts.search.scope import Scope
from hereabouts.store.snapshot import Snapshot

LOCAL_M = 30_000
"""A namesake this close to the asker is the one they mean, wherever their pictures are from."""
PICTURED_M = 200.0
"""A map feature counts as pictured when a photo was taken this near."""
ADJOINING_M = 60.0
""""The cafe on Mill Lane" may stand this far from the street's centre line."""

_CELLS_PER_DEGREE = 1000
_MOST_OF_A_KIND = 5
_EXACTNESS = {"name": 0, "alias": 0, "part": 1, "typo": 2}


@dataclass
class _Library:
    """Worked out once for a snapshot: where its pictures are, thinned to cells of about 100 m, and its names."""

    lat: NDArray[np.float64]
    lon: NDArray[np.float64]
    region: NDArray[np.int32]
    country: NDArray[np.int32]
    busiest: LatLon | None
    people: dict[str, str]
    folders: dict[str, str]
    undated: bool
    pictured: dict[Place, bool] = field(default_factory=dict)


_libraries: WeakKeyDictionary[Snapshot, _Library] = WeakKeyDictionary()


def _survey(snapshot: Snapshot) -> _Library:
    rows = np.flatnonzero(~np.isnan(snapshot.lat))
    north, east = (
        np.rint(degrees[rows] * _CELLS_PER_DEGREE).astype(np.int64) for degrees in (snapshot.lat, snapshot.lon)
    )
    _, firsts, counts = np.unique(north * 1000 * _CELLS_PER_DEGREE + east, return_index=True, return_counts=True)
    rows = rows[firsts]
    lat, lon = snapshot.lat[rows], snapshot.lon[rows]
    people = snapshot.people()
    first_names = [name.split()[0] for name in people if name.strip()]
    return _Library(
        lat,
        lon,
        snapshot.region[rows],
        snapshot.country[rows],
        busiest=(float(lat[counts.argmax()]), float(lon[counts.argmax()])) if len(rows) else None,
        people={name_key(name): name for name in (*first_names, *people)},
        folders={name_key(name): name for name in snapshot.folder_names()},
        undated=snapshot.size > 0 and bool(np.isnan(snapshot.local_s).all()),
    )


class Evidence:
    """The `World` of one question. It knows only what the asker may see."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.context = scope.context
        if (library := _libraries.get(scope.snapshot)) is None:
            library = _libraries[scope.snapshot] = _survey(scope.snapshot)
        self._library = library
        self.people = library.people
        self.folders = library.folders
        self.is_undated = library.undated
        self.is_unplaced = scope.snapshot.size > 0 and not len(library.lat)
        self._focus = self.context.at or library.busiest
        self._of_kind: dict[str, list[Place]] = {}

    @cached_property
    def has_map(self) -> bool:
        """Whether any map is loaded."""
        return self.scope.maps.loaded

    def named(self, keys: Sequence[str]) -> dict[str, list[NameMatch]]:
        """The places that each key may name, the likeliest first."""
        mapped, listed = self.scope.maps.named(keys, self._focus), self.scope.gazetteer.named(keys)
        return {key: self._ranked(mapped.get(key, []), listed.get(key, [])) for key in mapped.keys() | listed.keys()}

    def misspelt(self, text: str) -> list[NameMatch]:
        """The places whose name the text is a slip for. Of the gazetteer's many, only those with pictures count."""
        if mapped := self.scope.maps.similar(text, self._focus):
            return [match for match in mapped if match.place.name == mapped[0].place.name]
        if not len(self._library.lat):
            return []
        return [match for match in self.scope.gazetteer.similar(text, typos_only=True) if self.is_pictured(match.place)]

    def place(self, place_id: str) -> Place | None:
        """The place with this id."""
        return self.scope.maps.get(place_id) or self.scope.gazetteer.get(place_id)

    def places_called(self, name: str) -> list[Place]:
        """The place with this id, or those with this name."""
        if place := self.place(name):
            return [place]
        return [match.place for match in self.named([name_key(name)]).get(name_key(name), ())]

    def has_kind(self, kind: str) -> bool:
        """Whether a map holds a place of this kind."""
        return self.scope.maps.has_kind(kind)

    def of_kind(self, kind: str) -> list[Place]:
        """The few places that "the library" may mean, the likeliest first."""
        if kind not in self._of_kind:
            maps = self.scope.maps
            places = (
                maps.nearest(*self._focus, kind, _MOST_OF_A_KIND)
                if self._focus
                else maps.of_kind(kind, _MOST_OF_A_KIND)
            )
            self._of_kind[kind] = sorted(places, key=self._unlikeliness)
        return self._of_kind[kind]

    def is_pictured(self, place: Place) -> bool:
        """Whether the library has pictures from there."""
        library = self._library
        if not len(library.lat):
            return False
        if place not in library.pictured:
            if place.source == "gazetteer":
                spots = library.lat, library.lon, library.region, library.country
                library.pictured[place] = bool(self.scope.gazetteer.contains(place, *spots).any())
            else:
                near = Circle(place.lat, place.lon, PICTURED_M + place.radius_m)
                library.pictured[place] = len(near.rows(library.lat, library.lon)) > 0
        return library.pictured[place]

    def is_tagged(self, text: str) -> bool:
        """Whether a caption or keyword has these words."""
        return len(self.scope.snapshot.rows_with_words("tags", text)) > 0

    def lies_in(self, place: Place, bigger: Place) -> bool:
        """Whether one place is in, on or right by another."""
        if bigger.source == "gazetteer":
            return self.scope.gazetteer.within(place, bigger)
        return bool(distances_m(bigger, [place])[0] <= ADJOINING_M)

    def _ranked(self, mapped: list[NameMatch], listed: list[NameMatch]) -> list[NameMatch]:
        # A town is one place. Its boundary on a map stands for it; the bare dot of its name does not.
        listed, matches = list(listed), []
        for match in mapped:
            twin = next((town for town in listed if is_area(match.place) and _is_close(match.place, town.place)), None)
            if twin is None:
                matches.append(match)
            elif match.place.outline:
                listed.remove(twin)
                matches.append(NameMatch(match.place, twin.how))
        matches += listed
        if len(matches) > 1:
            matches.sort(
                key=lambda match: (match.place.source != "own", _EXACTNESS[match.how], self._unlikeliness(match.place))
            )
        return matches

    def _unlikeliness(self, place: Place) -> tuple[float, bool]:
        """Orders namesakes: the nearest to the asker, then those with pictures; otherwise as they came."""
        away_m = math.inf
        if self.context.at and place.source != "gazetteer":
            away_m = float(distance_m(*self.context.at, place.lat, place.lon))
        return away_m if away_m < LOCAL_M else math.inf, not self.is_pictured(place)


def _is_close(one: Place, other: Place) -> bool:
    return bool(distance_m(one.lat, one.lon, other.lat, other.lon) < LOCAL_M)
