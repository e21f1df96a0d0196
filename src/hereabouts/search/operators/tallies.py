"""Places picked or compared by the moments that show them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from hereabouts.core.form import Form
from hereabouts.core.place import Place
from hereabouts.geo.measures import area_m2, distances_to_points_m
from hereabouts.geo.plane import Rows
from hereabouts.geo.shapes import circle_round
from hereabouts.search.atlas import AREA_KINDS
from hereabouts.search.operator import Cost, Found, Kinds, Operator, PlaceOperator, Source
from hereabouts.search.operators.measures import Pick, winners
from hereabouts.search.operators.position import VIEW_M
from hereabouts.search.salience import is_background
from hereabouts.search.sightings import is_ground

_AT_M = 25.0
"""A picture taken this near a place was taken at it."""
_SPOT_M2 = 1e6
"""A named area larger than this says no more of where a picture was taken than its town does."""


class MostShown(Pick):
    """The place that the most, or the fewest, of some moments show."""

    def choose(self) -> Found:
        rows = _rows_of(self.form.args[1], self)
        if self.form.predicate == "fewest":
            return winners(_tally(self.candidates.found, rows, self), greatest=False)
        places = self.candidates.found_in(self.scope.atlas.round_rows(rows, VIEW_M))
        places = places if self.kinds else {place: 1 for place in places if not is_background(place)}
        return winners(+_tally(places, rows, self), greatest=True) if places or self.kinds else self._top_town(rows)

    def _top_town(self, rows: Rows) -> Found:
        """Without a map, "which place" is a town."""
        towns = self.scope.atlas.visited("town", rows)
        return winners({town: towns[town] for town in self.candidates.keep(list(towns))}, greatest=True)


class ShownOften(PlaceOperator):
    """Shown by more, or fewer, of some moments than a number or than another place is."""

    @property
    def cost(self) -> Cost:
        return Cost(super().cost.fixed_us, 5000)

    @cached_property
    def _rows(self) -> Rows:
        return _rows_of(counted_moments(self.form), self)

    def judge(self, places: Sequence[Place]) -> Found:
        if self.form.args[0].predicate == "number":
            bars = [self.form.args[0].value]
        else:
            bars = list(_tally(self.scope.places(self.form.args[1]).found, self._rows, self).values())
        tally = _tally(places, self._rows, self) if bars else Counter()
        if "more" in self.form.predicate:
            return {place: count / max(tally.values()) for place, count in tally.items() if count > max(bars)}
        return {place: 1.0 for place, count in tally.items() if count < min(bars)}


class Where(PlaceOperator):
    """Where some moments were taken: at named places if they lie in one town and the map has any, else in towns."""

    @property
    def cost(self) -> Cost:
        return Cost(super().cost.fixed_us, 500)

    @property
    def expected(self) -> float:
        return 10

    @cached_property
    def _rows(self) -> Rows:
        return _rows_of(self.form.args[0], self)

    def find(self, source: Source, kinds: Kinds) -> Found:
        atlas = self.scope.atlas
        nearby = atlas.round_rows(self._rows, _AT_M)
        if kinds:
            areas = sum((atlas.visited(kind, self._rows) for kind in kinds if kind in AREA_KINDS), Counter[Place]())
            others = tuple(kind for kind in kinds if kind not in AREA_KINDS)
            return _shares(areas + self._taken_at(nearby(others) if others else []))
        towns = atlas.visited("town", self._rows)
        named = [place for place in nearby(()) if place.name] if len(towns) < 2 else []
        spots = self._taken_at(place for place in named if not is_background(place) and area_m2(place) < _SPOT_M2)
        return _shares(spots or towns)

    def judge(self, places: Sequence[Place]) -> Found:
        return _shares(self._taken_at(places))

    def _taken_at(self, places: Iterable[Place]) -> Counter[Place]:
        lat, lon = self.scope.snapshot.lat[self._rows], self.scope.snapshot.lon[self._rows]
        tally: Counter[Place] = Counter()
        for place in places:
            if is_ground(place):
                tally += _tally([place], self._rows, self)
            else:
                close = circle_round(place, _AT_M).rows(lat, lon)
                tally[place] = int(np.count_nonzero(distances_to_points_m(place, lat[close], lon[close]) <= _AT_M))
        return +tally


def counted_moments(form: Form) -> Form:
    """The argument of type moments of any predicate in this module."""
    return form.args[form.predicate in ("most", "fewest", "shown_more_than", "shown_fewer_than")]


def _rows_of(moments: Form, operator: Operator) -> Rows:
    return operator.scope.moments(moments).select(operator.scope.everything).rows


def _tally(places: Iterable[Place], rows: Rows, operator: Operator) -> Counter[Place]:
    views = operator.scope.sightings.of(places, rows, operator.scope.atlas)
    return Counter({place: len(seen.rows) for place, seen in views.items()})


def _shares(tally: Counter[Place]) -> Found:
    most = max(tally.values(), default=1)
    return {place: count / most for place, count in tally.items()}
