"""And, or and not. What cannot be judged meets neither a condition nor its negation."""

from collections.abc import Sequence
from functools import cached_property

from hereabouts.core.place import Place
from hereabouts.geo.plane import Rows
from hereabouts.search import planner
from hereabouts.search.operator import Found, Kinds, Matches, MomentOperator, PlaceOperator, Source


class _JoinedMoments(MomentOperator):
    @cached_property
    def parts(self) -> Sequence[MomentOperator]:
        return [self.scope.moments(form) for form in dict.fromkeys(planner.operands(self.form, self.form.predicate))]

    def why(self, row: int) -> list[str]:
        return [reason for part in self.parts if part.selected(row) for reason in part.why(row)]

    def asked_about(self, hits: Rows) -> Found:
        return best_of([part.asked_about(hits) for part in self.parts])


class AllMoments(_JoinedMoments):
    """`and`."""

    def judge(self, rows: Rows) -> Matches:
        return planner.narrow_moments(self.parts, rows)

    def refute(self, rows: Rows) -> Matches:
        return Matches.union([part.refute(rows) for part in self.parts])


class AnyMoments(_JoinedMoments):
    """`or`. It answers with the alternatives that can be tried."""

    @cached_property
    def blocked(self) -> bool:
        return all(part.blocked for part in self.parts)

    def judge(self, rows: Rows) -> Matches:
        return Matches.union([part.select(rows) for part in self.parts])

    def refute(self, rows: Rows) -> Matches:
        matches = Matches.plain(rows)
        for part in planner.cheapest_first(self.parts, len(rows)):
            failing = part.refute(matches.rows)
            matches = Matches(failing.rows, failing.scores * matches.among(failing.rows).scores)
        return matches


class NotMoments(MomentOperator):
    """`not`."""

    @cached_property
    def blocked(self) -> bool:
        # A conjunction that cannot be confirmed can still be refuted, by any one of its other conditions.
        inner = self.parts[0]
        return all(part.blocked for part in inner.parts) if isinstance(inner, AllMoments) else inner.blocked

    def judge(self, rows: Rows) -> Matches:
        return self.scope.moments(self.form.args[0]).refute(rows)

    def refute(self, rows: Rows) -> Matches:
        return self.scope.moments(self.form.args[0]).select(rows)


class _JoinedPlaces(PlaceOperator):
    @cached_property
    def parts(self) -> Sequence[PlaceOperator]:
        return [self.scope.places(form) for form in dict.fromkeys(planner.operands(self.form, self.form.predicate))]


class AllPlaces(_JoinedPlaces):
    """`and`. One condition fetches, told what kinds the others want, and the rest filter."""

    @property
    def expected(self) -> float:
        return min(part.expected for part in self.parts)

    @property
    def kinds(self) -> Kinds:
        return next((part.kinds for part in self.parts if part.kinds), ())

    def find(self, source: Source, kinds: Kinds) -> Found:
        lead = planner.lead_of(self.parts)
        found = lead.gather(source, self.kinds or kinds)
        return planner.narrow_places([part for part in self.parts if part is not lead], found)

    def judge(self, places: Sequence[Place]) -> Found:
        return planner.narrow_places(self.parts, dict.fromkeys(places, 1.0))

    def refute(self, places: Sequence[Place]) -> Sequence[Place]:
        return list(dict.fromkeys(place for part in self.parts for place in part.refute(places)))


class AnyPlaces(_JoinedPlaces):
    """`or`."""

    @cached_property
    def blocked(self) -> bool:
        return all(part.blocked for part in self.parts)

    @property
    def expected(self) -> float:
        return min(sum(part.expected for part in self.parts), self.UNBOUNDED)

    @property
    def kinds(self) -> Kinds:
        each = [part.kinds for part in self.parts]
        return tuple(dict.fromkeys(kind for kinds in each for kind in kinds)) if all(each) else ()

    def find(self, source: Source, kinds: Kinds) -> Found:
        return best_of([part.gather(source, kinds) for part in self.parts])

    def judge(self, places: Sequence[Place]) -> Found:
        return best_of([part.keep(places) for part in self.parts])

    def refute(self, places: Sequence[Place]) -> Sequence[Place]:
        for part in self.parts:
            places = part.refute(places)
        return places


class NotPlaces(PlaceOperator):
    """`not`."""

    def judge(self, places: Sequence[Place]) -> Found:
        return dict.fromkeys(self.scope.places(self.form.args[0]).refute(places), 1.0)

    def refute(self, places: Sequence[Place]) -> Sequence[Place]:
        return list(self.scope.places(self.form.args[0]).keep(places))


def best_of(lists: Sequence[Found]) -> Found:
    """Each place of any list, with its best score."""
    best: Found = {}
    for found in lists:
        best |= {place: max(score, best.get(place, 0)) for place, score in found.items()}
    return best
