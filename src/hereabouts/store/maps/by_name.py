"""Places by name: exactly, with a slip, or with a word too many or too few."""

import json
import math
import string
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Literal

from hereabouts.core.context import LatLon
from hereabouts.core.place import NameMatch, Place
from hereabouts.geo.kinds import KIND_WORDS
from hereabouts.geo.names import is_typo, name_key, word_keys
from hereabouts.store.maps.namesakes import owners_first
from hereabouts.store.maps.view import View

HOWS: tuple[Literal["name", "alias", "part"], ...] = ("name", "alias", "part")
"""The values of `map_names.how`."""

NAMESAKES = 8
"""How many places of one name are read. More would slow every question that says "Tesco"."""
FIRST_BAND_DEG = 0.01
"""Among many namesakes, the search for the closest starts this far north and south."""
LARGEST_AMONG = 200
"""With nowhere to be close to, the largest namesakes are picked from this many."""
NEIGHBOURS = 24
"""Spellings compared on each side of a misspelt one, in each direction. More find worse slips, more slowly."""
LONGEST_PROBED = 30
"""Every single slip in a key up to this long is looked up. A longer key keeps a telling start or end intact."""
LOOSEST = 0.4
"""The share of its letters in which a suggestion may differ. More would offer names that look nothing alike."""
SCANNED = 3000
"""Keys with one first or last word that are searched for the other words. More would make "... Street" slow."""
MAX_WORDS = 8
"""A longer text is no name, and its shortenings would be too many."""
KEPT_SHARE = 0.5
"""With a word added or dropped, the shorter name has at least this share of the longer one's words."""
TELLING_WORD = 9
"""One word this long may stand for a name of two: "Fernsehturm". A shorter one is too often an everyday word."""


class ByName:
    """The name indexes, as one user sees them."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._seen = view.sees("n.map", "n.place")

    def named(self, keys: Iterable[str], near: LatLon | None) -> dict[str, list[NameMatch]]:
        """See `Maps.named`."""
        keys = list(keys)
        own = {key: [NameMatch(self._view.own[key], "name")] for key in keys if key in self._view.own}
        if not self._view.maps:
            return own
        present = self._view.db.execute(
            "SELECT DISTINCT value, hows.column1 FROM json_each(?) CROSS JOIN (VALUES (0), (1), (2)) AS hows"
            f" WHERE EXISTS (SELECT 1 FROM map_names AS n WHERE n.key = value AND how = hows.column1 AND {self._seen})",
            (json.dumps(keys),),
        )
        found: dict[str, list[NameMatch]] = {}
        for key, how in present.fetchall():
            ids = self._closest(key, how, near) if near else self._largest(key, how)
            found.setdefault(key, []).extend(NameMatch(_called(p), HOWS[how]) for p in self._view.places(ids))
        return own | {key: own.get(key, []) + owners_first(key, matches) for key, matches in found.items()}

    def count(self, key: str) -> int:
        """See `Maps.count_named`."""
        query = f"SELECT count(*) FROM map_names AS n WHERE key = ? AND {self._seen}"
        return int(self._view.db.execute(query, (key,)).fetchone()[0]) + (key in self._view.own)

    def similar(self, text: str, near: LatLon | None, limit: int) -> list[NameMatch]:
        """See `Maps.similar`."""
        return [
            NameMatch(place, "typo") for place in _first(self._similar(text, self._nearest_keys(text), near), limit)
        ]

    def suggestions(self, text: str, near: LatLon | None, limit: int) -> list[Place]:
        """See `Maps.suggestions`."""
        return _first(self._suggestions(text, near), limit)

    def _suggestions(self, text: str, near: LatLon | None) -> Iterator[Place]:
        keys = self._nearest_keys(text)
        yield from self._similar(text, keys, near)
        words = word_keys(text)[:MAX_WORDS]
        for key in (*keys, *("".join(fewer) for fewer in _fewer_words(words, least=1))):
            yield from islice(self._places(key, near), 1)

    def _similar(self, text: str, keys: list[str], near: LatLon | None) -> Iterator[Place]:
        from rapidfuzz.distance import OSA

        typed, words = name_key(text), word_keys(text)
        slips = {key: OSA.distance(typed, key) for key in keys if is_typo(typed, key)}
        for key in slips:
            if slips[key] == min(slips.values()):
                yield from self._places(key, near)
        telling = len(words) > 1 or len(typed) >= TELLING_WORD
        if not telling or len(words) > MAX_WORDS or text.lower() in KIND_WORDS:
            return
        numbers = [word for word in words if not word.isalpha()]
        for fewer in _fewer_words(words, least=max(2, math.ceil(len(words) * KEPT_SHARE))):
            if all(number in fewer for number in numbers):
                yield from self._places("".join(fewer), near, parts=False)
        head, _, last = text.lower().strip().rpartition(" ")
        if kind := KIND_WORDS.get(last):
            for key in self._nearest_keys(head):
                if is_typo(name_key(head), key):
                    yield from (place for place in self._places(key, near) if kind in place.kinds)
        for key in dict.fromkeys((*keys, *self._longer_keys(words))):
            if len(key) > len(typed) and all(word in key for word in words):
                yield from (place for place in self._places(key, near) if _has_words(place, words))

    def _places(self, key: str, near: LatLon | None, parts: bool = True) -> list[Place]:
        return [match.place for match in self.named([key], near).get(key, ()) if parts or match.how != "part"]

    def _nearest_keys(self, text: str) -> list[str]:
        """The stored keys that are one slip from the text's, or start or end most like it; nearest first."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        typed = name_key(text)
        keys = {*self._view.own, *self._neighbours(typed, 0), *(key[::-1] for key in self._neighbours(typed[::-1], 1))}
        if typed and len(typed) <= LONGEST_PROBED:
            query = "SELECT value FROM json_each(?)"
            query += f" WHERE EXISTS (SELECT 1 FROM map_names AS n WHERE n.key = value AND {self._seen})"
            keys.update(row[0] for row in self._view.db.execute(query, (json.dumps(_one_slip_away(typed)),)))
        ranked = process.extract(typed, sorted(keys), scorer=OSA.normalized_distance, score_cutoff=LOOSEST, limit=None)
        return [key for key, _, _ in ranked] if typed else []

    def _longer_keys(self, words: list[str]) -> list[str]:
        """The keys that hold all the words in order, and start with the first or end with the last."""
        query = (
            "SELECT spelling FROM (SELECT spelling, map FROM map_spellings WHERE backwards = :backwards"
            f" AND spelling BETWEEN :start AND :start || char(1114111) LIMIT {SCANNED})"
            f" WHERE spelling GLOB :pattern AND {self._view.sees_map('map')}"
            f" ORDER BY length(spelling) LIMIT {NEIGHBOURS}"
        )
        pattern, keys = "*".join(words), []
        for backwards, step in enumerate((1, -1)):
            start = words[-backwards][::step]
            values = {"backwards": backwards, "start": start, "pattern": pattern[::step] + "*"}
            keys += [row[0][::step] for row in self._view.db.execute(query, values)]
        return keys

    def _neighbours(self, spelling: str, backwards: int) -> list[str]:
        rows = f"SELECT spelling FROM map_spellings WHERE backwards = :backwards AND {self._view.sees_map('map')}"
        query = (
            f"SELECT * FROM ({rows} AND spelling >= :spelling ORDER BY spelling LIMIT {NEIGHBOURS}) UNION ALL "
            f"SELECT * FROM ({rows} AND spelling < :spelling ORDER BY spelling DESC LIMIT {NEIGHBOURS})"
        )
        return [row[0] for row in self._view.db.execute(query, {"backwards": backwards, "spelling": spelling})]

    def _largest(self, key: str, how: int) -> list[int]:
        rows = self._view.db.execute(
            f"SELECT some.place FROM (SELECT place FROM map_names AS n WHERE key = ? AND how = ? AND {self._seen}"
            f" LIMIT {LARGEST_AMONG}) AS some CROSS JOIN map_boxes AS b ON b.place = some.place"
            f" ORDER BY north - south + east - west DESC, some.place LIMIT {NAMESAKES}",
            (key, how),
        )
        return [row[0] for row in rows]

    def _closest(self, key: str, how: int, near: LatLon) -> list[int]:
        """Widen a band of latitude until nothing outside it can be closer than what it holds."""
        query = (
            "SELECT place, (lat - :lat) * (lat - :lat) + :squeeze * min(abs(lon - :lon), 360 - abs(lon - :lon))"
            " * min(abs(lon - :lon), 360 - abs(lon - :lon)) AS squared FROM map_names AS n"
            f" WHERE key = :key AND how = :how AND lat BETWEEN :lat - :band AND :lat + :band AND {self._seen}"
            f" ORDER BY squared LIMIT {NAMESAKES}"
        )
        values = {
            "key": key,
            "how": how,
            "lat": near[0],
            "lon": near[1],
            "squeeze": math.cos(math.radians(near[0])) ** 2,
        }
        band = FIRST_BAND_DEG
        while True:
            rows = self._view.db.execute(query, values | {"band": band}).fetchall()
            needed = math.sqrt(rows[-1][1]) if len(rows) == NAMESAKES else 180.0
            if needed <= band:
                return [row[0] for row in rows]
            band = needed


def _called(place: Place) -> Place:
    """A place without a name was asked for by its address, and goes by it."""
    return place if place.name else replace(place, name=place.address)


def _one_slip_away(key: str) -> list[str]:
    """The key with one letter dropped, swapped with the next, changed or added."""
    letters = {*key, *string.ascii_lowercase, *(() if key.isalpha() else string.digits)}
    slips = []
    for index in range(len(key) + 1):
        start, end = key[:index], key[index:]
        slips += [start + end[1:], start + end[1::-1] + end[2:]]
        slips += [start + letter + rest for rest in (end, end[1:]) for letter in letters]
    return slips


def _fewer_words(words: list[str], least: int) -> Iterator[list[str]]:
    """The words with some dropped from the ends, or one from the middle; longest first."""
    if len(words) > least:
        yield from (words[:index] + words[index + 1 :] for index in range(1, len(words) - 1))
    for length in range(len(words) - 1, least - 1, -1):
        yield from (words[start : start + length] for start in range(len(words) - length + 1))


def _has_words(place: Place, words: list[str]) -> bool:
    """Whether its name is these words in this order, with a few more that hold no number."""
    name = word_keys(place.name or "")
    remaining = iter(name)
    in_order = all(word in remaining for word in words)
    return in_order and len(words) >= len(name) * KEPT_SHARE and all(w.isalpha() or w in words for w in name)


def _first(places: Iterator[Place], limit: int) -> list[Place]:
    found: dict[Place, None] = {}
    for place in places:
        found[place] = None
        if len(found) >= limit:
            break
    return list(found)
