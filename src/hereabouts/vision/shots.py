"""A video as shots, from one decode and in memory that does not grow with its length."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from hereabouts.core.errors import UnreadableFileError
from hereabouts.core.motion import Boundary
from hereabouts.media.limits import reading
from hereabouts.vision.footage import Frame, footage
from hereabouts.vision.keyframes import Candidate, key_frames, motion_icon
from hereabouts.vision.likeness import Glimpses
from hereabouts.vision.motion import Motion, Step, motion_of, steps_between
from hereabouts.vision.takes import Take
from hereabouts.vision.transitions import CONTEXT_S, find_transitions

KEY_FRAME_SIDE = 224

_STRETCH_S = 12.0  # Video settled at a time. Longer spends less on the context around it, and holds more in memory.


@dataclass(frozen=True, slots=True)
class SeenShot:
    """A shot. Its times are whole milliseconds, and each ends where the next starts."""

    start_s: float
    end_s: float
    is_last: bool
    boundary: Boundary
    motion: Motion
    key_frames: tuple[Image.Image, ...]
    """Upright and in sRGB; blank only if the whole video is. The first stands for the shot."""
    icon: bytes


def watch(path: Path, threads: int = 1) -> Iterator[SeenShot]:
    """The video's shots in order: at least one. Raises UnreadableFileError if no frame can be decoded."""
    return (each for each in play(path, threads) if each)


def play(path: Path, threads: int = 1) -> Iterator[SeenShot | None]:
    """As `watch`, and a None for each frame as it is decoded, so that a caller can tell that it has not hung."""
    editor = _Editor()
    with reading("a video"):
        for frame in footage(path, KEY_FRAME_SIDE, threads):
            yield from editor.add(frame)
            yield None
    yield from editor.finish()


class _Editor:
    """Holds the last few seconds, until enough of what follows is known to say where shots begin in them."""

    def __init__(self) -> None:
        self._frames: list[Frame] = []
        self._dropped = 0
        self._settled = 0
        """How many of them are there only as context."""
        self._last_tracked: list[Frame] = []
        self._take = Take(0.0, "start")
        self._blank: Candidate | None = None

    def add(self, frame: Frame) -> Iterator[SeenShot]:
        self._frames.append(frame)
        if frame.time_s - self._frames[self._settled].time_s > _STRETCH_S + CONTEXT_S:
            stop = self._index(frame.time_s - CONTEXT_S)
            yield from self._settle(stop)
            needless = self._index(self._frames[stop - 1].time_s - CONTEXT_S)
            self._frames, self._settled = self._frames[needless:], stop - needless
            self._dropped += needless

    def finish(self) -> Iterator[SeenShot]:
        if not self._frames:
            raise UnreadableFileError("none of its frames can be decoded")
        yield from self._settle(len(self._frames))
        if not self._take.candidates and self._blank:
            self._take.candidates.append(self._blank)
        last = self._frames[-1]
        yield _shot(self._take, last.time_s + max(last.length_s, 0.002), is_last=True)

    def _index(self, time_s: float) -> int:
        return bisect_left(self._frames, time_s, key=lambda frame: frame.time_s)

    def _settle(self, stop: int) -> Iterator[SeenShot]:
        frames = self._frames
        times_s = np.array([each.time_s for each in frames])
        glimpses = Glimpses(times_s, np.stack([each.glimpse for each in frames]), self._dropped)
        transitions, steps = find_transitions(glimpses), self._steps(frames[self._settled : stop])
        for index in range(self._settled, stop):
            frame, mixed = frames[index], bool(transitions.mixed[index])
            if index in transitions.starts:
                self._take.offer(frame.time_s, transitions.starts[index])
            if (step := steps.get(frame.time_s)) and not mixed:
                self._take.follow(step)
            if frame.picture:
                candidate = Candidate(frame.time_s, frame.picture, glimpses.sharpness(index), mixed)
                if glimpses.blank[index]:
                    self._blank = candidate
                elif following := self._take.see(candidate, frame.glimpse):
                    yield _shot(self._take, following.start_s, is_last=False)
                    self._take = following

    def _steps(self, frames: list[Frame]) -> dict[float, Step]:
        tracked = self._last_tracked + [frame for frame in frames if frame.tracking is not None]
        self._last_tracked = tracked[-1:]
        return {step.to_s: step for step in steps_between(tracked)}


def _shot(take: Take, end_s: float, *, is_last: bool) -> SeenShot:
    return SeenShot(
        start_s=round(take.start_s, 3),
        end_s=round(end_s, 3),
        is_last=is_last,
        boundary=take.boundary,
        motion=motion_of(take.steps),
        key_frames=key_frames(take.candidates, end_s - take.start_s),
        icon=motion_icon(take.candidates),
    )
