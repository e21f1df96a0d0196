"""A place: a map feature, a town, region or country of the gazetteer, or a spot that someone named."""

from dataclasses import dataclass, field
from typing import Literal

from hereabouts.core.context import LatLon

Source = Literal["gazetteer", "map", "own"]


@dataclass(frozen=True, slots=True)
class Place:
    """Two places are equal when their ids are."""

    id: str
    """Stable across imports, such as `osm:w123` or `geonames:2267057`."""
    name: str | None = field(compare=False)
    kind: str = field(compare=False)
    """Its main kind in everyday words: `building`, `cafe`, `bus stop`, `town`, `region`, `country`."""
    lat: float = field(compare=False)
    lon: float = field(compare=False)
    source: Source = field(default="map", compare=False)
    outline: bytes | None = field(default=None, compare=False, repr=False)
    """A line or polygon as WKB in (lon, lat); `None` for a place known only as a point."""
    radius_m: float = field(default=0.0, compare=False)
    """How far a place without an outline reaches."""
    height_m: float | None = field(default=None, compare=False)
    entrances: tuple[LatLon, ...] = field(default=(), compare=False)
    """The main entrance first."""
    kinds: frozenset[str] = field(default=frozenset(), compare=False)
    """Every kind that it is of: a cafe that fills a building is both."""
    population: int = field(default=0, compare=False)
    address: str | None = field(default=None, compare=False)
    """What tells it from its namesakes: a street address, or a town's region and country."""


@dataclass(frozen=True, slots=True)
class NameMatch:
    """A place that some words may name."""

    place: Place
    how: Literal["name", "alias", "part", "typo"]
    """By its main (local or English) name, by another name it has, by a shortened name, or misspelt."""
