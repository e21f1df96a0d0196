"""ISO 3166-2 subdivisions and their names."""

import json
import re
from typing import NamedTuple

from rapidfuzz.distance import Indel

from hereabouts.geo.gazetteer import sources
from hereabouts.geo.gazetteer.languages import Languages
from hereabouts.geo.names import name_key

MIN_LIKENESS = 0.4
"""How like the local name an English one must be. Lower admits nicknames; higher loses "Crete" for "Kríti"."""

_INSIDE_ANOTHER = ("City with county rights",)
"""Types that ISO lists beside the regions that surround them, and GeoNames within those."""
_OTHER_NAME = re.compile(r"\s*,?\s*'?(.+?)'? ?\((\w{3,8})\)")
_BRACKETS = re.compile(r"\s*[\[(](.*?)(?: [A-Z]{2}-\w+)?[\])]")
_TITLE = re.compile(
    r",.*|\*|^(?:.*\b(?:Region|Province|State|Republic|Community|City|Canton|County) of|Região Autónoma d\w+) (?:the )?"
    r"| (?:Sheng|Shi|Zizhiqu|Province|Region|Prefecture|Governorate|Oblast|County|län|Voivodeship)$"
)
_PART = re.compile(r"(?:Lower|Upper|Greater|Lesser|Inner|Central|(?:North|South|East|West)(?:ern)?) ")


class Subdivision(NamedTuple):
    code: str
    parent: str | None
    name: str
    names: frozenset[str]
    """Keys of its local and English names."""
    aliases: frozenset[str]
    lat: float
    lon: float


def read_subdivisions(languages: dict[str, Languages]) -> dict[str, list[Subdivision]]:
    """The subdivisions of each country, given the languages of each."""
    found: dict[str, list[Subdivision]] = {}
    for country, records in json.loads(sources.subdivisions_file().read_bytes()).items():
        found[country] = []
        for code, record in records.items():
            if record["type"] in _INSIDE_ANOTHER:
                continue
            naming = _naming(record["name"], record["localOtherName"] or "", languages[country])
            found[country].append(Subdivision(code, record["parentCode"], *naming, *record["latLng"]))
    return found


def _naming(official: str, others: str, languages: Languages) -> tuple[str, frozenset[str], frozenset[str]]:
    local = _bare(official)
    english, foreign = [], [official, *_BRACKETS.findall(official)]
    for other, language in _OTHER_NAME.findall(others):
        if language != "eng":
            foreign += [other, _bare(other)]
        # The English names include nicknames and literal translations: "The Silver State", "Thick Bush".
        elif not languages.english_first and (_PART.match(other) or _is_like(_bare(other), local)):
            english += [_bare(other), other]
    plain = english[:1] if english and (" " not in english[0] or _PART.match(english[0])) else []
    names = frozenset(map(name_key, (local, *plain)))
    aliases = {name_key(other) for other in (*english, *foreign) if not other.isupper()}
    # Where the local name is a transliteration, the English one is easier to read. Elsewhere it is often archaic.
    shown = plain[0] if plain and languages.other_script else local
    return shown, names, frozenset(key for key in aliases - names if len(key) > 3 or not key.isascii())


def _bare(name: str) -> str:
    """Without notes in brackets, or a title such as "Province"."""
    return _TITLE.sub("", _BRACKETS.sub("", name)).strip() or name


def _is_like(first: str, second: str) -> bool:
    return Indel.normalized_similarity(name_key(first), name_key(second)) >= MIN_LIKENESS
