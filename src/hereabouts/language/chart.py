"""A beam chart parser with a log-linear scorer. It knows rules and weights, and nothing of what they mean.

Phrases grow bottom-up from triggers. Neighbours combine when one has a hole that the other fits, or through a trace
rule, and words that trigger nothing are skipped at a learned price. Each span keeps only its best few phrases.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from operator import itemgetter
from typing import NamedTuple

from hereabouts.core.form import Form
from hereabouts.language.grammar import Grammar, Review, Rule, Trigger, Weights


@dataclass(frozen=True, slots=True)
class Beam:
    """How hard to search. Each limit trades time for the chance of losing the best tree."""

    per_span: int
    per_category: int
    """Within a span, so that one category's variants cannot crowd out the others."""
    trees: int
    """Whole trees to return."""
    gap: int = 8
    """The most words skipped between two neighbours."""
    reach: int = 12
    """A phrase spans at most this many trigger starts unless it opens the question, so long questions stay cheap."""


@dataclass(slots=True, eq=False)
class _State:
    """All that matters about a phrase to its neighbours: its top rule and how many holes are filled."""

    rule: Rule
    filled: int
    done: bool
    kind: object
    """Phrases of one kind compete for `Beam.per_category` places."""
    moves: "dict[_State, tuple[_Move, ...]]" = field(default_factory=dict)
    lifts: "tuple[_Move, ...] | None" = None


class _Move(NamedTuple):
    """A way to make a phrase from one or two others, scored once and then reused for every question."""

    score: float
    rule: Rule
    result: _State
    features: tuple[str, ...]
    leftward: bool = False


class Phrase(NamedTuple):
    """A stretch of words with one meaning."""

    score: float
    state: _State
    forms: tuple[Form, ...]
    """Its form when it is done; until then, the arguments it has."""
    start: int
    end: int
    features: tuple[str, ...]
    parts: "tuple[Phrase, ...]" = ()


class Tree(NamedTuple):
    """One reading of a whole question."""

    score: float
    form: Form
    features: Counter[str]
    skipped: tuple[int, ...]
    """The positions of the words that it makes no use of."""


_Offer = tuple[float, _Move, Phrase, Phrase | None]
_by_score = itemgetter(0)

OPENING_STARTS = 3
"""Phrases from the first few trigger starts may run to the end: "how many", then all that is counted."""


class ChartParser:
    """Parses with one grammar and one set of weights."""

    def __init__(self, grammar: Grammar, weights: Weights) -> None:
        self.grammar = grammar
        self.weights = weights
        self._states: dict[object, _State] = {}

    def score(self, features: Sequence[str]) -> float:
        """The sum of the features' weights."""
        weight = self.weights.get
        return sum([weight(feature, 0.0) for feature in features])

    def parse(
        self, words: Sequence[str], triggers: Sequence[Trigger], beam: Beam, review: Review | None = None
    ) -> list[Tree]:
        """The best trees with different forms, best first. `words` are what features call a skipped word."""
        return _Chart(self, words, beam, review).trees(triggers)

    def state(self, rule: Rule, filled: int) -> _State:
        """The one state object of a rule at this stage. Finished phrases of one label share theirs."""
        done = filled == len(rule.holes)
        key = (rule.label, rule.category) if done else (rule, filled)
        if (state := self._states.get(key)) is None:
            state = self._states[key] = _State(rule, filled, done, rule.category if done else key)
        return state

    def moves(self, left: _State, right: _State) -> tuple[_Move, ...]:
        """Every way in which phrases in these states combine."""
        moves = left.moves[right] = tuple(self._moves(left, right))
        return moves

    def lifts(self, state: _State) -> tuple[_Move, ...]:
        """Every trace rule that takes a finished phrase in this state by itself."""
        if state.lifts is None:
            state.lifts = tuple(
                self._move(rule, (f"rule {rule.label}", *_argument(rule, 0, state)))
                for rule in self.grammar.traces
                if state.done and len(rule.holes) == 1 and state.rule.category in rule.holes[0].accepts
            )
        return state.lifts

    def _moves(self, left: _State, right: _State) -> Iterator[_Move]:
        if left.done and right.done:
            for rule in self.grammar.traces:
                if len(rule.holes) == 2 and all(
                    part.rule.category in hole.accepts for part, hole in zip((left, right), rule.holes, strict=True)
                ):
                    pair = f"pair {rule.label} : {left.rule.label} + {right.rule.label}"
                    arguments = (*_argument(rule, 0, left), *_argument(rule, 1, right))
                    yield self._move(rule, (f"rule {rule.label}", pair, *arguments))
        elif left.done != right.done:
            taker, taken = (right, left) if left.done else (left, right)
            hole = taker.rule.holes[taker.filled]
            if taken.rule.category in hole.accepts and (hole.from_left if left.done else hole.from_right):
                features = _argument(taker.rule, taker.filled, taken)
                if hole.from_left and hole.from_right:
                    features += (f"side {taker.rule.label} {taker.filled} {'left' if left.done else 'right'}",)
                yield self._move(taker.rule, features, taker.filled + 1, leftward=left.done)

    def _move(self, rule: Rule, features: tuple[str, ...], filled: int | None = None, leftward: bool = False) -> _Move:
        result = self.state(rule, len(rule.holes) if filled is None else filled)
        return _Move(self.score(features), rule, result, features, leftward)


def _argument(rule: Rule, turn: int, child: _State) -> tuple[str, ...]:
    return (
        f"takes {rule.label} {turn} : {child.rule.label}",
        f"takes {rule.label} {turn} : {child.rule.category}",
        f"takes {rule.category} : {child.rule.label}",
    )


class _Chart:
    """The search for one question."""

    def __init__(self, parser: ChartParser, words: Sequence[str], beam: Beam, review: Review | None) -> None:
        self.parser = parser
        self.words = words
        self.beam = beam
        self.review = review
        self.skip_before = [0.0, *accumulate(parser.score((f"skip {word}",)) for word in words)]
        self.gap_scores: dict[tuple[int, int, str], float] = {}
        self.starting: dict[int, list[tuple[int, list[Phrase]]]] = {}
        self.neighbours: dict[tuple[int, int], list[tuple[float, Phrase]]] = {}

    def trees(self, triggers: Sequence[Trigger]) -> list[Tree]:
        triggered: dict[tuple[int, int], list[Trigger]] = {}
        for trigger in triggers:
            triggered.setdefault((trigger.start, trigger.end), []).append(trigger)
        starts = sorted({start for start, _ in triggered})
        for end in sorted({end for _, end in triggered}):
            earlier = [start for start in starts if start < end]
            ending: list[tuple[int, list[Phrase]]] = []
            for rank, start in reversed(list(enumerate(earlier))):
                joins = rank < OPENING_STARTS or len(earlier) - rank <= self.beam.reach
                offers = self._offers(start, ending) if joins else []
                own = triggered.get((start, end), ())
                if (offers or own) and (phrases := self._span(own, offers)):
                    ending.append((start, phrases))
                    self.starting.setdefault(start, []).append((end, phrases))
        return self._best()

    def _left_of(self, start: int, split: int) -> list[tuple[float, Phrase]]:
        """The phrases from `start` that end at or shortly before `split`, charged for the words between."""
        if (found := self.neighbours.get((start, split))) is None:
            found = [
                (phrase.score + self.skip_before[split] - self.skip_before[end], phrase)
                for end, phrases in self.starting.get(start, ())
                if 0 <= split - end <= self.beam.gap
                for phrase in phrases
            ]
            if len(found) > self.beam.per_span:
                found = sorted(found, key=_by_score, reverse=True)[: self.beam.per_span]
            self.neighbours[start, split] = found
        return found

    def _offers(self, start: int, ending: list[tuple[int, list[Phrase]]]) -> list[_Offer]:
        offers: list[_Offer] = []
        for split, rights in ending:
            for left_score, left in self._left_of(start, split):
                known = left.state.moves
                for right in rights:
                    moves = known.get(right.state)
                    for move in self.parser.moves(left.state, right.state) if moves is None else moves:
                        score = left_score + right.score + move.score
                        if left.end < split:
                            score += self._gap_score(left.end, split, move.rule)
                        offers.append((score, move, left, right))
        return offers

    def _gap_features(self, start: int, end: int, rule: Rule) -> list[str]:
        return [f"gap {word} : {rule.label}" for word in self.words[start:end]]

    def _gap_score(self, start: int, end: int, rule: Rule) -> float:
        key = (start, end, rule.label)
        if (score := self.gap_scores.get(key)) is None:
            score = self.gap_scores[key] = self.parser.score(self._gap_features(start, end, rule))
        return score

    def _span(self, triggers: Sequence[Trigger], offers: list[_Offer]) -> list[Phrase]:
        """The best phrases of one span: its own triggers, the best offers, and what those lift to."""
        kept: list[Phrase] = []
        for start, end, rule, features in triggers:
            features = (f"rule {rule.label}", *features)
            forms = () if rule.holes else (rule.template,)
            kept.append(Phrase(self.parser.score(features), self.parser.state(rule, 0), forms, start, end, features))
        seen: set[object] = set()
        room: dict[object, int] = {}
        kept += self._admit(offers, seen, room)
        lifts: list[_Offer] = [
            (phrase.score + move.score, move, phrase, None)
            for phrase in kept
            for move in self.parser.lifts(phrase.state)
        ]
        kept += self._admit(lifts, seen, room)
        kept.sort(key=_by_score, reverse=True)
        return kept[: max(self.beam.per_span, len(triggers))]

    def _admit(self, offers: list[_Offer], seen: set[object], room: dict[object, int]) -> list[Phrase]:
        admitted: list[Phrase] = []
        review = self.review
        offers.sort(key=_by_score, reverse=True)
        for score, move, left, right in offers:
            state, features = move.result, move.features
            places = room.get(state.kind, self.beam.per_category)
            if not places:
                continue
            forms = (
                left.forms if right is None else right.forms + left.forms if move.leftward else left.forms + right.forms
            )
            if state.done:
                forms = (move.rule.fill(forms),)
            if (key := (state.kind, forms)) in seen:
                continue
            seen.add(key)
            if review and state.done:
                if (verdict := review(forms[0])) is None:
                    continue
                score, features = score + self.parser.score(verdict), features + verdict
            room[state.kind] = places - 1
            parts = (left,) if right is None else (left, right)
            admitted.append(Phrase(score, state, forms, left.start, parts[-1].end, features, parts))
            if len(admitted) == self.beam.per_span:
                break
        return admitted

    def _root_features(self, phrase: Phrase) -> list[str]:
        rule = phrase.state.rule
        outside = (*self.words[: phrase.start], *self.words[phrase.end :])
        return [
            f"root {rule.label}",
            f"opens {self.words[0]} : {rule.category}",
            *(f"outside {word} : {rule.category}" for word in outside),
        ]

    def _best(self) -> list[Tree]:
        skip, roots = self.skip_before, self.parser.grammar.roots
        whole = [
            (phrase.score + skip[start] + skip[-1] - skip[end], phrase)
            for start, spans in self.starting.items()
            for end, phrases in spans
            for phrase in phrases
            if phrase.state.done and phrase.state.rule.category in roots
        ]
        # Root features cost a look-up a word, so only the front runners get them.
        whole = sorted(whole, key=_by_score, reverse=True)[: 4 * self.beam.trees]
        whole = [(score + self.parser.score(self._root_features(phrase)), phrase) for score, phrase in whole]
        trees: dict[Form, Tree] = {}
        for score, phrase in sorted(whole, key=_by_score, reverse=True):
            if phrase.forms[0] not in trees:
                trees[phrase.forms[0]] = self._tree(score, phrase)
                if len(trees) == self.beam.trees:
                    break
        return list(trees.values())

    def _tree(self, score: float, root: Phrase) -> Tree:
        features = self._root_features(root)
        skipped = [*range(root.start), *range(root.end, len(self.words))]
        pending = [root]
        while pending:
            phrase = pending.pop()
            features += phrase.features
            pending += phrase.parts
            if len(phrase.parts) == 2:
                left, right = phrase.parts
                features += self._gap_features(left.end, right.start, phrase.state.rule)
                skipped += range(left.end, right.start)
        features += [f"skip {self.words[position]}" for position in skipped]
        return Tree(score, root.forms[0], Counter(features), tuple(sorted(skipped)))
