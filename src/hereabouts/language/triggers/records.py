"""Triggers for what the library itself has a name for: people, folders, files and keywords."""

import re
from collections.abc import Iterator

from hereabouts.core.form import leaf
from hereabouts.geo.names import name_key
from hereabouts.language.dictionary import is_everyday
from hereabouts.language.grammar import Rule, Trigger
from hereabouts.language.sentence import Sentence
from hereabouts.language.world import World

_LONGEST_NAME = 5
_ENDINGS = "jpe?g|png|webp|hei[cf]|avif|tiff?|gif|dng|cr[23]|nef|arw|raf|orf|rw2|mp4|mov|mkv|webm|avi|mts"
_FILE = re.compile(
    rf"[\w-]+(?:\.[\w-]+)*\.(?:{_ENDINGS})\b|\b(?:img|dsc[fn]?|pxl|vid|dji|gopr|gx|mvi)[_-]?\d{{3,}}[\w-]*",
    re.IGNORECASE,
)
_POSSESSIVE = re.compile(r"['’]s$")
_FIELDS = {
    **dict.fromkeys(("folder", "directory", "album"), "in_folder"),
    **dict.fromkeys(("file", "files", "filename", "named", "called"), "file_named"),
    **dict.fromkeys(("tag", "tagged", "keyword", "caption", "captioned"), "tagged"),
}
_LINKS = ("named", "called", "name", "with", "as")


def find(sentence: Sentence, world: World) -> list[Trigger]:
    """Every span that may name a person, a folder, a file or a keyword."""
    return [*_files(sentence), *_fields(sentence, world), *_known(sentence, world), *_strangers(sentence, world)]


def _condition(predicate: str, words: str, label: str | None = None) -> Rule:
    return Rule(label or predicate, "cond", leaf(predicate, words))


def _files(sentence: Sentence) -> Iterator[Trigger]:
    for found in _FILE.finditer(sentence.text):
        if span := sentence.span_of(*found.span()):
            start = span[0]
            while start and _FIELDS.get(sentence.lowers[start - 1]) == "file_named":
                start -= 1
            sentence.mark(start, span[1], "#name")
            yield Trigger(start, span[1], _condition("file_named", found[0], "file"))


def _fields(sentence: Sentence, world: World) -> Iterator[Trigger]:
    """A field and its words: "folder Holidays", "the Holidays folder", "tagged work", "files named scan"."""
    for position, word in enumerate(sentence.lowers):
        if (predicate := _FIELDS.get(word)) is None:
            continue
        if word in _LINKS and sentence.role(position - 1) != "#photos":
            continue  # "Photos named scan", but not "a dog named Rex".
        after = position + 1 + (position + 1 < sentence.size and sentence.lowers[position + 1] in _LINKS)
        spans = [(after, end, position, end) for end in range(after + 1, min(after + _LONGEST_NAME, sentence.size) + 1)]
        if predicate == "in_folder":
            spans += [
                (start, position, start, position + 1) for start in range(max(position - _LONGEST_NAME, 0), position)
            ]
        spans = [span for span in spans if sentence.keys[span[0]]]
        known = [span for span in spans if _is_known(predicate, sentence.written(*span[:2]), world)]
        plain = [
            span
            for span in spans
            if all(role in ("#word", "#time", "#photos") for role in sentence.roles[span[0] : span[1]])
        ]
        for first, last, start, end in known or plain:
            sentence.mark(position, position + 1, "#field" if known else "#word")
            features = (
                f"{predicate} {word} {'first' if start < first else 'last'}",
                f"{predicate} known {bool(known)}",
                f"{word} after {sentence.role(start - 1)}",
                *sentence.surroundings(predicate, start, end),
            )
            yield Trigger(start, end, _condition(predicate, sentence.written(first, last)), features)


def _is_known(predicate: str, text: str, world: World) -> bool:
    return (
        name_key(text) in world.folders if predicate == "in_folder" else predicate == "tagged" and world.is_tagged(text)
    )


def _known(sentence: Sentence, world: World) -> Iterator[Trigger]:
    """The bare name of a person or a folder."""
    if not (world.people or world.folders):
        return
    for start in range(sentence.size):
        for end in range(start + 1, min(start + _LONGEST_NAME, sentence.size) + 1):
            if not (sentence.keys[start] and sentence.keys[end - 1]):
                continue
            stem = "".join(sentence.keys[start : end - 1])
            key = stem + sentence.keys[end - 1]
            person = world.people.get(key) or world.people.get(
                stem + name_key(_POSSESSIVE.sub("", sentence.words[end - 1].text))
            )
            for label, predicate, name in (
                ("person", "with_person", person),
                ("folder", "in_folder", world.folders.get(key)),
            ):
                if name and (label == "person" or _is_own_folder(sentence, start, end)):
                    shape = f"{label} {sentence.shape(start, end)}"
                    common = shape.endswith("everyday-lower") and sentence.words[start].text.islower()
                    if common and sentence.is_in_a_description(start, end):
                        continue
                    features = (
                        shape,
                        f"{label} of {min(end - start, 2)} words",
                        *sentence.surroundings(shape, start, end),
                    )
                    yield Trigger(start, end, _condition(predicate, name, label), features)


def _is_own_folder(sentence: Sentence, start: int, end: int) -> bool:
    """A folder called "2019" or "Camera" must not take those words from the rest of the question."""
    stock = sentence.written(start, end).lower() in sentence.lexicon.stock_folders
    return "#word" in sentence.roles[start:end] and not stock


def _strangers(sentence: Sentence, world: World) -> Iterator[Trigger]:
    """ "With Anna", where no picture is known to hold an Anna."""
    for start in range(1, sentence.size):
        if sentence.lowers[start - 1] not in ("with", "without", "and") or sentence.roles[start] != "#word":
            continue
        end = start
        while end < sentence.size and sentence.is_capitalised(end) and sentence.roles[end] == "#word":
            end += 1
        if end == start or sentence.keys[start] in world.people or world.is_tagged(sentence.written(start, end)):
            continue
        shape = f"stranger {'everyday' if is_everyday(sentence.lowers[start]) else 'rare'}"
        yield Trigger(
            start,
            end,
            _condition("unknown_name", sentence.written(start, end)),
            (shape, *sentence.surroundings("stranger", start, end)),
        )
