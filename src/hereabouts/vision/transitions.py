"""Where one shot gives way to the next: by a cut, a dissolve or wipe, or through black or white."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from hereabouts.vision.cuts import FLASH_S, find_cuts
from hereabouts.vision.dissolves import REACH_S, find_dissolves, halfway
from hereabouts.vision.likeness import Glimpses

CONTEXT_S = 2 * REACH_S
"""What is found at a frame is sure once this much video is known on either side of it."""

_RISE = 1.04  # A fade lasts while its contrast grows by this factor every _RISE_S.
_RISE_S = 0.08
_SAME_SCENE = 0.35  # The most unlikeness across a flash so bright, or a dropout so dark, that it leaves nothing.


@dataclass(frozen=True, slots=True)
class Transitions:
    starts: dict[int, Literal["cut", "gradual"]]
    """The frames that begin a shot. A blank stretch belongs to the shot before it."""
    mixed: NDArray[np.bool_]
    """The frames that are blank, fading or a mixture of two shots."""


def find_transitions(glimpses: Glimpses) -> Transitions:
    starts: dict[int, Literal["cut", "gradual"]] = {}
    mixed = glimpses.blank.copy()
    for first, stop in np.flatnonzero(np.diff(glimpses.blank, prepend=False, append=False)).reshape(-1, 2).tolist():
        out, back = _fade_length(glimpses, first - 1, -1), _fade_length(glimpses, stop, 1)
        mixed[first - out : stop + back] = True
        if stop < len(glimpses) and not _is_blink(glimpses, first - out - 1, stop + back):
            starts[stop] = "gradual" if out or back else "cut"
    cuts = [frame for frame in find_cuts(glimpses) if not mixed[frame - 1 : frame + 1].any()]
    starts |= dict.fromkeys(cuts, "cut")
    breaks = mixed.copy()
    breaks[cuts] = True
    for span in find_dissolves(glimpses, breaks):
        starts[halfway(glimpses, span)] = "gradual"
        mixed[span.start + 1 : span.stop - 1] = True
    return Transitions(starts, mixed)


def _fade_length(glimpses: Glimpses, edge: int, direction: int) -> int:
    """For how many frames, from one beside a blank stretch and going away from it, the contrast keeps growing."""
    if edge < 0:
        return 0
    contrast, stride = glimpses.contrast[edge::direction][: glimpses.frames_in(REACH_S)], glimpses.frames_in(_RISE_S)
    growing = np.append(contrast[stride:] > _RISE * contrast[:-stride], False)
    return int(growing.argmin())


def _is_blink(glimpses: Glimpses, before: int, after: int) -> bool:
    brief = before >= 0 and after - before - 1 <= glimpses.frames_in(FLASH_S)
    return brief and glimpses.unlikeness(before, after) < _SAME_SCENE
