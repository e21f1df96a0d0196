"""Seeded libraries to ask questions of: a drawn district with its map, photos of it, and photos from journeys."""

import hashlib
import json
import math
import random
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench.synthetic import fill
from hereabouts.core.context import LOCAL_USER, LatLon
from hereabouts.core.facts import Facts
from hereabouts.core.place import Place
from hereabouts.geo.gazetteer import gazetteer
from hereabouts.geo.names import name_key
from hereabouts.indexing.maps import import_map
from hereabouts.language.lexicon import lexicon
from hereabouts.language.sentence import Sentence
from hereabouts.models.siglip import DIM
from hereabouts.search.searcher import Searcher
from hereabouts.store.catalog import Catalog

NOW = datetime(2026, 9, 17, 15, 30)
BLOCK_M = 70.0
SIDE = 6
"""The district is this many blocks square."""

_METRES_PER_DEGREE = 111_320
_USES = [
    *(
        {"amenity": use}
        for use in ("cafe", "cafe", "cafe", "restaurant", "restaurant", "library", "library", "bank", "pharmacy")
    ),
    *({"amenity": use} for use in ("school", "cinema", "pub", "bar", "theatre", "kindergarten")),
    *({"shop": "bakery"}, {"shop": "supermarket"}, {"tourism": "hotel"}, {"tourism": "hotel"}, {"tourism": "museum"}),
    {"amenity": "place_of_worship", "religion": "christian"},
]
_GROUNDS = [
    {"leisure": "park"},
    {"amenity": "parking"},
    {"leisure": "pitch", "sport": "tennis"},
    {"leisure": "playground"},
]
_FIXTURES = [{"highway": "bus_stop"}] * 3 + [{"amenity": use} for use in ("atm", "atm", "fountain", "bench", "toilets")]


@cache
def word_lists() -> dict[str, list[str]]:
    """The model-written lists of `words.toml`."""
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))


class StagedEncoder:
    """Stands in for the picture model's text tower: each wording picks its own arbitrary tenth of the photos.

    So an answer shows whether the right words reached the model, which is all that the parser can get right or wrong.
    """

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Unit vectors (n, DIM)."""
        return np.array([staged_vector(_gist(text)) for text in texts])

    def is_cut(self, text: str) -> bool:
        """No text is too long for it."""
        return False


def _gist(text: str) -> str:
    """The words without punctuation, and without the function words at either end that a picture model shrugs off."""
    sentence = Sentence(text, lexicon())
    kept = [position for position in range(sentence.size) if not sentence.is_function_word(position)] or [0]
    return " ".join(sentence.lowers[kept[0] : kept[-1] + 1])


def staged_vector(text: str) -> NDArray[np.float32]:
    """A unit vector that follows from the text, in few enough dimensions that a tenth of all pairs look alike."""
    vector = np.zeros(DIM, np.float32)
    vector[:128] = np.frombuffer(hashlib.shake_128(text.encode()).digest(128), np.int8)
    return vector / np.linalg.norm(vector)


@dataclass(frozen=True)
class World:
    """A library, and what a person who asks it questions knows."""

    searcher: Searcher
    centre: LatLon
    mapped: bool
    dated: bool
    area: str
    pictured: tuple[Place, ...]
    lesser_namesake: str
    """How people tell the last pictured town from the larger one of its name, which is pictured too."""
    people: tuple[str, ...]

    def spot(self, rng: random.Random) -> LatLon:
        """Somewhere on a street of the district."""
        along, across = rng.uniform(-0.5, 0.5) * SIDE * BLOCK_M, (rng.randint(0, SIDE) - SIDE / 2) * BLOCK_M
        return _moved(self.centre, *rng.choice([(along, across), (across, along)]), _turn_deg(self.centre))


def build_world(folder: Path, seed: int, *, mapped: bool = True, dated: bool = True) -> World:
    """Makes a library in `folder`. One that is not `dated` is like a folder of downloads: no times and no positions."""
    rng, lists = random.Random(seed), word_lists()
    towns = [gazetteer().named([key])[key][0].place for key in map(name_key, rng.sample(lists["towns"], 12))]
    lesser = rng.choice(lists["namesakes"])
    name, land = (gazetteer().named([key])[key] for key in map(name_key, lesser.split(", ")))
    namesake = next(each.place for each in name if any(gazetteer().within(each.place, big.place) for big in land))
    towns += [name[0].place, namesake]
    centre = (towns[0].lat + rng.uniform(-0.01, 0.01), towns[0].lon + rng.uniform(-0.01, 0.01))
    catalog = Catalog(folder / "library")
    world = World(
        Searcher(catalog, text_encoder=StagedEncoder()),
        centre,
        mapped,
        dated,
        rng.choice(lists["area_names"]),
        tuple(towns) if dated else (),
        lesser,
        tuple(rng.sample(lists["person"], 4)) if dated else (),
    )
    if mapped:
        plan = folder / "district.geojson"
        plan.write_text(json.dumps({"type": "FeatureCollection", "features": _district(world, rng)}), encoding="utf-8")
        import_map(catalog, plan, user=LOCAL_USER)
    facts = [_photo(world, rng) for _ in range(900)]
    names = [f"{rng.choice([*lists['folder'], 'Camera', '2024', 'Camera'])}/IMG_{n:04}.jpg" for n in range(len(facts))]
    fill(catalog, facts, np.array([staged_vector(f"{seed} {name}") for name in names]), names=names, folder="/Pictures")
    return world


def _photo(world: World, rng: random.Random) -> Facts:
    kind = "video" if rng.random() < 0.15 else "photo"
    if not world.dated:
        return Facts(kind=kind, width=640, height=480)  # type: ignore[arg-type]
    town = rng.choice(world.pictured)
    away = _moved((town.lat, town.lon), rng.gauss(0, 1500), rng.gauss(0, 1500))
    lat, lon = world.spot(rng) if rng.random() < 0.4 else away
    return Facts(
        kind=kind,  # type: ignore[arg-type]
        width=640,
        height=480,
        taken=(NOW - timedelta(days=2900 * rng.random() ** 2.5)).replace(microsecond=0),
        utc_offset_s=round(lon / 15) * 3600,
        lat=lat,
        lon=lon,
        heading_deg=rng.uniform(0, 360),
        fov_deg=65.0,
        keywords=tuple(rng.sample(word_lists()["tag"], rng.random() < 0.4)),
        people=tuple(rng.sample(world.people, rng.choice([0, 0, 1, 2]))),
    )


def _turn_deg(centre: LatLon) -> float:
    """How the streets lie to north: different in every world."""
    return centre[0] * 1e4 % 90


def _moved(origin: LatLon, x_m: float, y_m: float, turn_deg: float = 0.0) -> LatLon:
    cos, sin = math.cos(math.radians(turn_deg)), math.sin(math.radians(turn_deg))
    east, north = x_m * cos + y_m * sin, y_m * cos - x_m * sin
    return origin[0] + north / _METRES_PER_DEGREE, origin[1] + east / _METRES_PER_DEGREE / math.cos(
        math.radians(origin[0])
    )


def _district(world: World, rng: random.Random) -> list[dict[str, Any]]:
    lists, half = word_lists(), SIDE * BLOCK_M / 2
    names = {key: rng.sample(lists[key], len(lists[key])) for key in lists if key.endswith(("_names", "_codes"))}
    features: list[dict[str, Any]] = []

    def draw(shape: str, corners: Sequence[tuple[float, float]], tags: dict[str, Any]) -> None:
        points = [_moved(world.centre, x, y, _turn_deg(world.centre))[::-1] for x, y in corners]
        coordinates = {"Point": points[0], "LineString": points, "Polygon": [[*points, points[0]]]}[shape]
        features.append(
            {"type": "Feature", "properties": tags, "geometry": {"type": shape, "coordinates": coordinates}}
        )

    def box(x: float, y: float, width: float, depth: float) -> list[tuple[float, float]]:
        return [(x + dx * width / 2, y + dy * depth / 2) for dx, dy in ((-1, -1), (1, -1), (1, 1), (-1, 1))]

    draw("Polygon", box(0, 0, 2 * half + 20, 2 * half + 20), {"name": world.area, "place": "quarter"})
    for line in range(1, SIDE, 2):
        offset = line * BLOCK_M - half
        for ends in ([(offset, -half), (offset, half)], [(-half, offset), (half, offset)]):
            draw("LineString", ends, {"highway": "residential", "name": names["street_names"].pop()})
    uses = [*_GROUNDS, *rng.sample(_USES, 17), *[{}] * SIDE**2][: SIDE**2]
    rng.shuffle(uses)
    for block, use in enumerate(uses):
        x, y = ((index + 0.5) * BLOCK_M - half + rng.uniform(-4, 4) for index in divmod(block, SIDE))
        width, depth = rng.uniform(22, 44), rng.uniform(22, 44)
        if use in _GROUNDS:
            draw("Polygon", box(x, y, width, depth), use)
            continue
        name = names["shop_names" if use else "building_names"].pop()
        code = {"short_name": names["building_codes"].pop()} if not use and names["building_codes"] else {}
        draw(
            "Polygon",
            box(x, y, width, depth),
            {"building": "yes", "name": name, "height": rng.randint(6, 40), **code, **use},
        )
        if rng.random() < 0.7:
            dx, dy = rng.choice([(0, 1), (0, -1), (1, 0), (-1, 0)])
            draw("Point", [(x + dx * width / 2, y + dy * depth / 2)], {"entrance": "main"})
    for fixture in _FIXTURES:
        named = {"name": names["building_names"].pop()} if "highway" in fixture else {}
        draw("Point", [(rng.randint(1, SIDE - 1) * BLOCK_M - half + 6, rng.uniform(-half, half))], fixture | named)
    return features
