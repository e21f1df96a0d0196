"""Each photo's first caption as a question, through the whole of `ask`: how often is that photo the first hit?

The bare model ranks the same stored vectors by the caption as written, so the gap is what the parser costs.
"""

import argparse
import csv
import re
import tempfile
from pathlib import Path

import numpy as np

from bench.cutoff import ABSENT, names_for
from hereabouts import Library
from hereabouts.core.context import LOCAL_USER
from hereabouts.models.siglip import TextEncoder
from hereabouts.store.catalog import Catalog
from hereabouts.store.words import split_words

PEOPLE = re.compile(
    r"\b((wo)?m[ae]n|boy|girl|child|children|kid|person|people|guy|lady|toddler|someone|couple|owner|surfer|rider)s?\b",
    re.IGNORECASE,
)


def read_captions(folder: Path) -> dict[str, list[str]]:
    """The captions of each file, in order."""
    captions: dict[str, list[str]] = {}
    with (folder / "captions.tsv").open(encoding="utf-8") as table:
        for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE):
            captions.setdefault(row["file"], []).append(row["caption"])
    return captions


def bare_recall(library: Path, images: Path, questions: dict[str, str]) -> float:
    """R@1 of the model alone."""
    catalog = Catalog(library)
    snapshot = catalog.snapshot(LOCAL_USER)
    vectors = TextEncoder().encode(list(questions.values()))
    firsts = [snapshot.similarities(vector).argmax() for vector in vectors]
    recall = np.mean(
        [first == snapshot.row_of_path(images / name) for name, first in zip(questions, firsts, strict=True)]
    )
    catalog.close()
    return float(recall)


def without_people(library: Library, captions: dict[str, list[str]], scene: str) -> tuple[int, int, int, int]:
    """Of a scene's hits whose captions name people, how many "without" keeps and how many there are; then the rest."""
    shown, kept = (set(names_for(library, question)) for question in (scene, f"{scene} without people"))
    peopled = {name for name in shown if PEOPLE.search(" ".join(captions[name]))}
    return len(kept & peopled), len(peopled), len(kept - peopled), len(shown - peopled)


def run(folder: Path, kept: Path, which: int, verbose: bool) -> None:
    captions = read_captions(folder)
    questions = {name: each[which] for name, each in captions.items()}
    first = whole = kept_by_cutoff = 0
    totals = []
    with Library(kept) as library:
        library.add(folder / "images")
        for name, caption in questions.items():
            ranked = library.ask(caption, cutoff=False, limit=1)
            first += [hit.path.name for hit in ranked.hits] == [name]
            untouched = split_words(ranked.reading) == split_words(f"ranked by likeness to {caption}")
            whole += untouched
            if verbose and not untouched:
                print(f"  {caption}\n    {ranked.reading}")
            cut = library.ask(caption, limit=100)
            kept_by_cutoff += any(hit.path.name == name for hit in cut.hits)
            totals.append(cut.total)
        said = {word.removesuffix("s") for each in captions.values() for text in each for word in split_words(text)}
        absent = [thing for thing in ABSENT if split_words(thing)[-1].removesuffix("s") not in said]
        beach = without_people(library, captions, "beach")
        empty = sum(not library.ask(thing).total for thing in absent)
    count = len(questions)
    print(f"R@1 through ask, no cut-off          {first / count:.3f}")
    print(f"R@1 of the bare model                {bare_recall(kept, folder / 'images', questions):.3f}")
    print(f"Captions that the parser left whole  {whole} of {count}")
    print(f"With the cut-off, own photo is a hit {kept_by_cutoff / count:.3f} (median {np.median(totals):.0f} hits)")
    print(f"Things in no caption, with no hits   {empty} of {len(absent)}")
    print("Beach without people: {} of {} beaches with people, {} of {} without".format(*beach))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds captions/")
    parser.add_argument("--library", type=Path, help="keep the index here, so that a second run embeds nothing")
    parser.add_argument("--caption", type=int, choices=range(5), default=0, help="which of each photo's five to ask")
    parser.add_argument("--verbose", action="store_true", help="print the captions that the parser did not leave whole")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        run(options.data.resolve() / "captions", options.library or Path(scratch), options.caption, options.verbose)


if __name__ == "__main__":
    main()
