"""Shot boundaries: the labelled videos, and edits spliced from `ucf101` clips with flashes and whip pans as decoys.

A found boundary is right if it lies within two frames of a cut or of a gradual transition's range, and each
transition can be found once. Splits inside long takes are not boundaries. The first spliced half is the one tuned on.
"""

import argparse
import csv
import importlib.util
import tempfile
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from tests.vision import videos

Frames = list[NDArray[np.uint8]]
Range = tuple[int, int]

TOLERANCE_FRAMES = 2
SPLICED_RATE = 25
_SIZE = (320, 240)
_TAKE_FRAMES = 110
_ROUNDS = 2  # How often each clip is used.


def labelled(data: Path) -> Iterator[tuple[str, Path, int, list[Range]]]:
    """Each video's name, file, frame rate and transitions."""
    folder = data / "video" / "shots"
    with (folder / "transitions.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for name in dict.fromkeys(row["clip"] for row in rows):
        path = folder / "clips" / f"{name}.mp4"
        with av.open(path) as container:
            rate = round(container.streams.video[0].average_rate or 0)
        yield name, path, rate, [(int(r["first_frame"]), int(r["last_frame"])) for r in rows if r["clip"] == name]


def spliced(data: Path, folder: Path) -> Iterator[tuple[str, Path, int, list[Range]]]:
    """Two videos, which share no clip."""
    clips = sorted((data / "video" / "ucf101" / "clips").glob("*.mp4"))
    for half, name in enumerate(("spliced, tuned on", "spliced, held out")):
        random, truth = np.random.default_rng(half), list[Range]()
        order = [clips[half::2][index] for _ in range(_ROUNDS) for index in random.permutation(len(clips[half::2]))]
        path = videos.write_video(folder / f"{half}.mp4", _edit(order, random, truth), rate=SPLICED_RATE)
        yield name, path, SPLICED_RATE, truth


def _edit(clips: Sequence[Path], random: np.random.Generator, truth: list[Range]) -> Iterator[NDArray[np.uint8]]:
    written, tail = 0, _take(clips[0], random)
    for clip in clips[1:]:
        take, kind = _take(clip, random), random.choice(["cut", "cut", "dissolve", "dissolve", "fade", "wipe"])
        count, end = min(int(random.integers(6, 36)), len(tail) // 2, len(take) // 3), written + len(tail)
        if kind == "cut":
            joined, span = tail + take, (end, end)
        elif kind == "fade":
            joined = videos.fade(tail, take, count // 2, level=int(random.choice([0, 0, 255])))
            span = (end - count // 2, end + count // 2 + 2)
        else:
            joined, span = getattr(videos, kind)(tail, take, count), (end - count, end)
        truth.append(span)
        yield from joined[: span[1] - written]
        written, tail = span[1], joined[span[1] - written :]
    yield from tail


def _take(clip: Path, random: np.random.Generator) -> Frames:
    with av.open(clip) as container:
        frames = [
            frame.to_ndarray(width=_SIZE[0], height=_SIZE[1], format="rgb24")
            for frame in islice(container.decode(video=0), _TAKE_FRAMES)
        ]
    middle, decoy = len(frames) // 2, random.choice(["none", "none", "flash", "whip"])
    if decoy == "flash":
        for index in range(middle, middle + int(random.integers(1, 4))):
            frames[index] = np.minimum(frames[index] * random.uniform(1.5, 3) + 60, 255).astype(np.uint8)
    elif decoy == "whip":  # Half the picture is in view, and the view crosses to the other half in a third of a second.
        lefts = _SIZE[0] / 4 * (1 + np.tanh((np.arange(len(frames)) - middle) / 3))
        crops = (frame[60:180, left : left + 160] for frame, left in zip(frames, lefts.astype(int), strict=True))
        frames = [crop.repeat(2, 0).repeat(2, 1) for crop in crops]
    return frames


def match(found: Sequence[int], truth: Sequence[Range]) -> tuple[list[int], list[Range]]:
    """The boundaries that are wrong, and the transitions that were missed."""
    wrong, missed = sorted(found), []
    for first, last in sorted(truth, key=lambda span: span[1]):
        inside = [frame for frame in wrong if first - TOLERANCE_FRAMES <= frame <= last + TOLERANCE_FRAMES]
        if inside:
            wrong.remove(inside[0])
        else:
            missed.append((first, last))
    return wrong, missed


def f1(found: Sequence[int], truth: Sequence[Range]) -> float:
    return 2 * (len(truth) - len(match(found, truth)[1])) / (len(found) + len(truth))


def _ours(path: Path) -> list[float]:
    from hereabouts.vision.shots import watch

    return [shot.start_s for shot in watch(path) if shot.boundary in ("cut", "gradual")]


def _pyscenedetect(path: Path) -> list[float]:
    from scenedetect import AdaptiveDetector, detect

    return [start.seconds for start, _ in detect(str(path), AdaptiveDetector())[1:]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data
    methods: dict[str, Callable[[Path], list[float]]] = {"Hereabouts": _ours}
    if importlib.util.find_spec("scenedetect"):
        methods["PySceneDetect"] = _pyscenedetect
    with tempfile.TemporaryDirectory() as folder:
        for group in (list(labelled(data)), list(spliced(data, Path(folder)))):
            for method, find in methods.items():
                scores = []
                for name, path, rate, truth in group:
                    found = [round(start_s * rate) for start_s in find(path)]
                    wrong, missed = match(found, truth)
                    scores.append(f1(found, truth))
                    print(f"{method:14}{name:18} F1 {scores[-1]:.3f}", end="  ")
                    print(f"{len(truth)} transitions, {len(missed)} missed, {len(wrong)} false")
                print(f"{method:14}{'mean':18} F1 {np.mean(scores):.3f}")


if __name__ == "__main__":
    main()
