"""What parsing costs beside one text embedding, and how that grows with the question's length.

    python -m bench.parse_speed --data DIR

Parsing includes every look-up in the catalog, the map and the gazetteer. No question is parsed twice.
"""

import argparse
import json
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path

from bench.lessons.questions import lessons
from bench.lessons.worlds import NOW, build_world
from hereabouts.core.context import Context
from hereabouts.language.parser import Parser, shipped_weights
from hereabouts.language.sentence import LONGEST_QUESTION
from hereabouts.models.siglip import TextEncoder
from hereabouts.search.evidence import Evidence


def times_ms(work: Callable[[str], object], texts: Iterable[str]) -> list[float]:
    """The wall time of each call."""
    times = []
    for text in texts:
        start = time.perf_counter()
        work(text)
        times.append(1000 * (time.perf_counter() - start))
    return times


def main() -> None:
    """Prints medians and 95th percentiles."""
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    options.add_argument("--data", type=Path, required=True)
    data = options.parse_args().data

    def texts(name: str) -> list[str]:
        return [
            json.loads(line)["text"] for line in (data / "language" / name).read_text(encoding="utf-8").splitlines()
        ]

    with tempfile.TemporaryDirectory() as folder:
        world, parser, encoder = build_world(Path(folder), 99), Parser(shipped_weights()), TextEncoder()
        context = Context(NOW, world.centre, 90.0)

        def parse(text: str) -> object:
            return parser.parse(text, Evidence(world.searcher.open(context)))

        generated = list(dict.fromkeys(lesson.pair.question for lesson in islice(lessons(world, 99, "all"), 700)))
        captions = (data / "captions/captions.tsv").read_text(encoding="utf-8").splitlines()[1::10]
        sets = {
            "generated questions": generated[100:],
            "Flickr8k captions": [line.split("\t")[1] for line in captions],
            "NLmaps questions": texts("maps/nlmaps.jsonl")[::3],
            "lifelog descriptions": [text[:LONGEST_QUESTION] for text in texts("photos/lifelog.jsonl")],
        }
        rng = random.Random(0)
        for length in (125, 250, 500, LONGEST_QUESTION):
            sets[f"questions joined to {length} characters"] = [
                " ".join(rng.sample(generated, 60))[:length] for _ in range(20)
            ]
        times_ms(parse, generated[:100])
        embedding = statistics.median(times_ms(lambda text: encoder.encode([text]), generated[:100]))
        print(f"one text embedding: {embedding:.1f} ms")
        for name, questions in sets.items():
            times = times_ms(parse, questions)
            median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
            print(f"{name:38} median {median:6.2f} ms = {median / embedding:5.2f} embeddings, 95% {slow:6.1f} ms")


if __name__ == "__main__":
    main()
