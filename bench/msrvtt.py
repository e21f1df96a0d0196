"""Finding video clips by a description, through `Library.add` and `Library.ask`. A clip ranks as its best shot does.

Constants were chosen on the first half: the first, third, fifth... of the questions and of the topics.
"""

import argparse
import csv
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from statistics import mean

from bench.cutoff import Topic
from hereabouts import Library
from hereabouts.core.answer import Answer
from hereabouts.core.context import context_of
from hereabouts.core.form import leaf
from hereabouts.search import answering
from hereabouts.search.concepts import CLASSES
from hereabouts.search.description import Description
from hereabouts.search.fusion import FUSION, Fusion
from hereabouts.search.searcher import Searcher
from hereabouts.store.catalog import Catalog
from hereabouts.store.words import split_words

DEPTH = 1000
"""Shots that are scored for a topic, as at TRECVID. A clip that is not among them counts as missed."""
TRIED = {"speech": 2.0, "concepts": 0.2, "motion": 4.0}
"""The weight that a signal is tried with in a class where it has none."""


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as table:
        return list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))


def read_topics(folder: Path) -> list[Topic]:
    judgments = read_table(folder / "qrels.tsv")

    def clips(topic: str, relevance: str) -> set[str]:
        return {row["clip"] for row in judgments if (row["topic"], row["relevance"]) == (topic, relevance)}

    topics = read_table(folder / "topics.tsv")
    return [Topic(row["query"], clips(row["topic"], "1"), frozenset(clips(row["topic"], "-1"))) for row in topics]


def clips_of(hits: Iterable) -> list[str]:
    return list(dict.fromkeys(hit.path.stem for hit in hits))


def halves(values: Sequence[float | None], sign: str = "") -> str:
    """The mean of the tuning half, of the other half and of all."""
    parts = values[::2], values[1::2], values
    return "".join(f"{mean(value for value in part if value is not None):{sign}9.3f}" for part in parts)


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--library", type=Path, help="keep the index here, so that a second run embeds nothing")
    parser.add_argument("--verbose", action="store_true", help="print single questions too")


@contextmanager
def indexed(folder: Path, kept: Path | None) -> Iterator[Library]:
    with tempfile.TemporaryDirectory() as scratch, Library(kept or scratch) as library:
        library.add(folder)
        yield library


def unparsed(searcher: Searcher, words: str, **options) -> Answer:
    """Asks for words as one description, without a cut-off."""
    return answering.answer(words, leaf("looks_like", words), searcher.open(context_of()), cutoff=False, **options)


def reweighted(classes: tuple[str, ...] = CLASSES, **weights: float) -> Fusion:
    changed = {name: FUSION.of_words[name]._replace(**weights) for name in classes}
    return replace(FUSION, of_words={**FUSION.of_words, **changed})


def concept_gains(searcher: Searcher, topics: list[Topic]) -> dict[str, list[float]]:
    """For each query class, what concepts add to the average precision of its topics."""
    gains = defaultdict(list)
    for topic in topics:
        query_class, scores = Description(topic.question, searcher.open(context_of())).query_class, []
        for weight in TRIED["concepts"], 0:
            searcher.fusion = reweighted(concepts=weight)
            scores.append(topic.average_precision(clips_of(unparsed(searcher, topic.question, limit=DEPTH).hits)))
        gains[query_class].append(scores[0] - scores[1])
    return gains


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds video/")
    add_options(parser)
    options = parser.parse_args()
    folder = options.data.resolve() / "video" / "msrvtt"
    with indexed(folder / "clips", options.library) as library:
        ranks, whole, queries = [], 0, read_table(folder / "queries.tsv")
        for row in queries:
            answer = library.ask(row["query"], cutoff=False, limit=25)
            clips = clips_of(answer.hits)
            ranks.append(clips.index(row["clip"]) if row["clip"] in clips else DEPTH)
            untouched = split_words(answer.reading) == split_words(f"ranked by likeness to {row['query']}")
            whole += untouched
            if options.verbose and not untouched:
                print(f"  {row['query']}\n    {answer.reading}")
        topics = read_topics(folder)
        with closing(Catalog(library.folder)) as catalog:
            searcher = Searcher(catalog)
            firsts = [unparsed(searcher, row["query"], limit=1).hits[0].path.stem == row["clip"] for row in queries]
            gains = concept_gains(searcher, topics)
        ranked = [clips_of(library.ask(topic.question, cutoff=False, limit=DEPTH).hits) for topic in topics]
        cut = [clips_of(library.ask(topic.question, limit=DEPTH).hits) for topic in topics]
    print(f"{'':24}   tuning    other      all")
    for depth in 1, 5:
        print(f"{f'R@{depth}':24}{halves([rank < depth for rank in ranks])}")
    print(f"{'R@1 without the parser':24}{halves(firsts)}")
    print(f"{'Topic MAP':24}{halves(list(map(Topic.average_precision, topics, ranked)))}")
    print(f"{'Topic F1, with cut-off':24}{halves(list(map(Topic.f1, topics, cut)))}")
    for query_class, each in gains.items():
        print(f"Concepts add {mean(each):+.3f} to the MAP of {len(each)} topics of the class {query_class}")
    print(f"Questions that the parser left whole: {whole} of {len(ranks)}")


if __name__ == "__main__":
    main()
