"""A question cut into words, with the plain facts about each that features are made of."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from hereabouts.core.errors import UsageError
from hereabouts.geo.names import name_key
from hereabouts.language.dictionary import is_everyday
from hereabouts.language.lexicon import Lexicon

LONGEST_QUESTION = 1000
"""In characters: about three times the longest description in the Lifelog Search Challenge."""

LONG_DESCRIPTION = 7
"""In words. Searches are mostly shorter, and captions longer."""

_LETTERS = r"[^\s.,;:!?¿¡()\[\]\"“”„«»‘’'`/–—-]+"
_WORD = re.compile(rf"{_LETTERS}(?:(?:[.'’]|(?<=\d),(?=\d)){_LETTERS})*")
_APOSTROPHES = str.maketrans("", "", "'’")

EDGE = "|"
"""Stands for the word before the first and after the last."""


@dataclass(frozen=True, slots=True)
class Word:
    """One word, at characters `start` to `end` of the question."""

    text: str
    start: int
    end: int
    lower: str
    """In lower case, without apostrophes."""


def check_length(question: str) -> None:
    """Refuses a question that is past the limit."""
    if len(question) > LONGEST_QUESTION:
        raise UsageError(f"The question has {len(question):,} characters: shorten it to {LONGEST_QUESTION:,} or fewer.")


class Sentence:
    """The words of one question. Positions count words, and spans are half-open."""

    def __init__(self, text: str, lexicon: Lexicon) -> None:
        check_length(text)
        self.text = text
        self.lexicon = lexicon
        self.words = [
            Word(found[0], found.start(), found.end(), found[0].lower().translate(_APOSTROPHES))
            for found in _WORD.finditer(text)
        ]
        self.lowers = [word.lower for word in self.words]
        self.size = len(self.words)
        self.roles = [self._role(lower) for lower in self.lowers]
        """What features call each word: a function word by itself, any other by a class that starts with `#`."""
        # In ALL CAPS or Title Case, a capital says nothing.
        self._capitals_tell = self.size < 4 or not all(
            word.text[0].isupper() or word.text[0].isdigit() for word in self.words
        )

    def _role(self, lower: str) -> str:
        lexicon = self.lexicon
        return lower if lower in lexicon.fillers or lower in lexicon.articles or lower in lexicon.openers else "#word"

    def mark(self, start: int, end: int, role: str) -> None:
        """Gives a class to the words of a span that have none yet."""
        for position in range(start, end):
            if self.roles[position] == "#word":
                self.roles[position] = role

    @cached_property
    def keys(self) -> list[str]:
        """Each word's key as part of a name."""
        return [name_key(word.text) for word in self.words]

    @cached_property
    def mood(self) -> str:
        """`asks` for a question or request, else `tells`."""
        return "asks" if self.size > 1 and (self.lowers[0] in self.lexicon.asking or "?" in self.text) else "tells"

    @property
    def is_long_description(self) -> bool:
        """Whether it reads as a whole sentence about a scene."""
        return self.mood == "tells" and self.size > LONG_DESCRIPTION

    @property
    def is_about_pictures(self) -> bool:
        """Whether it speaks of photos, of seeing, or of the asker's past, as a question for the map does not."""
        return "#photos" in self.roles or "#time" in self.roles or not self.lexicon.recalling.isdisjoint(self.lowers)

    def role(self, position: int) -> str:
        """The role of the word at a position, which may lie outside the sentence."""
        return self.roles[position] if 0 <= position < self.size else EDGE

    def role_before(self, start: int) -> str:
        """The role of the word before a span, looking past "the"."""
        return self.role(start - 2 if self.role(start - 1) == "the" else start - 1)

    def is_function_word(self, position: int) -> bool:
        """Whether leaving this word out loses nothing."""
        return self.roles[position][0] != "#"

    def written(self, start: int, end: int) -> str:
        """A span as it was written."""
        return self.text[self.words[start].start : self.words[end - 1].end]

    def span_of(self, first_character: int, last_character: int) -> tuple[int, int] | None:
        """The words that lie in a range of characters, unless the range cuts through one."""
        touched = [i for i, word in enumerate(self.words) if word.start < last_character and word.end > first_character]
        if (
            not touched
            or self.words[touched[0]].start < first_character
            or self.words[touched[-1]].end > last_character
        ):
            return None
        return touched[0], touched[-1] + 1

    def is_capitalised(self, position: int) -> bool:
        """Whether the word has a capital that the start of a sentence does not explain."""
        word = self.words[position]
        opens = position == 0 or self.text[self.words[position - 1].end : word.start].strip() in (".", "?", "!")
        return self._capitals_tell and word.lower != "i" and word.text[opens:] != word.text[opens:].lower()

    def proper_names(self) -> Iterator[tuple[int, int]]:
        """The runs of capitalised words that are not all everyday ones, nor a time."""
        for capitalised, run in groupby(
            range(self.size), lambda at: self.is_capitalised(at) and self.roles[at] != "#time"
        ):
            positions = list(run)
            start, end = positions[0], positions[-1] + 1
            if capitalised and self.shape(start, end) == "rare-capitals":
                yield start, end

    def shape(self, start: int, end: int) -> str:
        """How much a span looks like a name: are its words everyday ones, and has it capitals?"""
        everyday = all(is_everyday(lower) for lower in self.lowers[start:end])
        capitals = any(self.is_capitalised(position) for position in range(start, end))
        return f"{'everyday' if everyday else 'rare'}-{'capitals' if capitals else 'lower'}"

    def is_in_a_description(self, start: int, end: int) -> bool:
        """Whether a span is one word among others of a noun phrase: "turkey dinner", "a red rose"."""
        return self.role(start - 1) in ("a", "an", "#word") or self.role(end) in ("#word", "#kind")

    def surroundings(self, name: str, start: int, end: int) -> tuple[str, str]:
        """Features for the words on either side of a span."""
        return f"{name} after {self.role_before(start)}", f"{name} before {self.role(end)}"
