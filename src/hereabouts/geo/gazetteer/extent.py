"""The ground that a place of the gazetteer covers."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hereabouts.core.place import Place
from hereabouts.geo.gazetteer.codes import number_of
from hereabouts.geo.gazetteer.sphere import chords_m, unit_vector, unit_vectors

Degrees = NDArray[np.floating]
Numbers = NDArray[np.integer]

_URALS_LON = 60.0
_BOSPORUS_LON, _MARMARA_LAT = 29.01, 40.6


@dataclass(frozen=True, slots=True)
class Extent:
    """Some countries and regions, or, if the place has a radius, the part of them within it."""

    place: Place
    members: tuple[str, ...]
    """ISO 3166 codes."""

    def contains(self, lat: Degrees, lon: Degrees, region: Numbers, country: Numbers) -> NDArray[np.bool_]:
        """(n,) from arrays of (n,)."""
        inside = _among(country, [code for code in self.members if "-" not in code])
        inside |= _among(region, [code for code in self.members if "-" in code])
        if self.place.kind == "continent":
            inside &= ~_across_the_divide(self.place, lat, lon, country)
        if self.place.radius_m:
            rows = np.flatnonzero(inside)
            away_m = chords_m(unit_vectors(lat[rows], lon[rows]), unit_vector(self.place.lat, self.place.lon))
            inside[rows] = away_m <= self.place.radius_m
        return inside


def _among(numbers: Numbers, codes: list[str]) -> NDArray[np.bool_]:
    return np.isin(numbers, [number_of(code) for code in codes]) if codes else np.zeros(len(numbers), bool)


def _across_the_divide(continent: Place, lat: Degrees, lon: Degrees, country: Numbers) -> NDArray[np.bool_]:
    """Russia and Turkey lie on two continents. This marks their part on the other one."""
    russia, turkey = country == number_of("RU"), country == number_of("TR")
    european = (russia & (lon > 0) & (lon < _URALS_LON)) | (turkey & (lon < _BOSPORUS_LON) & (lat > _MARMARA_LAT))
    return np.asarray((russia | turkey) & (european != (continent.id == "area:europe")))
