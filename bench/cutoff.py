"""Whether results stop where relevance stops: for actions, single nouns, other languages, absent things and examples.

Every figure goes through `Library.ask`. Beside it stands a fixed cut-off at a match probability of 0.01.
"""

import argparse
import csv
import hashlib
import json
import random
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import cache
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np

from bench.synthetic import fill
from hereabouts import Library
from hereabouts.core.facts import Facts
from hereabouts.models.siglip import TextEncoder
from hereabouts.search.cutoff import SURE, strengths_of
from hereabouts.store.catalog import Catalog

# Both lists are model-written.
ABSENT = (
    *(
        "giraffe",
        "penguins",
        "a submarine",
        "volcano eruption",
        "sushi",
        "an astronaut",
        "a wedding cake",
        "polar bear",
    ),
    *("fireworks", "a tractor", "jellyfish", "northern lights", "a lighthouse", "elephants", "a hot air balloon"),
    *("pizza", "a steam train", "a cactus", "a snowman", "kangaroo", "waterfall", "a receipt", "Leuchtturm", "sharks"),
    *("a windmill", "butterflies", "a pineapple", "scuba diving", "a microscope", "pyramids", "an igloo", "owl"),
    *("a roller coaster", "lobster", "sumo wrestling", "a sewing machine", "mushrooms", "un hélicoptère", "a harp"),
    "qwxzt",
)
TRANSLATED = {
    "feeding a horse": "ein Pferd füttern",
    "fixing a bike": "réparer un vélo",
    "jumping": "saltando",
    "phoning": "telefonieren",
    "playing guitar": "tocando la guitarra",
    "reading": "читать книгу",
    "riding a bike": "Fahrrad fahren",
    "riding a horse": "monter à cheval",
    "running": "correndo",
    "taking photos": "fotografieren",
    "using a computer": "パソコンを使う",
    "walking the dog": "pasear al perro",
}
ALL = 10_000
SUBJECT_SHARE = 0.05
VISIBLE_SHARE = 0.01
"""Shares of the frame: what a photo is of, and what "without" must not let through. Smaller boxes are not judged."""
LEAST_PHOTOS = 4
SMALL_LIBRARY, SMALL_RELEVANT = 30, 2

text_encoder = cache(TextEncoder)


class Topic(NamedTuple):
    """A question, with the names of the files that fit it and of those that are not judged."""

    question: str
    relevant: set[str]
    unjudged: frozenset[str] = frozenset()

    def f1(self, names: Iterable[str]) -> float:
        found = set(names) - self.unjudged
        return 2 * len(found & self.relevant) / (len(found) + len(self.relevant))

    def average_precision(self, names: Iterable[str]) -> float:
        fits = np.array([name in self.relevant for name in names if name not in self.unjudged], bool)
        return float((fits.cumsum() / np.arange(1, len(fits) + 1))[fits].sum() / len(self.relevant))


def names_for(library: Library, question: str = "", **options: object) -> list[str]:
    return [hit.path.name for hit in library.ask(question, limit=ALL, **options).hits]


def both_f1(library: Library, topic: Topic) -> tuple[float, float]:
    """With our cut-off, and with the fixed one."""
    with closing(Catalog(library.folder)) as catalog:
        snapshot = catalog.snapshot()
        strengths = strengths_of(snapshot.similarities(text_encoder().encode([topic.question])[0]))
        fixed = [moment.path.name for moment in snapshot.moments(np.flatnonzero(strengths >= SURE))]
    return topic.f1(names_for(library, topic.question)), topic.f1(fixed)


def report(label: str, pairs: Iterable[tuple[float, float]]) -> None:
    ours, fixed = zip(*pairs, strict=True)
    print(f"{label:<44}F1 {mean(ours):.3f}   fixed 0.01: {mean(fixed):.3f}   ({len(ours)} questions)")


def neutral_copies(folder: Path, copies: Path) -> list[Topic]:
    """Copies the action photos under names that do not give their labels away."""
    copies.mkdir(parents=True, exist_ok=True)
    by_action = defaultdict(set)
    with (folder / "labels.tsv").open(encoding="utf-8") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            copy = copies / f"{hashlib.sha256(row['file'].encode()).hexdigest()[:12]}.jpg"
            if not copy.exists():
                shutil.copyfile(folder / "images" / row["file"], copy)
            by_action[row["action"].replace("_", " ")].add(copy.name)
    return [Topic(action, names) for action, names in sorted(by_action.items())]


def object_topics(folder: Path, share: float) -> list[Topic]:
    """One for each COCO class that fills a share of enough photos."""
    largest: dict[str, dict[str, float]] = defaultdict(dict)
    photos = [json.loads(line) for line in (folder / "instances.jsonl").read_text(encoding="utf-8").splitlines()]
    for photo in photos:
        for thing in photo["objects"]:
            left, top, right, bottom = thing["box"]
            sizes, size = largest[thing["category"]], (right - left) * (bottom - top) / photo["width"] / photo["height"]
            sizes[photo["file"]] = max(size, sizes.get(photo["file"], 0))
    unlabelled = {path.name for path in (folder / "images").iterdir()} - {photo["file"] for photo in photos}
    topics = []
    for category, sizes in sorted(largest.items()):
        large = {name for name, size in sizes.items() if size >= share}
        topics.append(Topic(category, large, frozenset(unlabelled | (sizes.keys() - large))))
    return [topic for topic in topics if len(topic.relevant) >= LEAST_PHOTOS]


def in_small_libraries(library: Library, topics: list[Topic]) -> Iterator[tuple[float, float]]:
    """Each topic in a library of its own, made of a few of the stored vectors."""
    chance, catalog = random.Random(0), Catalog(library.folder)
    snapshot = catalog.snapshot()
    rows = {moment.path.name: row for row, moment in enumerate(snapshot.moments(np.arange(snapshot.size)))}
    with tempfile.TemporaryDirectory() as scratch, Library(scratch) as small:
        filled = Catalog(scratch)
        for number, topic in enumerate(topics):
            fitting = chance.sample(sorted(topic.relevant), SMALL_RELEVANT)
            others = chance.sample(
                sorted(rows.keys() - topic.relevant - topic.unjudged), SMALL_LIBRARY - SMALL_RELEVANT
            )
            vectors, folder = snapshot.vectors([rows[name] for name in fitting + others]), f"{scratch}/{number}"
            fill(filled, [Facts("photo")] * SMALL_LIBRARY, vectors, names=fitting + others, folder=folder)
            yield both_f1(small, Topic(topic.question, set(fitting)))
            small.forget(folder)
        filled.close()
    catalog.close()


def actions(library: Library, folder: Path) -> None:
    copies = library.folder.with_name(f"{library.folder.name}-pictures")
    topics = neutral_copies(folder, copies)
    library.add(copies)
    report("Action names, 420 photos", (both_f1(library, topic) for topic in topics))
    report("The same in other languages", (both_f1(library, Topic(TRANSLATED[q], names)) for q, names, _ in topics))
    report(f"Action names, {SMALL_LIBRARY} photos", in_small_libraries(library, topics * 3))
    found = [thing for thing in ABSENT if library.ask(thing).total]
    print(f"Absent things with no hits: {len(ABSENT) - len(found)} of {len(ABSENT)}   {', '.join(found)}")

    examples = [(name, Topic("", topic.relevant - {name})) for topic in topics for name in sorted(topic.relevant)[:10]]
    f1 = mean(topic.f1(names_for(library, like=copies / name)) for name, topic in examples)
    ranking = mean(
        topic.average_precision(names_for(library, like=copies / name, cutoff=False)) for name, topic in examples
    )
    print(f"By example: F1 {f1:.3f}, MAP {ranking:.3f}   ({len(examples)} examples)")


def objects(library: Library, folder: Path) -> None:
    library.add(folder / "images")
    topics = object_topics(folder, SUBJECT_SHARE)
    report("Single nouns, 369 photos", (both_f1(library, topic) for topic in topics))
    report(f"Single nouns, {SMALL_LIBRARY} photos", in_small_libraries(library, topics))

    everything, shares = set(names_for(library, "photos")), {}
    for topic in object_topics(folder, VISIBLE_SHARE):
        lacking = everything - topic.relevant - topic.unjudged
        words = "people" if topic.question == "person" else topic.question
        without = set(names_for(library, f"photos without {words}"))
        no_hit = everything - set(names_for(library, words))
        shares[words] = [
            len(kept & names) / len(names) for kept in (without, no_hit) for names in (topic.relevant, lacking)
        ]
    for label, row in ("people", shares["people"]), (f"{len(shares)} things", np.mean(list(shares.values()), axis=0)):
        print(
            f"Without {label}: lets through {row[0]:.0%} of the photos with, keeps {row[1]:.0%} of those without"
            f"   (merely not a hit: {row[2]:.0%} and {row[3]:.0%})"
        )

    for count in 5, 10:
        pairs = [with_feedback(library, topic, count) for topic in topics if len(topic.relevant) > count]
        before, after = np.mean(pairs, axis=0)
        print(f"Feedback on the first {count} hits: MAP of the rest {before:.3f} -> {after:.3f}   ({len(pairs)} nouns)")


def with_feedback(library: Library, topic: Topic, count: int) -> tuple[float, float]:
    """The average precision of the photos not yet judged, before and after."""
    hits = [
        hit for hit in library.ask(topic.question, limit=ALL, cutoff=False).hits if hit.path.name not in topic.unjudged
    ]
    judged = {hit.path.name for hit in hits[:count]}
    rest = Topic(topic.question, topic.relevant - judged, topic.unjudged | judged)
    good = [hit.id for hit in hits[:count] if hit.path.name in topic.relevant]
    bad = [hit.id for hit in hits[:count] if hit.id not in good]
    refined = names_for(library, topic.question, cutoff=False, relevant=good, irrelevant=bad)
    return rest.average_precision(hit.path.name for hit in hits), rest.average_precision(refined)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds actions/ and regions/")
    parser.add_argument("--library", type=Path, help="keep the action photos' index here, and their copies beside it")
    parser.add_argument("--regions-library", type=Path, help="keep the object photos' index here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        with Library(options.library or Path(scratch, "actions")) as library:
            actions(library, options.data / "actions" / "stanford40")
        with Library(options.regions_library or Path(scratch, "objects")) as library:
            objects(library, options.data / "regions")


if __name__ == "__main__":
    main()
