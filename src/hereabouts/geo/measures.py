"""How far, how large and which way."""

import math
from collections.abc import Sequence

from hereabouts.core.context import LatLon
from hereabouts.core.place import Place
from hereabouts.geo.plane import Floats, Plane, compass_word, heading_of, lengths
from hereabouts.geo.shapes import Layout, shape_of

_HERE_M = 3.0
"""Nearer than this, a direction would be noise in the position."""
_OWN_SIDES = ("ahead", "to your right", "behind you", "to your left")


def distances_m(place: Place, others: Sequence[Place]) -> Floats:
    """The distances (n,) from a place to others, outline to outline: zero where they touch or overlap."""
    plane = Plane(place.lat, place.lon)
    return Layout(others, plane).gaps_m(shape_of(place, plane))


def distances_to_points_m(place: Place, lat: Floats, lon: Floats) -> Floats:
    """The distances (n,) from a place's outline to positions (n,): zero inside, NaN where unknown."""
    plane = Plane(place.lat, place.lon)
    return lengths(shape_of(place, plane).offsets(plane.xy(lat, lon)))


def area_m2(place: Place) -> float:
    """The ground that a place covers: zero for a point or a line."""
    if place.outline is None:
        return math.pi * place.radius_m**2
    from hereabouts.geo.outlines import parsed

    return parsed([place])[0].area_m2


def distance_words(metres: float) -> str:
    """A distance as people say it: "41 m", "1.2 km", "350 km"."""
    if metres < 995:
        return f"{round(metres) if metres < 100 else round(metres, -1):.0f} m"
    return f"{metres / 1000:.1f} km" if metres < 9950 else f"{metres / 1000:,.0f} km"


def way_to(place: Place, at: LatLon, heading_deg: float | None = None) -> str:
    """Where the nearest part of a place is from a position: "40 m to your left", "1.2 km to the north" or "here"."""
    plane = Plane(*at)
    towards = -shape_of(place, plane).offsets(plane.xy([at[0]], [at[1]]))[0]
    metres, bearing_deg = float(lengths(towards)), float(heading_of(towards))
    if metres < _HERE_M:
        return "here"
    if heading_deg is None:
        return f"{distance_words(metres)} to the {compass_word(bearing_deg)}"
    return f"{distance_words(metres)} {_OWN_SIDES[round((bearing_deg - heading_deg) / 90) % 4]}"
