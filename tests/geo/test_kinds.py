from collections import Counter

import pytest

from hereabouts.geo.kind_table import KINDS
from hereabouts.geo.kinds import KIND_WORDS, blocks_sight, kind_in_own_words, kinds_of, tags_of, usual_height_m


def kinds(tags):
    return kinds_of(dict(tag.split("=") for tag in tags.split("&")))


@pytest.mark.parametrize(
    ("tags", "main"),
    [
        ("building=yes&amenity=cafe", "cafe"),
        ("building=yes&historic=yes&tourism=museum", "museum"),
        ("amenity=place_of_worship&religion=christian", "church"),
        ("amenity=place_of_worship&religion=christian&building=cathedral", "cathedral"),
        ("amenity=place_of_worship&religion=muslim", "mosque"),
        ("amenity=restaurant&cuisine=thai", "restaurant"),
        ("railway=station&station=subway", "metro station"),
        ("railway=rail&usage=main&type=branch", "railway line"),
        ("type=multipolygon&building=yes", "building"),
        ("shop=kites", "kite shop"),
        ("Kind=Car Park", "car park"),
        ("category=Wind tunnel&building=yes", "wind tunnel"),
    ],
)
def test_the_main_kind_comes_first(tags, main):
    assert kinds(tags)[0] == main


@pytest.mark.parametrize("tags", ["name=Nowhere", "building=no", "type=route", "type=7", "amenity=parking_space"])
def test_what_nobody_asks_for_has_no_kind(tags):
    assert kinds(tags) == ()


@pytest.mark.parametrize(
    ("words", "tags"),
    [
        ("coffee", "amenity=cafe"),
        ("cash machines", "amenity=bank&atm=yes"),
        ("loo", "amenity=toilets"),
        ("restrooms", "amenity=toilets"),
        ("bus terminal", "amenity=bus_station"),
        ("bus stop", "amenity=bus_station"),
        ("somewhere to eat", "amenity=fast_food"),
        ("places to swim", "natural=beach"),
        ("places of worship", "building=chapel"),
        ("libraries", "amenity=library"),
        ("shopping centers", "shop=mall"),
        ("shoe store", "shop=shoes"),
        ("thai food", "amenity=restaurant&cuisine=pizza; Thai"),
        ("historic sites", "historic=castle"),
        ("Kite stores", "shop=kites"),
        ("shops", "shop=kites"),
        ("dog toilets", "amenity=dog_toilet"),
        ("buildings", "type=Laboratory"),
        ("car park", "kind=staff car park"),
    ],
)
def test_everyday_words_find_the_feature(words, tags):
    assert kind_in_own_words(words) in kinds(tags)


def test_a_churchyard_or_a_campus_is_not_what_stands_on_it():
    assert "church" not in kinds("landuse=cemetery&religion=christian")
    assert "building" not in kinds("amenity=university")


@pytest.mark.parametrize(
    ("tags", "blocks", "height_m"),
    [
        ("building=yes", True, 10),
        ("building=shed", True, 3),
        ("building=chapel", True, 9),
        ("building=roof", False, 4),
        ("natural=wood", True, 15),
        ("man_made=mast", False, 40),
        ("leisure=park", False, None),
    ],
)
def test_what_blocks_sight_and_how_high_it_is(tags, blocks, height_m):
    assert (blocks_sight(kinds(tags)), usual_height_m(frozenset(kinds(tags)))) == (blocks, height_m)


def test_every_kind_is_reached_by_each_of_its_tags():
    for kind in KINDS:
        assert tags_of(kind), kind
        for tag in tags_of(kind):
            assert kind in kinds(tag.replace("*", "yes")), (kind, tag)


def test_the_table_gives_no_phrase_two_meanings_and_names_only_its_own_kinds():
    said = Counter(words for kind in KINDS.values() for words in (kind.name, *kind.words))
    assert [words for words, count in said.items() if count > 1] == []
    assert {broader for kind in KINDS.values() for broader in kind.broader} <= KINDS.keys()
    assert all(KIND_WORDS[words] == kind.name for kind in KINDS.values() for words in kind.words)
