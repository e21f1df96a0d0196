import io
import os
import re

import pytest

from hereabouts.cli.progress import Meter, Stage
from hereabouts.cli.screen import Screen
from hereabouts.core.progress import Step
from tests.cli.calls import library_of, on_terminal
from tests.photos import write_photo

OWN_CODES = re.compile(rb"\x1b\[[\d;]*m|\x1b]8;[^;]*;[!-~]*\x1b\\")
"""Colours and links."""


def seen(written):
    return OWN_CODES.sub(b"", written).decode().replace("\r\n", "\n")


def test_a_pipe_gets_paths_and_nothing_else(run, holiday):
    newest, older = (holiday / "photos" / name for name in ("Straße 東.jpg", "tram.jpg"))
    result = run("ask", "photos", "from", "January", "2024")
    assert result.out == f"{newest}\n{older}\n"
    assert "January 2024" in result.err
    assert run("ask", "January 2024", "-0").out == f"{newest}\0{older}\0"
    assert "1 of 2 hits" in run("ask", "January 2024", "--limit", "1").err


def test_a_pipe_gets_the_number_that_was_asked_for(run):
    assert run("ask", "how many photos did I take in 2024?").out == "2\n"


def test_a_terminal_gets_the_whole_answer(run, holiday):
    hit = run("ask", "June 2023", "--json").json()["hits"][0]
    written = on_terminal("ask", "June 2023", "--explain")
    assert (holiday / "photos/opera.jpg").as_uri().encode() in written
    for expected in ("1 hit", "Fri 2 Jun 2023, 12:00", hit["id"], *hit["why"], "Triggers", "Best trees", "3 -> 1"):
        assert expected in seen(written)


def test_a_narrow_ascii_terminal_without_colour(run):
    written = on_terminal("ask", "January 2024", COLUMNS="30", NO_COLOR="1", PYTHONIOENCODING="ascii")
    assert not re.search(rb"\x1b]|\x1b\[(\d+;)*(3\d|9\d)[;m]", written)
    lines = seen(written).splitlines()
    assert sum(line.endswith(("photos/tram.jpg", r"photos/Stra\xdfe \u6771.jpg")) for line in lines) == 2
    assert all(len(line.replace(r"\xb7", ".")) <= 30 for line in lines if not line.endswith(".jpg"))


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such names")
def test_names_and_captions_stay_text(run, tmp_path):
    name, caption = "[bold red]a\x1b[2J\nb.jpg", "\x1b]0;title\x07[link=x]:smile:[/link]"
    photo = write_photo(tmp_path.resolve() / "photos" / name, "2024-05-01T10:00", caption=caption)
    library = library_of(photo.parent)
    text = seen(on_terminal("--library", library, "info", photo))
    assert "\x1b" not in text
    assert r"[bold red]a\x1b[2J\nb.jpg" in text
    assert "[link=x]:smile:[/link]" in text
    piped = run("--library", library, "ask", "May 2024")
    assert piped.out == ""
    assert "--null lists it" in piped.err
    assert "\x1b" not in piped.err + run("--library", library, "info", f"{photo}.missing").err
    assert run("--library", library, "ask", "May 2024", "--null").out == f"{photo}\0"


def test_a_name_that_is_not_utf8_reaches_a_pipe_as_it_is(run, tmp_path):
    try:
        photo = write_photo(tmp_path.resolve() / "photos" / "caf\udce9.jpg", "2024-05-01T10:00")
    except OSError:
        pytest.skip("this drive allows no such names")
    words = ["--library", library_of(photo.parent), "ask", "May 2024"]
    assert run(*words).out == f"{photo}\n"
    assert run(*words, "--json").json()["hits"][0]["path"] == str(photo)


def test_progress_gives_the_rate_and_the_time_left():
    files = Stage(Step("Reading", 0, 2000), 100.0)
    files.advance(Step("Reading", 200, 2000), 110.0)
    assert files.figures() == "200 of 2,000 files, 20/s, 1:30 left"
    resumed = Stage(Step("Downloading", 500_000_000, 1_500_000_000, "bytes"), 0.0)
    resumed.advance(Step("Downloading", 600_000_000, 1_500_000_000, "bytes"), 5.0)
    assert resumed.figures() == "600 MB of 1.5 GB, 20 MB/s, 45 s left"


def test_a_log_gets_a_line_for_each_stage():
    log = io.StringIO()
    meter = Meter(Screen(log))
    for step in [Step(stage, done, 500) for stage in ("Reading", "Looking") for done in range(501)]:
        meter(step)
    assert log.getvalue() == "Reading\nLooking\n"


def test_a_terminal_gets_a_bar_and_its_cursor_back(holiday, tmp_path):
    written = on_terminal("--library", tmp_path / "library", "add", holiday / "photos")
    assert "━".encode() in written
    assert written.rindex(b"\x1b[?25l") < written.rindex(b"\x1b[?25h") < written.index(b"3 added")
