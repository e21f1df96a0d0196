"""What every reader of a map file gives: tagged shapes, in OpenStreetMap's vocabulary."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

Bounds = tuple[float, float, float, float]
"""South, west, north, east."""


class Feature(NamedTuple):
    """One thing on a map. A tuple, because a file holds millions."""

    osm_id: str | None
    """Such as `w123`; `None` for what was never part of OpenStreetMap."""
    tags: dict[str, str]
    wkb: bytes
    """A point, line or polygon in (lon, lat), as drawn: it may be invalid."""


@dataclass(slots=True)
class MapFile:
    """A map file being read. `as_of` and `left_out` are final once `features` is exhausted."""

    is_extract: bool
    features: Iterator[Feature] = field(default_factory=lambda: iter(()))
    bounds: Bounds | None = None
    """The ground that the file says it covers."""
    as_of: datetime | None = None
    """The date of its data, with a zone."""
    left_out: Counter[str] = field(default_factory=Counter)
    """How many features could not be used, by reason."""
