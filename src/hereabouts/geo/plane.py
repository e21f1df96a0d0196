"""The globe, and the flat patch of it on which everything else is worked out.

Positions pass through unit vectors, so the date line and the poles are no special cases.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[Any]
"""Single or double precision."""
Rows = NDArray[np.intp]
Flags = NDArray[np.bool_]
Scores = NDArray[np.float32]

EARTH_RADIUS_M = 6_371_008.8

_COMPASS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")


def unit_vectors(lat: ArrayLike, lon: ArrayLike) -> Floats:
    """Positions (...) as directions (..., 3) from the Earth's centre."""
    phi, lam = np.radians(lat, dtype=np.float64), np.radians(lon, dtype=np.float64)
    vectors = np.empty((*phi.shape, 3))
    across = np.cos(phi)
    vectors[..., 0], vectors[..., 1], vectors[..., 2] = across * np.cos(lam), across * np.sin(lam), np.sin(phi)
    return vectors


def position_of(vector: Floats) -> tuple[float, float]:
    """The latitude and longitude that a vector (3,) of any length points at."""
    x, y, z = vector
    return math.degrees(math.atan2(z, math.hypot(x, y))), math.degrees(math.atan2(y, x))


def distance_m(lat1: ArrayLike, lon1: ArrayLike, lat2: ArrayLike, lon2: ArrayLike) -> Floats:
    """Great-circle distances. The arguments broadcast."""
    phi1, phi2, turn = np.radians(lat1), np.radians(lat2), np.radians(np.subtract(lon2, lon1))
    haversine = np.sin((phi2 - phi1) / 2) ** 2 + np.cos(phi1) * np.cos(phi2) * np.sin(turn / 2) ** 2
    return np.asarray(2 * EARTH_RADIUS_M * np.arcsin(np.sqrt(np.minimum(haversine, 1))))


def bearing_deg(lat1: ArrayLike, lon1: ArrayLike, lat2: ArrayLike, lon2: ArrayLike) -> Floats:
    """The heading on which one sets out from the first position for the second. The arguments broadcast."""
    phi1, phi2, turn = np.radians(lat1), np.radians(lat2), np.radians(np.subtract(lon2, lon1))
    east = np.sin(turn) * np.cos(phi2)
    north = np.cos(phi1) * np.sin(phi2) - np.sin(phi1) * np.cos(phi2) * np.cos(turn)
    return np.asarray(np.degrees(np.arctan2(east, north)) % 360)


def turn_deg(from_deg: ArrayLike, to_deg: ArrayLike) -> Floats:
    """The shorter turn from one heading to another, clockwise, in [-180, 180]."""
    turn = np.subtract(to_deg, from_deg)
    return np.asarray(turn - 360 * np.rint(turn / 360))


def facing_score(headings_deg: Floats, wanted_deg: float) -> Scores:
    """How well each heading agrees with the wanted one: 0.5 at 45 degrees off, and 0 where it is unknown."""
    return np.fmax(1 - np.abs(turn_deg(headings_deg, wanted_deg)) / 90, 0).astype(np.float32)


def compass_word(heading_deg: float) -> str:
    """The nearest of the eight points of the compass."""
    return _COMPASS[round(heading_deg / 45) % 8]


def direction(heading_deg: float) -> Floats:
    """A heading as a unit vector (east, north)."""
    return np.array([math.sin(math.radians(heading_deg)), math.cos(math.radians(heading_deg))])


def heading_of(xy: Floats) -> Floats:
    """The headings (...) of vectors (..., 2), in [-180, 180]."""
    return np.asarray(np.degrees(np.arctan2(xy[..., 0], xy[..., 1])))


def lengths(xy: Floats) -> Floats:
    """The lengths (...) of vectors (..., 2)."""
    return np.asarray(np.sqrt(xy[..., 0] ** 2 + xy[..., 1] ** 2))


class Plane:
    """Metres east and north of an origin, in the azimuthal equidistant projection.

    Distances and headings from the origin are exact. Others err by under 0.5% within 1,000 km of it.
    """

    def __init__(self, lat: float, lon: float) -> None:
        self.lat, self.lon = lat, lon
        sin_lat, cos_lat = math.sin(math.radians(lat)), math.cos(math.radians(lat))
        sin_lon, cos_lon = math.sin(math.radians(lon)), math.cos(math.radians(lon))
        self._east_north_up = np.array(
            [
                [-sin_lon, cos_lon, 0],
                [-sin_lat * cos_lon, -sin_lat * sin_lon, cos_lat],
                [cos_lat * cos_lon, cos_lat * sin_lon, sin_lat],
            ]
        )

    def xy(self, lat: ArrayLike, lon: ArrayLike) -> Floats:
        """Positions (...) as metres (..., 2)."""
        local = unit_vectors(lat, lon) @ self._east_north_up.T
        sine = np.maximum(lengths(local), 1e-300)
        return np.asarray(local[..., :2] * (EARTH_RADIUS_M * np.arctan2(sine, local[..., 2]) / sine)[..., None])

    def position(self, xy: Floats) -> tuple[float, float]:
        """The latitude and longitude of one point (2,)."""
        arc = math.hypot(*xy) / EARTH_RADIUS_M
        east, north = xy / EARTH_RADIUS_M * np.sinc(arc / math.pi)
        return position_of(np.array([east, north, math.cos(arc)]) @ self._east_north_up)

    def heading_deg(self, lat: ArrayLike, lon: ArrayLike, true_deg: ArrayLike) -> Floats:
        """Headings taken at other positions, as they lie in this plane: north turns as the meridians converge."""
        north = self.xy(np.add(lat, 1e-5), lon) - self.xy(lat, lon)
        return np.asarray(np.add(heading_of(north), true_deg))


class Circle(NamedTuple):
    """A patch of the globe: what to fetch before anything is scored."""

    lat: float
    lon: float
    radius_m: float

    @property
    def radius_deg(self) -> float:
        """The radius as an arc."""
        return math.degrees(self.radius_m / EARTH_RADIUS_M)

    def box_rows(self, lat: Floats, lon: Floats) -> Rows:
        """Which of the positions (n,) lie in the circle's bounding box. NaN lies nowhere."""
        rows = np.flatnonzero((lat >= self.lat - self.radius_deg) & (lat <= self.lat + self.radius_deg))
        if abs(self.lat) + self.radius_deg >= 90:
            return rows[~np.isnan(lon[rows])]
        half_width = math.asin(math.sin(math.radians(self.radius_deg)) / math.cos(math.radians(self.lat)))
        return rows[np.abs(turn_deg(self.lon, lon[rows])) <= math.degrees(half_width)]

    def rows(self, lat: Floats, lon: Floats) -> Rows:
        """Which of the positions (n,) lie in the circle."""
        rows = self.box_rows(lat, lon)
        return rows[distance_m(self.lat, self.lon, lat[rows], lon[rows]) <= self.radius_m]


def enclosing(circles: Sequence[Circle]) -> Circle:
    """A circle round one or more others, centred on their mean."""
    if len(circles) == 1:
        return circles[0]
    lats, lons, radii_m = np.array(circles).T
    lat, lon = position_of(unit_vectors(lats, lons).sum(axis=0))
    return Circle(lat, lon, float((distance_m(lat, lon, lats, lons) + radii_m).max()))


def rows_in_boxes(circles: Sequence[Circle], lat: Floats, lon: Floats) -> list[Rows]:
    """`Circle.box_rows` for each circle, without a pass over all the positions (n,) for each."""
    if len(circles) < 16:
        return [circle.box_rows(lat, lon) for circle in circles]
    rows = enclosing(circles).box_rows(lat, lon)
    rows = rows[np.argsort(lat[rows])]
    lat, lon = lat[rows], lon[rows]
    found = []
    for circle in circles:
        band = slice(
            lat.searchsorted(circle.lat - circle.radius_deg), lat.searchsorted(circle.lat + circle.radius_deg, "right")
        )
        found.append(rows[band][circle.box_rows(lat[band], lon[band])])
    return found
