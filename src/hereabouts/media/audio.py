"""A video's sound as mono samples, a stretch at a time."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import av
import numpy as np
from av.audio import AudioStream
from av.container import InputContainer
from av.stream import Disposition, Stream
from numpy.typing import NDArray

from hereabouts.core.speech import SAMPLE_RATE_HZ, Sound
from hereabouts.media.limits import reading
from hereabouts.media.timeline import Timeline
from hereabouts.media.video import open_video

_DRIFT_S = 0.1  # Frames that start later than this after the one before have a gap between them; less is jitter.


def read_sound(path: Path, length_s: float) -> Iterator[Sound]:
    """The main soundtrack, if there is one, in stretches of up to about `length_s`."""
    with reading("a video with sound"), open_video(path) as (container, _):
        if not (tracks := [stream for stream in container.streams.audio if stream.codec_context]):
            return
        track = max(tracks, key=lambda stream: bool(stream.disposition & Disposition.default))
        read_only(container, [track])
        runs: list[NDArray[np.float32]] = []
        start_s = end_s = 0.0
        for at_s, run in _runs(container, track):
            gap_s = at_s - end_s if at_s > end_s + _DRIFT_S else 0
            if runs and end_s + gap_s - start_s >= length_s:
                yield _joined(runs, start_s)
                runs = []
            if not runs:
                start_s = end_s + gap_s
            elif gap_s:  # Lost packets become silence, so that what follows keeps its time.
                runs.append(np.zeros(round(gap_s * SAMPLE_RATE_HZ), np.float32))
            runs.append(run)
            end_s += gap_s + len(run) / SAMPLE_RATE_HZ
        if runs:
            yield _joined(runs, start_s)


def read_only(container: InputContainer, wanted: list[Stream]) -> None:
    """Has the other streams skipped. In most containers their packets are then not even read."""
    for stream in container.streams:
        if stream not in wanted:
            stream.discard = av.stream.Discard.all


def _joined(runs: list[NDArray[np.float32]], start_s: float) -> Sound:
    return Sound(np.nan_to_num(np.concatenate(runs)).clip(-1, 1), start_s)


def _runs(container: InputContainer, track: AudioStream) -> Iterator[tuple[float, NDArray[np.float32]]]:
    """Each frame's time and samples, passing over damaged ones and stopping where a cut-off file does."""
    resamplers: dict[object, av.AudioResampler] = {}  # A broadcast changes its channels between programmes.
    timeline, at_s = Timeline(container), 0.0
    with suppress(av.InvalidDataError, av.EOFError):
        for packet in container.demux(track):
            with suppress(av.FFmpegError):
                for frame in packet.decode():
                    kind = frame.format.name, frame.layout.name, frame.sample_rate
                    if kind not in resamplers:
                        resamplers = {kind: av.AudioResampler("flt", "mono", SAMPLE_RATE_HZ)}
                    at_s = timeline.time_s(frame.time, at_s)
                    for mono in resamplers[kind].resample(frame):
                        yield at_s, np.asarray(mono.to_ndarray()[0], np.float32)
                        at_s += mono.samples / SAMPLE_RATE_HZ
