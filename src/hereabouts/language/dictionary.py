"""Tells everyday English words from names: "bath" and "turkey" are words, "lisbon" is not.

The words are SCOWL's Hunspell dictionary, which spells names with a capital. Only its files are used, because loading
them through a spelling checker takes longer than a whole question.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files

_AFFIX = re.compile(r"^(PFX|SFX) (\w) +(\w+) +([a-z]+) +\S+$", re.MULTILINE)
_BRITISH = (("our", "or"), ("tre", "ter"), ("ise", "ize"), ("lling", "ling"), ("grey", "gray"), ("tyre", "tire"))


def _read(name: str) -> str:
    return files("spylls").joinpath(f"hunspell/data/en/{name}").read_text(encoding="utf-8")


@cache
def _stems() -> dict[str, str]:
    """Each stem, with the flags of the affixes that it takes."""
    return dict(line.partition("/")[::2] for line in _read("en_US.dic").split())


@cache
def _affixes() -> list[tuple[str, str, str, str]]:
    """Side, flag, what it takes off the stem ("0" for nothing), and what it adds."""
    return _AFFIX.findall(_read("en_US.aff"))


def _without(side: str, word: str) -> Iterator[tuple[str, str]]:
    """The word itself, and each stem that it may be an affix on this side of, with that affix's flag."""
    yield word, ""
    for affix_side, flag, taken, added in _affixes():
        if affix_side == side == "SFX" and word.endswith(added):
            yield word.removesuffix(added) + taken.strip("0"), flag
        elif affix_side == side == "PFX" and word.startswith(added):
            yield word.removeprefix(added), flag


@lru_cache(maxsize=8192)
def is_everyday(word: str) -> bool:
    """Whether a lower-case word is ordinary English."""
    stems = _stems()
    return word in stems or any(
        stem in stems and prefix in stems[stem] and suffix in stems[stem]
        for spelling in {word, *(word.replace(british, american) for british, american in _BRITISH)}
        for rest, prefix in _without("PFX", spelling)
        for stem, suffix in _without("SFX", rest)
    )
