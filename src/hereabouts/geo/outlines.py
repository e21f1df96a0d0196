"""Outlines as geometry in metres. Importing this module imports shapely, so a town or a point never does."""

import math
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from hereabouts.core.place import Place
from hereabouts.geo.plane import Flags, Floats, Plane, Rows, direction, heading_of, lengths

Geometries = NDArray[Any]

_PAIRS_AT_ONCE = 40_000
"""Points times segments compared in one step: more wastes work on far segments, fewer on splitting."""
_DOORWAY_M = 1.5
"""The wall this far to each side of an entrance says which way it faces: more rounds corners, less follows steps."""


class Parsed(NamedTuple):
    """What an outline is wherever it is seen from."""

    geometry: shapely.Geometry
    """In (lon, lat)."""
    area_m2: float
    """Zero for a line."""
    extent_m: float
    """From the place's position to its farthest vertex."""
    inner: tuple[float, float]
    """The latitude and longitude of a central point that belongs to it, as the centroid of an L does not."""


def parsed(places: Sequence[Place]) -> list[Parsed]:
    """The outlines of places that have one."""
    return [_parse(place.outline, place.lat, place.lon) for place in places]


@lru_cache(maxsize=50_000)
def _parse(outline: bytes, lat: float, lon: float) -> Parsed:
    plane, geometry = Plane(lat, lon), shapely.from_wkb(outline)
    flat = shapely.transform(geometry, lambda lon_lat: plane.xy(lon_lat[:, 1], lon_lat[:, 0]))
    inner = flat.centroid if flat.area else flat.interpolate(0.5, normalized=True)
    if flat.area and not flat.intersects(inner):
        inner = flat.point_on_surface()
    extent_m = float(lengths(shapely.get_coordinates(flat)).max())
    return Parsed(geometry, flat.area, extent_m, plane.position(shapely.get_coordinates(inner)[0]))


def project(outlines: Sequence[Parsed], plane: Plane) -> Geometries:
    """The outlines (n,) in a plane's metres."""
    geometries = np.fromiter((outline.geometry for outline in outlines), object, len(outlines))
    return shapely.transform(geometries, lambda lon_lat: plane.xy(lon_lat[:, 1], lon_lat[:, 0]))


def segments(geometries: Geometries) -> tuple[Floats, Floats, Rows]:
    """The starts (m, 2), ends (m, 2) and owners (m,) of all edges. A polygon lies to the left of its edges."""
    parts, owners = shapely.get_parts(shapely.orient_polygons(geometries), return_index=True)
    rings, ring_parts = shapely.get_rings(parts, return_index=True)
    is_line = shapely.get_dimensions(parts) == 1
    xy, paths = shapely.get_coordinates(np.concatenate([rings, parts[is_line]]), return_index=True)
    edges = np.flatnonzero((paths[1:] == paths[:-1]) & (xy[1:] != xy[:-1]).any(axis=1))
    return xy[edges], xy[edges + 1], np.concatenate([owners[ring_parts], owners[is_line]])[paths[edges]]


class Outline:
    """A polygon or a line in a plane."""

    radius_m = 0.0

    def __init__(self, place: Place, plane: Plane) -> None:
        (source,) = parsed([place])
        self.geometry = project([source], plane)[0]
        shapely.prepare(self.geometry)
        self.centre = plane.xy(*source.inner)
        self.vertices: Floats = shapely.get_coordinates(self.geometry)
        self.size_m = math.sqrt(source.area_m2 / math.pi)
        self.is_line = source.area_m2 == 0

    @cached_property
    def edges(self) -> tuple[Floats, Floats]:
        """The starts and ends (m, 2) of its segments."""
        starts, ends, _ = segments(np.array([self.geometry]))
        return (starts, ends) if len(starts) else (self.vertices, self.vertices)

    def covers(self, xy: Floats) -> Flags:
        """Which of the points (n, 2) lie on it."""
        return np.asarray(shapely.intersects_xy(self.geometry, xy[:, 0], xy[:, 1]))

    def offsets(self, xy: Floats) -> Floats:
        """The shortest vectors (n, 2) from it to the points (n, 2): zero inside, and NaN for NaN."""
        offsets, outside = xy * 0, np.flatnonzero(~self.covers(xy) & ~np.isnan(xy[:, 0]))
        offsets[outside] = np.column_stack(_offsets(xy[outside, 0], xy[outside, 1], *self.edges))
        return offsets

    def outward(self, door: Floats) -> Floats:
        """The direction (2,) in which one leaves by a door (2,) on or near the outline."""
        if self.is_line:
            return direction(float(heading_of(door - self.centre)))
        rings = shapely.get_exterior_ring(shapely.get_parts(shapely.orient_polygons(self.geometry)))
        ring = rings[shapely.distance(rings, shapely.Point(door)).argmin()]
        doorposts = (ring.project(shapely.Point(door)) + np.array([-_DOORWAY_M, _DOORWAY_M])) % ring.length
        before, after = shapely.get_coordinates(shapely.line_interpolate_point(ring, doorposts))
        return direction(float(heading_of(after - before)) + 90)


def _offsets(x: Floats, y: Floats, starts: Floats, ends: Floats) -> tuple[Floats, Floats]:
    """The shortest vectors from any segment to each point. Exact: it halves the points and drops hopeless segments."""
    if len(x) > 1 and len(x) * len(starts) > _PAIRS_AT_ONCE:
        width, height = np.ptp(x), np.ptp(y)
        middle_x, middle_y = x.min(keepdims=True) + width / 2, y.min(keepdims=True) + height / 2
        from_middle = np.hypot(*_offsets_from_each(middle_x, middle_y, starts, ends))[:, 0]
        hopeful = from_middle <= from_middle.min() + math.hypot(width, height)
        starts, ends = starts[hopeful], ends[hopeful]
        low = x < middle_x if width > height else y < middle_y
        if len(starts) > 2 and low.any():
            dx, dy = np.empty_like(x), np.empty_like(y)
            for half in np.flatnonzero(low), np.flatnonzero(~low):
                dx[half], dy[half] = _offsets(x[half], y[half], starts, ends)
            return dx, dy
    dx, dy = _offsets_from_each(x, y, starts, ends)
    nearest = (dx * dx + dy * dy).argmin(axis=0), np.arange(len(x))
    return dx[nearest], dy[nearest]


def _offsets_from_each(x: Floats, y: Floats, starts: Floats, ends: Floats) -> tuple[Floats, Floats]:
    run_x, run_y = (ends - starts).T[:, :, None]
    dx, dy = x - starts[:, :1], y - starts[:, 1:]
    along = np.clip((dx * run_x + dy * run_y) / np.maximum(run_x**2 + run_y**2, 1e-12), 0, 1)
    return dx - along * run_x, dy - along * run_y


class Outlines:
    """The outlines of many places in one plane."""

    def __init__(self, places: Sequence[Place], plane: Plane) -> None:
        sources = parsed(places)
        self.geometries = project(sources, plane)
        self.centres = plane.xy(*np.array([source.inner for source in sources]).T)
        self.sizes_m = np.sqrt(np.array([source.area_m2 for source in sources]) / math.pi)

    def gaps_m(self, other: Outline | Floats) -> Floats:
        """The distances (n,) to an outline or a point (2,)."""
        geometry = other.geometry if isinstance(other, Outline) else shapely.Point(other)
        return np.asarray(shapely.distance(self.geometries, geometry))

    def nearest(self, point: Floats) -> Floats:
        """The points (n, 2) of each that are nearest to a point (2,)."""
        return shapely.get_coordinates(shapely.shortest_line(self.geometries, shapely.Point(point)))[::2]

    def covering(self, point: Floats) -> Flags:
        """Which of them (n,) a point (2,) lies on."""
        return np.asarray(shapely.intersects_xy(self.geometries, point[0], point[1]))

    def vertices(self) -> tuple[Floats, Rows]:
        """All vertices (m, 2) and their owners (m,)."""
        return shapely.get_coordinates(self.geometries, return_index=True)
