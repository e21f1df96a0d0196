"""The example questions of Xplore-M-Ego (Nag Chowdhury and others, 2016), asked on the sample's campus.

    python -m bench.xplore --data DIR

The right answers are model-labelled from the plan in `examples/campus.py`. What a picture shows is what the ray caster
drew in it. A question about a place is asked twice: standing before its entrance, and from nowhere.
"""

import argparse
import json
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from examples import sample
from examples.campus import Point, lat_lon
from hereabouts import Library
from hereabouts.core.answer import Answer

NOW = datetime(2026, 9, 15, 12)
LIKELY = 0.5
"""A hit from this score up must show a listed place. Those below allow for a compass error that the sample lacks."""

Stance = tuple[Point, float]
"""Where the asker stands, and their heading."""


@dataclass(frozen=True)
class Places:
    """The right answer is a list of places, with pictures of them."""

    stance: Stance
    first: tuple[str, ...]
    """These lead the list, in any order."""
    never: tuple[str, ...]
    """The anchor, and what lies on the wrong side or far away."""
    needs_asker: bool = False


@dataclass(frozen=True)
class Pictures:
    """The right answer is a set of pictures."""

    stance: Stance
    all_of: tuple[str, ...]
    perhaps: tuple[str, ...] = ()
    needs_asker: bool = True


SQUARE: Stance = ((0, 4), 0)
_FAR_EAST = ("Science Park", "Observatory")
_FAR_WEST = ("Library", "Kiosk", "University Bus Terminal")

LEFT_OF_INF = Places(SQUARE, ("E1 3",), ("MPI-INF", "MPI-SWS", "Postbank", "Campus", "Campus Center", *_FAR_EAST))
RIGHT_OF_INF = Places(SQUARE, ("MPI-SWS",), ("MPI-INF", "E1 3", "Mensa", "Campus Center", *_FAR_WEST))
_BEFORE_TERMINAL = Places(((-110, 0), 270), ("Kiosk",), ("University Bus Terminal", "MPI-SWS", "Postbank", *_FAR_EAST))

SQUARE_IN_WINTER = Pictures(SQUARE, ("winter-01", "winter-14", "winter-15"), ("winter-05",))
FAIR = Pictures(SQUARE, ("fair-01", "fair-02"))
BUS_STOP = Pictures(
    ((112, 10), 0), ("summer-10", "summer-11", "winter-10"), ("summer-15", "winter-15", "fair-02"), needs_asker=False
)

EXPECTED: dict[int, Places | Pictures] = {
    1: Places(((58, 10), 0), ("MPI-INF",), ("MPI-SWS", "Postbank", "Fountain", "Sculpture", "Campus", *_FAR_EAST)),
    2: Places(SQUARE, ("E1 3", "MPI-SWS"), ("MPI-INF", "Observatory")),
    3: _BEFORE_TERMINAL,
    4: SQUARE_IN_WINTER,
    **dict.fromkeys((5, 6, 7, 8), LEFT_OF_INF),
    9: Places(SQUARE, ("E1 3", "MPI-SWS"), ("MPI-INF", "Mensa", "Campus Center", "Postbank", *_FAR_WEST, *_FAR_EAST)),
    10: Places(((-58, 10), 0), ("Library",), ("E1 3", "MPI-INF", "MPI-SWS", "Mensa", "Postbank", *_FAR_EAST)),
    11: Places(((0, -10), 180), ("Fountain",), ("Campus Center", "Mensa", "Postbank", *_FAR_WEST, *_FAR_EAST)),
    12: BUS_STOP,
    # The grounds have no entrance, so their right is the east: as on a map, and as seen from the south.
    13: Places(((-32, -160), 0), ("Science Park",), ("University Campus", "E1 3", "MPI-INF", "Mensa", *_FAR_WEST)),
    14: _BEFORE_TERMINAL,
    15: RIGHT_OF_INF,
    16: Places(((67, -15), 180), ("Sculpture",), ("Postbank", "Campus Center", "Mensa", *_FAR_WEST, "Observatory")),
    17: Places(((-65, -14), 180), ("Campus Center",), ("Mensa", "E1 3", *_FAR_WEST, *_FAR_EAST)),
    18: Places(((140, 0), 90), ("Observatory",), ("Science Park", "E1 3", "Mensa", *_FAR_WEST)),
    19: FAIR,
    20: SQUARE_IN_WINTER,
}


def faults(
    library: Library, shown: Mapping[str, set[str]], question: str, expected: Places | Pictures
) -> Iterator[str]:
    """All that is wrong with the answers to one question. `shown` is what `sample.make` returned."""
    point, heading = expected.stance
    answers = {"standing there": library.ask(question, at=lat_lon(point), heading=heading, now=NOW)}
    if not expected.needs_asker:
        answers["from nowhere"] = library.ask(question, now=NOW)
    for stance, answer in answers.items():
        found = _of_places(answer, shown, expected) if isinstance(expected, Places) else _of_pictures(answer, expected)
        yield from (f"{stance}, read as {answer.reading!r}: {fault}" for fault in found)


def _of_places(answer: Answer, shown: Mapping[str, set[str]], expected: Places) -> Iterator[str]:
    names = [place.name for place in answer.places]
    if set(names[: len(expected.first)]) != set(expected.first):
        yield f"the list is {names}, and should begin with {list(expected.first)}"
    if wrong := [name for name in names if name in expected.never]:
        yield f"{wrong} should not be listed"
    seen = {hit.path.name: shown.get(hit.path.name, set()) for hit in answer.hits}
    if not seen or next(iter(seen.values())).isdisjoint(expected.first):
        yield f"the first of the hits {list(seen)} should show one of {list(expected.first)}"
    likely = [hit.path.name for hit in answer.hits if hit.score >= LIKELY]
    if blank := [name for name in likely if seen[name].isdisjoint(names)]:
        yield f"{blank} show none of the places listed"


def _of_pictures(answer: Answer, expected: Pictures) -> Iterator[str]:
    hits = {hit.path.stem for hit in answer.hits}
    if missed := set(expected.all_of) - hits:
        yield f"{sorted(missed)} are missing"
    if wrong := hits - {*expected.all_of, *expected.perhaps}:
        yield f"{sorted(wrong)} should not be hits"


def questions(data: Path) -> Iterator[tuple[str, Places | Pictures]]:
    """Each published question, with its right answer."""
    for line in (data / "language/photos/xplore_examples.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        yield row["text"], EXPECTED[int(row["id"].removeprefix("xplore/"))]


def main() -> None:
    """Prints each fault, and the score."""
    parser = argparse.ArgumentParser(description="The example questions of Xplore-M-Ego, on the sample's campus.")
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    asked = list(questions(parser.parse_args().data))
    with tempfile.TemporaryDirectory() as scratch, Library(Path(scratch, "library")) as library:
        shown = sample.make(Path(scratch, "sample"), NOW.date())
        library.add(Path(scratch, "sample"))
        right = 0
        for question, expected in asked:
            found = list(faults(library, shown, question, expected))
            right += not found
            print("wrong" if found else "right", question, *(f"\n      {fault}" for fault in found))
    print(f"{right} of {len(asked)} answered rightly")


if __name__ == "__main__":
    main()
