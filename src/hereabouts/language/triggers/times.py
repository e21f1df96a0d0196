"""Triggers from the time grammar."""

from hereabouts.core.form import leaf
from hereabouts.language.grammar import Rule, Trigger
from hereabouts.language.sentence import Sentence
from hereabouts.language.time import find_times
from hereabouts.language.world import World

_DOUBTS = ("ordinary", "number")
_SETTINGS = ("preposition", "determiner", "capitalised", "modifier", "described", "whole")


def _is_cut(sentence: Sentence, whole: tuple[int, int], part: tuple[int, int]) -> bool:
    """Whether the part lacks more than the function words that the whole begins with."""
    return part[1] < whole[1] or not all(map(sentence.is_function_word, range(whole[0], part[0])))


def find(sentence: Sentence, world: World) -> list[Trigger]:
    """Every span that may name a time."""
    triggers = []
    mentions = find_times(sentence.text, world.context.locale)
    spans = [(span, mention) for mention in mentions if (span := sentence.span_of(mention.start, mention.end))]
    # "From 2014 till 2018" is one time, but "May 2 dogs" may be a month and two dogs.
    firm = [span for span, mention in spans if {"compound"} == {"compound", "modifier", "described"} & {*mention.cues}]
    for span, mention in spans:
        if any(start <= span[0] and span[1] <= end and _is_cut(sentence, (start, end), span) for start, end in firm):
            continue
        cues = mention.cues
        doubt = next((cue for cue in _DOUBTS if cue in cues), "sure")
        kind = next(cue for cue in cues if cue.startswith("kind:"))
        if kind == "kind:sun" and doubt == "sure" and "compound" not in cues and "preposition" not in cues:
            doubt = "ordinary"
        setting = "+".join(cue for cue in _SETTINGS if cue in cues) or "bare"
        if doubt == "ordinary" and setting in ("bare", "described") and sentence.is_in_a_description(*span):
            continue
        if doubt != "sure" and world.is_undated and sentence.is_long_description:
            continue
        features = [f"time {doubt}", f"time {doubt} {setting}", *(f"time {doubt} {cue}" for cue in cues)]
        if doubt == "sure":
            sentence.mark(*span, "#time")
        else:
            features += [f"time {kind} {setting}", *sentence.surroundings(f"time {doubt}", *span)]
            features += ["time in doubt, library undated"] * world.is_undated
        triggers.append(Trigger(*span, Rule("time", "time", leaf("during", mention.when)), tuple(features)))
    return triggers
