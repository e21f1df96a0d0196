import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from hereabouts.core.predicates import FRAMED, SIGNATURES, ZONE
from hereabouts.geo.frames import MissingContextError, asker
from hereabouts.geo.plane import distance_m
from hereabouts.geo.relations import HOLDS, zone
from tests.geo.sites import Site, sites

SITE = Site()
NOWHERE = SITE.context()
RELATIONS = [name for name, (_, result) in SIGNATURES.items() if result == ZONE]
VALUES = {"within": 40, "compass_of": 0, "compass_part": 0}
POINTS = np.random.default_rng(0).uniform(-250, 250, (60, 2)) * np.linspace(0.02, 1, 60)[:, None]


def quad(site):
    """A hall whose door is in its east wall, with a neighbour at each point of the compass."""
    ring = {"north": (0, 50), "east": (55, 0), "south": (0, -50), "west": (-55, 0), "corner": (-52, 47)}
    return site.block("hall", 0, 0, doors=[(15, 4)]), [site.block(name, *at) for name, at in ring.items()]


def held(found, places):
    scores = found.score_places(places)
    return [places[row].name for row in np.argsort(-scores, kind="stable") if scores[row] >= HOLDS]


def holds_at(found, *points):
    return list(found.score_points(*SITE.positions(points)) >= HOLDS)


@pytest.mark.parametrize(
    ("frame", "sides"),
    [
        ("facing", "north south east west"),
        ("heading", "west east south north"),
        ("intrinsic", "east west south north"),
        ("canonical", "north south west east"),
    ],
)
def test_the_four_frames(frame, sides):
    hall, others = quad(SITE)
    context = SITE.context(at=(0, 100), heading_deg=270)
    for relation, side in zip(FRAMED, sides.split(), strict=True):
        found = zone(relation, [hall], context, frame)
        assert (held(found, others), found.frame) == ([side], frame)


@pytest.mark.parametrize(
    ("at", "doors", "frame"),
    [
        ((0, -100), [(15, 0)], "facing"),
        ((0, -2000), [(15, 0)], "intrinsic"),
        ((1, 1), [(15, 0)], "intrinsic"),
        (None, [(15, 0)], "intrinsic"),
        ((0, -2000), [], "canonical"),
    ],
)
def test_the_usual_frame(at, doors, frame):
    assert zone("left_of", [SITE.block("hall", 0, 0, doors=doors)], SITE.context(at, 10)).frame == frame


def test_a_forced_frame_beats_the_parsers_and_is_named():
    found = zone("left_of", [quad(SITE)[0]], SITE.context((0, -99), frame="facing"), "canonical")
    assert found.frame_words == "as you face it"


@pytest.mark.parametrize(
    ("frame", "at", "needs"),
    [
        ("facing", None, "position"),
        ("facing", (0, 0), "position"),
        ("heading", (0, 90), "heading"),
        ("intrinsic", (0, 90), "entrance"),
    ],
)
def test_a_frame_says_what_it_lacks(frame, at, needs):
    with pytest.raises(MissingContextError, match=needs) as raised:
        zone("left_of", [SITE.block("hall", 0, 0)], SITE.context(at), frame)
    assert raised.value.needs == needs


def test_of_several_anchors_those_with_an_entrance_answer():
    hall, others = quad(SITE)
    assert held(zone("in_front_of", [SITE.block("shed", 900, 0), hall], NOWHERE, "intrinsic"), others) == ["east"]


@pytest.mark.parametrize("heading_deg", [359, 1])
def test_the_askers_sides_follow_their_heading_in_any_frame(heading_deg):
    hall, others = quad(SITE)
    places = [hall, *others[:4], SITE.street("underfoot", (-2, -99), (-2, 99))]
    context = SITE.context((0, 0), heading_deg, frame="intrinsic")
    found = [zone(relation, [asker(context)], context, "facing") for relation in FRAMED]
    assert [held(each, places) for each in found] == [["north"], ["south"], ["west"], ["east"]]
    assert found[0].frame_words is None


def test_the_askers_sides_need_a_position_and_a_heading():
    with pytest.raises(MissingContextError, match="position"):
        asker(NOWHERE)
    context = SITE.context((0, 0))
    with pytest.raises(MissingContextError, match="heading"):
        zone("behind", [asker(context)], context)


def test_in_front_as_you_face_it_ends_where_you_stand():
    places = [SITE.point("fountain", 0, -30), SITE.point("at your back", 0, -80)]
    assert held(zone("in_front_of", [quad(SITE)[0]], SITE.context((0, -50))), places) == ["fountain"]


def test_the_neighbour_comes_first_and_neither_campus_nor_tenant_is_on_a_side():
    hall = SITE.block("hall", 0, 0)
    places = [
        SITE.block("hidden", -70, 0, 10, 10),
        SITE.block("askew", -70, 32, 20, 20),
        SITE.block("next door", -40, 0),
        SITE.block("campus", -100, 0, 400, 400, "university"),
        SITE.point("tenant", -14, 0),
        SITE.block("far", -600, 0),
        hall,
    ]
    assert held(zone("left_of", [hall], NOWHERE), places) == ["next door", "askew", "hidden"]
    assert held(zone("beside", [hall], NOWHERE), places)[0] == "next door"
    assert not {"campus", "tenant"} & set(held(zone("beside", [hall], NOWHERE), places))
    assert held(zone("near", [hall], NOWHERE), places) == ["next door", "askew", "hidden", "tenant"]
    assert held(zone("in", [hall], NOWHERE), places) == ["tenant"]


def test_a_long_neighbour_counts_by_the_part_alongside():
    places = [SITE.block("wing", -35, 50, 20, 120), SITE.street("lane", (-20, -50), (-20, 900))]
    assert set(held(zone("left_of", [SITE.block("hall", 0, 0)], NOWHERE), places)) == {"wing", "lane"}


def test_the_crook_of_an_l_is_not_in_front_of_it():
    outline = shapely.box(-50, 0, 50, 10) | shapely.box(-50, 0, -40, 100)
    found = zone("in_front_of", [SITE.drawn("ell", outline, "building", doors=[(0, 0)])], NOWHERE)
    assert holds_at(found, (0, -10), (0, 15)) == [True, False]


def test_opposite_is_across_the_street_from_the_front():
    street, back_lane = SITE.street("High Street", (-99, -22), (99, -22)), SITE.street("Mews", (-99, 15), (99, 15))
    places = [
        *(SITE.block(name, *at) for name, at in {"over": (0, -44), "down": (70, -44), "back": (0, 32)}.items()),
        SITE.block("next door", 30, 0),
        SITE.point("kerb", 0, -18),
        street,
        back_lane,
    ]
    for hall, expected in (
        (SITE.block("hall", 0, 0, doors=[(0, -10)]), "over"),
        (SITE.block("hall", 0, 0, address="3 High Street"), "over"),
        (SITE.block("hall", 0, 0), "back"),
    ):
        assert held(zone("opposite", [hall], NOWHERE, around=lambda *circle: places), places) == [expected]
    assert "next door" not in held(zone("opposite", [SITE.block("hall", 0, 0)], NOWHERE), places)


def test_between_buildings_and_between_streets():
    hall, others = quad(SITE)
    assert held(zone("between", [others[1]], NOWHERE, others=[others[3]]), [hall, *others]) == ["hall"]
    one, other = (SITE.street(str(y), (-500, y), (500, y)) for y in (0, 80))
    assert holds_at(zone("between", [one], NOWHERE, others=[other]), (400, 70), (400, 90)) == [True, False]


@pytest.mark.parametrize(
    ("anchor", "near_m", "far_m"),
    [
        (SITE.point("bench", 0, 0), 60, 150),
        (SITE.block("campus", 0, 0, 700, 700), 350 + 500, 350 + 1500),
        (SITE.point("city", 0, 0, radius_m=8000, source="gazetteer"), 14_000, 30_000),
    ],
)
def test_near_scales_with_the_anchor(anchor, near_m, far_m):
    assert holds_at(zone("near", [anchor], NOWHERE), (0, 0), (near_m, 0), (far_m, 0)) == [True, True, False]
    assert holds_at(zone("near", [anchor], NOWHERE, 3), (far_m, 0)) == [True]


def test_north_of_a_town_and_the_north_of_it():
    town = SITE.point("town", 0, 0, "town", radius_m=5000, source="gazetteer")
    points = (0, 500), (0, 4000), (2000, 12_000), (12_000, 2000), (0, -12_000), (0, 300_000)
    assert np.flatnonzero(holds_at(zone("compass_of", [town], NOWHERE, 0), *points)).tolist() == [2]
    assert np.flatnonzero(holds_at(zone("compass_part", [town], NOWHERE, 0), *points)).tolist() == [1]


def test_the_sides_of_a_winding_river_follow_its_banks():
    river = SITE.street("river", (-2000, 0), (-500, 0), (0, 600), (2000, 600))
    assert holds_at(zone("compass_of", [river], NOWHERE, 0), (-1500, 100), (1500, 500)) == [True, False]


def test_within_and_along_go_by_the_outline_and_in_leaves_out_a_courtyard():
    street = SITE.street("street", (-900, 0), (900, 0))
    assert holds_at(zone("within", [street], NOWHERE, 100), (800, 99.9), (800, 100.1)) == [True, False]
    assert holds_at(zone("along", [street], NOWHERE), (800, 15), (0, 60)) == [True, False]
    cloister = SITE.drawn("cloister", shapely.box(-30, -30, 30, 30) - shapely.box(-9, -9, 9, 9), "building")
    assert holds_at(zone("in", [cloister], NOWHERE), (20, 0), (0, 0), (35, 0)) == [True, False, False]


def test_many_anchors_score_as_the_best_of_each():
    cafes = [SITE.point(f"cafe {row}", *at) for row, at in enumerate(POINTS[:30] * 8)]
    lat, lon = SITE.positions(POINTS * 3)
    lat[0] = np.nan
    scores = zone("near", cafes, NOWHERE).score_points(lat, lon)
    assert list(scores) == list(
        np.max([zone("near", [cafe], NOWHERE).score_points(lat, lon) for cafe in cafes], axis=0)
    )
    assert scores[0] == 0 < scores[1]
    assert not zone("near", [], NOWHERE).score_points(lat, lon).any()


def scored(site, relation, frame):
    hall, others = quad(site)
    context = site.context((13, -120), 20, frame=frame)
    value = site.turn_deg if relation.startswith("compass") else VALUES.get(relation)
    found = zone(relation, [hall], context, value, others=others[:1])
    places = [*others, site.point("cafe", -20, 3), site.street("lane", (-99, 22), (99, 28))]
    return found, np.concatenate([found.score_points(*site.positions(POINTS)), found.score_places(places)])


@given(sites, st.sampled_from(RELATIONS), st.sampled_from(["facing", "heading", "intrinsic"]))
def test_moving_and_turning_the_world_changes_nothing(site, relation, frame):
    found, scores = scored(site, relation, frame)
    assert scores == pytest.approx(scored(SITE, relation, frame)[1], abs=0.002)
    beyond = distance_m(*found.centre, *site.positions(POINTS)) > found.reach_m
    assert (scores[: len(POINTS)][beyond] < HOLDS).all()


@given(sites, st.sampled_from(["facing", "heading", "intrinsic"]))
def test_a_mirror_swaps_left_and_right(site, frame):
    mirror = replace(site, mirrored=True)
    assert scored(mirror, "right_of", frame)[1] == pytest.approx(scored(site, "left_of", frame)[1], abs=0.002)


def test_a_town_needs_no_shapely():
    script = """
import sys, datetime, numpy
from hereabouts.core.context import Context
from hereabouts.core.place import Place
from hereabouts.geo import relations, sight
town, zero = Place("t", "T", "town", 0, 0, "gazetteer", radius_m=900), numpy.zeros(1)
near = relations.zone("near", [town], Context(datetime.datetime.min))
print(near.score_points(zero, zero), sight.chance_of_seeing(town, [], *[zero] * 5), "shapely" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[1.] [1.] False"
