"""Reference frames: which way "in front of" and "left of" a place point."""

from typing import Literal

from hereabouts.core.context import Context, Frame, LatLon
from hereabouts.core.errors import HereaboutsError
from hereabouts.core.place import Place
from hereabouts.geo.plane import Floats, Plane, heading_of, lengths
from hereabouts.geo.shapes import Shape

ASKER_ID = "asker"

FRAME_WORDS: dict[Frame, str] = {
    "facing": "as you face it",
    "heading": "going by your heading",
    "intrinsic": "as seen facing its entrance",
    "canonical": "taking north as the front",
}

SIGHT_M = 300.0
"""An asker this near a place is taken to be looking at it. More would turn "left" by a viewpoint across town."""
_SIGHT_HEIGHTS = 10.0
"""A tall place stays in sight for this many times its height."""
_ON_TOP_M = 1.0
"""Nearer than this to a point, the asker faces no side of it."""

# Degrees clockwise from the way the viewer looks. A front is either met, like a face, or followed, like a car's.
_MET = {"in_front_of": 180, "behind": 0, "left_of": -90, "right_of": 90}
_FOLLOWED = _MET | {"in_front_of": 0, "behind": 180}


class MissingContextError(HereaboutsError):
    """A relation lacks something that it needs. The message is fit to be a note in the answer."""

    def __init__(self, needs: Literal["position", "heading", "entrance"], message: str) -> None:
        super().__init__(message)
        self.needs = needs


def asker(context: Context) -> Place:
    """The asker as an anchor."""
    return Place(ASKER_ID, "you", "spot", *_position(context), source="own")


def asker_offset(shape: Shape, plane: Plane, context: Context) -> Floats:
    """The shortest vector (2,) from a shape to the asker."""
    return shape.offsets(plane.xy(*_position(context))[None]).reshape(2)


def usual_frame(place: Place, shape: Shape, plane: Plane, context: Context) -> Frame:
    """`facing` within sight of a place and outside it, else `intrinsic` if it has an entrance, else `canonical`."""
    if context.at is not None and not _is_at(shape, plane, context):
        sight_m = max(SIGHT_M, _SIGHT_HEIGHTS * (place.height_m or 0))
        if lengths(asker_offset(shape, plane, context)) <= sight_m:
            return "facing"
    return "intrinsic" if place.entrances else "canonical"


def side_deg(relation: str, frame: Frame, place: Place, shape: Shape, plane: Plane, context: Context) -> float:
    """The heading, in the plane, of the side of a place that a relation names in a frame."""
    match frame:
        case "facing":
            return _gaze_deg(place, shape, plane, context) + _MET[relation]
        case "heading":
            return _heading_deg(plane, context) + _FOLLOWED[relation]
        case "intrinsic":
            return entrance_deg(place, shape, plane) + 180 + _MET[relation]
        case "canonical":
            return _FOLLOWED[relation]


def entrance_deg(place: Place, shape: Shape, plane: Plane) -> float:
    """The heading on which one walks out of a place's main entrance."""
    if not place.entrances:
        raise MissingContextError(
            "entrance", f"The map shows no entrance of {_called(place)}, so it has no front: choose another frame."
        )
    return float(heading_of(shape.outward(plane.xy(*place.entrances[0]))))


def _gaze_deg(place: Place, shape: Shape, plane: Plane, context: Context) -> float:
    if _is_at(shape, plane, context):
        raise MissingContextError(
            "position", f"You are at {_called(place)}, not facing it: give a position outside it, or another frame."
        )
    # One looks at the middle of a building, but straight across at a street.
    if shape.is_line:
        return float(heading_of(-asker_offset(shape, plane, context)))
    return float(heading_of(shape.centre - plane.xy(*_position(context))))


def _heading_deg(plane: Plane, context: Context) -> float:
    if context.heading_deg is None:
        raise MissingContextError("heading", "This question needs to know which way you face: give your heading.")
    if context.at is None:
        return context.heading_deg
    # Near a pole, north at the asker is not north at the place. From afar, the heading is just a compass direction.
    nearby = lengths(plane.xy(*context.at)) < 10 * SIGHT_M
    return float(plane.heading_deg(*context.at, context.heading_deg)) if nearby else context.heading_deg


def _is_at(shape: Shape, plane: Plane, context: Context) -> bool:
    return bool(lengths(asker_offset(shape, plane, context)) < (1e-6 if shape.size_m else _ON_TOP_M))


def _position(context: Context) -> LatLon:
    if context.at is None:
        raise MissingContextError("position", "This question needs to know where you are: give your position.")
    return context.at


def _called(place: Place) -> str:
    return place.name or f"the {place.kind}"
