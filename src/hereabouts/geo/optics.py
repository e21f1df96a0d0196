"""What a camera takes in, how wrong its sensors are, and how large a thing must look to matter."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from hereabouts.core.place import Place
from hereabouts.geo.kinds import usual_height_m
from hereabouts.geo.plane import Floats, Plane
from hereabouts.geo.shapes import circle_round

EYE_M = 1.6
USUAL_FOV_DEG = 60.0
"""For a picture that does not say: between a phone's main camera held level (67) and upright (53)."""
ALL_ROUND_DEG = 300.0
"""A picture this wide needs no heading."""
POINT_WIDTH_M = 8.0
"""Of a place mapped as a point: a shop front, a bus stop, a fountain with its basin."""

_GROUND_FLOOR_M = 4.0
"""How high a point stands, or the trees and fences at the edge of an open area."""

_POSITION_ERROR_M = 8.0
"""A phone's standard deviation on each axis among buildings, for a picture that states none."""
_LEAST_ERROR_M = 4.0
"""Receivers are optimistic and maps are off too, so this is added in quadrature to a stated accuracy."""
_COMPASS_ERROR_DEG = 15.0
"""The standard deviation of a compass that works."""
_COMPASS_FAULTS = 0.1
"""The share of headings that mean nothing: beside steel, uncalibrated, or turned right round."""

_ENOUGH = (0.004, 0.012)
"""The share of the frame at which a place is as likely as not to matter: the least for a shop front or smaller, the
most for a building ten times that or larger. A small thing is known whole at a size where a large one is a sliver."""
_CLUTTER_DEG = 1.5
"""People, cars and trees, which no map holds, hide about this much above the ground line. More shortens every view."""
_ASPECT = 0.75
_LENS_RANGE_DEG = (45.0, 90.0)
"""Bounds on the width that size is judged against: a panorama is looked at a part at a time."""
_FARTHEST_M = 1500.0
"""Even a tower is taken to be lost to terrain and trees beyond this, which bounds the work."""


@dataclass(frozen=True, slots=True)
class Cameras:
    """Cameras (n,) in a plane, with unknown facts filled in."""

    xy: Floats
    heading_deg: Floats
    fov_deg: Floats
    error_m: Floats

    @classmethod
    def of(
        cls, plane: Plane, lat: Floats, lon: Floats, heading_deg: Floats, fov_deg: Floats, accuracy_m: Floats
    ) -> Self:
        """From the facts (n,) of pictures that have a heading or see all round."""
        # A stated accuracy is the radius that holds 68% of fixes, which is 1.5 standard deviations.
        error_m = np.where(accuracy_m > 0, np.hypot(accuracy_m / 1.5, _LEAST_ERROR_M), _POSITION_ERROR_M)
        fov_deg = np.where(np.isnan(heading_deg), 360, np.where(fov_deg > 0, fov_deg, USUAL_FOV_DEG))
        return cls(
            plane.xy(lat, lon).astype(np.float32),
            plane.heading_deg(lat, lon, np.nan_to_num(heading_deg)).astype(np.float32),
            fov_deg.astype(np.float32),
            np.minimum(error_m, _FARTHEST_M).astype(np.float32),
        )


def stature_m(place: Place) -> float:
    """How high a place stands, as mapped or as is usual."""
    if place.height_m:
        return place.height_m
    usual_m = usual_height_m((place.kind, *place.kinds)) or _GROUND_FLOOR_M
    # A picture of a bench or a fountain takes in its setting.
    return usual_m if place.outline else max(usual_m, _GROUND_FLOOR_M)


def breadth_m(place: Place) -> float:
    """How wide a place is at its widest."""
    return max(2 * circle_round(place).radius_m, POINT_WIDTH_M)


def frame_deg(fov_deg: Floats) -> tuple[Floats, Floats]:
    """The width and height of the frame that a place's size is judged against."""
    width_deg = np.clip(fov_deg, *_LENS_RANGE_DEG)
    return width_deg, width_deg * _ASPECT


def range_m(width_m: float, height_m: float) -> float:
    """The distance beyond which a wall is too small to matter, even through a longer lens than usual."""
    frame = math.radians(_LENS_RANGE_DEG[0]) ** 2 * _ASPECT
    too_small_m = math.sqrt(width_m * height_m / (enough(width_m, height_m) * frame))
    return min(too_small_m, height_m / math.radians(_CLUTTER_DEG), _FARTHEST_M)


def enough(width_m: float, height_m: float) -> float:
    """The share of the frame at which a place of some size is as likely as not to matter."""
    shop_fronts = width_m * height_m / (POINT_WIDTH_M * _GROUND_FLOOR_M)
    return min(_ENOUGH[0] * math.sqrt(max(shop_fronts, 1)), _ENOUGH[1])


def clear_deg(height_m: Floats, distance_m: Floats) -> Floats:
    """How tall a wall looks above the clutter at its foot."""
    return np.asarray(np.maximum(np.degrees(np.arctan(height_m / distance_m)) - _CLUTTER_DEG, 0))


def chance_in_frame(off_axis_deg: Floats, span_deg: Floats) -> Floats:
    """The chance that the true heading is within a span whose middle is some degrees off the recorded one."""
    scale = 0.85 / _COMPASS_ERROR_DEG  # The tanh curve nearest to the normal distribution.
    off_deg, half_deg = np.abs(off_axis_deg), span_deg / 2
    working = (np.tanh((half_deg - off_deg) * scale) + np.tanh((half_deg + off_deg) * scale)) / 2
    working += (1 + np.tanh((half_deg + off_deg - 360) * scale)) / 2
    return np.asarray(np.minimum((1 - _COMPASS_FAULTS) * working + _COMPASS_FAULTS / 360 * span_deg, 1))


def chance_it_matters(times_enough: Floats) -> Floats:
    """The chance that someone would say a picture shows a place, from how many times `enough` of it the place fills."""
    odds = times_enough**1.5
    return np.asarray(odds / (1 + odds))
