"""Finding the voices in a sound, with the Silero detector that comes with faster-whisper. It needs no download."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hereabouts.core.speech import SAMPLE_RATE_HZ, Sound

# The detector runs on ONNX Runtime, which reports to Microsoft on every system unless this is set before it loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

WINDOW_S = 30  # What Whisper hears at once.
VOICE_CHANCE = 0.5  # Lower finds fainter speech, and sends more noise to Whisper.
PAUSE_S = 0.5  # A shorter one stays inside a span.
PADDING_S = 0.3  # Kept around each span. Less clips soft first and last sounds.
SHORTEST_S = 0.15  # Longer loses "no"; shorter lets clicks through.

_EDGE_S = 1  # Of a stretch's end, where a voice may have begun that is still too short to tell.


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


def find_passages(sounds: Iterable[Sound]) -> Iterator[tuple[list[Passage], float]]:
    """The voices in consecutive stretches of sound, a few at a time, and up to what second they are complete.

    A voice that runs to the end of one stretch is held back and joined to the next, so no word is cut in two.
    """
    stretches = iter(sounds)
    sound = next(stretches, None)
    while sound:
        spans, following = _spans(sound), next(stretches, None)
        cut = len(sound.samples)
        if following and following.start_s - sound.end_s < 0.01:
            edge = max(cut - _EDGE_S * SAMPLE_RATE_HZ, 0)
            cut = min([edge, *(first for first, last in spans if last > edge)])
            held = np.concatenate([sound.samples[cut:], following.samples])
            following = Sound(held, sound.start_s + cut / SAMPLE_RATE_HZ)
        yield _packed(sound, [span for span in spans if span[1] <= cut]), sound.start_s + cut / SAMPLE_RATE_HZ
        sound = following


def _spans(sound: Sound) -> list[tuple[int, int]]:
    """The first and last sample of each voice."""
    if not sound.samples.any():
        return []
    from faster_whisper.vad import VadOptions, get_speech_timestamps  # type: ignore[import-untyped]

    options = VadOptions(
        threshold=VOICE_CHANCE,
        min_speech_duration_ms=SHORTEST_S * 1000,
        max_speech_duration_s=WINDOW_S,
        min_silence_duration_ms=PAUSE_S * 1000,
        speech_pad_ms=PADDING_S * 1000,
    )
    return [(span["start"], span["end"]) for span in get_speech_timestamps(sound.samples, options)]


def _packed(sound: Sound, spans: list[tuple[int, int]]) -> list[Passage]:
    groups: list[list[tuple[int, int]]] = []
    room = 0
    for first, last in spans:
        if last - first > room:
            groups.append([])
            room = WINDOW_S * SAMPLE_RATE_HZ
        groups[-1].append((first, last))
        room -= last - first
    return [
        Passage(
            np.concatenate([sound.samples[first:last] for first, last in group]),
            tuple(map(tuple, (sound.start_s + np.array(group) / SAMPLE_RATE_HZ).tolist())),
        )
        for group in groups
    ]
