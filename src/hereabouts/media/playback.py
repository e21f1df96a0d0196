"""The frames of a video, on a clock that starts at zero and never runs back."""

from collections.abc import Iterator
from contextlib import suppress

import av
import numpy as np
from av.container import InputContainer
from av.video import VideoFrame, VideoStream
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray
from PIL import Image

from hereabouts.media.colour import by_code_points
from hereabouts.media.scale import small_size, upright
from hereabouts.media.timeline import Timeline
from hereabouts.media.video import decoded, unturned_size

Packets = Iterator["av.Packet[VideoStream]"]

_ORIENTATION_OF_QUARTER_TURNS = (1, 8, 3, 6)
_USUAL_RATE = 25
_LARGE_PIXELS = 900_000  # From 720p on, decoding is nearly all of the cost, and blocks vanish in the small pictures.
_THINNED_RATE = 23  # A slower video needs all its frames.
_EVENTFUL = 1.15  # How much a packet outgrows the last of its kind at a cut. Lower finds more cuts on the exact frame.


def timed_frames(container: InputContainer, stream: VideoStream) -> Iterator[tuple[float, float, VideoFrame]]:
    """Each frame with its start and its length in seconds. A file that is cut off gives those that it has.

    A large video is not deblocked, and where little happens it gives only the frames that others are built on.
    """
    usual_s = 1 / float(stream.guessed_rate or _USUAL_RATE)
    timeline, last_s, length_s, delay = Timeline(container), None, 0.0, 0
    packets = container.demux(stream)
    if stream.width * stream.height < _LARGE_PIXELS:
        stream.codec_context.options |= {"skip_loop_filter": "default"}
    elif usual_s < 1 / _THINNED_RATE and container.format.name != "avi":
        packets = _thinned(packets, stream)
    for frame in _as_far_as_possible(packets, stream):
        # AVI has no times of presentation, and FFmpeg's guesses at them come out of order.
        ticks = frame.pts
        if container.format.name == "avi":
            delay = (frame.dts or 0) if last_s is None else delay
            ticks = None if frame.dts is None else frame.dts - delay
        due_s = 0.0 if last_s is None else last_s + length_s
        time_s = timeline.time_s(None if ticks is None else float(ticks * (stream.time_base or 0)), due_s)
        last_s = max(time_s, last_s or 0.0)
        length_s = float(frame.duration * (stream.time_base or 0)) or usual_s
        yield last_s, length_s, frame


def small_rgb(scaler: VideoReformatter, stream: VideoStream, frame: VideoFrame, short_side: int) -> NDArray[np.uint8]:
    """A frame as (height, width, 3) square pixels, not yet turned. Of an interlaced one, only one field."""
    width, height = small_size(unturned_size(stream, frame), short_side)
    fields = 2 if frame.interlaced_frame else 1  # The scaler keeps them apart, so both would show as a comb.
    small = scaler.reformat(frame, width, fields * height, "rgb24", interpolation="AREA", threads=1)
    return small.to_ndarray()[::fields].astype(np.uint8)


def as_displayed(rgb: NDArray[np.uint8], primaries: int, transfer: int, turns: int) -> Image.Image:
    """A frame's pixels (height, width, 3), upright and in sRGB. HDR is tone-mapped."""
    return upright(by_code_points(Image.fromarray(rgb), primaries, transfer), _ORIENTATION_OF_QUARTER_TURNS[turns])


def _thinned(packets: Packets, stream: VideoStream) -> Packets:
    """Has the decoder skip the frames that nothing refers to, unless a cut may lie among them.

    They are stored after the frame that follows them, and across a cut that one costs more to predict than usual.
    """
    latest, usual_bytes = None, 0
    for packet in packets:
        if packet.pts is not None and (latest is None or packet.pts > latest or packet.is_keyframe):
            eventful = packet.is_keyframe or packet.size > _EVENTFUL * usual_bytes
            stream.codec_context.skip_frame = "DEFAULT" if eventful else "NONREF"
            latest, usual_bytes = packet.pts, usual_bytes if packet.is_keyframe else packet.size
        yield packet


def _as_far_as_possible(packets: Packets, stream: VideoStream) -> Iterator[VideoFrame]:
    try:
        yield from decoded(packets)
    except av.FFmpegError:
        with suppress(av.FFmpegError):
            yield from stream.decode()
