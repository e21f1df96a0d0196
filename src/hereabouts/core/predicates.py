"""The predicates that questions are made of, with their types: the contract between parser and search."""

from dataclasses import dataclass

from hereabouts.core.form import Form
from hereabouts.core.place import Place

MOMENTS = "moments"
PLACES = "places"
ZONE = "zone"
"""A graded stretch of ground, such as the left of a building."""
DISTANCE = "distance"
NUMBER = "number"
DATE = "date"
SAME = "same"
"""Moments or places, and the same wherever it stands in one signature."""


@dataclass(frozen=True, slots=True)
class Named:
    """The value of `place`: the place that a name was taken to mean, and the namesakes passed over."""

    place: Place
    others: tuple[Place, ...] = ()

    def __str__(self) -> str:
        return self.place.name or self.place.kind


FRAMED = ("in_front_of", "behind", "left_of", "right_of")
"""Relations whose value is a reference frame, or `None` for the usual one. Of `me`, they follow the heading."""

# name: (argument types, result type). A comment gives the value, where there is one.
SIGNATURES: dict[str, tuple[tuple[str, ...], str]] = {
    "media": ((), MOMENTS),  # None for every moment, "photo", "video" or "panorama"
    "looks_like": ((), MOMENTS),  # the words as written; captions and keywords count too
    "during": ((), MOMENTS),  # a `When` of the time grammar
    "with_person": ((), MOMENTS),  # a person's name, or its first words, as typed
    "tagged": ((), MOMENTS),  # words of a caption or keyword
    "in_folder": ((), MOMENTS),  # words of a folder's name
    "file_named": ((), MOMENTS),  # a file's name, or part of it
    "facing": ((), MOMENTS),  # the camera's heading in degrees
    "says": ((), MOMENTS),  # words that are said in a video
    "camera": ((), MOMENTS),  # one of `core.motion.CAMERA_MOVES`, or "moving" for any but "static"
    "then": ((MOMENTS, MOMENTS), MOMENTS),  # those of the first that one of the second soon follows; may nest
    "lacks": ((), MOMENTS),  # "time" or "position"
    "unknown_name": ((), MOMENTS),  # "with Anna", where the library knows no Anna
    "place": ((), PLACES),  # a `Named`
    "unknown_place": ((), PLACES),  # the words as written
    "kind": ((), PLACES),  # a kind of `geo.kinds`
    "any_place": ((), PLACES),  # "what"
    "here": ((), PLACES),  # "here", "this place": the asker's spot and what stands on it
    "me": ((), PLACES),  # the asker as an anchor
    "distance": ((), DISTANCE),  # metres
    "number": ((), NUMBER),  # an int
    **dict.fromkeys(FRAMED, ((PLACES,), ZONE)),
    "in": ((PLACES,), ZONE),
    "at": ((PLACES,), ZONE),  # in it or right by it
    "near": ((PLACES,), ZONE),  # a factor on the usual reach, or None for 1
    "beside": ((PLACES,), ZONE),
    "opposite": ((PLACES,), ZONE),
    "along": ((PLACES,), ZONE),
    "compass_of": ((PLACES,), ZONE),  # degrees: 0 for "north of"
    "compass_part": ((PLACES,), ZONE),  # degrees: 0 for "in the north of"
    "between": ((PLACES, PLACES), ZONE),
    "within": ((DISTANCE, PLACES), ZONE),
    "located": ((ZONE,), PLACES),  # the places in the zone, without its anchor
    "taken": ((ZONE,), MOMENTS),  # the camera stood in the zone
    "around": ((ZONE,), MOMENTS),  # taken in the zone, or showing a place in it
    "shows": ((PLACES,), MOMENTS),
    "and": ((SAME, SAME), SAME),  # two or more arguments
    "or": ((SAME, SAME), SAME),  # two or more arguments
    "not": ((SAME,), SAME),
    "nearest": ((PLACES, PLACES), PLACES),  # of the first, the one nearest to the second
    "farthest": ((PLACES, PLACES), PLACES),
    "greatest": ((PLACES,), PLACES),  # "height" or "area"
    "least": ((PLACES,), PLACES),  # "height" or "area"
    "greater_than": ((PLACES,), PLACES),  # "height", "area" or "distance" (from the asker)
    "less_than": ((PLACES,), PLACES),  # "height", "area" or "distance"
    "most": ((PLACES, MOMENTS), PLACES),  # the place that most of those moments show
    "fewest": ((PLACES, MOMENTS), PLACES),
    "shown_more_than": ((NUMBER, MOMENTS), PLACES),  # places shown by more than that many of the moments
    "shown_fewer_than": ((NUMBER, MOMENTS), PLACES),
    "shown_more_than_place": ((MOMENTS, PLACES), PLACES),  # "more photos than the library"
    "shown_fewer_than_place": ((MOMENTS, PLACES), PLACES),
    "where": ((MOMENTS,), PLACES),  # where those moments were taken
    "newest": ((MOMENTS,), MOMENTS),  # the same moments, newest first
    "oldest": ((MOMENTS,), MOMENTS),
    "count": ((SAME,), NUMBER),
    "how_far": ((PLACES,), DISTANCE),  # from the asker
    "last_time": ((MOMENTS,), DATE),
    "first_time": ((MOMENTS,), DATE),
}


def type_of(form: Form) -> str:
    """The type of a well-formed form."""
    result = SIGNATURES[form.predicate][1]
    return type_of(form.args[0]) if result == SAME else result
