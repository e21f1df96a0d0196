"""Small pieces of English that readings and notes share."""

from collections.abc import Iterable

from hereabouts.core.place import Place
from hereabouts.geo.plurals import plural


def counted(count: int, noun: str) -> str:
    """As in "1 photo" and "1,200 bus stops"."""
    return f"{count:,} {noun if count == 1 else plural(noun)}"


def listed(items: Iterable[str], joint: str = "and") -> str:
    """As in "A, B and C"."""
    *first, last = items
    return f"{', '.join(first)} {joint} {last}" if first else last


def indefinite(noun: str) -> str:
    """As in "a cafe", "an office" and "a university"."""
    return f"{'an' if noun.startswith(tuple('aeiou')) and not noun.startswith(('uni', 'eu')) else 'a'} {noun}"


def minutes_and_seconds(at_s: float) -> str:
    """A point in a video as players show it: "0:07" or "1:20:05"."""
    minutes, seconds = divmod(int(at_s), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"


def quoted(text: str) -> str:
    """The asker's own words."""
    return f'"{text}"'


def name_of(place: Place) -> str:
    """A place's name, or failing that its kind and address."""
    return place.name or indefinite(place.kind) + (f" at {place.address}" if place.address else "")


def full_name_of(place: Place) -> str:
    """A place's name with what tells it from its namesakes."""
    if not place.name or place.name == place.address:
        return name_of(place)
    details = [
        place.kind if place.source == "map" or place.kind == "region" or not place.address else None,
        place.address,
    ]
    return f"{place.name} ({', '.join(filter(None, details))})"


def preposition_for(place: Place) -> str:
    """One is "in" what has a border, "at" somebody's own spot, and "near" a town, which is only a circle."""
    if place.source == "own":
        return "at"
    return "in" if place.outline or (place.source == "gazetteer" and not place.radius_m) else "near"
