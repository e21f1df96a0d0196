import pytest
from hypothesis import given
from hypothesis import strategies as st

from hereabouts.geo.names import closest, name_key, nearest_names, short_keys


@pytest.mark.parametrize(
    "spellings",
    [
        ("E1 3", "E 1.3", "e1.3", "Ｅ１３"),
        ("München", "Munchen", "MUENCHEN", "Mu\u0308nchen"),
        ("Hauptstraße", "Hauptstrasse", "Hauptstr.", "Haupt-Straße", "HAUPTSTRAẞE"),
        ("Marktplatz", "Markt Platz", "Marktpl."),
        ("St John's Church", "Saint Johns church", "St. John’s Church", "St John´s Church"),
        ("Euston Road", "Euston Rd."),
        ("Campus Centre", "campus center", "Campuscenter"),
        ("Marks & Spencer", "Marks and Spencer"),
        ("Gate 3", "gate three"),
        ("5th Avenue", "Fifth Ave"),
        ("The Louvre", "louvre"),
        ("Tromsø", "Tromso", "Tromsoe"),
        ("Łódź", "Lodz"),
        ("İzmir", "izmir", "IZMIR"),
        ("Αθήνα", "ΑΘΗΝΑ"),
        ("South East Asia", "Southeast Asia"),
    ],
)
def test_spellings_of_one_name_share_a_key(spellings):
    assert len({name_key(spelling) for spelling in spellings}) == 1


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("E1 3", "E1 4"),
        ("東京", "京都"),
        ("दिल्ली", "दल्ल"),
        ("パリ", "バリ"),
        ("Park Road", "Park Lane"),
        ("Москва", "Минск"),
    ],
)
def test_different_names_keep_different_keys(first, second):
    assert name_key(first) != name_key(second)


@given(st.lists(st.text() | st.sampled_from(["the", "Saint", "Straße", "three", "&", "O'Neill", "Zoë"]), max_size=5))
def test_the_key_of_a_phrase_is_its_words_keys_joined(words):
    assert name_key(" ".join(words)) == "".join(map(name_key, words))


@pytest.mark.parametrize(
    ("name", "short"),
    [
        ("All Souls Church", "All Souls"),
        ("Universität Mensa", "Mensa"),
        ("Max-Planck-Institut für Informatik (E1 4)", "E 1.4"),
        ("Max-Planck-Institut für Informatik (E1 4)", "Max Planck Institut für Informatik"),
        ("Max-Planck-Institut für Informatik (E1 4)", "Informatik"),
        ("Max-Planck-Institut für Informatik (E1 4)", "MPI"),
        ("University College London", "UCL"),
        ("Goodge Street Underground Station", "Goodge St"),
        ("Hotel Adlon", "the Adlon"),
        ("Building B2", "B2"),
    ],
)
def test_short_names(name, short):
    assert name_key(short) in short_keys(name)


@pytest.mark.parametrize("name", ["Oxford Street", "University Library", "Gate 3", "The", ""])
def test_a_name_is_not_shortened_to_something_that_names_nothing_or_another_place(name):
    assert short_keys(name) == []


NAMES = ["Physics Tower", "Gate 13", "Gate 18", "Oxford Street", "University Library", "Mensa", "Bar"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("phsyics tower", ["Physics Tower"]),
        ("Menza", ["Mensa"]),
        ("Oxford Stret", ["Oxford Street"]),
        ("Universty Library", ["University Library"]),
        ("Gaet 18", ["Gate 18"]),
        ("Gate 19", []),
        ("car", []),
        ("", []),
    ],
)
def test_small_typos(typed, meant):
    assert closest(typed, NAMES) == meant


def test_an_unknown_name_is_offered_the_nearest_ones():
    assert nearest_names("Gate 19", NAMES) == ["Gate 13", "Gate 18"]
    assert nearest_names("Zoological Garden", NAMES) == []
