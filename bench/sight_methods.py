"""Three ways to find the pictures that show a place, and their scores. `london` and `town` supply the truth."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hereabouts import Library
from hereabouts.core.context import LOCAL_USER
from hereabouts.geo.measures import distances_to_points_m
from hereabouts.geo.names import name_key
from hereabouts.store.catalog import Catalog
from hereabouts.store.maps import Maps

Pictures = Mapping[str, Sequence[str]]
"""File names, by the name of a place."""

ROUNDED_DECIMALS = 4
RADII_M = range(5, 151, 5)


@dataclass(frozen=True)
class Score:
    """Over all pairs of a place and a picture."""

    precision: float
    recall: float

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)


@dataclass(frozen=True)
class Found:
    """What each method found. Hereabouts' pictures are best first."""

    hereabouts: Pictures
    rounded: Pictures
    within: Mapping[int, Pictures]


def find(photos: Path, map_file: Path, names: Sequence[str]) -> Found:
    """Adds the photos and the map to a new library, and looks for each place in every way."""
    with tempfile.TemporaryDirectory() as folder:
        with Library(folder) as library:
            library.add([photos, map_file], quick=True)
            infos = [library.info(path) for path in sorted(photos.rglob("*.jpg"))]
            answers = {name: library.ask(f"what does {name} look like?", limit=len(infos)) for name in names}
        catalog = Catalog(folder)
        matches = Maps(catalog, LOCAL_USER).named([name_key(name) for name in names])
        catalog.close()
    files = np.array([Path(info.path).name for info in infos])
    positions = np.array([(info.lat, info.lon) for info in infos])
    rounded, gaps_m = {}, {}
    for name in names:
        namesakes = {match.place: None for match in matches[name_key(name)] if match.how == "name"}
        gaps_m[name] = np.min([distances_to_points_m(place, *positions.T) for place in namesakes], axis=0)
        spots = np.round([(place.lat, place.lon) for place in namesakes], ROUNDED_DECIMALS)
        rounded[name] = list(files[(positions.round(ROUNDED_DECIMALS)[:, None] == spots).all(axis=2).any(axis=1)])
    return Found(
        {name: [Path(hit.path).name for hit in answer.hits] for name, answer in answers.items()},
        rounded,
        {radius_m: {name: list(files[gaps_m[name] <= radius_m]) for name in names} for radius_m in RADII_M},
    )


def score(found: Pictures, truth: Pictures, left_out: Pictures) -> Score:
    """Precision and recall over the places of `truth`. The pictures in `left_out` count neither way."""
    judged = {name: set(found[name]) - set(left_out.get(name, ())) for name in truth}
    right = sum(len(judged[name] & set(truth[name])) for name in truth)
    return Score(right / (sum(map(len, judged.values())) or 1), right / sum(map(len, truth.values())))


def report(title: str, found: Found, truth: Pictures, left_out: Pictures) -> dict[str, Score]:
    """Prints and returns each method's score. Plain distance is given the radius that suits this very truth."""
    radius_m = max(found.within, key=lambda radius_m: score(found.within[radius_m], truth, left_out).f1)
    scores = {
        "Hereabouts": score(found.hereabouts, truth, left_out),
        "Rounded coordinates": score(found.rounded, truth, left_out),
        f"Within {radius_m} m": score(found.within[radius_m], truth, left_out),
    }
    print(f"\n{title}: {len(truth)} places, {sum(map(len, truth.values()))} true pairs")
    for method, result in scores.items():
        print(f"  {method:20} precision {result.precision:.3f}  recall {result.recall:.3f}  F1 {result.f1:.3f}")
    first = score({name: files[:3] for name, files in found.hereabouts.items()}, truth, left_out)
    print(f"  Hereabouts' first three hits: precision {first.precision:.3f}")
    answered = [name for name in truth if found.hereabouts[name]]
    served = sum(not set(found.hereabouts[name]).isdisjoint(truth[name]) for name in answered)
    print(f"  Questions with hits: {len(answered)} of {len(truth)}; with a right hit, as Xplore-M-Ego counts: {served}")
    return scores
