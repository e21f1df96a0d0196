"""Peak memory for huge pictures: each is decoded or refused in a process of its own.

python -m bench.huge [--megapixels 500] [--only NAME ...]. Writing the files takes about 4 GB at 500 megapixels.
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from PIL import Image

from hereabouts.core.errors import UnreadableFileError
from hereabouts.media.pixels import decode

LIMIT_MB = 2000
KINDS = {
    "jpeg": ("RGB", "JPEG", {}),
    "progressive-jpeg": ("RGB", "JPEG", {"progressive": True}),
    "png": ("RGB", "PNG", {"compress_level": 1}),
    "transparent-png": ("RGBA", "PNG", {"compress_level": 1}),
    "palette-png": ("P", "PNG", {"compress_level": 1}),
    "tiff": ("RGB", "TIFF", {"compression": "packbits"}),
    "one-strip-tiff": ("RGB", "TIFF", {"compression": "packbits", "strip_size": 2**31}),
    "grey-tiff": ("L", "TIFF", {"compression": "packbits"}),
}
# Their encoders stop short of 500 megapixels, so they run only when asked for.
SMALLER_KINDS = {
    "webp": ("RGB", "WEBP", {"method": 0}),
    "avif": ("RGB", "AVIF", {"speed": 10}),
    "heic": ("RGB", "HEIF", {"tile_size": 512, "enc_params": {"preset": "ultrafast"}}),
}


def write(path: Path, kind: str, megapixels: float) -> None:
    mode, name, options = (KINDS | SMALLER_KINDS)[kind]
    height = int((megapixels * 1e6 / 2) ** 0.5)
    picture = Image.linear_gradient("L").convert(mode).resize((2 * height, height), Image.Resampling.NEAREST)
    picture.save(path, name, **options)


def measure(path: Path) -> tuple[str, float, float]:
    """The outcome, CPU seconds and peak megabytes of decoding one file."""
    start = time.process_time()
    try:
        outcome = "decoded to {} x {}".format(*decode(path, 224).size)
    except UnreadableFileError as error:
        outcome = f"refused: {error}"
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return outcome, time.process_time() - start, peak / 1e6


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megapixels", type=float, default=500)
    parser.add_argument("--only", nargs="+", choices=[*KINDS, *SMALLER_KINDS], default=list(KINDS))
    options = parser.parse_args()
    worst_mb = 0.0
    fresh = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1)
    with fresh, tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "huge.jpg")
        for kind in options.only:
            fresh.submit(write, path, kind, options.megapixels).result()
            outcome, cpu_s, peak_mb = fresh.submit(measure, path).result()
            worst_mb = max(worst_mb, peak_mb)
            print(f"{kind:17}{peak_mb:6.0f} MB{cpu_s:6.1f} s  {outcome}", flush=True)
    return int(worst_mb > LIMIT_MB)


if __name__ == "__main__":
    sys.exit(main())
