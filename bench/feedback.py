"""Simulated feedback on the msrvtt topics, or the time that a round takes in a large library.

    python -m bench.feedback --data DIR
    python -m bench.feedback --moments 100000

The asker marks the ten best clips not yet judged, three times, and skips those that the judgments are unsure of. A
topic whose relevant clips have all been judged by then has nothing left to score.
"""

import argparse
import tempfile
from collections import Counter
from contextlib import closing
from datetime import timedelta
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bench.cutoff import Topic
from bench.msrvtt import DEPTH, add_options, clips_of, halves, indexed, read_topics
from bench.scale import START
from bench.synthetic import fill
from bench.synthetic_videos import StagedShot, fill_videos
from bench.timing import median_ms
from hereabouts import Library
from hereabouts.core.facts import Facts
from hereabouts.search.concepts import vocabulary
from hereabouts.store.catalog import Catalog
from hereabouts.store.vectors import CALIBRATION

ROUNDS, PAGE = 3, 10
STRATEGIES = ("recall", "precision", "neighbours", "auto")
SHOTS_A_VIDEO = 20


class Session(NamedTuple):
    judged: set[str]
    ranking: list[str]
    strategies: list[str]


def refine(library: Library, topic: Topic, strategy: str) -> Session:
    ask = partial(library.ask, topic.question, cutoff=False, feedback=strategy)
    answer, marked, strategies = ask(limit=DEPTH // 4), {}, []
    for number in range(1, ROUNDS + 1):
        page = [clip for clip in clips_of(answer.hits) if clip not in marked][:PAGE]
        marked |= {clip: next(hit.id for hit in answer.hits if hit.path.stem == clip) for clip in page}
        good = [hit for clip, hit in marked.items() if clip in topic.relevant]
        bad = [hit for clip, hit in marked.items() if clip not in topic.relevant | topic.unjudged]
        answer = ask(relevant=good, irrelevant=bad, limit=DEPTH if number == ROUNDS else DEPTH // 4)
        strategies += [answer.feedback.strategy] if answer.feedback else []
    return Session(set(marked), clips_of(answer.hits), strategies)


def of_the_rest(topic: Topic, judged: set[str], ranking: list[str]) -> float | None:
    rest = Topic(topic.question, topic.relevant - judged, topic.unjudged | judged)
    return rest.average_precision(ranking) if rest.relevant else None


def simulate(library: Library, topics: list[Topic], verbose: bool) -> None:
    plain = [clips_of(library.ask(topic.question, cutoff=False, limit=DEPTH).hits) for topic in topics]
    pages = [set(ranking[: ROUNDS * PAGE]) for ranking in plain]
    print(f"{'':12}{'MAP of the clips not judged':>27}{'over the plain ranking of the same':>36}  topics   found")
    print(f"{'':12}   tuning    other      all{'':9}   tuning    other      all")

    def report(label: str, judged: list[set[str]], rankings: list[list[str]]) -> None:
        ours, theirs = (list(map(of_the_rest, topics, judged, each)) for each in (rankings, plain))
        gains = [one if one is None else one - other for one, other in zip(ours, theirs, strict=True)]
        found = sum(len(topic.relevant & each) for topic, each in zip(topics, judged, strict=True))
        print(f"{label:12}{halves(ours)}{'':9}{halves(gains, '+')}{len(ours) - ours.count(None):8}{found:8}")
        for topic, one, gain in zip(topics, ours, gains, strict=True):
            if verbose and one is not None:
                print(f"    {topic.question:40}{one:6.2f}{gain:+7.2f}")

    report("paging on", pages, plain)
    for strategy in STRATEGIES:
        sessions = [refine(library, topic, strategy) for topic in topics]
        report(strategy, [each.judged for each in sessions], [each.ranking for each in sessions])
    print("Chosen automatically:", dict(Counter(name for each in sessions for name in each.strategies)))


def fill_large(catalog: Catalog, moments: int) -> None:
    """Half photos, a minute apart, and half shots. Each is a usual picture with some noise and one concept."""
    random, (centre, spread) = np.random.default_rng(0), np.load(CALIBRATION)
    concepts = vocabulary().vectors - vocabulary().vectors.mean(axis=0)
    vectors = centre + spread * random.standard_normal((moments, len(centre)), np.float32)
    vectors += 0.3 * concepts[random.integers(len(concepts), size=moments)]
    photos, shots = np.array_split(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), 2)
    fill(catalog, (Facts("photo", taken=START + timedelta(minutes=n)) for n in range(len(photos))), photos)
    starts = range(0, len(shots), SHOTS_A_VIDEO)
    fill_videos(catalog, {str(n): [*map(StagedShot, shots[n : n + SHOTS_A_VIDEO])] for n in starts})


def time_rounds(moments: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        with closing(Catalog(scratch)) as catalog:
            fill_large(catalog, moments)
        with Library(scratch) as library:
            ids, numbers = [hit.id for hit in library.ask("a dog", cutoff=False, limit=ROUNDS * PAGE).hits], count()
            plain_ms = median_ms(lambda: library.ask(f"a dog{'.' * next(numbers)}!"), 15)
            again_ms = median_ms(lambda: library.ask("a dog"), 15)
            print(f"A plain question {plain_ms:6.1f} ms; asked again, without the text model, {again_ms:.1f} ms")
            for strategy in STRATEGIES:
                ask = partial(library.ask, "a dog", relevant=ids[::2], irrelevant=ids[1::2], feedback=strategy)
                round_ms = median_ms(ask, 15)
                print(
                    f"{strategy:16} {round_ms:6.1f} ms: {round_ms / plain_ms:.2f} and {round_ms / again_ms:.2f} times"
                )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("--data", type=Path, help="the folder that holds video/")
    what.add_argument("--moments", type=int, help="time a round in a made-up library of this size")
    add_options(parser)
    options = parser.parse_args()
    if options.moments:
        time_rounds(options.moments)
        return
    folder = options.data.resolve() / "video" / "msrvtt"
    with indexed(folder / "clips", options.library) as library:
        simulate(library, read_topics(folder), options.verbose)


if __name__ == "__main__":
    main()
