"""How much the parser owes to training and to its lexicon, on phrasings and maps that training never saw.

    python -m bench.parser_table [--shipped]

The basic lexicon has no words for spatial relations: any word before a place may be any relation. An answer is right
only if its places, moments or value are exactly those of the meaning that the question was generated from.
"""

import argparse
import tempfile
from collections.abc import Sequence
from pathlib import Path

from bench.lessons.questions import Lesson, Split
from bench.lessons.worlds import build_world
from bench.pretrain import draw, training_worlds
from hereabouts.language.grammar import added
from hereabouts.language.lexicon import lexicon
from hereabouts.language.parser import Parser, shipped_weights
from hereabouts.learning.pairs import satisfies
from hereabouts.learning.training import Exercise, train_parser, train_words

TEST_SEED = 77
TEST_QUESTIONS = 1000
SPLITS: tuple[Split, ...] = ("held out", "blind")


def accuracy(parser: Parser, drawn: Sequence[tuple[Lesson, Exercise]]) -> float:
    """The share of exactly right answers."""
    return sum(satisfies(exercise.outcome(parser), exercise.pair) for _, exercise in drawn) / len(drawn)


def main() -> None:
    """Prints the table."""
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    options.add_argument("--questions", type=int, default=4000, help="to train each lexicon on")
    options.add_argument("--shipped", action="store_true", help="train nothing; test the shipped weights")
    given = options.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        unseen = [build_world(Path(folder, f"test-{number}"), TEST_SEED * 1000 + number) for number in range(4)]
        tests = {split: draw(unseen, TEST_QUESTIONS, split, TEST_SEED) for split in SPLITS}
        print(f"{'':22}" + "".join(f"{split:>15}" for split in SPLITS))

        def row(name: str, parser: Parser, splits: Sequence[Split] = SPLITS) -> None:
            cells = (f"{accuracy(parser, tests[split]):.1%}" if split in splits else "-" for split in SPLITS)
            print(f"{name:22}" + "".join(f"{cell:>15}" for cell in cells), flush=True)

        # The shipped weights were trained on the held-out phrasings too.
        if given.shipped:
            row("shipped", Parser(shipped_weights()), SPLITS[1:])
            return
        exercises = [exercise for _, exercise in draw(training_worlds(Path(folder)), given.questions, "training")]
        row("augmented, untrained", Parser({}))
        row("augmented, trained", Parser(train_parser(exercises, {})))
        basic = lexicon().basic()
        row("basic, untrained", Parser({}, basic))
        # Words can be guessed at only once the rest of a question is read tolerably.
        coined = train_words(exercises, Parser(train_parser(exercises, {}, words=basic, rounds=2), basic))
        row("basic, trained", Parser(added(coined, train_parser(exercises, coined, words=basic)), basic))


if __name__ == "__main__":
    main()
