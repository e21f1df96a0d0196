"""One frame that stands for a video."""

from collections.abc import Generator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

import av
import numpy as np
from av.video import VideoFrame, VideoStream
from av.video.reformatter import VideoReformatter
from PIL import Image

from hereabouts.core.errors import UnreadableFileError
from hereabouts.media.playback import as_displayed, small_rgb
from hereabouts.media.video import frames, open_video, quarter_turns

_PLACES = (0.3, 0.6, 0.9)  # Where to look first, as shares of the length: the start is often a fade or a floor.
_BLANK_CONTRAST = 10  # Standard deviation of brightness. Higher passes over more fades, and over more night scenes.
_MAX_FRAMES = 900  # How far to decode when every key frame tried is blank.


def telling_frame(path: Path, short_side: int) -> Image.Image:
    """A small, upright sRGB frame: the first tried that is not blank, or else the least blank."""
    best, best_contrast = None, -1.0
    with closing(_candidates(path)) as candidates:
        for stream, frame in candidates:
            contrast = float(np.std(frame.reformat(32, 32, "gray", interpolation="AREA").to_ndarray()))
            if contrast > best_contrast:
                best, best_contrast = _picture(stream, frame, short_side), contrast
            if contrast >= _BLANK_CONTRAST:
                break
    if best is None:
        raise UnreadableFileError("none of its frames can be decoded")
    return best


def _candidates(path: Path) -> Generator[tuple[VideoStream, VideoFrame], None, None]:
    """Key frames, which cost one decode each, and then every fifth frame from the start."""
    with open_video(path) as (container, stream):
        for place in _PLACES if container.duration else ():
            with suppress(av.FFmpegError):
                container.seek((container.start_time or 0) + int(place * (container.duration or 0)))
                yield from ((stream, frame) for frame in islice(frames(container, stream), 1) if frame.key_frame)
    # Opened again because a transport stream cannot seek back to its first key frame.
    with open_video(path) as (container, stream), suppress(av.FFmpegError):
        yield from ((stream, frame) for frame in islice(frames(container, stream), 0, _MAX_FRAMES, 5))


def _picture(stream: VideoStream, frame: VideoFrame, short_side: int) -> Image.Image:
    rgb = small_rgb(VideoReformatter(), stream, frame, short_side)
    return as_displayed(rgb, frame.color_primaries, frame.color_trc, quarter_turns(frame))
