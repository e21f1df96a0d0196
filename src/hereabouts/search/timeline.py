"""What comes before and after a moment: the shots of its video, or the photos taken moments from it."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hereabouts.geo.plane import Flags, Floats, Rows, distance_m
from hereabouts.store.snapshot import Snapshot

SHOT_REACH_S, PHOTO_REACH_S = 30.0, 180.0
"""Moments further apart than this have nothing to do with each other. People take photos less often than they cut."""
_CLOCK_S = 60
"""A photo needs a time at least this exact to have neighbours."""
_SAME_SPOT_M = 1000.0
"""Photos taken further apart are from two cameras."""
_VIDEOS_FROM_S, _VIDEO_S = 1e12, 1e6
"""Videos lie one after another on the photos' time axis, beyond any date and out of each other's reach."""
_ROUNDING_S = 0.01
_FOOTAGE_SHOTS, _FOOTAGE_S = 4, 10.0
"""The footage round a shot is so many shots on either side, each counted for at most so long."""


class Pairs(NamedTuple):
    """Pairs of moments, as indexes (n,) into two arrays of rows, and how close each pair is (n,), from 0 to 1."""

    first: Rows
    second: Rows
    closeness: NDArray[np.float32]


class Timeline:
    """One snapshot's moments on one axis of seconds. A photo without a clock time is not on it."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot

    @cached_property
    def video(self) -> Rows:
        """For each row, the number of its video from 1; 0 for a photo."""
        numbers, shots = np.zeros(self.snapshot.size, np.intp), self.snapshot.is_video
        numbers[shots] = 1 + np.unique(self.snapshot.video[shots], return_inverse=True)[1]
        return numbers

    @cached_property
    def clock_s(self) -> Floats:
        """For each row, the clock where it was taken, if that is known to the minute."""
        return np.where(self.snapshot.span_s <= _CLOCK_S, self.snapshot.local_s, np.nan)

    @cached_property
    def start_s(self) -> Floats:
        """For each row, where it starts on the axis."""
        return np.where(self.video > 0, _VIDEOS_FROM_S + _VIDEO_S * self.video + self.snapshot.start_s, self.clock_s)

    @cached_property
    def end_s(self) -> Floats:
        """For each row, where it ends on the axis."""
        return np.asarray(self.start_s + np.nan_to_num(self.snapshot.end_s - self.snapshot.start_s))

    def following(self, rows: Rows, others: Rows, most: int) -> Pairs:
        """Each of `rows` with those of `others` that come within reach after it, the next `most` at most."""
        order = self._in_order(others)
        after = self.start_s[others[order]].searchsorted(self.end_s[rows] + self._least_gap_s(rows))
        return self._pairs(rows, others, order, after[:, None] + np.arange(most))

    def beside(self, rows: Rows, most: int) -> Pairs:
        """Each of `rows` with the other moments within reach, `most` on either side at most. `second` holds rows."""
        at = self._sorted_s.searchsorted(self.start_s[rows])[:, None] + np.arange(-most, most + 1)
        pairs = self._pairs(rows, np.arange(self.snapshot.size), self._order, at)
        return _only(pairs, rows[pairs.first] != pairs.second)

    def photos_during(self, shots: Rows, most: int) -> Pairs:
        """Each of some shots with the photos taken moments from it. `second` holds rows."""
        at = self._sorted_s.searchsorted(self.clock_s[shots])[:, None] + np.arange(-most, most)
        first, second = _taken(self._order, at)
        closeness = 1 - np.abs(self.start_s[second] - self.clock_s[shots[first]]) / PHOTO_REACH_S
        pairs = Pairs(first, second, closeness.astype(np.float32))
        return _only(pairs, (closeness > 0) & ~self._far_apart(shots[first], second))

    def footage_round(self, rows: Rows) -> tuple[Rows, NDArray[np.float32]]:
        """For each row, the embedded shots round it and itself (n, k), with shares (n, k) that sum to 1."""
        whole = len(rows) == self.snapshot.size and bool((np.diff(rows) > 0).all())
        return self._all_footage if whole else self._footage(rows)

    @cached_property
    def _all_footage(self) -> tuple[Rows, NDArray[np.float32]]:
        return self._footage(np.arange(self.snapshot.size))

    def _footage(self, rows: Rows) -> tuple[Rows, NDArray[np.float32]]:
        around = np.repeat(rows[:, None], 2 * _FOOTAGE_SHOTS + 1, axis=1)
        shares = np.zeros(around.shape, np.float32)
        shares[:, _FOOTAGE_SHOTS] = 1e-6
        if len(shots := np.flatnonzero(self.snapshot.is_video[rows])):
            own = rows[shots, None]
            at = self._sorted_s.searchsorted(self.start_s[own]) + np.arange(-_FOOTAGE_SHOTS, _FOOTAGE_SHOTS + 1)
            others = self._order.take(at, mode="clip")
            closeness = 1 - self.gap_s(own, others) / SHOT_REACH_S
            counts = (closeness > 0) & (at >= 0) & (at < len(self._order)) & self.snapshot.has_vector[others]
            around[shots] = np.where(counts, others, own)
            shares[shots] += counts * closeness * np.minimum(self.end_s[others] - self.start_s[others], _FOOTAGE_S)
        return around, shares / shares.sum(axis=1, keepdims=True)

    def gap_s(self, rows: Rows, others: Rows) -> Floats:
        """The time (n,) between pairs of moments: 0 for shots that touch."""
        either_way = np.maximum(self.start_s[others] - self.end_s[rows], self.start_s[rows] - self.end_s[others])
        return np.asarray(np.maximum(either_way, 0))

    @cached_property
    def _order(self) -> Rows:
        return self._in_order(np.arange(self.snapshot.size))

    @cached_property
    def _sorted_s(self) -> Floats:
        return self.start_s[self._order]

    def _in_order(self, rows: Rows) -> Rows:
        """Indexes of the rows that are on the axis, earliest first."""
        known = np.flatnonzero(~np.isnan(self.start_s[rows]))
        return known[np.lexsort((self.snapshot.key[rows[known]], self.start_s[rows[known]]))]

    def _least_gap_s(self, rows: Rows) -> Floats:
        """The next shot starts where this one ends, but a photo with the same time is not later."""
        return np.where(self.end_s[rows] - self.start_s[rows] > _ROUNDING_S, -_ROUNDING_S, _ROUNDING_S)

    def _pairs(self, rows: Rows, others: Rows, order: Rows, at: Rows) -> Pairs:
        first, second = _taken(order, at)
        one, other = rows[first], others[second]
        shots = self.video[one] > 0
        closeness = 1 - self.gap_s(one, other) / np.where(shots, SHOT_REACH_S, PHOTO_REACH_S)
        kept = closeness > 0
        photos = np.flatnonzero(kept & ~shots)
        kept[photos] = ~self._far_apart(one[photos], other[photos])
        return _only(Pairs(first, second, closeness.astype(np.float32)), kept)

    def _far_apart(self, rows: Rows, others: Rows) -> Flags:
        lat, lon = self.snapshot.lat, self.snapshot.lon
        return np.asarray(distance_m(lat[rows], lon[rows], lat[others], lon[others]) > _SAME_SPOT_M)


def _taken(order: Rows, at: Rows) -> tuple[Rows, Rows]:
    """For the places (n, k) that lie inside `order`: the line that each stands in, and what `order` has there."""
    line, column = np.nonzero((at >= 0) & (at < len(order)))
    return line, order[at[line, column]]


def _only(pairs: Pairs, kept: Flags) -> Pairs:
    return Pairs(pairs.first[kept], pairs.second[kept], pairs.closeness[kept])
