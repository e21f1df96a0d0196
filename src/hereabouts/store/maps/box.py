"""Boxes of latitude and longitude, which may cross the date line."""

import math
from typing import NamedTuple

import numpy as np

from hereabouts.geo.plane import EARTH_RADIUS_M, Floats, distance_m

METRES_PER_DEGREE = math.radians(EARTH_RADIUS_M)


class Box(NamedTuple):
    """`west` is in [-180, 180]; `east` is not less, and runs past 180 if the box crosses the date line."""

    south: float
    west: float
    north: float
    east: float

    @classmethod
    def between(cls, south: float, west: float, north: float, east: float) -> "Box":
        """The box from `west` eastwards to `east`, however either is written."""
        if east - west >= 360:
            return cls(south, -180, north, 180)
        turns = 0 if -180 <= west <= 180 else math.floor((west + 180) / 360)
        return cls(south, west - 360 * turns, north, east - 360 * turns + (360 if east < west else 0))

    @classmethod
    def around(cls, lat: float, lon: float, radius_m: float) -> "Box":
        """The smallest box that holds the circle."""
        reach = radius_m / METRES_PER_DEGREE
        if abs(lat) + reach >= 90:
            return cls(max(lat - reach, -90), -180, min(lat + reach, 90), 180)
        half_width = math.degrees(math.asin(math.sin(math.radians(reach)) / math.cos(math.radians(lat))))
        return cls.between(lat - reach, lon - half_width, lat + reach, lon + half_width)

    @property
    def km2(self) -> float:
        """Its area."""
        squeeze = math.cos(math.radians((self.south + self.north) / 2))
        return (self.north - self.south) * (self.east - self.west) * squeeze * (METRES_PER_DEGREE / 1000) ** 2

    def turns(self) -> list[tuple[float, float]]:
        """Its (west, east) at each turn of the globe where a stored box could meet it."""
        spans = [(self.west, self.east), (self.west + 360, self.east + 360)]
        return [*spans, (self.west - 360, self.east - 360)] if self.east >= 180 else spans

    def meets(self, other: "Box") -> bool:
        """Whether the two share a point."""
        level = self.south <= other.north and other.south <= self.north
        return level and any(west <= other.east and other.west <= east for west, east in self.turns())

    def holds(self, other: "Box") -> bool:
        """Whether the other lies wholly inside."""
        level = self.south <= other.south and other.north <= self.north
        return level and any(west <= other.west and other.east <= east for west, east in self.turns())


def gaps_m(boxes: Floats, lat: float, lon: float) -> Floats:
    """The distance from the point to each of the boxes (n, 4), and 0 inside: nothing in a box is nearer."""
    south, west, north, east = boxes.T
    beyond = (lon - west) % 360
    across = np.radians(np.where(beyond <= east - west, 0, np.minimum(beyond - (east - west), 360 - beyond)))
    here = math.radians(lat)
    # Along a meridian, the nearest point lies poleward of one's own latitude.
    there = np.clip(np.arctan2(math.sin(here), math.cos(here) * np.cos(across)), np.radians(south), np.radians(north))
    return distance_m(lat, 0, np.degrees(there), np.degrees(across))
