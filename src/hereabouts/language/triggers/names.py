"""Triggers for the names of places: known, misspelt, and unknown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from hereabouts.core.form import leaf
from hereabouts.core.place import NameMatch, Place
from hereabouts.geo.kinds import KIND_WORDS
from hereabouts.geo.names import word_keys
from hereabouts.language.dictionary import is_everyday
from hereabouts.language.grammar import Rule, Trigger
from hereabouts.language.sentence import Sentence
from hereabouts.language.triggers.entries import Listed
from hereabouts.language.world import World

LONGEST_NAME = 8
WELL_KNOWN_POPULATION = 50_000
"""People name a town this large without having been there; a smaller one is more often a word that happens to match."""

_AREAS = frozenset(("town", "city", "region", "country", "continent"))
_INSIDE_A_NAME = frozenset(
    ("of", "the", "and", "de", "du", "des", "la", "le", "del", "di", "da", "der", "von", "am", "für")
)
_LOOKED_AT = ("does", "did", "is", "wheres")
""""What does X look like?" and "where is X?" name a place with no relation before it."""


@dataclass(frozen=True, slots=True)
class Mention:
    """The value of `mention`, which stands in a tree until the parser has chosen among the namesakes."""

    text: str
    places: tuple[Place, ...]
    """The likeliest first."""
    misspelt: bool = field(default=False, compare=False)

    def __str__(self) -> str:
        return str(self.places[0].name)


def is_area(place: Place) -> bool:
    """Whether it is a town or something larger, rather than a thing in one."""
    return place.source == "gazetteer" or not _AREAS.isdisjoint(place.kinds)


def find(sentence: Sentence, world: World, others: Sequence[Trigger | Listed]) -> list[Trigger]:
    """Every span that may name a place. `others` tell where a place is expected, and which words are taken."""
    triggers = [
        trigger for span, matches in _known(sentence, world) for trigger in _named(sentence, world, span, matches)
    ]
    # The "Campus" of "campus bus stop" names nothing when the whole names a place on the map.
    wholes = [trigger for trigger in triggers if trigger.rule.category == "name"]
    triggers = [
        part
        for part in triggers
        if not any(w.start <= part.start and part.end <= w.end and w[:2] != part[:2] for w in wholes)
    ]
    covered = {(found.start, found.end) for found in (*triggers, *others) if found.rule.label != "unknown_name"}
    expected = set(_expected_names(sentence, others))
    if world.is_unplaced and sentence.mood == "tells":
        expected = {
            span for span in expected if sentence.shape(*span).endswith("capitals") and not sentence.is_long_description
        }
    for span in sorted(expected | set(sentence.proper_names() if world.has_map else ())):
        last = max((at + 1 for at in range(*span) if sentence.shape(at, at + 1) != "everyday-lower"), default=span[1])
        if not any(start <= span[0] and last <= end for start, end in covered):
            slips = _named(sentence, world, span, world.misspelt(sentence.written(*span)))
            triggers += slips or ([_unknown(sentence, world, span)] if span in expected else [])
    for start, end, *_ in triggers:
        if sentence.shape(start, end) != "everyday-lower":
            sentence.mark(start, end, "#name")
    return triggers


def _known(sentence: Sentence, world: World) -> Iterator[tuple[tuple[int, int], Sequence[NameMatch]]]:
    keys = sentence.keys
    solid = [not sentence.is_function_word(at) or sentence.is_capitalised(at) for at in range(sentence.size)]
    solid = [is_solid or sentence.lowers[at - 1 : at + 1] == ["the", "us"] for at, is_solid in enumerate(solid)]
    spans = {
        (start, end): "".join(keys[start:end])
        for start in range(sentence.size)
        for end in range(start + 1, min(start + LONGEST_NAME, sentence.size) + 1)
        if keys[start] and keys[end - 1] and any(solid[start:end])
    }
    known = world.named(list(set(spans.values())))
    for (start, end), key in spans.items():
        matches = known.get(key, ())
        if matches and not (solid[start] and solid[end - 1]):
            # Keys run words together, so that "go pro" would do for Gopro, but also "at hens" for Athens.
            words = list(filter(None, keys[start:end]))
            matches = [match for match in matches if word_keys(match.place.name or "") == words or key[-1].isdigit()]
        if matches:
            yield (start, end), matches


def _named(sentence: Sentence, world: World, span: tuple[int, int], matches: Sequence[NameMatch]) -> list[Trigger]:
    triggers = []
    shape = sentence.shape(*span)
    before, after = sentence.role_before(span[0]), sentence.role(span[1])
    for category in ("town", "name"):
        namesakes = [match for match in matches if is_area(match.place) == (category == "town")]
        if not namesakes:
            continue
        best = namesakes[0]
        standing = _standing(best.place, world)
        if _is_implausible(sentence, span, category, standing, world) or (
            shape != "everyday-lower" and any(_outranks(match, best, world) for match in matches)
        ):
            continue
        mention = Mention(sentence.written(*span), tuple(match.place for match in namesakes), best.how == "typo")
        features = (
            f"place {shape}",
            f"place {shape} {standing}",
            f"place {best.how}",
            f"place {best.how} {shape}",
            f"place {best.how} {standing}",
            f"place {shape} of {min(span[1] - span[0], 2)} words",
            f"place {shape} {sentence.mood}",
            f"place {shape} after {before}",
            f"place {shape} before {after}",
            f"place {standing} after {before}",
            f"place {standing} before {after}",
        )
        triggers.append(Trigger(*span, Rule(category, category, leaf("mention", mention)), features))
    return triggers


def _is_implausible(sentence: Sentence, span: tuple[int, int], category: str, standing: str, world: World) -> bool:
    """Whether words that happen to be a name are plainly not used as one."""
    start, end = span
    if category == "town" and world.is_unplaced and sentence.is_long_description:
        return True
    if standing == "small" and sentence.role_before(start) in ("#word", "do", "a"):
        return "," not in sentence.written(start - 1, start + 1)  # "Fahrrad fahren" is not near the village of Fahren.
    if sentence.shape(start, end) != "everyday-lower":
        # The "Tower" of "BT Tower" is not the village.
        joined = start > 0 and sentence.is_capitalised(start - 1) and "," not in sentence.written(start - 1, start + 1)
        return joined and standing == "small"
    if sentence.role(start - 1) in ("a", "an"):
        return True
    if end - start > 1:
        return False
    if category == "town":
        return standing in ("small", "known") or sentence.is_in_a_description(start, end)
    kind = KIND_WORDS.get(sentence.lowers[start])
    return standing != "own" and kind is not None and world.has_kind(kind) and sentence.role(end) != "#kind"


def _outranks(area: NameMatch, other: NameMatch, world: World) -> bool:
    """ "Edinburgh" is the city: it is neither short for the airport nor the name of a gift shop there."""
    if area.how != "name" or not is_area(area.place) or other.place.source == "own":
        return False
    if is_area(other.place):
        return other.how == "part"
    return world.lies_in(other.place, area.place) or (other.how == "part" and world.is_pictured(area.place))


def _standing(place: Place, world: World) -> str:
    """How likely the asker is to mean this place at all."""
    if place.source != "gazetteer":
        return place.source
    if world.is_pictured(place):
        return "pictured"
    if place.kind in ("country", "continent"):
        return "country"
    return "known" if place.kind == "region" or place.population >= WELL_KNOWN_POPULATION else "small"


def _expected_names(sentence: Sentence, others: Sequence[Trigger | Listed]) -> Iterator[tuple[int, int]]:
    """The spans that stand where a name belongs and might be one."""
    starts = {found.end for found in others if any("name" in hole.accepts for hole in found.rule.holes)}
    starts |= {position + 1 for position, word in enumerate(sentence.lowers) if word == "than"}
    if sentence.mood == "asks":
        starts |= {position + 1 for position in range(3) if sentence.role(position) in _LOOKED_AT}
    for start in sorted({start + (sentence.role(start) == "the") for start in starts}):
        end = _end_of_name(sentence, start)
        if end > start and (sentence.mood == "asks" or sentence.shape(start, end) != "everyday-lower"):
            yield start, end


def _end_of_name(sentence: Sentence, start: int) -> int:
    capitals = start < sentence.size and sentence.is_capitalised(start)
    end = start
    for position in range(start, min(start + LONGEST_NAME, sentence.size)):
        role, lower = sentence.roles[position], sentence.lowers[position]
        if position > start and "," in sentence.written(position - 1, position + 1):
            break
        like_the_first = (sentence.is_capitalised(position) or lower[0].isdigit()) if capitals else role == "#word"
        if role == "#kind" or (role == "#word" and not is_everyday(lower)) or (like_the_first and role != "#time"):
            end = position + 1
        elif not (capitals and lower in _INSIDE_A_NAME):
            break
    return end


def _unknown(sentence: Sentence, world: World, span: tuple[int, int]) -> Trigger:
    text = sentence.written(*span)
    shape = f"unknown {sentence.shape(*span)}"
    features = (
        shape,
        f"{shape} {sentence.mood}",
        f"{shape} {'map' if world.has_map else 'no-map'}",
        f"unknown ends {sentence.roles[span[1] - 1]}",
        f"unknown tagged {world.is_tagged(text)}",
        *sentence.surroundings(shape, *span),
    )
    return Trigger(*span, Rule("unknown place", "name", leaf("unknown_place", text)), features)
