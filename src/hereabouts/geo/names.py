"""Names as people type and say them.

Two spellings name the same thing when their keys are equal. A key is made word by word, so the key of a phrase is
the concatenation of its words' keys, and a parser can build the key of every n-gram from the keys of its tokens.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

from hereabouts.geo import spellings

# Combining marks that people leave out: Latin, Greek and Cyrillic accents, Hebrew points and Arabic vowels. The marks
# of other scripts (Devanagari vowels, kana voicing) tell words apart and stay.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0640\u064b-\u065f\u0670]")
_WORD = re.compile(
    "(?:[^\\W_]|[\u0900-\u0963\u0966-\u0dff\u0e01-\u0eff\u0f71-\u0fbc\u102b-\u103e\u17b6-\u17d3\u3099\u309a])+"
)
_ASCII_WORD = re.compile("[a-z0-9]+")
_TWO_LETTER_VOWEL = re.compile("(?<=[aou])e+")
_BRACKETED = re.compile(r"[(\[]([^)\]]*)[)\]]")
_PART_BREAK = re.compile(r"[()\[\],;:/|]|\s[-–—@]\s")
_ENDINGS = tuple(spellings.ENDINGS)
_DIGITS = re.compile(r"\d+")

MIN_SHORT_KEY = 3
"""Shorter keys would let "A" or "St" name a place."""
MIN_TYPO_KEY = 4
"""In a shorter name, one wrong letter nearly always makes another word."""
TWO_TYPOS_KEY = 9
"""From this length on, two wrong letters are forgiven."""


def name_key(text: str) -> str:
    """The text with case, accents, punctuation, spacing, "the" and the usual abbreviations folded away."""
    return "".join(word_keys(text))


def word_keys(text: str) -> list[str]:
    """The key of each word of the text. A word that people leave out, such as "the", has none."""
    return [key for word in _words(text) if (key := _word_key(word))]


def short_keys(name: str) -> list[str]:
    """The keys of the shortened names that people use for a place, without the key of the name itself.

    "All Souls Church" gives "All Souls", "Universität Mensa" gives "Mensa", and "Max-Planck-Institut für Informatik
    (E1 4)" gives "E1 4", "Max-Planck-Institut", "Informatik", "MPII" and "MPI".
    """
    keys: list[str] = []
    for part in dict.fromkeys((_BRACKETED.sub(" ", name), *_PART_BREAK.split(name))):
        for words in _shortenings(word_keys(part)):
            if any(word not in _GENERIC and word not in _JOINING for word in words):
                keys.append("".join(words))
        keys.extend(_initials(part))
    whole = name_key(name)
    return [key for key in dict.fromkeys(keys) if key != whole and _is_distinctive(key)]


def typos_allowed(key: str) -> int:
    """How many wrong, missing, extra or swapped letters a name with this key may be typed with."""
    return 0 if len(key) < MIN_TYPO_KEY else 1 if len(key) < TWO_TYPOS_KEY else 2


def is_typo(typed_key: str, key: str) -> bool:
    """Whether the first key may be a slip for the second. Numbers must agree: "gate 13" is not "gate 18"."""
    from rapidfuzz.distance import OSA

    allowed = typos_allowed(typed_key)
    close = any(OSA.distance(typed_key, form, score_cutoff=allowed) <= allowed for form in _spelt_out(key))
    return close and _DIGITS.findall(typed_key) == _DIGITS.findall(key)


def closest(text: str, candidates: Iterable[str], limit: int = 5) -> list[str]:
    """The names that the text is a small typo of, nearest first, then in the order given."""
    typed = name_key(text)
    return [name for name in nearest_names(text, candidates, limit=None) if is_typo(typed, name_key(name))][:limit]


def nearest_names(text: str, candidates: Iterable[str], limit: int | None = 5) -> list[str]:
    """The candidates to offer for an unknown name: those with at least half its letters in place, nearest first."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    typed = name_key(text)
    names = list(dict.fromkeys(candidates))
    keys = [name_key(name) for name in names]
    found = process.extract(typed, keys, scorer=OSA.distance, score_cutoff=len(typed) // 2, limit=limit)
    return [names[index] for _, _, index in found] if typed else []


def _spelt_out(key: str) -> Iterator[str]:
    """The key, then with a word at either end written in full, because a misspelt "Stret" is not folded to "st"."""
    yield key
    for word, short in _LONG_WORDS:
        if key.endswith(short):
            yield key.removesuffix(short) + word
        if key.startswith(short):
            yield word + key.removeprefix(short)


def _words(text: str) -> list[str]:
    if text.isascii():
        return _ASCII_WORD.findall(text.lower().replace("'", "").replace("`", ""))
    # Apostrophes go first: NFKD would turn the acute accent that some keyboards give for one into a space.
    plain = unicodedata.normalize("NFKD", text.translate(spellings.APOSTROPHES)).casefold()
    plain = _ACCENTS.sub("", plain).translate(spellings.LETTERS)
    return _WORD.findall(plain)


@lru_cache(maxsize=4096)
def _word_key(word: str) -> str:
    if word in spellings.WORDS:
        return spellings.WORDS[word]
    if word.endswith(_ENDINGS):
        ending = next(filter(word.endswith, _ENDINGS))
        word = word.removesuffix(ending) + spellings.ENDINGS[ending]
    # "München" is typed as "Munchen" and as "Muenchen".
    return _TWO_LETTER_VOWEL.sub("", word)


_LONG_WORDS = [
    (word, short)
    for word, short in (spellings.WORDS | spellings.ENDINGS).items()
    if len(short) > 1 and len(word) > MIN_TYPO_KEY and short.isalpha() and word != short
]
_GENERIC = frozenset(map(name_key, spellings.GENERIC_WORDS.split()))
_JOINING = frozenset(map(name_key, spellings.JOINING_WORDS.split()))
_LOCATING = frozenset(map(name_key, spellings.LOCATING_WORDS.split()))
_STREETS = frozenset(map(name_key, spellings.STREET_WORDS.split()))


def _shortenings(words: list[str]) -> list[list[str]]:
    """The words themselves, either side of a joining word, and each of those without its generic ends."""
    phrases = [words]
    for index, word in enumerate(words):
        if word in _JOINING and index:
            # "Cafe am Dom" is not called "Dom".
            phrases += [words[:index]] if word in _LOCATING else [words[:index], words[index + 1 :]]
            break
    shortenings = []
    for phrase in phrases:
        start, end = 0, len(phrase)
        shortenings.append(phrase)
        # Nobody calls Oxford Street "Oxford", so a street keeps its last word.
        while end > start and phrase[end - 1] in _GENERIC and phrase[end - 1] not in _STREETS:
            end -= 1
            shortenings.append(phrase[:end])
        while start < end and (phrase[start] in _GENERIC or phrase[start] in _JOINING):
            start += 1
            if not _LOCATING.isdisjoint(phrase[start - 1 : start + 1]):
                break
            shortenings += [phrase[start:], phrase[start:end]]
    return shortenings


def _initials(part: str) -> list[str]:
    """The initials of the whole, and of what stands before its first joining word."""
    words = [word for word in _words(part) if _word_key(word)]
    if not all(word.isalpha() for word in words) or (words and _word_key(words[-1]) in _STREETS):
        return []
    joints = [index for index, word in enumerate(words) if _word_key(word) in _JOINING]
    phrases = [words, words[: joints[0]]] if joints else [words]
    initials = ["".join(word[0] for word in phrase if _word_key(word) not in _JOINING) for phrase in phrases]
    return [name_key(letters) for letters in initials if len(letters) >= MIN_SHORT_KEY]


def _is_distinctive(key: str) -> bool:
    """Long enough, or a label such as "B2", or written in a script where one or two signs make a word."""
    if key.isdigit():
        return False
    return len(key) >= MIN_SHORT_KEY or (len(key) == 2 and (key[1].isdigit() or key[0] >= "\u3040"))
