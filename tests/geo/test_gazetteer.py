import math
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from hereabouts.core.errors import HereaboutsError
from hereabouts.core.folders import cache_folder
from hereabouts.core.place import Place
from hereabouts.geo.gazetteer import Gazetteer, gazetteer
from hereabouts.geo.gazetteer.additions import read_additions
from hereabouts.geo.gazetteer.sources import fingerprint
from hereabouts.geo.names import name_key


def matches(name):
    return gazetteer().named([name_key(name)]).get(name_key(name), [])


def first(name):
    return matches(name)[0].place


def holds(place, lat, lon):
    columns = [np.array([value]) for value in (lat, lon, *gazetteer().whereabouts(lat, lon))]
    return bool(gazetteer().contains(place, *columns)[0])


@pytest.mark.parametrize(
    ("typed", "name", "kind", "address"),
    [
        ("Lisboa", "Lisbon", "town", "Lisbon, Portugal"),
        ("Muenchen", "Munich", "town", "Bavaria, Germany"),
        ("東京", "Tokyo", "town", "Tokyo, Japan"),
        ("Roma", "Rome", "town", "Lazio, Italy"),
        ("Hallstatt", "Hallstatt", "town", "Upper Austria, Austria"),
        ("New York", "New York City", "town", "New York, United States"),
        ("Oklahoma", "Oklahoma", "region", "United States"),
        ("Toscana", "Tuscany", "region", "Italy"),
        ("Bayern", "Bavaria", "region", "Germany"),
        ("Scotland", "Scotland", "region", "United Kingdom"),
        ("Cornwall", "Cornwall", "region", "England, United Kingdom"),
        ("Ibiza", "Ibiza", "region", "Balearic Islands, Spain"),
        ("Georgia", "Georgia", "country", None),
        ("the U.S.", "United States", "country", None),
        ("UK", "United Kingdom", "country", None),
        ("Holland", "Netherlands", "country", None),
        ("Europe", "Europe", "continent", None),
    ],
)
def test_the_most_important_namesake_comes_first(typed, name, kind, address):
    place = first(typed)
    assert (place.name, place.kind, place.address) == (name, kind, address)
    assert gazetteer().get(place.id).address == address


def test_main_names_and_aliases_are_told_apart():
    assert [matches(name)[0].how for name in ("Munich", "München")] == ["name", "alias"]


@pytest.mark.parametrize("word", ["dogs", "garden", "bridge", "MUC", "LIS", "north", "five", "the", "Thick Bush"])
def test_ordinary_words_and_codes_are_nobodys_alias(word):
    assert [match for match in matches(word) if match.how == "alias" or len(name_key(word)) < 2] == []


def test_every_addition_takes_effect():
    for addition in read_additions().values():
        for name in (*addition.names, *addition.aliases):
            assert addition.code in [match.place.id.partition(":")[2] for match in matches(name)], name


def test_a_very_long_question_is_looked_up_whole():
    assert list(gazetteer().named([f"nowhere{n}" for n in range(40_000)] + ["lisbon"])) == ["lisbon"]


@pytest.mark.parametrize(
    ("typed", "name"),
    [("Lisbonn", "Lisbon"), ("Barcelna", "Barcelona"), ("Portgual", "Portugal"), ("Kalgary", "Calgary")],
)
def test_typos(typed, name):
    match = gazetteer().similar(typed, typos_only=True)[0]
    assert (match.place, match.how) == (first(name), "typo")


def test_a_name_too_far_off_is_offered_but_not_taken_as_a_typo():
    assert gazetteer().similar("Edinborough", typos_only=True) == []
    assert gazetteer().similar("Edinborough")[0].place == first("Edinburgh")
    assert gazetteer().similar("Xqzzvq") == gazetteer().similar("") == []


@pytest.mark.parametrize(
    ("lat", "lon", "region", "country"),
    [
        pytest.param(48.5725, 7.7965, "iso:FR-GES", "FR", id="French bank of the Rhine, nearer Kehl than Strasbourg"),
        pytest.param(48.5735, 7.8090, "iso:DE-BW", "DE", id="German bank"),
        pytest.param(32.5460, -117.0300, "iso:US-CA", "US", id="San Ysidro, by Tijuana"),
        pytest.param(38.6300, -9.4000, "iso:PT-11", "PT", id="a boat off Cascais"),
        pytest.param(41.9022, 12.4539, None, "VA", id="St Peter's"),
        pytest.param(42.6629, 21.1655, None, "XK", id="Pristina, in Belgrade's time zone"),
        pytest.param(21.0285, 105.8542, "iso:VN-HN", "VN", id="Hanoi, in Bangkok's time zone"),
        pytest.param(69.6490, 18.9550, "iso:NO-55", "NO", id="Tromsø"),
        pytest.param(-77.8500, 166.6700, None, "AQ", id="McMurdo, with no town"),
        pytest.param(0.0, -30.0, None, None, id="mid-Atlantic"),
        pytest.param(math.nan, math.nan, None, None, id="no position"),
        pytest.param(213.0, 7.0, None, None, id="impossible position"),
    ],
)
def test_whereabouts(lat, lon, region, country):
    numbers = gazetteer().whereabouts(lat, lon)
    assert getattr(gazetteer().area(numbers[0]), "id", None) == region
    assert gazetteer().country_code(numbers[1]) == country


def test_the_numbers_that_catalogs_store_never_change():
    assert gazetteer().whereabouts(48.137, 11.575) == (625102, 482)


def test_both_sides_of_the_date_line_are_in_fiji():
    assert holds(first("Fiji"), -16.8, 179.99)
    assert holds(first("Fiji"), -16.8, -179.99)


def test_the_nearest_town_is_the_city_and_on_this_side_of_the_border():
    assert gazetteer().nearest_town(48.858, 2.294).name == "Paris"
    assert gazetteer().nearest_town(48.5725, 7.7965).name == "Strasbourg"
    assert gazetteer().nearest_town(0.0, -30.0) is None


@pytest.mark.parametrize(
    ("name", "inside", "outside"),
    [
        ("Strasbourg", (48.5725, 7.7965), (48.5735, 7.8090)),
        ("Lisbon", (38.71, -9.14), (38.80, -9.39)),
        ("Tuscany", (43.46, 11.88), (43.11, 12.39)),
        ("Mallorca", (39.85, 3.12), (39.89, 4.26)),
        ("Scandinavia", (55.70, 13.19), (53.55, 9.99)),
        ("Europe", (55.75, 37.62), (43.12, 131.89)),
        ("Europe", (41.01, 28.97), (39.93, 32.86)),
        ("Asia", (43.12, 131.89), (55.75, 37.62)),
    ],
)
def test_contains(name, inside, outside):
    assert holds(first(name), *inside)
    assert not holds(first(name), *outside)
    assert not holds(first(name), math.nan, math.nan)


@pytest.mark.parametrize(
    ("name", "bigger", "address"),
    [
        ("Paris", "Texas", "Texas, United States"),
        ("Cambridge", "Massachusetts", "Massachusetts, United States"),
        ("Cambridge", "New Zealand", "Waikato, New Zealand"),
        ("Georgia", "the US", "United States"),
        ("Truro", "Cornwall", "England, United Kingdom"),
        ("Soho", "London", "England, United Kingdom"),
    ],
)
def test_a_bigger_place_picks_the_namesake(name, bigger, address):
    assert next(m.place for m in matches(name) if gazetteer().within(m.place, first(bigger))).address == address


def test_within_runs_one_way_and_takes_map_features():
    cafe = Place("osm:n1", "A Brasileira", "cafe", 38.7107, -9.1421)
    assert [gazetteer().within(cafe, first(name)) for name in ("Lisbon", "Portugal", "Spain")] == [True, True, False]
    assert gazetteer().within(first("Bavaria"), first("Europe"))
    assert not gazetteer().within(first("Germany"), first("Bavaria"))
    assert not gazetteer().within(first("London"), first("Soho"))
    assert [gazetteer().country_code(place) for place in (cafe, first("Tuscany"), first("Europe"))] == [
        "PT",
        "IT",
        None,
    ]


@pytest.mark.parametrize("place_id", ["osm:w1", "geonames:0", "geonames:x", "2267057", "iso:ZZ", ""])
def test_an_unknown_id(place_id):
    assert gazetteer().get(place_id) is None


def test_threads_share_one_gazetteer():
    with ThreadPoolExecutor(4) as pool:
        assert {place.name for place in pool.map(first, ["Lisboa"] * 200)} == {"Lisbon"}


def test_two_processes_that_find_a_damaged_file_rebuild_it_once(tmp_path):
    name = f"gazetteer-{fingerprint()}.sqlite"
    first("Lisbon")
    (tmp_path / name).write_bytes((cache_folder() / name).read_bytes()[:100_000])
    script = (
        "import pathlib, sys; from hereabouts.geo.gazetteer import Gazetteer; steps = [];"
        "print(Gazetteer(pathlib.Path(sys.argv[1]), steps.append).get('iso:PT').name, bool(steps))"
    )
    runs = [subprocess.Popen([sys.executable, "-c", script, tmp_path], stdout=subprocess.PIPE, text=True) for _ in "ab"]
    assert sorted(run.communicate()[0].strip() for run in runs) == ["Portugal False", "Portugal True"]
    assert [path.name for path in tmp_path.glob("gazetteer-*")] == [name]


def test_a_cache_that_cannot_be_written_names_the_remedy(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(HereaboutsError, match="HEREABOUTS_CACHE"):
        Gazetteer(tmp_path / "file" / "cache").named(["lisbon"])
