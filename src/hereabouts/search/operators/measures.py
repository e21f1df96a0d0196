"""Places picked or compared by distance, height and area. A superlative keeps its ties."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from hereabouts.core.form import leaf
from hereabouts.core.place import Place
from hereabouts.geo.frames import asker
from hereabouts.geo.measures import area_m2, distances_m
from hereabouts.geo.plane import Rows
from hereabouts.geo.shapes import circle_round
from hereabouts.search.atlas import MOST_PLACES
from hereabouts.search.operator import Cost, Found, Kinds, ListedPlaces, Operator, PlaceOperator
from hereabouts.search.salience import is_background
from hereabouts.search.wording import counted, name_of

_TIE = 1e-3
"""Measures that differ by less than this share are equal: outlines drawn alike differ in the last digits."""
_TIE_M = 0.1
"""Likewise for distances. A share would tie a whole town's hotels for someone abroad."""
_FIRST_READ, _GROWTH = 8, 8
"""How many places the search for the nearest reads at first, and how fast that grows while none qualifies."""


def winners(measures: Mapping[Place, float], *, greatest: bool) -> Found:
    """The places with the greatest or the least measure."""
    best = (max if greatest else min)(measures.values(), default=0)
    return {place: 1.0 for place, measure in measures.items() if math.isclose(measure, best, rel_tol=_TIE)}


def _by_distance(gaps_m: Mapping[Place, float], *, greatest: bool) -> Found:
    best_m = (max if greatest else min)(gaps_m.values(), default=0)
    return {place: 1.0 for place, gap_m in gaps_m.items() if abs(gap_m - best_m) <= _TIE_M}


class Pick(ListedPlaces):
    """Some of the places of its first argument."""

    @cached_property
    def candidates(self) -> PlaceOperator:
        """What it picks from."""
        return self.scope.places(self.form.args[0])

    @property
    def kinds(self) -> Kinds:
        return self.candidates.kinds


class Farthest(Pick):
    """The place that is farthest from the anchors."""

    @cached_property
    def _anchors(self) -> list[Place]:
        anchors = self.form.args[1]
        return list(self.scope.places(leaf("me") if anchors.predicate == "here" else anchors).found)

    def choose(self) -> Found:
        return _by_distance(self._gaps_m(self.candidates.found), greatest=True)

    def _gaps_m(self, found: Found) -> dict[Place, float]:
        places = [place for place in found if place not in self._anchors]
        if not places or not self._anchors:
            return {}
        gaps_m = np.min([distances_m(anchor, places) for anchor in self._anchors], axis=0)
        return dict(zip(places, gaps_m.tolist(), strict=True))


class Nearest(Farthest):
    """The place that is nearest to the anchors. It reads the map outwards, and stops once nothing can be nearer."""

    def choose(self) -> Found:
        if self.candidates.expected < self.UNBOUNDED or len(self._anchors) != 1:
            return _by_distance(self._gaps_m(self.candidates.found), greatest=False)
        count = _FIRST_READ
        while True:
            gaps_m, read_to_m = self._read(self._anchors[0], count)
            if min(gaps_m.values(), default=math.inf) < read_to_m or read_to_m == math.inf:
                return _by_distance(gaps_m, greatest=False)
            if count >= MOST_PLACES:
                self.scope.atlas.cut_short.update(self.kinds or (None,))
                return _by_distance(gaps_m, greatest=False)
            count = min(count * _GROWTH, MOST_PLACES)

    def _read(self, anchor: Place, count: int) -> tuple[dict[Place, float], float]:
        """The candidates among the nearest places, and the gap from the anchor up to which none was missed."""
        horizon: list[Place] = []

        def source(kinds: Kinds) -> Sequence[Place]:
            places, farthest = self.scope.atlas.nearest((anchor.lat, anchor.lon), kinds, count)
            horizon.extend(farthest)
            return places if kinds else [place for place in places if not is_background(place)]

        gaps_m = self._gaps_m(self.candidates.gather(source))
        if not horizon:
            return gaps_m, math.inf
        middle = Place("middle", None, "spot", anchor.lat, anchor.lon)
        return gaps_m, float(distances_m(middle, horizon).min()) - circle_round(anchor).radius_m


class Extreme(Pick):
    """The tallest, lowest, largest or smallest."""

    def choose(self) -> Found:
        return winners(_measured(list(self.candidates.found), self), greatest=self.form.predicate == "greatest")

    def remarks(self, hits: Rows) -> Iterator[str]:
        places = [] if self.blocked else list(self.candidates.found)
        if unknown := len(places) - len(_measured(places, self)):
            yield f"The map gives no {self.form.value} for {unknown:,} of the {counted(len(places), 'place')} compared."


class Compared(PlaceOperator):
    """Taller, larger or farther than every place of its argument, or the reverse."""

    cost = Cost(100, 20)

    @cached_property
    def _bars(self) -> dict[Place, float]:
        return _measured(list(self.scope.places(self.form.args[0]).found), self)

    def lacks(self) -> str | None:
        if self.form.value == "distance" and (gap := self.scope.places(leaf("me")).gap):
            return gap
        if self.parts[0].blocked or self._bars:
            return None
        others = self.scope.places(self.form.args[0]).found
        name = name_of(next(iter(others))) if others else self.scope.describe(self.form.args[0])
        return f"The map gives no {self.form.value} for {name}, so nothing can be compared with it."

    def judge(self, places: Sequence[Place]) -> Found:
        measures = _measured(places, self).items()
        if self.form.predicate == "greater_than":
            bar = max(self._bars.values()) * (1 + _TIE)
            return {place: 1.0 for place, measure in measures if measure > bar}
        bar = min(self._bars.values()) * (1 - _TIE)
        return {place: 1.0 for place, measure in measures if measure < bar}

    def can_judge(self, places: Sequence[Place]) -> Sequence[Place]:
        return list(_measured(places, self))


def _measured(places: Sequence[Place], operator: Operator) -> dict[Place, float]:
    """The measure that an operator's value names, for each place where it is known."""
    if operator.form.value == "distance":
        gaps_m = distances_m(asker(operator.scope.context), places).tolist() if places else []
        return dict(zip(places, gaps_m, strict=True))
    measures = {place: place.height_m if operator.form.value == "height" else area_m2(place) for place in places}
    return {place: measure for place, measure in measures.items() if measure}
