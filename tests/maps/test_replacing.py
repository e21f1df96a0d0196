import os
import subprocess
import sys

import pytest

from hereabouts.geo.measures import area_m2
from hereabouts.indexing.maps import forget_maps
from hereabouts.store.maps import Maps, list_maps
from tests.maps.drawing import Osm, at, feature, find, names, square, write_plan

TABLES = ("map_places", "map_boxes", "map_names", "map_spellings", "map_kinds", "map_kind_groups", "map_hidden")


def houses(numbers, date, bounds=(0, -50, 1000, 50)):
    """House n stands 50 n metres east."""
    drawn = Osm(bounds, date)
    for number in numbers:
        drawn.way(number + 1, square(number * 50, 0), building="yes", name=f"House {number}")
    return drawn


def standing(catalog, user="local"):
    maps = Maps(catalog, user)
    found = sorted(int(place.name.split()[1]) for place in maps.around(*at(0, 0), 9000, "building"))
    assert maps.count("building") == len(found)
    return found


def rows(catalog):
    return [catalog.db.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in TABLES]


def test_an_unchanged_file_is_skipped_even_if_touched_copied_or_moved(add, catalog, tmp_path):
    path = add(houses(range(3), "2020-01-01")).path
    version = Maps(catalog, "local").version
    os.utime(path, (1, 1))
    assert add(path).outcome == add(houses(range(3), "2020-01-01"), "copy.osm").outcome == "unchanged"
    assert add(path.rename(tmp_path / "moved.osm")).outcome == "unchanged"
    assert [summary.path.name for summary in list_maps(catalog, "local")] == ["moved.osm"]
    assert Maps(catalog, "local").version == version


@pytest.mark.parametrize("name", ["map.osm", "newer.osm"])
def test_a_newer_extract_replaces_the_older(add, catalog, name):
    old = add(houses(range(10), "2020-01-01"))
    report = add(houses(range(2, 12), "2021-01-01"), name)
    assert (report.outcome, report.replaced) == ("replaced", (old.path,))
    assert standing(catalog) == list(range(2, 12))
    assert find(catalog, "House 0") == []
    assert rows(catalog)[0] == 10
    assert add(old.path).outcome == "unchanged"


def test_an_older_extract_added_later_changes_nothing(add, catalog):
    newer = add(houses(range(2, 12), "2021-01-01"), "newer.osm")
    older = add(houses(range(10), "2020-01-01"))
    assert (older.outcome, standing(catalog)) == ("older", list(range(2, 12)))
    forget_maps(catalog, newer.path, user="local")
    assert (add(older.path).outcome, standing(catalog)) == ("added", list(range(10)))


def test_without_dates_or_bounds_the_later_file_wins(add, catalog, tmp_path):
    add(houses(range(4), None, None))
    add(houses([0, 1, 3], None, None), "newer.osm")
    assert standing(catalog) == [0, 1, 3]


@pytest.mark.parametrize("order", [1, -1])
def test_overlapping_extracts_give_no_doubles_and_the_newer_rules_the_overlap(add, catalog, order):
    west = houses(range(12), "2020-01-01", (0, -50, 590, 50)), "west.osm"
    east = houses([n for n in range(6, 20) if n != 8], "2021-01-01", (290, -50, 1000, 50)), "east.osm"
    paths = {name: add(drawn, name).path for drawn, name in [west, east][::order]}
    assert standing(catalog) == [n for n in range(20) if n != 8]
    assert len(find(catalog, "House 7")) == 1
    forget_maps(catalog, paths["east.osm"], user="local")
    assert standing(catalog) == list(range(12))


def test_what_one_extract_cuts_off_the_other_completes(add, catalog):
    street = {"highway": "residential", "name": "Long Road"}
    west = Osm((0, 0, 500, 900), "2020-01-01").way(1, [(0, 900), (400, 10)], **street)
    west.way(2, [(400, 10), (600, 10)], **street).way(5, square(290, 50), building="yes", name="Edge")
    east = Osm((300, 0, 900, 900), "2021-01-01").way(2, [(400, 10), (600, 10)], **street)
    east.way(3, [(600, 10), (900, 10)], **street).way(5, square(290, 50), [(290, 70)], building="yes", name="Edge")
    add(west, "west.osm")
    add(east, "east.osm")
    maps = Maps(catalog, "local")
    assert maps.around(*at(0, 900), 5, "street") == maps.around(*at(900, 10), 5) == find(catalog, "Long Road")
    assert [area_m2(place) for place in find(catalog, "Edge")] == [pytest.approx(400, rel=0.02)]


def test_a_query_for_one_kind_does_not_wipe_the_town(add, catalog):
    add(houses(range(20), "2020-01-01"))
    cafes = Osm((0, -50, 1000, 50), "2021-01-01")
    for number in range(20):
        cafes.node(number + 1, number * 50, 5, amenity="cafe")
    assert add(cafes, "cafes.osm").outcome == "added"
    assert standing(catalog) == list(range(20))


def test_bounds_that_take_in_a_neighbour_do_not_wipe_it(add, catalog):
    add(houses(range(20), "2020-01-01"))
    add(houses(range(20, 40), "2021-01-01", (-100, -100, 3000, 100)), "next-door.osm")
    assert standing(catalog) == list(range(40))


def test_a_plan_stands_beside_an_extract_and_its_next_edition_replaces_it(add, catalog, tmp_path):
    def plan(name, numbers):
        drawn = (feature(square(n * 50 + 2, 0), name=f"House {n}", building="yes", height=30) for n in numbers)
        return add(write_plan(tmp_path / name, *drawn))

    first = plan("v1.geojson", [2, 3, 4, 5])
    add(houses(range(4), "2021-01-01"))
    add(write_plan(tmp_path / "gates.geojson", feature([(90, 0)], name="Gate A"), feature([(300, 30)], name="Gate B")))
    assert standing(catalog) == [0, 1, 2, 3, 4, 5]
    assert [place.height_m for place in find(catalog, "House 2")] == [30]
    assert plan("v2.geojson", [2, 3, 5, 6]).replaced == (first.path,)
    assert standing(catalog) == [0, 1, 2, 3, 5, 6]
    assert names(find(catalog, "Gate A")) == ["Gate A"]


def test_a_private_map_shows_and_hides_only_for_its_owner(add, catalog):
    add(houses(range(10), "2020-01-01"), user="bo")
    secret = houses(range(2, 12), "2021-01-01").node(99, 5, 5, amenity="cafe", name="Hideaway")
    path = add(secret, "secret.osm", user="ada", private=True).path
    assert (standing(catalog, "ada"), standing(catalog, "bo")) == (list(range(2, 12)), list(range(10)))
    maps = Maps(catalog, "bo")
    assert find(catalog, "Hideaway", "bo") == maps.suggestions("Hideway") == maps.nearest(*at(0, 0), "cafe") == []
    assert (maps.get("osm:n99"), maps.has_kind("cafe"), len(list_maps(catalog, "bo"))) == (None, False, 1)
    assert forget_maps(catalog, path, user="bo") == ()
    add(secret.node(98, 9, 9, amenity="cafe"), "secret.osm", user="ada")
    assert not Maps(catalog, "bo").has_kind("cafe")
    add(path, user="ada", private=False)
    assert Maps(catalog, "bo").count("cafe") == 2


def test_forgetting_leaves_no_rows_and_the_file(add, catalog, tmp_path):
    path = add(houses(range(3), "2020-01-01").node(9, 0, 0, name="Well")).path
    assert forget_maps(catalog, tmp_path, user="local") == (path,)
    assert (rows(catalog), path.exists(), Maps(catalog, "local").loaded) == ([0] * len(TABLES), True, False)


DIES_AT_A_COMMIT = """
import os, sys
from hereabouts.indexing.maps import import_map
from hereabouts.store.catalog import Catalog
catalog, commits = Catalog(sys.argv[1]), iter(range(int(sys.argv[3])))
catalog.db.set_trace_callback(lambda sql: sql == "COMMIT" and next(commits, None) is None and os._exit(9))
import_map(catalog, sys.argv[2], user="local")
"""


@pytest.mark.parametrize(("commits", "published"), [(3, False), (8, False), (9, True), (12, True)])
def test_a_killed_import_leaves_the_old_map_or_the_new(add, catalog, commits, published):
    path = add(houses(range(10), "2020-01-01").node(99, 0, 0, name="Well")).path
    before = rows(catalog)
    houses(range(2, 12), "2021-01-01").node(99, 0, 0, name="Well").write(path)
    assert subprocess.run([sys.executable, "-c", DIES_AT_A_COMMIT, catalog.folder, path, str(commits)]).returncode == 9
    assert standing(catalog) == list(range(2, 12) if published else range(10))
    add(path)
    assert (standing(catalog), rows(catalog)) == (list(range(2, 12)), before)


def test_a_replaced_map_can_come_back_when_its_successor_moves_elsewhere(add, catalog):
    old = add(houses(range(10), "2020-01-01"))
    add(houses(range(2, 12), "2021-01-01"), "newer.osm")
    add(houses([90], "2022-01-01", (4000, -50, 5000, 50)), "newer.osm")
    assert (add(old.path).outcome, standing(catalog)) == ("added", [*range(10), 90])


def test_a_plans_point_does_not_hide_the_outline_of_that_name(add, catalog, tmp_path):
    add(houses(range(3), "2021-01-01"))
    add(write_plan(tmp_path / "labels.geojson", feature([(5, 5)], name="House 0", building="yes")))
    assert any(place.outline for place in find(catalog, "House 0"))
