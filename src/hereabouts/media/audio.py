"""A video's sound as mono samples, a stretch at a time."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
from av.audio import AudioStream
from av.container import InputContainer
from av.stream import Disposition, Stream
from numpy.typing import NDArray

from hereabouts.core.speech import SAMPLE_RATE_HZ
from hereabouts.media.limits import reading
from hereabouts.media.video import open_video

_DRIFT_S = 0.1  # Frames that start later than this after the one before have a gap between them; less is jitter.
_RUN_UP_S = 2.0  # Decoded before the stretch, since some containers seek only roughly.


@dataclass(frozen=True, slots=True)
class Sound:
    """A stretch of sound."""

    samples: NDArray[np.float32]
    """(n,) at SAMPLE_RATE_HZ. Lost packets are silence, so that what follows keeps its time."""
    start_s: float
    is_last: bool

    @property
    def end_s(self) -> float:
        return self.start_s + len(self.samples) / SAMPLE_RATE_HZ


def read_sound(path: Path, from_s: float, length_s: float) -> Sound:
    """Up to `length_s` of the main soundtrack, from the first sound at or after `from_s`. Empty if there is none."""
    with reading("a video with sound"), open_video(path) as (container, _):
        if not (tracks := [stream for stream in container.streams.audio if stream.codec_context]):
            return Sound(np.zeros(0, np.float32), from_s, is_last=True)
        track = max(tracks, key=lambda stream: bool(stream.disposition & Disposition.default))
        if from_s > _RUN_UP_S:
            container.seek((container.start_time or 0) + round((from_s - _RUN_UP_S) * av.time_base))
        read_only(container, [track])
        samples = np.zeros(round(length_s * SAMPLE_RATE_HZ), np.float32)
        start_s, filled = None, 0
        for at_s, run in _runs(container, track):
            early = max(round((from_s - at_s) * SAMPLE_RATE_HZ), 0)
            if not len(run := run[early:]):
                continue
            start_s = max(at_s, from_s) if start_s is None else start_s
            if at_s > start_s + filled / SAMPLE_RATE_HZ + _DRIFT_S:
                filled = min(round((at_s - start_s) * SAMPLE_RATE_HZ), len(samples))
            run = run[: len(samples) - filled]
            samples[filled : filled + len(run)] = np.nan_to_num(run).clip(-1, 1)
            filled += len(run)
            if filled == len(samples):
                return Sound(samples, start_s, is_last=False)
        return Sound(samples[:filled], start_s or from_s, is_last=True)


def read_only(container: InputContainer, wanted: list[Stream]) -> None:
    """Has the other streams skipped. In most containers their packets are then not even read."""
    for stream in container.streams:
        if stream not in wanted:
            stream.discard = av.stream.Discard.all


def origin_s(container: InputContainer) -> float:
    """The timestamp at which a player shows 0:00."""
    return (container.start_time or 0) / av.time_base


def _runs(container: InputContainer, track: AudioStream) -> Iterator[tuple[float, NDArray[np.float32]]]:
    """Each frame's time and samples, passing over damaged ones and stopping where a cut-off file does."""
    resamplers: dict[object, av.AudioResampler] = {}  # A broadcast changes its channels between programmes.
    at_s = 0.0
    with suppress(av.InvalidDataError, av.EOFError):
        for packet in container.demux(track):
            with suppress(av.FFmpegError):
                for frame in packet.decode():
                    kind = frame.format.name, frame.layout.name, frame.sample_rate
                    if kind not in resamplers:
                        resamplers = {kind: av.AudioResampler("flt", "mono", SAMPLE_RATE_HZ)}
                    at_s = at_s if frame.time is None else frame.time - origin_s(container)
                    for mono in resamplers[kind].resample(frame):
                        yield at_s, np.asarray(mono.to_ndarray()[0], np.float32)
                        at_s += mono.samples / SAMPLE_RATE_HZ
