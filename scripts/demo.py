"""Sets everything up, adds a folder of photos and asks it some questions."""

import argparse
import os
import shlex
import subprocess
import sys
from datetime import date
from pathlib import Path

from environment import PROGRAMS, PYTHON, ROOT, prepare

SAMPLE = ROOT / "build" / "sample"

_ON_THE_SQUARE = ["--at", "49.2578,7.0454", "--heading", "0"]
_SAMPLE_QUESTIONS = [
    ["a cat in Lisbon last summer"],
    ["when did I last photograph a rocket?"],
    ["which building is left of MPI-INF?", *_ON_THE_SQUARE],
    ["what is behind me?", *_ON_THE_SQUARE],
    ["photos of the bus stop in winter"],
    ["what happened here yesterday?", *_ON_THE_SQUARE],
]
_ANY_QUESTIONS = [["people outdoors"], ["food"], ["how many photos did I take last year?"]]


def main() -> None:
    """Runs the real commands, and shows each as it could be typed."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", help="your photos; without it, a sample in a library of its own")
    parser.add_argument("questions", nargs="*", metavar="question", help="your own questions, each in quotes")
    args = parser.parse_args()
    if args.folder is None:
        prepare("examples")
        _draw_sample()
        folder, options, questions = (
            _short(SAMPLE / "photos"),
            ["--library", _short(SAMPLE / "library")],
            _SAMPLE_QUESTIONS,
        )
    elif os.path.isdir(os.path.expanduser(args.folder)):
        prepare("examples")
        folder, options, questions = args.folder, [], [[each] for each in args.questions] or _ANY_QUESTIONS
    else:
        parser.error(f"{args.folder} is not a folder: name one with photos, or none for the sample")

    _hereabouts(options, ["add", folder])
    for question in questions:
        _hereabouts(options, ["ask", *question, "--limit", "3"])
    print("\nTo ask more:\n\n   ", _typed([_short(PROGRAMS / "hereabouts"), *options, "ask", "your own question"]))
    if args.folder is None:
        print("\nThe sample's places and dates are staged, and its campus is invented. For your own photos:\n")
        print("   ", _typed([Path(sys.executable).stem, _short(Path(__file__).resolve())]), "FOLDER")


def _draw_sample() -> None:
    """Once a day, because its dates follow today's."""
    stamp, today = SAMPLE / "drawn-on", str(date.today())
    if not ((SAMPLE / "photos").is_dir() and stamp.exists() and stamp.read_text() == today):
        print("Drawing the sample collection.", file=sys.stderr, flush=True)
        _run([PYTHON, "-m", "examples.sample", SAMPLE / "photos"], ROOT)
        stamp.write_text(today)


def _hereabouts(options: "list[str]", words: "list[str]") -> None:
    print("\n$", _typed(["hereabouts", *words]), flush=True)
    _run([PYTHON, "-P", "-m", "hereabouts", *options, *words], Path.cwd())


def _run(command: "list[str | Path]", folder: Path) -> None:
    if status := subprocess.run(command, cwd=folder).returncode:
        sys.exit(status)


def _typed(words: "list[str]") -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _short(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
