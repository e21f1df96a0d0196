"""From optical flow to what the camera did, and what moved before it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hereabouts.core.motion import CAMERA, DIRECTIONS, INTENSITY, MOTION_SHAPE, SUBJECT, ZOOM, CameraMove
from hereabouts.vision.camera import camera_moves
from hereabouts.vision.flow import GRID, TRACKING_SIZE, Points, flow
from hereabouts.vision.footage import Frame
from hereabouts.vision.likeness import Floats

_FEWEST_PATCHES = 6
_BATCH = 32  # Pairs tracked at once: few enough to stay in the processor's cache.

_STEADY_S = 1.0  # Moves that cancel within this time are a shaking hand.
# A camera is static below this speed, or, over a longer time, if it gets no further than that would have taken it by
# then. Lower values name slower moves, and a hand's sway.
_STATIC, _PATIENT_S, _DRIFT = 0.025, 3.0, 0.004
_ZOOM_WEIGHT = 2.0  # Walking forward grows a picture slowly, while the least turn on the way shifts it fast.


@dataclass(frozen=True, slots=True)
class Step:
    """What moved between two tracked frames, in picture sizes, as displayed."""

    from_s: float
    to_s: float
    pan: complex
    """Of the camera: right + i up."""
    zoom: float
    subject: Floats
    """(10,)"""


@dataclass(frozen=True, slots=True)
class Motion:
    camera: CameraMove | None
    """None if nothing in the shot could be tracked."""
    descriptor: Floats
    """As `core.motion` describes it."""


def steps_between(frames: Sequence[Frame]) -> list[Step]:
    """The steps between consecutive frames, all of which have a picture for tracking. Some may be lost."""
    return [step for first in range(0, len(frames) - 1, _BATCH) for step in _steps(frames[first : first + _BATCH + 1])]


def motion_of(steps: Sequence[Step]) -> Motion:
    """A shot's motion from its steps."""
    descriptor = np.zeros(MOTION_SHAPE, np.float32)
    if not steps:
        return Motion(None, descriptor)
    seconds = sum(step.to_s - step.from_s for step in steps)
    pans, zooms = np.array([step.pan for step in steps]), np.array([step.zoom for step in steps])
    starts = np.unique([(step.from_s - steps[0].from_s) // _STEADY_S for step in steps], return_index=True)[1]
    descriptor[CAMERA, :ZOOM] = _by_direction(np.add.reduceat(pans, starts))
    descriptor[CAMERA, ZOOM] = zooms.sum()
    descriptor[CAMERA, INTENSITY] = np.hypot(np.abs(pans), zooms / 2).sum()
    descriptor[SUBJECT] = np.sum([step.subject for step in steps], axis=0)
    return Motion(_main_move(pans.sum(), zooms.sum(), seconds), descriptor / np.float32(seconds))


def _main_move(pan: complex, zoom: float, seconds: float) -> CameraMove:
    amounts: dict[CameraMove, float] = {
        "static": _STATIC * min(seconds, _PATIENT_S) + _DRIFT * seconds,
        "right": pan.real,
        "left": -pan.real,
        "up": pan.imag,
        "down": -pan.imag,
        "in": _ZOOM_WEIGHT * zoom,
        "out": -_ZOOM_WEIGHT * zoom,
    }
    return max(amounts, key=amounts.__getitem__)


def _steps(frames: Sequence[Frame]) -> list[Step]:
    moves, sure = flow(np.stack([frame.tracking for frame in frames if frame.tracking is not None]))
    places = _displayed(GRID - complex(*TRACKING_SIZE) / 2, frames[0])
    moves = _displayed(moves, frames[0])
    pans, zooms, own = camera_moves(places, moves, sure)
    middle = (places * (own != 0)).sum(axis=1, keepdims=True) / np.maximum((own != 0).sum(axis=1, keepdims=True), 1)
    spreading = (own * np.conj(places - middle)).real.sum(axis=1) / np.mean(np.abs(places) ** 2)
    subject = np.column_stack([_by_direction(own), spreading, np.abs(own).sum(axis=1)])
    counts = sure.sum(axis=1)
    return [
        Step(frames[at].time_s, frames[at + 1].time_s, complex(pans[at]), float(zooms[at]), each / count)
        for at, (each, count) in enumerate(zip(subject.astype(np.float32), counts.tolist(), strict=True))
        if count >= _FEWEST_PATCHES
    ]


def _displayed(pixels: Points, frame: Frame) -> Points:
    """Picture sizes to the right and upwards, as the video is shown."""
    stretch = frame.aspect**0.5
    square = pixels.real * stretch / TRACKING_SIZE[0] - 1j * pixels.imag / stretch / TRACKING_SIZE[1]
    return np.asarray(square * 1j**frame.quarter_turns, np.complex64)


def _by_direction(moves: NDArray[np.complexfloating]) -> NDArray[np.floating]:
    """The lengths of moves (..., n), summed by direction (..., 8). One between two directions is shared."""
    count = len(DIRECTIONS)
    away = (np.angle(moves)[..., None] * count / (2 * np.pi) - np.arange(count) + count / 2) % count - count / 2
    sums: NDArray[np.floating] = (np.maximum(1 - np.abs(away), 0) * np.abs(moves)[..., None]).sum(axis=-2)
    return sums
