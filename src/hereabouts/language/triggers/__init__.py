"""Finds every meaning that some words of a question may have. Choosing among them is the chart's work."""

from hereabouts.language.grammar import Trigger
from hereabouts.language.sentence import Sentence
from hereabouts.language.triggers import descriptions, entries, kinds, names, quantities, records, times
from hereabouts.language.triggers.guesses import Coined
from hereabouts.language.world import World


def find_triggers(sentence: Sentence, world: World, coined: Coined) -> list[Trigger]:
    """All triggers of a sentence."""
    quoted = descriptions.quoted(sentence)
    # Each finder marks the words it claims, and the later ones see those marks in their features.
    listed = entries.find(sentence, coined)
    found = [*times.find(sentence, world), *quantities.find(sentence, listed)]
    found += records.find(sentence, world)
    found += kinds.find(sentence, world)
    found += names.find(sentence, world, [*listed, *found])
    found = kinds.without_named(found, world)
    found += entries.usable(sentence, listed, found)
    for quote in quoted:
        found = [trigger for trigger in found if trigger.end <= quote.start or trigger.start >= quote.end]
    found = [_in_context(trigger, found) for trigger in found] + quoted
    if world.has_map and not quoted and kinds.is_sought(sentence, found, world):
        return found
    return found + descriptions.find(sentence, world, found, quoted)


def _in_context(trigger: Trigger, others: list[Trigger]) -> Trigger:
    """Adds features for the longer triggers that this one is only a part of."""
    start, end = trigger.start, trigger.end
    covers = {
        other.rule.category
        for other in others
        if other.start <= start and end <= other.end and other.end - other.start > end - start
    }
    if not covers:
        return trigger
    features = (f"{trigger.rule.category} inside {category}" for category in sorted(covers))
    return trigger._replace(features=(*trigger.features, "inside a longer trigger", *features))
