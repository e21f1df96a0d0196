"""The chance that a picture shows a place, given where its camera claims to have stood and pointed."""

import math
from collections.abc import Sequence

import numpy as np

from hereabouts.core.place import Place
from hereabouts.geo import optics
from hereabouts.geo.measures import area_m2, distances_to_points_m
from hereabouts.geo.optics import Cameras
from hereabouts.geo.plane import Circle, Floats, Plane, Rows, Scores, distance_m, enclosing, rows_in_boxes
from hereabouts.geo.shapes import circle_round, is_building

SHOWS = 0.3
"""From this chance up, a picture counts as showing a place. Lower finds more glimpses, and more that miss."""

_DISTRICT_M = 1000.0
"""A place of this radius or more is shown by the pictures taken in it, not by views of its edge."""
_ROUTE_M = 10_000.0
"""Likewise a river or road that runs this far each way, which is shown from its banks."""
_NEIGHBOURHOOD_M = 1000.0
"""Places this near each other share one skyline: more builds fewer of them, less searches fewer walls."""
_BLIND = 0.6
"""The chance of a picture without a heading, taken right at a place: below a good view, above a doubtful one."""
_BLIND_SHARE = 0.2
"""Of the range from which a place can be seen, how much counts without a heading."""
_BLIND_RANGE_M = (30.0, 100.0)


def sight_circle(place: Place) -> Circle:
    """Where the pictures that may show a place were taken."""
    return circle_round(place, _range_m(place))


def obstacle_circle(place: Place) -> Circle | None:
    """Where the buildings that may hide a place stand. `None` for a town or district, which nothing hides."""
    return None if _is_district(place) else sight_circle(place)


def chance_of_seeing(
    place: Place,
    obstacles: Sequence[Place],
    lat: Floats,
    lon: Floats,
    heading_deg: Floats,
    fov_deg: Floats,
    accuracy_m: Floats,
) -> Scores:
    """For pictures (n,), the chance that each shows enough of a place to matter. The best views score highest.

    NaN is unknown. Of the obstacles, only buildings count; the place may be among them.
    """
    ((rows, found),) = sightings([place], obstacles, lat, lon, heading_deg, fov_deg, accuracy_m)
    chances = np.zeros(len(lat), np.float32)
    chances[rows] = found
    return chances


def sightings(
    places: Sequence[Place],
    obstacles: Sequence[Place],
    lat: Floats,
    lon: Floats,
    heading_deg: Floats,
    fov_deg: Floats,
    accuracy_m: Floats,
) -> list[tuple[Rows, Scores]]:
    """`chance_of_seeing` for many places: for each, the pictures with any chance of showing it, and those chances."""
    circles = [sight_circle(place) for place in places]
    nearby = rows_in_boxes(circles, lat, lon)
    aimed = ~np.isnan(heading_deg) | (fov_deg >= optics.ALL_ROUND_DEG)
    chances = [np.zeros(len(rows), np.float32) for rows in nearby]
    viewed = []
    for index, (place, rows) in enumerate(zip(places, nearby, strict=True)):
        blind = np.ones(len(rows), bool) if _is_district(place) else ~aimed[rows]
        if blind.any():
            chances[index][blind] = _by_distance(place, lat[rows[blind]], lon[rows[blind]])
        if not blind.all():
            viewed.append(index)
    if viewed:
        from hereabouts.geo.views import Scene

        buildings = [place for place in dict.fromkeys([*obstacles, *places]) if is_building(place)]
        spots = np.array([circle_round(building) for building in buildings]).reshape(-1, 3)
        for group in _neighbourhoods(viewed, circles):
            circle = enclosing([circles[index] for index in group])
            close = distance_m(circle.lat, circle.lon, spots[:, 0], spots[:, 1]) <= circle.radius_m + spots[:, 2]
            plane = Plane(circle.lat, circle.lon)
            wanted = np.zeros(len(lat), bool)
            for index in group:
                wanted[nearby[index]] = True
            rows = np.flatnonzero(wanted & aimed)
            cameras = Cameras.of(plane, lat[rows], lon[rows], heading_deg[rows], fov_deg[rows], accuracy_m[rows])
            scene = Scene(plane, [buildings[row] for row in np.flatnonzero(close)], cameras)
            for index in group:
                seeing = aimed[nearby[index]]
                own = rows.searchsorted(nearby[index][seeing])
                chances[index][seeing] = scene.chances(places[index], own, _range_m(places[index]))
    return [(rows[found > 0], found[found > 0]) for rows, found in zip(nearby, chances, strict=True)]


def _neighbourhoods(indices: Sequence[int], circles: Sequence[Circle]) -> list[list[int]]:
    """Groups of circles whose centres are near each other."""
    left, groups = np.array(indices), []
    lat, lon, _ = np.array(circles).T
    while len(left):
        close = distance_m(lat[left[0]], lon[left[0]], lat[left], lon[left]) <= _NEIGHBOURHOOD_M
        groups.append(left[close].tolist())
        left = left[~close]
    return groups


def _is_district(place: Place) -> bool:
    vast = area_m2(place) >= math.pi * _DISTRICT_M**2 or circle_round(place).radius_m >= _ROUTE_M
    return vast or place.source == "gazetteer"


def _range_m(place: Place) -> float:
    """From how far beyond its outline a place can fill enough of a picture."""
    if _is_district(place):
        return 0 if area_m2(place) else _BLIND_RANGE_M[0]
    return optics.range_m(optics.breadth_m(place), optics.stature_m(place))


def _by_distance(place: Place, lat: Floats, lon: Floats) -> Floats:
    gaps_m = distances_to_points_m(place, lat, lon)
    if _is_district(place):
        return np.asarray(gaps_m <= _range_m(place), float)
    limit_m = np.clip(_BLIND_SHARE * _range_m(place), *_BLIND_RANGE_M)
    return np.asarray(np.maximum(_BLIND - (_BLIND - SHOWS) * gaps_m / limit_m, 0))
