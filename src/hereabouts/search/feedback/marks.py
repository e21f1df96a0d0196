"""The hits that the asker has marked, and what every strategy makes of them."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from hereabouts.core.answer import Strategy
from hereabouts.geo.plane import Flags, Rows
from hereabouts.search import cutoff
from hereabouts.search.concepts import Vectors
from hereabouts.search.looks import alone_and_pooled
from hereabouts.search.operator import Matches
from hereabouts.search.ranking import least

if TYPE_CHECKING:
    from hereabouts.search.scope import Scope

MOST_MARKS = 200
"""Of either kind, the last so many are learned from. Training takes time as the cube of their number."""
_HEAD = 400
"""So many of the likeliest candidates are compared with each mark. More reaches deeper, and takes longer."""
_SCAN_PULL = 5.0
"""Log-odds for looking just like the good hits, in the one scan that chooses those and ranks the rest."""
_PULL = 14.0
"""Log-odds for having just the traits of the good hits. More helps words that the model reads poorly, and harms the
rest."""
_DOUBT, _DOUBT_IF_ALL_GOOD = 1, 10
"""As if there were so many more marks of each kind that say nothing. Fewer lets a handful of marks take over, which
only does harm while the words have brought no bad hit."""
_AWAY = 0.6
"""How hard bad hits push, where good ones pull with 1. They often share the subject, so less is safer."""


class Marks:
    """The marked rows (m,), and the candidates (n,) that they are to rank. Strengths are log-odds, as in `cutoff`."""

    def __init__(self, scope: "Scope", candidates: Matches) -> None:
        good, bad = scope.steering.relevant[-MOST_MARKS:], scope.steering.irrelevant[-MOST_MARKS:]
        self.scope, self.candidates = scope, candidates.rows
        self.rows: Rows = np.array(good + bad, np.intp)
        self.good: Flags = np.arange(len(self.rows)) < len(good)
        self.of_candidates = cutoff.strengths_behind(candidates.scores)
        """What the question alone makes of each candidate (n,)."""
        at = candidates.rows.searchsorted(self.rows).clip(max=len(candidates.rows) - 1)
        self.strengths = np.where(candidates.rows[at] == self.rows, self.of_candidates[at], self.of_candidates.min())
        """The same of each marked row (m,)."""

    @cached_property
    def seen(self) -> Flags:
        """Which have a vector (m,)."""
        return self.scope.snapshot.has_vector[self.rows]

    @cached_property
    def embeddings(self) -> Vectors:
        """(m, DIM)"""
        return alone_and_pooled(self.scope.timeline, self.rows)[1]

    @cached_property
    def head(self) -> Rows:
        """Indexes (h,) of the likeliest candidates."""
        likeliest = least(-self.of_candidates - self._scanned, _HEAD)[: 2 * _HEAD]
        return likeliest[self.scope.snapshot.has_vector[self.candidates[likeliest]]]

    @cached_property
    def kernel(self) -> Vectors:
        """How alike (m, m) the marked hits are."""
        return self._traits @ self._traits.T

    @cached_property
    def kernel_of_head(self) -> Vectors:
        """How like (h, m) the marked hits the likeliest candidates are."""
        pooled = alone_and_pooled(self.scope.timeline, self.candidates[self.head])[1]
        return self.scope.likeness.traits(pooled) @ self._traits.T

    def gains(self, weights: Vectors) -> Vectors:
        """The log-odds (n,) that the candidates gain, given a weight (m,) for likeness to each marked hit."""
        gains = self._scanned.copy()
        gains[self.head] = self.kernel_of_head @ weights
        return gains

    def pull(self) -> Vectors:
        """The gains (n,) by Rocchio's rule: towards the mean of the good hits, and away from that of the bad."""
        return self.gains(_PULL * self._shares(self.seen))

    def pull_held_out(self) -> Vectors:
        """The pull (m,) on each marked hit from the others."""
        others = self.seen & ~np.eye(len(self.rows), dtype=bool)
        return np.asarray(_PULL * (self._shares(others) * self.kernel).sum(axis=1))

    @cached_property
    def _traits(self) -> Vectors:
        return self.scope.likeness.traits(self.embeddings) * self.seen[:, None]

    @cached_property
    def _scanned(self) -> Vectors:
        likeness = self.scope.likeness
        return _SCAN_PULL * likeness.along(self._shares(self.seen) @ likeness.centred(self.embeddings), self.candidates)

    def _shares(self, used: Flags) -> Vectors:
        doubt = _DOUBT_IF_ALL_GOOD if self.good.all() else _DOUBT
        towards, away = (
            each / (each.sum(axis=-1, keepdims=True) + doubt) for each in (used & self.good, used & ~self.good)
        )
        return np.asarray(towards - _AWAY * away, np.float32)


class Learner(ABC):
    """One strategy."""

    name: ClassVar[Strategy]

    def __init__(self, marks: Marks) -> None:
        self.marks = marks

    @property
    @abstractmethod
    def gains(self) -> Vectors:
        """The log-odds (n,) that it adds to each candidate."""

    @property
    @abstractmethod
    def held_out(self) -> Vectors:
        """The log-odds (m,) that it would add to each marked hit, had it seen only the other marks."""

    @property
    def curiosity(self) -> Vectors:
        """How much more than its strength (n,) a candidate is worth asking about."""
        return np.zeros(len(self.marks.candidates), np.float32)

    @property
    def terms(self) -> tuple[str, ...]:
        """The words and concepts that it added to the question."""
        return ()

    def why(self, row: int) -> str:
        """Why it raised a row."""
        return "resembles what you marked relevant"
