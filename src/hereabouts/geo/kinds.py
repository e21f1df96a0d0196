"""Kinds of place: from a feature's tags, and from everyday words. The table itself is `kinds.txt`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache

from hereabouts.geo.kind_table import KINDS, Rule
from hereabouts.geo.plurals import plural, singular

# Of a feature's kinds, the main one comes from the first of these keys that it has: what it is for before what it is.
_KEY_ORDER = (
    *("amenity", "shop", "tourism", "leisure", "railway", "aeroway", "historic", "office", "craft", "healthcare"),
    *("highway", "public_transport", "man_made", "natural", "waterway", "place", "building", "landuse"),
)
_RANKS = {key: rank for rank, key in enumerate(_KEY_ORDER)}

# An unlisted value of these keys is a kind in its own words: shop=kites is a "kite shop".
_OWN_WORDS = {
    "shop": "{} shop",
    "office": "{} office",
    "cuisine": "{} restaurant",
    **dict.fromkeys(("amenity", "tourism", "leisure", "historic", "craft", "healthcare", "sport"), "{}"),
    **dict.fromkeys(("man_made", "natural", "building"), "{}"),
}
_NOT_KINDS = frozenset(
    ("yes", "vacant", "disused", "other", "fixme", "unknown", "multi", "parking_space", "parking_entrance")
)
_ABSENT = frozenset(("no", "none", "false", ""))

_PLAN_KEYS = ("kind", "type", "category", "class", "use", "feature_type", "featuretype")
"""Where a team's own site plan says, in any words, what a feature is."""
_STRUCTURES = frozenset(
    ("multipolygon", "boundary", "route", "route_master", "site", "restriction", "public_transport", "associatedstreet")
) | {"feature", "node", "way", "relation", "point", "linestring", "polygon"}
"""Values of `type` that describe the data, not the place."""

_VARIANTS = {"centre": "center", "theatre": "theater", "harbour": "harbor", "parlour": "parlor", "licence": "license"}
_VARIANTS |= {"neighbourhood": "neighborhood", "shop": "store", "store": "shop"}
_FOOD_PHRASES = ("food", "cuisine", "place")
_WORD = re.compile(r"[^\W_]+")

_TWO_TAGS, _ONE_TAG, _ANY_VALUE = range(3)

STOPS = frozenset(("bus stop", "tram stop", "train station", "public transport stop"))
NAMED_AFTER_PLACES = STOPS | {"platform", "metro entrance", "bike rental", "taxi rank", "car park"}
"""The kinds that take their name from what they stand by."""

REMEMBERED_TAG_SETS = 8192
"""A map repeats a few sets of tags very many times. More would only cost memory."""


def _phrases(words: str) -> Iterator[str]:
    """One way of saying a kind, in the singular and the plural, in British and American English."""
    start, space, last = words.rpartition(" ")
    endings = [last, _VARIANTS[last]] if last in _VARIANTS else [last]
    for ending in endings:
        yield start + space + ending
        yield plural(start + space + ending)


def _kind_words() -> dict[str, str]:
    found: dict[str, str] = {}
    for kind in KINDS.values():
        for words in (kind.name, *kind.words):
            for phrase in _phrases(words):
                found.setdefault(phrase, kind.name)
        if kind.name.endswith(" restaurant"):
            for ending in _FOOD_PHRASES:
                found.setdefault(kind.name.replace("restaurant", ending), kind.name)
    return found | {name: name for name in KINDS}


KIND_WORDS: Mapping[str, str] = _kind_words()
"""Everyday phrases, in lower case with single spaces, and the kind that each means."""


def kinds_of(tags: Mapping[str, str]) -> tuple[str, ...]:
    """Every kind that a feature is of, its main kind first; empty if nobody would ask for it by kind."""
    relevant = tuple(item for item in tags.items() if item[0] in _telling_keys())
    return _kinds_of(relevant) if relevant else ()


def kind_in_own_words(phrase: str) -> str:
    """The kind that a phrase means if any feature has it: a listed one, or else the phrase as `kinds_of` spells it."""
    words = _WORD.findall(phrase.lower())
    if (listed := KIND_WORDS.get(phrase.lower()) or KIND_WORDS.get(" ".join(words))) is not None:
        return listed
    spelt = " ".join("shop" if word == "store" else word for word in map(singular, words))
    return KIND_WORDS.get(spelt, spelt)


def kind_at_end(phrase: str) -> str | None:
    """The listed kind that a phrase ends with: a "physics building" is a building, a "staff car park" a car park."""
    words = _WORD.findall(phrase.lower())
    return next(filter(None, (KIND_WORDS.get(" ".join(words[start:])) for start in range(len(words)))), None)


def tags_of(kind: str) -> tuple[str, ...]:
    """The tags that make a feature one of this kind or of a narrower one, such as `amenity=cafe` and `shop=*`.

    Tags that must stand together are joined by `&`.
    """
    narrower = (other for other in KINDS.values() if kind in with_broader(other.name))
    ordered = sorted(narrower, key=lambda other: other.name != kind)
    return tuple(tag for other in ordered for rule in other.rules() for tag in rule.spelt_out())


@cache
def with_broader(kind: str) -> tuple[str, ...]:
    """The kind, then all that it is a sort of: a cathedral is a church and a place of worship."""
    broader = KINDS[kind].broader if kind in KINDS else ()
    return tuple(dict.fromkeys((kind, *(above for parent in broader for above in with_broader(parent)))))


def blocks_sight(kinds: Iterable[str]) -> bool:
    """Whether a feature of these kinds hides what is behind it, up to its height."""
    return any(KINDS[kind].solid for kind in kinds if kind in KINDS)


def usual_height_m(kinds: Iterable[str]) -> float | None:
    """How high a feature of these kinds usually is, or `None` for what lies flat. The order does not matter."""
    listed = {kind for kind in kinds if kind in KINDS and KINDS[kind].height_m is not None}
    general = {above for kind in listed for above in with_broader(kind)[1:]}
    telling = listed - general - {"building"} or listed
    return max((KINDS[kind].height_m or 0.0 for kind in telling), default=None)


@cache
def _rules_by_tag() -> dict[tuple[str, str], list[tuple[Rule, str]]]:
    rules: dict[tuple[str, str], list[tuple[Rule, str]]] = {}
    for kind in KINDS.values():
        for rule in kind.rules():
            for value in rule.values:
                rules.setdefault((rule.key, value), []).append((rule, kind.name))
    return rules


@cache
def _telling_keys() -> frozenset[str]:
    rules = [rule for kind in KINDS.values() for rule in kind.rules()]
    plan_keys = [form for key in _PLAN_KEYS for form in (key, key.title(), key.upper())]
    return frozenset([*(rule.key for rule in rules), *(rule.also_key for rule in rules), *_OWN_WORDS, *plan_keys])


@lru_cache(maxsize=REMEMBERED_TAG_SETS)
def _kinds_of(items: tuple[tuple[str, str], ...]) -> tuple[str, ...]:
    tags = {key.lower(): [value.strip() for value in text.lower().split(";")] for key, text in items}
    ranked = sorted(
        (_RANKS.get(key, len(_RANKS)), generality, kind)
        for key, values in tags.items()
        for value in values
        if value not in _ABSENT
        for generality, kind in _kinds_of_tag(key, value, tags)
    )
    # OpenStreetMap uses the keys of a site plan for other things, so they count only where nothing else is known.
    if all(kind == "building" for *_, kind in ranked):
        values = [value for key in _PLAN_KEYS for value in tags.get(key, ()) if value not in _ABSENT]
        ranked = [(0, *pair) for value in values for pair in _kinds_on_plan(value)] + ranked
    # A bare "building" or "historic site" says less than any other tag does.
    found = [kind for _, generality, kind in ranked if generality < _ANY_VALUE]
    found += [kind for _, generality, kind in ranked if generality == _ANY_VALUE]
    kinds = dict.fromkeys((*found, *(above for kind in found for above in with_broader(kind))))
    if "canopy" in kinds:
        kinds.pop("building", None)
    # The main kind is the narrowest: a cathedral is also tagged as a place of worship.
    main = next(iter(kinds), None)
    narrower = [kind for kind in found if main in with_broader(kind) and _is_built(kind)]
    return tuple(dict.fromkeys((*sorted(narrower, key=lambda kind: -len(with_broader(kind)))[:1], *kinds)))


def _is_built(kind: str) -> bool:
    return kind in KINDS and KINDS[kind].height_m is not None


def _kinds_of_tag(key: str, value: str, tags: Mapping[str, list[str]]) -> Iterator[tuple[int, str]]:
    """The kinds that one tag gives, each after how general its rule is."""
    rules = _rules_by_tag().get((key, value), ())
    for rule, kind in rules:
        if not rule.also_key:
            yield _ONE_TAG, kind
        elif not rule.also_values.isdisjoint(tags.get(rule.also_key, ())):
            yield _TWO_TAGS, kind
    if not rules and key in _OWN_WORDS and value not in _NOT_KINDS and _WORD.search(value):
        yield _ONE_TAG, kind_in_own_words(_OWN_WORDS[key].format(value))
    for _, kind in _rules_by_tag().get((key, "*"), ()):
        yield _ANY_VALUE, kind


def _kinds_on_plan(value: str) -> Iterator[tuple[int, str]]:
    if value in _STRUCTURES or value in _NOT_KINDS or not any(letter.isalpha() for letter in value):
        return
    kind = kind_in_own_words(value)
    yield _ONE_TAG, kind
    if (listed := kind_at_end(kind)) is not None:
        yield _ANY_VALUE, listed
        if KINDS[listed].housed:
            yield _ANY_VALUE, "building"
