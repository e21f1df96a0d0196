"""The operator of each predicate. A new capability is a new operator, a line here and a line in `reading.py`."""

from hereabouts.core.form import Form
from hereabouts.core.predicates import MOMENTS, SIGNATURES, ZONE
from hereabouts.search.forms import type_of
from hereabouts.search.operator import Operator
from hereabouts.search.operators import (
    content,
    examples,
    facts,
    logic,
    measures,
    places,
    position,
    refined,
    tallies,
    video,
    zones,
)

_OPERATORS: dict[str, type[Operator]] = {
    "media": facts.Media,
    "lacks": facts.Lacks,
    "during": facts.During,
    "facing": facts.Facing,
    "unknown_name": facts.UnknownName,
    **dict.fromkeys(facts.WORD_FIELDS, facts.Words),
    "newest": facts.Sorted,
    "oldest": facts.Sorted,
    "looks_like": content.LooksLike,
    "says": video.Says,
    "camera": video.Camera,
    "then": video.Then,
    "resembles": examples.Resembles,
    "refined": refined.Refined,
    "loosely": refined.Loosely,
    "taken": position.Taken,
    "shows": position.Shows,
    "around": position.Around,
    **{name: zones.Ground for name, (_, result) in SIGNATURES.items() if result == ZONE},
    "place": places.NamedPlace,
    "these": places.These,
    "unknown_place": places.UnknownPlace,
    "kind": places.OfKind,
    "any_place": places.AnyPlace,
    "me": places.Me,
    "here": places.Here,
    "located": places.Located,
    "nearest": measures.Nearest,
    "farthest": measures.Farthest,
    **dict.fromkeys(("greatest", "least"), measures.Extreme),
    **dict.fromkeys(("greater_than", "less_than"), measures.Compared),
    **dict.fromkeys(("most", "fewest"), tallies.MostShown),
    **dict.fromkeys(("shown_more_than", "shown_fewer_than"), tallies.ShownOften),
    **dict.fromkeys(("shown_more_than_place", "shown_fewer_than_place"), tallies.ShownOften),
    "where": tallies.Where,
    "distance": Operator,
    "number": Operator,
}
_OVER_MOMENTS: dict[str, type[Operator]] = {"and": logic.AllMoments, "or": logic.AnyMoments, "not": logic.NotMoments}
_OVER_PLACES: dict[str, type[Operator]] = {"and": logic.AllPlaces, "or": logic.AnyPlaces, "not": logic.NotPlaces}


def operator_for(form: Form) -> type[Operator]:
    """The class that evaluates a form's own predicate."""
    if form.predicate in _OPERATORS:
        return _OPERATORS[form.predicate]
    return (_OVER_MOMENTS if type_of(form) == MOMENTS else _OVER_PLACES)[form.predicate]
