"""The camera's share of the optical flow: the pan, zoom and roll on which most of the picture agrees."""

import numpy as np
from numpy.typing import NDArray

from hereabouts.vision.flow import GRID, Points
from hereabouts.vision.likeness import Floats

Flags = NDArray[np.bool_]

_GUESSES = np.random.default_rng(0).integers(len(GRID), size=(2, 96))  # Pairs of patches that each propose a move.
_AGREEMENT, _AGREEMENT_SHARE = 0.003, 0.25  # By how much a patch may miss the camera's move, and more if that is fast.
_SUDDEN = 0.3  # The growth or roll in one step that would cost a guess as much as being missed by every patch.
_ROUNDS = 3
# A turning lens sweeps the picture's edges faster than its middle, which would pass for zoom. This is by how much
# for a usual lens: one over the square of its focal length in picture sizes.
_PERSPECTIVE = 0.4
_DOUBT = np.diag([1e-9, 1e-9, 3e-3, 3e-3, 3e-4])  # Holds zoom, roll and perspective back where few patches tell them.


def camera_moves(places: Points, moves: Points, sure: Flags) -> tuple[Points, Floats, Points]:
    """The camera's pan (n,) and zoom (n,), and each patch's own move (n, patches), from the flow (n, patches).

    `places` (patches,) are measured from the picture's middle. Those near the edge count more, since what is filmed
    is usually in the middle.
    """
    weights, tolerance = np.where(sure, np.abs(places), 0).astype(np.float32), _tolerance(moves, sure)
    shift, growth = _best_guess(places, moves, weights, tolerance)
    own = moves - shift - growth * places
    for _ in range(_ROUNDS):
        agreeing = weights / (1 + (np.abs(own) / tolerance) ** 4) + 1e-12
        agreeing /= agreeing.sum(axis=1, keepdims=True)
        sweep = (np.exp(-1j * np.angle(shift)) * places).real * places
        terms = np.stack(np.broadcast_arrays(1, 1j, places, 1j * places, sweep), axis=-1)
        rest = (moves - _PERSPECTIVE * np.abs(shift) * sweep)[..., None]
        weighted = (np.conj(terms) * agreeing[..., None]).swapaxes(1, 2)
        fit = np.linalg.solve((weighted @ terms).real + _DOUBT, (weighted @ rest).real)
        shift, own = (fit[:, 0] + 1j * fit[:, 1]).astype(np.complex64), (rest - terms @ fit)[..., 0]
    own[~sure | (np.abs(own) < tolerance)] = 0
    return -shift[:, 0], fit[:, 2, 0], own


def _best_guess(places: Points, moves: Points, weights: Floats, tolerance: Floats) -> tuple[Points, Points]:
    """The `shift` and `growth` (n, 1) for which most patches move by `shift + growth * place`."""
    one, other = _GUESSES[:, _GUESSES[0] != _GUESSES[1]]
    growths = (moves[:, one] - moves[:, other]) / (places[one] - places[other])
    growths[:, ::2] = 0  # A plain pan needs only one sure patch to be guessed.
    shifts = moves[:, one] - growths * places[one]
    misses = np.abs(moves[:, None] - shifts[..., None] - growths[..., None] * places) / tolerance[..., None]
    missed = np.einsum("ngp,np->ng", np.minimum(misses, 1), weights) / (weights.sum(axis=1, keepdims=True) + 1e-9)
    best = (missed + np.abs(growths) / _SUDDEN).argmin(axis=1)[:, None]
    return np.take_along_axis(shifts, best, 1), np.take_along_axis(growths, best, 1)


def _tolerance(moves: Points, sure: Flags) -> Floats:
    """(n, 1)"""
    speeds = np.sort(np.where(sure, np.abs(moves), np.inf), axis=1)
    typical = np.take_along_axis(speeds, sure.sum(axis=1, keepdims=True) // 3, 1)
    return np.asarray(_AGREEMENT + _AGREEMENT_SHARE * np.nan_to_num(typical, posinf=0), np.float32)
