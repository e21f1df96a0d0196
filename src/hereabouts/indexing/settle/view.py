"""Which way a camera faced, and how wide it saw."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import combinations
from typing import Any

from hereabouts.indexing.settle import ranks
from hereabouts.indexing.settle.along import step_m
from hereabouts.indexing.settle.when import Position
from hereabouts.media.evidence import FILM_DIAGONAL_MM, Claims, Source

_SWEPT_ASPECT = 2.5  # Wider than any cinema crop: the phone was swept, held upright.
_MODEL_YEARS = (2010, 2015, 2020, 2025)  # The World Magnetic Model's editions.
_UNDATED_YEAR = 2020

# A compass is frozen when it repeats one value over this many legs of this length, which turn by this much.
# Less would blame GPS jitter around a tripod; more would miss a short drive.
_FROZEN_LEGS, _LEG_M, _TURN_DEG = 4, 20, 45


def declination_deg(position: Position, year: int | None) -> float:
    """What to add to a magnetic heading. Within a tenth of a degree and a year, it hardly changes."""
    return _declination_deg(round(position[0], 1), round(position[1], 1), min(max(year or _UNDATED_YEAR, 1990), 2035))


@lru_cache(maxsize=4096)
def _declination_deg(lat: float, lon: float, year: int) -> float:
    model = _model(max((edition for edition in _MODEL_YEARS if edition <= year), default=_MODEL_YEARS[0]))
    return float(model.calculate(lat, lon, 0, year + 0.5, allow_date_outside_lifespan=True).d)


@cache
def _model(edition: int) -> Any:
    from pygeomag import GeoMag  # type: ignore[import-untyped]

    return GeoMag(base_year=edition)


def turns(route: Sequence[Position]) -> bool:
    """Whether a route bends enough that no working compass would keep one value along it."""
    courses, last = [], route[0]
    for position in route:
        east, north = step_m(last, position)
        if math.hypot(east, north) >= _LEG_M:
            courses.append(round(math.degrees(math.atan2(east, north))))
            last = position
    return len(courses) >= _FROZEN_LEGS and any(
        abs(math.remainder(one - other, 360)) >= _TURN_DEG for one, other in combinations(set(courses), 2)
    )


def field_of_view(claims: Claims) -> tuple[float, Source] | None:
    """The horizontal angle as displayed, in degrees, and its source."""
    lenses = ranks.ranked(claims.lenses, ranks.LENS)
    for lens in lenses:
        if lens.sweep_deg:
            return lens.sweep_deg, lens.source
    for lens in lenses:
        if lens.focal_35_mm and claims.width and claims.height:
            aspect = claims.width / claims.height
            if aspect > _SWEPT_ASPECT:  # A cylinder, as high as the long side of a 4:3 sensor.
                return min(360.0, math.degrees(aspect * 0.8 * FILM_DIAGONAL_MM / lens.focal_35_mm)), lens.source
            # The equivalent length is for the whole sensor, whose long side a 16:9 crop keeps.
            sensor_aspect = 4 / 3 if max(aspect, 1 / aspect) > 1.6 else max(aspect, 1 / aspect)
            long_side_mm = FILM_DIAGONAL_MM * sensor_aspect / math.hypot(sensor_aspect, 1)
            return math.degrees(2 * math.atan(long_side_mm * min(aspect, 1) / 2 / lens.focal_35_mm)), lens.source
    return None
