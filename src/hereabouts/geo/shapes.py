"""Places laid out in a plane, so that relations treat points, towns, streets and buildings alike."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from hereabouts.core.place import Place
from hereabouts.geo.kinds import blocks_sight
from hereabouts.geo.plane import Circle, Flags, Floats, Plane, Rows, direction, heading_of, lengths

if TYPE_CHECKING:
    from hereabouts.geo.outlines import Outline, Outlines

Shape: TypeAlias = "Disc | Outline"


class Disc:
    """A place without an outline: a point, or a town with its radius."""

    is_line = False

    def __init__(self, place: Place, plane: Plane) -> None:
        self.centre = plane.xy(place.lat, place.lon)
        self.vertices = self.centre[None]
        self.radius_m = self.size_m = place.radius_m

    def covers(self, xy: Floats) -> Flags:
        """Which of the points (n, 2) lie in it."""
        return lengths(xy - self.centre) < self.radius_m

    def offsets(self, xy: Floats) -> Floats:
        """The shortest vectors (n, 2) from it to the points (n, 2): zero inside."""
        spokes = xy - self.centre
        return np.asarray(spokes * np.maximum(1 - self.radius_m / np.maximum(lengths(spokes), 1e-9), 0)[:, None])

    def outward(self, door: Floats) -> Floats:
        """The direction (2,) in which one leaves by a door (2,)."""
        return direction(float(heading_of(door - self.centre)))


def shape_of(place: Place, plane: Plane) -> Shape:
    """One place in a plane. Its `size_m` is the radius of a disc of the same area."""
    if place.outline is None:
        return Disc(place, plane)
    from hereabouts.geo.outlines import Outline

    return Outline(place, plane)


def circle_round(place: Place, margin_m: float = 0) -> Circle:
    """A circle that holds a place and everything within a margin of it."""
    if place.outline is None:
        return Circle(place.lat, place.lon, place.radius_m + margin_m)
    from hereabouts.geo.outlines import parsed

    return Circle(place.lat, place.lon, parsed([place])[0].extent_m + margin_m)


def is_building(place: Place) -> bool:
    """Whether a place has walls that block the view. One that is underground has no height."""
    return place.outline is not None and place.height_m != 0 and blocks_sight((place.kind, *place.kinds))


class Layout:
    """Many places in one plane, as arrays (n,) in their order."""

    def __init__(self, places: Sequence[Place], plane: Plane) -> None:
        self.places = places
        self.centres = plane.xy([place.lat for place in places], [place.lon for place in places])
        self._radii_m = np.array([place.radius_m if place.outline is None else 0 for place in places], float)
        self.sizes_m = self._radii_m.copy()
        self.is_line = np.zeros(len(places), bool)
        self._outlined = np.flatnonzero([place.outline is not None for place in places])
        self._outlines: Outlines | None = None
        if len(self._outlined):
            from hereabouts.geo import outlines

            self._outlines = outlines.Outlines([places[row] for row in self._outlined.tolist()], plane)
            self.centres[self._outlined] = self._outlines.centres
            self.sizes_m[self._outlined] = self._outlines.sizes_m
            self.is_line[self._outlined] = self._outlines.sizes_m == 0

    def gaps_m(self, shape: Shape) -> Floats:
        """The distances to a shape, outline to outline."""
        gaps_m = lengths(shape.offsets(self.centres)) - self._radii_m
        if self._outlines:
            core = shape.centre if isinstance(shape, Disc) else shape
            gaps_m[self._outlined] = self._outlines.gaps_m(core) - shape.radius_m
        return np.asarray(np.maximum(gaps_m, 0))

    def nearest(self, point: Floats) -> Floats:
        """The points (n, 2) of each place that are nearest to a point (2,). A town is taken at its centre."""
        nearest = self.centres.copy()
        if self._outlines:
            nearest[self._outlined] = self._outlines.nearest(point)
        return nearest

    def containing(self, shape: Shape) -> Flags:
        """Which places a shape lies in: they cover its middle and are larger."""
        covering = lengths(self.centres - shape.centre) < self._radii_m
        if self._outlines:
            covering[self._outlined] = self._outlines.covering(shape.centre)
        return covering & (self.sizes_m > shape.size_m)

    def inside(self, shape: Shape) -> Flags:
        """Which places lie in a shape: it covers their middles, and they are no larger."""
        return shape.covers(self.centres) & (self.sizes_m <= shape.size_m * 1.001)

    def vertices(self) -> tuple[Floats, Rows]:
        """The centres and vertices (m, 2) of all, and their owners (m,)."""
        rows = np.arange(len(self.places))
        if not self._outlines:
            return self.centres, rows
        xy, owners = self._outlines.vertices()
        return np.concatenate([self.centres, xy]), np.concatenate([rows, self._outlined[owners]])
