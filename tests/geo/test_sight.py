from dataclasses import replace

import numpy as np
import pytest
import shapely
from hypothesis import given, settings

from bench import london, town, town_world
from hereabouts.geo.optics import EYE_M
from hereabouts.geo.plane import Plane, heading_of, lengths
from hereabouts.geo.sight import SHOWS, chance_of_seeing, obstacle_circle, sight_circle, sightings
from hereabouts.geo.skyline import Skyline
from tests.geo.sites import Site, sites

SITE = Site()
HALL = SITE.block("hall", 0, 0)
UNKNOWN = np.nan


def columns(site, cameras, fov_deg=UNKNOWN, accuracy_m=UNKNOWN):
    headings = [UNKNOWN if heading is None else site.heading(x, y, heading) for x, y, heading in cameras]
    lat, lon = site.positions([camera[:2] for camera in cameras])
    return lat, lon, np.array(headings), np.full(len(lat), fov_deg), np.full(len(lat), accuracy_m)


def chances(place, obstacles, *cameras, **facts):
    return chance_of_seeing(place, obstacles, *columns(SITE, cameras, **facts))


def shown(place, obstacles, *cameras, **facts):
    return list(chances(place, obstacles, *cameras, **facts) >= SHOWS)


def test_a_view_must_point_at_the_place_from_near_enough():
    cameras = (0, -50, 359), (0, -50, 1), (0, -50, 180), (0, -50, 90), (0, -900, 0)
    assert shown(HALL, [], *cameras) == [True, True, False, False, False]


def test_the_best_view_ranks_first_and_a_compass_may_be_wholly_wrong():
    whole, glancing, distant, turned = chances(HALL, [], (0, -50, 0), (0, -50, 40), (0, -120, 0), (0, -50, 180))
    assert whole > max(glancing, distant)
    assert min(glancing, distant) > turned > 0.005


def test_a_tower_shows_above_a_low_block_but_not_from_its_foot():
    block = SITE.block("block", 0, -50, 200, 20, height_m=15)
    assert shown(HALL, [block], (0, -110, 0)) == [False]
    assert shown(replace(HALL, height_m=90), [block], (0, -110, 0), (0, -62, 0), accuracy_m=1) == [True, False]


@pytest.mark.parametrize("facts", [{"kind": "park"}, {"height_m": 0}])
def test_neither_a_park_nor_a_cellar_hides_anything(facts):
    assert shown(HALL, [SITE.block("flat", 0, -35, 200, 20, **facts)], (0, -70, 0)) == [True]


def test_a_fix_just_inside_a_building_was_taken_outside_it():
    block = SITE.block("block", 0, -80, 200, 80)
    assert shown(HALL, [block], (0, -44, 0), (0, -80, 0)) == [True, False]
    assert shown(block, [], (0, -42, 0), (0, -80, 0)) == [False, True]


def test_the_lens_and_the_accuracy_count():
    aside = (0, -60, 65)
    assert shown(HALL, [], aside, fov_deg=120) + shown(HALL, [], aside, fov_deg=30) == [True, False]
    assert chances(HALL, [], (0, -40, 0), accuracy_m=3) > 2 * chances(HALL, [], (0, -40, 0), accuracy_m=150)


def test_a_panorama_sees_all_round_but_not_through_walls():
    block = SITE.block("block", 0, 35, 200, 20, height_m=20)
    assert shown(HALL, [block], (0, -50, 180), (0, -50, None), (0, 65, None), fov_deg=360) == [True, True, False]


def test_without_a_heading_distance_decides_and_a_good_view_still_wins():
    close, middling, far, aimed = chances(HALL, [], (0, -15, None), (0, -40, None), (0, -120, None), (0, -50, 0))
    assert aimed > close > middling >= SHOWS > far


def test_a_shop_is_seen_by_its_own_stretch_of_front():
    terrace, shop = SITE.block("terrace", 0, 0, 200, 30), SITE.point("shop", 0, -10)
    cameras = (0, -35, 0), (-20, -28, 60), (0, 35, 180), (70, -35, 0)
    assert shown(shop, [terrace], *cameras) == [True, True, False, False]


def test_a_shop_against_a_party_wall_is_seen_from_the_street():
    row = [SITE.block("host", 0, 0, 10, 30), *(SITE.block(str(x), x, 0, 40, 30) for x in (-25, 25))]
    assert shown(SITE.point("shop", 4, -5), row, (0, -35, 0)) == [True]


def test_a_bus_stop_is_seen_from_close_by_to_across_the_square():
    cameras = (0, -5, 0), (0, -20, 0), (0, -50, 0), (0, -20, 180), (0, -200, 0)
    assert shown(SITE.point("stop", 0, 0, "bus stop"), [], *cameras) == [True, True, True, False, False]


def test_a_street_is_shown_along_its_length():
    street, block = SITE.street("street", (-3000, 0), (3000, 0)), SITE.block("block", 0, 25, 300, 30)
    assert shown(street, [block], (2500, 3, 90), (0, -15, 0), (0, 55, 180), (0, -25, 180)) == [True, True, False, False]


def test_a_park_is_shown_from_within_and_from_its_edge_looking_in():
    park = SITE.block("park", 0, 0, 400, 400, "park")
    assert shown(park, [], (0, 0, 77), (0, -220, 0), (0, -210, 180)) == [True, True, False]


def test_a_town_is_shown_by_what_was_taken_in_it():
    place = SITE.point("town", 0, 0, "town", radius_m=2000, source="gazetteer")
    assert shown(place, [], (0, 1900, 0), (0, 0, None), (0, 2100, 180)) == [True, True, False]
    assert obstacle_circle(place) is None


def test_pictures_without_a_position_show_nothing():
    nothing = np.full(3, UNKNOWN)
    assert list(chance_of_seeing(HALL, [], nothing, nothing, np.zeros(3), nothing, nothing)) == [0, 0, 0]


def scene(site):
    random = np.random.default_rng(1)
    places = [
        site.block("hall", 0, 0, height_m=20),
        site.block("shed", 9, -40, 40, 11, height_m=6),
        site.block("tower", -50, 30, 15, 15, height_m=60),
        site.point("stop", 30, 33, "bus stop"),
    ]
    return places, np.column_stack([random.uniform(-120, 120, (150, 2)), random.uniform(0, 360, 150)]).tolist()


def seen(site):
    places, cameras = scene(site)
    return np.array([chance_of_seeing(place, places, *columns(site, cameras)) for place in places])


@settings(max_examples=20)
@given(sites)
def test_moving_turning_or_mirroring_the_world_changes_only_the_sampling(site):
    usual = seen(SITE)
    for errors in np.abs(seen(site) - usual), np.abs(seen(replace(site, mirrored=True)) - usual):
        assert errors.mean() < 0.01
        assert np.quantile(errors, 0.99) < 0.12


def test_many_places_at_once_agree_with_each_alone_and_stay_within_reach():
    places, cameras = scene(SITE)
    facts = columns(SITE, cameras)
    abroad = Site(-30, 100).block("abroad", 0, 0)
    *found, (rows_abroad, _) = sightings([*places, abroad], places, *facts)
    assert len(rows_abroad) == 0
    for place, alone, (rows, together) in zip(places, seen(SITE), found, strict=True):
        assert together == pytest.approx(alone[rows], abs=0.03)
        assert set(np.flatnonzero(alone >= SHOWS)) <= set(rows) & set(sight_circle(place).rows(*facts[:2]))


def test_the_skyline_agrees_with_lines_of_sight_cut_by_shapely():
    random = np.random.default_rng(2)
    world = town_world.build(random, 300)
    footprints = shapely.polygons(world.corners)
    buildings = [
        SITE.drawn(str(row), footprint, "building", height_m=world.heights_m[row])
        for row, footprint in enumerate(footprints)
    ]
    skyline = Skyline(buildings, Plane(SITE.lat, SITE.lon))
    points = random.uniform(-300, 500, (3000, 2))
    assert (skyline.indoors(points) == shapely.contains_xy(shapely.union_all(footprints), *points.T)).mean() > 0.99
    target, eyes, top_m = world.cameras[0], world.cameras[1:], 70
    exact = []
    for eye in eyes:
        line = shapely.LineString([eye, target])
        cut = shapely.intersects(footprints, line)
        along = shapely.distance(shapely.intersection(footprints[cut], line), shapely.Point(eye)) / line.length
        lowest_m = (EYE_M + (world.heights_m[cut] - EYE_M) / along).max(initial=0)
        exact.append(np.mean(np.array([0.2, 0.55, 0.85]) * top_m > lowest_m))
    away = eyes - target
    shares = skyline.unhidden(target[None], top_m, np.zeros(len(eyes), int), heading_of(away), lengths(away))
    assert np.isclose(shares, exact).mean() > 0.97
    assert len(set(exact)) == 4


def test_in_a_simulated_town_sight_beats_coordinates_and_distance():
    ours, rounded, distance = town.measure(pictures=80, error_m=10, error_deg=20, seed=3).values()
    assert ours.f1 > max(0.55, 2 * rounded.f1, 1.5 * distance.f1)


def test_in_london_sight_beats_coordinates_and_distance(data):
    ours, rounded, distance = london.measure(data)["All"].values()
    assert ours.recall > 0.6
    assert ours.precision > max(0.45, rounded.precision, 2 * distance.precision)
