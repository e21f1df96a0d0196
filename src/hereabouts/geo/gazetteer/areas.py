"""Everything in the gazetteer that is larger than a town: regions, countries, continents and looser areas."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from hereabouts.geo.gazetteer.additions import Addition
from hereabouts.geo.gazetteer.sphere import chords_m, middle, unit_vectors
from hereabouts.geo.gazetteer.subdivisions import Subdivision
from hereabouts.geo.gazetteer.towns import Town
from hereabouts.geo.names import name_key

COUNTY_NEIGHBOURS = 6
COUNTY_REACH = 0.6
"""A county's radius, as a share of the mean distance to its neighbours' middles. More finds more, and more wrongly."""
MIN_SEAT_POPULATION = 10_000
"""A county named after a town this large is left out, because the name means the town."""

_SOUTH_POLE = (-90.0, 0.0)


@dataclass(frozen=True, slots=True)
class Area:
    code: str
    kind: str
    name: str
    names: frozenset[str]
    """Keys."""
    aliases: frozenset[str]
    members: tuple[str, ...]
    """The codes of the countries and regions that make it up; its own, if it is one."""
    above: str | None = None
    """The code of the area that its address names."""
    lat: float = 0.0
    lon: float = 0.0
    radius_m: float = 0.0
    """If not zero, only this circle of its members belongs to it."""
    population: int = 0


def make_areas(
    countries: Mapping[str, Mapping[str, Any]],
    subdivisions: Mapping[str, Sequence[Subdivision]],
    additions: Mapping[str, Addition],
    towns_in: Mapping[str, Sequence[Town]],
) -> list[Area]:
    """All areas, given the towns of each country and region by its code."""
    areas = [_country(code, record, towns_in) for code, record in countries.items() if code in towns_in or code == "AQ"]
    for members in subdivisions.values():
        areas += _regions(members, towns_in)
    by_code = {area.code: area for area in areas}
    for code, addition in additions.items():
        if code not in by_code and (addition.members or code in towns_in):
            by_code[code] = _new_area(addition, countries, towns_in)
        if code in by_code:
            by_code[code] = _with_names(by_code[code], addition)
    return list(by_code.values())


def _country(code: str, record: Mapping[str, Any], towns_in: Mapping[str, Sequence[Town]]) -> Area:
    name = record["name"].strip().removeprefix("The ")
    area = Area(code, "country", name, frozenset({name_key(name)}), frozenset(), (code,))
    return replace(_located(area, towns_in), population=record["population"])


def _regions(subdivisions: Sequence[Subdivision], towns_in: Mapping[str, Sequence[Town]]) -> Iterator[Area]:
    """One country's regions that have towns, the groups of those above them, and the counties below them."""
    children = defaultdict(list)
    for subdivision in subdivisions:
        children[subdivision.parent].append(subdivision)
    for each in subdivisions:
        own = [each.code] if each.code in towns_in else [child.code for child in children[each.code]]
        if members := tuple(code for code in own if code in towns_in):
            yield _located(
                Area(each.code, "region", each.name, each.names, each.aliases, members, each.code[:2]), towns_in
            )
        if each.code in towns_in and len(children[each.code]) > 1:
            yield from _counties(each.code, children[each.code], subdivisions, towns_in[each.code])


def _counties(
    region: str, counties: Sequence[Subdivision], in_country: Sequence[Subdivision], towns: Sequence[Town]
) -> Iterator[Area]:
    """Second-level divisions, as circles: ISO gives only their middles."""
    seats = [town for town in towns if town.population >= MIN_SEAT_POPULATION]
    taken = {key for town in seats for key in (name_key(town.name), *town.aliases)}
    peers = [each for each in in_country if each.parent]
    middles = unit_vectors([each.lat for each in peers], [each.lon for each in peers])
    vectors = unit_vectors([town.lat for town in towns], [town.lon for town in towns])
    populations = np.array([town.population for town in towns])
    for county in counties:
        if taken.isdisjoint(county.names):
            point = unit_vectors(county.lat, county.lon)
            radius_m = round(COUNTY_REACH * np.sort(chords_m(middles, point))[1 : COUNTY_NEIGHBOURS + 1].mean(), -2)
            if population := int(populations[chords_m(vectors, point) <= radius_m].sum()):
                naming = county.name, county.names, county.aliases
                yield Area(
                    county.code, "region", *naming, (region,), region, county.lat, county.lon, radius_m, population
                )


def _new_area(
    addition: Addition, countries: Mapping[str, Mapping[str, Any]], towns_in: Mapping[str, Sequence[Town]]
) -> Area:
    continents = {member[1:] for member in addition.members if member.startswith("@")}
    members = (
        [member for member in addition.members if not member.startswith("@")] if addition.members else [addition.code]
    )
    members += [code for code, record in countries.items() if record["continentcode"] in continents]
    nations = {member[:2] for member in members}
    above = nations.pop() if len(nations) == 1 else None
    kind = "continent" if continents else "region"
    area = Area(addition.code, kind, addition.names[0], frozenset(), frozenset(), tuple(members), above)
    if addition.circle is None:
        return _located(area, towns_in)
    lat, lon, radius_m = addition.circle
    towns = [town for member in members for town in towns_in.get(member, ())]
    away_m = chords_m(unit_vectors([town.lat for town in towns], [town.lon for town in towns]), unit_vectors(lat, lon))
    population = sum(town.population for town, distance_m in zip(towns, away_m, strict=True) if distance_m <= radius_m)
    return replace(area, above=members[0], lat=lat, lon=lon, radius_m=radius_m, population=population)


def _with_names(area: Area, addition: Addition) -> Area:
    names = area.names | set(map(name_key, addition.names))
    name = addition.names[0] if addition.names and area.kind != "country" else area.name
    return replace(area, name=name, names=names, aliases=(area.aliases | set(map(name_key, addition.aliases))) - names)


def _located(area: Area, towns_in: Mapping[str, Sequence[Town]]) -> Area:
    """In the middle of its towns. Only Antarctica has none."""
    towns = [town for member in area.members for town in towns_in.get(member, ())]
    vectors = unit_vectors([town.lat for town in towns], [town.lon for town in towns])
    lat, lon = middle(vectors) if towns else _SOUTH_POLE
    return replace(area, lat=lat, lon=lon, population=sum(town.population for town in towns))
