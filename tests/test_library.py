import json
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path

import pytest

from examples import campus
from hereabouts import HereaboutsError, Library, UsageError
from hereabouts.cli import main
from tests.photos import write_photo

AT, NOW = campus.SQUARE, datetime(2026, 9, 15, 12)
HIT_FIELDS = {"id", "path", "kind", "score", "taken", "lat", "lon", "heading", "start_s", "end_s", "offline", "why"}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    root = tmp_path_factory.mktemp("library").resolve()
    write_photo(root / "photos/west.jpg", "2026-03-04T09:14:02", campus.lat_lon((-58, 10)), 0)
    write_photo(root / "photos/east.jpg", "2026-04-03T10:00", campus.lat_lon((58, 10)), 0)
    (root / "campus.osm").write_bytes(campus.osm())
    with Library(str(root / "library")) as library:
        library.add([str(root / "photos"), root / "campus.osm"])
        yield library


def printed(capsys, library, *words):
    assert main(["--library", str(library.folder), "--json", *words]) == 0
    return json.loads(capsys.readouterr().out)


def test_an_answer_has_its_public_fields(library):
    answer = library.ask("what is left of MPI-INF in March 2026?", at=AT, heading=0, now=NOW).to_dict()
    assert {"question", "reading", "when", "places", "value", "total", "notes", "hits"} <= answer.keys()
    assert answer["when"] == [{"start": "2026-03-01T00:00:00", "end": "2026-04-01T00:00:00"}]
    assert {"name", "kind", "lat", "lon"} <= answer["places"][0].keys()
    assert answer["places"][0]["name"] == "E1 3"
    (hit,) = answer["hits"]
    assert hit.keys() == HIT_FIELDS
    assert (hit["taken"], hit["kind"], hit["start_s"]) == ("2026-03-04T09:14:02+01:00", "photo", None)


def test_info_has_its_public_fields(library, capsys):
    path = library.folder.with_name("photos") / "west.jpg"
    info = library.info(path).to_dict()
    assert {"path", "kind", "taken", "lat", "lon", "heading", "sources", "shots"} <= info.keys()
    assert (info["taken_utc"], info["width"], info["height"]) == ("2026-03-04T08:14:02+00:00", 96, 64)
    assert printed(capsys, library, "info", str(path)) == info


@pytest.mark.parametrize(
    ("question", "words", "options"),
    [
        ("what is behind me?", "--at 49.2578,7.0454 --heading -180", {"at": AT, "heading": 180}),
        ("left of MPI-INF", "--frame heading --heading 180", {"frame": "heading", "heading": 180}),
        ("photos from yesterday", "--now 2026-03-05T08:00", {"now": datetime(2026, 3, 5, 8)}),
        ("photos from 3/4/2026", "--locale en_GB", {"locale": "en_GB"}),
        ("photos from 2026", "--limit 1", {"limit": 1}),
        ("a giraffe", "--no-cutoff", {"cutoff": False}),
    ],
)
def test_each_option_does_the_same_in_python_and_on_the_command_line(library, capsys, question, words, options):
    answer = library.ask(question, **options).to_dict()
    assert printed(capsys, library, "ask", question, *words.split()) == answer
    assert library.ask(question, locale="en_US").to_dict() != answer


def test_examples_and_feedback_do_too(library, capsys):
    east, west = library.ask("photos from 2026").hits
    like = library.ask(like=west.path, irrelevant=east.id, cutoff=False).to_dict()
    assert printed(capsys, library, "ask", "--like", str(west.path), "--irrelevant", east.id, "--no-cutoff") == like
    relevant = library.ask("photos from 2026", relevant=[west.id]).to_dict()
    assert relevant != library.ask("photos from 2026").to_dict()
    assert printed(capsys, library, "ask", "photos from 2026", "--relevant", west.id) == relevant


def test_a_users_places_are_theirs(library, capsys):
    named = printed(capsys, library, "place", "name", "my", "bench", "--at", "49.2578,7.0454", "--user", "ana")
    assert [place.to_dict() for place in library.places(user="ana")] == [named]
    assert printed(capsys, library, "place", "list", "--user", "ana") == [named]
    assert printed(capsys, library, "place", "list") == []


def test_threads_share_one_library(library):
    questions = ["what is left of MPI-INF?", "photos from April 2026", "how many photos?"] * 4
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda question: library.ask(question, now=NOW), questions))
    assert answers == [library.ask(question, now=NOW) for question in questions]


def test_wrong_calls_and_a_closed_library_raise_errors_for_people(tmp_path):
    with Library(tmp_path) as library:
        for options in ({"at": "49,7"}, {"at": (1, 2, 3)}, {"now": "today"}, {"frame": "up"}, {"limit": -1}):
            with pytest.raises(UsageError):
                library.ask("photos", **options)
    with pytest.raises(HereaboutsError, match="closed"):
        library.status()


def test_every_method_is_documented():
    manual = (Path(__file__).parents[1] / "docs/python.md").read_text(encoding="utf-8")
    assert [name for name in vars(Library) if not name.startswith("_") and f"`{name}(" not in manual] == []
