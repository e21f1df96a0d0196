"""What a lexicon gives the chart parser: rules, and the words that trigger them. Nothing here knows of photos or maps.

A rule is a form with typed holes, written on one line:

    side = behind(PLACE>)                   takes a phrase of the group PLACE from its right
    places = nearest(<kind, PLACE>)         takes a PLACE from its right, then a `kind` from its left
    places = least["area"](kind)            takes a `kind` from either side; a value is JSON in brackets
    places = most(<kind, MOMENTS>)

A rule with words is a lexical entry. One without is what Dependency-based Compositional Semantics (Liang, Jordan and
Klein, 2011) calls a trace predicate: with one hole it lifts a phrase to another category, with two it joins neighbours.
"""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hereabouts.core.form import Form

Weights = Mapping[str, float]
"""The log-linear model: a weight for each feature. A feature without one counts for nothing."""

HOLE = "$"
"""The predicate of a hole in a template. Its value is the hole's turn to be filled."""


class Hole(NamedTuple):
    """An argument that a rule still needs."""

    accepts: frozenset[str]
    from_left: bool
    from_right: bool


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    """A way to make a phrase of `category` from as many phrases as it has holes."""

    label: str
    """Its name in features. Rules with one label share their weights."""
    category: str
    template: Form
    holes: tuple[Hole, ...] = ()
    """In the order in which they are filled; for a join, left then right."""

    def fill(self, args: Sequence[Form]) -> Form:
        """The template with `args` in its holes."""
        return _fill(self.template, args) if args else self.template


class Trigger(NamedTuple):
    """Words `start` to `end` (half-open) may mean `rule`."""

    start: int
    end: int
    rule: Rule
    features: tuple[str, ...] = ()


Review = Callable[[Form], tuple[str, ...] | None]
"""Looks at a finished phrase, perhaps in the light of the world: more features for it, or `None` to drop it."""


@dataclass(frozen=True, slots=True)
class Grammar:
    """The rules that need no words, and the categories that a whole question may have."""

    traces: tuple[Rule, ...]
    roots: frozenset[str]


def added(base: Weights, change: Weights) -> Weights:
    """The sum of two sets of weights."""
    return (
        {**base, **{feature: base.get(feature, 0.0) + weight for feature, weight in change.items()}} if change else base
    )


def _fill(template: Form, args: Sequence[Form]) -> Form:
    if template.predicate == HOLE:
        filled: Form = args[template.value]
        return filled
    if not template.args:
        return template
    return Form(template.predicate, tuple([_fill(arg, args) for arg in template.args]), template.value)


_VALUE_OR_SPACE = re.compile(r"\[[^\]]*\]| ")
_PART = re.compile(r"(?P<left><?)(?P<name>\w+)(?P<right>>?)(?P<turn>\d?)(?:\[(?P<value>[^\]]*)\])?|[(),]")


def read_rule(line: str, categories: Mapping[str, frozenset[str]]) -> Rule:
    """Reads `category = template`. A name in `categories`, which gives what each accepts, is a hole.

    Holes marked `<` are filled last, the others in the order written unless a digit after `>` gives their turn.
    """
    category, _, body = (part.strip() for part in line.partition("="))
    parts = list(_PART.finditer(body))
    holes = [part for part in parts if part["name"] in categories and part["value"] is None]
    holes.sort(key=lambda part: (bool(part["left"]), part["turn"]))

    def read(stream: Iterator[re.Match[str]], part: re.Match[str]) -> tuple[Form, re.Match[str] | None]:
        following = next(stream, None)
        if part in holes:
            return Form(HOLE, (), holes.index(part)), following
        args = []
        if following and following[0] == "(":
            while following and following[0] != ")":
                arg, following = read(stream, next(stream))
                args.append(arg)
            following = next(stream, None)
        return Form(part["name"], tuple(args), json.loads(part["value"] or "null")), following

    template, _ = read(iter(parts[1:]), parts[0])
    return Rule(
        label=f"{category}={_VALUE_OR_SPACE.sub('', body)}",
        category=category,
        template=template,
        holes=tuple(Hole(categories[part["name"]], not part["right"], not part["left"]) for part in holes),
    )
