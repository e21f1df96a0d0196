"""Measures the range of each channel after the picture tower's layer norms, by which its int8 layers are scaled.

Needs onnxruntime, scikit-image, and a folder with the published model. The pictures are drawn here, with textures
from public-domain and CC0 photos that scikit-image ships; none of them is in a test or a benchmark.
"""

import argparse
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
import onnxruntime
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from hereabouts.models.siglip import DIM, prepare
from hereabouts.models.siglip_graphs import LAYERS, RANGES, Weights, write_picture_tower

TEXTURES = (
    "grass.png",
    "gravel.png",
    "coins.png",
    "text.png",
    "clock_motion.png",
    "horse.png",
    "ihc.png",
    "retina.jpg",
)
PICTURE_COUNT = 120
SIDE = 448
PERCENTILE = 90  # Of the pictures' extremes: higher lets a few odd pictures set the scales.


def collage(textures: list[Image.Image], rng: np.random.Generator) -> Image.Image:
    """Tinted scraps that overlap, many small and few large, as things do in a photo (the "dead leaves" model)."""

    def scrap() -> Image.Image:
        texture = textures[rng.integers(len(textures))]
        side = min(texture.size) * rng.uniform(0.2, 1)
        left, top = rng.uniform(0, np.subtract(texture.size, side))
        crop = texture.resize((SIDE, SIDE), box=(left, top, left + side, top + side))
        dark, light = np.sort(rng.uniform(0, 255, 2))[:, None] + rng.normal(0, rng.uniform(5, 70), (2, 3))
        return ImageOps.colorize(crop, *(tuple(colour.clip(0, 255).astype(int)) for colour in (dark, light)))

    picture = scrap()
    for _ in range(int(2 ** rng.uniform(-2, 7))):
        centre, radii = rng.uniform(0, SIDE, 2), 2 ** rng.uniform(3, 7.5) * rng.uniform(0.3, 1, 2)
        draw = ImageDraw.Draw(mask := Image.new("L", picture.size))
        (draw.ellipse if rng.random() < 0.5 else draw.rectangle)([*(centre - radii), *(centre + radii)], fill=255)
        picture.paste(scrap(), mask=mask)
    return picture.filter(ImageFilter.GaussianBlur(rng.exponential(0.7)))


def norm_outputs(published: Path) -> onnxruntime.InferenceSession:
    """The float32 picture tower, with the blocks' layer norms as its outputs."""
    with TemporaryDirectory() as scratch:
        write_picture_tower(Weights(published, "vision_model"), Path(scratch, "tower.onnx"), exact=True)
        model = onnx.load(Path(scratch, "tower.onnx"))
    norms = [node.output[0] for node in model.graph.node if node.op_type == "LayerNormalization"]
    del model.graph.output[:]
    model.graph.output.extend(map(onnx.helper.make_empty_tensor_value_info, norms[: 2 * LAYERS]))
    return onnxruntime.InferenceSession(model.SerializeToString())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, required=True, help="a folder with the published model")
    session = norm_outputs(parser.parse_args().model)
    textures = [Image.open(files("skimage") / "data" / name).convert("L") for name in TEXTURES]
    rng = np.random.default_rng(0)
    lows, highs = [], []
    for _ in range(PICTURE_COUNT):
        outputs = np.concatenate(session.run(None, {"input": prepare(collage(textures, rng))[None]}))
        lows.append(outputs.min(axis=1))
        highs.append(outputs.max(axis=1))
    ranges = np.stack([np.percentile(lows, 100 - PERCENTILE, axis=0), np.percentile(highs, PERCENTILE, axis=0)], axis=1)
    np.save(RANGES, ranges.reshape(LAYERS, 2, 2, DIM).astype(np.float16))
    print(f"Wrote {RANGES}. Raise BUILD_NUMBER in siglip_files.py.")


if __name__ == "__main__":
    main()
