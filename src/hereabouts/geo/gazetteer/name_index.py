"""Which places answer to which key, and in what order."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from hereabouts.geo.gazetteer import sources
from hereabouts.geo.gazetteer.towns import WELL_KNOWN_POPULATION
from hereabouts.geo.gazetteer.typos import WELL_KNOWN
from hereabouts.geo.names import MIN_TYPO_KEY, name_key

ALIAS_WEIGHT = 0.05
"""How much a town's size counts for a name that is not its main one. Rome should still lead for "Roma"."""
MIN_AREA_WEIGHT = 100_000
"""An island or a national park is better known than its few inhabitants suggest."""
COUNTRY_WEIGHT = 10
"""Puts Georgia the country before the state, and Luxembourg before its capital."""
SEAT_SHARE = 0.03
"""A town with this share of its region's people comes before the region named after it."""
CITY_SEAT_SHARE = 0.25
"""The same where the town is told apart by "City": "New York" is the city, but "Oklahoma" is the state."""
MAX_NAMESAKES = 64
"""Keeps a look-up quick, and loses the smallest of the few hundred San Josés."""


class Entry(NamedTuple):
    number: int
    kind: str
    name: str
    population: int
    region: str
    names: Collection[str]
    aliases: Collection[str]


def name_rows(entries: Sequence[Entry]) -> Iterator[tuple[str, int, int, bool]]:
    """(key, rank, place, is a main name), in the order of keys."""
    bearers = defaultdict(list)
    for entry in entries:
        for key in _keys(entry):
            bearers[key].append(entry)
    for key in sorted(bearers):
        namesakes = bearers[key]
        if len(namesakes) > 1:
            namesakes = _ranked(key, namesakes)
        for rank, entry in enumerate(namesakes):
            yield key, rank, entry.number, key in entry.names


def spelling_rows(entries: Sequence[Entry]) -> Iterator[tuple[str, int, str]]:
    """(initial, length, keys joined by spaces): the few short lists that a misspelt name is compared with."""
    lists: defaultdict[tuple[str, int], dict[str, None]] = defaultdict(dict)
    for entry in sorted(entries, key=lambda entry: -_weight(entry)):
        well_known = _weight(entry) >= WELL_KNOWN_POPULATION
        for key in _keys(entry) if well_known else entry.names:
            if len(key) >= MIN_TYPO_KEY - 1:
                lists[key[0], len(key)][key] = None
                if well_known and key in entry.names:
                    lists[WELL_KNOWN, len(key)][key] = None
    return ((initial, length, " ".join(keys)) for (initial, length), keys in lists.items())


def _keys(entry: Entry) -> list[str]:
    """Without what is left of such names as "North" and "Five", and without aliases that are ordinary words."""
    keys = [key for key in entry.names if not key.isdigit() and (len(key) > 1 or not key.isascii())]
    ordinary = _ordinary_keys()
    return keys + [key for key in entry.aliases if key and key not in ordinary and key not in entry.names]


@cache
def _ordinary_keys() -> frozenset[str]:
    lines = sources.ORDINARY_WORDS.read_text(encoding="utf-8").splitlines()
    return frozenset(name_key(word) for line in lines if not line.startswith("#") for word in line.split())


def _weight(entry: Entry) -> float:
    if entry.kind == "town":
        return entry.population
    return max(entry.population, MIN_AREA_WEIGHT) * (1 if entry.kind == "region" else COUNTRY_WEIGHT)


def _ranked(key: str, namesakes: list[Entry]) -> list[Entry]:
    weights = {
        each.number: _weight(each) * (1 if key in each.names or each.kind != "town" else ALIAS_WEIGHT)
        for each in namesakes
    }
    for region in (each for each in namesakes if each.kind == "region"):
        for town in (each for each in namesakes if each.kind == "town" and each.region == region.region):
            share = CITY_SEAT_SHARE if town.name.endswith(" City") else SEAT_SHARE
            if town.population >= share * region.population:
                weights[town.number] = town.population
                weights[region.number] = town.population - 1
                break
    return sorted(namesakes, key=lambda each: -weights[each.number])[:MAX_NAMESAKES]
