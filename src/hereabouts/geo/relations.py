"""Spatial relations as zones: graded stretches of ground that score positions and places."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from hereabouts.core.context import Context, Frame, LatLon
from hereabouts.core.place import Place
from hereabouts.core.predicates import FRAMED
from hereabouts.geo import frames
from hereabouts.geo.fields import FADE, HOLDS, Across, Anchor, Field, Gap, Interior, Part, Side, Surroundings, near
from hereabouts.geo.frames import FRAME_WORDS, MissingContextError
from hereabouts.geo.measures import distances_m
from hereabouts.geo.plane import (
    Circle,
    Floats,
    Scores,
    distance_m,
    enclosing,
    facing_score,
    heading_of,
    lengths,
    rows_in_boxes,
)
from hereabouts.geo.shapes import Layout, circle_round, shape_of

__all__ = ["HOLDS", "Around", "Zone", "zone"]

Around = Callable[[float, float, float], Sequence[Place]]
"""The map's places within some metres of a latitude and longitude."""

# Each reach trades what is missed against what nobody would call near, beside or behind.
_NEAR_POINT_M = 100.0
_NEAR_ASKER_M = 250.0
_NEAR_TOWN_M = 3000.0
_BESIDE = 0.35
"""Of the reach of "near", as are the next two."""
_SIDE = 0.8
_COMPASS = 4.0
_AT_M = 25.0
"""A forecourt, plus a phone's error. "Along" a street reaches as far: over the pavement to the shops."""
_IN_M = 15.0
"""Stands in for the width of a street, or of a place mapped as a point."""
_SLACK_M = 10.0
"""How far behind the asker "between you and it" still holds, for the error in their position."""
_STREET_M = 6.0
"""The narrowest gap that puts two places opposite rather than beside each other."""
_OPPOSITE_DEG = 20.0
"""How far past a place's own width "opposite" spreads: more takes in the neighbours of the one across the street."""
_FRONTAGE_M = 40.0
"""How far from a place its street is looked for."""


class Zone:
    """A relation to one or several anchors. Scores run from 0 to 1; it holds from `HOLDS` up."""

    def __init__(self, fields: Sequence[Field], used: Sequence[Frame] = ()) -> None:
        self._fields = fields
        self._frames = list(dict.fromkeys(used))

    @property
    def frame(self) -> Frame | None:
        """The reference frame used, for the first anchor. `None` for a relation that has no choice of one."""
        return self._frames[0] if self._frames else None

    @property
    def frame_words(self) -> str | None:
        """The frames used, for a reading: "as you face it"."""
        return " or ".join(FRAME_WORDS[frame] for frame in self._frames) or None

    @cached_property
    def circles(self) -> list[Circle]:
        """One for each anchor. Whatever the relation holds of touches one of them."""
        return [circle_round(field.anchor.place, field.reach_m) for field in self._fields]

    @property
    def centre(self) -> LatLon:
        """With `reach_m`, one circle round all of `circles`."""
        return self._circle.lat, self._circle.lon

    @property
    def reach_m(self) -> float:
        """How far from `centre` the relation can hold."""
        return self._circle.radius_m

    def score_points(self, lat: Floats, lon: Floats) -> Scores:
        """Scores (n,) of positions (n,): the best over the anchors, and 0 where the position is unknown."""
        scores = np.zeros(len(lat), np.float32)
        for field, rows in zip(self._fields, rows_in_boxes(self._faded, lat, lon), strict=True):
            if len(rows):
                scores[rows] = np.maximum(scores[rows], field.at_points(field.anchor.plane.xy(lat[rows], lon[rows])))
        return scores

    def score_places(self, places: Sequence[Place]) -> Scores:
        """Scores (n,) of places. No anchor is in its own zone.

        Whether the relation holds of a place does not depend on the others. Its rank does: they may hide it.
        """
        scores = np.zeros(len(places), np.float32)
        lat, lon, extent_m = np.array([circle_round(place) for place in places]).reshape(-1, 3).T
        for field, circle in zip(self._fields, self._faded, strict=True):
            in_range = np.flatnonzero(distance_m(circle.lat, circle.lon, lat, lon) <= circle.radius_m + extent_m)
            rows = [row for row in in_range.tolist() if places[row].id != field.anchor.place.id]
            if rows:
                layout = Layout([places[row] for row in rows], field.anchor.plane)
                scores[rows] = np.maximum(scores[rows], field.at_places(layout))
        return scores

    @cached_property
    def _faded(self) -> list[Circle]:
        return [circle_round(field.anchor.place, FADE * field.reach_m) for field in self._fields]

    @cached_property
    def _circle(self) -> Circle:
        return enclosing(self.circles) if self.circles else Circle(0, 0, 0)


def zone(
    relation: str,
    anchors: Sequence[Place],
    context: Context,
    value: Any = None,
    *,
    others: Sequence[Place] = (),
    around: Around | None = None,
) -> Zone:
    """The zone of a predicate of `core.predicates`. Raises `MissingContextError` if it cannot be placed.

    `value` is the form's value or, for `within`, metres. `others` is the second argument of `between`.
    `around` lets `opposite` find the street in front of a place.
    """
    laid_out = [Anchor(place) for place in anchors]
    if relation in FRAMED:
        return _framed(relation, laid_out, context, context.frame or value)
    if relation == "between":
        return Zone([field for anchor in laid_out for field in _between(anchor, others)])
    if relation == "opposite":
        return Zone([_opposite(anchor, context, around) for anchor in laid_out])
    return Zone([_unframed(relation, anchor, value) for anchor in laid_out])


def _near_m(anchor: Anchor) -> float:
    """Grows slowly with size: 100 m from a bench, 170 m from a hall, 800 m from a campus, 8 km from a city."""
    if anchor.is_asker:
        return _NEAR_ASKER_M
    reach_m = _NEAR_POINT_M + 5 * float(anchor.shape.size_m**0.82)
    return max(reach_m, _NEAR_TOWN_M) if anchor.place.source == "gazetteer" else reach_m


def _unframed(relation: str, anchor: Anchor, value: Any) -> Field:
    size_m = anchor.shape.size_m
    match relation:
        case "in":
            return Interior(anchor, 0) if size_m else Surroundings(anchor, _IN_M, outer=0)
        case "at" | "along":
            return Surroundings(anchor, _AT_M + size_m / 20, outer=None if anchor.is_asker else 0)
        case "near":
            return near(anchor, _near_m(anchor) * (value or 1))
        case "beside":
            return Surroundings(anchor, _BESIDE * (_NEAR_POINT_M if anchor.is_asker else _near_m(anchor)), 0, 0)
        case "within":
            return Surroundings(anchor, float(value))
        case "compass_of":
            return Side(anchor, _COMPASS * _near_m(anchor), value)
        case "compass_part" if anchor.place.outline is None and anchor.place.kind in ("region", "country"):
            return Part(anchor, 3 * size_m, value)
        case "compass_part":
            return Part(anchor, 0 if size_m else _AT_M, value)
    raise ValueError(f"{relation!r} is not a spatial relation")


def _framed(relation: str, anchors: Sequence[Anchor], context: Context, chosen: Frame | None) -> Zone:
    fields: list[Field] = []
    used: list[Frame] = []
    lacking = None
    for anchor in anchors:
        where = anchor.place, anchor.shape, anchor.plane, context
        frame = "heading" if anchor.is_asker else chosen or frames.usual_frame(*where)
        try:
            heading_deg = frames.side_deg(relation, frame, *where)
        except MissingContextError as error:  # Of several anchors, those with an entrance can still answer.
            lacking = error
            continue
        reach_m = _SIDE * _near_m(anchor)
        if (relation, frame) == ("in_front_of", "facing"):
            to_asker_m = float(lengths(frames.asker_offset(anchor.shape, anchor.plane, context)))
            reach_m = min(to_asker_m + _SLACK_M, max(reach_m, frames.SIGHT_M))
        fields.append(Side(anchor, reach_m, heading_deg))
        if not anchor.is_asker:
            used.append(frame)
    if lacking and not fields:
        raise lacking
    return Zone(fields, used)


def _between(anchor: Anchor, others: Sequence[Place]) -> list[Field]:
    """The gap to the nearest of the others, if there is one."""
    others = [other for other in others if other != anchor.place]
    if not others:
        return []
    gaps_m = distances_m(anchor.place, others)
    other = shape_of(others[gaps_m.argmin()], anchor.plane)
    # Two streets that meet still have blocks between them, so the reach goes by the middles as well as the gap.
    reach_m = max(1.2 * float(gaps_m.min()), float(lengths(anchor.shape.offsets(other.centre[None]))[0]))
    return [Gap(anchor, reach_m, other)]


def _opposite(anchor: Anchor, context: Context, around: Around | None) -> Field:
    """The front is where the main entrance is, or else the street."""
    place, shape, plane = anchor.place, anchor.shape, anchor.plane
    reach_m = _SIDE * _near_m(anchor)
    if anchor.is_asker:
        return Side(anchor, reach_m, frames.side_deg("in_front_of", "heading", place, shape, plane, context))
    nearby = around(*circle_round(place, _FRONTAGE_M)) if around and place.source != "gazetteer" else ()
    streets = Layout([other for other in nearby if "street" in (other.kind, *other.kinds) and other != place], plane)
    gaps_m, headings_deg = streets.gaps_m(shape), heading_of(streets.nearest(shape.centre) - shape.centre)
    fronting = (gaps_m > 0) & (gaps_m <= _FRONTAGE_M)
    if place.entrances:
        front_deg = frames.entrance_deg(place, shape, plane)
        fronting &= facing_score(headings_deg, front_deg) >= HOLDS
        beyond_m = float(gaps_m[fronting].min()) + 1 if fronting.any() else _STREET_M
        return Side(anchor, reach_m, front_deg, beyond_m, _OPPOSITE_DEG)
    if not fronting.any():
        return Across(anchor, reach_m / 2, _STREET_M)
    in_address = [bool(street.name and street.name in (place.address or "")) for street in streets.places]
    street = min(np.flatnonzero(fronting), key=lambda row: (not in_address[row], gaps_m[row]))
    return Side(anchor, reach_m, float(headings_deg[street]), float(gaps_m[street]) + 1, _OPPOSITE_DEG)
