"""GeoNames' towns, and which of their many other names are worth answering to."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from rapidfuzz.distance import Indel

from hereabouts.geo.gazetteer import sources
from hereabouts.geo.gazetteer.languages import Languages
from hereabouts.geo.names import name_key

WELL_KNOWN_POPULATION = 50_000
"""From this size on, a town keeps its names in every script, and those unlike its own ("Wien" for Vienna)."""
MIN_ALIAS_KEY = 4
"""Shorter other names in Latin letters are nearly all codes and clippings."""
MIN_LIKENESS = 0.5
"""How like its main name a small town's one-word English-looking alias must be. Lower lets in more former names."""

_LAST_LATIN = "\u024f"
_TAIL = re.compile(r"[ -](?:am|an der|im|in der|ob der|bei|upon|on|under|by|sur|en|de la|del)[ -].*| \(.*|/.*")


class Town(NamedTuple):
    geonames_id: int
    name: str
    lat: float
    lon: float
    country: str
    division: str
    """GeoNames' own code for its first-level division, which is seldom the ISO one."""
    population: int
    aliases: tuple[str, ...]
    """Keys."""


def read_towns(languages: dict[str, Languages]) -> list[Town]:
    """Every town, given the languages of each country."""

    def convert(record: dict[str, Any]) -> Any:
        if "geonameid" not in record:
            return list(record.values())
        name, country, population = record["name"], record["countrycode"], record["population"]
        keys = _alias_keys(name, record["alternatenames"], population, languages[country].other_script)
        position = record["latitude"], record["longitude"]
        return Town(record["geonameid"], name, *position, country, record["admin1code"], population, tuple(set(keys)))

    # Converting while parsing keeps the million names that are dropped from ever being in memory together.
    towns: list[Town] = json.loads(sources.towns_file().read_bytes(), object_hook=convert)
    return towns


def _alias_keys(name: str, others: list[str], population: int, other_scripts: bool) -> Iterator[str]:
    well_known = population >= WELL_KNOWN_POPULATION
    if (head := _TAIL.sub("", name)) != name and len(key := name_key(head)) >= MIN_ALIAS_KEY:
        yield key
    for other in others:
        if not other or other == name:
            continue
        if other[0] > _LAST_LATIN:
            if (other_scripts or well_known) and len(other) > 1:
                yield name_key(other)
        # GeoNames writes machine transliterations in lower case, and airport codes in capitals.
        elif other[0].isupper() and not other.isupper() and len(key := name_key(other)) >= MIN_ALIAS_KEY:
            could_be_a_word = other.isascii() and " " not in other
            if well_known or not could_be_a_word or Indel.normalized_similarity(name, other) >= MIN_LIKENESS:
                yield key
