"""The questions that the gazetteer answers."""

from collections.abc import Iterable
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hereabouts.core.folders import cache_folder
from hereabouts.core.place import NameMatch, Place
from hereabouts.core.progress import Progress, silent
from hereabouts.geo.gazetteer.codes import UNKNOWN, code_of, number_of
from hereabouts.geo.gazetteer.database import Database
from hereabouts.geo.gazetteer.extent import Degrees, Extent, Numbers
from hereabouts.geo.gazetteer.locator import Locator, town_radius_m
from hereabouts.geo.gazetteer.typos import nearest_keys
from hereabouts.geo.names import name_key

MAX_KEYS_A_QUERY = 900
"""Below the number of parameters that any SQLite allows."""
SLIP_ODDS = 200
"""A name one more letter away must belong to a place this many times as large to be the likelier one."""
ALIAS_ODDS = 10
"""The same for a name that is not the place's main one."""

_PLACE = """
    place.number, own.id, place.name, own.kind, place.lat, place.lon, own.radius_m, place.population, above.label
"""
_WITH_AREAS = "LEFT JOIN area own ON own.number = place.number LEFT JOIN area above ON above.number = place.above"
_KINDS = {kind: frozenset({kind}) for kind in ("town", "region", "country", "continent")}
_TOWN_ID = "geonames:"

_shared: dict[Path, "Gazetteer"] = {}


def gazetteer(progress: Progress = silent) -> "Gazetteer":
    """The gazetteer of the cache folder. The first caller's `progress` hears of it being compiled."""
    folder = cache_folder()
    if folder not in _shared:
        _shared[folder] = Gazetteer(folder, progress)
    return _shared[folder]


class Gazetteer:
    """Safe to share between threads. Its file is opened, or compiled, by the first call that needs it."""

    def __init__(self, folder: Path, progress: Progress = silent) -> None:
        self._database = Database(folder, progress)
        self._locator = Locator(self._database)

    def close(self) -> None:
        self._database.close()

    def named(self, keys: Iterable[str]) -> dict[str, list[NameMatch]]:
        """For each `name_key` that names anything, its places, most important first."""
        wanted = list(dict.fromkeys(keys))
        found: dict[str, list[NameMatch]] = {}
        for start in range(0, len(wanted), MAX_KEYS_A_QUERY):
            batch = wanted[start : start + MAX_KEYS_A_QUERY]
            sql = f"""
                SELECT key, is_main, {_PLACE} FROM name JOIN place ON place.number = name.place {_WITH_AREAS}
                WHERE key IN ({",".join("?" * len(batch))}) ORDER BY key, rank
            """
            for key, is_main, *row in self._database.rows(sql, batch):
                found.setdefault(key, []).append(NameMatch(_place(row), "name" if is_main else "alias"))
        return found

    def similar(self, text: str, limit: int = 5, *, typos_only: bool = False) -> list[NameMatch]:
        """The places whose names are nearest to an unknown one, likeliest first.

        With `typos_only`, the places that the text is a small slip for. Otherwise, one for each name worth offering.
        """
        near = nearest_keys(self._database, name_key(text), typos_only=typos_only)
        ranked: list[tuple[float, NameMatch]] = []
        for key, matches in self.named(near).items():
            # The running minimum keeps namesakes in their order: the city of Lisbon before its larger district.
            likelihoods = accumulate((_likelihood(near[key], match) for match in matches), min)
            ranked += zip(likelihoods, matches, strict=True)
        ranked.sort(key=lambda pair: -pair[0])
        places: dict[str | None, Place] = {}
        for _, match in ranked:
            places.setdefault(match.place.id if typos_only else match.place.name, match.place)
        return [NameMatch(place, "typo") for place in places.values()][:limit]

    def get(self, place_id: str) -> Place | None:
        """The place with this id, such as `geonames:2267057`, `iso:PT`, `iso:DE-BY` or `area:europe`."""
        rows = self._select(_PLACE, place_id)
        return _place(rows[0]) if rows else None

    def whereabouts(self, lat: float, lon: float) -> tuple[int, int]:
        """The lasting numbers of a position's region and country. Each is 0 where unknown, as on the high seas."""
        return self._locator.whereabouts(lat, lon)

    def area(self, number: int) -> Place | None:
        """The region or country with a number from `whereabouts`."""
        return self.get(f"iso:{code_of(number)}") if number != UNKNOWN else None

    def nearest_town(self, lat: float, lon: float) -> Place | None:
        """The nearest town on this side of any border. The position is in it only if within its `radius_m`."""
        geonames_id = self._locator.nearest_town(lat, lon)
        return None if geonames_id is None else self.get(f"{_TOWN_ID}{geonames_id}")

    def contains(
        self, place: Place, lat: Degrees, lon: Degrees, region: Numbers, country: Numbers
    ) -> NDArray[np.bool_]:
        """(n,) which positions lie in a place of the gazetteer, given (n,) their `whereabouts`.

        A place with a `radius_m` is that circle, cut at the border of its country or region.
        """
        return self._extent(place).contains(lat, lon, region, country)

    def within(self, place: Place, bigger: Place) -> bool:
        """Whether any place lies in a place of the gazetteer: Paris in Texas, Bavaria in Europe, a cafe in Lisbon."""
        if place == bigger:
            return False
        if place.source == "gazetteer" and not place.radius_m:
            return self._area_within(place, bigger)
        region, country = self._whereabouts_of(place)
        position = np.array([place.lat]), np.array([place.lon])
        inside = self.contains(bigger, *position, np.array([region]), np.array([country]))
        return bool(inside[0]) and not (bigger.radius_m and place.radius_m > bigger.radius_m)

    def country_code(self, where: Place | int) -> str | None:
        """The ISO 3166 letters of a country number or of the country of any place, if it lies in just one."""
        country = self._whereabouts_of(where)[1] if isinstance(where, Place) else int(where)
        return code_of(country) if country != UNKNOWN else None

    def _select(self, columns: str, place_id: str) -> list[Any]:
        number = place_id.removeprefix(_TOWN_ID)
        wanted = (
            "CAST(? AS INTEGER)"
            if number.isdecimal() and number != place_id
            else "(SELECT number FROM area WHERE id = ?)"
        )
        return self._database.rows(
            f"SELECT {columns} FROM place {_WITH_AREAS} WHERE place.number = {wanted}", (number,)
        )

    def _members(self, place: Place) -> tuple[str, ...]:
        """The codes of the countries and regions that a place is made of or lies in."""
        rows = self._select("coalesce(own.members, above.members)", place.id)
        return tuple(rows[0][0].split()) if rows else ()

    def _extent(self, place: Place) -> Extent:
        members = self._members(place)
        # A town may spill into the next region, as Washington does, and its region is only known roughly.
        return Extent(place, tuple(code[:2] for code in members) if place.kind == "town" else members)

    def _whereabouts_of(self, place: Place) -> tuple[int, int]:
        if place.source != "gazetteer":
            return self.whereabouts(place.lat, place.lon)
        members = self._members(place)
        countries = {code[:2] for code in members}
        region = number_of(members[0]) if members and "-" in members[0] else UNKNOWN
        return region, number_of(countries.pop()) if len(countries) == 1 else UNKNOWN

    def _area_within(self, area: Place, bigger: Place) -> bool:
        outer = set(self._members(bigger))
        return not bigger.radius_m and all(code in outer or code[:2] in outer for code in self._members(area))


def _place(row: Any) -> Place:
    number, area_id, name, kind, lat, lon, radius_m, population, address = row
    if area_id is None:
        area_id, kind, radius_m = f"{_TOWN_ID}{number}", "town", town_radius_m(population)
    return Place(
        area_id, name, kind, lat, lon, "gazetteer", None, radius_m, None, (), _KINDS[kind], population, address
    )


def _likelihood(slips: int, match: NameMatch) -> float:
    return float((match.place.population + 1) / SLIP_ODDS**slips / (ALIAS_ODDS if match.how == "alias" else 1))
