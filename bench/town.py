"""F1 of "what does X look like?" in a simulated town whose cameras misreport their position and heading.

    python -m bench.town

The pictures state neither their lens nor their accuracy, so Hereabouts is not told how large the errors are.
"""

import argparse
import json
import math
import tempfile
from itertools import product
from pathlib import Path

import numpy as np

from bench import town_world
from bench.sight_methods import Score, find, report
from bench.town_world import Array, Town
from tests.photos import write_photo

ORIGIN = (49.25, 7.04)
METRES_PER_DEGREE = 111_195.0

_SYLLABLES = ("Ald", "Brin", "Cor", "Dun", "Esk", "Fen", "Gar", "Hol", "Ister", "Kel", "Lorn", "Mard", "Nor", "Orm")
_ENDINGS = ("bury", "cott", "dale", "ford", "gate", "holm", "leigh", "mere", "stead", "thorpe", "wick", "worth")
NAMES = [f"{start}{end} {kind}" for kind, start, end in product(("House", "Hall"), _SYLLABLES, _ENDINGS)]


def lat_lon(xy: Array) -> Array:
    """Metres (..., 2) east and north of the origin as degrees (..., 2)."""
    return np.asarray(ORIGIN + xy[..., ::-1] / METRES_PER_DEGREE / [1, math.cos(math.radians(ORIGIN[0]))])


def write_map(town: Town, path: Path) -> None:
    features = [
        {
            "type": "Feature",
            "properties": {"name": name, "building": "yes", "height": height_m},
            "geometry": {"type": "Polygon", "coordinates": [lat_lon(corners[[0, 1, 2, 3, 0]])[:, ::-1].tolist()]},
        }
        for name, corners, height_m in zip(NAMES, town.corners, town.heights_m, strict=False)
    ]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}), "utf-8")


def measure(pictures: int, error_m: float, error_deg: float, seed: int) -> dict[str, Score]:
    """Prints and returns each method's score. The errors are standard deviations; `error_m` is on each axis."""
    random = np.random.default_rng(seed)
    town = town_world.build(random, pictures)
    fixes = lat_lon(town.cameras + random.normal(0, error_m, (pictures, 2)))
    headings_deg = (town.headings_deg + random.normal(0, error_deg, pictures)) % 360
    truth: dict[str, list[str]] = {name: [] for name in NAMES[: len(town.corners)]}
    with tempfile.TemporaryDirectory() as folder:
        photos, map_file = Path(folder, "photos"), Path(folder, "town.geojson")
        write_map(town, map_file)
        for picture in range(pictures):
            path = write_photo(photos / f"{picture}.jpg", at=tuple(fixes[picture]), heading=headings_deg[picture])
            for building in np.flatnonzero(town_world.shares_of_frame(town, picture) >= town_world.SHOWN_SHARE):
                truth[NAMES[building]].append(path.name)
        found = find(photos, map_file, list(truth))
    return report(f"{pictures} pictures, errors of {error_m:g} m and {error_deg:g} degrees", found, truth, {})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", type=int, default=1000)
    parser.add_argument("--error-m", type=float, default=10)
    parser.add_argument("--error-deg", type=float, default=20)
    parser.add_argument("--seed", type=int, default=1)
    measure(**vars(parser.parse_args()))


if __name__ == "__main__":
    main()
