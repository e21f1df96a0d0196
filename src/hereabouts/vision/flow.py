"""Sparse optical flow: pyramidal Lucas-Kanade on a grid of patches, for many pairs of frames at once."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from hereabouts.vision.likeness import Floats, Pixels

Points = NDArray[np.complex64]
"""x + iy, with y downwards."""

TRACKING_SIZE = (160, 96)

_GRID = (12, 8)
_PATCH = 8
_ROUNDS = (4, 2, 2, 2)  # At each level, coarsest first. Another level doubles the reach, which is about 24 pixels.
_DAMPING = 2.0  # Squared gradient that counts as none, so that a flat patch keeps what the coarser level found.
_TEXTURE = 1.5  # The least squared gradient in a patch's weakest direction. Lower trusts more sky, and more noise.
_BAR_LEVEL = 24  # A line at the edge that never gets brighter is no part of the picture.
_MISMATCH = 0.6  # A patch whose error stays above this share of its own contrast was lost.

_XS, _YS = (np.linspace(8, side - 8, count) for side, count in zip(TRACKING_SIZE, _GRID, strict=True))
GRID: Points = (_XS + 1j * _YS[:, None]).astype(np.complex64).ravel()
"""The patches' centres, in pixels."""


def flow(pictures: Pixels) -> tuple[Points, NDArray[np.bool_]]:
    """For pictures (n, 96, 160): how far each patch moves to the next (n - 1, patches), and whether that is sure."""
    # The edge of a black bar stands still, and would hold every coarse patch with it.
    rows, columns = (_shown(pictures.max(axis=axes)) for axes in ((0, 2), (0, 1)))
    pyramid = [pictures.take(rows, 1).take(columns, 2).astype(np.float32)]
    for _ in _ROUNDS[1:]:
        pyramid.append(_halved(pyramid[-1]))
    moves = np.zeros((len(pictures) - 1, len(GRID)), np.complex64)
    for level, rounds in zip(reversed(range(len(_ROUNDS))), _ROUNDS, strict=True):
        moves, sure = _refined(pyramid[level], GRID / 2**level, 2 * moves, rounds)
    ends = GRID + moves
    inside = (ends.real > columns[0]) & (ends.real < columns[-1]) & (ends.imag > rows[0]) & (ends.imag < rows[-1])
    return moves, sure & inside


def _shown(brightest: Pixels) -> NDArray[np.intp]:
    """For each row or column, the nearest that is clear of the bars."""
    lit, lines = np.flatnonzero(brightest > _BAR_LEVEL), np.arange(len(brightest))
    return np.clip(lines, lit[0] + 1, lit[-1] - 1) if len(lit) > _PATCH else lines


def _halved(pictures: Floats) -> Floats:
    """Smoothed by (1, 3, 3, 1) each way."""
    padded = np.pad(pictures, ((0, 0), (1, 1), (1, 1)), mode="edge")
    rows = padded[:, :-3:2] + padded[:, 3::2] + 3 * (padded[:, 1:-2:2] + padded[:, 2:-1:2])
    halved: Floats = (rows[..., :-3:2] + rows[..., 3::2] + 3 * (rows[..., 1:-2:2] + rows[..., 2:-1:2])) / np.float32(64)
    return halved


def _refined(pictures: Floats, centres: Points, moves: Points, rounds: int) -> tuple[Points, NDArray[np.bool_]]:
    padded = np.pad(pictures, ((0, 0), (_PATCH, _PATCH), (_PATCH, _PATCH)), mode="edge")
    lefts, tops = (np.rint(part).astype(np.intp) + _PATCH // 2 for part in (centres.real, centres.imag))
    bordered = sliding_window_view(padded[:-1], (_PATCH + 2, _PATCH + 2), (1, 2))[:, tops - 1, lefts - 1]
    patches = _centred(bordered[..., 1:-1, 1:-1])
    across = _centred((bordered[..., 1:-1, 2:] - bordered[..., 1:-1, :-2]) / 2)
    down = _centred((bordered[..., 2:, 1:-1] - bordered[..., :-2, 1:-1]) / 2)
    xx, yy, xy = _mean_product(across, across), _mean_product(down, down), _mean_product(across, down)
    weakest = (xx + yy) / 2 - np.hypot((xx - yy) / 2, xy)
    xx, yy = xx + _DAMPING, yy + _DAMPING
    for _ in range(rounds):
        errors = patches - _sampled(padded[1:], lefts + moves.real, tops + moves.imag)
        x, y = _mean_product(errors, across), _mean_product(errors, down)
        moves = (moves + ((yy * x - xy * y) + 1j * (xx * y - xy * x)) / (xx * yy - xy * xy)).astype(np.complex64)
    mismatch = errors.var(axis=-1) / (_mean_product(patches, patches) + 1)
    return moves, (weakest > _TEXTURE) & (mismatch < _MISMATCH**2)


def _sampled(pictures: Floats, lefts: NDArray[np.floating], tops: NDArray[np.floating]) -> Floats:
    """The patches (n, patches, 64) at these corners (n, patches), between pixels too."""
    windows = sliding_window_view(pictures, (_PATCH + 1, _PATCH + 1), (1, 2))
    right, x = np.modf(np.clip(lefts, 0, windows.shape[2] - 1).astype(np.float32))
    lower, y = np.modf(np.clip(tops, 0, windows.shape[1] - 1).astype(np.float32))
    near = windows[np.arange(len(pictures))[:, None], y.astype(np.intp), x.astype(np.intp)]
    rows = near[..., :-1, :] + lower[..., None, None] * (near[..., 1:, :] - near[..., :-1, :])
    patches: Floats = rows[..., :-1] + right[..., None, None] * (rows[..., 1:] - rows[..., :-1])
    return patches.reshape(*lefts.shape, -1)


def _centred(patches: Floats) -> Floats:
    """Flattened, and without their mean, so that a change of exposure is not taken for motion."""
    flat = patches.reshape(*patches.shape[:2], -1)
    centred: Floats = flat - flat.mean(axis=-1, keepdims=True)
    return centred


def _mean_product(one: Floats, other: Floats) -> Floats:
    product: Floats = np.einsum("npk,npk->np", one, other) / _PATCH**2
    return product
