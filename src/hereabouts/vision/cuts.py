"""Cuts: steps from one frame to the next that motion does not explain and that do not revert, as a flash does."""

import numpy as np
from numpy.typing import NDArray

from hereabouts.vision.likeness import Glimpses, apart

_NEIGHBOURS = 3  # Steps on each side that say how much change is usual here.
_REPEAT = 0.012  # A smaller step is a repeated frame, which says nothing about that.
# A cut must pass one of two lines over the usual step. The steep one finds a jump cut in a calm scene, and stays
# above a dropped frame, which doubles a step. The flat one finds a change of scene amid violent motion.
_CALM_FLOOR, _CALM_SLOPE = 0.17, 2.0
_BUSY_MARGIN = 0.32
_SUDDEN = 1.4  # Times the usual step before levelling, which magnifies the first and last steps of a wipe.
_LONGEST_STEP = 2  # Where frames were dropped or skipped, up to this many times the usual change is usual.
_STUB_S = 0.1  # No more than this at a video's start or end is a glitch, or what a trim left.
FLASH_S = 0.2  # Longer passes over lightning, and over more brief cutaways.
_REVERTED = 0.7  # Share of the step that may remain across a flash.


def find_cuts(glimpses: Glimpses) -> list[int]:
    """The frames that begin a new picture at once."""
    steps = np.concatenate([[0], apart(glimpses.levelled[1:], glimpses.levelled[:-1])])
    lengths_s = np.diff(glimpses.times_s, prepend=0)
    cuts: list[int] = []
    for frame in np.flatnonzero(steps > _CALM_FLOOR).tolist():
        around = _around(steps, frame)
        # Matching blocks is the costly part, and most steps are plainly like their neighbours.
        if steps[frame] < _usual(steps[around].tolist()) + _CALM_FLOOR:
            continue
        plain = apart(glimpses.light[[frame, *around]], glimpses.light[np.array([frame, *around]) - 1]).tolist()
        if plain[0] < _SUDDEN * _usual(plain[1:]):
            continue
        change = glimpses.unlikeness(frame - 1, frame)
        if change < _CALM_FLOOR:
            continue
        longer = np.clip(lengths_s[frame] / lengths_s[around], 1, _LONGEST_STEP).tolist()
        usual = _usual([glimpses.unlikeness(at - 1, at) * times for at, times in zip(around, longer, strict=True)])
        if change < min(_CALM_FLOOR + _CALM_SLOPE * usual, _BUSY_MARGIN + usual) or _reverts(glimpses, frame):
            continue
        cuts.append(frame)
    # Interlacing, changes of frame rate and the briefest dissolves leave frames that hold both pictures.
    stub = glimpses.frames_in(_STUB_S)
    return [frame for frame in cuts if frame - 1 not in cuts and stub < frame < len(glimpses) - stub]


def _around(steps: NDArray[np.floating], frame: int) -> list[int]:
    before = [each for each in range(frame - 1, max(frame - 4 * _NEIGHBOURS, 0), -1) if steps[each] > _REPEAT]
    after = [each for each in range(frame + 1, min(frame + 4 * _NEIGHBOURS, len(steps))) if steps[each] > _REPEAT]
    return before[:_NEIGHBOURS] + after[:_NEIGHBOURS]


def _usual(steps: list[float]) -> float:
    """The third largest, since the largest two may be cuts themselves."""
    return sorted(steps)[-3] if len(steps) >= 3 else 0.0


def _reverts(glimpses: Glimpses, frame: int) -> bool:
    reach = range(1, glimpses.frames_in(FLASH_S) + 1)
    across = [(frame - 1, frame + each) for each in reach] + [(frame - 1 - each, frame) for each in reach]
    limit = _REVERTED * glimpses.unlikeness(frame - 1, frame)
    return any(glimpses.unlikeness(*pair) < limit for pair in across if pair[0] >= 0 and pair[1] < len(glimpses))
