"""Finds every stretch of a text that could name a time. The question's parser chooses among them, by their cues."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from hereabouts.language.time.chart import Grammar
from hereabouts.language.time.cues import cues_of
from hereabouts.language.time.rules import RULES
from hereabouts.language.time.tokens import Token, tokenise
from hereabouts.language.time.when import When


class TimeMention(NamedTuple):
    """`text[start:end]` could mean `when`."""

    start: int
    end: int
    when: When
    cues: tuple[str, ...]
    """Evidence for and against, such as `kind:month` and `ordinary`; see `cues.py`."""


def find_times(text: str, locale: str | None = None) -> list[TimeMention]:
    """All candidates, overlapping ones too: from left to right, the longer first. `locale` orders day and month."""
    tokens = tokenise(text, locale)
    mentions = []
    furthest = 0
    for first, found in enumerate(_grammar().parse(tokens)):
        if "PHRASE" not in found or _inside_a_word(tokens, text, first):
            continue
        for after, when in sorted(found["PHRASE"].items(), reverse=True):
            if not _inside_a_word(tokens, text, after):
                cues = cues_of(text, tokens, first, after, when, partial=after <= furthest)
                mentions.append(TimeMention(tokens[first].start, tokens[after - 1].end, when, cues))
                furthest = max(furthest, after)
    return mentions


@cache
def _grammar() -> Grammar:
    return Grammar(RULES)


def _inside_a_word(tokens: Sequence[Token], text: str, index: int) -> bool:
    """Whether the token at `index` goes on from the one before it, as the number does in IMG_2019."""
    if not 0 < index < len(tokens) or tokens[index - 1].end != tokens[index].start:
        return False
    at = tokens[index].start
    return text[at - 1 : at + 1].replace("_", "x").isalnum()
