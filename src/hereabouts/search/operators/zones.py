"""A relation to some anchors, as ground on which moments and places are scored."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from hereabouts.core.context import Frame
from hereabouts.core.place import Place
from hereabouts.core.predicates import FRAMED
from hereabouts.geo.frames import FRAME_WORDS, MissingContextError, asker
from hereabouts.geo.measures import area_m2
from hereabouts.geo.plane import Flags, Floats, Rows, Scores, bearing_deg, distance_m, turn_deg
from hereabouts.geo.relations import Zone, zone
from hereabouts.search import remedies
from hereabouts.search.atlas import is_territory, positions
from hereabouts.search.operator import Cost, Operator, PlaceOperator, Source
from hereabouts.search.wording import name_of

INSIDE = ("in", "at", "along")
_AND_AROUND = ("near", "within")
_FROM_ITS_WALLS = (*FRAMED, "beside", "opposite")

_ANCHOR_REACH_M = 500.0
"""How far from a photo "a cafe" is looked for. It exceeds the reach of every relation to an ordinary place."""
_PART_DEG, _SIDE_DEG = 70.0, 45.0
"""How far off the bearing from its middle "in the north of" a country may lie, and "north of" it."""
_BEYOND_M = {"region": 500_000.0, "country": 1_500_000.0, "continent": 6_000_000.0}
"""How far from its middle something is still called north of it."""
_HOST_M2 = 5000.0
"""A shop in a building up to this size has the building's sides. In a mall, its neighbours are other shops."""


class Ground(Operator):
    """Any predicate of type zone."""

    @cached_property
    def anchors(self) -> PlaceOperator:
        """The places that the relation is about; for `between`, its first argument."""
        return self.scope.places(self.form.args[self.form.predicate == "within"])

    @property
    def bounded(self) -> bool:
        """Whether its anchors are few enough to be listed, unlike "a cafe"."""
        return self.anchors.expected < PlaceOperator.UNBOUNDED

    @property
    def cost(self) -> Cost:
        return Cost(300 if self.bounded else 20_000, 0.02)

    @cached_property
    def zone(self) -> Zone:
        """The zone round all its anchors. Of a region or country, it knows only the middle."""
        return self._zone_of(self.anchors_in(self.scope.atlas.anywhere))

    @property
    def frame_words(self) -> str | None:
        """The reference frame in words, if one was needed and it is known which."""
        if self.bounded and not self.blocked:
            return self.zone.frame_words
        frame: Frame | None = self.scope.context.frame or self.form.value
        return FRAME_WORDS[frame] if frame and self.anchors.form.predicate not in ("me", "here") else None

    def lacks(self) -> str | None:
        if any(part.blocked for part in self.parts):
            turns = self.form.predicate in FRAMED and self.anchors.form.predicate in ("me", "here")
            return remedies.NO_HEADING if turns and self.scope.context.heading_deg is None else None
        try:
            if self.bounded:
                _ = self.zone
            elif self.form.predicate in FRAMED:
                self._zone_of(list(self.anchors.gather(self._sample)))
        except MissingContextError as error:
            return remedies.for_context(error)
        return None

    def anchors_in(self, source: Source) -> list[Place]:
        """The anchors that matter, when a source offers the places that do."""
        if self.anchors.form.predicate == "here" and self.form.predicate not in INSIDE:
            return [asker(self.scope.context)]
        return list(self.anchors.found_in(source))

    def score_rows(self, rows: Rows) -> Scores:
        """Scores (n,) of where moments were taken."""
        lat, lon = self.scope.snapshot.lat[rows], self.scope.snapshot.lon[rows]
        holds_rows = self.scope.atlas.holds_rows
        return self._score(lat, lon, lambda zone: zone.score_points(lat, lon), lambda area: holds_rows(area, rows))

    def score_places(self, places: Sequence[Place]) -> Scores:
        """Scores (n,) of places."""
        holds_places = self.scope.atlas.holds_places
        return self._score(
            *positions(places), lambda zone: zone.score_places(places), lambda area: holds_places(area, places)
        )

    def remarks(self, hits: Rows) -> Iterator[str]:
        if self.bounded and not self.blocked and self.form.predicate not in INSIDE:
            for area in filter(is_territory, self.anchors.found):
                yield f"Directions and distances are measured from the middle of {name_of(area)}, not from its border."

    def _score(
        self, lat: Floats, lon: Floats, by_zone: Callable[[Zone], Scores], inside: Callable[[Place], Flags]
    ) -> Scores:
        relation = self.form.predicate
        reach_m = max(_ANCHOR_REACH_M, self.form.args[0].value if relation == "within" else 0)
        anchors = self.anchors_in(self.scope.atlas.round_points(lat, lon, reach_m))
        areas = [each for each in anchors if is_territory(each) or (each.source == "gazetteer" and relation == "in")]
        if self.bounded and not areas:
            return by_zone(self.zone)
        try:
            scores = by_zone(self._zone_of([anchor for anchor in anchors if anchor not in areas]))
        except MissingContextError:  # None of the anchors nearby has the entrance that the frame needs.
            scores = np.zeros(len(lat), np.float32)
        for area in areas:
            within = inside(area)
            if relation in INSIDE:
                scores = np.maximum(scores, within)
            elif relation in ("compass_part", "compass_of"):
                scores = np.maximum(scores, self._towards(area, lat, lon, within))
            else:
                scores = np.maximum(scores, np.where(within, relation in _AND_AROUND, by_zone(self._zone_of([area]))))
        return scores

    def _towards(self, area: Place, lat: Floats, lon: Floats, within: Flags) -> Flags:
        """Which positions lie to one side of a region's or country's middle: in it, or else beyond its border."""
        off_deg = np.abs(turn_deg(self.form.value, bearing_deg(area.lat, area.lon, lat, lon)))
        if self.form.predicate == "compass_part":
            return within & (off_deg <= _PART_DEG)
        return ~within & (off_deg <= _SIDE_DEG) & (distance_m(area.lat, area.lon, lat, lon) <= _BEYOND_M[area.kind])

    def _zone_of(self, anchors: Sequence[Place]) -> Zone:
        relation, args = self.form.predicate, self.form.args
        if relation in _FROM_ITS_WALLS:
            anchors = [self._host_of(anchor) for anchor in anchors]
        value = args[0].value if relation == "within" else self.form.value
        others = list(self.scope.places(args[1]).found) if relation == "between" else []
        return zone(relation, anchors, self.scope.context, value, others=others, around=self.scope.maps.around)

    def _host_of(self, anchor: Place) -> Place:
        building = None if anchor.outline else self.scope.maps.building_of(anchor)
        return building if building and area_m2(building) <= _HOST_M2 else anchor

    def _sample(self, kinds: tuple[str, ...]) -> list[Place]:
        """A few anchors: enough to learn that the frame needs a position or a heading."""
        return self.scope.atlas.nearest(self.scope.atlas.focus or (0, 0), kinds, 20)[0]
