"""Speed and memory on 1080p H.264: shots and motion against PySceneDetect's cuts, and the whole first pass.

The video is `ucf101` clips, two seconds of each, enlarged and given a sensor's grain. Each method runs in a process of
its own, with its imports outside the timing, and the best of the rounds counts. PySceneDetect must be installed here
or in the environment of --baseline-python.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

import av
import numpy as np
import psutil
from numpy.typing import NDArray

from tests.vision.videos import write_video

RATE, SHOT_FRAMES, SIZE = 30, 60, (1920, 1080)
BITS_PER_S = 12_000_000  # Between a stream's and a phone's.

_TIMED = """
import json, os, sys, time
path, cores = sys.argv[1], len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
{}
def cpu():
    return sum(os.times()[:4])
wall_s, cpu_s = time.perf_counter(), cpu()
shots = {}
print(json.dumps([time.perf_counter() - wall_s, cpu() - cpu_s, shots]))
"""
_WATCH = "from hereabouts.vision.shots import watch", "sum(1 for _ in watch(__import__('pathlib').Path(path), cores))"
_ADD = (
    "import tempfile; from hereabouts import Library; folder = tempfile.TemporaryDirectory()",
    "Library(folder.name).add([path], quick=True).embedded",
)
_BASELINE = "from scenedetect import AdaptiveDetector, detect", "len(detect(path, AdaptiveDetector()))"


def _frames(data: Path, seconds: int) -> Iterator[NDArray[np.uint8]]:
    grain = np.random.default_rng(0).integers(0, 8, (SIZE[1] + 64, SIZE[0], 1), np.uint8).repeat(3, axis=2)
    clips = sorted((data / "video" / "ucf101" / "clips").glob("*.mp4"))
    for clip in islice(cycle(clips[::2]), seconds * RATE // SHOT_FRAMES):
        with av.open(clip) as container:
            frames = list(islice(container.decode(video=0), SHOT_FRAMES))
        for index, frame in enumerate(islice(cycle(frames + frames[::-1]), SHOT_FRAMES)):
            picture = frame.to_ndarray(width=SIZE[0], height=SIZE[1], format="rgb24").astype(np.uint8)
            yield np.minimum(picture, 247) + grain[index * 7 % 64 :][: SIZE[1]]


def _repeated(path: Path, times: int) -> Path:
    """The same packets again and again, which takes no encoding."""
    longer = path.with_stem(f"{path.stem} x{times}")
    with av.open(longer, "w") as output, av.open(path) as source:
        stream, length = output.add_stream_from_template(source.streams.video[0]), source.streams.video[0].duration or 0
        for lap in range(times):
            with av.open(path) as again:
                for packet in again.demux(video=0):
                    if packet.pts is not None and packet.dts is not None:
                        packet.pts, packet.dts = packet.pts + lap * length, packet.dts + lap * length
                        packet.stream = stream
                        output.mux(packet)
    return longer


def _run(python: str, method: tuple[str, str], path: Path) -> list[float]:
    """Seconds, CPU seconds, shots, and the peak megabytes of the process itself."""
    peak_bytes = 0
    with subprocess.Popen([python, "-c", _TIMED.format(*method), path], stdout=subprocess.PIPE) as process:
        # Sampled, because a child inherits the peak that the system reports from this process.
        with suppress(psutil.NoSuchProcess):
            while process.poll() is None:
                peak_bytes = max(peak_bytes, psutil.Process(process.pid).memory_info().rss)
                time.sleep(0.01)
        return [*json.loads(process.communicate()[0].splitlines()[-1]), peak_bytes / 1e6]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--seconds", type=int, default=30)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--baseline-python", default=sys.executable)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = write_video(Path(folder, "a.mp4"), _frames(args.data, args.seconds), rate=RATE, bit_rate=BITS_PER_S)
        methods = {
            "PySceneDetect, cuts": (args.baseline_python, _BASELINE),
            "shots, motion, key frames and icons": (sys.executable, _WATCH),
            "add --quick, with the model": (sys.executable, _ADD),
        }
        rounds = [[_run(*method, path) for method in methods.values()] for _ in range(args.rounds)]
        best = np.min(rounds, axis=0)
        for name, (wall_s, cpu_s, shots, _) in zip(methods, best, strict=True):
            print(
                f"{name:36}{wall_s:6.2f} s ({best[0, 0] / wall_s:.2f}x) {cpu_s:6.2f} CPU s ({best[0, 1] / cpu_s:.2f}x) "
                f"{args.seconds / wall_s:5.1f}x real time, {shots:.0f} shots"
            )
        peak_mb = _run(sys.executable, _WATCH, _repeated(path, 10))[3]
        print(f"Peak memory: {best[1, 3]:.0f} MB, and {peak_mb:.0f} MB at ten times the length")


if __name__ == "__main__":
    main()
