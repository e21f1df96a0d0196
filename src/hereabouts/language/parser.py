"""From a question to its readings: triggers, the chart, then the choices that the words leave open."""

import json
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

from hereabouts.core.form import Form, leaf
from hereabouts.language import habits
from hereabouts.language.chart import Beam, ChartParser, Tree
from hereabouts.language.grammar import Trigger, Weights
from hereabouts.language.lexicon import Lexicon, lexicon
from hereabouts.language.sentence import Sentence
from hereabouts.language.tidy import NARROWING, subject_of, tidy
from hereabouts.language.triggers import find_triggers
from hereabouts.language.triggers.guesses import COINING, Coined, coined_words, guessed_words
from hereabouts.language.triggers.names import is_area
from hereabouts.language.world import World

ASKING = Beam(per_span=20, per_category=4, trees=10)
LEARNING = Beam(per_span=40, per_category=5, trees=24)
"""Wider, because weights that are still poor must not lose the right tree."""
GUESSING = Beam(per_span=60, per_category=10, trees=24)
"""Wide enough for every relation at once."""

VARIED_TREES = 2
"""Only the best trees are also offered with each habit changed: for the rest it would never matter."""


@dataclass(frozen=True, slots=True)
class Reading:
    """One meaning of a question."""

    form: Form
    score: float
    features: Counter[str]
    tree: Form
    """The form before its habits were chosen. Readings that share it differ only in those."""
    ignored: tuple[str, ...]
    """The stretches of words, other than function words, that it makes no use of."""
    skipped: int
    """How many words of any sort it makes no use of."""
    probability: float = 0.0


@dataclass(frozen=True, slots=True)
class Parse:
    """All that the parser made of a question."""

    sentence: Sentence
    triggers: list[Trigger]
    readings: list[Reading]
    """Best first, and never empty."""


@cache
def shipped_weights() -> Weights:
    """The weights that `python -m bench.pretrain` wrote."""
    weights: Weights = json.loads(files(__package__).joinpath("weights.json").read_text(encoding="utf-8"))
    return weights


class Parser:
    """The question parser, with one set of weights."""

    def __init__(self, weights: Weights, words: Lexicon | None = None) -> None:
        self.weights = weights
        self.lexicon = words or lexicon()
        self._chart = ChartParser(self.lexicon.grammar, weights)
        self._coined = coined_words(weights, self.lexicon)

    def parse(self, question: str, world: World, beam: Beam = ASKING) -> Parse:
        """Reads a question."""
        return self._parse(question, world, beam, self._coined, VARIED_TREES)

    def guess(self, parse: Parse, world: World, *, varied: bool = False) -> list[Reading]:
        """For each relation that a word outside the lexicon may mean, the best tree. Only learning uses these."""
        if not (guessed := guessed_words(parse.sentence, parse.triggers)):
            return []
        readings = self._parse(parse.sentence.text, world, GUESSING, guessed, GUESSING.trees * varied).readings
        trees: dict[frozenset[str], Form] = {}
        return [
            reading
            for reading in readings
            if (words := frozenset(name for name in reading.features if name.startswith(COINING)))
            and trees.setdefault(words, reading.tree) == reading.tree
        ]

    def likeliest(self, options: list[habits.Option]) -> habits.Option:
        """The option that these weights favour; of equals, the first."""
        return max(options, key=lambda option: self._chart.score(option.features))

    def _parse(self, question: str, world: World, beam: Beam, coined: Coined, varied_trees: int) -> Parse:
        sentence = Sentence(question, self.lexicon)
        triggers = find_triggers(sentence, world, coined)

        def review(form: Form) -> tuple[str, ...] | None:
            return None if form.predicate in NARROWING and tidy(form, world) is None else ()

        # A request holds many words that can be left out, and a bare description holds none.
        skippable = [f"{role} {sentence.mood}" if role.startswith("#") else role for role in sentence.roles]
        finished = (
            self._finished(tree, sentence, world) for tree in self._chart.parse(skippable, triggers, beam, review)
        )
        trees: dict[Form, Tree] = {}
        for tree in sorted(filter(None, finished), key=lambda tree: -tree.score):
            trees.setdefault(tree.form, tree)
        if not trees:
            form = leaf("looks_like", question.strip()) if question.strip() else leaf("media")
            trees[form] = Tree(0.0, form, Counter(), ())
        readings = [
            reading
            for rank, tree in enumerate(trees.values())
            for reading in self._readings(tree, sentence, world, varied=rank < varied_trees)
        ]
        readings.sort(key=lambda reading: -reading.score)
        odds = [math.exp(reading.score - readings[0].score) for reading in readings]
        total = sum(odds)
        return Parse(
            sentence, triggers, [replace(r, probability=o / total) for r, o in zip(readings, odds, strict=True)]
        )

    def _finished(self, tree: Tree, sentence: Sentence, world: World) -> Tree | None:
        """The tree tidied, and with the features that depend on whether it asks for moments or for places."""
        if (form := tidy(tree.form, world)) is None:
            return None
        left_out = [sentence.roles[position] for position in tree.skipped if not sentence.is_function_word(position)]
        if "#quoted" in left_out:
            return None
        features = [f"{name} ignored, asking for {subject_of(form)}" for role in left_out for name in (role, "a word")]
        if any(part.predicate == "mention" and is_area(part.value.places[0]) for part in form.walk()):
            features.append(f"asking for {subject_of(form)} by a town, {sentence.mood}")
        if sentence.mood == "asks" and "#kind" in sentence.roles:
            features.append(f"asking for {subject_of(form)} with a kind, about pictures {sentence.is_about_pictures}")
        tree.features.update(features)
        return tree._replace(form=form, score=tree.score + self._chart.score(features))

    def _readings(self, tree: Tree, sentence: Sentence, world: World, varied: bool) -> Iterator[Reading]:
        """The tree with its likeliest habits and, if `varied`, with each of them changed in turn."""
        choices = habits.choices(tree.form, world)
        best = {choice: self.likeliest(options) for choice, options in choices.items()}
        changes = [
            {choice: option} for choice, options in choices.items() for option in options if option != best[choice]
        ]
        ignored = _ignored(sentence, tree.skipped)
        for change in [{}, *changes] if varied else [{}]:
            chosen = best | change
            features = [feature for option in chosen.values() for feature in option.features]
            counts = tree.features.copy()
            counts.update(features)
            yield Reading(
                habits.decide(tree.form, chosen),
                tree.score + self._chart.score(features),
                counts,
                tree.form,
                ignored,
                len(tree.skipped),
            )


def _ignored(sentence: Sentence, skipped: tuple[int, ...]) -> tuple[str, ...]:
    runs: list[list[int]] = []
    for position in skipped:
        if not sentence.is_function_word(position):
            if runs and all(between in skipped for between in range(runs[-1][-1], position)):
                runs[-1].append(position)
            else:
                runs.append([position])
    return tuple(sentence.written(run[0], run[-1] + 1) for run in runs)
