"""A form in plain words: how the question was read."""

from typing import TYPE_CHECKING, Literal

from hereabouts.core.form import Form
from hereabouts.core.place import Place
from hereabouts.core.predicates import FRAMED, MOMENTS, ZONE
from hereabouts.geo.kinds import NAMED_AFTER_PLACES, kind_at_end
from hereabouts.geo.measures import distance_words
from hereabouts.geo.plane import compass_word
from hereabouts.geo.plurals import plural
from hereabouts.search.calendars import with_calendars
from hereabouts.search.forms import type_of
from hereabouts.search.planner import operands
from hereabouts.search.sightings import is_ground
from hereabouts.search.wording import indefinite, listed, name_of, preposition_for, quoted

if TYPE_CHECKING:
    from hereabouts.search.scope import Scope

Number = Literal["many", "one", "bare"]
"""How a kind is put: "cafes", "a cafe" or "cafe"."""

_ON_A_VALUE = {
    "with_person": "with {}",
    "unknown_name": "with {}",
    "tagged": 'tagged "{}"',
    "in_folder": 'in a folder called "{}"',
    "file_named": 'file named "{}"',
    "lacks": "with no {}",
    "during": "{}",
    "says": 'someone says "{}"',
}
_CAMERA = {"static": "is still", "moving": "moves", "in": "zooms or moves in", "out": "zooms or moves out"}
_NEGATED = {
    "lacks": "with a {}",
    "during": "except {}",
    "looks_like": 'without "{}"',
    "says": 'nobody says "{}"',
    "with_person": "without {}",
    "unknown_name": "without {}",
}
_OF_MOMENTS = {"newest": "newest first", "oldest": "oldest first", "refined": "refined by your feedback"}
_QUESTIONS = {"count": "how many", "how_far": "how far", "first_time": "first time", "last_time": "last time"}
_RELATIONS = {"in_front_of": "in front of", "left_of": "left of", "right_of": "right of"}
_OF_THE_ASKER = {"in_front_of": "ahead of you", "left_of": "on your left", "right_of": "on your right"}
_OF_THE_ASKER |= dict.fromkeys(("in", "at", "along"), "here")
_ADJECTIVES = {
    ("greatest", "height"): "tallest",
    ("least", "height"): "lowest",
    ("greatest", "area"): "largest",
    ("least", "area"): "smallest",
    ("greater_than", "height"): "taller than",
    ("less_than", "height"): "lower than",
    ("greater_than", "area"): "larger than",
    ("less_than", "area"): "smaller than",
    ("greater_than", "distance"): "farther from you than",
    ("less_than", "distance"): "nearer to you than",
}
_MODIFIERS = ("located", "not", "greater_than", "less_than", "where")


def describe(form: Form, scope: "Scope") -> str:
    """A whole question in plain words, its conditions set apart by dots."""
    form = with_calendars(form, scope.atlas)
    start = []
    if form.predicate in _QUESTIONS:
        start, form = [_QUESTIONS[form.predicate]], form.args[0]
    parts = _conditions(form, scope) if type_of(form) == MOMENTS else [phrase(form, scope)]
    if form.predicate == "place" and (place := form.value.place).source == "map":
        parts = [f"{name_of(place)} ({place.kind})"]
    if scope.steering.examples:
        parts.append(_moments(Form("resembles"), scope))
    if scope.steering.relevant or scope.steering.irrelevant:
        parts.append(_OF_MOMENTS["refined"])
    return " · ".join(start + (parts or ["everything"]))


def phrase(form: Form, scope: "Scope") -> str:
    """A part of a question whose times have their calendars."""
    match type_of(form):
        case "places":
            return _places(form, scope, "many")
        case "moments":
            return _moments(form, scope)
        case "distance":
            return distance_words(form.value)
    return _zone(form, scope) if type_of(form) == ZONE else f"{form.value:,}"


def _conditions(form: Form, scope: "Scope") -> list[str]:
    conditions, orders = [], []
    for part in operands(form):
        if part.predicate in _OF_MOMENTS:
            conditions += _conditions(part.args[0], scope)
            orders.append(_OF_MOMENTS[part.predicate])
        elif part != Form("media"):
            conditions.append(_moments(part, scope))
    return list(dict.fromkeys(conditions + orders))


def _moments(form: Form, scope: "Scope") -> str:
    match form.predicate:
        case name if name in _ON_A_VALUE:
            return _ON_A_VALUE[name].format(form.value)
        case "media":
            return plural(form.value) if form.value else "everything"
        case "looks_like":
            return f"{'looks like' if scope.steering.cutoff else 'ranked by likeness to'} {quoted(form.value)}"
        case "resembles":
            return f"like {listed(example.path.name for example in scope.steering.examples)}"
        case "camera":
            return f"the camera {_CAMERA.get(form.value, f'moves {form.value}')}"
        case "then":
            return ", then ".join(_grouped(part, scope) for part in operands(form, "then"))
        case "facing":
            return f"facing {compass_word(form.value)}"
        case "taken":
            return f"taken {_zone(form.args[0], scope)}"
        case "around":
            return _zone(form.args[0], scope)
        case "shows":
            return _shows(form.args[0], scope)
        case "or":
            return " or ".join(_grouped(part, scope) for part in operands(form, "or"))
        case "not" if form.args[0].predicate in _NEGATED:
            return _NEGATED[form.args[0].predicate].format(form.args[0].value)
        case "not":
            return f"not {_grouped(form.args[0], scope)}".replace("not shows ", "does not show ", 1)
    return ", ".join(_conditions(form, scope)) or "everything"


def _grouped(form: Form, scope: "Scope") -> str:
    return f"({_moments(form, scope)})" if form.predicate in ("and", "or", "then") else _moments(form, scope)


def _shows(places: Form, scope: "Scope") -> str:
    if places.predicate in ("here", "me"):
        return "taken here or of what stands here" if len(scope.places(places).found) > 1 else "taken here"
    named = _named_in(places)
    if named and all(map(is_ground, named)):
        return "taken " + listed((f"{preposition_for(place)} {_called(place)}" for place in named), "or")
    return f"shows {_places(places, scope, 'one')}"


def _zone(form: Form, scope: "Scope") -> str:
    relation, anchors = form.predicate, form.args[form.predicate == "within"]
    anchor = _places(anchors, scope, "one")
    if anchors.predicate in ("me", "here") and relation in _OF_THE_ASKER:
        return _OF_THE_ASKER[relation]
    match relation:
        case "in" | "at" if (named := _named_in(anchors)) and all(place.source == "gazetteer" for place in named):
            return listed((f"{preposition_for(place)} {_called(place)}" for place in named), "or")
        case "at" if (named := _named_in(anchors)) and all("street" in place.kinds for place in named):
            return f"on {anchor}"
        case "within":
            return f"within {distance_words(form.args[0].value)} of {anchor}"
        case "between":
            return f"between {anchor} and {_places(form.args[1], scope, 'one')}"
        case "compass_of":
            return f"{compass_word(form.value)} of {anchor}"
        case "compass_part":
            return f"in the {compass_word(form.value)} of {anchor}"
    frame = scope.ground(form).frame_words if relation in FRAMED else None
    said = f"{_RELATIONS.get(relation, relation)} {anchor}"
    return f"{said}, {frame}" if frame and not said.endswith(frame) else said


def _places(form: Form, scope: "Scope", number: Number) -> str:
    name, args = form.predicate, form.args
    match name:
        case "place":
            return _called(form.value.place)
        case "these":
            return str(form.value)
        case "unknown_place":
            return quoted(form.value)
        case "kind" | "any_place":
            noun = form.value or "place"
            return {"many": plural(noun), "one": indefinite(noun), "bare": noun}[number]
        case "me" | "here":
            return "you" if name == "me" else "here"
        case "or":
            return listed((_places(part, scope, number) for part in operands(form, "or")), "or")
        case "nearest" | "farthest":
            anchor = f" {'to' if name == 'nearest' else 'from'} {_places(args[1], scope, 'one')}"
            if args[1].predicate in ("me", "here"):
                return f"the {name} {_places(args[0], scope, 'bare')}"
            return f"the {_places(args[0], scope, 'bare')} {name}{anchor}"
        case "greatest" | "least" if _named_in(args[0]):
            return f"the {_ADJECTIVES[name, form.value]} of {listed(map(_called, _named_in(args[0])))}"
        case "greatest" | "least":
            return f"the {_ADJECTIVES[name, form.value]} {_places(args[0], scope, 'bare')}"
        case "most" | "fewest":
            return f"the {_places(args[0], scope, 'bare')} with the {name} {_pictures(args[1], scope)}"
        case "where":
            return f"where {_pictures(args[0], scope)} were taken"
    parts = [part for part in operands(form) if part.predicate != "any_place"]
    heads = [_places(part, scope, number) for part in parts if not _is_modifier(part)]
    head = " and also ".join(heads) or _places(Form("any_place"), scope, number)
    modifiers = " and ".join(_modifier(part, scope) for part in parts if _is_modifier(part))
    return f"{head} {modifiers}".rstrip()


def _is_modifier(form: Form) -> bool:
    return form.predicate in _MODIFIERS or form.predicate.startswith("shown_")


def _modifier(form: Form, scope: "Scope") -> str:
    name, args = form.predicate, form.args
    more = "more" if "more" in name else "fewer"
    match name:
        case "located":
            return _zone(args[0], scope)
        case "where":
            return _places(form, scope, "many")
        case "not" if args[0].predicate == "shown_more_than" and args[0].args[0].value == 0:
            return f"with no {_pictures(args[0].args[1], scope)}"
        case "not" if _is_modifier(args[0]):
            return f"not {_modifier(args[0], scope)}"
        case "not":
            return f"other than {_places(args[0], scope, 'many')}"
        case "shown_more_than" | "shown_fewer_than":
            return f"with {more} than {args[0].value:,} {_pictures(args[1], scope)}"
        case "shown_more_than_place" | "shown_fewer_than_place":
            return f"with {more} {_pictures(args[0], scope)} than {_places(args[1], scope, 'one')}"
    return f"{_ADJECTIVES[name, form.value]} {_places(args[0], scope, 'many')}"


def _pictures(form: Form, scope: "Scope") -> str:
    """Some moments as a noun."""
    conditions = _conditions(form, scope)
    noun = next((each for each in conditions if each in ("photos", "videos", "panoramas")), "pictures")
    others = [each for each in conditions if each != noun]
    return f"{noun} ({', '.join(others)})" if others else noun


def _named_in(form: Form) -> list[Place]:
    """The places of a name or of a choice of names; none for any other form."""
    parts = list(operands(form, "or"))
    return [part.value.place for part in parts] if all(part.predicate == "place" for part in parts) else []


def _called(place: Place) -> str:
    """A town comes with its country and a stop with its kind, so that a wrong namesake shows."""
    if place.name and not NAMED_AFTER_PLACES.isdisjoint(place.kinds) and kind_at_end(place.name) != place.kind:
        return f"{place.name} ({place.kind})"
    country = place.address.rpartition(", ")[2] if place.source == "gazetteer" and place.address else None
    return f"{place.name}, {country}" if country and country != place.name else name_of(place)
