"""Concepts, classes, motion and speech in a description. The text model is real, and the shots are staged from it."""

from contextlib import closing

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.synthetic_videos import StagedShot as Shot
from bench.synthetic_videos import fill_videos
from bench.vocabulary import read_vocabulary
from hereabouts.core.errors import HereaboutsError
from hereabouts.core.motion import CAMERA, DIRECTIONS, INTENSITY, MOTION_SHAPE, SUBJECT
from hereabouts.indexing.add import add as add_files
from hereabouts.search.concepts import CLASSES, vocabulary
from hereabouts.search.description import Description
from hereabouts.search.movement import movement_in
from hereabouts.search.operator import Matches
from hereabouts.search.ranking import ranked
from hereabouts.store.catalog import Catalog
from tests.search.forms import f
from tests.search.worlds import World, add, photo, shots, showing
from tests.vision.videos import take, write_video


def going(direction, who=SUBJECT):
    motion = np.zeros(MOTION_SHAPE, np.float32)
    motion[who, [DIRECTIONS.index(direction), INTENSITY]] = 0.2
    return motion


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    with closing(Catalog(tmp_path_factory.mktemp("fusion"))) as catalog:
        videos = {
            "waiting": [Shot(showing("train"))],
            "leftwards": [Shot(showing("train"), motion=going("left"))],
            "followed": [Shot(showing("train"), motion=going("right", CAMERA))],
            "lecture": [Shot(showing("kitchen"), says="The invention of printing changed Europe")],
            "chat": [Shot(showing("sofa"), says="We took the train to see a giraffe")],
            "dogs": [Shot(showing("dog", seed)) for seed in range(30)],
            "journey": [Shot(showing(name)) for name in ("castle", "motorway", "bridge", "pizza")],
        }
        fill_videos(catalog, videos)
        add(catalog, {"dog": photo()}, np.array([showing("dog", strength=0.85)]))
        yield World(catalog)


def test_the_shipped_vectors_are_those_of_the_vocabulary_and_the_model(world):
    lists, shipped = read_vocabulary(), vocabulary()
    assert shipped.names == [name for query_class in CLASSES for name in lists[query_class]]
    fresh = world.searcher.text_encoder.encode(shipped.names[::100])
    assert (fresh * shipped.vectors[::100]).sum(axis=1).min() > 0.99


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("a sandy beach", "scene"),
        ("a little baby", "people"),
        ("ein Pferd", "object"),
        ("someone swimming", "action"),
        ("a train moving past", "action"),
        ("the fifteenth century", "unknown"),
    ],
)
def test_query_classes(world, words, expected):
    assert Description(words, world.scope()).query_class == expected


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("A Boat Sailing By", "moves across"),
        ("a road from a moving car", "moves in"),
        ("a balloon going up", "moves up"),
        ("people walking down a busy street", None),
        ("a dog running to the left of a tree", None),
        ("a passport", None),
        ("a car that is not moving", "keeps still"),
    ],
)
def test_words_for_a_movement(words, expected):
    assert getattr(movement_in(words), "words", None) == expected


def test_motion_tells_apart_shots_that_look_alike(world):
    past = world.ask(f.looks_like("a train moving past"), cutoff=False).hits
    assert [hit.why[-1] == "moves across" for hit in past[:3]] == [True, True, False]
    assert world.hits(f.looks_like("a train going left"), cutoff=False)[0] == "leftwards"
    assert world.hits(f.looks_like("a train going right"), cutoff=False)[0] == "followed"
    assert world.hits(f.looks_like("a stationary train"), cutoff=False)[0] == "waiting"


def test_what_cannot_be_seen_is_found_where_it_is_said(world):
    (hit,) = world.ask(f.looks_like("the invention of printing")).hits
    assert hit.why == ('says "The invention of printing changed Europe" at 0:01',)
    assert world.hits(f.looks_like("a man talking about Europe"))[0] == "lecture"
    assert world.hits(f.looks_like("giraffe")) == ["chat"]
    assert "chat" not in world.hits(f.not_(f.looks_like("giraffe")))


def test_what_can_be_seen_is_no_hit_for_being_said(world):
    answer = world.ask(f.looks_like("train"))
    assert {hit.path.stem for hit in answer.hits} == {"waiting", "leftwards", "followed"}
    assert any('ask: where someone says "train"' in note for note in answer.notes)


def test_the_very_shot_is_found_and_not_those_beside_it(world):
    assert shots(world.ask(f.looks_like("bridge"))) == [("journey", 8)]
    assert shots(world.ask(f.then(f.looks_like("motorway"), f.looks_like("bridge")))) == [("journey", 4)]
    assert world.hits(f.then(f.looks_like("bridge"), f.looks_like("motorway"))) == []


def test_one_video_does_not_fill_the_page(world):
    answer = world.ask(f.looks_like("dog"), limit=8)
    assert answer.total == 31
    assert {hit.path.stem for hit in answer.hits} == {"dogs", "dog"}


@given(scores=st.lists(st.sampled_from([0.25, 0.5, 0.75, 1]), min_size=40, max_size=40), limit=st.integers(0, 41))
def test_a_limit_only_cuts_the_list_short(world, scores, limit):
    scope = world.scope()
    matches = Matches(scope.everything, np.float32(scores))
    assert ranked(matches, scope, None, limit).rows.tolist() == ranked(matches, scope, None, None).rows[:limit].tolist()


def test_facets_count_what_the_hits_show(world):
    facets = {facet.concept: facet.count for facet in world.ask(f.media()).facets}
    assert (next(iter(facets)), facets["dog"], facets["train"]) == ("dog", 31, 3)
    assert "pizza" not in facets


def test_a_clip_serves_as_an_example_from_inside_the_library_or_outside(catalog, tmp_path):
    folder = tmp_path / "clips"
    for name, move in {"left": -0.6, "right": 0.6}.items():
        write_video(folder / f"{name}.mp4", take(1, 40, right=move))
    write_video(folder / "cut.mp4", take(2, 25) + take(3, 25))
    add_files(catalog, [folder])
    world = World(catalog)
    for name, move in {"left": -0.5, "right": 0.5}.items():
        outside = write_video(tmp_path / f"{name}wards.mp4", take(1, 40, right=move))
        assert world.hits(f.media(), like=[outside])[0] == name
    assert set(world.hits(f.media(), like=[folder / "cut.mp4"], cutoff=False)) == {"left", "right"}
    (tmp_path / "text.mp4").write_text("not a video")
    with pytest.raises(HereaboutsError, match="cannot serve as an example"):
        world.ask(f.media(), like=[tmp_path / "text.mp4"])
