"""What the encoders cost, and how near the int8 picture tower stays to the float32 one on real photos.

Needs onnxruntime and a folder with the published model.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnxruntime
from PIL import Image

from hereabouts.models import siglip
from hereabouts.models.siglip_graphs import Weights, write_picture_tower

PHOTO_SETS = ("captions/images", "actions/stanford40", "regions/images", "locate/london")
COLD_TEXT = "from hereabouts.models import siglip; siglip.TextEncoder().encode(['a dog'])"


def best_ms(work: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    times = []
    for _ in range(5):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times) * 1e3


def float_vectors(published: Path, pictures: np.ndarray) -> np.ndarray:
    with TemporaryDirectory() as scratch:
        write_picture_tower(Weights(published, "vision_model"), graph := Path(scratch, "tower.onnx"), exact=True)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        session = onnxruntime.InferenceSession(graph, options)
    vectors = np.concatenate([session.run(None, {"input": picture[None]})[0] for picture in pictures])
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    parser.add_argument("--model", type=Path, required=True, help="a folder with the published model")
    parser.add_argument("--each", type=int, default=40, help="photos from each set (default %(default)s)")
    options = parser.parse_args()

    rng = np.random.default_rng(0)
    sets = [sorted((options.data / name).rglob("*.jpg")) for name in PHOTO_SETS]
    paths = [each[index] for each in sets for index in rng.choice(len(each), options.each, replace=False)]
    pictures = np.stack([siglip.prepare(Image.open(path)) for path in paths])
    picture_encoder, text_encoder = siglip.PictureEncoder(threads=1), siglip.TextEncoder()

    cosines = (picture_encoder.encode(pictures) * float_vectors(options.model, pictures)).sum(axis=1)
    print(f"Cosine on {len(paths)} photos: mean {cosines.mean():.4f}, least {cosines.min():.4f}")
    for index in np.flatnonzero(cosines < 0.998):
        print(f"  below 0.998: {paths[index].relative_to(options.data)}, {cosines[index]:.4f}")
    print(f"A picture, CPU time: {best_ms(lambda: picture_encoder.encode(pictures[:1]), time.process_time):.0f} ms")
    print(f"A text: {best_ms(lambda: text_encoder.encode(['a dog'])):.0f} ms")
    cold_ms = best_ms(lambda: subprocess.run([sys.executable, "-c", COLD_TEXT], check=True))
    print(f"A new process that encodes one text: {cold_ms:.0f} ms")


if __name__ == "__main__":
    main()
