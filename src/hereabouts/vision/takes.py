"""The shot in progress, and when it is over: at a transition, or when a long take has come to show something else."""

import numpy as np

from hereabouts.core.motion import Boundary
from hereabouts.vision.keyframes import Candidate
from hereabouts.vision.likeness import Floats, Pixels, palette
from hereabouts.vision.motion import Step

LONGEST_S = 60.0
"""A take that never changes is split too, so that a hit is near what was said or passed."""

_CANDIDATE_STEP_S = 0.2  # Under flickering light nearly every frame is offered, and they would fill memory.
_SHORTEST_S = 6.0  # Of a shot that a split ends. Shorter follows a walk more closely, in more results that look alike.
_LASTING_S = 2.0  # How long a change must hold. Someone who crosses the picture is gone by then.
_NEW_COLOURS = 0.7  # Between palettes.
_NEW_VIEW = 1.2  # Picture sizes travelled, or the log of the zoom, after which little of the first view is left.


class Take:
    """Frames since a boundary. It ends only once the next shot has a frame to show, so no shot is blank."""

    def __init__(self, start_s: float, boundary: Boundary) -> None:
        self.start_s, self.boundary = start_s, boundary
        self.candidates: list[Candidate] = []
        self.steps: list[Step] = []
        self._next: tuple[float, Boundary] | None = None
        self._opening: Floats | None = None
        self._changed_s: float | None = None
        self._pan, self._zoom = 0j, 0.0

    def offer(self, time_s: float, boundary: Boundary) -> None:
        """Notes a transition. It is none if only blank frames came since the last, or if it continues a gradual one."""
        if any(boundary == "cut" or not each.mixed for each in self.candidates):
            self._next = time_s, boundary

    def follow(self, step: Step) -> None:
        """Notes what moved, unless a boundary lies within the step."""
        if step.from_s >= self.start_s and not (self._next and step.from_s < self._next[0]):
            self.steps.append(step)
            self._pan, self._zoom = self._pan + step.pan, self._zoom + step.zoom

    def see(self, candidate: Candidate, glimpse: Pixels) -> "Take | None":
        """Notes a frame that is not blank. If this take is then over, gives the one that follows it."""
        if self._next or not self.candidates or candidate.time_s - self.candidates[-1].time_s >= _CANDIDATE_STEP_S:
            self.candidates.append(candidate)
        if not self._next:
            self._watch_for_change(candidate.time_s, None if candidate.mixed else palette(glimpse))
        return self._hand_over(*self._next) if self._next else None

    def _watch_for_change(self, time_s: float, colours: Floats | None) -> None:
        changed = max(abs(self._pan), abs(self._zoom)) > _NEW_VIEW
        if self._opening is None:
            self._opening = colours
        elif colours is not None:
            changed |= bool(np.linalg.norm(colours - self._opening) > _NEW_COLOURS)
        age_s = time_s - self.candidates[0].time_s
        if not (changed and age_s >= _SHORTEST_S) and age_s < LONGEST_S - _LASTING_S:
            self._changed_s = None
        elif self._changed_s is None:
            self._changed_s = time_s
        elif time_s - self._changed_s >= _LASTING_S:
            self._next = self._changed_s, "split"

    def _hand_over(self, time_s: float, boundary: Boundary) -> "Take":
        following = Take(time_s, boundary)
        following.candidates = [each for each in self.candidates if each.time_s >= time_s]
        for step in self.steps:
            following.follow(step)
        self.candidates = [each for each in self.candidates if each.time_s < time_s]
        self.steps = [step for step in self.steps if step.to_s <= time_s]
        return following
