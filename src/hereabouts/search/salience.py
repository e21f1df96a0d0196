"""How readily a person would name a place, when asked only "what is there?"."""

from hereabouts.core.form import Form
from hereabouts.core.place import Place
from hereabouts.core.predicates import FRAMED
from hereabouts.search.operator import Found, Kinds
from hereabouts.search.planner import operands

_NEVER = frozenset(("boundary", "address", "country", "region", "continent", "tunnel"))
_BACKGROUND = frozenset(
    ("street", "path", "railway line", "tram line", "settlement", "residential area", "platform", "plaque", "entrance")
)
"""Often named, but what one stands on or walks past rather than what one points at."""
_OUTHOUSES = frozenset(("shed", "garage", "canopy", "greenhouse"))
_NOTABLE = frozenset(
    (
        *("sight", "place of worship", "place to eat", "place to drink", "shop", "sports facility", "water", "park"),
        *("garden", "forest", "playground", "car park", "square", "bridge", "tower", "beach", "construction site"),
        *("public transport stop", "library", "school", "market", "cemetery"),
    )
)
"""Worth naming by their kind alone."""

# Each is a factor on a place's fit. Further apart, a named place wins from further away.
_TENANT = 0.9
"""A shop or office mapped as a point: the named building around it comes first."""
_UNNAMED_NOTABLE = 0.7
_NAMED_BACKGROUND = 0.6
_UNNAMED_BUILDING = 0.55

LARGE_M2 = 50_000.0
"""A campus or a park larger than this is surroundings rather than a thing that stands somewhere."""

_SIDES = (*FRAMED, "beside", "opposite", "between", "compass_of")
"""These ask for the next thing in a direction. "Near" and "in" ask for all that is there."""
_FEW = 5
_OF_THE_BEST = 0.65
"""On one side of a place, so many are listed at most, down to this share of the best one's score."""


def salience(place: Place) -> float:
    """From 1 for a named building to 0 for a bin or a tunnel, which are listed only for those who ask for them."""
    if place.source != "map":
        return 1.0
    kinds = place.kinds | {place.kind}
    if place.kind in _NEVER or place.height_m == 0:
        return 0.0
    if is_background(place):
        return _NAMED_BACKGROUND if place.name else 0.0
    if place.name:
        return 1.0 if place.outline else _TENANT
    if kinds & _NOTABLE:
        return _UNNAMED_NOTABLE
    return _UNNAMED_BUILDING if "building" in kinds and not kinds & _OUTHOUSES else 0.0


def is_background(place: Place) -> bool:
    """Whether a place is a street, a district or the like."""
    return (place.kind in _BACKGROUND or not place.kinds.isdisjoint(_BACKGROUND)) and "building" not in place.kinds


def shortlist(found: Found, question: Form, kinds: Kinds) -> Found:
    """What a person would list, of all that fits a question. Whoever names a kind gets all of it, the named first."""
    predicates = {form.predicate for form in operands(question)}
    if kinds and "located" in predicates:
        return {place: score if place.name else score * _UNNAMED_BUILDING for place, score in found.items()}
    if not predicates & {"any_place", "located"} or not predicates <= {"any_place", "located", "not"}:
        return found
    scores = {place: score * salience(place) for place, score in found.items()}
    if not any(form.predicate == "located" and form.args[0].predicate in _SIDES for form in operands(question)):
        return {place: score for place, score in scores.items() if salience(place) >= _TENANT} or scores
    # The stops on the two sides of a street share a name, and a person would say it once.
    by_name: dict[str, Place] = {}
    for place in sorted(scores, key=lambda place: (-scores[place], place.id)):
        by_name.setdefault(place.name or place.id, place)
    best = list(by_name.values())[:_FEW]
    return {place: scores[place] for place in best if scores[place] >= _OF_THE_BEST * scores[best[0]]}
