import pytest
from hypothesis import given
from hypothesis import strategies as st

from hereabouts.core.errors import HereaboutsError, UsageError
from hereabouts.core.place import Place
from hereabouts.geo.measures import distances_m
from hereabouts.geo.names import name_key
from hereabouts.indexing.maps import import_map
from hereabouts.store.catalog import Catalog
from hereabouts.store.maps import Maps, OwnPlace, by_position, list_places, name_place, remove_place
from tests.maps.drawing import Osm, at, find, names, square


@pytest.fixture(scope="module")
def maps(tmp_path_factory):
    folder = tmp_path_factory.mktemp("town")
    aliases = {"name__en": "Town Hall", "name__fr": "Mairie", "alt_name": "Civic Centre;The Pile", "ref": "E1 3"}
    address = {"addr__street": "Mortimer Street"}
    town = (
        Osm()
        .way(1, square(0, 0, 40), building="yes", name="Rathaus", name__etymology="Anna Berg", **aliases)
        .way(2, square(100, 0), building="church", name="All Souls Church")
        .way(3, square(200, 0), building="yes", addr__housenumber="12-16", **address)
        .way(4, [(-500, -10), (2500, -10)], highway="residential", name="Mortimer Street")
        .way(5, square(-3000, 100, 2800), leisure="park", name="Great Western Park")
        .node(6, 35, 35, amenity="cafe", name="Beans")
        .node(7, 300, 50, amenity="bus_station", name="Bus Terminal")
        .node(8, 400, 50, barrier="gate", ref="3")
        .node(9, 500, 50, tourism="hotel", name="The Langham")
    )
    for number in range(300):
        town.node(100 + number, number % 20 * 300, 1000 + number // 20 * 300, shop="supermarket", name="Pennywise")
        town.node(500 + number, number * 5, -30, addr__housenumber=str(100 + number), **address)
    catalog = Catalog(folder / "library")
    import_map(catalog, town.write(folder / "town.osm"), user="local")
    yield Maps(catalog, "local")
    catalog.close()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("RATHAUS", [("Rathaus", "name")]),
        ("town hall", [("Rathaus", "name")]),
        ("mairie", [("Rathaus", "alias")]),
        ("pile", [("Rathaus", "alias")]),
        ("E 1.3", [("Rathaus", "alias")]),
        ("all souls", [("All Souls Church", "part")]),
        ("14 Mortimer St", [("12-16 Mortimer Street", "name")]),
        ("Mortimer Street 12", [("12-16 Mortimer Street", "name")]),
        ("gate 3", [("Gate 3", "name")]),
        ("13 Mortimer Street", []),
        ("Anna Berg", []),
        ("3", []),
        ("'; DROP TABLE maps; --", []),
    ],
)
def test_names(maps, text, expected):
    found = maps.named(["what", name_key(text)])
    assert [(match.place.name, match.how) for match in found.get(name_key(text), [])] == expected
    assert "what" not in found


@given(st.integers(-9000, 9000), st.integers(-9000, 9000))
def test_of_many_namesakes_the_closest_are_kept(maps, x, y):
    here = Place("", None, "", *at(x, y))
    kept = [match.place for match in maps.named(["pennywise"], at(x, y))["pennywise"]]
    expected = sorted(distances_m(here, maps.of_kind("supermarket")))[:8]
    assert list(distances_m(here, kept)) == pytest.approx(expected, rel=0.002)
    assert maps.count_named("pennywise") == 300


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Rathuas", ["Rathaus"]),
        ("Mortimr Street", ["Mortimer Street"]),
        ("14 Nortimer Street", ["12-16 Mortimer Street"]),
        ("Grat Westrn Park", ["Great Western Park"]),
        ("university bus terminal", ["Bus Terminal"]),
        ("Great Park", ["Great Western Park"]),
        ("langam hotel", ["The Langham"]),
        ("E1 4", []),
        ("13 Mortimer Street", []),
        ("Eiffel Tower", []),
        ("", []),
    ],
)
def test_similar_names(maps, text, expected):
    assert [match.place.name for match in maps.similar(text)] == expected


def test_suggestions_are_looser(maps):
    assert "Rathaus" in names(maps.suggestions("E1 4"))
    assert "Mortimer Street" in names(maps.suggestions("9000 Mortimer Street"))
    assert maps.suggestions("Eiffel Tower") == []


def test_distance_is_to_the_outline(maps):
    assert names(maps.around(*at(45, 20), 25)) == ["Rathaus", "Beans"]
    assert names(maps.around(*at(-250, 150), 1, "park")) == ["Great Western Park"]
    assert maps.around(*at(48, 48), 10) == []  # Inside the corner of the box, outside the circle.


@pytest.mark.parametrize("common", [0, 10**6])
@given(st.integers(-20_000, 20_000), st.integers(-20_000, 20_000), st.sampled_from([None, "building", "supermarket"]))
def test_nearest_equals_a_full_scan_by_either_index(maps, common, x, y, kind):
    everything = [place for place in maps.in_box(-90, -180, 90, 180) if kind is None or kind in place.kinds]
    here = Place("", None, "", *at(x, y))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(by_position, "COMMON_KIND", common)
        found = maps.nearest(here.lat, here.lon, kind, 5)
    assert list(distances_m(here, found)) == pytest.approx(sorted(distances_m(here, everything))[:5])


def test_the_nearest_may_be_on_the_other_side_of_the_world(maps):
    assert names(maps.nearest(-41, 174, "cafe", 3)) == ["Beans"]
    assert maps.nearest(*at(0, 0), "zoo") == []


def test_kinds_and_ids(maps):
    assert (maps.count("building"), maps.count("church"), maps.count("zoo")) == (3, 1, 0)
    assert (maps.has_kind("cafe"), maps.has_kind("zoo"), len(maps.of_kind("supermarket", 7))) == (True, False, 7)
    assert names(maps.in_box(*at(90, -5), *at(110, 5), "building")) == ["All Souls Church"]
    assert (maps.get("osm:w2").name, maps.get("osm:w999")) == ("All Souls Church", None)


def test_a_cafe_is_in_its_building(maps):
    assert maps.building_of(maps.get("osm:n6")).name == "Rathaus"
    assert maps.building_of(maps.get("osm:w2")).name == "All Souls Church"
    assert maps.building_of(maps.get("osm:n7")) is None


def test_own_places_are_named_moved_and_removed_by_their_owner_alone(catalog):
    name_place(catalog, "Home", (1, 2), user="ada")
    home = name_place(catalog, " home ", (3, 4), user="ada", radius_m=20)
    assert list_places(catalog, user="ada") == [home] == [OwnPlace("home", 3, 4, 20)]
    maps = Maps(catalog, "ada")
    assert find(catalog, "HOME", "ada") == maps.around(3.0002, 4, 5) == [maps.get("own:home")]
    assert maps.similar("homw")[0].place.source == "own"
    assert find(catalog, "home", "bo") == Maps(catalog, "bo").suggestions("homw") == []
    with pytest.raises(HereaboutsError, match="no place"):
        remove_place(catalog, "home", user="bo")
    assert remove_place(catalog, "Home", user="ada") == home
    assert list_places(catalog, user="ada") == []


@pytest.mark.parametrize(
    ("name", "position", "radius_m"),
    [("?!", (0, 0), 5), ("a\x1b[2J", (0, 0), 5), ("a", (91, 0), 5), ("a", (0, float("nan")), 5), ("a", (0, 0), 0)],
)
def test_a_bad_own_place_is_refused(catalog, name, position, radius_m):
    with pytest.raises(UsageError):
        name_place(catalog, name, position, user="ada", radius_m=radius_m)
