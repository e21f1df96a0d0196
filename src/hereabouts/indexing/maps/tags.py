"""What a feature's tags say: its names, address, height and kinds."""

import re
from functools import lru_cache
from typing import NamedTuple

from hereabouts.geo.kinds import KIND_WORDS, NAMED_AFTER_PLACES, STOPS, kind_at_end, kinds_of, with_broader
from hereabouts.geo.names import name_key, short_keys, word_keys
from hereabouts.geo.plurals import singular
from hereabouts.media.geojson import LAYER_TAG

NAME, ALIAS, PART = range(3)
"""The values of `map_names.how`."""

LEVEL_M = 3.0
"""The usual height of a storey, floor to floor."""
TALLEST_M = 1000.0
"""A greater height is a slip, or an elevation."""
MAX_NAME_LENGTH = 255
"""OpenStreetMap's own limit on a value."""

_NAME_KEY = re.compile(
    r"(?:(?:alt|short|official|old|loc|int|nat|reg|sorting|full|bridge|tunnel)_name|name|nickname)(?:_\d)?"
    r"(?::[a-z]{2,3}(?:[-_][A-Za-z-]+)?|:left|:right)?"
    r"|ref|loc_ref|local_ref|building:ref|building:name|bridge:name|addr:housename|brand|iata"
)
_MAIN_NAME_KEYS = ("name", "name:en", "building:name", "addr:housename", "official_name", "brand")
_CALLED_BY_OPERATOR = frozenset(("bank", "atm", "fuel"))
_NUMBERED = ("building", "gate")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f]")
_NUMBER = r"(\d+(?:[.,]\d+)?)"
_METRIC = re.compile(rf"{_NUMBER}\s*(m|metres?|meters?|cm)?\.?")
_IMPERIAL = re.compile(rf"{_NUMBER}\s*(?:'|′|’|ft\.?|feet|foot)(?:\s*{_NUMBER}\s*(?:\"|″|”|''|in))?")
_NUMBER_RANGE = re.compile(r"(\d{1,6})\s*[-–]\s*(\d{1,6})")
_LONGEST_RANGE = 20

# How far a settlement that is mapped as a point reaches.
_RADII_M = {
    "city": 6000.0,
    "town": 2500.0,
    "borough": 2000.0,
    "suburb": 1000.0,
    "village": 800.0,
    "quarter": 500.0,
    "neighbourhood": 300.0,
    "hamlet": 300.0,
    "locality": 200.0,
    "square": 30.0,
}


class Described(NamedTuple):
    """A feature worth keeping, apart from its shape."""

    name: str | None
    kinds: tuple[str, ...]
    address: str | None
    height_m: float | None
    radius_m: float
    keys: dict[str, int]


def describe(tags: dict[str, str], is_area: bool) -> Described | None:
    """`None` for what nobody could ask for, by name, address or kind."""
    kinds = kinds_of(tags) or _kinds_by_layer(tags, is_area)
    if "operator" in tags and tags.get("amenity") in _CALLED_BY_OPERATOR:
        tags = {"brand": tags["operator"]} | tags
    name_tags = [key for key in tags if _is_name_key(key)]
    address, address_keys = _address(tags)
    name = _main_name(tags, name_tags, kinds) if name_tags else None
    if not (kinds or name or address):
        return None
    if name:
        kinds = _kinds_by_name(tags.get("name:en", name), kinds, on_plan=LAYER_TAG in tags)
    keys = dict.fromkeys(address_keys, ALIAS if name else NAME)
    if name_tags:
        keys |= _name_keys(tags, name_tags, name, kinds)
    kinds = kinds or (("place",) if name else ("address",))
    radius_m = 0.0 if is_area else _RADII_M.get(tags.get("place", ""), 0.0)
    return Described(name, kinds, address, height_m(tags), radius_m, keys)


def height_m(tags: dict[str, str]) -> float | None:
    """The height of its top above the ground, as measured or else from its storeys."""
    if tags.get("location") == "underground":
        return 0.0
    for key in ("height", "building:height", "est_height"):
        if key in tags and (height := length_m(tags[key])):
            return height
    if "building:levels" in tags and (levels := length_m(tags["building:levels"])):
        roof_m = length_m(tags.get("roof:height", "")) or (length_m(tags.get("roof:levels", "")) or 0) * LEVEL_M
        return height if (height := levels * LEVEL_M + roof_m) <= TALLEST_M else None
    return None


@lru_cache(maxsize=4096)
def length_m(text: str) -> float | None:
    """A length as mappers write it: `12`, `12.5 m`, `12,5`, `40 ft`, `7'4"`; of a list, the greatest."""
    lengths = []
    for part in text.lower().split(";"):
        if match := _METRIC.fullmatch(part.strip()):
            lengths.append(_decimal(match[1]) / (100 if match[2] == "cm" else 1))
        elif match := _IMPERIAL.fullmatch(part.strip()):
            lengths.append(_decimal(match[1]) * 0.3048 + _decimal(match[2] or "0") * 0.0254)
    return max((length for length in lengths if length <= TALLEST_M), default=None)


def _decimal(text: str) -> float:
    # A comma before exactly three digits groups thousands: 1,454 ft.
    return float(re.sub(r",(?=\d{3}$)", "", text).replace(",", "."))


def _kinds_by_layer(tags: dict[str, str], is_area: bool) -> tuple[str, ...]:
    """A plan often leaves the kind unsaid: the file is called "buildings", or the outline has a height."""
    if LAYER_TAG not in tags:
        return ()
    if is_area and height_m(tags):
        return ("building",)
    return _layer_kinds(tags[LAYER_TAG])


def _kinds_by_name(name: str, kinds: tuple[str, ...], *, on_plan: bool) -> tuple[str, ...]:
    """A plan may give nothing but "Main Library", and a map may tag "Bus Terminal" as a plain stop."""
    if on_plan and not kinds:
        # Calling this one a building would say that the plan's others are not.
        named = kinds_of({"kind": kind}) if (kind := kind_at_end(name)) else ()
        return tuple("place" if each == "building" else each for each in named)
    if "bus stop" in kinds and kind_at_end(name) == "bus station":
        return tuple(dict.fromkeys((*with_broader("bus station"), *kinds)))
    return kinds


@lru_cache(maxsize=16)
def _layer_kinds(layer: str) -> tuple[str, ...]:
    """Only a plural counts: "buildings" says what each feature is, and "campus" what they make up."""
    words = re.findall(r"[^\W\d_]+", layer.lower())
    for phrase in (" ".join(words[start:]) for start in range(len(words))):
        if phrase in KIND_WORDS and singular(phrase) != phrase:
            return kinds_of({"kind": phrase})
    return ()


@lru_cache(maxsize=8192)
def _is_name_key(key: str) -> bool:
    return _NAME_KEY.fullmatch(key) is not None


def _main_name(tags: dict[str, str], name_tags: list[str], kinds: tuple[str, ...]) -> str | None:
    """A building, gate or road that has only a code goes by it: "E1 3", "Gate 3", "A40"."""
    keys = [key for key in _MAIN_NAME_KEYS if key in tags] or [key for key in name_tags if key.startswith("name")]
    name = tags[keys[0]] if keys else ""
    if not keys and "ref" in tags and (numbered := [kind for kind in (*_NUMBERED, "street") if kind in kinds]):
        name = f"{numbered[0].capitalize()} {tags['ref']}" if tags["ref"].isdigit() else tags["ref"]
    return _shown(name) or None


def _shown(text: str) -> str:
    """The text on one line, without the control characters that a terminal would obey."""
    return " ".join((text if text.isprintable() else _CONTROLS.sub(" ", text)).split())[:MAX_NAME_LENGTH]


def _name_keys(tags: dict[str, str], name_tags: list[str], name: str | None, kinds: tuple[str, ...]) -> dict[str, int]:
    keys: dict[str, int] = {}
    for text in filter(None, (name, tags.get("name:en"), tags.get("official_name"))):
        # After its comma, the name of a stop gives the district.
        own_part = text if NAMED_AFTER_PLACES.isdisjoint(kinds) else text.partition(",")[0]
        keys |= dict.fromkeys(_short_keys(own_part[:MAX_NAME_LENGTH]), PART)
    if name and not STOPS.isdisjoint(kinds) and (words := word_keys(name)):
        # The stop "Universität Campus" is "the campus bus stop".
        keys |= {words[-1] + _key(kinds[0]): PART, _key(name) + _key(kinds[0]): ALIAS}
    for tag in name_tags:
        # Every shop in a department store has its house name.
        how = PART if tag == "addr:housename" and "building" not in kinds else ALIAS
        keys |= {_key(text[:MAX_NAME_LENGTH]): how for text in tags[tag].split(";")}
    # A bare number would name something in every question that counts; "gate 3" would not.
    keys = {key: how for key, how in keys.items() if len(key) > 1 and not key.isdigit()}
    if "ref" in tags:
        keys |= {_key(f"{kind} {tags['ref']}"[:MAX_NAME_LENGTH]): ALIAS for kind in _NUMBERED if kind in kinds}
    keys |= {_key(text[:MAX_NAME_LENGTH]): NAME for text in (name, tags.get("name:en")) if text}
    keys.pop("", None)
    return keys


_key = lru_cache(maxsize=2**16)(name_key)
_short_keys = lru_cache(maxsize=2**14)(short_keys)


def _address(tags: dict[str, str]) -> tuple[str | None, list[str]]:
    """The address, and its keys with the number first and last."""
    numbers, street = tags.get("addr:housenumber"), tags.get("addr:street") or tags.get("addr:place")
    if numbers and street and (street_key := _key(street)):
        keys = [key for number in _number_keys(numbers) for key in (number + street_key, street_key + number)]
        return _shown(f"{numbers} {street}"), keys
    if (full := tags.get("addr:full")) and (key := _key(full.partition(",")[0][:MAX_NAME_LENGTH])):
        return _shown(full), [key]
    return None, []


@lru_cache(maxsize=4096)
def _number_keys(numbers: str) -> list[str]:
    """One building may have several numbers: "12;14", or "12-16" on one side of the street."""
    found = []
    for part in re.split("[;,]", numbers):
        found.append(name_key(part))
        if (span := _NUMBER_RANGE.fullmatch(part.strip())) and 0 < int(span[2]) - int(span[1]) <= _LONGEST_RANGE:
            first, last = int(span[1]), int(span[2])
            found += map(str, range(first, last + 1, 1 if (last - first) % 2 else 2))
    return list(filter(None, found))
