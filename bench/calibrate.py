"""Fits the centre and spread with which new libraries store their vectors, and writes them into the package.

    python -m bench.calibrate --pictures DIR

DIR is the `skimage/data` folder of scikit-image. The pictures used are CC0 or in the public domain.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from hereabouts.models import siglip
from hereabouts.store.vectors import CALIBRATION

PICTURES = (
    *("astronaut.png", "camera.png", "chelsea.png", "coffee.png", "rocket.jpg", "coins.png", "clock_motion.png"),
    *("brick.png", "grass.png", "hubble_deep_field.jpg", "horse.png", "text.png"),
)
CROPS = 20
SHRINKAGE = 0.5  # Towards one spread for all dimensions: a dozen scenes say only roughly how pictures vary.


def crops(folder: Path) -> Iterator[Image.Image]:
    """Seeded views of each picture, from half its width to all of it."""
    random = np.random.default_rng(0)
    for name in PICTURES:
        with Image.open(folder / name) as picture:
            for _ in range(CROPS):
                size = np.array(picture.size) * random.uniform(0.5, 1)
                left, top = (picture.size - size) * random.random(2)
                yield picture.crop((left, top, left + size[0], top + size[1]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", type=Path, required=True)
    views = np.array([siglip.prepare(view) for view in crops(parser.parse_args().pictures)])
    vectors = siglip.PictureEncoder().encode(views)
    variance = vectors.var(axis=0)
    spread = np.sqrt((1 - SHRINKAGE) * variance + SHRINKAGE * np.median(variance))
    np.save(CALIBRATION, np.array([vectors.mean(axis=0), spread], "<f4"))
    print(f"Wrote {CALIBRATION} from {len(vectors)} views.")


if __name__ == "__main__":
    main()
