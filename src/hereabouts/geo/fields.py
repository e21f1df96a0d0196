"""The graded patches of ground that relations are made of, each round one anchor.

A score of `HOLDS` or more means that the relation holds; above that, it ranks.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hereabouts.core.place import Place
from hereabouts.geo.frames import ASKER_ID
from hereabouts.geo.plane import Flags, Floats, Plane, Rows, direction, heading_of, lengths, turn_deg
from hereabouts.geo.shapes import Layout, Shape, is_building, shape_of

HOLDS = 0.5
FADE = 1.25
"""Scores fall to zero at this many times the reach. Between the two lie the near misses."""

_BARELY = 0.55
"""The score of what meets a relation in a way that nobody would name first: the cafe in a building, as near it."""
_POINT_CONE_DEG = 45.0
"""The four sides share out all the ground."""
_PLACE_CONE_DEG = 42.0
"""A little less for places, so that the one off a corner is on neither side."""
_BETWEEN_DEG = 60.0
"""How far a path through a point may bend for it to be between the ends: at 60, 29% of the gap to each side."""
_HIDDEN = 0.25
"""What is left of a place's lead over `HOLDS` when a nearer building hides it wholly."""
_UNDERFOOT_M = 5.0
"""The asker stands on a street whose middle is this near, so it is on no side of them."""


class Anchor:
    """The place that a relation is about, in a plane of its own."""

    def __init__(self, place: Place) -> None:
        self.place = place
        self.plane = Plane(place.lat, place.lon)
        self.shape = shape_of(place, self.plane)
        self.is_asker = place.id == ASKER_ID


@dataclass(frozen=True)
class Field(ABC):
    """A relation to one anchor."""

    anchor: Anchor
    reach_m: float
    """It holds nowhere farther than this from the anchor's outline."""

    @abstractmethod
    def at_points(self, xy: Floats) -> Floats:
        """Scores (n,) of points (n, 2) in the anchor's plane."""

    @abstractmethod
    def at_places(self, layout: Layout) -> Floats:
        """Scores (n,) of places in the anchor's plane."""


@dataclass(frozen=True)
class Surroundings(Field):
    """All round the anchor, nearest first."""

    inner: float | None = None
    """The score of what lies in the anchor. `None` treats it as at no distance."""
    outer: float | None = None
    """Likewise for a place that the anchor lies in."""

    def at_points(self, xy: Floats) -> Floats:
        shape = self.anchor.shape
        gaps_m = lengths(shape.offsets(xy))
        scores = _closeness(gaps_m, self.reach_m)
        if self.inner == 0 and shape.size_m:
            scores[gaps_m == 0] = 0
        return scores

    def at_places(self, layout: Layout) -> Floats:
        scores = _closeness(layout.gaps_m(self.anchor.shape), self.reach_m)
        if self.inner is not None:
            scores[layout.inside(self.anchor.shape)] = self.inner
        if self.outer is not None:
            scores[layout.containing(self.anchor.shape)] = self.outer
        return scores


def near(anchor: Anchor, reach_m: float) -> Field:
    """Neighbours come before what is inside. The campus is not near its library, but the park is near its visitor."""
    inner = _BARELY if anchor.place.outline else None
    return Surroundings(anchor, reach_m, inner, _BARELY if anchor.is_asker else 0)


@dataclass(frozen=True)
class Interior(Field):
    """Within the anchor's outline."""

    def at_points(self, xy: Floats) -> Floats:
        return self.anchor.shape.covers(xy).astype(float)

    def at_places(self, layout: Layout) -> Floats:
        return layout.inside(self.anchor.shape).astype(float)


@dataclass(frozen=True)
class Part(Field):
    """The outer 40% of the anchor towards a heading: the middle of a town is in neither its north nor its south.

    It has a reach where the outline is not the border: a street has no width, and a country only a rough radius.
    """

    heading_deg: float

    def at_points(self, xy: Floats) -> Floats:
        box = _Box(self.anchor.shape, self.heading_deg)
        outwards = box.local(xy)[:, 1] / max(box.half_depth_m, 1)
        within = lengths(self.anchor.shape.offsets(xy)) <= self.reach_m
        return np.asarray(np.clip(HOLDS + (outwards - 0.2) / 1.6, 0, 1) * within)

    def at_places(self, layout: Layout) -> Floats:
        return self.at_points(layout.centres) * ~layout.containing(self.anchor.shape)


@dataclass(frozen=True)
class Side(Field):
    """Out from one side of the anchor, between the lines that leave its corners at 45 degrees."""

    heading_deg: float
    beyond_m: float = 0.0
    """What is nearer than this does not count: the near side of the street, for "opposite"."""
    cone_deg: float | None = None
    """Narrows it to this far either side of the strip as wide as the anchor."""

    @cached_property
    def _box(self) -> "_Box":
        return _Box(self.anchor.shape, self.heading_deg)

    def at_points(self, xy: Floats) -> Floats:
        offsets = self.anchor.shape.offsets(xy)
        gaps_m = lengths(offsets)
        scores = _both(_alignment(self._off_axis_deg(xy, offsets), _POINT_CONE_DEG), _closeness(gaps_m, self.reach_m))
        return scores * (gaps_m > self.beyond_m)

    def at_places(self, layout: Layout) -> Floats:
        shape = self.anchor.shape
        gaps_m = layout.gaps_m(shape)
        xy = np.concatenate([layout.nearest(self._box.face), layout.centres])
        nearest_deg, centre_deg = self._off_axis_deg(xy, shape.offsets(xy)).reshape(2, -1)
        off_axis_deg = _blend(nearest_deg, centre_deg, layout.is_line)
        scores = _both(_alignment(off_axis_deg, _PLACE_CONE_DEG), _closeness(gaps_m, self.reach_m))
        scores[layout.inside(shape) | layout.containing(shape) | (gaps_m < self.beyond_m)] = 0
        scores[layout.is_line & (gaps_m <= self.beyond_m + _UNDERFOOT_M * self.anchor.is_asker)] = 0
        held = np.flatnonzero(scores > HOLDS)
        if len(held) > 1:
            scores[held] -= (scores[held] - HOLDS) * (1 - _HIDDEN) * self._hidden_shares(layout, held)
        return scores

    def _off_axis_deg(self, xy: Floats, offsets: Floats) -> Floats:
        """How far off the side's axis points (n, 2) lie, given their offsets from the anchor."""
        off_wall_deg = np.abs(turn_deg(self.heading_deg, heading_of(offsets))) * offsets.any(axis=1)
        if self.anchor.shape.is_line:  # A river winds, so its sides are judged from the nearest bank.
            return np.asarray(off_wall_deg)
        across, out = self._box.local(xy).T
        wider_m = self._box.half_width_m - self._box.half_depth_m
        off_box_deg = np.degrees(np.arctan2(np.maximum(np.abs(across) - max(wider_m, 0), 0), out - max(-wider_m, 0)))
        if self.cone_deg is not None:
            past_m = np.maximum(np.abs(across) - self._box.half_width_m, 0)
            off_strip_deg = np.degrees(np.arctan2(past_m, np.abs(out)))
            off_box_deg = np.maximum(off_box_deg, off_strip_deg * _POINT_CONE_DEG / self.cone_deg)
        # The yard in the crook of an L may lie in the front half of its box, but the wall there faces backwards.
        return np.asarray(np.maximum(off_box_deg, off_wall_deg - 60))

    def _hidden_shares(self, layout: Layout, rows: Rows) -> Floats:
        """How much of each of some places, seen from the anchor, lies behind a building among them."""
        xy, owners = layout.vertices()
        local = self._box.local(xy)
        left, right, back = np.full((3, len(layout.places)), [[np.inf], [-np.inf], [-np.inf]])
        angles_deg = np.clip(heading_of(local), -_POINT_CONE_DEG, _POINT_CONE_DEG)
        np.minimum.at(left, owners, angles_deg - 0.5)
        np.maximum.at(right, owners, angles_deg + 0.5)
        np.maximum.at(back, owners, local[:, 1])
        walls = rows[[is_building(layout.places[row]) for row in rows]]
        # Only the nearest buildings hide much, and the bound keeps the table below linear in the places.
        walls = walls[np.argsort(back[walls])[:64], None]
        overlap = np.minimum(right[walls], right[rows]) - np.maximum(left[walls], left[rows])
        in_the_way = back[walls] < local[rows, 1]
        return np.asarray(np.minimum((np.maximum(overlap, 0) * in_the_way).sum(axis=0) / (right - left)[rows], 1))


@dataclass(frozen=True)
class Across(Field):
    """Over a gap from the anchor in any direction: "opposite" a place whose front is unknown."""

    beyond_m: float

    def at_points(self, xy: Floats) -> Floats:
        gaps_m = lengths(self.anchor.shape.offsets(xy))
        return _closeness(gaps_m, self.reach_m) * (gaps_m > self.beyond_m)

    def at_places(self, layout: Layout) -> Floats:
        gaps_m = layout.gaps_m(self.anchor.shape)
        return _closeness(gaps_m, self.reach_m) * ((gaps_m > self.beyond_m) & ~layout.is_line)


@dataclass(frozen=True)
class Gap(Field):
    """Between the anchor and another place: where the ways to the two run nearly opposite."""

    other: Shape

    def at_points(self, xy: Floats) -> Floats:
        return _alignment(self._bend_deg(xy), _BETWEEN_DEG)

    def at_places(self, layout: Layout) -> Floats:
        ends = self.anchor.shape, self.other
        middle = (ends[0].centre + ends[1].centre) / 2
        bend_deg = _blend(self._bend_deg(layout.nearest(middle)), self._bend_deg(layout.centres), layout.is_line)
        scores = _alignment(bend_deg, _BETWEEN_DEG)
        for end in ends:
            scores[layout.inside(end) | layout.containing(end)] = 0
        return scores

    def _bend_deg(self, xy: Floats) -> Floats:
        from_one, from_other = self.anchor.shape.offsets(xy), self.other.offsets(xy)
        bend_deg = np.abs(turn_deg(heading_of(from_one), heading_of(-from_other)))
        outside = np.minimum(lengths(from_one), lengths(from_other)) > 0
        return np.where(outside & (lengths(from_one) <= self.reach_m), bend_deg, 180)


class _Box:
    """A shape's bounding box, turned so that its y axis points along a heading."""

    def __init__(self, shape: Shape, heading_deg: float) -> None:
        self._axes = np.column_stack([direction(heading_deg + 90), direction(heading_deg)])
        turned = shape.vertices @ self._axes
        low, high = turned.min(axis=0), turned.max(axis=0)
        self._middle = (low + high) / 2
        self.half_width_m, self.half_depth_m = (high - low) / 2 + shape.radius_m
        self.face: Floats = self._axes @ (self._middle + np.array([0, self.half_depth_m]))

    def local(self, xy: Floats) -> Floats:
        return np.asarray(xy @ self._axes - self._middle)


def _closeness(gaps_m: Floats, reach_m: float) -> Floats:
    """1 when touching and `HOLDS` at the reach. It falls fastest at first, where the neighbours are told apart."""
    left = 1 - gaps_m / max(reach_m, math.ulp(1))
    return np.where(left >= 0, HOLDS + left**2 / 2, np.maximum(0.49 * (1 + left / (FADE - 1)), 0))


def _alignment(off_axis_deg: Floats, cone_deg: float) -> Floats:
    return np.maximum(1 - (off_axis_deg / cone_deg) ** 2 / 2, 0)


def _blend(at_nearest: Floats, at_centre: Floats, is_line: Flags) -> Floats:
    """An area is judged by its nearest part and its bulk alike; a street only where it passes."""
    return np.where(is_line, at_nearest, (at_nearest + at_centre) / 2)


def _both(one: Floats, other: Floats) -> Floats:
    """Holds where both do, and there ranks by the product of their leads."""
    worse = np.minimum(one, other)
    return np.where(worse >= HOLDS, HOLDS + 2 * (one - HOLDS) * (other - HOLDS), worse)
