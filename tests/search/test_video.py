"""Speech, camera moves and sequences, on staged shots."""

from contextlib import closing

import pytest

from bench.synthetic_videos import StagedShot as Shot
from bench.synthetic_videos import fill_videos
from hereabouts.store.catalog import Catalog
from tests.search.forms import f
from tests.search.worlds import LISBON, PORTO, World, add, photo, shots


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    with closing(Catalog(tmp_path_factory.mktemp("videos"))) as catalog:
        videos = {
            "tour": [
                Shot(camera="left", says="Welcome to the old town"),
                Shot(camera="in", length_s=60),
                Shot(says="The foundations were laid in 1200"),
                Shot(camera="up", says="Happy birthday, Anna"),
            ],
            "party": [Shot(camera="up"), Shot(says="What a happy day for a birthday"), Shot(camera="left")],
            "dark": [Shot(camera=None)],
        }
        fill_videos(catalog, videos)
        photos = {
            "cake": photo(LISBON, "2026-05-01T15:00:00", keywords=("cake",)),
            "elsewhere": photo(PORTO, "2026-05-01T15:00:10", keywords=("candles",)),
            "candles": photo(LISBON, "2026-05-01T15:00:40", keywords=("candles",)),
            "cake_later": photo(LISBON, "2026-05-01T15:30:00", keywords=("cake",)),
            "candles_much_later": photo(LISBON, "2026-05-01T16:30:00", keywords=("candles",)),
            "cake_undated": photo(keywords=("cake",)),
        }
        add(catalog, photos)
        yield World(catalog)


def test_says_gives_the_line_and_its_time(world):
    answer = world.ask(f.says("foundation"))
    assert (shots(answer), answer.reading) == ([("tour", 64)], 'someone says "foundation"')
    assert answer.hits[0].why == ('says "The foundations were laid in 1200" at 1:05',)


def test_words_in_a_row_come_before_scattered_ones_and_some_of_them_are_not_enough(world):
    assert shots(world.ask(f.says("happy birthday"))) == [("tour", 68), ("party", 4)]
    answer = world.ask(f.says("happy new year"))
    assert (answer.hits, answer.notes[0]) == ((), 'Nobody says "happy new year" in any video.')


def test_a_private_video_is_not_heard_by_others(catalog):
    fill_videos(catalog, {"diary": [Shot(says="a secret")]}, owner="anna", private=True)
    assert World(catalog).hits(f.says("secret"), user="anna") == ["diary"]
    assert World(catalog).hits(f.says("secret"), user="ben") == []


def test_camera_moves_and_their_negation_leave_out_what_is_unknown(world):
    assert set(shots(world.ask(f.camera("left")))) == {("tour", 0), ("party", 8)}
    assert world.ask(f.camera("moving")).total == 5
    assert set(shots(world.ask(f.not_(f.camera("moving"))))) == {("tour", 64), ("party", 4)}
    assert world.ask(f.camera("in")).hits[0].why == ("the camera zooms or moves in",)


def test_a_sequence_is_in_order_close_in_time_and_in_one_video(world):
    answer = world.ask(f.then(f.camera("up"), f.camera("left")))
    assert (shots(answer), answer.hits[0].end_s) == ([("party", 0)], 12)
    assert answer.hits[0].why == ("the camera moves up", "then at 0:08: the camera moves left")
    assert answer.reading == "the camera moves up, then the camera moves left"
    backwards = world.ask(f.then(f.camera("left"), f.camera("up")))
    assert backwards.hits == ()
    assert "never follow each other" in backwards.notes[0]
    assert "Nobody says" in world.ask(f.then(f.camera("left"), f.says("zebra"))).notes[0]


def test_a_longer_sequence_is_the_same_however_it_nests(world):
    one, two, three = f.camera("up"), f.camera("static"), f.camera("left")
    assert world.ask(f.then(f.then(one, two), three)).hits == world.ask(f.then(one, f.then(two, three))).hits
    assert shots(world.ask(f.then(f.then(one, two), three))) == [("party", 0)]
    assert world.hits(f.then(f.then(one, three), two)) == []
    assert world.hits(f.then(one, one)) == []


def test_photos_taken_moments_apart_on_one_spot_are_a_sequence(world):
    answer = world.ask(f.then(f.tagged("cake"), f.tagged("candles")))
    assert [(hit.path.stem, hit.why[-1]) for hit in answer.hits] == [
        ("cake", 'then 40 s later in candles.jpg: tagged "candles"')
    ]
    assert world.hits(f.then(f.tagged("candles"), f.tagged("cake"))) == []


def test_videos_are_counted_once_and_each_is_listed_before_any_is_listed_again(world):
    answer = world.ask(f.count(f.media()))
    assert (answer.value, answer.summary, answer.total) == (9, "6 photos and 3 videos", 14)
    assert set(shots(world.ask(f.media("video"), limit=3))) == {("tour", 0), ("party", 0), ("dark", 0)}
    assert set(world.hits(f.newest(f.media("video")), limit=3)) == {"tour", "party", "dark"}
