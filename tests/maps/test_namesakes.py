"""Names and kinds as real maps give them: borrowed by stops and tenants, or left for the name to say."""

import pytest

from hereabouts.geo.names import name_key
from hereabouts.indexing.maps import import_map
from hereabouts.store.maps import Maps
from tests.maps.drawing import Osm, at, feature, find, names, square, write_plan


@pytest.fixture
def maps(catalog, tmp_path):
    drawn = Osm()
    drawn.way(1, [(0, 0), (0, 300)], highway="residential", name="Elm Place")
    drawn.node(2, 5, 10, highway="bus_stop", name="Elm Place")
    drawn.way(
        3, square(50, 0), building="yes", name="Hotel Signal House", addr__street="Elm Place", addr__housenumber="5"
    )
    drawn.node(4, 45, 0, amenity="bicycle_rental", name="Signal House")
    drawn.way(5, square(50, 100), building="yes", name="Lindgren")
    drawn.node(6, 52, 102, shop="wine", name="Cellar", addr__housename="Lindgren")
    drawn.way(7, square(52, 2, 5), amenity="pub", name="Anchor", addr__street="Elm Place", addr__housenumber="5")
    drawn.way(8, square(-90, 10, 60), leisure="park", name="Ash Square")
    drawn.way(9, [(-100, 0), (-100, 80)], highway="residential", name="Ash Square")
    drawn.node(10, 2000, 0, highway="bus_stop", name="Lindgren")
    drawn.node(11, 300, 0, man_made="tower", name="Oster Fernsehturm")
    drawn.node(12, 310, 0, amenity="bar", name="Bar am Fernsehturm")
    drawn.node(13, 400, 0, amenity="atm", operator="Postbank")
    drawn.node(14, 500, 0, highway="bus_stop", name="North Bus Terminal")
    drawn.node(15, 600, 0, highway="bus_stop", name="Universität Campus")
    drawn.node(16, 700, 0, amenity="bicycle_rental", name="Mill Lane, Oakfield")
    drawn.node(17, 0, -900, place="suburb", name="Riverdale").node(18, 0, -890, highway="bus_stop", name="Riverdale")
    drawn.way(19, square(10, -900), building="yes", name="Hotel Riverdale")
    drawn.way(20, square(50, -900), building="yes", name="Riverdale")
    import_map(catalog, drawn.write(tmp_path / "town.osm"), user="local")
    return Maps(catalog, "local")


def exact(maps, name):
    matches = maps.named([name_key(name)], at(0, 0)).get(name_key(name), [])
    return [match.place.kind for match in matches if match.how != "part"]


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("Elm Place", ["street"]),
        ("Elm Place bus stop", ["bus stop"]),
        ("Signal House", ["building"]),
        ("5 Elm Place", ["building"]),
        ("Ash Square", ["park"]),
        ("Lindgren", ["building", "bus stop"]),
        ("Riverdale", ["neighbourhood"]),
        ("Postbank", ["cash machine"]),
    ],
)
def test_a_name_means_what_owns_it_before_a_neighbour_that_borrows_it(maps, name, kinds):
    assert exact(maps, name) == kinds


def test_the_borrower_is_still_a_namesake(maps, catalog):
    assert [place.kind for place in find(catalog, "Elm Place")] == ["street", "bus stop"]
    assert names(find(catalog, "campus bus stop")) == ["Universität Campus"]


def test_where_a_place_stands_is_not_its_name(maps, catalog):
    assert find(catalog, "Fernsehturm") == find(catalog, "Oakfield") == []
    assert names(match.place for match in maps.similar("Fernsehturm")) == ["Oster Fernsehturm"]


def test_a_name_gives_the_kind_that_the_map_leaves_out(maps, catalog, tmp_path):
    assert names(maps.of_kind("bus station")) == ["North Bus Terminal"]
    plan = write_plan(
        tmp_path / "site.geojson",
        feature(square(0, 900), name="Main Library"),
        feature(square(50, 900), name="Science Park", kind="office"),
    )
    import_map(catalog, plan, user="local")
    assert [find(catalog, name)[0].kind for name in ("Main Library", "Science Park")] == ["library", "office"]
