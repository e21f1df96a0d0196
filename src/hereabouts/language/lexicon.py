"""Reads `lexicon.toml`: which phrases trigger which rules."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

from hereabouts.language.grammar import Grammar, Rule, read_rule

_CHOICE = re.compile(r"[(\[]([^()\[\]]*)([)\]])")  # An innermost one.


@dataclass(frozen=True, slots=True)
class Lexicon:
    """The grammar and its words."""

    grammar: Grammar
    entries: Mapping[str, tuple[Rule, ...]]
    """By lower-case phrase. A phrase that only begins longer ones is there too, with no rules."""
    relations: tuple[Rule, ...]
    """What a word that the lexicon lacks may be guessed to mean."""
    fillers: frozenset[str]
    openers: frozenset[str]
    articles: frozenset[str]
    asking: frozenset[str]
    photographing: frozenset[str]
    recalling: frozenset[str]
    stock_folders: frozenset[str]
    landmarks: frozenset[str]

    def basic(self) -> "Lexicon":
        """This lexicon without its words for relations, which must then be learned."""
        entries = {
            phrase: tuple(rule for rule in rules if rule not in self.relations)
            for phrase, rules in self.entries.items()
        }
        return replace(self, entries=entries)


def expand(pattern: str) -> Iterator[str]:
    """Every phrase that a pattern such as `[to] (the|my) left` stands for."""
    if (choice := _CHOICE.search(pattern)) is None:
        yield " ".join(pattern.split())
        return
    for option in choice[1].split("|") + [""] * (choice[2] == "]"):
        yield from expand(pattern[: choice.start()] + option + pattern[choice.end() :])


@cache
def lexicon() -> Lexicon:
    """The lexicon that ships with the package."""
    data = tomllib.loads(files(__package__).joinpath("lexicon.toml").read_text(encoding="utf-8"))
    words = data["relations"] | data["words"]
    for degrees, point in data["points"].items():
        for line, patterns in data["compass"].items():
            rule = line.format(degrees=degrees, opposite=(int(degrees) + 180) % 360)
            words.setdefault(rule, []).extend(pattern.format(point=point) for pattern in patterns)

    made = {line.split()[0] for line in (*words, *data["traces"])} | {"distance", "number"}
    categories = {name: frozenset([name]) for name in made}
    for group, members in data["groups"].items():
        categories[group] = frozenset().union(*(categories[member] for member in members))

    rules = {line: read_rule(line, categories) for line in words}
    entries: dict[str, tuple[Rule, ...]] = {}
    for line, patterns in words.items():
        for phrase in dict.fromkeys(phrase for pattern in patterns for phrase in expand(pattern)):
            entries[phrase] = (*entries.get(phrase, ()), rules[line])
            while (phrase := phrase.rpartition(" ")[0]) and phrase not in entries:
                entries[phrase] = ()
    return Lexicon(
        Grammar(
            traces=tuple(read_rule(line, categories) for line in data["traces"]),
            roots=frozenset().union(*(categories[name] for name in data["roots"])),
        ),
        entries,
        relations=tuple(rules[line] for line in data["relations"]),
        **{name: frozenset(listed.split()) for name, listed in data["lists"].items()},
    )
