"""Brings a tree to the one form that search is given, so that trees which mean the same are the same."""

from dataclasses import replace

from hereabouts.core.form import Form, leaf, node
from hereabouts.core.predicates import MOMENTS, PLACES, SIGNATURES
from hereabouts.language.triggers.names import Mention
from hereabouts.language.world import World

NARROWING = ("inside", "of_kind", "kind_of")
"""The lexicon's own predicates, which say which namesake is meant and do not outlive parsing."""

_SUPERLATIVES = ("nearest", "farthest", "greatest", "least", "most", "fewest")
_ORDERS = ("newest", "oldest")
_ANY = (leaf("any_place"), leaf("media"))


def tidy(form: Form, world: World) -> Form | None:
    """The form with its names narrowed and its conjunctions flat; `None` if no namesake fits what is said of it."""
    if form.predicate == "the_kind":
        places = tuple(world.of_kind(form.value))
        return leaf("mention", Mention(form.value, places)) if places else leaf("kind", form.value)
    if not form.args:
        return form
    args = [tidied for arg in form.args if (tidied := tidy(arg, world)) is not None]
    if len(args) < len(form.args):
        return None
    if form.predicate == "namesakes" and args[0].predicate == "mention":
        each = [leaf("mention", replace(args[0].value, places=(place,))) for place in args[0].value.places]
        return node("or", *each) if len(each) > 1 else args[0]
    if form.predicate == "namesakes":
        return args[0]
    if form.predicate == "says":
        return _said(args[0])
    if form.predicate in NARROWING:
        return _narrowed(form.predicate, args[0], args[1], world)
    if form.predicate in (*_ORDERS, "last_time", "first_time") and args[0].predicate in _ORDERS:
        if (form.predicate, args[0].predicate) == ("last_time", "oldest"):
            form = form._replace(predicate="first_time")  # "When did I see snow first?"
        args = list(args[0].args)
    if form.predicate in ("and", "or"):
        args = [part for arg in args for part in (arg.args if arg.predicate == form.predicate else (arg,))]
    return _conjunction(args) if form.predicate == "and" else Form(form.predicate, tuple(args), form.value)


def subject_of(form: Form) -> str:
    """Whether a tidy form is about moments or about places, whatever it counts or dates of them."""
    if form.predicate == "mention":
        return PLACES
    result = SIGNATURES[form.predicate][1]
    return result if result in (MOMENTS, PLACES) and form.predicate != "where" else subject_of(form.args[0])


def _said(description: Form) -> Form:
    """The words after "says" were parsed as a description, but are to be heard."""
    heard = [leaf("says", part.value.strip('"“”')) for part in description.walk() if part.predicate == "looks_like"]
    return heard[0] if len(heard) == 1 else node("or", *heard)


def _narrowed(predicate: str, first: Form, second: Form, world: World) -> Form | None:
    name, by = (second, first) if predicate == "kind_of" else (first, second)
    if name.predicate == "unknown_place" and predicate == "inside":
        return name
    if name.predicate != "mention" or by.predicate != ("mention" if predicate == "inside" else "kind"):
        return None
    if predicate == "inside":
        fitting = [
            place
            for place in name.value.places
            if any(place != big and world.lies_in(place, big) for big in by.value.places)
        ]
    else:
        fitting = [place for place in name.value.places if by.value in (place.kind, *place.kinds)]
    return leaf("mention", replace(name.value, places=tuple(fitting))) if fitting else None


def _conjunction(args: list[Form]) -> Form:
    for position, arg in enumerate(args):
        rest = args[:position] + args[position + 1 :]
        if not rest:
            break
        if arg.predicate in _ORDERS:
            return node(arg.predicate, _flat(arg.args[0], *rest))
        # "The nearest cafe that is not Mensa" is the nearest of the other cafes.
        if arg.predicate in _SUPERLATIVES:
            return arg._replace(args=(_flat(arg.args[0], *rest), *arg.args[1:]))
        # "Which building did I photograph most in May" counts May's photos.
        if arg.predicate == "shows" and (pick := arg.args[0]).predicate in ("most", "fewest"):
            return node("shows", pick._replace(args=(pick.args[0], _flat(pick.args[1], *rest))))
    looks = [arg.value for arg in args if arg.predicate == "looks_like"]
    parts = sorted({arg for arg in args if arg.predicate != "looks_like" and arg not in _ANY}, key=str)
    if looks:
        parts.insert(0, leaf("looks_like", ", ".join(looks)))
    return node("and", *parts) if len(parts) > 1 else (parts or args)[0]


def _flat(*forms: Form) -> Form:
    return _conjunction([part for form in forms for part in (form.args if form.predicate == "and" else (form,))])
