"""New words for known relations.

While learning, an unknown word before a place may mean any relation. One that earns a weight of its own is from then
on part of the lexicon of whoever taught it.
"""

from collections.abc import Mapping, Sequence

from hereabouts.language.grammar import Rule, Trigger, Weights
from hereabouts.language.lexicon import Lexicon
from hereabouts.language.sentence import Sentence

Coined = Mapping[str, tuple[Rule, ...]]
"""The relations that each learned phrase may mean."""

COINING = "word "
"""How the features of learned words begin."""
LONGEST_COINAGE = 2
TRUSTED_WEIGHT = 0.5
"""Below this a word's evidence is too thin to act on."""

_LONGEST_LINK = 3
_PLACES = ("name", "town", "spot", "asker")


def coining(phrase: str, rule: Rule) -> str:
    """The feature that says a phrase means a relation."""
    return f"{COINING}{phrase} : {rule.label}"


def coined_words(weights: Weights, lexicon: Lexicon) -> Coined:
    """The words that these weights give a relation to, each with its likeliest."""
    rules = {rule.label: rule for rule in lexicon.relations}
    trusted = [name for name, weight in weights.items() if weight >= TRUSTED_WEIGHT and name.startswith(COINING)]
    coined: dict[str, tuple[Rule, ...]] = {}
    for feature in sorted(trusted, key=weights.__getitem__):
        phrase, _, label = feature.removeprefix(COINING).rpartition(" : ")
        if label in rules:
            coined[phrase] = (rules[label],)
    return coined


def guessed_words(sentence: Sentence, triggers: Sequence[Trigger]) -> Coined:
    """Every relation, for the word or two before each place that has none: "astern of", "on the port side of"."""
    related = {trigger.end for trigger in triggers if trigger.rule in sentence.lexicon.relations}
    places = [trigger for trigger in triggers if trigger.rule.category in _PLACES]
    phrases = []
    for place in places:
        if any(other.start < place.start < other.end for other in places):
            continue
        end = place.start
        while end and place.start - end < _LONGEST_LINK and sentence.is_function_word(end - 1):
            end -= 1
        start = end
        while start and end - start < LONGEST_COINAGE and not sentence.is_function_word(start - 1):
            start -= 1
        if start < end and related.isdisjoint(range(end, place.start + 1)):
            phrases.append(" ".join(sentence.lowers[start:end]))
    return dict.fromkeys(phrases, sentence.lexicon.relations)
