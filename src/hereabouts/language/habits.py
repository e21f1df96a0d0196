"""The choices that words leave open and people make differently.

They are the reference frame, how far "near" reaches, and which of several places a name means. They are latent, scored
by the same weights as the tree, and learned for each person.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from hereabouts.core.context import FRAMES
from hereabouts.core.form import Form, leaf
from hereabouts.core.place import Place
from hereabouts.core.predicates import FRAMED, Named
from hereabouts.language.triggers.names import Mention
from hereabouts.language.world import World

FRAME = "frame "
REACH = "reach "
MEANS = "means "
"""How the features of each habit begin."""

REACHES = (2.0, 0.5, 4.0, 0.25)
"""The factors on the usual reach of "near" that a person may turn out to mean."""
MOST_NAMESAKES = 5

Choice = str | Mention
"""What is being chosen: `FRAME` or `REACH`, once for the whole question, or the meaning of a name."""


class Option(NamedTuple):
    """One way to make a choice."""

    value: Any
    features: tuple[str, ...]


def choices(form: Form, world: World) -> dict[Choice, list[Option]]:
    """The choices that a form leaves open. The first option of each is the usual one."""
    found: dict[Choice, list[Option]] = {}
    for part in form.walk():
        if part.predicate == "mention":
            found[part.value] = list(_namesakes(part.value, world))
        elif part.predicate == "near":
            found[REACH] = reach_options()
        elif _is_framed(part) and world.context.frame is None:
            found[FRAME] = frame_options(_frames(part, world))
    return found


def frame_options(frames: Iterable[str]) -> list[Option]:
    """The usual frame for the place and the asker, then each of these."""
    return [Option(None, ()), *(Option(frame, ("unusual frame", FRAME + frame)) for frame in frames)]


def reach_options() -> list[Option]:
    """The usual reach of "near", then the others."""
    return [Option(None, ()), *(Option(reach, ("unusual reach", f"{REACH}{reach:g}")) for reach in REACHES)]


def decide(form: Form, chosen: Mapping[Choice, Option]) -> Form:
    """The form with its choices made."""
    if form.predicate == "mention":
        return leaf("place", chosen[form.value].value)
    if not form.args:
        return form
    choice = REACH if form.predicate == "near" else FRAME if _is_framed(form) else None
    value = chosen[choice].value if choice and choice in chosen else form.value
    return Form(form.predicate, tuple(decide(arg, chosen) for arg in form.args), value)


def _is_framed(form: Form) -> bool:
    return form.predicate in FRAMED and form.args[0].predicate not in ("me", "here")


def _frames(form: Form, world: World) -> list[str]:
    """The frames that can be applied with what is known."""
    context, anchor = world.context, form.args[0]
    possible = {
        "facing": context.at is not None,
        "heading": context.heading_deg is not None,
        "intrinsic": anchor.predicate == "mention" and bool(anchor.value.places[0].entrances),
        "canonical": True,
    }
    return [frame for frame in FRAMES if possible[frame]]


def _namesakes(mention: Mention, world: World) -> Iterator[Option]:
    # Nobody with no pictures from Paris, Texas needs to hear that it exists.
    rivals = [
        place for place in mention.places[1:MOST_NAMESAKES] if place.source != "gazetteer" or world.is_pictured(place)
    ]
    places: list[Place] = [mention.places[0], *rivals]
    for rank, place in enumerate(places):
        named = Named(place, tuple(other for other in places if other != place))
        personal = (f"{MEANS}{place.id}",) if rivals else ()
        yield Option(named, (*personal, "unusual namesake", f"namesake {rank}") if rank else personal)
