"""Moments by where they were taken and by what their view reaches."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from hereabouts.core.form import Form, node
from hereabouts.core.place import Place
from hereabouts.geo.frames import ASKER_ID
from hereabouts.geo.measures import area_m2, distance_words, distances_to_points_m
from hereabouts.geo.plane import Flags, Rows
from hereabouts.geo.relations import HOLDS
from hereabouts.search.atlas import is_territory
from hereabouts.search.operator import Cost, Found, Matches, MomentOperator, is_among
from hereabouts.search.operators.zones import INSIDE, Ground
from hereabouts.search.planner import operands
from hereabouts.search.salience import LARGE_M2, is_background, salience
from hereabouts.search.sightings import is_aimed, is_ground
from hereabouts.search.wording import counted, name_of, preposition_for

if TYPE_CHECKING:
    from hereabouts.search.scope import Scope

_UNGRADED = (*INSIDE, "within", "compass_part")
"""One is in these zones or not, so their moments stay in the order of time."""
VIEW_M = 300.0
"""How far from a photo "a church" is looked for. More finds distant towers, and reads more of the map."""
_STANDING_THERE = 0.5
"""A factor for a picture merely taken in a zone, so that clear views of what stands in it come first."""
_SPRAWLING = 0.5
"""A factor for a campus among other places: every picture on it shows it, so views of the others come first."""
_LIKELY = 0.5
_REASONS = 2


class _Positioned(MomentOperator):
    def can_judge(self, rows: Rows) -> Flags:
        return ~np.isnan(self.scope.snapshot.lat[rows])

    def _distance_m(self, place: Place, row: int) -> float:
        snapshot = self.scope.snapshot
        return float(distances_to_points_m(place, snapshot.lat[[row]], snapshot.lon[[row]])[0])


class Taken(_Positioned):
    """The camera stood in a zone."""

    @cached_property
    def _ground(self) -> Ground:
        return self.scope.ground(self.form.args[0])

    def judge(self, rows: Rows) -> Matches:
        matches = Matches(rows, self._ground.score_rows(rows))
        matches = matches.only(matches.scores >= HOLDS)
        anchors = self._ground.anchors.found if self._ground.bounded else {}
        towns = anchors and all(anchor.source == "gazetteer" for anchor in anchors)
        return Matches.plain(matches.rows) if towns or self._ground.form.predicate in _UNGRADED else matches

    def why(self, row: int) -> list[str]:
        ground = self._ground
        anchors = ground.anchors_in(self.scope.atlas.round_rows(np.array([row]), VIEW_M))
        gaps_m = {anchor: self._distance_m(anchor, row) for anchor in anchors if not is_territory(anchor)}
        closest = min(gaps_m, key=gaps_m.__getitem__, default=None)
        reason = f"taken {self.scope.describe(ground.form)}"
        if closest is None or gaps_m[closest] < 1:
            return [reason]
        gap = distance_words(gaps_m[closest])
        named_once = ground.bounded and len(anchors) == 1
        return [f"{reason} ({gap} away)" if named_once else f"taken {gap} from {name_of(closest)}"]


class Shows(_Positioned):
    """The view reaches a place, or the picture was taken in a place that is too large or too vague to be looked at."""

    def __init__(self, form: Form, scope: "Scope") -> None:
        super().__init__(form, scope)
        self._places = scope.places(form.args[0])
        # What it has found so far of each place: the chance of seeing it, times a weight for how well the place fits.
        self._views: dict[Place, Matches] = {}
        self._weights: dict[Place, float] = {}

    @property
    def cost(self) -> Cost:
        return Cost(self._places.cost.fixed_us + 5000 * min(self._places.expected, 100), 0.05)

    def judge(self, rows: Rows) -> Matches:
        return self.views_of(self._places.found_in(self.scope.atlas.round_rows(rows, VIEW_M)), rows)

    def views_of(self, found: Found, rows: Rows) -> Matches:
        """Those of some rows that show any of some places."""
        if len(found) > 1:
            found = {place: fit * (_SPRAWLING if area_m2(place) > LARGE_M2 else 1) for place, fit in found.items()}
        best = max(found.values(), default=1)
        self._weights.update({place: (fit / best) ** 2 for place, fit in found.items()})
        views = {
            place: Matches(seen.rows, seen.scores * np.float32(self._weights[place]))
            for place, seen in self.scope.sightings.of(found, rows, self.scope.atlas).items()
            if len(seen.rows)
        }
        for place, seen in views.items():
            self._views[place] = Matches.union([self._views[place], seen]) if place in self._views else seen
        return Matches.union(list(views.values()))

    def why(self, row: int) -> list[str]:
        scores = {place: seen.among(np.array([row])).scores for place, seen in self._views.items()}
        shown = sorted((place for place in scores if len(scores[place])), key=lambda place: -scores[place][0])
        return [self._how(place, row) for place in shown[:_REASONS]]

    def asked_about(self, hits: Rows) -> Found:
        """Of "a cafe", those that the hits show. Of a name or a superlative, the place, even if nothing shows it."""
        choices = [self.scope.places(form) for form in operands(self._places.form, "or")]
        return self._places.found if all(choice.expected == 1 for choice in choices) else self.shown_by(hits)

    def shown_by(self, hits: Rows) -> Found:
        """The places that some hits show, each with its clearest view."""
        views = {place: seen.among(hits) for place, seen in self._views.items()}
        return {place: float(seen.scores.max()) for place, seen in views.items() if len(seen.rows)}

    def remarks(self, hits: Rows) -> Iterator[str]:
        viewed = Matches.union([seen for place, seen in self._views.items() if not is_ground(place)]).rows
        if blind := np.count_nonzero(~is_aimed(self.scope.snapshot, hits[is_among(hits, viewed)])):
            verbs = "has no heading and was" if blind == 1 else "have no heading and were"
            yield f"{counted(int(blind), 'photo')} nearby {verbs} judged by distance."

    def _how(self, place: Place, row: int) -> str:
        name = name_of(place)
        if place.id == ASKER_ID:
            return "taken here"
        if is_ground(place):
            return f"taken {preposition_for(place)} {name}"
        gap_m = self._distance_m(place, row)
        if gap_m < 1:
            return f"taken at {name}"
        if not is_aimed(self.scope.snapshot, np.array([row]))[0]:
            return f"taken {distance_words(gap_m)} from {name}, heading unknown"
        chance = self._views[place].among(np.array([row])).scores[0] / self._weights[place]
        return f"{'faces' if chance >= _LIKELY else 'may show'} {name} from {distance_words(gap_m)}"


class Around(_Positioned):
    """Taken in a zone, or showing a place that stands in it."""

    @cached_property
    def _taken(self) -> MomentOperator:
        return self.scope.moments(node("taken", *self.form.args))

    @cached_property
    def _shows(self) -> Shows:
        return Shows(node("shows", node("located", *self.form.args)), self.scope)

    @property
    def cost(self) -> Cost:
        return self._shows.cost

    def judge(self, rows: Rows) -> Matches:
        taken, scope = self._taken.select(rows), self.scope
        ground = scope.ground(self.form.args[0])
        # A town holds too much to look at from outside, and a street is in view from everywhere along it.
        if not scope.maps.loaded or not ground.bounded or any(map(is_wide, ground.anchors.found)):
            return taken
        found = scope.places(self._shows.form.args[0]).found
        standing = {place: score * salience(place) for place, score in found.items() if not is_background(place)}
        views = self._shows.views_of(standing, rows)
        if not len(views.rows):
            return taken
        return Matches.union([Matches(taken.rows, taken.scores * _STANDING_THERE), views])

    def why(self, row: int) -> list[str]:
        return self._shows.why(row) + (self._taken.why(row) if self._taken.selected(row) else [])

    def asked_about(self, hits: Rows) -> Found:
        return self._shows.shown_by(hits)

    def remarks(self, hits: Rows) -> Iterator[str]:
        return self._shows.remarks(hits)


def is_wide(place: Place) -> bool:
    """Whether a place is a town or larger."""
    return place.source != "own" and is_ground(place)
