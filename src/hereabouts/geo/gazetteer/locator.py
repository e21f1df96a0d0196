"""From a position to its country, region and town.

Time zones end at national borders and take in coastal waters, and their outlines are good to about 100 m, so the zone
gives the country. Within the zone, the nearest town gives the region.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hereabouts.geo.gazetteer.codes import UNKNOWN
from hereabouts.geo.gazetteer.database import Database
from hereabouts.geo.gazetteer.sphere import chords_m, unit_vector, unit_vectors

LANDMARK = np.dtype(
    [("lat", "<f4"), ("lon", "<f4"), ("radius_m", "<f4"), ("town", "<i4"), ("region", "<i4"), ("country", "<i4")]
)
"""A town, as stored with its time zone."""

MIN_RADIUS_M = 1000.0
RADIUS_SCALE_M, RADIUS_EXPONENT = 60.0, 0.37
"""Gives 2 km for 20,000 people, 8 km for 500,000 and 22 km for nine million. Larger takes in neighbouring towns."""
CORE_SHARE = 0.5
"""Within this share of its radius, a city is named instead of its districts. More would swallow its neighbours."""
MAX_TOWN_DISTANCE_M = 100_000
"""Farther than this from every town, a position is near none."""


def town_radius_m(population: int) -> float:
    """How far a town of this size reaches from its centre."""
    return float(max(MIN_RADIUS_M, round(RADIUS_SCALE_M * population**RADIUS_EXPONENT)))


class _Zone(NamedTuple):
    country: int
    landmarks: NDArray[np.void]
    vectors: NDArray[np.float64]
    """(n, 3), a column at a time in memory, which makes the scan three times as fast."""


class Locator:
    """Loads a time zone's towns when a position first falls in it."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._zones: dict[str, _Zone] = {}

    def whereabouts(self, lat: float, lon: float) -> tuple[int, int]:
        zone = self._zone_at(lat, lon)
        if not len(zone.landmarks):
            return UNKNOWN, zone.country
        nearest = zone.landmarks[(zone.vectors @ unit_vector(lat, lon)).argmax()]
        return int(nearest["region"]), int(nearest["country"])

    def nearest_town(self, lat: float, lon: float) -> int | None:
        """The GeoNames id of the largest town whose core holds the position, else of the one it is most nearly in."""
        zone = self._zone_at(lat, lon)
        if not len(zone.landmarks):
            return None
        away_m, radius_m = chords_m(zone.vectors, unit_vector(lat, lon)), zone.landmarks["radius_m"]
        in_core = (away_m <= CORE_SHARE * radius_m) & (zone.landmarks["region"] == self.whereabouts(lat, lon)[0])
        if in_core.any():
            return int(zone.landmarks["town"][(radius_m * in_core).argmax()])
        best = np.where(away_m <= radius_m, away_m / radius_m - 1, away_m - radius_m).argmin()
        return int(zone.landmarks["town"][best]) if away_m[best] <= MAX_TOWN_DISTANCE_M else None

    def _zone_at(self, lat: float, lon: float) -> _Zone:
        from tzfpy import get_tz

        name = get_tz(lon, lat) if abs(lat) <= 90 and abs(lon) <= 180 else ""
        if name not in self._zones:
            rows = self._database.rows("SELECT country, landmarks FROM zone WHERE name = ?", (name,))
            country, blob = rows[0] if rows else (UNKNOWN, b"")
            landmarks = np.frombuffer(blob, LANDMARK)
            self._zones[name] = _Zone(
                country, landmarks, np.asfortranarray(unit_vectors(landmarks["lat"], landmarks["lon"]))
            )
        return self._zones[name]
