"""Draws places in metres east and north of an origin, anywhere on Earth and turned any way."""

import math
from dataclasses import dataclass
from datetime import datetime

import numpy as np
import shapely
from hypothesis import strategies as st

from hereabouts.core.context import Context
from hereabouts.core.place import Place

RADIUS_M = 6_371_008.8


@dataclass(frozen=True)
class Site:
    lat: float = 49.25
    lon: float = 7.04
    turn_deg: float = 0.0
    mirrored: bool = False

    def at(self, x, y):
        """By the textbook formula for a destination, which shares nothing with the product's projection."""
        course = math.atan2(-x if self.mirrored else x, y) + math.radians(self.turn_deg)
        arc, start = math.hypot(x, y) / RADIUS_M, math.radians(self.lat)
        north = math.cos(start) * math.cos(arc) - math.sin(start) * math.sin(arc) * math.cos(course)
        east = math.sin(arc) * math.sin(course)
        up = math.sin(start) * math.cos(arc) + math.cos(start) * math.sin(arc) * math.cos(course)
        lon = self.lon + math.degrees(math.atan2(east, north))
        return math.degrees(math.atan2(up, math.hypot(east, north))), (lon + 180) % 360 - 180

    def heading(self, x, y, heading_deg):
        """The true heading at a point of what is drawn as `heading_deg`."""
        angle = math.radians(heading_deg)
        (lat1, lon1), (lat2, lon2) = np.radians([self.at(x, y), self.at(x + math.sin(angle), y + math.cos(angle))])
        east = math.sin(lon2 - lon1) * math.cos(lat2)
        north = math.sin(lat2 - lat1) + 2 * math.sin(lat1) * math.cos(lat2) * math.sin((lon2 - lon1) / 2) ** 2
        return math.degrees(math.atan2(east, north)) % 360

    def positions(self, points):
        return np.array([self.at(x, y) for x, y in points]).T

    def context(self, at=None, heading_deg=None, **more):
        if heading_deg is not None:
            heading_deg = self.heading(*(at or (0, 0)), heading_deg)
        return Context(datetime(2026, 5, 1), at and self.at(*at), heading_deg, **more)

    def point(self, name, x, y, kind="cafe", **more):
        return Place(name, name, kind, *self.at(x, y), **more)

    def drawn(self, name, geometry, kind, doors=(), **more):
        outline = shapely.transform(geometry, lambda xy: np.array([self.at(x, y)[::-1] for x, y in xy]))
        entrances = tuple(self.at(*door) for door in doors)
        middle = geometry.centroid
        return self.point(name, middle.x, middle.y, kind, outline=outline.wkb, entrances=entrances, **more)

    def block(self, name, x, y, width=30, depth=20, kind="building", **more):
        return self.drawn(name, shapely.box(x - width / 2, y - depth / 2, x + width / 2, y + depth / 2), kind, **more)

    def street(self, name, *points):
        return self.drawn(name, shapely.LineString(points), "street")


sites = st.builds(
    Site,
    lat=st.sampled_from([0, 89.9993, -89.9]) | st.floats(-85, 85),
    lon=st.sampled_from([180, -179.9999]) | st.floats(-180, 180),
    turn_deg=st.sampled_from([359, 1]) | st.floats(0, 360),
)
"""Anywhere, and often astride the date line or a pole."""
