"""Compiles the gazetteer's sources into one SQLite file."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
from tzfpy import get_tz

from hereabouts.core.collector import without_cycle_collection
from hereabouts.core.progress import Progress, Step
from hereabouts.geo.gazetteer import sources
from hereabouts.geo.gazetteer.additions import Addition, read_additions
from hereabouts.geo.gazetteer.areas import Area, make_areas
from hereabouts.geo.gazetteer.codes import number_of
from hereabouts.geo.gazetteer.languages import Languages
from hereabouts.geo.gazetteer.locator import LANDMARK, town_radius_m
from hereabouts.geo.gazetteer.name_index import Entry, name_rows, spelling_rows
from hereabouts.geo.gazetteer.regions import regions_of
from hereabouts.geo.gazetteer.subdivisions import read_subdivisions
from hereabouts.geo.gazetteer.towns import Town, read_towns
from hereabouts.geo.names import name_key

MIN_GUEST_TOWNS = 30
"""A time zone also serves another country, as Bangkok's does Vietnam, if it holds this many of its towns. Fewer are
towns placed just across the border, each of which would claim the land around it."""

# A town's number is its GeoNames id; areas count down from -1. `above` is the area that its address names.
_SCHEMA = """
PRAGMA journal_mode = OFF;
CREATE TABLE place (number INTEGER PRIMARY KEY, name, lat, lon, population, above);
CREATE TABLE area (number INTEGER PRIMARY KEY, id UNIQUE, kind, radius_m, label, members);
CREATE TABLE name (key, rank, place, is_main, PRIMARY KEY (key, rank)) WITHOUT ROWID;
CREATE TABLE spelling (initial, length, keys, PRIMARY KEY (initial, length));
CREATE TABLE zone (name PRIMARY KEY, country, landmarks);
"""
_STAGE = "Preparing place names"


@without_cycle_collection()
def build(path: Path, progress: Progress) -> None:
    """Writes a new gazetteer at `path`."""
    progress(Step(_STAGE, 0, None, "places"))
    countries = json.loads(sources.countries_file().read_bytes())
    languages = {code: Languages.of(record["languages"]) for code, record in countries.items()}
    subdivisions, additions = read_subdivisions(languages), read_additions()
    towns_in: defaultdict[str, list[Town]] = defaultdict(list)
    for town in read_towns(languages):
        towns_in[town.country].append(town)
    placed: list[tuple[Town, str | None]] = []
    for country, towns in towns_in.items():
        seats = {each.seat: code for code, each in additions.items() if each.seat and code[:2] == country}
        placed += zip(towns, regions_of(towns, subdivisions.get(country, ()), seats), strict=True)
    for town, region in placed:
        if region:
            towns_in[region].append(town)
    progress(Step(_STAGE, len(placed) // 2, len(placed), "places"))
    areas = make_areas(countries, subdivisions, additions, dict(towns_in))
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript(_SCHEMA)
        _write(db, sorted(placed), areas, additions)
    progress(Step(_STAGE, len(placed), len(placed), "places"))


def _write(
    db: sqlite3.Connection,
    placed: Sequence[tuple[Town, str | None]],
    areas: Sequence[Area],
    additions: Mapping[str, Addition],
) -> None:
    numbers = {area.code: -index for index, area in enumerate(areas, 1)}
    by_code = {area.code: area for area in areas}
    insert_place = "INSERT INTO place VALUES (?, ?, ?, ?, ?, ?)"
    db.executemany(
        insert_place,
        ((numbers[a.code], a.name, a.lat, a.lon, a.population, numbers.get(a.above or "")) for a in reversed(areas)),
    )
    db.executemany(
        insert_place,
        ((t.geonames_id, t.name, t.lat, t.lon, t.population, numbers[region or t.country]) for t, region in placed),
    )
    db.executemany("INSERT INTO area VALUES (?, ?, ?, ?, ?, ?)", (_area_row(a, numbers, by_code) for a in areas))
    entries = [*(_area_entry(a, numbers[a.code]) for a in areas), *(_town_entry(*pair, additions) for pair in placed)]
    db.executemany("INSERT INTO name VALUES (?, ?, ?, ?)", name_rows(entries))
    db.executemany("INSERT INTO spelling VALUES (?, ?, ?)", spelling_rows(entries))
    db.executemany("INSERT INTO zone VALUES (?, ?, ?)", _zone_rows(placed))


def _area_entry(area: Area, number: int) -> Entry:
    return Entry(number, area.kind, area.name, area.population, area.code, area.names, area.aliases)


def _town_entry(town: Town, region: str | None, additions: Mapping[str, Addition]) -> Entry:
    names: tuple[str, ...] = (name_key(town.name),)
    aliases = town.aliases
    if addition := additions.get(str(town.geonames_id)):
        names += tuple(map(name_key, addition.names))
        aliases = tuple({*aliases, *map(name_key, addition.aliases)})
    return Entry(town.geonames_id, "town", town.name, town.population, region or town.country, names, aliases)


def _area_row(area: Area, numbers: Mapping[str, int], by_code: Mapping[str, Area]) -> tuple[object, ...]:
    chain = [area]
    while chain[-1].above:
        chain.append(by_code[chain[-1].above])
    label = ", ".join(each.name for each in chain)
    place_id = f"iso:{area.code}" if area.code[0].isupper() else f"area:{area.code}"
    return numbers[area.code], place_id, area.kind, area.radius_m, label, " ".join(area.members)


def _zone_rows(placed: Iterable[tuple[Town, str | None]]) -> Iterator[tuple[str, int, bytes]]:
    """Each time zone with its country and its towns."""
    lines = sources.zones_file().read_text(encoding="utf-8").splitlines()
    owners = {fields[2]: fields[0] for line in lines if not line.startswith("#") for fields in [line.split("\t")]}
    inside = defaultdict(list)
    for town, region in placed:
        inside[get_tz(town.lon, town.lat)].append((town, region))
    for zone, owner in owners.items():
        counts = Counter(town.country for town, _ in inside[zone])
        landmarks = [
            (t.lat, t.lon, town_radius_m(t.population), t.geonames_id, number_of(region or "0"), number_of(t.country))
            for t, region in inside[zone]
            if t.country == owner or counts[t.country] >= MIN_GUEST_TOWNS
        ]
        yield zone, number_of(owner), np.array(landmarks, LANDMARK).tobytes()
