"""The buildings of a neighbourhood as walls with heights, and what they hide."""

from collections.abc import Sequence

import numpy as np

from hereabouts.core.place import Place
from hereabouts.geo import outlines
from hereabouts.geo.optics import EYE_M, stature_m
from hereabouts.geo.plane import Flags, Floats, Plane, Rows, heading_of, lengths, turn_deg

_RAYS = 360
"""Round each target. One degree is 3.5 m at 200 m, which is less than a phone's error."""
_TARGETS_AT_ONCE = 24
"""Neighbouring targets share a list of nearby walls. Along a street, one list for all would hold the whole town."""
_LANE_M = 1e5
"""Several sorted lists are searched as one by setting them this far apart."""
_SCAN_M = 0.5
"""The spacing of the lines along which indoors is told from outdoors."""
_LEVELS = (0.2, 0.55, 0.85)
"""The heights at which a wall is looked at, as shares of its own. A top that barely shows does not count."""


def _runs(first: Rows, counts: Rows) -> tuple[Rows, Rows]:
    """The members of the ranges `first` to `first + counts`, after the index of the range that each is from."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) + (first + counts - counts.cumsum())[owners]


class Skyline:
    """Buildings in a plane."""

    def __init__(self, buildings: Sequence[Place], plane: Plane) -> None:
        sources = outlines.parsed(buildings)
        solid = [row for row, source in enumerate(sources) if source.area_m2]
        self.footprints = outlines.project([sources[row] for row in solid], plane)
        self._starts, self._ends, owners = outlines.segments(self.footprints)
        self._heights_m = np.array([stature_m(buildings[row]) for row in solid])[owners]
        self._middles, self._half_lengths_m = (self._starts + self._ends) / 2, lengths(self._ends - self._starts) / 2
        self._crossings, self._windings = self._scan()

    def indoors(self, xy: Floats) -> Flags:
        """Which of the points (..., 2) lie in a building."""
        keys = np.rint(xy[..., 1] / _SCAN_M).astype(float) * _LANE_M + xy[..., 0]
        return np.asarray(self._windings[self._crossings.searchsorted(keys)] > 0)

    def _scan(self) -> tuple[Floats, Rows]:
        """Where walls cross each east-west line, in order, and how many buildings one is in before each crossing."""
        from_y, to_y = self._starts[:, 1] / _SCAN_M, self._ends[:, 1] / _SCAN_M
        first, last = np.ceil(np.minimum(from_y, to_y)).astype(np.intp), np.ceil(np.maximum(from_y, to_y))
        walls, lines = _runs(first, last.astype(np.intp) - first)
        along = (lines - from_y[walls]) / (to_y - from_y)[walls]
        keys = lines * _LANE_M + self._starts[walls, 0] + along * (self._ends - self._starts)[walls, 0]
        order = np.argsort(keys)
        return keys[order], np.concatenate([[0], np.where(to_y < from_y, 1, -1)[walls[order]].cumsum()])

    def unhidden(self, targets: Floats, top_m: float, which: Rows, heading_deg: Floats, range_m: Floats) -> Floats:
        """The share (n,) of a wall's height that shows to each of n eyes.

        The wall stands at `targets[which]`, of (m, 2), and each eye is at a heading and range (n,) from it.
        """
        shares = np.zeros(len(which), np.float32)
        rays = which * _RAYS + np.rint(heading_deg * (_RAYS / 360)).astype(np.intp) % _RAYS
        needed_m = np.zeros(len(targets) * _RAYS, range_m.dtype)
        np.maximum.at(needed_m, rays, range_m)
        hits = [self._hits(targets, first, needed_m) for first in range(0, len(targets), _TARGETS_AT_ONCE)]
        hit_rays, hit_m, hit_heights_m = map(np.concatenate, zip(*hits, strict=True))
        for level in _LEVELS[::-1]:
            level_m = max(level * top_m, EYE_M)
            # A wall that is higher than the level hides it from everywhere beyond. A lower one casts a finite shadow.
            higher = hit_heights_m >= level_m
            open_m = np.full(len(needed_m), np.inf)
            np.minimum.at(open_m, hit_rays[higher], hit_m[higher])
            eyes = np.flatnonzero(range_m < open_m[rays])
            lower = np.flatnonzero(~higher & (hit_m < open_m[hit_rays]))
            if len(lower):
                ends_m = hit_m[lower] * (level_m - EYE_M) / (level_m - hit_heights_m[lower])
                eyes = eyes[~_shaded(rays[eyes], range_m[eyes], hit_rays[lower], hit_m[lower], ends_m)]
            shares[eyes] += 1 / len(_LEVELS)
        return shares

    def _hits(self, targets: Floats, offset: int, needed_m: Floats) -> tuple[Rows, Floats, Floats]:
        """Where rays from a batch of targets leave a building, within the range needed: ray, range and height."""
        targets = targets[offset : offset + _TARGETS_AT_ONCE]
        middle = targets.mean(axis=0)
        radius_m = needed_m[offset * _RAYS : (offset + len(targets)) * _RAYS].max() + lengths(targets - middle).max()
        nearby = np.flatnonzero(lengths(self._middles - middle) - self._half_lengths_m < radius_m)
        starts = (self._starts[nearby] - targets[:, None]).astype(np.float32).reshape(-1, 2)
        ends = (self._ends[nearby] - targets[:, None]).astype(np.float32).reshape(-1, 2)
        cross = starts[:, 0] * ends[:, 1] - starts[:, 1] * ends[:, 0]
        # The far wall of a building is the one next to the eye, so it hides the most.
        far = np.flatnonzero(cross > 0)
        starts, ends = starts.take(far, axis=0), ends.take(far, axis=0)
        from_deg = heading_of(ends)
        to_deg = from_deg + np.abs(turn_deg(from_deg, heading_of(starts)))
        first = np.ceil(from_deg * (_RAYS / 360) - 1e-3).astype(np.intp)
        pairs, steps = _runs(first, np.floor(to_deg * (_RAYS / 360) + 1e-3).astype(np.intp) + 1 - first)
        angles = steps.astype(np.float32) * np.float32(2 * np.pi / _RAYS)
        run_x, run_y = (ends - starts).T
        hit_m = cross[far][pairs] / np.maximum(np.sin(angles) * run_y[pairs] - np.cos(angles) * run_x[pairs], 1e-6)
        owners, walls = np.divmod(far, max(len(nearby), 1))
        rays = (offset + owners[pairs]) * _RAYS + steps % _RAYS
        kept = np.flatnonzero(hit_m < needed_m[rays])
        return rays[kept], hit_m[kept].astype(float), self._heights_m[nearby[walls[pairs[kept]]]]


def _shaded(rays: Rows, range_m: Floats, shadow_rays: Rows, starts_m: Floats, ends_m: Floats) -> Flags:
    """Which eyes stand in one of the shadows along their ray."""
    starts = shadow_rays * _LANE_M + starts_m
    order = np.argsort(starts)
    farthest = np.maximum.accumulate((shadow_rays * _LANE_M + np.minimum(ends_m, _LANE_M / 2))[order])
    eyes = rays * _LANE_M + range_m
    return np.asarray(np.concatenate([[-np.inf], farthest])[starts[order].searchsorted(eyes)] > eyes)
