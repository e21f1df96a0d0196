"""Which words may mean what, after the lexicon L+ of Liang, Jordan and Klein (2011).

Names come from the facts, and function words and a prototype word for each predicate are listed. Every other word
may mean any predicate, and every superlative either end of any scale: the weights have to find out which.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from bench.geoquery.rules import FIRST, NAMED_RELATIONS, all_kinds, constant, kinds, related, rule
from bench.geoquery.world import World, kind_of
from hereabouts.core.form import leaf, node
from hereabouts.language.grammar import Hole, Rule, Trigger

PROTOTYPES = {
    "area": "area",
    "capital": "capital",
    "city": "city",
    "country": "country",
    "density": "density",
    "elevation": "high",
    "high_point": "high",
    "lake": "lake",
    "len": "long",
    "major": "major",
    "mountain": "mountain",
    "next_to": "border",
    "place": "point",
    "population": "population",
    "river": "river",
    "size": "large",
    "state": "state",
}
"""A predicate's word, which then means nothing else."""

_MEANINGLESS = (
    "a all an and any are at be by can could do does each for from give has have in is it its list me much name named "
    "called of on one or other please s show tell than that the their there through to was what whats which who whose "
    "with you how"
)
MEANINGLESS = frozenset(_MEANINGLESS.split())
"""Function words that trigger nothing. Skipped between two phrases, they still tell the model how those are joined."""
OTHER_NAMES = {"country:usa": ("us", "america", "united states")}
SCALES = ("size", "elevation", "len")
"""What a superlative or comparative may rank by when no word says."""
SIGNS = {"max": 1, "min": -1}


class Sentence(NamedTuple):
    words: list[str]
    """As features call them: stems, and one word for all names."""
    triggers: list[Trigger]


def stem(word: str) -> str:
    return word if word in MEANINGLESS else re.sub(r"(?<=...)(ing|ed|(?<![su])s)$", "", re.sub("ies$", "y", word))


class Lexicon:
    def __init__(self, world: World, prototypes: Mapping[str, str] = PROTOTYPES) -> None:
        self.names = _names(world)
        predicates = list(_predicates(world))
        self.guesses = [entry for _, entry in predicates]
        self.listed: dict[str, list[Rule]] = defaultdict(list)
        for predicate, entry in predicates:
            if predicate in prototypes:
                self.listed[prototypes[predicate]].append(entry)
        for words, entry in _function_words(world):
            for word in words.split():
                self.listed[stem(word)].append(entry)
        self.superlatives = list(_superlatives(world))
        self.comparatives = list(_comparatives(world))

    def read(self, question: str) -> Sentence:
        tokens = _tokens(question)
        spans = [
            (start, end)
            for end in range(len(tokens) + 1)
            for start in range(end)
            if tuple(tokens[start:end]) in self.names
        ]
        named = {position for start, end in spans for position in range(start, end)}
        stems = [stem(token) for token in tokens]
        words = ["NAME" if at in named and word not in self.listed else word for at, word in enumerate(stems)]
        around = ["START", *words, "END"]

        def trigger(start: int, end: int, entry: Rule, word: str) -> Trigger:
            cues = (f"word {word}", f"after {around[start]}", f"before {around[end + 1]}")
            features = [f"{cue} : {entry.label}" for cue in cues]
            features += [f"word {word} : any {part}" for part in entry.label.split()]
            features.append("guess" if entry in self.guesses and word not in self.listed else "listed")
            return Trigger(start, end, entry, tuple(features))

        triggers = []
        for start, end in spans:
            entries = self.names[tuple(tokens[start:end])]
            rivals = "/".join(entry.category for entry in entries)
            inside = any(first <= start and end <= last and last - first > end - start for first, last in spans)
            triggers += [trigger(start, end, entry, "PART" if inside else rivals) for entry in entries]
        for at, word in enumerate(words):
            triggers += [trigger(at, at + 1, entry, word) for entry in self._entries(word, around[at + 2])]
        return Sentence(words, triggers)

    def _entries(self, word: str, following: str) -> list[Rule]:
        if word == "NAME" or word in MEANINGLESS:
            return []
        if word in self.listed:
            return self.listed[word]
        if word.endswith("est") or word in ("most", "least"):
            return self.superlatives
        return self.comparatives if following == "than" else self.guesses


def _tokens(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def _names(world: World) -> dict[tuple[str, ...], list[Rule]]:
    """A name means all its bearers of one kind: "springfield" is every Springfield, "springfield il" is one."""
    bearers: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for members in world.classes.values():
        for thing in members:
            name = thing.partition(":")[2]
            for text in (name, name.partition(",")[0], *OTHER_NAMES.get(thing, ())):
                bearers[tuple(_tokens(text))].add(thing)
    return {
        name: [
            rule(f"name {kind}", kind, leaf("name", tuple(sorted(thing for thing in things if kind_of(thing) == kind))))
            for kind in kinds(things)
        ]
        for name, things in bearers.items()
    }


def _predicates(world: World) -> Iterator[tuple[str, Rule]]:
    for name, members in world.classes.items():
        kind, *others = kinds(members)
        yield name, rule(f"class {name}", name if others else kind, leaf("class", name))
    for name in world.measures:
        yield name, rule(f"measure {name}", f"measure {name}", constant(name))
    for name in NAMED_RELATIONS:
        if name in world.relations:
            yield name.lstrip("~"), rule(f"relation {name}", f"relation {name}", constant(name))


def _function_words(world: World) -> Iterator[tuple[str, Rule]]:
    either_side = (Hole(frozenset({"values"}), True, True),)
    yield "many number count", rule("count", "number", node("count", FIRST), all_kinds(world))
    yield "total combined sum", Rule("sum", "number", node("sum", FIRST), either_side)
    yield "average", Rule("mean", "number", node("mean", FIRST), either_side)
    yield "where", rule("where", "location", related("~loc", FIRST), world.signature("loc"))
    yield "not no excluding", rule("negation", "not", constant("not"))


def _scales(world: World) -> list[str]:
    return [scale for scale in SCALES if scale in world.measures]


def _superlatives(world: World) -> Iterator[Rule]:
    for end, sign in SIGNS.items():
        yield rule(f"extreme {end}", "extreme", constant(sign))
        for scale in _scales(world):
            yield rule(f"{end} {scale}", f"by {scale}", node("by", constant(sign), constant(scale)))


def _comparatives(world: World) -> Iterator[Rule]:
    for end, sign in SIGNS.items():
        for scale in _scales(world):
            template = node("than", node("by", constant(sign), constant(scale)), FIRST)
            yield rule(f"than {end} {scale}", f"than {scale}", template, kinds(world.measures[scale]))
