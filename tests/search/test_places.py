"""Questions about the map, on the campus drawn in `worlds.py`."""

import pytest

from hereabouts.indexing.maps import import_map
from hereabouts.search import atlas
from hereabouts.search.evaluate import denote
from tests.maps.drawing import Osm, at, square
from tests.search.forms import f
from tests.search.worlds import SOUTH_OF_LIBRARY, World, add, photo, stems, town

BUILDING, CAFE, WHAT = f.kind("building"), f.kind("cafe"), f.any_place()
OF_LIBRARY = {"library_march", "library_may", "library_december"}


@pytest.fixture
def library(campus):
    return campus.place("State Library")


def test_photos_of_a_place_differ_from_photos_taken_at_it(campus, library):
    shown = campus.ask(f.shows(library))
    assert set(stems(shown.hits)) == OF_LIBRARY
    assert [place.name for place in shown.places] == ["State Library"]
    assert ("faces State Library from 25 m",) in [hit.why for hit in shown.hits]
    taken = campus.ask(f.taken(f.at(library)))
    assert "back_to_library" in stems(taken.hits)
    assert taken.places == ()


def test_what_is_left_of_a_place_is_what_a_person_would_name(campus, library):
    answer = campus.ask(f.and_(WHAT, f.located(f.left_of(library))), at=SOUTH_OF_LIBRARY, heading=0)
    assert [place.name for place in answer.places] == ["Old Hall", "Hall Bank"]
    assert answer.reading == "places left of State Library, as you face it"
    assert stems(answer.hits)[0] == "hall"
    assert answer.places[0].distance_m == pytest.approx(64, abs=1)
    assert answer.places[0].direction == "64 m ahead"


def test_a_bin_is_found_by_those_who_ask_for_one(campus, library):
    assert campus.places(f.and_(f.kind("bin"), f.located(f.near(library)))) == ["bin"]


@pytest.mark.parametrize(
    ("frame", "first", "words"),
    [("facing", "Mensa", "as you face it"), ("canonical", "Old Hall", "taking north as the front")],
)
def test_the_frame_is_applied_and_named(campus, library, frame, first, words):
    answer = campus.ask(f.and_(BUILDING, f.located(f.left_of(library))), at=at(10, 45), frame=frame)
    assert answer.places[0].name == first
    assert answer.reading.endswith(words)


def test_a_shop_has_the_sides_of_its_building(campus):
    right = f.and_(WHAT, f.located(f.right_of(campus.place("Hall Bank"))))
    assert campus.places(right, at=at(-40, -50))[0] == "State Library"


def test_the_askers_sides_turn_with_them(campus):
    left = f.and_(WHAT, f.located(f.left_of(f.me())))
    assert campus.places(left, at=at(35, 10), heading=0)[0] == "State Library"
    assert campus.places(left, at=at(35, 10), heading=180)[0] == "Mensa"


def test_around_lists_the_places_that_its_hits_show(campus, library):
    answer = campus.ask(f.and_(f.around(f.behind(library)), f.during("March 2026")), at=SOUTH_OF_LIBRARY)
    assert stems(answer.hits)[0] == "tower"
    assert [place.name for place in answer.places] == ["Physics Tower"]
    assert answer.reading == "behind State Library, as you face it · March 2026"


def test_behind_the_library_may_name_it_by_its_kind(campus):
    answer = campus.ask(f.around(f.behind(f.kind("library"))), at=SOUTH_OF_LIBRARY)
    assert (answer.reading, answer.places[0].name) == ("behind a library, as you face it", "Physics Tower")


def test_moments_by_a_kind_of_place(campus):
    assert campus.hits(f.shows(CAFE)) == ["kiosk"]
    assert campus.places(f.shows(CAFE)) == ["Kiosk Cafe"]
    near = campus.ask(f.taken(f.near(CAFE)))
    assert near.hits[0].why == ("taken 10 m from Kiosk Cafe",)
    assert set(stems(near.hits)) >= OF_LIBRARY
    assert not {"gate", "gym_blind"} & set(stems(near.hits))


def test_an_own_spot_is_shown_by_being_there(campus):
    answer = campus.ask(f.shows(campus.place("gate 3")))
    assert (stems(answer.hits), answer.reading) == (["gate"], "taken at gate 3")


def test_here_takes_in_what_stands_there(campus):
    answer = campus.ask(f.shows(f.here()), at=at(10, 88))
    assert ([place.name for place in answer.places], stems(answer.hits)[0]) == (["Physics Tower"], "tower")


def test_a_photo_without_a_heading_is_judged_by_distance_and_says_so(campus):
    answer = campus.ask(f.shows(campus.place("Gym")))
    assert stems(answer.hits) == ["gym_blind"]
    assert "1 photo nearby has no heading and was judged by distance." in answer.notes


def test_superlatives_comparisons_and_negation(campus, library):
    mensa, unseen = campus.place("Mensa"), f.not_(f.shown_more_than(f.number(0), f.media()))
    halls = f.or_(library, campus.place("Old Hall"), mensa)
    for form, expected in [
        (f.nearest(CAFE, f.me()), {"Mensa"}),
        (f.nearest(f.and_(CAFE, f.not_(mensa)), f.me()), {"Kiosk Cafe"}),
        (f.nearest(CAFE, mensa), {"Kiosk Cafe"}),
        (f.farthest(BUILDING, f.me()), {"Gym"}),
        (f.greatest("height", BUILDING), {"Physics Tower"}),
        (f.greatest("height", halls), {"State Library", "Old Hall"}),
        (f.least("area", BUILDING), {"shed"}),
        (f.and_(BUILDING, f.greater_than("height", library)), {"Physics Tower"}),
        (f.and_(BUILDING, f.less_than("height", library)), {"Mensa"}),
        (f.and_(BUILDING, f.not_(f.greater_than("height", library))), {"State Library", "Old Hall", "Mensa"}),
        (f.and_(CAFE, f.greater_than("distance", mensa)), {"Kiosk Cafe"}),
        (f.and_(CAFE, f.not_(f.located(f.near(library)))), {"Kiosk Cafe"}),
        (f.and_(f.kind("library"), f.located(f.near(CAFE))), {"State Library"}),
        (f.and_(f.kind("library"), f.located(f.between(campus.place("Old Hall"), mensa))), {"State Library"}),
        (f.and_(CAFE, f.located(f.in_(town("Germany")))), {"Mensa", "Kiosk Cafe"}),
        (f.and_(CAFE, f.located(f.in_(town("France")))), set()),
        (f.most(halls, f.media()), {"State Library"}),
        (f.most(BUILDING, f.during("April 2026")), {"Gym"}),
        (f.fewest(halls, f.media()), {"Mensa"}),
        (f.and_(CAFE, unseen), {"Mensa"}),
        (f.and_(halls, f.shown_more_than_place(f.media(), campus.place("Old Hall"))), {"State Library"}),
        (f.and_(halls, f.shown_fewer_than(f.number(2), f.media())), {"Old Hall", "Mensa"}),
        (f.where(f.file_named("kiosk")), {"Kiosk Cafe"}),
    ]:
        assert set(campus.places(form, at=SOUTH_OF_LIBRARY)) == expected, form


def test_the_hits_of_a_tally_are_the_moments_that_it_counted(campus, library):
    assert campus.hits(f.most(f.or_(library, campus.place("Mensa")), f.during("May 2026"))) == ["library_may"]


def test_counts_and_distances(campus, library):
    assert campus.ask(f.count(CAFE)).summary == "2 cafes"
    assert campus.ask(f.count(f.and_(CAFE, f.located(f.near(library))))).value == 1
    far = campus.ask(f.how_far(library), at=SOUTH_OF_LIBRARY)
    assert (far.value, far.summary, far.places[0].name) == (50, "50 m", "State Library")


def test_not_a_name_rules_out_its_namesakes(catalog, tmp_path):
    drawn = Osm()
    for number, name in enumerate(("Bean", "Bean", "Leaf"), 1):
        drawn.node(number, 200 * number, 0, amenity="cafe", name=name)
    import_map(catalog, drawn.write(tmp_path / "street.osm"), user="local")
    world = World(catalog)
    assert world.places(f.nearest(f.and_(CAFE, f.not_(world.place("Bean"))), f.me()), at=at(0, 0)) == ["Leaf"]


def test_a_wider_near_lists_more(campus, library):
    usual, wide = (set(campus.places(f.and_(WHAT, f.located(f.near(factor, library))))) for factor in (None, 3))
    assert wide - usual == {"Gym", "Kiosk Cafe", "gate 3"}


def test_sight_is_kept_between_questions_until_the_map_changes(catalog, tmp_path):
    def load(drawn):
        import_map(catalog, drawn.write(tmp_path / "site.osm"), user="local")

    drawn, world = Osm().way(1, square(0, 0), building="yes", name="Hut", height="8"), World(catalog)
    load(drawn)
    add(catalog, {"view": photo(at(10, -35), heading=0)})
    assert world.hits(f.shows(world.place("Hut"))) == ["view"]
    kept = world.scope().sightings
    assert world.scope().sightings is kept
    load(drawn.way(2, [(-40, -20), (60, -20), (60, -10), (-40, -10), (-40, -20)], building="yes", height="30"))
    assert world.hits(f.shows(world.place("Hut"))) == []


@pytest.fixture
def cafes(catalog, tmp_path):
    """900 cafes on a grid of 100 m."""
    drawn = Osm()
    for number in range(900):
        drawn.node(number + 1, number % 30 * 100, number // 30 * 100, amenity="cafe", name=f"Cafe {number}")
    import_map(catalog, drawn.write(tmp_path / "cafes.osm"), user="local")
    return World(catalog)


def test_a_spatial_question_reads_only_the_map_nearby(cafes):
    for form in (
        f.and_(CAFE, f.located(f.near(f.me()))),
        f.nearest(f.and_(CAFE, f.not_(cafes.place("Cafe 0"))), f.me()),
        f.nearest(WHAT, f.me()),
    ):
        answer = cafes.ask(form, at=at(10, 0), explain=True)
        assert answer.places
        assert max(max(step.survivors, step.given or 0) for step in answer.explanation.plan) < 20


def test_a_common_kind_is_looked_for_round_the_photos(cafes):
    add(cafes.catalog, {"terrace": photo(at(1500, 1490), heading=0), "field": photo(at(1500, -900), heading=0)})
    for form in f.shows(CAFE), f.taken(f.near(CAFE)):
        answer = cafes.ask(form, explain=True)
        assert stems(answer.hits) == ["terrace"]
        assert max(step.survivors for step in answer.explanation.plan) < 300
    assert cafes.places(f.shows(CAFE))[0] == cafes.places(f.most(CAFE, f.media()))[0] == "Cafe 465"


def test_the_nearest_is_found_beyond_many_that_do_not_qualify(cafes):
    beyond = f.and_(CAFE, f.not_(f.located(f.within(f.distance(1050), f.me()))))
    assert set(cafes.places(f.nearest(beyond, f.me()), at=at(0, 0))) == {"Cafe 218", "Cafe 247"}


def test_a_kind_too_common_to_read_says_so_but_is_still_counted(cafes, monkeypatch):
    monkeypatch.setattr(atlas, "MOST_PLACES", 100)
    assert any("too many cafes" in note for note in cafes.ask(f.farthest(CAFE, f.me()), at=at(0, 0)).notes)
    assert denote(f.count(CAFE), cafes.scope()).value == 900


def test_a_place_is_not_among_those_that_are_not_near_it(campus, library):
    assert campus.places(f.and_(BUILDING, f.not_(f.located(f.near(library))))) == ["Gym"]
