"""Finding times in whole sentences."""

import pytest

from hereabouts.language.time import find_times


def cues_by_words(text):
    return {text[mention.start : mention.end]: set(mention.cues) for mention in find_times(text)}


@pytest.mark.parametrize(
    "text",
    ["", "2 dogs", "second", "I am here", "IMG_2019.jpg", "within 3.5 km", "1,999 steps", "50/50", "v1.2.3", "E1 3"],
)
def test_these_are_not_times(text):
    assert find_times(text) == []


def test_shorter_readings_are_offered_too():
    found = cues_by_words("dogs on Sunday mornings in summer 2024")
    assert "partial" not in found["on Sunday mornings in summer 2024"]
    assert all("partial" in found[words] for words in ("Sunday", "mornings", "in summer 2024", "2024"))


def test_a_phrase_ends_with_its_sentence():
    assert set(cues_by_words("in May. 2 dogs")) == {"in May", "May"}


@pytest.mark.parametrize(
    ("text", "words", "cues"),
    [
        ("a nice march in May", "march", "kind:month ordinary"),
        ("a nice march in May", "in May", "kind:month ordinary preposition capitalised"),
        ("my Christmas tree", "Christmas", "kind:holiday ordinary capitalised modifier described"),
        ("boats at sunset", "at sunset", "kind:sun ordinary preposition"),
        ("number 1999", "1999", "kind:year number described"),
        ("last fall", "last fall", "kind:season anchored compound whole"),
    ],
)
def test_cues_tell_times_from_things(text, words, cues):
    assert cues_by_words(text)[words] == set(cues.split())


@pytest.mark.parametrize("words", ["may, ", "the ", "1 - ", "monday to "])
def test_mentions_grow_no_faster_than_the_text(words):
    assert len(find_times(words * 200)) <= 2.3 * len(find_times(words * 100))
