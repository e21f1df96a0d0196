"""Dissolves and wipes: stretches whose middle is a mixture of their ends, with another scene on each side."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hereabouts.vision.likeness import Glimpses, apart, palette

REACH_S = 2.0
"""How far from a transition's middle the evidence for it is sought."""

_HALF_LENGTHS_S = (0.08, 0.16, 0.24, 0.4, 0.64, REACH_S / 2)
_APART = 0.4  # Ends that differ less, pixel by pixel, are not looked at further.
_UNLIKE = 0.25  # Nor are those that motion explains as well as this.
_MIXED = 0.55  # Nor is a middle further than this from the mixture of its ends, as a share of their distance.
_CENTRAL = 0.3  # Nor one that is nearer than this share to either end.
_FULL_RATE = 15  # At fewer frames a second, a stretch counts as shorter: little was seen of it.

# The log odds of a transition, by logistic regression on the videos that `bench.shots` calls tuned on.
_BIAS = -8.3
_UNMIXED = -3.9  # For the log of that share.
_LENGTH = 2.2  # For the log of its seconds: motion bends a long stretch more, so straightness says more there.
_COLOURS = 5.4  # For how far the palette changed, and stayed changed.
_SCENES = 4.8  # For how far the mean picture before it is from that after it.
_UNREST = -7.2  # For how much the picture also changes before or after it.


@dataclass(frozen=True, slots=True)
class _Stretch:
    """Frames `first` to `last`, and as many again around them if no cut is in the way."""

    earliest: int
    first: int
    last: int
    latest: int
    unmixed: float

    def is_part_of(self, other: "_Stretch") -> bool:
        """Whether they overlap, or this lies mostly in the time around the other."""
        overlap = self.first < other.last and other.first < self.last
        return overlap or other.earliest < (self.first + self.last) / 2 < other.latest


def find_dissolves(glimpses: Glimpses, breaks: NDArray[np.bool_]) -> list[range]:
    """The frames of each transition. None holds a frame of `breaks`, which are cuts and fades."""
    scored = [(_log_odds(glimpses, stretch), stretch) for stretch in _stretches(glimpses, np.cumsum(breaks))]
    kept: list[_Stretch] = []
    for odds, stretch in sorted(scored, key=lambda each: -each[0]):
        if odds > 0 and not any(stretch.is_part_of(other) for other in kept):
            kept.append(stretch)
    return [range(stretch.first, stretch.last + 1) for stretch in kept]


def halfway(glimpses: Glimpses, frames: range) -> int:
    """The frame of a transition that is as far from its first as from its last."""
    inner = glimpses.light[frames.start + 1 : frames.stop - 1]
    lead = apart(inner, glimpses.light[frames[0]]) - apart(inner, glimpses.light[frames[-1]])
    return frames[1] + int(np.abs(lead).argmin())


def _stretches(glimpses: Glimpses, take: NDArray[np.intp]) -> Iterator[_Stretch]:
    take_start, take_end = np.searchsorted(take, take), np.searchsorted(take, take, "right") - 1
    for half in sorted({glimpses.frames_in(seconds) for seconds in _HALF_LENGTHS_S}):
        # A camera being raised or lowered changes the picture too, but leaves no scene before or after.
        middles = np.arange(2 * half, len(glimpses) - 2 * half)
        # Counted from the video's start, so that two overlapping parts of it agree on where a transition is.
        middles = middles[(middles + glimpses.skipped) % max(1, half // 2) == 0]
        middles = middles[take[middles - half] == take[middles + half]]
        middles = middles[apart(glimpses.levelled[middles - half], glimpses.levelled[middles + half]) > _APART]
        before, after = glimpses.light[middles - half], glimpses.light[middles + half]
        between, whole = glimpses.light[middles], apart(before, after)
        first_s, middle_s, last_s = (glimpses.times_s[middles + each] for each in (-half, 0, half))
        elapsed = ((middle_s - first_s) / (last_s - first_s)).astype(np.float32)[:, None, None, None]
        shares = apart(between, before + elapsed * (after - before)) / whole
        central = np.minimum(apart(between, before), apart(between, after)) > _CENTRAL * whole
        for middle, share in zip(middles[central].tolist(), shares[central].tolist(), strict=True):
            if share < _MIXED:
                earliest, latest = max(middle - 2 * half, take_start[middle]), min(middle + 2 * half, take_end[middle])
                yield _Stretch(earliest, middle - half, middle + half, latest, share)


def _log_odds(glimpses: Glimpses, stretch: _Stretch) -> float:
    earliest, first, last, latest = stretch.earliest, stretch.first, stretch.last, stretch.latest
    palettes = np.stack([palette(glimpses.pictures[each]) for each in (earliest, first, last, latest)])
    before, after = glimpses.levelled[earliest : first + 1], glimpses.levelled[last : latest + 1]
    length_s = min(glimpses.times_s[last] - glimpses.times_s[first], (last - first) / _FULL_RATE)
    odds = float(
        _BIAS
        + _UNMIXED * math.log(stretch.unmixed + 0.05)
        + _LENGTH * math.log(length_s)
        + _COLOURS * np.linalg.norm(palettes[[0, 0, 1]] - palettes[[3, 2, 3]], axis=1).min()
        + _SCENES * np.abs(before.mean(axis=0) - after.mean(axis=0)).mean()
    )
    # Matching blocks is the costly part, and can only lower the odds.
    if odds < 0 or glimpses.unlikeness(first, last) < _UNLIKE:
        return -math.inf
    return odds + _UNREST * max(glimpses.unlikeness(earliest, first), glimpses.unlikeness(last, latest))
