"""How unlike two moments of a video look, once exposure and motion are allowed for."""

from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Pixels = NDArray[np.uint8]

GLIMPSE_SIZE = (48, 32)
"""Width and height of the picture that stands for each frame, whatever the video's shape."""

_NOISE = 4.0  # Levels of contrast that count for nothing. Lower finds cuts in darker scenes, and in their noise.
_TINT = 0.5  # How much a change of the mean colour counts. Higher takes coloured lights for cuts.
_BLOCK = 8
_REACH = (3, 4)  # How far a block is sought, down and across. Further forgives faster motion, and subtler cuts.
_BLANK_CONTRAST = 4.0  # Higher passes over more of a fade, and over more night scenes.
_BLACK, _WHITE = 32, 232


class Glimpses:
    """Consecutive frames as RGB pictures (n, 32, 48, 3), with their times (n,), after `skipped` earlier ones."""

    def __init__(self, times_s: NDArray[np.float64], pictures: Pixels, skipped: int = 0) -> None:
        self.times_s, self.pictures, self.skipped = times_s, pictures, skipped
        self.light = pictures.astype(np.float32)
        count, pixels = len(pictures), GLIMPSE_SIZE[0] * GLIMPSE_SIZE[1]
        colour = np.full(pixels, 1 / pixels, np.float32) @ self.light.reshape(count, pixels, 3)
        self.level = colour.mean(axis=1)
        detail = self.light.reshape(count, -1) - np.tile(colour, pixels)
        self.contrast = np.abs(detail).mean(axis=1)
        # The tint is kept apart, or that of water or grass would outweigh all that lies in it.
        tint = (colour - self.level[:, None]) / (self.level[:, None] + _NOISE)
        detail /= self.contrast[:, None] + _NOISE
        detail += np.tile(_TINT * tint, pixels)
        self.levelled = detail.reshape(pictures.shape)
        """Each picture with its brightness and contrast made the same."""
        self._known: dict[tuple[int, int], float] = {}

    def __len__(self) -> int:
        return len(self.times_s)

    @cached_property
    def blank(self) -> NDArray[np.bool_]:
        """Which are all black or all white."""
        blank: NDArray[np.bool_] = (self.contrast < _BLANK_CONTRAST) & ((self.level < _BLACK) | (self.level > _WHITE))
        blank[blank] = self.light[blank].std(axis=(1, 2, 3)) < _BLANK_CONTRAST  # A title or the moon is something.
        return blank

    def frames_in(self, seconds: float) -> int:
        """How many frames that usually is here; at least one."""
        return max(1, round(seconds / np.median(np.diff(self.times_s)))) if len(self) > 1 else 1

    def sharpness(self, frame: int) -> float:
        """The mean step between neighbouring pixels, which blur, glare and darkness all lower."""
        return float(np.abs(np.diff(self.light[frame], axis=1)).mean())

    def unlikeness(self, one: int, other: int) -> float:
        """What is left when each block of one frame is matched nearby in the other: about 0.6 for two scenes."""
        if (one, other) not in self._known:
            self._known[one, other] = _unmatched(self.levelled[one], self.levelled[other])
        return self._known[one, other]


def apart(one: Floats, other: Floats) -> Floats:
    """The mean difference (n,) between two stacks of pictures (n, ...), pixel by pixel."""
    difference = one - other
    means: Floats = np.abs(difference, out=difference).mean(axis=tuple(range(1, one.ndim)))
    return means


def palette(picture: Pixels) -> Floats:
    """A unit vector (512,) of the colours in an RGB picture. Two that share none are 1.41 apart."""
    counts = np.bincount((picture.reshape(-1, 3) >> 5) @ np.array([64, 8, 1]), minlength=512)
    return np.asarray(np.sqrt(counts / counts.sum()), np.float32)


def _unmatched(one: Floats, other: Floats) -> float:
    (height, width, colours), (down, across) = one.shape, _REACH
    rows, columns = np.arange(-down, height + down), np.arange(-across, width + across)
    padded = other.take(rows, 0, mode="clip").take(columns, 1, mode="clip").reshape(len(rows), -1)
    shifted = sliding_window_view(padded, (height, width * colours))[:, ::colours]
    errors = shifted - one.reshape(height, -1)
    runs = np.abs(errors, out=errors).reshape(-1, _BLOCK * colours) @ np.ones(_BLOCK * colours, np.float32)
    blocks = runs.reshape(-1, height // _BLOCK, _BLOCK, width // _BLOCK).sum(axis=2)
    return float(blocks.min(axis=0).sum() / one.size)
