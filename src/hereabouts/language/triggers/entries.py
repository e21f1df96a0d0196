"""Triggers from the lexicon's own phrases, and from those that people have taught it."""

from collections.abc import Sequence
from typing import NamedTuple

from hereabouts.language.grammar import Rule, Trigger
from hereabouts.language.sentence import Sentence
from hereabouts.language.triggers.guesses import LONGEST_COINAGE, Coined, coining

_STARTS_A_PLACE = frozenset(("name", "town", "kind", "spot", "asker", "pick"))
_WORDS_TO_A_PLACE = 3
""""Behind the old red church": a relation with no place this close after it is not offered to the chart."""


class Listed(NamedTuple):
    """A phrase of the lexicon, found in the sentence."""

    start: int
    end: int
    rule: Rule
    feature: str


def find(sentence: Sentence, coined: Coined) -> list[Listed]:
    """Every phrase of the lexicon in the sentence."""
    found = []
    for start in range(sentence.size):
        for end in range(start + 1, sentence.size + 1):
            phrase = " ".join(sentence.lowers[start:end])
            rules = sentence.lexicon.entries.get(phrase)
            found += [Listed(start, end, rule, f"phrase {phrase} : {rule.label}") for rule in rules or ()]
            found += [Listed(start, end, rule, coining(phrase, rule)) for rule in coined.get(phrase, ())]
            if rules is None and (not coined or end - start >= LONGEST_COINAGE):
                break
    # "Left of" adds nothing to "on the left of".
    found = [
        part
        for part in found
        if not any(
            w.rule is part.rule and w.start <= part.start and part.end <= w.end and w[:2] != part[:2] for w in found
        )
    ]
    for start, end, rule, _ in found:
        sentence.mark(start, end, "#photos" if rule.category == "shots" else "#listed")
    return found


def usable(sentence: Sentence, listed: Sequence[Listed], others: Sequence[Trigger]) -> list[Trigger]:
    """Those phrases as triggers, without the ones that plainly lack an argument."""
    starts: dict[str, list[int]] = {}
    for start, _, rule, _ in (*listed, *others):
        starts.setdefault(rule.category, []).append(start)

    def has_argument(end: int, rule: Rule) -> bool:
        hole = rule.holes[0]
        if hole.from_left or "look" in hole.accepts or rule.category == "value":
            return True
        openings = hole.accepts & (_STARTS_A_PLACE | {"distance", "number", "wh"}) or starts.keys()
        return any(0 <= start - end <= _WORDS_TO_A_PLACE for category in openings for start in starts.get(category, ()))

    triggers = []
    for start, end, rule, feature in listed:
        if (not rule.holes or has_argument(end, rule)) and not _is_plain_english(sentence, start, end, rule):
            before = sentence.role_before(start)
            features = (
                feature,
                f"{rule.label} {sentence.mood}",
                f"{rule.category} after {before}",
                f"{rule.label} before {sentence.role(end)}",
            )
            triggers.append(Trigger(start, end, rule, features))
    return triggers


def _is_plain_english(sentence: Sentence, start: int, end: int, rule: Rule) -> bool:
    """Whether a phrase of the lexicon is plainly being used in its everyday sense."""
    before, after = sentence.role(start - 1), sentence.role(end)
    match rule.template.predicate:
        case "media":
            # "What did I photograph?", "taking photos", "a singer does a close-up for her video"
            photographed = not sentence.lexicon.photographing.isdisjoint(sentence.lowers[max(start - 3, 0) : start])
            describes = (
                photographed
                or ("#word" in sentence.roles[:start] and sentence.is_long_description)
                or before == "about"
            )
            return before in ("i", "we") or (describes and sentence.mood == "tells")
        case "says" if end - start == 1:
            return after != "#quoted" and not (start and sentence.words[start - 1].text.istitle())
        case "then":
            # "A nurse washes her hands and then wipes the table" is one scene.
            goes_on = before == "and" or (after == "#word" and "," not in sentence.text)
            return goes_on and sentence.is_long_description
        case "near" if not rule.holes and sentence.lowers[start] == "around":
            return after in ("#word", "#kind", "a", "an", "the")
    return rule.category == "pick" and after == "than"
