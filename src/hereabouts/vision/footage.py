"""One decode of a video, reduced at once to the small pictures that everything else works on."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from av.video import VideoFrame
from av.video.reformatter import VideoReformatter
from PIL import Image

from hereabouts.media.playback import as_displayed, small_rgb, timed_frames
from hereabouts.media.video import open_video, quarter_turns, unturned_size
from hereabouts.vision.flow import TRACKING_SIZE
from hereabouts.vision.likeness import GLIMPSE_SIZE, Pixels

_SAMPLED_SIZE = (320, 192)  # Picking this many pixels costs a quarter of averaging all those of a 1080p frame.
_MIN_STEP_S = 1 / 70  # Slow motion has frames to spare.
_TRACKING_STEP_S = 0.12  # Longer is cheaper, and loses track of fast pans.
_PICTURE_STEP_S = 0.39  # Shorter gives smoother icons and more choice of key frames, and each costs a full scaling.
_JOLT, _JOLT_LEVELS = 1.2, 3.0  # A step that exceeds the last by this factor and this much may begin a short shot.


@dataclass(frozen=True, slots=True)
class Frame:
    """What is kept of a decoded frame."""

    time_s: float
    length_s: float
    glimpse: Pixels
    tracking: Pixels | None
    """A few times a second: its brightness at TRACKING_SIZE, not turned."""
    picture: Callable[[], Image.Image] | None
    """Where it may become a key frame: gives it upright and in sRGB."""
    aspect: float
    """Width over height, not turned."""
    quarter_turns: int


def footage(path: Path, short_side: int, threads: int) -> Iterator[Frame]:
    """The video's frames in order. Pictures have this short side."""
    sample, glance, track, shrink = _Scaler(), _Scaler(), _Scaler(), VideoReformatter()
    shown_s = tracked_s = pictured_s = -math.inf
    last_glimpse, last_step = np.zeros((*GLIMPSE_SIZE[::-1], 3), np.int16), 0.0
    with open_video(path) as (container, stream):
        stream.codec_context.thread_type, stream.codec_context.thread_count = "FRAME", threads
        for time_s, length_s, frame in timed_frames(container, stream):
            if time_s - shown_s < _MIN_STEP_S:
                continue
            shown_s, tracking, picture = time_s, None, None
            size = unturned_size(stream, frame)
            sampled = sample(frame, _SAMPLED_SIZE, "yuv420p", "POINT" if frame.width > 2 * _SAMPLED_SIZE[0] else "AREA")
            glimpse = glance(sampled, GLIMPSE_SIZE, "rgb24").to_ndarray().astype(np.uint8)
            step = float(np.abs(glimpse - last_glimpse).mean())
            if time_s - tracked_s >= _TRACKING_STEP_S:
                tracked_s, tracking = time_s, track(sampled, TRACKING_SIZE, "gray").to_ndarray().astype(np.uint8)
            if time_s - pictured_s >= _PICTURE_STEP_S or step > _JOLT * last_step + _JOLT_LEVELS:
                small = small_rgb(shrink, stream, frame, short_side)
                colours = frame.color_primaries, frame.color_trc
                pictured_s, picture = time_s, partial(as_displayed, small, *colours, quarter_turns(frame))
            last_glimpse, last_step = glimpse.astype(np.int16), step
            yield Frame(time_s, length_s, glimpse, tracking, picture, size[0] / size[1], quarter_turns(frame))


class _Scaler:
    """Keeps its filters from frame to frame, which `VideoFrame.reformat` would work out afresh for each."""

    def __init__(self) -> None:
        self._reformatter = VideoReformatter()

    def __call__(self, frame: VideoFrame, size: tuple[int, int], pixels: str, how: str = "AREA") -> VideoFrame:
        return self._reformatter.reformat(frame, *size, pixels, interpolation=how, threads=1)
