"""How well a shot's motion fits the English words for a movement, or an example clip."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hereabouts.core.motion import DIRECTIONS, INTENSITY, ZOOM

Descriptors = NDArray[np.float32]
"""(n, 2, 10), as in `core.motion`."""
Speeds = NDArray[np.floating]

_CLEAR = np.array([0.05, 0.02], np.float32)[:, None]
"""The speeds of camera and subject that count as half a sure movement. A subject fills only part of the picture."""
_ZOOM_WEIGHT = 2.0
"""Travelling forwards grows a picture more slowly than turning shifts it."""
_ANGLES = np.arange(len(DIRECTIONS)) * 2 * np.pi / len(DIRECTIONS)


class Movement(NamedTuple):
    """A way to move. A thing that goes left does so in the picture, or the camera follows it: both count."""

    words: str
    pattern: str
    speed: Callable[[Descriptors], Speeds]
    """(n,), in units of a clear movement."""

    def fit(self, motion: Descriptors) -> NDArray[np.float32]:
        """(n,), from 0 to 1."""
        speed = np.maximum(self.speed(motion / _CLEAR), 0)
        return np.asarray(speed / (1 + speed), np.float32)


def _towards(direction: str) -> Callable[[Descriptors], Speeds]:
    along = np.cos(_ANGLES - _ANGLES[DIRECTIONS.index(direction)])
    return lambda motion: np.asarray(motion[..., :ZOOM].sum(axis=1) @ along)


def _zoom(motion: Descriptors) -> Speeds:
    return np.asarray(_ZOOM_WEIGHT * motion[..., ZOOM].sum(axis=1))


def _intensity(motion: Descriptors) -> Speeds:
    return np.asarray(motion[..., INTENSITY].sum(axis=1))


_GOING = r"(?:mov|go|com|driv|pass|fl[yi]|run|rid|roll|sail|walk|swim|rac|rush|slid|climb|travel|head|pan|tilt)\w{0,4}"
_NOT_A_WAY = r"(?! (?:an?|the)(?: \w+)? (?:street|road|path|lane|aisle|hall|corridor|runway|river|track))"

_MOVEMENTS = (
    Movement(
        "keeps still",
        r"parked|stationary|motionless|not moving|(?:stand|sit|keep|hold|ly|li)\w* still",
        lambda motion: 1 / (_intensity(motion) + 1e-3),
    ),
    Movement("moves left", rf"right to left|leftwards?|{_GOING} (?:to the )?left(?! of)", _towards("left")),
    Movement("moves right", rf"left to right|rightwards?|{_GOING} (?:to the )?right(?! of)", _towards("right")),
    Movement(
        "moves in",
        rf"from an? (?:moving|driving)|wind(?:shield|screen)|approach(?:es|ing)|towards? the camera|zoom\w* in"
        rf"|{_GOING} (?:forwards?|closer)",
        _zoom,
    ),
    Movement("moves out", rf"receding|zoom\w* out|{_GOING} (?:away|backwards?)", lambda motion: -_zoom(motion)),
    Movement("moves up", rf"rising|ascending|upwards?|taking off|{_GOING} up{_NOT_A_WAY}", _towards("up")),
    Movement("moves down", rf"fall(?:s|ing)|descending|downwards?|{_GOING} down{_NOT_A_WAY}", _towards("down")),
    Movement(
        "moves across",
        rf"{_GOING} (?:past|by|across|sideways)|passing|pann(?:ing|ed)",
        lambda motion: np.abs(_towards("right")(motion)),
    ),
    Movement("moves", r"in motion|moving|moves", _intensity),
)


def movement_in(text: str) -> Movement | None:
    """The most particular movement that a description names."""
    return next((each for each in _MOVEMENTS if re.search(rf"\b(?:{each.pattern})\b", text, re.IGNORECASE)), None)


def motion_likeness(example: Descriptors, motion: Descriptors) -> NDArray[np.float32]:
    """How like an example (2, 10) each descriptor is (n,), from 0 to 1."""
    one, others = (each / (_CLEAR + np.abs(each)) for each in (example, motion))
    return np.asarray(np.exp(-np.square(others - one).sum(axis=(1, 2))), np.float32)
