"""Import rate, memory and the time of a spatial question, with ten thousand map features and with a million.

    python -m bench.map_scale [--features 1000000] [--data DIR]

Both maps are drawn towns with the same blocks in the middle, so each question has the same answer in both.
"""

import argparse
import math
import random
import resource
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import partial
from itertools import count, product
from multiprocessing import get_context
from operator import itemgetter
from pathlib import Path
from typing import Any

import osmium

from hereabouts import Library
from hereabouts.core.context import LOCAL_USER
from hereabouts.geo.names import name_key
from hereabouts.indexing.maps import import_map
from hereabouts.store.catalog import Catalog
from hereabouts.store.maps import Maps

SMALL = 10_000
LAT, LON = 48.0, 11.0
BLOCK_M = 120
FEATURES_IN_BLOCK = 25
"""16 buildings, 2 stretches of street, 4 shops or cafes, 2 trees and an entrance."""
SYLLABLES = [start + vowel for start in "bdfghklmnprstvwz" for vowel in "aeiou"]
SHOPS = ("amenity=cafe", "amenity=restaurant", "shop=bakery", "shop=clothes", "amenity=pharmacy", "amenity=bank")
ROUNDS = 30
RUNS = 3
"""The towns take turns this often, and the best median of each counts."""


def position(east_m: float, north_m: float) -> tuple[float, float]:
    return LAT + north_m / 111_195, LON + east_m / (111_195 * math.cos(math.radians(LAT)))


def word(seed: str) -> str:
    return "".join(random.Random(seed).choices(SYLLABLES, k=4)).title()


def block(column: int, row: int) -> Iterator[tuple[list[tuple[float, float]], str]]:
    """The features of one block: points in metres, and tags in osmium's text format."""
    chance = random.Random(f"{column} {row}")
    x, y = column * BLOCK_M, row * BLOCK_M
    street = f"{word(f'street {column // 6} {row}')} Street"
    yield [(x, y), (x + BLOCK_M, y)], f"highway=residential,name={street}"
    yield [(x, y), (x, y + BLOCK_M)], f"highway=residential,name={word(f'road {column} {row // 6}')} Road"
    for index, (i, j) in enumerate(product(range(4), repeat=2)):
        left, low = x + 10 + 26 * i, y + 10 + 26 * j
        tags = f"building={chance.choice(('yes', 'yes', 'house', 'apartments'))},building:levels={chance.randint(1, 6)}"
        if index == 0:
            tags += f",name={word(f'hall {column} {row}')} Hall"
            yield [(left + 10, low)], "entrance=main"
        if index % 2:
            tags += f",addr:street={street},addr:housenumber={column % 6 * 16 + index}"
        yield [(left, low), (left + 20, low), (left + 20, low + 20), (left, low + 20), (left, low)], tags
        if index % 4 == 1:
            name = "Pennywise" if chance.random() < 0.02 else word(f"shop {column} {row} {index}")
            yield [(left + 5, low + 5)], f"{chance.choice(SHOPS)},name={name}"
    yield [(x + 5, y + 40)], "natural=tree"
    yield [(x + 5, y + 80)], "tourism=museum,name=Town Museum" if (column, row) == (7, 7) else "natural=tree"


def write_town(path: Path, features: int) -> None:
    """Write a PBF file of about that many features."""
    half = round(math.sqrt(features / FEATURES_IN_BLOCK) / 2)
    nodes, ways = path.with_suffix(".nodes.opl"), path.with_suffix(".ways.opl")
    node_ids, way_ids = count(1), count(1)
    with nodes.open("w") as node_file, ways.open("w") as way_file:
        for row, column in product(range(-half, half), repeat=2):
            for points, text in block(column, row):
                tags, ids = text.replace(" ", "%20%"), {point: next(node_ids) for point in dict.fromkeys(points)}
                for point, node_id in ids.items():
                    lat, lon = position(*point)
                    node_file.write(f"n{node_id} T{tags if len(points) == 1 else ''} x{lon:.7f} y{lat:.7f}\n")
                if len(points) > 1:
                    way_file.write(f"w{next(way_ids)} T{tags} N{','.join(f'n{ids[point]}' for point in points)}\n")
    header = osmium.io.Header()
    header.set("sorting", "Type_then_ID")
    header.set("osmosis_replication_timestamp", "2026-01-01T00:00:00Z")
    with osmium.SimpleWriter(path, header=header) as writer:
        for part in (nodes, ways):
            osmium.apply(part, writer)
            part.unlink()


def bare_pass(path: Path) -> int:
    """The least that any importer does: each tagged object reaches Python with its tags and geometry."""
    wkb, seen = osmium.geom.WKBFactory(), 0
    item: Any
    for item in osmium.FileProcessor(path).with_locations().with_filter(osmium.filter.EmptyTagFilter()):
        seen += bool(dict(item.tags))
        if item.is_way() and len(item.nodes) > 1:
            try:
                wkb.create_linestring(item)
            except (osmium.InvalidLocationError, RuntimeError):
                continue  # Cut off at the edge of the extract.
    return seen


def empty_pass(path: Path) -> int:
    """Every object reaches Python, and nothing is read from it."""
    return sum(1 for _ in osmium.FileProcessor(path))


def import_into(library: Path, path: Path) -> int:
    catalog = Catalog(library)
    places = import_map(catalog, path, user=LOCAL_USER).places
    catalog.close()
    return places


def timed(work: Callable[[], Any]) -> tuple[Any, float, float]:
    start = time.process_time()
    result = work()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return result, time.process_time() - start, peak / 1e6


def in_own_process(work: Callable[[], Any]) -> tuple[Any, float, float]:
    """The result, CPU seconds and peak megabytes."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(timed, work).result()


def report_import(label: str, path: Path, library: Path) -> None:
    features, bare_s, _ = in_own_process(partial(bare_pass, path))
    _, empty_s, _ = in_own_process(partial(empty_pass, path))
    places, import_s, peak_mb = in_own_process(partial(import_into, library, path))
    size_mb = sum(file.stat().st_size for file in library.glob("catalog*")) / 1e6
    print(
        f"{label}: {features:,} features, {places:,} places. Import {import_s:.1f} s ({features / import_s:,.0f}/s),"
        f" peak {peak_mb:,.0f} MB, catalog {size_mb:,.0f} MB. pyosmium reading tags and geometry {bare_s:.1f} s"
        f" ({features / bare_s:,.0f}/s); reading nothing {empty_s:.1f} s ({features / empty_s:,.0f}/s).",
        flush=True,
    )


def spot(turn: int) -> tuple[tuple[float, float], str]:
    """A place to stand, and the name of the hall in front of it."""
    column, row = turn % 6 - 3, turn // 6 - 3
    return position(column * BLOCK_M + 20, row * BLOCK_M), f"{word(f'hall {column} {row}')} Hall"


def look_up(catalog: Catalog, read: Callable[[Maps, Any, str], Any], turn: int) -> object:
    return [(round(p.lat, 5), round(p.lon, 5)) for p in read(Maps(catalog, LOCAL_USER), *spot(turn))][:1]


def names_of(maps: Maps, at: Any, text: str) -> list[Any]:
    words = [name_key(part) for part in f"what is on the left of {text} in March".split()]
    keys = ["".join(words[start:end]) for start in range(len(words)) for end in range(start + 1, len(words) + 1)]
    return [match.place for match in maps.named(keys, at).get(name_key(text), ())]


LOOK_UPS: dict[str, Callable[[Maps, Any, str], Any]] = {
    "a question's names": names_of,
    "a name that thousands share": lambda maps, at, _: names_of(maps, at, "Pennywise"),
    "a misspelt name": lambda maps, at, hall: [match.place for match in maps.similar(hall[:3] + hall[4:], at)],
    "all within 100 m": lambda maps, at, _: maps.around(*at, 100),
    "the nearest cafe": lambda maps, at, _: maps.nearest(*at, "cafe"),
    "the only museum": lambda maps, at, _: maps.nearest(*at, "museum"),
}
QUESTIONS = (
    "what is on my left?",
    "what building is behind {hall}?",
    "what does {hall} look like?",
    "where is the nearest cafe?",
    "where is the nearest museum?",
    "how many bakeries are within 500 m of {hall}?",
    "what is next to Pennywise?",
)


def ask(library: Library, question: str, turn: int) -> object:
    at, hall = spot(turn)
    answer = library.ask(question.format(hall=hall), at=at, heading=0)
    return answer.value or [(place.name, round(place.lat, 5), round(place.lon, 5)) for place in answer.places][:3]


def measure(folder: Path) -> dict[str, dict[str, tuple[float, list[object]]]]:
    """The median milliseconds and the results of each call. Every round asks about another block."""

    def rounds(call: Callable[[int], object]) -> tuple[float, list[object]]:
        times_ms, results = [], []
        for turn in range(ROUNDS):
            start = time.process_time()
            results.append(call(turn))
            times_ms.append((time.process_time() - start) * 1000)
        return statistics.median(times_ms), results

    with closing(Catalog(folder)) as catalog, Library(folder) as library:
        return {
            "Library.ask": {text: rounds(partial(ask, library, text)) for text in QUESTIONS},
            "Look-up": {label: rounds(partial(look_up, catalog, read)) for label, read in LOOK_UPS.items()},
        }


def report_questions(folders: list[Path]) -> None:
    """Each town has a process to itself, so that neither warms a cache for the other."""
    runs = [[in_own_process(partial(measure, folder))[0] for folder in folders] for _ in range(RUNS)]
    small, large = (
        {
            title: {label: min((run[title][label] for run in town), key=itemgetter(0)) for label in calls}
            for title, calls in town[0].items()
        }
        for town in zip(*runs, strict=True)
    )
    for title in small:
        print(f"\n{title:<48}{'small ms':>10}{'large ms':>10}{'ratio':>7}  same answer")
        for label, (small_ms, small_results) in small[title].items():
            large_ms, large_results = large[title][label]
            same = sum(bool(one) and one == other for one, other in zip(small_results, large_results, strict=True))
            print(f"{label:<48}{small_ms:>10.2f}{large_ms:>10.2f}{large_ms / small_ms:>7.2f}  {same}/{ROUNDS}")
        small_ms, large_ms = (sum(ms for ms, _ in town[title].values()) for town in (small, large))
        print(f"{'sum':<48}{small_ms:>10.2f}{large_ms:>10.2f}{large_ms / small_ms:>7.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--features", type=int, default=1_000_000, help="the size of the large town")
    parser.add_argument("--data", type=Path, help="also import the real extracts in DIR/places/maps")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for path in sorted((options.data / "places" / "maps").glob("*.pbf")) if options.data else ():
            report_import(path.name, path, Path(scratch, path.stem))
        folders = [Path(scratch, "small"), Path(scratch, "large")]
        for folder, features in zip(folders, (SMALL, options.features), strict=True):
            path = folder.with_suffix(".osm.pbf")
            write_town(path, features)
            report_import(f"{folder.name} town", path, folder)
        report_questions(folders)


if __name__ == "__main__":
    main()
