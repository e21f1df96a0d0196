"""Maps that say little, or cover little of what is asked about."""

from hereabouts.indexing.maps import import_map
from tests.maps.drawing import at, feature, square, write_plan
from tests.search.forms import f
from tests.search.worlds import SYDNEY, World, town


def test_a_plan_of_bare_names_answers_for_buildings(catalog, tmp_path):
    spots = {"Lab": 0, "Main Library": -40, "E1 3": -80}
    drawn = [feature(square(x, 0), name=name) for name, x in spots.items()]
    plan = write_plan(tmp_path / "site.geojson", *drawn, feature([(-10, 10)], name="Bus stop"))
    import_map(catalog, plan, user="local")
    world = World(catalog)
    answer = world.ask(f.and_(f.kind("building"), f.located(f.left_of(world.place("Lab")))))
    assert [place.name for place in answer.places] == ["Main Library", "E1 3"]
    assert any("marks no buildings" in note for note in answer.notes)


def test_places_do_not_tie_for_being_far_away(campus):
    assert len(campus.places(f.nearest(f.kind("cafe"), f.me()), at=SYDNEY)) == 1
    assert campus.places(f.farthest(f.kind("cafe"), f.me()), at=at(-500_000, 0)) == ["Kiosk Cafe"]


def test_a_count_in_a_country_says_that_only_the_maps_were_searched(campus):
    answer = campus.ask(f.count(f.and_(f.kind("cafe"), f.located(f.in_(town("Germany"))))))
    assert answer.value == 2
    assert any("may not cover all of Germany" in note for note in answer.notes)


def test_an_unknown_name_is_not_offered_far_fetched_towns(campus):
    note = campus.ask(f.shows(f.unknown_place("Senate Square"))).notes[0]
    assert "Did you mean" not in note
    assert "place name" in note
