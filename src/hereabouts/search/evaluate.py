"""What a form stands for: its places, its moments and its value, each worked out only when it is read."""

from datetime import datetime
from functools import cached_property

import numpy as np

from hereabouts.core.form import Form, leaf, node
from hereabouts.core.place import Place
from hereabouts.core.predicates import MOMENTS, PLACES
from hereabouts.geo.frames import ASKER_ID, asker
from hereabouts.geo.measures import distances_m
from hereabouts.geo.plane import Rows, Scores, distance_m
from hereabouts.search.atlas import AREA_KINDS, positions
from hereabouts.search.calendars import with_calendars
from hereabouts.search.forms import Listed, type_of
from hereabouts.search.operator import NO_MATCHES, Found, Matches, MomentOperator, Operator
from hereabouts.search.operators.tallies import counted_moments
from hereabouts.search.planner import operands
from hereabouts.search.ranking import ranked
from hereabouts.search.salience import shortlist
from hereabouts.search.scope import Scope

_VALUES = ("count", "how_far", "first_time", "last_time")
_OLDEST_FIRST = {"oldest": True, "first_time": True, "newest": False, "last_time": False}
_BY_TALLY = ("most", "fewest", "shown_more_than", "shown_more_than_place")

SHOWN_PLACES = 20
"""An answer's moments are those that show its best places, up to this many. Each costs a test of sight."""


def denote(form: Form, scope: Scope) -> "Denotation":
    """What a well-typed form stands for. One that lacks a map, a position or a known name stands for nothing."""
    if (denotation := scope.denotations.get(form)) is None:
        denotation = scope.denotations[form] = Denotation(form, scope)
    return denotation


class Denotation:
    """A question about places also has moments, those that show them; one about moments may also have places."""

    def __init__(self, form: Form, scope: Scope) -> None:
        self.form, self._scope = with_calendars(form, scope.atlas), scope
        self.subject = self.form.args[0] if form.predicate in _VALUES else self.form
        """The moments or places that the question is about: what it counts, measures or dates."""
        if self.subject.predicate == "where":
            self.subject = node("where", self._steered(self.subject.args[0]))
        self.of_places = type_of(self.subject) == PLACES

    @cached_property
    def operators(self) -> list[Operator]:
        """Every operator that the answer depends on."""
        roots = [self.subject] if self.of_places else [self._steered(self.subject)]
        roots += [leaf("me")] * (self.form.predicate == "how_far")
        return list(dict.fromkeys(operator for root in roots for operator in self._scope.operator(root).walk()))

    @property
    def blocked(self) -> bool:
        """Whether the question lacks something without which it has no answer."""
        return self.operators[0].blocked or (self.form.predicate == "how_far" and self._scope.context.at is None)

    @cached_property
    def found(self) -> Found:
        """The places with their scores, best first."""
        if self.of_places:
            operator = self._scope.places(self.subject)
            found = self._stand_in(operator.found)
            if self.form.predicate != "count":
                found = shortlist(found, self.subject, operator.kinds)
        else:
            found = self.condition.asked_about(self.matches.rows) if self.condition else {}
            found = {place: score for place, score in found.items() if place.id != ASKER_ID}
        at = self._scope.context.at
        gaps_m = dict(zip(found, distance_m(*at, *positions(found)).tolist(), strict=True)) if at else {}
        order = sorted(found, key=lambda place: (-round(found[place], 4), not place.name, gaps_m.get(place), place.id))
        return {place: found[place] for place in order}

    @property
    def places(self) -> tuple[Place, ...]:
        """The places that the answer lists, best first."""
        return tuple(self.found)

    @cached_property
    def condition(self) -> MomentOperator | None:
        """What the moments meet. `None` if the question's places are none, or it is about neither."""
        if type_of(self.subject) == MOMENTS:
            return self._scope.moments(self._steered(self.subject))
        if not self.of_places or self.blocked:
            return None
        if self.subject.predicate == "where":
            return self._scope.moments(self.subject.args[0])
        if self.subject.predicate == "here":
            return self._scope.moments(self._steered(node("shows", self.subject)))
        if not self.found:
            return None
        shown = node("shows", leaf("these", Listed(tuple(self.found.items())[:SHOWN_PLACES])))
        counted = [counted_moments(part) for part in operands(self.subject) if part.predicate in _BY_TALLY]
        return self._scope.moments(self._steered(node("and", shown, *counted) if counted else shown))

    @cached_property
    def matches(self) -> Matches:
        """The moments, in the order of their rows."""
        return self.condition.select(self._scope.everything) if self.condition else NO_MATCHES

    @cached_property
    def rows(self) -> Rows:
        """The moments, best first."""
        return self.ranked(self.matches).rows

    def ranked(self, matches: Matches, limit: int | None = None) -> Matches:
        """The first of some matches in the order asked for: else by score, and among equals newest first."""
        orders = (_OLDEST_FIRST[form.predicate] for form in self.form.walk() if form.predicate in _OLDEST_FIRST)
        return ranked(matches, self._scope, next(orders, None), limit)

    @property
    def scores(self) -> Scores:
        """The scores of `rows`."""
        return self.matches.scores[self.matches.rows.searchsorted(self.rows)]

    @cached_property
    def value(self) -> int | datetime | None:
        """The count, the metres or the date that the question asks for."""
        if self.form.predicate in ("number", "distance"):
            return round(self.form.value)  # type: ignore[no-any-return]
        if self.form.predicate not in _VALUES or self.blocked:
            return None
        if self.form.predicate == "count":
            return self._count_places() if self.of_places else sum(self.photos_and_videos)
        if self.form.predicate == "how_far":
            places = list(self._scope.places(self.subject).found)
            return round(distances_m(asker(self._scope.context), places).min()) if places else None
        first = self._scope.snapshot.moments(self.ranked(self.matches, 1).rows)
        return first[0].taken if first else None

    @cached_property
    def photos_and_videos(self) -> tuple[int, int]:
        """How many of each the moments are of. A video counts once, however many of its shots match."""
        snapshot = self._scope.snapshot
        shots = self.matches.rows[snapshot.is_video[self.matches.rows]]
        return len(self.matches.rows) - len(shots), len(np.unique(snapshot.video[shots])) if len(shots) else 0

    @property
    def counts_a_kind(self) -> bool:
        """Whether it counts all the map's places of one kind, which the map knows without reading them."""
        parts = [part for part in operands(self.subject) if part.predicate != "any_place"]
        one_kind = len(parts) == 1 and parts[0].predicate == "kind" and parts[0].value not in AREA_KINDS
        return one_kind and self.form.predicate == "count"

    def _count_places(self) -> int:
        if self.counts_a_kind:
            return self._scope.maps.count(self._scope.places(self.subject).kinds[0])
        return len(self.found)

    def _steered(self, moments: Form) -> Form:
        steering = self._scope.steering
        if steering.examples:
            moments = node("and", moments, leaf("resembles"))
        return node("refined", moments) if steering.relevant or steering.irrelevant else moments

    def _stand_in(self, found: Found) -> Found:
        """The asker's own spot has no name, so what stands there answers for it, or else the nearest town."""
        places = {place: score for place, score in found.items() if place.id != ASKER_ID}
        if places or not found or self._scope.context.at is None:
            return places
        town = self._scope.gazetteer.nearest_town(*self._scope.context.at)
        return {town: 1.0} if town else {}
