"""What an answer says when it cannot do what was asked, or finds nothing."""

import pytest

from hereabouts.core.place import Place
from tests.search.forms import f
from tests.search.worlds import LISBON, SOUTH_OF_LIBRARY, stems, town

JULY = f.during("July 2025")
BEHIND_ME = f.and_(f.any_place(), f.located(f.behind(f.me())))


@pytest.mark.parametrize(
    ("form", "remedies"),
    [
        (f.around(f.behind(f.kind("library"))), ["hereabouts add MAP", "hereabouts place fetch"]),
        (f.shows(f.unknown_place("Lisbonn")), ['"Lisbonn"', "Did you mean Lisbon"]),
        (f.unknown_name("Ana"), ["Did you mean Anna Weber"]),
        (f.unknown_name("Quentin"), ["knows Anna Weber and Ben"]),
        (f.shows(f.here()), ["--at"]),
        (f.around(f.left_of(f.me())), ["--at", "--heading"]),
        (f.during("31 February 2025"), ["no such time"]),
    ],
    ids=str,
)
def test_a_condition_that_cannot_be_applied_gives_a_remedy_and_no_hits(travels, form, remedies):
    answer = travels.ask(f.count(f.and_(form, f.with_person("Anna"))))
    assert (answer.hits, answer.total, answer.value) == ((), 0, None)
    assert all(remedy in " ".join(answer.notes) for remedy in remedies)
    assert stems(answer.near_misses) == ["porto_july", "lisbon_july"]
    assert answer.near_misses[0].why[-1].startswith("misses")


def test_all_that_is_missing_is_named_at_once(travels):
    notes = " ".join(travels.ask(BEHIND_ME).notes)
    assert all(remedy in notes for remedy in ("--at", "--heading", "hereabouts add MAP"))


def test_a_missing_heading_position_or_height(campus):
    assert "--heading" in campus.ask(BEHIND_ME, at=SOUTH_OF_LIBRARY).notes[0]
    assert "--at" in campus.ask(f.how_far(campus.place("Gym"))).notes[0]
    assert "no height for Gym" in campus.ask(f.greater_than("height", campus.place("Gym"))).notes[0]
    assert "--frame" in campus.ask(f.around(f.behind(campus.place("Gym"))), frame="intrinsic").notes[0]


def test_an_unknown_place_offers_the_nearest_names(campus):
    assert "Did you mean Physics Tower" in campus.ask(f.shows(f.unknown_place("Fysics Towr"))).notes[0]


def test_an_alternative_that_can_be_tried_still_answers(travels):
    answer = travels.ask(f.shows(f.or_(town("Porto"), f.unknown_place("Atlantis"))))
    assert stems(answer.hits) == ["porto_july"]
    assert "Atlantis" in answer.notes[0]


def test_a_map_that_does_not_reach_the_asker(campus):
    assert "covers that area" in campus.ask(BEHIND_ME, at=LISBON, heading=0).notes[0]
    assert "The map has no pubs." in campus.ask(f.nearest(f.kind("pub"), f.me()), at=SOUTH_OF_LIBRARY).notes


def test_the_condition_that_emptied_an_answer_is_named(travels):
    answer = travels.ask(f.and_(f.shows(town("Lisbon")), f.during("2019")))
    assert answer.notes[:2] == (
        "No picture in the library fits “2019”.",
        "2 pictures fit “taken near Lisbon, Portugal”.",
    )
    assert stems(answer.near_misses) == ["lisbon_january", "lisbon_july"]


def test_conditions_in_conflict_are_each_counted(travels):
    answer = travels.ask(f.and_(f.shows(town("Porto")), f.during("2026")))
    assert "1 without “2026” and 2 without “taken near Porto, Portugal”" in answer.notes[0]
    assert stems(answer.near_misses) == ["porto_july"]


def test_what_could_not_be_judged_is_counted(travels):
    notes = travels.ask(f.and_(JULY, f.shows(town("Portugal")))).notes
    assert {"1 picture has no date to go by.", "2 pictures have no position to go by."} <= set(notes)
    assert notes[-1].startswith("8 of 8 pictures are not indexed")


def test_namesakes_passed_over_are_named(travels):
    namesake = Place("x", "Paris", "town", 33.7, -95.6, "gazetteer", address="Texas")
    paris = f.place(town("Paris").value.place, namesake)
    assert "It could also be Paris (Texas)." in travels.ask(f.shows(paris)).notes[0]
    round_it = f.place(town("Paris").value.place, town("France").value.place)
    assert not any("could also be" in note for note in travels.ask(f.shows(round_it)).notes)


@pytest.mark.parametrize(
    ("form", "reading"),
    [
        (f.media(), "everything"),
        (f.count(f.and_(f.media("photo"), JULY)), "how many · photos · July 2025"),
        (f.oldest(f.and_(f.media(), f.taken(f.in_(town("Portugal"))))), "taken in Portugal · oldest first"),
        (f.taken(f.in_(town("Lisbon"))), "taken near Lisbon, Portugal"),
        (f.and_(f.looks_like("beach"), f.not_(f.looks_like("people"))), 'looks like "beach" · without "people"'),
        (f.not_(f.or_(JULY, f.with_person("Ben"))), "not (July 2025 or with Ben)"),
        (f.taken(f.within(f.distance(2000), f.me())), "taken within 2.0 km of you"),
        (
            f.nearest(f.and_(f.kind("cafe"), f.not_(f.unknown_place("Mensa"))), f.me()),
            'the nearest cafe other than "Mensa"',
        ),
        (f.most(f.and_(f.any_place(), f.kind("building")), f.media("photo")), "the building with the most photos"),
        (f.and_(f.kind("bus stop"), f.located(f.left_of(f.me()))), "bus stops on your left"),
        (f.shows(f.kind("office")), "shows an office"),
    ],
)
def test_readings(travels, form, reading):
    assert travels.ask(form).reading == reading


def test_towns_are_not_said_to_need_a_map(travels):
    note = travels.ask(f.and_(f.kind("town"), f.located(f.in_(town("Japan"))))).notes[0]
    assert note.startswith("Of the places where pictures were taken")


def test_readings_of_streets_stops_and_several_relations(campus):
    library, hall = campus.place("State Library"), campus.place("Old Hall")
    stop = f.place(Place("osm:n1", "Campus", "bus stop", *SOUTH_OF_LIBRARY, kinds=frozenset({"bus stop"})))
    readings = {
        f.taken(f.at(campus.place("Campus Road"))): "taken on Campus Road",
        f.taken(f.near(stop)): "taken near Campus (bus stop)",
        f.greatest(f.or_(library, hall), "height"): "the tallest of State Library and Old Hall",
        f.and_(f.located(f.near(library)), f.located(f.near(hall))): "places near State Library and near Old Hall",
        f.located(f.behind(f.located(f.left_of(library)))): (
            "places behind a place left of State Library, as you face it"
        ),
    }
    assert {form: campus.ask(form, at=SOUTH_OF_LIBRARY).reading for form in readings} == readings
