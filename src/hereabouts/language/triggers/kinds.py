"""Triggers for kinds of place in everyday words."""

from hereabouts.core.form import leaf
from hereabouts.geo.kinds import KIND_WORDS, kind_in_own_words
from hereabouts.geo.plurals import singular
from hereabouts.language.grammar import Rule, Trigger
from hereabouts.language.sentence import Sentence
from hereabouts.language.world import World

_LONGEST_KIND = 4
_DEFINITE = ("the", "this", "that", "our")


def find(sentence: Sentence, world: World) -> list[Trigger]:
    """Every span that may be a kind ("cafes"), or one place called by its kind ("the library")."""
    triggers = []
    for start in range(sentence.size):
        for end in range(start + 1, min(start + _LONGEST_KIND, sentence.size) + 1):
            if (kind := _kind(sentence, world, start, end)) is None:
                continue
            last = sentence.lowers[end - 1]
            plural = singular(last) != last
            article = sentence.role(start - 1)
            article = "the" if article in _DEFINITE else "a" if article in ("a", "an") else "no-article"
            landmark = not sentence.lexicon.landmarks.isdisjoint((singular(last), kind.rpartition(" ")[2]))
            mapped = "no-map" if not world.has_map else "mapped" if world.has_kind(kind) else "unmapped"
            sort = f"{'landmark' if landmark else 'scenery'} {mapped}"
            form = f"{article} {'plural' if plural else 'singular'}"
            triggers.append(
                Trigger(
                    start,
                    end,
                    Rule("kind", "kind", leaf("kind", kind)),
                    _features(sentence, "kind", sort, form, start, end),
                )
            )
            if article != "a" and not plural:
                rule = Rule(f"the {sort}", "name", leaf("the_kind", kind))
                triggers.append(Trigger(start, end, rule, _features(sentence, "the", sort, form, start, end)))
    for trigger in triggers:
        sentence.mark(trigger.start, trigger.end, "#kind")
    return triggers


def _kind(sentence: Sentence, world: World, start: int, end: int) -> str | None:
    phrase = " ".join(sentence.lowers[start:end])
    if (kind := KIND_WORDS.get(phrase)) is not None:
        return kind
    if world.has_map and end - start <= 2 and all(role == "#word" for role in sentence.roles[start:end]):
        kind = kind_in_own_words(phrase)
        return kind if world.has_kind(kind) else None
    return None


def _features(sentence: Sentence, name: str, sort: str, form: str, start: int, end: int) -> tuple[str, ...]:
    mood = f"{sentence.mood}{' photos' if '#photos' in sentence.roles else ''}"
    opening = (
        sentence.roles[0]
        if sentence.mood == "asks"
        else "#describes"
        if sentence.role(0) in ("a", "an", "the")
        else "#tells"
    )
    return (
        f"{name} {sort}",
        f"{name} {mood}",
        f"{name} {sort} {mood}",
        f"{name} {form} {mood}",
        f"{name} opening {opening}",
        f"{name} of {min(end - start, 2)} words",
        *sentence.surroundings(f"{name} {sentence.mood}", start, end),
    )
