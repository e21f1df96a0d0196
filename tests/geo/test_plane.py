import math

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from hereabouts.geo.measures import area_m2, distance_words, distances_m, distances_to_points_m, way_to
from hereabouts.geo.outlines import Outline
from hereabouts.geo.plane import Circle, Plane, bearing_deg, distance_m, facing_score, lengths, rows_in_boxes
from tests.geo.sites import Site, sites

SITE = Site()


def test_a_quarter_of_the_equator():
    assert distance_m(0, 135, 0, -135) == pytest.approx(10_007_557, abs=1)
    assert bearing_deg(0, 135, 0, -135) == pytest.approx(90)


@given(sites, st.floats(-2e6, 2e6), st.floats(-2e6, 2e6))
def test_the_plane_is_true_from_its_origin_and_inverts(site, x, y):
    plane, position = Plane(site.lat, site.lon), Site(site.lat, site.lon).at(x, y)
    assert plane.xy(*position) == pytest.approx([x, y], abs=0.01)
    assert distance_m(*plane.position(np.array([x, y])), *position) < 0.01


@given(sites, st.sampled_from([50, 5e3, 5e5, 1.5e7]))
def test_boxes_lose_nothing_that_a_circle_holds(site, radius_m):
    lat, lon = site.positions(np.random.default_rng(0).uniform(-1.3, 1.3, (200, 2)) * radius_m)
    lat[0] = lon[0] = np.nan
    circles = [Circle(lat[row], lon[row], radius_m) for row in range(1, 20)]
    for circle, boxed in zip(circles, rows_in_boxes(circles, lat, lon), strict=True):
        inside = np.flatnonzero(distance_m(circle.lat, circle.lon, lat, lon) <= radius_m)
        assert list(circle.rows(lat, lon)) == list(inside)
        assert set(inside) <= set(boxed)


def test_facing_wraps_at_north_and_knows_no_unknown():
    assert facing_score(np.array([359, 1, 45, 180, np.nan]), 0) == pytest.approx([89 / 90, 89 / 90, 0.5, 0, 0])


def test_offsets_from_a_long_outline_are_exact():
    angles = np.linspace(0, 2 * math.pi, 600)
    star = shapely.Polygon(
        np.column_stack([np.sin(angles), np.cos(angles)]) * (900 + 200 * np.sin(9 * angles))[:, None]
    )
    outline = Outline(SITE.drawn("star", star, "park"), Plane(SITE.lat, SITE.lon))
    xy = np.random.default_rng(0).uniform(-1500, 1500, (3000, 2))
    assert lengths(outline.offsets(xy)) == pytest.approx(shapely.distance(star, shapely.points(xy)), abs=0.01)


@given(sites)
def test_distances_and_areas_go_by_outline(site):
    hall = site.block("hall", 0, 0, 40, 20)
    others = [site.block("lab", 50, 0), site.point("cafe", 5, 5), site.point("town", 0, 3000, radius_m=1000)]
    assert distances_m(hall, others) == pytest.approx([15, 0, 1990], abs=0.01)
    assert distances_m(others[2], [hall]) == pytest.approx([1990], abs=0.01)
    assert area_m2(hall) == pytest.approx(800, abs=0.1)


def test_unknown_positions_have_no_distance():
    lat, lon = SITE.positions([(0, 30)] * 20_000)
    lat[0] = np.nan
    gaps_m = distances_to_points_m(SITE.block("hall", 0, 0), lat, lon)
    assert np.isnan(gaps_m[0])
    assert gaps_m[1:] == pytest.approx(20, abs=0.01)
    assert len(distances_m(SITE.block("hall", 0, 0), [])) == 0


@pytest.mark.parametrize(
    ("at", "heading_deg", "words"),
    [
        ((0, -50), None, "40 m to the north"),
        ((0, -50), 359, "40 m ahead"),
        ((0, -50), 90, "40 m to your left"),
        ((1215, 0), 90, "1.2 km behind you"),
        ((0, 0), 90, "here"),
    ],
)
def test_the_way_to_a_place(at, heading_deg, words):
    assert way_to(SITE.block("hall", 0, 0), SITE.at(*at), heading_deg) == words


def test_distances_are_rounded_as_people_say_them():
    assert list(map(distance_words, [41.4, 347, 996, 9960, 1234e3])) == ["41 m", "350 m", "1.0 km", "10 km", "1,234 km"]
