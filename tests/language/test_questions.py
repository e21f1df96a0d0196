"""What the shipped parser makes of questions. In a form, a time is shown by its words in the reading."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hereabouts.core.errors import UsageError
from hereabouts.core.form import Form
from hereabouts.core.predicates import SAME, SIGNATURES, type_of
from hereabouts.language.dictionary import is_everyday
from hereabouts.language.lexicon import lexicon
from hereabouts.language.parser import Parser, shipped_weights
from hereabouts.language.sentence import LONGEST_QUESTION
from hereabouts.language.time import Calendar
from hereabouts.search.asking import ask
from hereabouts.search.evaluate import denote
from hereabouts.search.evidence import Evidence
from tests.search.worlds import NOW, SOUTH_OF_LIBRARY

PARSER = Parser(shipped_weights())


def readings(world, question, **context):
    return PARSER.parse(question, Evidence(world.scope(**context))).readings


def plain(form):
    value = form.value.resolve(Calendar(NOW)).text if form.predicate == "during" else form.value
    return Form(form.predicate, tuple(map(plain, form.args)), value)


def meaning(world, question, **context):
    return str(plain(readings(world, question, **context)[0].form))


@pytest.mark.parametrize(
    ("question", "form"),
    [
        (
            "dogs on a beach near Lisbon last summer",
            "and(looks_like[dogs on a beach], during[summer (June to August 2025)], taken(near(place[Lisbon])))",
        ),
        ("trams in lisboa", "and(looks_like[trams], taken(in(place[Lisbon])))"),
        ("trams in Lisbonn", "and(looks_like[trams], taken(in(place[Lisbon])))"),
        ("cats in turkey", "and(looks_like[cats], taken(in(place[Turkey])))"),
        ("snow near Oslo or Bergen", "and(looks_like[snow], taken(near(or(place[Oslo], place[Bergen]))))"),
        ("photos with no location", "and(lacks[position], media[photo])"),
        ("with Anna in Rome", "and(taken(in(place[Rome])), with_person[Anna])"),
        ("with Priya", "unknown_name[Priya]"),
        ("boats in Quenthorpe", "and(looks_like[boats], taken(in(unknown_place[Quenthorpe])))"),
        ("cranes behind the library", "and(looks_like[cranes], around(behind(kind[library])))"),
        ("beach without people", "and(looks_like[beach], not(looks_like[people]))"),
        ("cats or dogs not in 2024", "and(not(during[2024]), or(looks_like[cats], looks_like[dogs]))"),
        ("flowers within 2 km", "and(looks_like[flowers], taken(within(distance[2000.0], me)))"),
        ("within half a mile of here", "taken(within(distance[804.672], here))"),
        ("videos from March 2023", "and(during[March 2023], media[video])"),
        ("sunsets in the Holidays folder", "and(looks_like[sunsets], in_folder[Holidays])"),
        ("IMG_0412.jpg", "file_named[IMG_0412.jpg]"),
        ("tagged work", "tagged[work]"),
        ("photos facing north-east", "and(facing[45], media[photo])"),
        (
            "how many photos of cats in Portugal?",
            "count(and(looks_like[cats], media[photo], taken(in(place[Portugal]))))",
        ),
        ("when did I last see a tram?", "last_time(looks_like[a tram])"),
        ("owls, oldest first", "oldest(looks_like[owls])"),
        ("what did this place look like in December?", "and(during[every December], shows(here))"),
        ('"last summer in Lisbon"', "looks_like[last summer in Lisbon]"),
        ("Hunde im Schnee in Portugal", "and(looks_like[Hunde im Schnee], taken(in(place[Portugal])))"),
        ('where someone says "foundation"', "says[foundation]"),
        ("a road from a moving car, then a bridge", "then(looks_like[a road from a moving car], looks_like[a bridge])"),
        ("a tower, camera panning left", "and(looks_like[a tower], camera[left])"),
        ("a nice march in May", "and(looks_like[a nice march], during[every May])"),
    ],
)
def test_one_sentence_mixes_content_time_and_place(family, question, form):
    assert meaning(family, question) == form


@pytest.mark.parametrize(
    "description",
    [
        "reading a book",
        "turkey dinner",
        "a man in front of a building",
        "a red rose",
        "taking photos",
        "a christmas tree",
        "The two goats are standing in a stream or ditch.",
        "a girl in grey with a kite in her hand",
        "camera",
        "a poster that says sale",
        "bus",
        "una bicicleta roja en la calle",
        "雪の中の猫",
        "🦆",
    ],
)
@pytest.mark.parametrize("world", ["family", "campus"])
def test_a_description_reaches_the_model_as_written(request, world, description):
    assert meaning(request.getfixturevalue(world), description) == f"looks_like[{description}]"


@pytest.mark.parametrize(
    ("question", "form"),
    [
        ("What building is to the left of Mensa?", "and(kind[building], located(left_of(place[Mensa])))"),
        ("which cafes near Old Hall serve soup?", "and(kind[cafe], located(near(place[Old Hall])))"),
        ("where are the cafes or banks?", "or(kind[cafe], kind[bank])"),
        ("what's behind me", "located(behind(me))"),
        ("what is between the gym and Mensa?", "located(between(place[Gym], place[Mensa]))"),
        ("what is near the physics towr?", "located(near(place[Physics Tower]))"),
        ("photos taken at Old Hall", "and(media[photo], taken(at(place[Old Hall])))"),
        ("photos of Old Hall", "and(media[photo], shows(place[Old Hall]))"),
        ("scaffolding near the library", "and(looks_like[scaffolding], taken(near(place[State Library])))"),
        ("trucks at gate three", "and(looks_like[trucks], taken(at(place[gate 3])))"),
        ("where can I get coffee near here?", "and(kind[cafe], located(near(here)))"),
        ("which building has the most photos?", "most(kind[building], media[photo])"),
        ("the nearest cafe that is not Mensa", "nearest(and(kind[cafe], not(place[Mensa])), me)"),
        (
            "how many buildings are taller than Old Hall?",
            "count(and(greater_than[height](place[Old Hall]), kind[building]))",
        ),
        ("what is north of the tallest building?", "located(compass_of[0](greatest[height](kind[building])))"),
        ("what is left of the Vexmoor Annex?", "located(left_of(unknown_place[Vexmoor Annex]))"),
    ],
)
def test_questions_about_the_map(campus, question, form):
    assert meaning(campus, question, at=SOUTH_OF_LIBRARY, heading=0) == form


def test_pictures_are_evidence_for_which_namesake_is_meant(family, campus):
    def country(world, question):
        (place,) = (part.value.place for part in readings(world, question)[0].form.walk() if part.predicate == "place")
        return place.address.rpartition(", ")[2]

    assert country(campus, "in Paris") == "France"
    assert country(family, "in Paris") == "United States"
    assert country(family, "in Paris, France") == "France"


def test_an_answer_owns_up_to_what_it_left_out_or_corrected(campus):
    question = "which cafes near the Physics Towr accept luncheon vouchers?"
    notes = ask(question, PARSER, campus.scope()).notes
    assert '"Physics Towr" was taken to mean Physics Tower.' in notes
    assert 'Not understood, so not applied: "accept luncheon vouchers".' in notes


def test_explain_shows_triggers_trees_features_and_plan(campus):
    shown = ask("what is left of Mensa?", PARSER, campus.scope(SOUTH_OF_LIBRARY, 0), explain=True).explanation
    assert ("left of", "left_of(…)") in [(trigger.words, trigger.meaning) for trigger in shown.triggers]
    assert shown.trees[0].form == "located(left_of(place[Mensa]))"
    assert shown.trees[0].probability > shown.trees[1].probability > 0
    assert sum(feature.contribution for feature in shown.features) > 0
    assert shown.plan


def test_a_question_past_the_limit_is_refused(family):
    assert readings(family, ("dogs near Lisbon and " * 60)[:LONGEST_QUESTION])
    with pytest.raises(UsageError, match="1,000 or fewer"):
        readings(family, "x" * (LONGEST_QUESTION + 1))


def is_well_typed(form):
    wanted = SIGNATURES[form.predicate][0]
    given_types = [type_of(arg) for arg in form.args]
    fits = len(set(given_types)) == 1 if SAME in wanted else given_types == list(wanted)
    return fits and all(map(is_well_typed, form.args))


PHRASES = sorted(phrase for phrase, rules in lexicon().entries.items() if rules)
WORDS = ["Mensa", "the library", "cafes", "Lisbon", "2024", "last May", "5", "50 m", "photos", "or", "not", "most", '"']


@given(st.lists(st.sampled_from(PHRASES) | st.sampled_from(WORDS) | st.sampled_from(WORDS), max_size=8))
def test_any_jumble_of_the_languages_words_has_well_typed_readings_that_search_can_run(campus, words):
    found = readings(campus, " ".join(words), at=SOUTH_OF_LIBRARY, heading=0)
    assert sum(reading.probability for reading in found) == pytest.approx(1)
    for reading in found:
        assert is_well_typed(reading.form)
        assert denote(reading.form, campus.scope(SOUTH_OF_LIBRARY, 0)).operators


@given(st.text(max_size=60))
def test_any_text_has_a_reading(family, text):
    assert is_well_typed(readings(family, text)[0].form)


def test_the_dictionary_tells_words_from_names():
    assert all(map(is_everyday, ["bath", "his", "protests", "running", "harbour"]))
    assert not any(map(is_everyday, ["lisbon", "dover", "mensa", ""]))
