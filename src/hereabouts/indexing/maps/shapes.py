"""Outlines as drawn to outlines as stored, many at a time."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from hereabouts.geo.plane import Floats
from hereabouts.store.maps.box import METRES_PER_DEGREE

Shapes = NDArray[Any]
"""An array of shapely geometries."""

DETAILED_POINTS = 1000
SIMPLIFY_M = 2.0
"""An outline of more points than that is thinned by this much. Less would slow every question asked inside a border."""
_COLLECTION = 7


class Layout(NamedTuple):
    """Where shapes lie."""

    outlines: list[bytes | None]
    """`None` for a single point."""
    points: Floats
    """(n, 2): a latitude and longitude on each shape."""
    boxes: Floats
    """(n, 4), as `Box`."""


def repaired(wkbs: Sequence[bytes]) -> Shapes:
    """Valid shapes of one dimension each, unbroken at the date line. What cannot be saved comes back empty."""
    shapes: Shapes = shapely.from_wkb(np.array(wkbs, dtype=object))
    west, _, east, _ = shapely.bounds(shapes).T
    for index in np.flatnonzero((east - west > 180) | (west < -180) | (west > 180)):
        shapes[index] = _unwrapped(shapes[index])
    invalid = ~shapely.is_valid(shapes)
    shapes[invalid] = shapely.make_valid(shapes[invalid], method="structure")
    for index in np.flatnonzero(shapely.get_type_id(shapes) == _COLLECTION):
        shapes[index] = main_parts(shapes[index])
    detailed = shapely.get_num_coordinates(shapes) > DETAILED_POINTS
    shapes[detailed] = shapely.simplify(shapes[detailed], SIMPLIFY_M / METRES_PER_DEGREE)
    return shapes


def main_parts(shape: BaseGeometry) -> BaseGeometry:
    """Of a mixed collection, the areas, or else the lines."""
    parts = shapely.get_parts(shape)
    return shapely.union_all(parts[shapely.get_dimensions(parts) == shapely.get_dimensions(shape)])


def lay_out(shapes: Shapes, radii_m: Floats) -> Layout:
    """What the store keeps of each shape."""
    dimensions = shapely.get_dimensions(shapes)
    middles = shapely.centroid(shapes)
    # The centroid of a courtyard block or a crescent lies off the thing itself.
    astray = (dimensions != 1) & ~shapely.intersects_xy(shapes, shapely.get_x(middles), shapely.get_y(middles))
    middles[astray] = shapely.point_on_surface(shapes[astray])
    middles[dimensions == 1] = shapely.line_interpolate_point(shapes[dimensions == 1], 0.5, normalized=True)
    lon, lat = shapely.get_coordinates(middles).T
    boxes = shapely.bounds(shapes)[:, [1, 0, 3, 2]]
    reach = radii_m / METRES_PER_DEGREE
    across = np.minimum(reach / np.cos(np.radians(lat)), 180)
    boxes += np.column_stack((-reach, -across, reach, across))
    boxes[boxes[:, 1] < -180] += (0, 360, 0, 360)
    outlines = np.full(len(shapes), None)
    outlines[dimensions > 0] = shapely.to_wkb(shapes[dimensions > 0])
    return Layout(outlines.tolist(), np.column_stack((lat, np.where(lon > 180, lon - 360, lon))), boxes)


def _unwrapped(shape: BaseGeometry) -> BaseGeometry:
    """The shape with its longitudes counted on past 180, if that makes it narrow."""
    turned = shapely.transform(shape, lambda xy: np.column_stack((xy[:, 0] % 360, xy[:, 1])))
    west, _, east, _ = turned.bounds
    if not 0 < east - west < 180 and shape.bounds[2] - shape.bounds[0] > 180:
        return shape
    return turned if west <= 180 else shapely.transform(turned, lambda xy: xy - (360, 0))
