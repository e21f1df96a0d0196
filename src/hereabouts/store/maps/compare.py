"""Reads that set one map beside another, whoever may see them."""

import sqlite3
import sys
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hereabouts.geo.plane import Floats
from hereabouts.store.maps.box import Box
from hereabouts.store.maps.registry import StoredMap
from hereabouts.store.maps.view import KIND_SEPARATOR


class Census(NamedTuple):
    """All the places of one map."""

    ids: NDArray[np.int64]
    points: Floats
    """(n, 2): latitude and longitude."""
    kinds: list[str]
    """The main kind of each."""


def census(db: sqlite3.Connection, stored: StoredMap) -> Census:
    """Where and what each place of the map is."""
    points = np.empty((len(stored.place_ids), 2))
    kinds = []
    rows = db.execute("SELECT lat, lon, kinds FROM map_places WHERE id BETWEEN ? AND ? ORDER BY id", _span(stored))
    for index, (lat, lon, joined) in enumerate(rows):
        points[index] = lat, lon
        kinds.append(sys.intern(joined.partition(KIND_SEPARATOR)[0]))
    return Census(np.array(stored.place_ids), points, kinds)


def same_ids(db: sqlite3.Connection, one: StoredMap, other: StoredMap) -> dict[int, int]:
    """Each place of the other map that has the public id of a place in the one, with that place."""
    smaller, larger = sorted((one, other), key=lambda stored: len(stored.place_ids))
    rows = db.execute(
        "SELECT a.id, b.id FROM map_places AS a CROSS JOIN map_places AS b ON b.public_id = a.public_id"
        " WHERE a.id BETWEEN ? AND ? AND +b.id BETWEEN ? AND ?",
        (*_span(smaller), *_span(larger)),
    )
    return dict(rows) if smaller is other else {b: a for a, b in rows}


def same_names(
    db: sqlite3.Connection, one: StoredMap, other: StoredMap, lines_deg: float, rest_deg: float | None
) -> dict[int, int]:
    """Likewise for places of one name, sort and dimension whose boxes are close. Lines have their own gap."""
    smaller, larger = sorted((one, other), key=lambda stored: len(stored.place_ids))
    rows = db.execute(
        f"WITH a AS MATERIALIZED (SELECT p.id, name, kinds, south, north, west, east, {_dimension('p')} AS dimension,"
        f" iif({_dimension('p')} = 1, :lines, :rest) AS gap FROM map_places AS p CROSS JOIN map_boxes ON place = p.id"
        " WHERE p.id BETWEEN :a_first AND :a_last AND name IS NOT NULL AND gap IS NOT NULL)"
        " SELECT a.id, b.id, a.kinds, b.kinds FROM a"
        " CROSS JOIN map_boxes AS k CROSS JOIN map_places AS b ON b.id = k.place"
        " WHERE k.south <= a.north + gap AND k.north >= a.south - gap"
        " AND k.west <= a.east + gap AND k.east >= a.west - gap"
        " AND +k.place BETWEEN :b_first AND :b_last AND b.name = a.name COLLATE NOCASE"
        f" AND {_dimension('b')} = dimension",
        dict(
            zip(("a_first", "a_last", "b_first", "b_last"), (*_span(smaller), *_span(larger)), strict=True),
            lines=lines_deg,
            rest=rest_deg,
        ),
    )
    pairs = [(a, b) for a, b, a_kinds, b_kinds in rows if _are_alike(a_kinds, b_kinds)]
    return dict(pairs) if smaller is other else {b: a for a, b in pairs}


def reaching_beyond(db: sqlite3.Connection, stored: StoredMap, box: Box) -> list[int]:
    """The map's places that do not lie wholly inside the box."""
    rows = db.execute(
        "SELECT place FROM map_boxes WHERE +place BETWEEN ? AND ? AND (south < ? OR west < ? OR north > ? OR east > ?)",
        (*_span(stored), *box),
    )
    return [row[0] for row in rows]


def outline_of(db: sqlite3.Connection, place_id: int) -> bytes | None:
    """The place's outline as WKB."""
    outline: bytes | None = db.execute("SELECT outline FROM map_places WHERE id = ?", (place_id,)).fetchone()[0]
    return outline


def _dimension(table: str) -> str:
    """SQL for 0, 1 or 2, from the type code in the second byte of the WKB."""
    return f"iif({table}.outline IS NULL, 0, iif(substr({table}.outline, 2, 1) IN (x'02', x'05'), 1, 2))"


def _span(stored: StoredMap) -> tuple[int, int]:
    return stored.place_ids.start, stored.place_ids.stop - 1


def _are_alike(kinds: str, other_kinds: str) -> bool:
    """A bus stop is not the library that it is named after."""
    return not set(kinds.split(KIND_SEPARATOR)).isdisjoint(other_kinds.split(KIND_SEPARATOR))
