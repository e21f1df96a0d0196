"""Pictures and clips as the question."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from hereabouts.geo.plane import Rows
from hereabouts.search import cutoff
from hereabouts.search.concepts import Vectors, vocabulary
from hereabouts.search.fusion import Weights, best_shots
from hereabouts.search.movement import motion_likeness
from hereabouts.search.operator import NO_MATCHES, Cost, Matches, MomentOperator
from hereabouts.search.operators.content import MODEL_COST
from hereabouts.search.steering import MOST_SHOTS, Looks
from hereabouts.search.wording import listed

_SAME_SCENE = 0.85
"""From this centred cosine up, a picture is a copy or a second shot. It is a hit, but sets no bar for the others."""
_SCORE_SPREAD = 0.4
"""Of likeness. Less lets the examples outweigh the words of a question that has both."""


class Resembles(MomentOperator):
    """Like the examples in looks, concepts and motion, and not one of them."""

    cost = Cost(2 * MODEL_COST.fixed_us, 2 * MODEL_COST.per_item_us)
    ran = False
    """Whether the examples have been read."""

    def judge(self, rows: Rows) -> Matches:
        ranked = self.rank(rows)
        if not (self.scope.steering.cutoff and len(ranked.rows)):
            return ranked
        likeness = self.scope.likeness.along(self._direction, ranked.rows)
        return ranked.only(likeness >= cutoff.least_likeness(float(likeness[likeness < _SAME_SCENE].max(initial=0))))

    def rank(self, rows: Rows) -> Matches:
        snapshot = self.scope.snapshot
        rows = rows[~np.isin(rows, [row for example in self.scope.steering.examples for row in example.rows])]
        if not snapshot.has_vector[rows].any():
            return NO_MATCHES
        weights = self._weights
        fused = self.scope.likeness.along(self._direction + weights.concepts * vocabulary().direction(self._mix), rows)
        if weights.motion and (clips := [each.motion for each in self._looks if each.motion is not None]):
            shots = best_shots(snapshot, rows, fused)
            motion = snapshot.motion(rows[shots])
            fused[shots] += weights.motion * np.max([motion_likeness(clip, motion) for clip in clips], axis=0)
        scores = snapshot.has_vector[rows] / (1 + np.exp(-fused / _SCORE_SPREAD))
        return Matches(rows, scores.astype(np.float32))

    def why(self, row: int) -> list[str]:
        return [f"resembles {listed(example.path.name for example in self.scope.steering.examples)}"]

    def remarks(self, hits: Rows) -> Iterator[str]:
        for example, looks in zip(self.scope.steering.examples, self._looks if self.ran else (), strict=False):
            if looks.is_cut:
                yield f"Only the first {MOST_SHOTS} shots of {example.path.name} served as the example."

    @cached_property
    def _looks(self) -> list[Looks]:
        self.ran = True
        return [example.looks(self.scope) for example in self.scope.steering.examples]

    @cached_property
    def _vectors(self) -> Vectors:
        return np.array([each.vector for each in self._looks])

    @cached_property
    def _direction(self) -> Vectors:
        middle = self.scope.likeness.centred(self._vectors).mean(axis=0)
        return np.asarray(middle / np.linalg.norm(middle))

    @cached_property
    def _mix(self) -> Vectors:
        return np.asarray(vocabulary().of_pictures(self._vectors, self.scope.likeness.centre).mean(axis=0))

    @property
    def _weights(self) -> Weights:
        return self.scope.searcher.fusion.of_examples
