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
    found += entries.usable(sentence, listed, found)
    for quote in quoted:
        found = [trigger for trigger in found if trigger.end <= quote.start or trigger.start >= quote.end]
    found += quoted
    return found + descriptions.find(sentence, world, found, quoted)
