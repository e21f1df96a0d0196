"""First-pass indexing of 12-megapixel photos, against two imitations of Immich: whole process against whole process.

Needs onnxruntime, psutil, pyvips and pyvips-binary, and about 3 GB of temporary space. The baselines run the published
float32 weights, which are downloaded for the run unless HEREABOUTS_MODEL names a folder with them.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from bench.indexing_photos import make_photos
from hereabouts.core.folders import folder_from_environment
from hereabouts.core.progress import silent
from hereabouts.models import siglip
from hereabouts.models.download import download
from hereabouts.models.graph import Floats
from hereabouts.models.siglip_files import SIGLIP
from hereabouts.models.siglip_graphs import Weights, write_picture_tower
from hereabouts.store.catalog import Catalog

SAMPLE_S = 0.5  # Between looks at memory. Each look takes a few milliseconds from the program that is measured.

ADD = """
import sys
from hereabouts import Library
with Library(sys.argv[2]) as library:
    library.add([sys.argv[1]], quick=True)
"""


class CoarseWeights(Weights):
    """The same network on 49 patches of 32 pixels: it costs what ViT-B/32 does. Its vectors mean nothing."""

    def tensor(self, name: str, rows: slice = slice(None)) -> Floats:
        tensor = super().tensor(name, rows)
        if name == "embeddings.patch_embedding.weight":
            return tensor.repeat(2, axis=2).repeat(2, axis=3) / 4
        return tensor[:49] if name == "embeddings.position_embedding.weight" else tensor


@dataclass(frozen=True)
class Program:
    """`arguments(photos, output)` follow `python`; `vector_count(output)` checks that it did the work."""

    name: str
    arguments: Callable[[Path, Path], list[object]]
    vector_count: Callable[[Path], int]


@dataclass(frozen=True)
class Cost:
    wall_s: float
    cpu_s: float
    peak_bytes: int


def measure(arguments: list[object]) -> Cost:
    """Runs Python, from its start to its exit."""
    before, start, peak = os.times(), time.perf_counter(), 0
    process = subprocess.Popen([sys.executable, *map(str, arguments)])
    while True:
        try:
            status = process.wait(SAMPLE_S)
            break
        except subprocess.TimeoutExpired:
            with suppress(psutil.Error):
                root = psutil.Process(process.pid)
                peak = max(peak, sum(map(_memory_bytes, [root, *root.children(recursive=True)])))
    wall_s, after = time.perf_counter() - start, os.times()
    if status:
        raise SystemExit(f"A measured program failed with status {status}.")
    return Cost(wall_s, sum(after[2:4]) - sum(before[2:4]), peak)


def _memory_bytes(process: psutil.Process) -> int:
    """On Linux, pages that processes share are counted once."""
    return process.memory_full_info().pss if psutil.LINUX else process.memory_info().rss


def _library_vector_count(library: Path) -> int:
    with closing(Catalog(library)) as catalog:
        return int(catalog.snapshot().has_vector.sum())


def _programs(scratch: Path) -> list[Program]:
    published = folder_from_environment(SIGLIP.variable)
    if not published:
        (published := scratch / "published").mkdir()
        download(SIGLIP, published, silent)
    cores = len(os.sched_getaffinity(0)) if psutil.LINUX else os.cpu_count()

    def baseline(name: str, weights: type[Weights]) -> Program:
        graph = scratch / f"{weights.__name__}.onnx"
        write_picture_tower(weights(published, "vision_model"), graph, exact=True)
        return Program(
            name,
            lambda photos, output: ["-m", "bench.indexing_baseline", photos, graph, output, cores],
            lambda output: len(np.load(output / "vectors.npy")),
        )

    ours = Program("Hereabouts", lambda photos, output: ["-c", ADD, photos, output], _library_vector_count)
    return [ours, baseline("Immich's recipe", Weights), baseline("Immich's default", CoarseWeights)]


def _settle(photos: Path) -> None:
    """Each program finds the files in the system's cache, and none pays for writing out what came before it."""
    if hasattr(os, "sync"):
        os.sync()
    for path in photos.iterdir():
        path.read_bytes()


def _compare(programs: list[Program], photos: Path, count: int) -> None:
    mean_mb = np.mean([path.stat().st_size for path in photos.iterdir()]) / 1e6
    print(f"\n{count} {photos.name} files of {mean_mb:.1f} MB")
    print(f"{'':18}{'photos/s':>9}{'CPU ms each':>13}{'cores busy':>12}{'peak MB':>9}{'Hereabouts is':>15}")
    costs = []
    for program in programs:
        with TemporaryDirectory(dir=photos.parent) as scratch:
            output = Path(scratch, "output")
            _settle(photos)
            costs.append(cost := measure(program.arguments(photos, output)))
            if (done := program.vector_count(output)) != count:
                raise SystemExit(f"{program.name} embedded {done} of {count} photos.")
        print(
            f"{program.name:18}{count / cost.wall_s:9.1f}{cost.cpu_s / count * 1e3:13.0f}"
            f"{cost.cpu_s / cost.wall_s:12.2f}{cost.peak_bytes / 1e6:9.0f}{cost.wall_s / costs[0].wall_s:14.2f}x",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    parser.add_argument("--jpegs", type=int, default=1000, help="how many (default %(default)s)")
    parser.add_argument("--heics", type=int, default=200, help="how many (default %(default)s)")
    options = parser.parse_args()

    siglip.PictureEncoder()  # The one-time download, build and compilation are no part of indexing.
    with TemporaryDirectory() as name:
        scratch = Path(name)
        programs = _programs(scratch)
        for suffix, count in (("jpg", options.jpegs), ("heic", options.heics)):
            if count:
                make_photos(options.data, scratch / suffix, suffix, count)
                _compare(programs, scratch / suffix, count)


if __name__ == "__main__":
    main()
