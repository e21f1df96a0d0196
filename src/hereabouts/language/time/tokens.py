"""Cuts text into words, numbers and marks. Dates and clock times written in digits stay whole."""

import re
from collections.abc import Hashable
from typing import NamedTuple

_TOKEN = re.compile(
    r"""
      (?P<meridiem>[ap]\.\s?m\b)
    | (?P<word>[^\W\d_]+(?:['’`][^\W\d_]+)?)
    | (?P<FIGURES>\d{1,4}\s?(?P<mark>[/\\])\s?\d{1,2}\s?(?P=mark)\s?\d{1,4}
        | \d{1,4}(?P<dash>[-.])\d{1,2}(?P=dash)\d{1,4}(?!:\d) | \d{4}:\d\d:\d\d | \d{1,2}\.\s\d{1,2}\.\s\d{4}
        | \d{1,2}/\d{1,2} | \d{1,2}\.\d{1,2}(?=\.(?!\d))
        | (?:^|(?<=day\s)|(?<=\bon\s))\d{1,2}\.\d{1,2}(?!\s?\w))(?!\d)
    | (?P<FACE>\d{1,2}(?:[:h]\d\d(?::\d\d)? | \.\d\d(?=\s?[ap]\.?m\b)))(?!\d)
    | (?P<DECIMAL>\d{1,3}\.\d{1,3})(?!\d)
    | (?P<thousands>\d{1,3}(?:,\d{3})+)(?!\d)
    | (?P<SUFFIXED>\d{1,3})(?:st|nd|rd|th)(?![^\W\d_])
    | (?P<TENS>(?:\d\d)?\d0)['’ ]?s\b
    | (?P<DIGITS>\d{1,8})(?!\d)
    | \d+ | [<>]\s?= | \S
    """,
    re.VERBOSE | re.IGNORECASE,
)
_SAME_MARK = {"–": "-", "—": "-", "‑": "-", "−": "-", "’": "'", "‘": "'", "`": "'", "&": "and"}
_SHORTENED = re.compile(
    r"jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|mon|tues?|wed|thu|thurs?|fri|sat|sun|st|[ap]m|\d\d?|jr|approx"
)
"""A full stop after one of these does not end the sentence."""

_MONTH_FIRST_REGIONS = frozenset({"US", "PH", "PR", "GU", "AS", "VI", "MP", "FM", "MH"})
_YEAR_FIRST_LANGUAGES = frozenset({"zh", "ja", "ko", "hu", "lt", "mn", "fa"})
"""These write the year first, and so the month before the day."""


class Figures(NamedTuple):
    """A date in digits, such as 3/4/2020 or 24.12."""

    written: str
    fields: tuple[str, ...]
    day_first: bool
    """The reading to prefer when there are two."""


class Token(NamedTuple):
    start: int
    end: int
    symbol: str
    """What a rule's pattern calls it: a word in lower case and without "'s", a mark, or a class such as `DIGITS`."""
    value: Hashable = None


def tokenise(text: str, locale: str | None) -> list[Token]:
    tokens: list[Token] = []
    previous = ""
    for match in _TOKEN.finditer(text):
        group, written = match.lastgroup, match[0].lower()
        value: Hashable = None
        if group == "word":
            symbol = written if written.isalpha() else re.sub(r"['’`]s$|['’`]", "", written)
        elif group == "meridiem":
            symbol = written = f"{written[0]}m"
        elif group == "FIGURES":
            symbol, value = group, Figures(written, tuple(re.findall(r"\d+", written)), writes_day_first(locale))
        elif group is not None and group.isupper():
            symbol, value = group, int(match[group]) if group == "SUFFIXED" else match[group]
        else:
            symbol = _SAME_MARK.get(written, written).replace(" ", "")
        joins = previous.isalpha() and text[match.end() : match.end() + 1].isdigit()
        if symbol != "." or not (joins or _SHORTENED.fullmatch(previous)):
            tokens.append(Token(match.start(), match.end(), symbol, value))
        previous = written
    return tokens


def writes_day_first(locale: str | None) -> bool:
    """Whether 3/4 is 3 April in a locale such as `en_GB.UTF-8` or `de-DE`. Without one, the month comes first."""
    language, *rest = re.split(r"[-_]", re.split(r"[.@]", locale or "C")[0])
    language, region = language.lower(), rest[-1].upper() if rest else ""
    if language in ("c", "posix") or (language == "en" and region in ("", "CA")):
        return False
    return region not in _MONTH_FIRST_REGIONS and language not in _YEAR_FIRST_LANGUAGES
