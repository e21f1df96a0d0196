"""Splices clips, recordings of speech and drawn camera moves into reels in which speech and motion matter."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from pathlib import Path

import av
import numpy as np
from PIL import Image

from bench.msrvtt import read_table

RATE, SIZE, SAMPLE_RATE_HZ = 25, (320, 240), 16_000
LONGEST_S, DRAWN_S, SEGMENTS_A_REEL = 4.0, 2.0, 8
CALL_PARTS_S = ((6.5, 12.5), (12.5, 21.7), (21.7, 30.0))

DRAWN = {"Fencing": "fencers", "Biking": "a cyclist", "StillRings": "a gymnast", "PizzaTossing": "a pizza maker"}
"""Classes of which two stills each are filmed with every move, and what a question calls them."""
MOVES = {"static": (0, 0, 1), "left": (-1, 0, 1), "right": (1, 0, 1), "up": (0, -1, 1), "in": (0, 0, 1.4)}
"""Rightwards and downwards, in the room that the still leaves, and the factor of zoom."""


@dataclass(frozen=True)
class Segment:
    name: str
    clip: Path
    sound: Path | None = None
    sound_s: tuple[float, float] | None = None
    drawn: str | None = None


def segments_of(folder: Path) -> list[Segment]:
    """Each clip once, in a seeded shuffle. Speech is laid over clips that are silent."""
    moves = {Path(row["file"]).stem: row["motion"] for row in read_table(folder / "camera" / "labels.tsv")}
    recordings = [(path.stem, path, None) for path in sorted((folder / "speech" / "clips").glob("*.m4a"))]
    call = recordings.pop([name for name, *_ in recordings].index("phone_call"))[1]
    recordings += [(f"call-{number}", call, part) for number, part in enumerate(CALL_PARTS_S, 1)]
    clips, segments = read_table(folder / "ucf101" / "labels.tsv"), []
    for row in clips:
        path = folder / "ucf101" / "clips" / f"{row['clip']}.mp4"
        segment = Segment(f"{path.stem} {moves.get(path.stem, 'unknown')}", path)
        if row["has_audio"] == "1":
            segment = replace(segment, sound=path, sound_s=(0, LONGEST_S))
        elif recordings and path.stem not in moves:
            name, sound, part = recordings.pop()
            segment = replace(segment, name=f"{segment.name} {name}", sound=sound, sound_s=part)
        segments.append(segment)
    segments += [Segment(f"{path.stem} {moves[path.stem]}", path) for path in sorted(folder.glob("camera/clips/*.mp4"))]
    for action in DRAWN:
        for path in sorted(folder.glob(f"ucf101/clips/v_{action}_*.mp4"))[:2]:
            segments += [Segment(f"{path.stem} drawn {move}", path, drawn=move) for move in MOVES]
    random.Random(0).shuffle(segments)
    return segments


def write_reel(path: Path, segments: Sequence[Segment]) -> list[float]:
    """Returns the second at which each segment ends."""
    ends_s, frames, sounds = [], 0, []
    with av.open(str(path), "w") as reel:
        video = reel.add_stream("libx264", RATE, {"preset": "ultrafast", "threads": "1"})
        audio = reel.add_stream("aac", SAMPLE_RATE_HZ, layout="mono")
        video.width, video.height = SIZE
        for segment in segments:
            sound, first = _sound(segment), frames
            for picture in _pictures(segment, len(sound) / SAMPLE_RATE_HZ):
                reel.mux(video.encode(av.VideoFrame.from_image(picture)))
                frames += 1
            samples = (frames - first) * SAMPLE_RATE_HZ // RATE
            sounds.append(np.pad(sound, (0, samples))[:samples])
            ends_s.append(frames / RATE)
        track = av.AudioFrame.from_ndarray(np.concatenate(sounds)[None], "fltp", "mono")
        track.sample_rate, track.pts = SAMPLE_RATE_HZ, 0
        reel.mux([*video.encode(), *audio.encode(track), *audio.encode()])
    return ends_s


def _sound(segment: Segment) -> np.ndarray:
    if segment.sound is None:
        return np.zeros(0, np.float32)
    resampler = av.AudioResampler("fltp", "mono", SAMPLE_RATE_HZ)
    with av.open(str(segment.sound)) as source:
        parts = [part.to_ndarray()[0] for frame in source.decode(audio=0) for part in resampler.resample(frame)]
    return np.concatenate(parts)[slice(*(round(at_s * SAMPLE_RATE_HZ) for at_s in segment.sound_s or (0, 3600)))]


def _pictures(segment: Segment, sound_s: float) -> Iterator[Image.Image]:
    with av.open(str(segment.clip)) as source:
        count = 1 if segment.drawn else round(LONGEST_S * RATE)
        frames = [frame.to_image(width=SIZE[0], height=SIZE[1]) for frame in islice(source.decode(video=0), count)]
    if not segment.drawn:
        # Under a long recording the clip plays to and fro, since a loop would be a cut.
        yield from islice(cycle(frames + frames[::-1]), max(len(frames), round(sound_s * RATE)))
        return
    right, down, zoom = MOVES[segment.drawn]
    for share in np.linspace(-0.5, 0.5, round(DRAWN_S * RATE)):
        half, x, y = 0.375 / zoom**share, 0.5 + 0.25 * right * share, 0.5 + 0.25 * down * share
        box = np.multiply((x - half, y - half, x + half, y + half), SIZE * 2)
        yield frames[0].resize(SIZE, Image.Resampling.BILINEAR, tuple(box))
