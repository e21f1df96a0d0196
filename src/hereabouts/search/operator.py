"""What an operator is. Each evaluates one predicate over moments or places; `operators/` holds them all."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from hereabouts.core.form import Form
from hereabouts.core.place import Place
from hereabouts.geo.plane import Flags, Rows, Scores

if TYPE_CHECKING:
    from hereabouts.search.scope import Scope

Found = dict[Place, float]
"""Places, each with how well it fits, from 0 to 1."""

Kinds = tuple[str, ...]
"""Alternatives: a place of any of them will do. Empty for no restriction."""

Source = Callable[[Kinds], Sequence[Place]]
"""Reads places of some kinds from the part of the map that matters to the caller."""


class Cost(NamedTuple):
    """Rough processor time. Only the order that it puts operators in matters."""

    fixed_us: float
    per_item_us: float

    def of(self, items: int) -> float:
        """Microseconds for so many moments or places."""
        return self.fixed_us + self.per_item_us * items


class Matches(NamedTuple):
    """Rows (n,) of a snapshot in ascending order, with how well each fits (n,), from 0 to 1."""

    rows: Rows
    scores: Scores

    @classmethod
    def plain(cls, rows: Rows) -> "Matches":
        """Rows that fit equally well."""
        return cls(rows, np.ones(len(rows), np.float32))

    @classmethod
    def union(cls, parts: Sequence["Matches"]) -> "Matches":
        """Each row of any part, with its best score."""
        if len(parts) < 2:
            return parts[0] if parts else NO_MATCHES
        rows, scores = (np.concatenate(column) for column in zip(*parts, strict=True))
        unique, owners = np.unique(rows, return_inverse=True)
        best = np.zeros(len(unique), np.float32)
        np.maximum.at(best, owners, scores)
        return cls(unique, best)

    def only(self, kept: Flags) -> "Matches":
        """The rows that a mask (n,) keeps."""
        return Matches(self.rows[kept], self.scores[kept])

    def among(self, rows: Rows) -> "Matches":
        """The rows that are also in `rows`, which ascend."""
        return self.only(is_among(self.rows, rows))


NO_MATCHES = Matches.plain(np.zeros(0, np.intp))


def is_among(rows: Rows, ascending: Rows) -> Flags:
    """Which of the rows (n,) are in an ascending array."""
    if not len(ascending):
        return np.zeros(len(rows), bool)
    return np.asarray(ascending.take(ascending.searchsorted(rows), mode="clip") == rows)


class Operator:
    """One node of a form, bound to the world of one question."""

    def __init__(self, form: Form, scope: "Scope") -> None:
        self.form, self.scope = form, scope

    @cached_property
    def parts(self) -> Sequence["Operator"]:
        """The operators of its arguments."""
        return [self.scope.operator(arg) for arg in self.form.args]

    @property
    def cost(self) -> Cost:
        """What it costs to judge what it is handed."""
        return Cost(sum(part.cost.fixed_us for part in self.parts), sum(part.cost.per_item_us for part in self.parts))

    def walk(self) -> Iterator["Operator"]:
        """This operator and all below it, parents first."""
        yield self
        for part in self.parts:
            yield from part.walk()

    def lacks(self) -> str | None:
        """What it needs and has not got, as a note with the remedy."""
        return None

    @cached_property
    def gap(self) -> str | None:
        """Why this operator itself cannot run."""
        return self.lacks()

    @cached_property
    def blocked(self) -> bool:
        """Whether it cannot tell what meets it. Then nothing does, and nothing meets its negation."""
        return any(part.blocked for part in self.parts) or self.gap is not None

    @cached_property
    def whole(self) -> bool:
        """Whether every alternative in it could be tried, so that what it leaves out truly fails it."""
        return not any(operator.gap for operator in self.walk())

    def remarks(self, hits: Rows) -> Iterator[str]:
        """What the asker should know of how it judged, given the rows of the answer's hits."""
        return iter(())


class MomentOperator(Operator, ABC):
    """Filters or scores moments."""

    def __init__(self, form: Form, scope: "Scope") -> None:
        super().__init__(form, scope)
        # By the identity of the rows handed in, which are kept alive beside the result.
        self._runs: dict[int, tuple[Rows, Matches]] = {}

    @abstractmethod
    def judge(self, rows: Rows) -> Matches:
        """Those of some rows that meet the condition. There is at least one, and they ascend."""

    def rank(self, rows: Rows) -> Matches:
        """As `judge`, but with the rows that only a cut-off would leave out."""
        return self.judge(rows)

    def can_judge(self, rows: Rows) -> Flags:
        """Which rows have the facts that the condition is about."""
        return np.ones(len(rows), bool)

    def refute(self, rows: Rows) -> Matches:
        """Those of some rows that are known to fail the condition."""
        if not self.whole:
            return NO_MATCHES
        return Matches.plain(rows[self.can_judge(rows) & ~is_among(rows, self.select(rows).rows)])

    def why(self, row: int) -> list[str]:
        """Why a row that it selected meets the condition."""
        return [self.scope.describe(self.form)]

    def asked_about(self, hits: Rows) -> Found:
        """The places that it wanted shown, given the rows of the answer's hits."""
        return {}

    def select(self, rows: Rows) -> Matches:
        """`judge`, remembered and recorded in the plan."""
        if self.blocked or not len(rows):
            return NO_MATCHES
        if id(rows) not in self._runs:
            with self.scope.trace.step(self.form, "moments", len(rows)) as step:
                complete = self._runs.get(id(self.scope.everything))
                matches = complete[1].among(rows) if complete else self.judge(rows)
                step.survivors = len(matches.rows)
            self._runs[id(rows)] = rows, matches
        return self._runs[id(rows)][1]

    def selected(self, row: int) -> bool:
        """Whether it has selected a row."""
        return any(is_among(np.array([row]), matches.rows)[0] for _, matches in self._runs.values())


class PlaceOperator(Operator, ABC):
    """Finds or filters places."""

    UNBOUNDED = 1e9

    @property
    def expected(self) -> float:
        """About how many places `find` gives: `UNBOUNDED` if it reads whatever its source offers."""
        return self.UNBOUNDED

    @property
    def kinds(self) -> Kinds:
        """The kinds that its places must be of."""
        return ()

    @abstractmethod
    def judge(self, places: Sequence[Place]) -> Found:
        """Those of some places that meet the condition."""

    def can_judge(self, places: Sequence[Place]) -> Sequence[Place]:
        """The places that have the facts that the condition is about."""
        return places

    def refute(self, places: Sequence[Place]) -> Sequence[Place]:
        """Those of some places that are known to fail the condition."""
        meeting = self.keep(places)
        return [place for place in self.can_judge(places) if place not in meeting] if self.whole else []

    def find(self, source: Source, kinds: Kinds) -> Found:
        """The places that meet the condition. It may leave out those that are of none of `kinds`."""
        return self.judge(source(self.kinds or kinds))

    def keep(self, places: Sequence[Place]) -> Found:
        """`judge`, recorded in the plan."""
        if self.blocked or not places:
            return {}
        with self.scope.trace.step(self.form, "places", len(places)) as step:
            found = self.judge(places)
            step.survivors = len(found)
        return found

    def gather(self, source: Source, kinds: Kinds = ()) -> Found:
        """`find`, recorded in the plan."""
        if self.blocked:
            return {}
        with self.scope.trace.step(self.form, "places", None) as step:
            found = self.find(source, kinds)
            step.survivors = len(found)
        return found

    @cached_property
    def found(self) -> Found:
        """All its places."""
        return self.gather(self.scope.atlas.anywhere)

    def found_in(self, source: Source) -> Found:
        """Its places: all of them if they are bounded, else those that a source offers."""
        return self.found if self.expected < self.UNBOUNDED else self.gather(source)


class ListedPlaces(PlaceOperator):
    """A short list that is worked out whole, such as a named place or the winners of a superlative."""

    @abstractmethod
    def choose(self) -> Found:
        """The list."""

    @cached_property
    def _chosen(self) -> Found:
        return self.choose()

    @property
    def expected(self) -> float:
        return 1

    def find(self, source: Source, kinds: Kinds) -> Found:
        return self._chosen

    def judge(self, places: Sequence[Place]) -> Found:
        return {place: self._chosen[place] for place in places if place in self._chosen}
