"""Triggers for what a picture looks like. Any words may describe one, and reach the picture model as written."""

import re
from collections.abc import Sequence

from hereabouts.core.form import Form, leaf, node
from hereabouts.geo.names import name_key
from hereabouts.language.grammar import Rule, Trigger
from hereabouts.language.sentence import Sentence
from hereabouts.language.world import World

MOST_INNER_TRIGGERS = 6
"""A description in mid-question reaches past at most this many other triggers, so long questions stay cheap."""

_QUOTED = re.compile(r'"[^"]+"|“[^”]+”')
_COUNTING = frozenset(
    ("one", "two", "three", "four", "five", "ten", "twenty", "second", "third", "few", "times", "days")
)
_LENGTHS = ("1", "2", "3-4", "3-4", "5-7", "5-7", "5-7", "8+")


def quoted(sentence: Sentence) -> list[Trigger]:
    """Words in quotation marks describe the picture, whatever else they might mean."""
    spans = [span for found in _QUOTED.finditer(sentence.text) if (span := sentence.span_of(*found.span()))]
    for start, end in spans:
        sentence.roles[start:end] = ["#quoted"] * (end - start)
    return [Trigger(*span, Rule("quoted", "look", leaf("looks_like", sentence.written(*span)))) for span in spans]


def find(sentence: Sentence, world: World, others: Sequence[Trigger], quotes: Sequence[Trigger]) -> list[Trigger]:
    """The stretches between other triggers, and across them, without the function words at either end."""
    starts = sorted({_first_word(sentence, start) for start in (0, *(other.end for other in others))})
    starts = [
        start for start in starts if (sentence.role(start), sentence.role(start + 1)) != ("#photos", "of")
    ] or starts
    ends = sorted({_last_word(sentence, end) for end in (sentence.size, *(other.start for other in others))})
    telling = [_describes(sentence, position) for position in range(sentence.size)]
    ends = [end for end in ends if not _ends_in_a_relation(sentence, end)]
    triggers = []
    for start in starts:
        later = [end for end in ends if end > start and any(telling[start:end])]
        for end in later if start == starts[0] else {*later[:MOST_INNER_TRIGGERS], *later[-1:]}:
            whole = start == 0 and end == ends[-1] and sentence.mood == "tells"
            if not any(quote.start < edge < quote.end for quote in quotes for edge in (start, end)):
                triggers.append(_description(sentence, world, start, sentence.size if whole else end))
    return triggers


def _describes(sentence: Sentence, position: int) -> bool:
    """A description needs one such word. Nothing looks like "5", "near here" or "in Rome"."""
    word = sentence.lowers[position]
    counts = (word.isdigit() and len(word) < 3) or word in _COUNTING or sentence.roles[position] == "#distance"
    named = sentence.roles[position] == "#name" and _follows_a_relation(sentence, position)
    return not (counts or named or sentence.roles[position] == "#listed" or sentence.is_function_word(position))


def _follows_a_relation(sentence: Sentence, position: int) -> bool:
    while sentence.role(position - 1) == "#name":
        position -= 1
    return sentence.role_before(position) in ("#listed", "in", "at", "from")


def _ends_in_a_relation(sentence: Sentence, end: int) -> bool:
    """ "Cranes behind" is no description when "the library" comes next."""
    following = sentence.role(end + (sentence.role(end) in sentence.lexicon.articles))
    return sentence.role(end - 1) == "#listed" and following in ("#kind", "#name")


def _first_word(sentence: Sentence, start: int) -> int:
    first = start
    while first < sentence.size and sentence.is_function_word(first):
        first += 1
    return first - 1 if first > start and sentence.roles[first - 1] in sentence.lexicon.articles else first


def _last_word(sentence: Sentence, end: int) -> int:
    lexicon = sentence.lexicon
    while end:
        if sentence.lowers[max(end - 2, 0) : end] in (["look", "like"], ["looks", "like"], ["looked", "like"]):
            end -= 2
        elif sentence.roles[end - 1] in lexicon.fillers or sentence.roles[end - 1] in lexicon.articles:
            end -= 1
        elif end > 1 and sentence.roles[end - 1] in lexicon.openers and sentence.roles[end - 2] in ("i", "we", "you"):
            end -= 2
        else:
            break
    return end


def _folder(text: str, world: World) -> str | None:
    """ "Wedding" finds what looks like one, and what is in the folder of that name."""
    folder = world.folders.get(name_key(text))
    return folder if folder and len(folder.split()) == len(text.split()) else None


def _description(sentence: Sentence, world: World, start: int, end: int) -> Trigger:
    whole = start == 0 and end == sentence.size
    text = sentence.text.strip() if whole else sentence.written(start, end)
    form: Form = leaf("looks_like", text)
    if text.lower() not in sentence.lexicon.stock_folders and (folder := _folder(text, world)):
        form = node("or", form, leaf("in_folder", folder))
    length = _LENGTHS[min(end - start, len(_LENGTHS)) - 1]
    first = start + (sentence.roles[start] in sentence.lexicon.articles)
    mood = sentence.mood
    features = (
        f"look {mood} {'whole' if whole else 'part'}",
        f"look {mood} of {length} words",
        f"look {mood} starts {sentence.roles[first]}",
        f"look {mood} ends {sentence.roles[end - 1]}",
        f"look {mood} after {sentence.role(start - 1)}",
        f"look before {sentence.role(end)}",
        f"look {mood}, {'a kind' if '#kind' in sentence.roles else 'no kind'}, photos {'#photos' in sentence.roles}",
        f"look opening {sentence.roles[0]}",
    )
    # A long description is more often a whole sentence about a picture than a thing to be placed somewhere.
    return Trigger(start, end, Rule("long look" if end - start > 4 else "look", "look", form), features)
