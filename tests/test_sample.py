from datetime import date

import pytest
from PIL import Image
from PIL.ExifTags import Base

from bench import xplore
from bench.xplore import NOW, SQUARE, Places
from examples import sample
from examples.camera import Pose, photograph
from hereabouts import Library


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    return folder, sample.make(folder, NOW.date())


@pytest.fixture(scope="module")
def library(made, tmp_path_factory):
    with Library(tmp_path_factory.mktemp("library")) as library:
        assert not library.add(made[0]).skipped
        yield library


def test_the_camera_sees_what_stands_before_it():
    assert {"MPI-INF", "E1 3", "MPI-SWS"} <= photograph(Pose((0, 0), 0))[1]
    assert photograph(Pose((0, -45), 180))[1] == {"Campus Center", "University Campus"}


def test_every_picture_is_labelled_as_staged(made):
    labels = [Image.open(path).getexif()[Base.Software] for path in made[0].rglob("*.jpg")]
    assert labels == [sample.STAGED] * (len(sample.SNAPS) + len(sample.POSES))


def test_drawing_it_a_day_later_changes_only_yesterdays_pictures(tmp_path):
    sample.make(tmp_path, date(2026, 9, 15))
    before = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.*")}
    sample.make(tmp_path, date(2026, 9, 16))
    assert {path.stem for path in before if path.stat().st_mtime_ns != before[path]} == {"fair-01", "fair-02"}


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("which building is left of MPI-INF?", xplore.LEFT_OF_INF),
        ("show me what stands to the right of mpi inf", xplore.RIGHT_OF_INF),
        ("what is between E1 3 and MPI-SWS?", Places(SQUARE, ("MPI-INF",), ("E1 3", "MPI-SWS", "Library", "Mensa"))),
        ("what is behind me?", Places(SQUARE, ("Campus Center", "Fountain"), ("MPI-INF", "E1 3"), needs_asker=True)),
        ("the nearest bank", Places(SQUARE, ("Postbank",), ("MPI-INF",), needs_asker=True)),
        ("photos of the bus stop", xplore.BUS_STOP),
        ("photos taken here last winter", xplore.SQUARE_IN_WINTER),
        ("what happened here yesterday?", xplore.FAIR),
    ],
)
def test_questions_about_the_campus(library, made, question, expected):
    assert list(xplore.faults(library, made[1], question, expected)) == []


def test_a_wrong_answer_is_found_out(library, made):
    assert len(list(xplore.faults(library, made[1], "which building is left of MPI-INF?", xplore.RIGHT_OF_INF))) >= 4


@pytest.mark.parametrize(
    ("question", "hits"),
    [
        ("a cat in Lisbon last summer", {"IMG_0001"}),
        ("when did I last photograph a rocket?", {"IMG_0004"}),
        ("coffee in Italy", {"IMG_0002"}),
        ("photos of the bus stop in winter", {"winter-10"}),
        ("a giraffe", set()),
    ],
)
def test_questions_about_looks_and_times(library, question, hits):
    assert {hit.path.stem for hit in library.ask(question, now=NOW).hits} == hits


def test_the_published_questions(library, made, data):
    asked = list(xplore.questions(data))
    assert len(asked) == len(xplore.EXPECTED)
    assert [fault for each in asked for fault in xplore.faults(library, made[1], *each)] == []
