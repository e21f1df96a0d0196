"""The five runs of the NUS/ICT system (Neo et al., TRECVID 2007), and what each signal is worth in each query class.

The collection is spliced by `fusion_footage.py`. Where a topic has several relevant segments, the first serves as its
example clip and is scored in no run. Weights were chosen on the first half: the first, third, fifth... topic.
"""

import argparse
import json
import re
import tempfile
import tomllib
from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from bench.cutoff import Topic
from bench.fusion_footage import DRAWN, SEGMENTS_A_REEL, Segment, segments_of, write_reel
from bench.msrvtt import DEPTH, TRIED, add_options, halves, indexed, reweighted, unparsed
from hereabouts import Library
from hereabouts.core.context import context_of
from hereabouts.search.concepts import CLASSES
from hereabouts.search.description import Description
from hereabouts.search.fusion import FUSION, Fusion
from hereabouts.search.searcher import Searcher
from hereabouts.store.catalog import Catalog

MOVE_WORDS = {"static": "keeping still", "left": "moving left", "right": "moving right", "up": "going up"}
MOVE_WORDS |= {"in": "coming closer"}


class Task(NamedTuple):
    group: str
    topic: Topic
    example: Segment | None


def tasks_of(segments: list[Segment]) -> Iterator[Task]:
    def matching(pattern: str) -> list[Segment]:
        return [segment for segment in segments if re.search(pattern, segment.name)]

    groups = tomllib.loads(Path(__file__).with_name("fusion_topics.toml").read_text(encoding="utf-8"))
    # How the camera moves in the real clips of a drawn class is mostly unknown, so they are not judged.
    topics = [(group, words, pattern, "^$") for group in groups for words, pattern in groups[group].items()]
    topics += [
        ("motion", f"{subject} {words}", f"{action}.* drawn {move}", f"{action}(?!.*drawn)")
        for action, subject in DRAWN.items()
        for move, words in MOVE_WORDS.items()
    ]
    for group, words, pattern, unjudged in topics:
        first, *others = matching(pattern)
        example = first if others and group != "speech" else None
        left_out = frozenset(each.name for each in [*matching(unjudged), *filter(None, [example])])
        yield Task(group, Topic(words, {each.name for each in [first, *others]} - left_out, left_out), example)


def assemble(segments: list[Segment], tasks: list[Task], folder: Path) -> dict[str, list[tuple[float, str]]]:
    """Writes the reels and examples unless they are there. Returns, for each reel, its segments' ends and names."""
    contents = folder / "contents.json"
    if not contents.exists():
        for part in "reels", "examples":
            (folder / part).mkdir(parents=True, exist_ok=True)
        reels = {}
        for first in range(0, len(segments), SEGMENTS_A_REEL):
            some = segments[first : first + SEGMENTS_A_REEL]
            ends_s = write_reel(folder / "reels" / f"{first}.mp4", some)
            reels[str(first)] = [(end_s, each.name) for end_s, each in zip(ends_s, some, strict=True)]
        for example in {task.example for task in tasks} - {None}:
            write_reel(folder / "examples" / f"{example.name}.mp4", [replace(example, sound=None)])
        contents.write_text(json.dumps(reels))
    return json.loads(contents.read_text())


def measure(library: Library, tasks: list[Task], reels: dict, examples: Path, verbose: bool) -> None:
    def precision(task: Task, hits) -> float:
        middles = ((reels[hit.path.stem], (hit.start_s + hit.end_s) / 2) for hit in hits)
        names = (reel[min(bisect(reel, at_s, key=lambda each: each[0]), len(reel) - 1)][1] for reel, at_s in middles)
        return task.topic.average_precision(dict.fromkeys(names))

    def run(label: str, hits_for: Callable[[Task], list]) -> None:
        scores, by_group = [precision(task, hits_for(task)) for task in tasks], defaultdict(list)
        for task, score in zip(tasks, scores, strict=True):
            by_group[task.group].append(score)
        print(f"{label:36}{halves(scores)}" + "".join(f"{mean(each):8.3f}" for each in by_group.values()), flush=True)

    def like(task: Task) -> list[Path]:
        return [examples / f"{task.example.name}.mp4"] if task.example else []

    catalog = Catalog(library.folder)
    searcher = Searcher(catalog)
    scope = searcher.open(context_of())
    described = {task.topic.question: Description(task.topic.question, scope) for task in tasks}

    def by_speech(task: Task) -> list:
        heard = described[task.topic.question].heard
        return scope.snapshot.moments(heard.rows[(-heard.scores).argsort(kind="stable")])

    def by_words(fusion: Fusion, *, with_examples: bool = False) -> Callable[[Task], list]:
        searcher.fusion = fusion
        return lambda task: unparsed(searcher, task.topic.question, like=like(task) * with_examples, limit=DEPTH).hits

    print(f"{'MAP':36}   tuning    other      all" + "".join(f"{g:>8}" for g in dict.fromkeys(t.group for t in tasks)))
    run("1 speech alone", by_speech)
    run("2 looks alone", by_words(reweighted(speech=0, concepts=0, motion=0)))
    run("3 speech, concepts and looks", by_words(reweighted(motion=0)))
    run("4 and motion", by_words(FUSION))
    run("5 and an example clip", by_words(FUSION, with_examples=True))
    still = replace(FUSION, of_examples=FUSION.of_examples._replace(motion=0))
    run("  5 without the example's motion", by_words(still, with_examples=True))
    run("  4 through the parser", lambda task: library.ask(task.topic.question, cutoff=False, limit=DEPTH).hits)

    print(
        "\nWhat a signal adds to the MAP of a class, on the tuning half and on the other; * if it has no weight there"
    )
    for name in CLASSES:
        some = [(n % 2, task) for n, task in enumerate(tasks) if described[task.topic.question].query_class == name]
        cells = []
        for signal, tried in TRIED.items():
            weight, means = getattr(FUSION.of_words[name], signal), []
            for value in weight or tried, 0:
                hits_for = by_words(reweighted((name,), **{signal: value}))
                scores = [(half, precision(task, hits_for(task))) for half, task in some]
                means.append([mean([score for half, score in scores if half == each] or [0]) for each in (0, 1)])
            gains = " ".join(f"{one - other:+.3f}" for one, other in zip(*means, strict=True))
            cells.append(f"{signal} {gains}{' ' if weight else '*'}")
        print(f"{name:8}{len(some):3} topics   {'   '.join(cells)}")
        if verbose:
            print("    " + "; ".join(task.topic.question for _, task in some))
    catalog.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds video/")
    add_options(parser)
    options = parser.parse_args()
    segments = segments_of(options.data.resolve() / "video")
    tasks = list(tasks_of(segments))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(f"{options.library}-footage" if options.library else scratch)
        reels = assemble(segments, tasks, folder)
        print(f"{len(segments)} segments in {len(reels)} reels, {len(tasks)} topics")
        with indexed(folder / "reels", options.library) as library:
            measure(library, tasks, reels, folder / "examples", options.verbose)


if __name__ == "__main__":
    main()
