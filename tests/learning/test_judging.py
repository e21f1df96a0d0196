import sqlite3
from contextlib import closing

import pytest

from hereabouts import Library, UsageError
from tests.maps.drawing import at
from tests.search.worlds import SOUTH_OF_LIBRARY

LEFT = "what building is left of the State Library?"
FROM_NORTH = {"at": at(10, 45), "heading": 200}
"""Facing the library from here, Mensa is on the left. On a map with north up, Old Hall is."""


def names(library, question, **options):
    return [place.name for place in library.ask(question, **options).places]


def teach_canonical(library, user="ida"):
    library.judge(LEFT, place="Mensa", right=False, user=user, **FROM_NORTH)
    return library.judge(LEFT, place="old hall", user=user, **FROM_NORTH)


def test_a_frame_is_learned_for_one_person_and_carries_to_new_questions(library):
    assert names(library, LEFT, user="ida", **FROM_NORTH)[0] == "Mensa"
    assert teach_canonical(library).frame == "canonical"
    right = "which building is to the right of the library?"
    assert names(library, right, user="ida", **FROM_NORTH)[0] == "Mensa"
    assert names(library, right, user="jo", **FROM_NORTH)[0] == "Old Hall"
    assert names(library, right, **FROM_NORTH)[0] == "Old Hall"
    assert names(library, right, user="ida", frame="facing", **FROM_NORTH)[0] == "Old Hall"


def test_one_slip_is_outvoted(library):
    teach_canonical(library)
    library.judge("what building is right of the library?", place="Mensa", user="ida", **FROM_NORTH)
    library.judge("what is right of the State Library?", place="Mensa", right=False, user="ida", **FROM_NORTH)
    assert library.learned(user="ida").frame == "canonical"


def test_a_changed_mind_replaces_the_earlier_verdict(library):
    library.judge(LEFT, place="Old Hall", **FROM_NORTH)
    learned = library.judge(LEFT, place="Old Hall", right=False, **FROM_NORTH)
    assert (learned.judgments, learned.frame) == (1, None)


def test_how_far_near_reaches_is_learned(library):
    question = "which buildings are near the State Library?"
    assert "Gym" not in names(library, question)
    assert library.judge(question, place="Gym").near > 1
    assert "Gym" in names(library, question)
    assert "Gym" not in names(library, question, user="jo")


def test_which_of_two_places_is_learned(library):
    assert names(library, "what does the cafe look like?", at=SOUTH_OF_LIBRARY) == ["Mensa"]
    learned = library.judge("what does the cafe look like?", place="Kiosk Cafe", at=SOUTH_OF_LIBRARY)
    assert learned.places == ("Kiosk Cafe",)
    assert "Kiosk Cafe" in library.ask("how far is the cafe?", at=SOUTH_OF_LIBRARY).reading


def test_a_new_word_is_learned_from_correct_alone(library):
    south = {"at": SOUTH_OF_LIBRARY, "heading": 0}
    assert library.judge("what is larboard of the State Library?", place="Mensa", right=False, **south).words == {}
    library.judge("what is larboard of the State Library?", place="Old Hall", **south)
    learned = library.judge("what is larboard of Mensa?", place="State Library", at=at(60, -50), heading=0)
    assert learned.words == {"larboard": "left of"}
    assert "left of" in library.ask("which building is larboard of Old Hall?", **south).reading
    assert "left of" not in library.ask("which building is larboard of Old Hall?", user="jo", **south).reading


def test_a_wrong_hit_stays_out_of_that_answer_and_changes_nothing_else(library):
    question = "photos of the State Library"
    before = library.ask(question)
    library.judge(question, hit=before.hits[0].id, right=False)
    after = library.ask(question.upper())
    assert {hit.id for hit in after.hits} == {hit.id for hit in before.hits[1:]}
    assert "judged them wrong" in after.notes[-1]
    assert library.ask(question, user="jo").hits == before.hits
    assert library.ask("what does the State Library look like?").total == before.total


def test_a_judgment_that_no_habit_explains_says_so(library):
    assert "taught nothing" in library.judge(LEFT, place="Kiosk Cafe").notes[0]
    assert library.judge(LEFT, place="Old Hall").notes == ()


def test_judgments_are_the_source_and_replay_after_an_upgrade(library):
    teach_canonical(library)
    with closing(sqlite3.connect(library.folder / "catalog.sqlite")) as db, db:
        db.execute("UPDATE habits SET basis = 'an older release', weights = '{}', beams = '{}'")
    with Library(library.folder) as reopened:
        assert reopened.learned(user="ida").frame == "canonical"


def test_reset_forgets_one_person_and_a_backup_brings_them_back(library, tmp_path):
    teach_canonical(library)
    teach_canonical(library, "jo")
    library.backup(tmp_path / "backup")
    reset = library.reset_judgments(user="ida")
    assert (reset.judgments, reset.frame, library.learned(user="jo").frame) == (0, None, "canonical")
    library.restore(tmp_path / "backup")
    assert library.learned(user="ida").frame == "canonical"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "either a place"),
        ({"place": "Mensa", "hit": "x"}, "either a place"),
        ({"place": "Old Halls Annex"}, "No place is called"),
        ({"hit": "nonsense"}, "No moment has the id"),
    ],
)
def test_a_judgment_of_nothing_is_refused_and_not_kept(library, options, message):
    with pytest.raises(UsageError, match=message):
        library.judge(LEFT, **options)
    assert library.learned().judgments == 0
