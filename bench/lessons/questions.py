"""Draws questions from `questions.toml` and answers them from the meaning that each was drawn with."""

import random
import re
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from bench.lessons.worlds import NOW, World, word_lists
from hereabouts.core.context import Context
from hereabouts.core.form import Form, leaf
from hereabouts.core.place import Place
from hereabouts.core.predicates import PLACES
from hereabouts.geo.kinds import KIND_WORDS
from hereabouts.geo.names import name_key
from hereabouts.geo.plurals import plural, singular
from hereabouts.language import habits
from hereabouts.language.grammar import read_rule
from hereabouts.language.lexicon import expand, lexicon
from hereabouts.language.sentence import Sentence
from hereabouts.language.tidy import subject_of, tidy
from hereabouts.language.time import find_times
from hereabouts.language.triggers.names import Mention, is_area
from hereabouts.learning.pairs import Outcome, Pair, outcome
from hereabouts.search.evidence import Evidence

Split = Literal["all", "training", "held out", "blind"]
"""Which phrasings to draw. `blind` ones are those of `blind.toml`, which nothing was tuned on."""
Said = tuple[str, Form]

HELD_OUT_EVERY = 4
OTHER_HABITS = 0.25
"""The share of askers in training who have a reference frame or a sense of "near" of their own."""

_SLOT = re.compile(r"{(\w+)}")
_COMMON_KINDS = (
    "building",
    "building",
    "building",
    "cafe",
    "restaurant",
    "bus stop",
    "library",
    "hotel",
    "atm",
    "shop",
)
_UNANSWERED = ("unknown_place", "unknown_name", "lacks", "says", "camera", "then")
"""The drawn libraries have no answer to these, which still tells them from a description, for that has one."""


class NotHereError(Exception):
    """This world has nothing to fill a slot with."""


@dataclass(frozen=True)
class Lesson:
    """A pair, and the meaning behind its answer, which training never sees."""

    pair: Pair
    form: Form


@cache
def _tables(name: str = "questions.toml") -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


def lessons(world: World, seed: int, split: Split) -> Iterator[Lesson]:
    """Endless questions about a world. In a split for testing, each has a phrasing that training never sees."""
    rng, testing = random.Random(seed), split not in ("all", "training")
    while True:
        context = Context(NOW, world.spot(rng), rng.uniform(0, 360)) if rng.random() < 0.8 else Context(NOW)
        scope = world.searcher.open(context)
        draw = _Draw(world, Evidence(scope), rng, split)
        try:
            question, meaning = draw.say("question")
        except NotHereError:
            continue
        if (tree := tidy(meaning, draw.evidence)) is None or (testing and not draw.is_new):
            continue
        by_town = any(part.predicate == "mention" and is_area(part.value.places[0]) for part in tree.walk())
        if (
            (draw.has_vague_kind or (by_town and subject_of(tree) == PLACES))
            and Sentence(question, lexicon()).mood == "tells"
            and "est " not in question
        ):
            continue  # "Fountains near me" and "cafes in Rome" ask for pictures, whatever they were meant as.
        usual = testing or rng.random() > OTHER_HABITS
        chosen = {
            choice: options[0] if usual or isinstance(choice, Mention) else rng.choice(options)
            for choice, options in habits.choices(tree, draw.evidence).items()
        }
        form = habits.decide(tree, chosen)
        answer = outcome(form, scope)
        # An empty answer shows little, as most wrong readings give it too. Keep those where saying so is the point.
        declined = draw.is_unmet or any(part.predicate in _UNANSWERED for part in form.walk())
        if answer not in (Outcome(), Outcome(value=0)) or (declined and not testing):
            yield Lesson(Pair(_as_typed(question, rng, draw.needs_capitals), context, answer, is_whole=True), form)


def _as_typed(question: str, rng: random.Random, needs_capitals: bool) -> str:
    question = question.replace(" ,", ",") if rng.random() < 0.8 else question
    if rng.random() < 0.4:
        question = question.removesuffix("?")
    style = rng.random()
    return (
        question.lower()
        if style < 0.25 and not needs_capitals
        else question[0].upper() + question[1:]
        if style > 0.6
        else question
    )


class _Draw:
    """One question's worth of random choices."""

    def __init__(self, world: World, evidence: Evidence, rng: random.Random, split: Split) -> None:
        self.world, self.evidence, self.rng, self.split = world, evidence, rng, split
        self.is_new = self.is_unmet = self.needs_capitals = self.has_vague_kind = False

    def say(self, slot: str) -> Said:
        """Words for a slot, and their meaning."""
        if slot not in _tables():
            return self._from_world(slot)
        lines = _tables()[slot]
        weights = [int(found[1]) if (found := re.match(r"(\d+):", line)) else 1 for line in lines]
        line = self.rng.choices(list(lines), weights)[0]
        held, phrasing = self._phrasing(slot, line)
        self.is_new |= held
        phrasing = self.rng.choice(list(expand(phrasing)))
        said = {name: self.say(name) for name in _SLOT.findall(phrasing)}
        template = line.rpartition(": ")[2]
        rule = read_rule(f"meaning = {template}", {name.upper(): frozenset([name]) for name in said})
        form = rule.fill([said[min(hole.accepts)][1] for hole in rule.holes])
        return _SLOT.sub(lambda found: said[found[1]][0], phrasing), form

    def _phrasing(self, slot: str, line: str) -> tuple[bool, str]:
        """One way to say a form, and whether it is kept from training."""
        own = _tables()[slot][line]
        if self.split == "blind":
            blind = _tables("blind.toml").get(slot, {}).get(line, [])
            return bool(blind), self.rng.choice(blind or own)
        numbered = [(number % HELD_OUT_EVERY == 0, phrasing) for number, phrasing in enumerate(own, 1)]
        often = {"all": 1, "training": 0, "held out": 3}[self.split]
        return self.rng.choices(numbered, [often if held else 1 for held, _ in numbered])[0]

    def _words(self, name: str) -> str:
        pattern = self.rng.choice(list(expand(self.rng.choice(word_lists()[name]))))
        return _SLOT.sub(lambda found: self._words(found[1]), pattern)

    def _from_world(self, slot: str) -> Said:
        makers: dict[tuple[str, ...], Callable[[str], Said]] = {
            ("thing", "things", "others", "scene", "foreign", "doing"): self._description,
            ("sport", "weather", "quoted", "said", "venues"): self._description,
            ("time", "when", "year", "later"): self._time,
            ("name", "other", "such", "street", "area", "name_in_area", "name_with_kind"): self._name,
            ("kind", "kinds", "morekinds", "anykinds", "one", "landmark", "landmarks", "activity"): self._kind,
            ("town", "pictured", "qualified"): self._town,
            ("person", "friend", "stranger", "unknown", "folder", "file", "filename", "tag"): self._record,
            ("distance", "far", "number", "facing"): self._quantity,
        }
        maker = next((maker for slots, maker in makers.items() if slot in slots), None)
        return maker(slot) if maker else (self._words(slot), leaf("media"))

    def _description(self, slot: str) -> Said:
        text = self._words("things" if slot == "others" else slot)
        return text, leaf("looks_like", text.strip('"'))

    def _time(self, slot: str) -> Said:
        text = self._words(slot)
        whole = [found for found in find_times(text) if (found.start, found.end) == (0, len(text))]
        if not whole or not self.world.dated:
            raise NotHereError
        return text, leaf("during", whole[0].when)

    def _named(self, text: str, area: bool) -> Form:
        matches = self.evidence.named([name_key(text)]).get(name_key(text), ())
        if not (places := tuple(match.place for match in matches if is_area(match.place) == area)):
            raise NotHereError
        return leaf("mention", Mention(text, places))

    def _mapped(self, kind: str) -> Place:
        places = [place for place in self.evidence.scope.maps.of_kind(kind, 100) if place.name]
        if not places:
            raise NotHereError
        return self.rng.choice(sorted(places, key=lambda place: str(place.name)))

    def _name(self, slot: str) -> Said:
        rng = self.rng
        if slot == "area":
            town = self.world.mapped and rng.random() < 0.5
            text = str(self.world.pictured[0].name) if town else self.world.area
            return text, self._named(text, town)
        kind = (
            "street"
            if slot == "street"
            else rng.choice(_COMMON_KINDS[3 if slot in ("such", "name_with_kind") else 0 :])
        )
        text = str(self._mapped(kind).name)
        if slot == "name" and rng.random() < 0.25:
            text = rng.choice(word_lists()["building_codes"])
        form = self._named(text, area=False)
        if slot == "name_with_kind":
            return rng.choice([f"the {text} {kind}", f"{kind} {text}", f"the {kind} called {text}"]), form
        if slot == "name_in_area":
            return f"{text}{rng.choice([' in', ','])} {self.world.pictured[0].name}", form
        if len(text) > 8 and rng.random() < 0.06:
            slip = rng.randrange(2, len(text) - 2)
            text = text[:slip] + text[slip + 1 :] if text[slip].isalpha() else text
        return ("the " if rng.random() < 0.3 and not text.startswith("The") else "") + text, form

    def _kind(self, slot: str) -> Said:
        rng = self.rng
        if slot == "activity":
            text, _, words = self._words(slot).partition(" = ")
        elif slot == "landmark":
            text = words = self._words("venue")
        elif slot == "landmarks" and self.world.mapped:
            words = rng.choice(_COMMON_KINDS)
            text = rng.choice([words, plural(words)])
        elif slot == "landmarks":
            raise NotHereError
        elif slot == "anykinds":
            text = words = rng.choice(sorted(kind for kind in set(KIND_WORDS.values()) if kind in KIND_WORDS))
        else:
            nearby = self.evidence.scope.maps.around(*self.world.centre, 400) if self.world.mapped else []
            kind = (
                rng.choice(_COMMON_KINDS)
                if not nearby or rng.random() < 0.6
                else rng.choice(sorted(p.kind for p in nearby if p.kind != "entrance"))
            )
            synonyms = [words for words, meant in KIND_WORDS.items() if meant == kind and singular(words) == words]
            text = words = rng.choice(synonyms) if synonyms and slot != "one" and rng.random() < 0.25 else kind
        if words not in KIND_WORDS or (slot == "one" and not self.evidence.has_kind(KIND_WORDS[words])):
            raise NotHereError
        self.is_unmet |= not self.evidence.has_kind(KIND_WORDS[words])
        landmark = singular(words).rpartition(" ")[2] in lexicon().landmarks
        general = words in ("building", "shop", "street") and self.world.mapped
        self.has_vague_kind |= slot != "one" and not (landmark or general)
        predicate = "the_kind" if slot in ("one", "landmark") else "kind"
        return plural(text) if slot.endswith("kinds") else text, leaf(predicate, KIND_WORDS[words])

    def _town(self, slot: str) -> Said:
        rng = self.rng
        if slot == "town" and (not self.world.pictured or rng.random() < 0.2):
            text = self._words(rng.choice(["towns", "towns", "lands"]))
            self.is_unmet = self.needs_capitals = True
            return (
                text.lower()
                if text not in ("Bath", "Reading", "Nice", "Split", "Cork") and rng.random() < 0.25
                else text
            ), self._named(text, True)
        if not self.world.pictured:
            raise NotHereError
        if slot == "qualified" and rng.random() < 0.6:
            text = self.world.lesser_namesake
            return rng.choice([text, text.replace(",", ""), text.replace(",", " in")]), leaf(
                "mention", Mention(text, self.world.pictured[-1:])
            )
        town = rng.choice(self.world.pictured[:-1])
        land = str(town.address).rpartition(", ")[2]
        if slot == "qualified":
            return f"{town.name}, {land}", self._named(str(town.name), True)
        text = land if rng.random() < 0.3 else str(town.name)
        return text, self._named(text, True)

    def _record(self, slot: str) -> Said:
        if slot in ("person", "friend"):
            if not self.world.people:
                raise NotHereError
            text = self.rng.choice(self.world.people)
            text = text.split()[0] if self.rng.random() < 0.5 else text
            return text, leaf("with_person", text)
        text = self._words(slot)
        self.needs_capitals |= slot in ("stranger", "unknown")
        predicate = {
            "stranger": "unknown_name",
            "unknown": "unknown_place",
            "folder": "in_folder",
            "file": "file_named",
            "filename": "file_named",
            "tag": "tagged",
        }
        return text, leaf(predicate[slot], text.removeprefix("the "))

    def _quantity(self, slot: str) -> Said:
        if slot == "number":
            text, count = self.rng.choice([("3", 3), ("five", 5), ("10", 10), ("20", 20)])
            return text, leaf("number", count)
        if slot == "facing":
            point, degrees = self.rng.choice([("north", 0), ("east", 90), ("south-west", 225), ("west", 270)])
            return f"{self.rng.choice(['facing', 'looking'])} {point}", leaf("facing", degrees)
        text, _, metres = self._words(slot).partition(" = ")
        return text, leaf("distance", float(metres))
