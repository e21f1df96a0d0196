"""Searches by looks, with the real model on public-domain pictures that scikit-image ships."""

import shutil
import subprocess
import sys
from contextlib import closing
from importlib.resources import files

import numpy as np
import pytest
from PIL import Image, ImageOps

from hereabouts.core.errors import HereaboutsError, UsageError
from hereabouts.indexing.add import add as add_files
from hereabouts.search import cutoff
from hereabouts.store.catalog import Catalog
from tests.photos import write_photo
from tests.search.forms import f
from tests.search.worlds import World, add, photo, stems

CAT, CATS = f.looks_like("cat"), {"chelsea", "mirrored"}


def shipped(name):
    return Image.open(files("skimage") / "data" / name)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pictures")
    for month, name in enumerate(("chelsea.png", "coffee.png", "astronaut.png", "rocket.jpg", "camera.png"), 1):
        write_photo(folder / f"{name.partition('.')[0]}.jpg", f"2026-0{month}-01T12:00", picture=shipped(name))
    write_photo(folder / "mirrored.jpg", "2025-01-01T12:00", picture=ImageOps.mirror(shipped("chelsea.png")))
    write_photo(folder / "brick.jpg", "2025-02-01T12:00", picture=shipped("brick.png"), caption="Our new kitchen")
    return folder


@pytest.fixture(scope="module")
def world(tmp_path_factory, folder):
    with closing(Catalog(tmp_path_factory.mktemp("library"))) as catalog:
        add_files(catalog, [folder])
        yield World(catalog)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("cat", CATS),
        ("eine Tasse Kaffee", {"coffee"}),
        ("a man with a camera on a tripod", {"camera"}),
        ("giraffe", set()),
    ],
)
def test_results_stop_where_relevance_stops(world, words, expected):
    assert set(world.hits(f.looks_like(words))) == expected


def test_without_the_cutoff_everything_that_passes_the_filters_is_ranked(world):
    ranked = world.ask(f.and_(CAT, f.during("2026")), cutoff=False)
    assert (ranked.total, stems(ranked.hits)[0]) == (5, "chelsea")
    assert ranked.hits[-1].why[0] == 'hardly looks like "cat"'
    assert "--no-cutoff" in world.ask(f.looks_like("giraffe")).notes[0]


def test_a_filter_does_not_turn_a_poor_match_into_a_hit(world):
    answer = world.ask(f.and_(CAT, f.during("March 2026")))
    assert answer.hits == ()
    assert set(stems(answer.near_misses)) == CATS


def test_captions_count(world):
    answer = world.ask(f.looks_like("the kitchens"))
    assert answer.hits[0].path.stem == "brick"
    assert answer.hits[0].why == ('caption or keywords say "the kitchens"',)


def test_or_and_without(world):
    assert set(world.hits(f.or_(CAT, f.looks_like("rocket")))) >= CATS | {"rocket"}
    deserted = set(world.hits(f.not_(f.looks_like("people"))))
    assert deserted >= CATS | {"coffee", "brick"}
    assert not deserted & {"camera", "astronaut"}
    assert world.hits(f.and_(CAT, f.not_(CAT))) == []


def test_the_model_is_handed_only_the_survivors(world):
    plan = world.ask(f.and_(CAT, f.during("2025")), explain=True).explanation.plan
    assert [(step.operator, step.given, step.survivors) for step in plan] == [
        ("and", 7, 1),
        ("during[2025]", 7, 2),
        ("looks_like[cat]", 2, 1),
    ]


def test_no_model_is_loaded_unless_a_picture_has_to_be_looked_at(world, folder):
    script = """
import sys
from hereabouts.store.catalog import Catalog
from tests.search.forms import f
from tests.search.worlds import World
world, cat = World(Catalog(sys.argv[1])), f.looks_like("cat")
assert world.hits(f.during("2026"))
assert world.hits(f.media(), like=[sys.argv[2]])
assert not world.hits(f.and_(cat, f.during("2019")))
assert not world.hits(f.and_(cat, f.during("2026"), f.file_named("brick")))
assert not world.hits(f.and_(cat, f.around(f.behind(f.kind("library")))))
assert "openvino" not in sys.modules
assert world.hits(cat) and "openvino" in sys.modules
"""
    subprocess.run([sys.executable, "-c", script, world.catalog.folder, folder / "chelsea.jpg"], check=True)


def test_a_long_description_says_that_it_was_cut(world):
    assert any("first 50 words" in note for note in world.ask(f.looks_like("a tabby cat and " * 30)).notes)


def test_an_example_finds_its_like_but_not_itself(world, folder, tmp_path):
    assert world.hits(f.media(), like=[folder / "chelsea.jpg"]) == ["mirrored"]
    outside = write_photo(tmp_path / "crop.jpg", picture=shipped("chelsea.png").crop((40, 20, 400, 280)))
    assert set(world.hits(f.media(), like=[outside])) == CATS
    copy = shutil.copy(folder / "coffee.jpg", tmp_path)
    assert world.hits(f.media(), like=[copy])[0] == "coffee"
    both = world.ask(f.and_(CAT, f.during("2025")), like=[outside])
    assert (stems(both.hits), both.reading) == (["mirrored"], 'looks like "cat" · 2025 · like crop.jpg')
    assert world.ask(f.count(f.media()), like=[outside]).value == 2


def test_a_bad_example_is_refused_with_its_cause(world, tmp_path):
    with pytest.raises(UsageError, match="no file at"):
        world.ask(f.media(), like=[tmp_path / "missing.jpg"])
    (tmp_path / "text.jpg").write_text("not a picture")
    with pytest.raises(HereaboutsError, match="cannot serve as an example"):
        world.ask(f.media(), like=[tmp_path / "text.jpg"])


def test_feedback_refines_this_search_only(world):
    ids = {hit.path.stem: hit.id for hit in world.ask(f.media()).hits}
    plain = world.hits(f.media())
    refined = world.hits(f.media(), relevant=[ids["mirrored"]], irrelevant=[ids["rocket"]])
    assert set(refined[:2]) == CATS
    assert "rocket" not in refined
    assert world.hits(f.media()) == plain
    assert "coffee" in world.hits(CAT, relevant=[ids["coffee"]])
    with pytest.raises(UsageError, match="both relevant and irrelevant"):
        world.ask(CAT, relevant=[ids["coffee"]], irrelevant=[ids["coffee"]])


def test_a_picture_not_yet_indexed_is_found_by_its_words_alone(catalog):
    add(catalog, {"tagged": photo(keywords=("cats",)), "untagged": photo()})
    world = World(catalog)
    assert world.hits(CAT) == ["tagged"]
    assert world.hits(f.not_(CAT)) == []
    assert "indexed" in world.ask(f.looks_like("dog")).notes[0]


def test_the_bar_follows_the_best_match_and_the_size_of_the_library():
    assert cutoff.least_strength(best=3, pictures=10**6) == cutoff.SURE
    assert cutoff.FAINT < cutoff.least_strength(best=-3, pictures=10**6) < cutoff.SURE
    assert cutoff.least_strength(best=-6.5, pictures=30) == cutoff.FAINT
    assert cutoff.least_strength(best=-6.5, pictures=10**4) == np.inf
