"""Reads `kinds.txt`, whose head describes its columns."""

from pathlib import Path
from typing import NamedTuple


class Rule(NamedTuple):
    """A key with any of some values and, for some kinds, a second key that must hold too."""

    key: str
    values: tuple[str, ...]
    also_key: str
    also_values: frozenset[str]

    def spelt_out(self) -> list[str]:
        seconds = [f"&{self.also_key}={value}" for value in sorted(self.also_values)] if self.also_key else [""]
        return [f"{self.key}={value}{second}" for value in self.values for second in seconds]


class Kind(NamedTuple):
    """One line of the table."""

    name: str
    tags: str
    words: tuple[str, ...]
    broader: tuple[str, ...]
    height_m: float | None
    solid: bool
    housed: bool

    def rules(self) -> list[Rule]:
        """Parsed on demand, because asking a question needs only the words."""
        rules = []
        for alternative in self.tags.split():
            first, _, second = alternative.partition("&")
            key, _, values = first.partition("=")
            also_key, _, also_values = second.partition("=")
            rules.append(Rule(key, tuple(values.split(",")), also_key, frozenset(also_values.split(","))))
        return rules


def _items(column: str) -> tuple[str, ...]:
    return tuple(column.split(", ")) if column else ()


def _read(text: str) -> dict[str, Kind]:
    kinds = {}
    section: tuple[str, ...] = ()
    for line in text.splitlines():
        if line.startswith("["):
            section = _items(line.strip("[]"))
        elif line and not line.startswith("#"):
            name, tags, words, broader, build, *_ = map(str.strip, (line + "||||").split("|"))
            height, _space, flag = build.partition(" ")
            height_m = float(height) if height else None
            kinds[name] = Kind(
                name, tags, _items(words), _items(broader) + section, height_m, flag == "solid", flag == "housed"
            )
    return kinds


KINDS = _read(Path(__file__).with_name("kinds.txt").read_text(encoding="utf-8"))
