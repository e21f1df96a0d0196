"""Shots as moments of a library."""

import io
import os
import shutil
import signal
from contextlib import closing
from datetime import timedelta

import numpy as np
import pytest
from PIL import Image

from hereabouts import Library
from hereabouts.core.errors import HereaboutsError
from hereabouts.core.motion import CAMERA, CAMERA_MOVES, DIRECTIONS
from hereabouts.indexing.add import add
from hereabouts.indexing.check import check
from hereabouts.indexing.describe import info, status
from hereabouts.indexing.forget import forget
from hereabouts.media.claims import read_claims
from hereabouts.store.catalog import Catalog
from tests.indexing.scenes import LISBON, copy_library, run_script, state_of, write_track
from tests.photos import write_photo
from tests.vision.videos import take, write_video

EDIT = take(1, 1) * 20 + take(2, 20, right=0.5) + take(3, 20, zoom=1.5)
STARTED = {"creation_time": "2024-01-11T10:00:00Z"}


@pytest.fixture(scope="module")
def added(tmp_path_factory):
    """A video of three shots, two seconds each, and a library that holds it."""
    folder = tmp_path_factory.mktemp("added").resolve()
    path = write_video(folder / "videos/clip.mp4", EDIT, rate=10, tags=STARTED)
    with closing(Catalog(folder / "library")) as catalog:
        assert add(catalog, [path.parent], quick=True).embedded == 3
    return path, folder / "library"


@pytest.fixture
def clip(added):
    return added[0]


@pytest.fixture
def catalog(added, tmp_path):
    copy_library(added[1], tmp_path / "library")
    with closing(Catalog(tmp_path / "library")) as catalog:
        yield catalog


def shots(catalog, path):
    snapshot = catalog.snapshot()
    return snapshot.moments(snapshot.rows_of_path(path))


def copy_of(clip, catalog, folder):
    """The video in a folder of its own, and nowhere else in the library."""
    folder.mkdir()
    path = folder.resolve() / clip.name
    shutil.copy(clip, path)
    assert add(catalog, [folder], quick=True).embedded == 0
    forget(catalog, [clip.parent])
    return path


def test_each_shot_is_a_moment_with_its_own_time_motion_and_pictures(catalog, clip):
    listed = [(shot.start_s, shot.end_s, shot.boundary, shot.motion) for shot in info(catalog, clip).shots]
    assert listed == [(0, 2, "start", "static"), (2, 4, "cut", "right"), (4, 6, "cut", "in")]
    first, *later = shots(catalog, clip)
    assert [each.taken - first.taken for each in later] == [timedelta(seconds=2), timedelta(seconds=4)]
    snapshot = catalog.snapshot()
    rows = snapshot.rows_of_path(clip)
    assert [CAMERA_MOVES[each] for each in snapshot.camera[rows]] == ["static", "right", "in"]
    assert snapshot.motion(rows)[1, CAMERA][: len(DIRECTIONS)].argmax() == DIRECTIONS.index("right")
    assert (len(set(snapshot.video)), len({snapshot.thumbnail(row) for row in rows})) == (1, 3)
    assert np.linalg.norm(snapshot.vectors(rows), axis=1) == pytest.approx(1, abs=0.01)
    assert (status(catalog).videos, status(catalog).moments, status(catalog).waiting) == (1, 3, 0)


def test_an_id_names_a_time_of_the_video(catalog, clip):
    snapshot, video = catalog.snapshot(), info(catalog, clip).id
    ids = [each.id for each in shots(catalog, clip)]
    assert ids == snapshot.ids(snapshot.rows_of_path(clip)) == [f"{video}_{ms}_{ms + 2000}" for ms in (0, 2000, 4000)]
    assert snapshot.ids(snapshot.rows_of([f"{video}_1900_3500", video, f"{video}_x_1"])) == [ids[1], ids[0]]


def test_a_motion_icon_is_had_by_id(catalog, clip):
    with Library(catalog.folder) as library:
        assert Image.open(io.BytesIO(library.motion_icon(shots(catalog, clip)[1].id))).is_animated
        with pytest.raises(HereaboutsError, match="No moment"):
            library.motion_icon("0" * 16)


def test_a_copy_has_the_same_shots_and_is_not_watched_again(catalog, clip, tmp_path):
    before = [each.id for each in shots(catalog, clip)]
    assert [each.id for each in shots(catalog, copy_of(clip, catalog, tmp_path / "copy"))] == before
    assert catalog.snapshot().size == 3


def test_a_track_places_each_shot(catalog, clip, tmp_path):
    track = write_track(tmp_path / "a.gpx", "2024-01-11T10:00", [LISBON, (LISBON[0] + 0.001, LISBON[1])], step_s=10)
    assert add(catalog, [track], quick=True).embedded == 0
    assert [each.lat - LISBON[0] for each in shots(catalog, clip)] == pytest.approx([0, 0.0002, 0.0004])
    add(catalog, [track], quick=True, clock_offset_s=-5)
    placed = [(each.lat - LISBON[0], each.taken.second) for each in shots(catalog, clip)]
    assert placed == [(pytest.approx(seconds / 10_000), seconds) for seconds in (5, 7, 9)]


def test_a_drones_subtitles_place_and_turn_each_shot(catalog, clip, tmp_path):
    path = copy_of(clip, catalog, tmp_path / "flight")
    cues = (
        f"{n + 1}\r\n00:00:0{n // 4},{n % 4 * 250:03} --> 00:00:0{n // 4},{n % 4 * 250 + 249}\r\n"
        f"[iso: 100] [latitude: {38 + n / 4000:.6f}] [longitude: -9.1] [gb_yaw: {-n * 5} gb_pitch: 0]\r\n\r\n"
        for n in range(24)
    )
    path.with_suffix(".SRT").write_text("".join(cues), newline="")
    add(catalog, [path.parent], quick=True)
    assert [(each.lat, each.heading) for each in shots(catalog, path)] == [(38, 0), (38.002, 320), (38.004, 280)]


def test_a_gopro_gives_a_fix_for_each_second(data):
    route = read_claims(data / "formats/video/max-heromode.mp4").route
    assert [round(point.time_s) for point in route] == list(range(11))
    assert len({(point.lat, point.lon) for point in route}) > 5


def test_a_live_photos_movie_has_no_shots(catalog, tmp_path):
    movie = write_video(tmp_path / "live/a.mov", EDIT, tags=STARTED)
    write_photo(movie.with_suffix(".jpg"), "2024-01-11T10:00:01+00:00")
    assert add(catalog, [movie.parent], quick=True).embedded == 1
    assert (info(catalog, movie).shots, catalog.db.execute("SELECT count(*) FROM shot").fetchone()) == (None, (3,))


def test_check_finds_a_damaged_vector_and_add_replaces_only_that(catalog, clip, added):
    catalog.db.execute("UPDATE embedding SET codes = zeroblob(768) WHERE start_s = 2")
    assert "1 embeddings" in check(catalog).repaired[-1]
    assert add(catalog, [clip.parent], quick=True).embedded == 1
    assert state_of(catalog.folder) == state_of(added[1])


def test_shots_that_were_cut_differently_give_way(catalog, clip, added):
    catalog.db.execute("UPDATE shot SET end_s = 3 WHERE start_s = 2")
    catalog.db.execute("DELETE FROM embedding WHERE start_s = 4")
    assert add(catalog, [clip.parent], quick=True).embedded == 2
    assert state_of(catalog.folder) == state_of(added[1])


def test_forget_leaves_nothing_of_a_shot(catalog, clip):
    icon = catalog.snapshot().motion_icon(1)[-200:-100]
    assert icon in (catalog.folder / "catalog.sqlite").read_bytes()
    assert forget(catalog, [clip]).moments == 3
    assert not any(icon in path.read_bytes() for path in catalog.folder.iterdir())
    assert catalog.db.execute("SELECT count(*) FROM shot").fetchone() == (0,)


KILLED_ADD = """
    import signal
    from hereabouts.indexing import reading, refresh
    reading.COMMIT_EVERY_S = refresh.FIRST_REFRESH_S = 0
    refresh.REFRESH_SHARE = float("inf")
    def kill_there(statement):
        if sys.argv[3] in statement and ", 2.0" in statement:
            os.kill(os.getpid(), signal.SIGKILL)
    catalog.db.set_trace_callback(kill_there)
    add(catalog, [sys.argv[2]], quick=True)
"""


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
@pytest.mark.parametrize("statement", ["INSERT INTO embedding", "INSERT INTO moment"])
def test_a_killed_add_keeps_its_shots_and_the_next_finishes_the_video(added, clip, tmp_path, statement):
    assert run_script(tmp_path, KILLED_ADD, tmp_path / "library", clip.parent, statement)[0] == -signal.SIGKILL
    with closing(Catalog(tmp_path / "library")) as catalog:
        assert shots(catalog, clip)[-1].end_s == 6
        assert add(catalog, [clip.parent], quick=True).embedded == 2
    assert state_of(tmp_path / "library") == state_of(added[1])
