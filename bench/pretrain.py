"""Trains the shipped parser weights from nothing, on generated questions and their answers.

python -m bench.pretrain
"""

import argparse
import json
import tempfile
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from bench.lessons.questions import Lesson, Split, lessons
from bench.lessons.worlds import World, build_world
from hereabouts import language
from hereabouts.learning.training import Exercise, train_parser

SEED = 1
QUESTIONS = 9000
WORLDS = [(True, True)] * 6 + [(False, True)] * 3 + [(False, False)]
"""Whether each training world has a map, and whether its photos have times and positions."""


def training_worlds(folder: Path, seed: int = SEED) -> list[World]:
    """Builds the libraries that training sees."""
    return [
        build_world(folder / f"training-{number}", 1000 * seed + number, mapped=mapped, dated=dated)
        for number, (mapped, dated) in enumerate(WORLDS)
    ]


def draw(worlds: Sequence[World], count: int, split: Split, seed: int = SEED) -> list[tuple[Lesson, Exercise]]:
    """About `count` questions, shared evenly among the worlds."""
    return [
        (lesson, Exercise(lesson.pair, world.searcher))
        for number, world in enumerate(worlds)
        for lesson in islice(lessons(world, 1000 * seed + number, split), count // len(worlds))
    ]


def main() -> None:
    """Writes `weights.json` into the package."""
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    options.add_argument("--questions", type=int, default=QUESTIONS)
    options.add_argument("--seed", type=int, default=SEED)
    options.add_argument("--out", type=Path, default=Path(language.__file__).with_name("weights.json"))
    given = options.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        drawn = draw(training_worlds(Path(folder), given.seed), given.questions, "all", given.seed)
        weights = train_parser([exercise for _, exercise in drawn], {})
    given.out.write_text(json.dumps(weights, indent=0, ensure_ascii=False) + "\n", encoding="utf-8")
    print(f"{len(weights):,} weights from {len(drawn):,} questions: {given.out}")


if __name__ == "__main__":
    main()
