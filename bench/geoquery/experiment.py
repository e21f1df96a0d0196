"""Training on questions and answers, and scoring."""

import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from bench.geoquery.lexicon import Lexicon
from bench.geoquery.meaning import Answer, Meanings
from bench.geoquery.rules import grammar
from bench.geoquery.world import World
from hereabouts.core.collector import without_cycle_collection
from hereabouts.language.chart import Beam, ChartParser, Tree
from hereabouts.language.grammar import Weights
from hereabouts.learning.likelihood import Candidate, learn

BEAM = Beam(per_span=40, per_category=12, trees=60, gap=8)
"""Wider finds a right tree for more of the long questions, at a cost that grows with its square."""
ROUNDS = 5
"""Each round costs one pass over the questions, and reaches longer ones with what the shorter ones taught."""
L2 = 0.1
"""More trusts a word seen once less."""
DIGITS = 9
"""Numbers agree to this many significant digits, since a sum depends on its order."""


class Pair(NamedTuple):
    question: str
    answer: Answer

    def is_answered_by(self, answer: Answer) -> bool:
        return len(answer) == len(self.answer) and _rounded(answer) == _rounded(self.answer)


def read_pairs(path: Path) -> list[Pair]:
    records = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [Pair(record["question"], frozenset(record["answer"])) for record in records]


def _rounded(answer: Answer) -> set[str]:
    return {item if isinstance(item, str) else f"{item:.{DIGITS}g}" for item in answer}


class Answerer:
    """The product's parser, with this world's lexicon and one set of weights."""

    def __init__(self, world: World, lexicon: Lexicon, weights: Weights) -> None:
        self.world = world
        self.lexicon = lexicon
        self.parser = ChartParser(grammar(world), weights)

    def readings(self, question: str) -> list[tuple[Tree, Answer]]:
        """Best first."""
        meanings = Meanings(self.world)
        with without_cycle_collection():
            trees = self.parser.parse(*self.lexicon.read(question), BEAM, meanings.review)
        return [(tree, meanings.answer(tree.form)) for tree in trees]

    def candidates(self, pair: Pair) -> list[Candidate]:
        return [Candidate(tree.features, pair.is_answered_by(answer)) for tree, answer in self.readings(pair.question)]

    def right(self, pairs: Iterable[Pair]) -> int:
        """How many get exactly their answer from the best tree. No tree is wrong, even if the answer is empty."""
        return sum(bool(best.credit) for pair in pairs for best in self.candidates(pair)[:1])


def train(world: World, lexicon: Lexicon, pairs: Sequence[Pair]) -> Weights:
    def proposer(weights: Weights) -> Callable[[Pair], list[Candidate]]:
        return Answerer(world, lexicon, weights).candidates

    return learn(pairs, proposer, rounds=ROUNDS, l2=L2)
