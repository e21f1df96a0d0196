"""Rules, and the chart that applies them to every stretch of a text.

A pattern is a row of symbols: words in lower case, labels in capitals. `a|b` is either, and `a?` may be left out.
The rule's function gets the value of each label as a keyword argument (`MONTH` as `month`, `DATE:first` as `first`,
`TO:_` not at all), and may refuse with `None`. Where two rules give a stretch the same label, the earlier wins.
"""

import heapq
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple, TypeVar

from hereabouts.language.time.tokens import Token

Build = TypeVar("Build", bound=Callable[..., object])

LONGEST_PHRASE = 24
"""In tokens. It keeps the work linear in the length of any text."""
_SKIPPED = frozenset(",-/")
"""Marks that may stand between any two symbols of a pattern."""


class Rule(NamedTuple):
    label: str
    patterns: tuple[str, ...]
    build: Callable[..., object]
    examples: Mapping[str, str]
    """Phrases that need the rule, and how they read at 14:30 on Wednesday 18 March 2026."""


class Rules(list[Rule]):
    """Rules in order of precedence."""

    def add(self, label: str, *patterns: str, examples: Mapping[str, str]) -> Callable[[Build], Build]:
        """Decorates the function that gives the value of `label` where one of the patterns is found."""

        def register(build: Build) -> Build:
            self.append(Rule(label, patterns, build, examples))
            return build

        return register

    def words(self, label: str, values: Mapping[str, object]) -> None:
        """Patterns of words alone, each with a fixed value. A comma and a space part those that share one."""
        for patterns, value in values.items():
            self.append(Rule(label, tuple(patterns.split(", ")), _constant(value), {}))


class _Node:
    """A point in the trie of all patterns."""

    __slots__ = ("finished", "following")

    def __init__(self) -> None:
        self.following: dict[str, _Node] = {}
        self.finished: list[tuple[int, Rule, tuple[str, ...]]] = []
        """The rules that end here: precedence, rule, and the argument name of each symbol ("" for a word)."""


Found = dict[str, dict[int, Any]]
"""What starts at one token: label, then the index of the token after its end, then its value."""


class Grammar:
    def __init__(self, rules: Iterable[Rule]) -> None:
        self._root = _Node()
        for rank, rule in enumerate(rules):
            for pattern in rule.patterns:
                self._insert(rank, rule, pattern)

    def _insert(self, rank: int, rule: Rule, pattern: str) -> None:
        paths: list[tuple[_Node, tuple[str, ...]]] = [(self._root, ())]
        for element in pattern.split():
            longer = list(paths) if element.endswith("?") else []
            for choice in element.removesuffix("?").split("|"):
                symbol, _, name = choice.partition(":")
                name = name.strip("_") if name else symbol.lower() if symbol.isupper() else ""
                for node, names in paths:
                    if symbol not in node.following:
                        node.following[symbol] = _Node()
                    longer.append((node.following[symbol], (*names, name)))
            paths = longer
        for node, names in paths:
            node.finished.append((rank, rule, names))

    def parse(self, tokens: Sequence[Token]) -> list[Found]:
        """What starts at each token. It works from the right, so that all that can follow a symbol is known."""
        chart: list[Found] = [{token.symbol: {at + 1: token.value}} for at, token in enumerate(tokens)]
        chart.append({})
        for start in reversed(range(len(tokens))):
            if tokens[start].symbol in self._root.following:
                self._fill(chart, start, tokens[start])
        return chart

    def _fill(self, chart: list[Found], start: int, token: Token) -> None:
        agenda: list[tuple[int, int, int, Rule, tuple[str, ...], tuple[object, ...]]] = []
        tiebreak = count()

        def advance(node: _Node, end: int, values: tuple[object, ...]) -> None:
            if end - start > LONGEST_PHRASE:
                return
            for rank, rule, names in node.finished:
                heapq.heappush(agenda, (end, rank, next(tiebreak), rule, names, values))
            if node.following:
                for at in (end,) if _SKIPPED.isdisjoint(chart[end]) else (end, end + 1):
                    for symbol, ends in chart[at].items():
                        if symbol in node.following:
                            for further, value in ends.items():
                                advance(node.following[symbol], further, (*values, value))

        found = chart[start]
        advance(self._root.following[token.symbol], start + 1, (token.value,))
        while agenda:
            end, _, _, rule, names, values = heapq.heappop(agenda)
            if end in found.get(rule.label, ()):
                continue
            value = rule.build(**{name: value for name, value in zip(names, values, strict=True) if name})
            if value is not None:
                found.setdefault(rule.label, {})[end] = value
                if rule.label in self._root.following:
                    advance(self._root.following[rule.label], end, (value,))


def _constant(value: object) -> Callable[[], object]:
    return lambda: value
