"""Finding the voices in a sound, with the Silero detector that comes with faster-whisper. It needs no download."""

import os
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hereabouts.core.speech import SAMPLE_RATE_HZ

# The detector runs on ONNX Runtime, which reports to Microsoft on every system unless this is set before it loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

WINDOW_S = 30  # What Whisper hears at once.
VOICE_CHANCE = 0.5  # Lower finds fainter speech, and sends more noise to Whisper.
PAUSE_S = 0.5  # A shorter one stays inside a span.
PADDING_S = 0.3  # Kept around each span. Less clips soft first and last sounds.
SHORTEST_S = 0.15  # Longer loses "no"; shorter lets clicks through.


@dataclass(frozen=True, slots=True)
class Passage:
    """Spans of voice, joined so that they fill one window of Whisper."""

    samples: NDArray[np.float32]
    spans_s: tuple[tuple[float, float], ...]
    """Where each span starts and ends in the video."""

    def place(self, start_s: float, end_s: float) -> tuple[float, float]:
        """Where in the video a stretch of `samples` lies. It is kept within the span that holds most of it."""
        lengths = np.diff(self.spans_s)[:, 0]
        begins = np.cumsum(lengths) - lengths
        span = int(np.argmax(np.minimum(end_s, begins + lengths) - np.maximum(start_s, begins)))
        first, last = self.spans_s[span][0] + np.clip(np.array([start_s, end_s]) - begins[span], 0, lengths[span])
        return round(float(first), 2), round(float(last), 2)


def find_passages(samples: NDArray[np.float32], start_s: float = 0) -> list[Passage]:
    """The voices in mono samples (n,) that begin `start_s` into a video."""
    if not samples.any():
        return []
    from faster_whisper.vad import VadOptions, get_speech_timestamps  # type: ignore[import-untyped]

    options = VadOptions(
        threshold=VOICE_CHANCE,
        min_speech_duration_ms=SHORTEST_S * 1000,
        max_speech_duration_s=WINDOW_S,
        min_silence_duration_ms=PAUSE_S * 1000,
        speech_pad_ms=PADDING_S * 1000,
    )
    groups: list[list[tuple[int, int]]] = []
    room = 0
    for span in get_speech_timestamps(samples, options):
        length = span["end"] - span["start"]
        if length > room:
            groups.append([])
            room = WINDOW_S * SAMPLE_RATE_HZ
        groups[-1].append((span["start"], span["end"]))
        room -= length
    return [
        Passage(
            np.concatenate([samples[first:last] for first, last in spans]),
            tuple((start_s + first / SAMPLE_RATE_HZ, start_s + last / SAMPLE_RATE_HZ) for first, last in spans),
        )
        for spans in groups
    ]
