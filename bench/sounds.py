"""Sounds with known content, and videos that carry them: synthetic voices, and noises in which nothing is said."""

import io
import subprocess
from collections.abc import Callable
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray
from scipy import signal

from hereabouts.core.speech import SAMPLE_RATE_HZ as RATE

Samples = NDArray[np.float32]


def speak(text: str, voice: str = "en-us") -> Samples:
    """The text as espeak-ng says it."""
    command = ["espeak-ng", "-v", voice, "-s", "150", "--stdin", "--stdout"]
    spoken = subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout
    rate, samples = int.from_bytes(spoken[24:28], "little"), np.frombuffer(spoken[44:], "<i2")
    return (signal.resample_poly(samples / 32768, RATE, rate) * 0.8).astype(np.float32)


def silence(length_s: float) -> Samples:
    return np.zeros(round(length_s * RATE), np.float32)


def _band(noise: NDArray[np.float64], low_hz: float, high_hz: float) -> NDArray[np.float64]:
    return signal.sosfilt(signal.butter(2, (low_hz, high_hz), "bandpass", fs=RATE, output="sos"), noise)


def _wander(random: np.random.Generator, t: NDArray[np.float64], per_s: float) -> NDArray[np.float64]:
    """A level between 0 and 1 that changes so often."""
    knots = np.arange(0, t[-1] + 1, 1 / per_s)
    return np.interp(t, knots, random.random(len(knots)))


def _notes(random: np.random.Generator, t: NDArray[np.float64], base_hz: float, per_s: float) -> NDArray[np.float64]:
    """The phase of a tune with vibrato, in cycles."""
    steps = random.choice([0, 2, 4, 5, 7, 9, 12], int(t[-1] * per_s) + 1)[(t * per_s).astype(int)]
    return np.cumsum(base_hz * 2 ** (steps / 12) * (1 + 0.012 * np.sin(2 * np.pi * 5.5 * t))) / RATE


def _music(random: np.random.Generator, t: NDArray[np.float64]) -> NDArray[np.float64]:
    parts = [(_notes(random, t, hz, per_s), np.exp(-3 * (t * per_s % 1))) for hz, per_s in ((110, 1), (330, 4))]
    tones = sum(np.sin(2 * np.pi * k * phase) / k * decay for phase, decay in parts for k in range(1, 7))
    return tones + random.normal(size=len(t)) * np.exp(-25 * (t * 2 % 1))


def _vowels(random: np.random.Generator, t: NDArray[np.float64], pitch: NDArray[np.float64]) -> NDArray[np.float64]:
    """A buzz through the resonances of a mouth."""
    buzz, blend = pitch % 1 - 0.5, _wander(random, t, 4)
    ah, ee = (sum(_band(buzz, hz * 0.9, hz * 1.1) for hz in peaks) for peaks in ((730, 1090), (300, 2290)))
    return (ah * blend + ee * (1 - blend)) * _wander(random, t, 5) ** 2


NOISES: dict[str, Callable[[np.random.Generator, NDArray[np.float64]], NDArray[np.float64]]] = {
    "hiss": lambda random, t: random.normal(size=len(t)),
    "hum": lambda random, t: np.sign(np.sin(2 * np.pi * 50 * t)) + 0.1 * random.normal(size=len(t)),
    "wind": lambda random, t: _band(random.normal(size=len(t)), 30, 500) * _wander(random, t, 2) ** 2,
    "waves": lambda random, t: _band(random.normal(size=len(t)), 200, 3000) * _wander(random, t, 0.5) ** 2,
    "engine": lambda random, t: _band(np.cumsum(40 + 80 * _wander(random, t, 0.5)) / RATE % 1, 60, 1500),
    "claps": lambda random, t: random.normal(size=len(t)) * _wander(random, t, 60) ** 12,
    "siren": lambda random, t: np.sin(2 * np.pi * np.cumsum(600 + 600 * _wander(random, t, 2)) / RATE),
    "music": _music,
    "singing": lambda random, t: _vowels(random, t, _notes(random, t, 196, 2)),
    "moaning": lambda random, t: _vowels(random, t, np.cumsum(90 + 90 * _wander(random, t, 3)) / RATE),
}


def noise(kind: str, length_s: float, seed: int = 0) -> Samples:
    """One of NOISES, at half of full scale."""
    samples = NOISES[kind](np.random.default_rng(seed), np.arange(round(length_s * RATE)) / RATE)
    return (0.5 * samples / np.abs(samples).max()).astype(np.float32)


def film(
    path: Path, sound: Samples | None, *, codec: str = "aac", subtitles: str = "", tags: dict[str, str] | None = None
) -> Path:
    """Writes a plain video as long as the sound, or of three seconds. `subtitles` is SRT, for a Matroska track."""
    path.parent.mkdir(parents=True, exist_ok=True)
    options = {"movflags": "use_metadata_tags"} if tags else {}
    with av.open(path, "w", options=options) as video:
        video.metadata.update(tags or {})
        pictures = video.add_stream("libx264", 2, width=64, height=48, gop_size=4)
        packets = []
        for number in range(6 if sound is None else -(-2 * len(sound) // RATE)):
            picture = av.VideoFrame.from_ndarray(np.full((48, 64, 3), 90, np.uint8))
            picture.pts = number
            packets += pictures.encode(picture)
        packets += pictures.encode()
        if sound is not None:
            track = video.add_stream(codec, 48_000 if codec in ("ac3", "libopus") else RATE, layout="mono")
            frame = av.AudioFrame.from_ndarray(sound[None], "flt", "mono")
            frame.sample_rate, frame.pts = RATE, 0
            packets += [*track.encode(frame), *track.encode()]
        if subtitles:
            with av.open(io.BytesIO(subtitles.encode()), "r", format="srt") as source:
                text = video.add_stream_from_template(source.streams[0])
                for packet in source.demux():
                    if packet.size:
                        packet.stream = text
                        packets.append(packet)
        video.mux(sorted(packets, key=lambda packet: packet.dts * packet.time_base))
    return path
