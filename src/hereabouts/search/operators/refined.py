"""Feedback: a question's moments, ranked again by the hits that were marked relevant or irrelevant."""

from functools import cached_property

import numpy as np

from hereabouts.core.form import Form, node
from hereabouts.geo.plane import Rows
from hereabouts.search import cutoff
from hereabouts.search.feedback import LEARNERS, best_for
from hereabouts.search.feedback.marks import Learner, Marks
from hereabouts.search.feedback.neighbours import Neighbours
from hereabouts.search.operator import NO_MATCHES, Cost, Found, Matches, MomentOperator, is_among
from hereabouts.search.ranking import least

_TELLING = 1.0
"""Feedback that adds this much in log-odds is given as a reason, and can make a hit of what the words left out."""


class Loosely(MomentOperator):
    """Its argument, a description or the examples, without the cut-off."""

    @property
    def cost(self) -> Cost:
        return self.parts[0].cost

    def judge(self, rows: Rows) -> Matches:
        return self.scope.moments(self.form.args[0]).rank(rows)

    def why(self, row: int) -> list[str]:
        return self.scope.moments(self.form.args[0]).why(row)


class Refined(MomentOperator):
    """The moments of its argument without the irrelevant ones, and those that the marks lift over its cut-off."""

    learner: Learner | None = None
    """The strategy that ranked them, once it has run."""

    def judge(self, rows: Rows) -> Matches:
        steering, candidates = self.scope.steering, self._loose.select(rows)
        if not len(candidates.rows):
            return NO_MATCHES
        marks = Marks(self.scope, candidates)
        self.learner = learner = best_for(marks) if steering.feedback == "auto" else LEARNERS[steering.feedback](marks)
        strengths = marks.of_candidates + learner.gains
        good, bad = (np.isin(candidates.rows, each) for each in (steering.relevant, steering.irrelevant))
        scores = np.where(good, np.float32(1), cutoff.scores_of(strengths))
        kept = is_among(candidates.rows, self._inner.select(rows).rows)
        bar = marks.of_candidates[kept | good].min(initial=np.inf)
        kept |= good | ((strengths >= bar) & (learner.gains >= _TELLING) & bool(steering.relevant))
        return Matches(candidates.rows, scores).only(kept & ~bad)

    def worth_judging(self, count: int) -> Matches:
        """What the strategy would learn most from, best first, and one neighbour, so that its pay-off can show."""
        if self.learner is None:
            return NO_MATCHES
        learner, marks, steering = self.learner, self.learner.marks, self.scope.steering
        unmarked = np.flatnonzero(~np.isin(marks.candidates, steering.relevant + steering.irrelevant))
        rows, strengths = marks.candidates[unmarked], (marks.of_candidates + learner.gains)[unmarked]
        worth = strengths + learner.curiosity[unmarked]
        likely = least(-worth, 10 * count)
        likely = likely[np.argsort(-worth[likely], kind="stable")]
        if learner.name != "neighbours":  # One shot of a video tells most of what the others would.
            video = self.scope.timeline.video[rows[likely]]
            likely = likely[(video == 0) | np.isin(np.arange(len(video)), np.unique(video, return_index=True)[1])]
        chosen = likely[:count]
        beside = np.flatnonzero(Neighbours(marks).closeness(rows))
        if steering.feedback == "auto" and len(beside) and not np.isin(chosen, beside).any():
            chosen = np.append(chosen[: count - 1], beside[worth[beside].argmax()])
        return Matches(rows[chosen], cutoff.scores_of(strengths[chosen]))

    def why(self, row: int) -> list[str]:
        reasons = (self._inner if self._inner.selected(row) else self._loose).why(row)
        if row in self.scope.steering.relevant:
            return [*reasons, "you marked it relevant"]
        if self.learner and self.learner.gains[self.learner.marks.candidates.searchsorted(row)] >= _TELLING:
            return [*reasons, self.learner.why(row)]
        return reasons

    def asked_about(self, hits: Rows) -> Found:
        return self._inner.asked_about(hits)

    @cached_property
    def _inner(self) -> MomentOperator:
        return self.scope.moments(self.form.args[0])

    @cached_property
    def _loose(self) -> MomentOperator:
        return self.scope.moments(_loosened(self.form.args[0])) if self.scope.steering.cutoff else self._inner


def _loosened(form: Form) -> Form:
    """Dates, places, negations and sequences stay hard conditions."""
    if form.predicate in ("looks_like", "resembles"):
        return node("loosely", form)
    if form.predicate in ("and", "or", "newest", "oldest"):
        return form._replace(args=tuple(map(_loosened, form.args)))
    return form
