"""How fast judgments teach the parser a person's reference frame.

    python -m bench.habits

Each simulated person keeps to one frame. They ask five questions such as "what is left of X?" from random spots, and
call the first place of each answer Correct if their own frame gives it too, else Wrong. They never name a better one.
Then they ask new questions. An answer is right when its first place is the first in their frame.
"""

import argparse
import random
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from bench.lessons.worlds import NOW, World, build_world
from hereabouts import Library
from hereabouts.core.context import FRAMES, LOCAL_USER, Context, Frame

JUDGMENTS = 5
NEW_QUESTIONS = 20
_RELATIONS = ("to the left of", "to the right of", "in front of", "behind")

Asked = tuple[str, dict[str, Any], list[str]]


def questions(library: Library, world: World, frame: Frame, rng: random.Random) -> Iterator[Asked]:
    """Endless questions that have an answer in this frame, each with its context and that answer."""
    buildings = world.searcher.open(Context(NOW)).maps.of_kind("building", 100)
    names = sorted(str(place.name) for place in buildings if place.entrances)
    while True:
        question = f"what is {rng.choice(_RELATIONS)} {rng.choice(names)}?"
        context = {"at": world.spot(rng), "heading": rng.uniform(0, 360), "now": NOW}
        if meant := [place.id for place in library.ask(question, frame=frame, limit=1, **context).places]:
            yield question, context, meant


def first_place(library: Library, asked: Asked, user: str) -> str | None:
    """What the library shows this person first."""
    places = library.ask(asked[0], user=user, limit=1, **asked[1]).places
    return places[0].id if places else None


def teach(library: Library, stream: Iterator[Asked], user: str, slip: int | None) -> None:
    """Five judgments, of which the one numbered `slip` is the opposite of what the person means."""
    made = 0
    while made < JUDGMENTS:
        asked = question, context, meant = next(stream)
        if (shown := first_place(library, asked, user)) is not None:
            library.judge(question, place=shown, right=(shown in meant) != (made == slip), user=user, **context)
            made += 1


def main() -> None:
    """Prints the share of right answers before and after, by frame."""
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    options.add_argument("--people", type=int, default=15, help="for each frame")
    options.add_argument("--seed", type=int, default=88)
    given = options.parse_args()
    rng = random.Random(given.seed)
    print(f"{'frame':12}{'no judgments':>14}{'five':>8}{'five, one wrong':>18}")
    with tempfile.TemporaryDirectory() as folder:
        world = build_world(Path(folder), given.seed)
        with Library(Path(folder, "library")) as library:
            others = list(islice(questions(library, world, "canonical", rng), 50))
            before = [first_place(library, asked, LOCAL_USER) for asked in others]
            shares: dict[str, list[float]] = {}
            for frame in FRAMES:
                stream, right = questions(library, world, frame, rng), [0, 0, 0]
                for person in range(given.people):
                    careful, careless = f"{frame} {person}", f"{frame} {person}, careless"
                    teach(library, stream, careful, None)
                    teach(library, stream, careless, rng.randrange(JUDGMENTS))
                    for asked in islice(stream, NEW_QUESTIONS):
                        for column, user in enumerate((LOCAL_USER, careful, careless)):
                            right[column] += first_place(library, asked, user) == asked[2][0]
                shares[frame] = [count / given.people / NEW_QUESTIONS for count in right]
            shares["all"] = [sum(column) / len(FRAMES) for column in zip(*shares.values(), strict=True)]
            for name, (none, five, noisy) in shares.items():
                print(f"{name:12}{none:>14.1%}{five:>8.1%}{noisy:>18.1%}")
            changed = sum(
                first_place(library, asked, LOCAL_USER) != was for asked, was in zip(others, before, strict=True)
            )
            print(f"Someone who judged nothing: {changed} of {len(others)} answers changed.")


if __name__ == "__main__":
    main()
