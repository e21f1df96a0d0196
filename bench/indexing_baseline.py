"""The steps by which Immich makes a photo searchable, as one process. An imitation, not Immich itself.

It is given every benefit of the doubt: no hashing, metadata, database or HTTP, no idle core, one shared session.
"""

import io
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
import pillow_heif
import pyvips
from PIL import Image

PREVIEW_SIDE = 1440
THUMBNAIL_SIDE = 250
QUALITY = 80
MODEL_SIDE = 224


def shrink(path: Path) -> pyvips.Image:
    """The photo with the preview's short side. JPEGs are shrunk while they are decoded."""
    if path.suffix != ".heic":
        header = pyvips.Image.new_from_file(path)
        return pyvips.Image.thumbnail(path, _long_side(header, PREVIEW_SIDE))
    # The libvips on PyPI has no HEVC decoder. This is the same libheif that it would call.
    heic = pillow_heif.open_heif(path)
    full = pyvips.Image.new_from_memory(heic.data, *heic.size, 3, "uchar").copy(interpretation="srgb")
    return full.thumbnail_image(_long_side(full, PREVIEW_SIDE))


def _long_side(picture: pyvips.Image, short_side: int) -> int:
    return round(short_side * max(picture.width, picture.height) / min(picture.width, picture.height))


def main(photos: str, graph: str, output: str, cores: str) -> None:
    pyvips.cache_set_max(0)
    pyvips.concurrency_set(1)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # A photo on each core beats sharing each photo among the cores.
    session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

    def index(path: Path) -> np.ndarray:
        picture = shrink(path).copy_memory()
        preview = picture.jpegsave_buffer(Q=QUALITY)
        Path(output, f"{path.stem}.jpg").write_bytes(preview)
        picture.thumbnail_image(_long_side(picture, THUMBNAIL_SIDE)).webpsave(f"{output}/{path.stem}.webp", Q=QUALITY)
        pixels = Image.open(io.BytesIO(preview)).resize((MODEL_SIDE, MODEL_SIDE), Image.Resampling.BICUBIC)
        return session.run(None, {"input": np.asarray(pixels)[None]})[0][0]

    Path(output).mkdir()
    with ThreadPoolExecutor(int(cores)) as pool:
        np.save(Path(output, "vectors.npy"), list(pool.map(index, sorted(Path(photos).iterdir()))))


if __name__ == "__main__":
    main(*sys.argv[1:])
