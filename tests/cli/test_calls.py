import argparse
import os
import re
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hereabouts.cli.parser import build, parse
from tests.cli.calls import PROGRAM


@pytest.mark.parametrize(
    ("words", "at"),
    [
        (["-33.9,151.2"], (-33.9, 151.2)),
        (["49.25, 7.04"], (49.25, 7.04)),
        (["49.25,", "-7.04"], (49.25, -7.04)),
        (["49.25 7.04"], (49.25, 7.04)),
        (["49,25; 7,04"], (49.25, 7.04)),
        (["49,25, 7,04"], (49.25, 7.04)),
        (["(−33.5, 151.25)"], (-33.5, 151.25)),
        (["33°30'00\"S 70°45'00\"W"], (-33.5, -70.75)),
        (["33.5° S, 70.75° W"], (-33.5, -70.75)),
    ],
)
def test_a_position_is_taken_as_people_type_it(words, at):
    args = parse(["ask", "dogs", "--at", *words, "here"])
    assert (args.at, args.words) == (at, ["dogs", "here"])


@given(st.floats(-90, 90), st.floats(-180, 180), st.sampled_from([",", ", ", ";", " "]))
def test_any_position_comes_back(lat, lon, separator):
    assert parse(["ask", "--at", f"{lat:.6f}{separator}{lon:.6f}"]).at == pytest.approx((lat, lon), abs=1e-6)


@pytest.mark.parametrize(("text", "seconds"), [("90", 90), ("-1h30m", -5400), ("-0:02:15", -135), ("+2min 5s", 125)])
def test_a_clock_offset(text, seconds):
    assert parse(["add", "walk.gpx", "--clock-offset", text]).clock_offset == seconds


def test_shared_options_stand_before_or_after_the_command():
    for words in ("--library L --json place list", "place --library L list --json", "place list --json --library L"):
        args = parse(words.split())
        assert (args.library, args.json) == ("L", True)


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ([], 2, "commands:"),
        (["place"], 2, "fetch"),
        (["find", "dogs"], 2, "invalid choice"),
        (["ask"], 2, "The question is empty"),
        (["ask", "dogs", "--limt", "3"], 2, "hereabouts ask --help"),
        (["ask", "dogs", "--at", "49.25"], 2, "latitude, then longitude"),
        (["ask", "dogs", "--at", "151.2,-33.9"], 2, "-90 to 90"),
        (["ask", "dogs", "--heading", "nan"], 2, "not a heading"),
        (["ask", "dogs", "--now", "3/4/2024"], 2, "ISO"),
        (["ask", "dogs", "--limit", "-1"], 2, "from 0 up"),
        (["ask", "dogs", "--library", ""], 2, "empty"),
        (["add", "x", "--clock-offset", "1:30"], 2, "not a duration"),
        (["place", "name", "home", "--at", "1,2", "--radius", "1,000"], 2, "not a plain number"),
        (["place", "fetch", "--radius", "100"], 2, "needs a middle"),
        (["judge", "dogs", "--reset"], 2, "take no question"),
        (["export", "dogs", "--backup", "b.json"], 2, "takes no question"),
        (["add", "nowhere"], 1, "does not exist"),
        (["info", "nowhere.jpg"], 1, "not a file in the library"),
        (["restore", "nowhere.json"], 1, "cannot be read"),
        (["train", "nowhere.csv"], 1, "nowhere.csv"),
    ],
)
def test_an_error_names_its_cause(run, words, status, cause):
    result = run(*words)
    assert (result.status, result.out) == (status, "")
    assert cause in result.err


@pytest.mark.parametrize(
    "words",
    ["ask dogs", "status", "check", "info a.jpg", "forget a", "place list", "judge --show", "export --backup b"],
)
def test_a_mistyped_library_is_not_made(run, holiday, tmp_path, words):
    for folder in (tmp_path / "typo", holiday / "photos"):
        result = run("--library", folder, *words.split())
        assert result.status == 1
        assert f"There is no library in {folder}" in result.err
        assert not (folder / "catalog.sqlite").exists()
    assert not (tmp_path / "typo").exists()


def commands(parser):
    yield parser
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for child in action.choices.values():
                yield from commands(child)


@pytest.mark.parametrize("parser", list(commands(build())), ids=lambda parser: parser.prog)
def test_every_option_is_documented_under_its_command(parser):
    manual = (Path(__file__).parents[2] / "docs/commands.md").read_text(encoding="utf-8")
    opening, *sections = re.split(r"^## ", manual, flags=re.MULTILINE)
    name = parser.prog.split()[1:2]
    own = [section for section in sections if name and section.split()[0] == name[0]]
    assert own or not name
    assert " ".join(parser.prog.split()[1:]) in opening + "".join(own)
    documented = set(re.findall(r"(?<![\w-])--?[\w-]+", opening + "".join(own)))
    assert {option for action in parser._actions for option in action.option_strings} <= documented
    assert parser.format_help()


def loaded_by(*words):
    """The modules that a call loads, in a process that has no network."""
    script = """
        import sys
        from hereabouts.cli import main

        def no_network(event, args):
            if event.startswith("socket."):
                print("NETWORK", event, file=sys.stderr)
                raise OSError("the network is off")

        sys.addaudithook(no_network)
        try:
            sys.exit(main(sys.argv[1:]))
        finally:
            print(*sys.modules, file=sys.stderr)
    """
    done = subprocess.run([sys.executable, "-c", textwrap.dedent(script), *map(str, words)], capture_output=True)
    assert done.returncode == 0, done.stderr
    assert b"NETWORK" not in done.stderr
    return done.stdout, set(done.stderr.decode().splitlines()[-1].split())


def test_help_loads_nothing_heavy():
    assert loaded_by("--help")[1].isdisjoint({"numpy", "rich", "sqlite3"})


def test_a_question_without_content_words_loads_no_model(holiday):
    out, modules = loaded_by("--library", holiday / "library", "ask", "photos taken in Sydney in June 2023")
    assert out.splitlines() == [os.fsencode(holiday / "photos/opera.jpg")]
    assert modules.isdisjoint({"openvino", "sentencepiece", "onnx", "scipy", "PIL", "rich"})


def test_the_model_answers_with_the_network_off(holiday):
    out, modules = loaded_by("--library", holiday / "library", "ask", "colourful blur", "--no-cutoff")
    assert len(out.splitlines()) == 3
    assert "openvino" in modules


def test_a_closed_pipe_ends_quietly(holiday):
    reader, writer = os.pipe()
    os.close(reader)
    call = [*PROGRAM, "--library", holiday / "library", "status"]
    done = subprocess.run(call, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_add_finishes_though_nobody_reads_its_progress(run, holiday, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*PROGRAM, "--library", tmp_path, "add", holiday / "photos"], stdout=writer, stderr=writer)
    os.close(writer)
    assert done.returncode == 0
    assert run("--library", tmp_path, "status", "--json").json()["embedded"] == 3


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
def test_ctrl_c_ends_quietly_and_add_goes_on_later(run, holiday, tmp_path):
    words = ["--library", tmp_path / "library", "add", holiday / "photos"]
    with subprocess.Popen(
        [*PROGRAM, *words], stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        assert process.stderr.readline()
        process.send_signal(signal.SIGINT)
        complaint = process.stderr.read()
    assert process.returncode == 130
    assert b"Traceback" not in complaint
    again = run(*words, "--json").json()
    assert (again["moments"], again["waiting"]) == (3, 0)
