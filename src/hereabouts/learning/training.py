"""Trains the question parser on question and answer pairs, by running its trees through search."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from hereabouts.core.context import Context
from hereabouts.core.errors import HereaboutsError
from hereabouts.core.form import Form
from hereabouts.core.lessons import TrainReport
from hereabouts.core.predicates import PLACES
from hereabouts.core.progress import Progress, silent
from hereabouts.language.grammar import Weights, added
from hereabouts.language.lexicon import Lexicon
from hereabouts.language.parser import LEARNING, Parser
from hereabouts.language.tidy import subject_of
from hereabouts.language.triggers.guesses import COINING, TRUSTED_WEIGHT
from hereabouts.learning.likelihood import Candidate, fit, learn
from hereabouts.learning.pair_files import read_pairs
from hereabouts.learning.pairs import Outcome, Pair, credit, outcome, satisfies
from hereabouts.learning.parsers import Parsers
from hereabouts.learning.summary import new_words
from hereabouts.search.evidence import Evidence
from hereabouts.search.scope import Scope
from hereabouts.search.searcher import Searcher
from hereabouts.store.judgments import put_training

ROUNDS = 3
L2 = 0.4
"""The penalty on weights. More keeps rare features small; less fits the pairs at hand more closely."""
MARGIN = 3.0
"""A wrong search for pictures must lose by this much for each phrase it ignores: the worst way to be wrong."""
PER_NODE, PER_SKIPPED_WORD = 0.8, 0.2
"""What is left of a right tree's credit for each. Of trees with one answer, the plainest that uses the words wins."""
HELD_OUT_SHARE = 0.25
FEWEST_QUESTIONS = 4
"""With fewer, none could be held out to check the result on."""


class Exercise:
    """A pair in the library that it is about. It remembers the credit of every form tried on it."""

    def __init__(self, pair: Pair, searcher: Searcher) -> None:
        self.pair = pair
        self._searcher = searcher
        self._credits: dict[Form, float] = {}

    def outcome(self, parser: Parser) -> Outcome:
        """The answer that a parser gives."""
        scope = self._searcher.open(self.pair.context)
        return outcome(parser.parse(self.pair.question, Evidence(scope)).readings[0].form, scope, self.pair.answer)

    def candidates(self, parser: Parser, learned: Weights) -> Iterator[Candidate]:
        """The parser's beam with each tree's credit. `learned` is the part of its weights that is being fitted."""
        scope = self._searcher.open(self.pair.context)
        for reading in parser.parse(self.pair.question, Evidence(scope), LEARNING).readings:
            earned = self._credit(reading.form, scope)
            fitted = sum(learned.get(feature, 0.0) * count for feature, count in reading.features.items())
            margin = 0.0 if earned or subject_of(reading.form) == PLACES else MARGIN * len(reading.ignored)
            earned *= PER_NODE ** len(list(reading.form.walk())) * PER_SKIPPED_WORD**reading.skipped
            yield Candidate(reading.features, earned, reading.score - fitted + margin)

    def guesses(self, parser: Parser) -> list[Candidate]:
        """The parser's own reading, against one for each relation that an unknown word may mean.

        A guess earns credit only by doing better, and its one feature is the word, which so takes all of it.
        """
        scope = self._searcher.open(self.pair.context)
        world = Evidence(scope)
        parse = parser.parse(self.pair.question, world)
        known = self._credit(parse.readings[0].form, scope)
        beam = [Candidate({}, known)]
        for reading in parser.guess(parse, world):
            earned = self._credit(reading.form, scope) if known < 1 else 0.0
            word = {name: count for name, count in reading.features.items() if name.startswith(COINING)}
            beam.append(Candidate(word, earned if earned > known else 0.0))
        return beam

    def _credit(self, form: Form, scope: Scope) -> float:
        if form not in self._credits:
            self._credits[form] = credit(outcome(form, scope, self.pair.answer), self.pair)
        return self._credits[form]


def train_words(exercises: Sequence[Exercise], parser: Parser) -> Weights:
    """Weights for the words outside the lexicon that turn out to mean a relation."""
    weights = fit((exercise.guesses(parser) for exercise in exercises), L2)
    return {feature: weight for feature, weight in weights.items() if weight >= TRUSTED_WEIGHT}


def train_parser(
    exercises: Sequence[Exercise],
    base: Weights,
    *,
    words: Lexicon | None = None,
    rounds: int = ROUNDS,
    progress: Progress = silent,
) -> Weights:
    """What to add to `base` so that the parser gives these answers."""

    def proposer(learned: Weights) -> Callable[[Exercise], Iterator[Candidate]]:
        parser = Parser(added(base, learned), words)
        return lambda exercise: exercise.candidates(parser, learned)

    return learn(exercises, proposer, rounds=rounds, l2=L2, progress=progress)


def train(path: Path, parsers: Parsers, asker: Context, progress: Progress = silent) -> TrainReport:
    """Trains the library's shared weights on a file of pairs, and keeps the result unless held-out pairs fare worse."""
    pairs, skipped = read_pairs(path, parsers.searcher, asker)
    # A question that is repeated must fall on one side, and the split must not depend on the order of the lines.
    questions = sorted({pair.question.casefold() for pair in pairs}, key=lambda text: zlib.crc32(text.encode()))
    if len(questions) < FEWEST_QUESTIONS:
        problems = "".join(f"\n  {problem}" for problem in skipped[:5])
        raise HereaboutsError(
            f"{path} has {len(questions)} usable questions: training needs {FEWEST_QUESTIONS} or more.{problems}"
        )
    unseen = set(questions[: round(len(questions) * HELD_OUT_SHARE)])
    held_out = [Exercise(pair, parsers.searcher) for pair in pairs if pair.question.casefold() in unseen]
    practice = [Exercise(pair, parsers.searcher) for pair in pairs if pair.question.casefold() not in unseen]

    def accuracy(parser: Parser) -> float:
        return sum(satisfies(each.outcome(parser), each.pair) for each in held_out) / len(held_out)

    old = parsers.shared()
    coined = train_words(practice, old)
    change = added(coined, train_parser(practice, added(old.weights, coined), progress=progress))
    before, after = accuracy(old), accuracy(Parser(added(old.weights, change)))
    if kept := after >= before:
        put_training(parsers.catalog, change, len(practice))
    return TrainReport(
        len(pairs), len(held_out), before, after, kept, new_words(change) if kept else {}, tuple(skipped)
    )
