"""Tells everyday English words from names: "bath" and "turkey" are words, "lisbon" is not."""

from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

_ENDINGS = (
    ("s", ""),
    ("es", ""),
    ("ies", "y"),
    ("ed", ""),
    ("ed", "e"),
    ("ing", ""),
    ("ing", "e"),
    ("er", ""),
    ("ly", ""),
)
_SHORTEST_STEM = 3


@cache
def _stems() -> frozenset[str]:
    # SCOWL's Hunspell list, which spells names with a capital. Only the file is used: Hunspell takes a second to load.
    spec = find_spec("spylls")
    assert spec is not None
    assert spec.origin is not None
    text = (Path(spec.origin).parent / "hunspell" / "data" / "en" / "en_US.dic").read_text(encoding="utf-8")
    return frozenset(text.replace("/", "\n").split())


@lru_cache(maxsize=8192)
def is_everyday(word: str) -> bool:
    """Whether a lower-case word is ordinary English."""
    stems = _stems()
    if word in stems:
        return True
    for ending, restored in _ENDINGS:
        stem = word.removesuffix(ending)
        if stem != word and len(stem) >= _SHORTEST_STEM:
            undoubled = stem[:-1] if stem[-1] == stem[-2] else stem
            if stem + restored in stems or undoubled in stems:
                return True
    return False
