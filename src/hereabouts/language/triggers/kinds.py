"""Triggers for kinds of place in everyday words."""

from collections.abc import Iterator
from operator import itemgetter

from hereabouts.core.form import leaf
from hereabouts.geo.kinds import KIND_WORDS, kind_in_own_words
from hereabouts.geo.plurals import singular
from hereabouts.language.grammar import Rule, Trigger
from hereabouts.language.sentence import EDGE, Sentence
from hereabouts.language.world import World

_LONGEST_KIND = 4
_SEEKING = frozenset(("nearest", "closest", "farthest", "furthest", "somewhere", "anywhere"))
_GENERAL = ("building", "shop", "street")
_BEFORE_A_NAME = ("#listed", "of", "to", "from", "at", "on", "in", "does", "did", "is", "and", "than")
_AFTER_A_NAME = (EDGE, "look", "looks", "looked")
_DEFINITE = ("the", "this", "that", "our")


def find(sentence: Sentence, world: World) -> list[Trigger]:
    """Every span that may be a kind ("cafes"), or one place called by its kind ("the library")."""
    triggers = []
    # "Trams in Lisbon" asks for pictures. Only a question, or a word such as "nearest", looks for any kind at all.
    seeking = sentence.mood == "asks" or not _SEEKING.isdisjoint(sentence.lowers)
    for start, end, kind in _longest(sentence, world):
        last = sentence.lowers[end - 1]
        plural = singular(last) != last
        article = sentence.role(start - 1)
        article = "the" if article in _DEFINITE else "a" if article in ("a", "an") else "no-article"
        landmark = not sentence.lexicon.landmarks.isdisjoint((singular(last), last))
        mapped = "no-map" if not world.has_map else "mapped" if world.has_kind(kind) else "unmapped"
        loose = _is_loose(last, kind, sentence)
        if not (landmark or seeking or (mapped == "mapped" and not loose)):
            continue
        sort = f"{'landmark' if landmark else 'loose' if loose else 'scenery'} {mapped}"
        general = (f"kind {kind} {mapped} {sentence.mood}",) if kind in _GENERAL else ()
        form = f"{article} {'plural' if plural else 'singular'}"
        # "What does the cafe look like?" is about one cafe, unless more is said to pick it out.
        is_one = article == "the" and not plural and mapped == "mapped" and sentence.role(end) in _AFTER_A_NAME
        if not is_one or sentence.role(start - 2) == "#listed":
            triggers.append(
                Trigger(
                    start,
                    end,
                    Rule("kind", "kind", leaf("kind", kind)),
                    (*_features(sentence, "kind", sort, form, start, end), *general),
                )
            )
        if not plural and (
            article == "the" or (article == "no-article" and not loose and sentence.role(start - 1) in _BEFORE_A_NAME)
        ):
            rule = Rule("the kind", "name", leaf("the_kind", kind))
            triggers.append(Trigger(start, end, rule, _features(sentence, "the", sort, form, start, end)))
    for trigger in triggers:
        sentence.mark(trigger.start, trigger.end, "#kind")
    return triggers


def without_named(triggers: list[Trigger], world: World) -> list[Trigger]:
    """Where the map has a place called "Gym" and no gym, "the gym" is that place."""
    named = {trigger[:2] for trigger in triggers if trigger.rule.label == "name"}
    return [
        trigger
        for trigger in triggers
        if trigger[:2] not in named
        or trigger.rule.template.predicate not in ("kind", "the_kind")
        or world.has_kind(trigger.rule.template.value)
    ]


def is_sought(sentence: Sentence, triggers: list[Trigger], world: World) -> bool:
    """Whether a question asks for a kind of place and says nothing of pictures, so that no words describe one.

    "Which cafes have a terrace?" does. In "is there snow on the road?" the kind is only where something is.
    """
    first = min((trigger for trigger in triggers if trigger.rule.label == "kind"), default=None, key=itemgetter(0))
    if (
        first is None
        or sentence.mood != "asks"
        or sentence.is_about_pictures
        or "you find" in " ".join(sentence.lowers)
    ):
        return False
    before = sentence.role(first.start - 1 - (sentence.role(first.start - 1) in sentence.lexicon.articles))
    is_setting = before in ("on", "in", "at", "with", "by", "#listed") and "#word" in sentence.roles[: first.start]
    word, kind = sentence.lowers[first.end - 1], first.rule.template.value
    if is_setting or (first.end - first.start == 1 and _is_loose(word, kind, sentence)):
        return False
    # "Is there a crane behind the library?" may well be about pictures, unless the map has cranes.
    may_be_seen = sentence.lowers[0] in ("is", "are", "how") and singular(word) not in sentence.lexicon.landmarks
    return world.has_kind(kind) or not may_be_seen


def _is_loose(word: str, kind: str, sentence: Sentence) -> bool:
    """Whether a word names a thing that only stands for its kind of place, as "tram" does for a tram stop."""
    return sentence.lexicon.landmarks.isdisjoint((singular(word), word)) and singular(word) != kind.rpartition(" ")[2]


def _longest(sentence: Sentence, world: World) -> Iterator[tuple[int, int, str]]:
    """From the left, the longest phrase at each point: a "town hall" is no town."""
    start = 0
    while start < sentence.size:
        for end in range(min(start + _LONGEST_KIND, sentence.size), start, -1):
            if (kind := _kind(sentence, world, start, end)) is not None:
                yield start, end, kind
                break
        start = end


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
