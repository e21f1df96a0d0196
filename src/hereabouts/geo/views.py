"""Looks at a place from everywhere that each camera may really have stood."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from hereabouts.core.place import Place
from hereabouts.geo import optics, outlines
from hereabouts.geo.optics import Cameras
from hereabouts.geo.plane import Floats, Plane, Rows, heading_of, lengths, turn_deg
from hereabouts.geo.shapes import is_building
from hereabouts.geo.skyline import Skyline

_INDOORS = 0.05
"""The weight of a standpoint in a building against one outside. Most such fixes are errors; deep inside, none are."""
_STREET_HALF_WIDTH_M = 7.0
_LOOKING_AT_M = 12.0
"""A camera shows the open ground that lies this far ahead of it."""
_LARGEST_SHOP_M2 = 1000.0
"""An area with a building at its middle is a shop in that building up to this size, and grounds beyond it."""
_PATCH_M = 6.0
"""The width of the patches that a wall is seen in: narrower finds smaller gaps between buildings, and costs more."""
_PATCHES = (12, 400)
"""The fewest and the most round one place."""
_CAMERAS_AT_ONCE = 2048
"""Bounds the memory."""
_OFF_WALL_M = 0.5
"""Patches stand this far out from their wall, so that it does not hide them."""
_WHOLE = 0.2
"""How much of the score goes to having all of the place in the frame, rather than a close-up of one wall."""


def _standpoints() -> Floats:
    """Equally likely offsets (s, 2) of a standard normal error: rings of equal probability, each turned a little."""
    rings = []
    for ring, radius in enumerate(np.sqrt(-2 * np.log(1 - (np.arange(3) + 0.5) / 3))):
        angles = (np.arange(6) + ring % 2 / 2) * (np.pi / 3)
        rings.append(radius * np.column_stack([np.sin(angles), np.cos(angles)]))
    return np.concatenate(rings).astype(np.float32)


_STANDPOINTS = _standpoints()


@dataclass(frozen=True, slots=True)
class _Look:
    """What there is to see of a place: upright patches (m,), and the ground on which a camera is already there."""

    xy: Floats
    facing_deg: Floats
    """The heading that each patch faces; NaN for a thing that looks the same from all round."""
    width_m: float
    height_m: float
    ground: shapely.Geometry | None = None
    is_open: bool = False
    """Whether the ground is out of doors, as a street or park is and a building or the shop in it is not."""


class Scene:
    """The buildings and cameras of one neighbourhood."""

    def __init__(self, plane: Plane, buildings: Sequence[Place], cameras: Cameras) -> None:
        self._plane, self._cameras = plane, cameras
        self._skyline = Skyline(buildings, plane)
        self._eyes = cameras.xy[:, None] + cameras.error_m[:, None, None] * _STANDPOINTS
        self._indoors = self._skyline.indoors(self._eyes)
        weights = np.where(self._indoors, np.float32(_INDOORS), np.float32(1))
        self._weights = weights / weights.sum(axis=1, keepdims=True)

    def chances(self, place: Place, rows: Rows, range_m: float) -> Floats:
        """The chance (n,) that each of some cameras shows a place that can be made out from `range_m`."""
        look = self._look(place)
        batches = np.array_split(rows, math.ceil(len(rows) / _CAMERAS_AT_ONCE))
        return np.concatenate([self._chances(place, look, batch, range_m) for batch in batches])

    def _chances(self, place: Place, look: _Look, rows: Rows, range_m: float) -> Floats:
        chances = self._from_outside(look, rows, range_m, optics.enough(optics.breadth_m(place), look.height_m))
        if look.ground is not None:
            eyes = self._eyes[rows]
            if look.is_open:
                angles = np.radians(self._cameras.heading_deg[rows])
                ahead_m = _LOOKING_AT_M * (self._cameras.fov_deg[rows] < optics.ALL_ROUND_DEG)
                eyes = eyes + (ahead_m * np.array([np.sin(angles), np.cos(angles)])).T[:, None]
            there = shapely.contains_xy(look.ground, eyes[..., 0], eyes[..., 1])
            chances = np.maximum(chances, there * (1 if look.is_open else self._indoors[rows] * (1 - _WHOLE)))
        return np.asarray((chances * self._weights[rows]).sum(axis=1))

    def _from_outside(self, look: _Look, rows: Rows, range_m: float, enough: float) -> Floats:
        """The chances (n, s) from each standpoint of each camera."""
        eyes, patches, away_deg, apart_m, width_deg = self._lines_of_sight(look, rows, range_m)
        shares = self._skyline.unhidden(look.xy, look.height_m, patches, away_deg, apart_m)
        seen = np.flatnonzero(shares)
        eyes, width_deg = eyes[seen], width_deg[seen]
        cameras = rows[eyes // len(_STANDPOINTS)]
        fov_deg = self._cameras.fov_deg[cameras]
        off_axis_deg = turn_deg(self._cameras.heading_deg[cameras], away_deg[seen] + 180)
        in_frame = optics.chance_in_frame(off_axis_deg, fov_deg)
        height_deg = optics.clear_deg(shares[seen] * look.height_m, apart_m[seen])
        frame_width_deg, frame_height_deg = optics.frame_deg(fov_deg)
        size = width_deg / (frame_width_deg * frame_height_deg)
        count = len(rows) * len(_STANDPOINTS)
        framed = np.bincount(eyes, size * np.minimum(height_deg, frame_height_deg / 2) * in_frame, count)
        whole = framed / np.maximum(np.bincount(eyes, size * height_deg, count), 1e-9)
        any_in_frame = np.zeros(count, np.float32)
        np.maximum.at(any_in_frame, eyes, optics.chance_in_frame(off_axis_deg, fov_deg + width_deg / 2))
        matters = optics.chance_it_matters(framed / np.maximum(any_in_frame * enough, 1e-9))
        return np.asarray(any_in_frame * matters * (1 - _WHOLE + _WHOLE * whole)).reshape(len(rows), -1)

    def _lines_of_sight(self, look: _Look, rows: Rows, range_m: float) -> tuple[Rows, Rows, Floats, Floats, Floats]:
        """Each outdoor eye with each patch in range that faces it: eye, patch, heading from it, distance, width."""
        cameras, patches = np.nonzero(lengths(self._cameras.xy[rows, None] - look.xy) < range_m)
        x, y = self._eyes[rows].transpose(2, 0, 1)
        east, north = x[cameras] - look.xy[patches, :1], y[cameras] - look.xy[patches, 1:]
        apart_m = np.maximum(np.sqrt(east * east + north * north), _OFF_WALL_M)
        facing = np.radians(look.facing_deg)[patches, None]
        squareness = np.fmin((east * np.sin(facing) + north * np.cos(facing)) / apart_m, 1)
        lines = np.flatnonzero((squareness > 0) & ~self._indoors[rows][cameras])
        pairs, standpoints = np.divmod(lines, len(_STANDPOINTS))
        apart_m = apart_m.take(lines)
        return (
            cameras[pairs] * len(_STANDPOINTS) + standpoints,
            patches[pairs],
            np.degrees(np.arctan2(east.take(lines), north.take(lines))),
            apart_m,
            2 * np.degrees(np.arctan(look.width_m / 2 * squareness.take(lines) / apart_m)),
        )

    def _look(self, place: Place) -> _Look:
        height_m = optics.stature_m(place)
        if place.outline is not None:
            geometry = outlines.project(outlines.parsed([place]), self._plane)[0]
            if not geometry.area and is_building(place):  # A wall or a hedge.
                geometry = geometry.buffer(_OFF_WALL_M, quad_segs=1)
            elif not geometry.area:
                geometry, height_m = geometry.buffer(_STREET_HALF_WIDTH_M, quad_segs=2), place.height_m or optics.EYE_M
        else:
            point = shapely.Point(self._plane.xy(place.lat, place.lon))
            if not place.radius_m:
                return self._look_of_point(point, height_m)
            geometry = point.buffer(place.radius_m)
        shapely.prepare(geometry)
        solid, inner = is_building(place), shapely.get_coordinates(geometry.point_on_surface())
        count = int(np.clip(geometry.length / _PATCH_M, *_PATCHES))
        is_open = geometry.area > _LARGEST_SHOP_M2 or not self._skyline.indoors(inner)[0]
        return _Look(*_patches(geometry, count), geometry.length / count, height_m, geometry, is_open and not solid)

    def _look_of_point(self, point: shapely.Point, height_m: float) -> _Look:
        """A point in a building is seen by the nearest stretch of outside wall. One in the open stands by itself."""
        spot = shapely.get_coordinates(point).astype(np.float32)
        hosts = self._skyline.footprints[shapely.dwithin(self._skyline.footprints, point, _OFF_WALL_M)]
        if len(hosts):
            host = hosts[shapely.area(hosts).argmax()]
            count = math.ceil(host.length / (optics.POINT_WIDTH_M / 4))
            xy, facing_deg = _patches(host, count)
            apart_m = np.where(self._skyline.indoors(xy), np.inf, lengths(xy - spot))
            front = np.flatnonzero(apart_m < np.hypot(apart_m.min(), optics.POINT_WIDTH_M / 2))
            if len(front):
                indoors = point.buffer(optics.POINT_WIDTH_M).intersection(host)
                return _Look(xy[front], facing_deg[front], host.length / count, height_m, indoors)
        return _Look(spot, np.full(1, np.nan, np.float32), optics.POINT_WIDTH_M, height_m)


def _patches(polygon: shapely.Geometry, count: int) -> tuple[Floats, Floats]:
    """Evenly spaced points (count, 2) just outside a polygon, and the headings (count,) that they face."""
    starts, ends, _ = outlines.segments(np.array([polygon]))
    lengths_m = lengths(ends - starts)
    ends_m = lengths_m.cumsum()
    along_m = (np.arange(count) + 0.5) * ends_m[-1] / count
    walls = ends_m.searchsorted(along_m)
    forward = (ends - starts)[walls] / lengths_m[walls, None]
    outward = forward[:, ::-1] * [1, -1]
    xy = ends[walls] - forward * (ends_m[walls] - along_m)[:, None] + _OFF_WALL_M * outward
    return xy.astype(np.float32), heading_of(outward).astype(np.float32)
