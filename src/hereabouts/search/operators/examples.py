"""Pictures as the question: examples to find more of, and hits marked relevant or irrelevant."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from hereabouts.geo.plane import Rows
from hereabouts.search import cutoff
from hereabouts.search.operator import NO_MATCHES, Cost, Found, Matches, MomentOperator
from hereabouts.search.operators.content import MODEL_COST
from hereabouts.search.wording import listed

Vectors = NDArray[np.float32]

_SAMPLE, _PRIOR_PICTURES = 1000, 20
_OWN_CENTRE = 0.75
"""How far the centre moves from that of everyday pictures to the library's own, once it has well over 20. At 1, a
library of nothing but cats would hold little that is like a cat."""
_AWAY = 0.5
"""How hard irrelevant hits push, where relevant ones pull with 1. They often share the subject, so less is safer."""
_FEEDBACK_GAIN = 1.5
"""How much feedback weighs beside the words. More helps words that the model reads poorly, and harms the rest."""
_SAME_SCENE = 0.85
"""From this centred cosine up, a picture is a copy or a second shot. It is a hit, but sets no bar for the others."""


class _ByVector(MomentOperator):
    """Compares pictures with pictures, once what they all share is taken out of their vectors."""

    @cached_property
    def _centre(self) -> Vectors:
        snapshot, rows = self.scope.snapshot, self.scope.atlas.sample(_SAMPLE)
        vectors = snapshot.vectors(rows[snapshot.has_vector[rows]])
        own = _OWN_CENTRE * (vectors - snapshot.mean_vector).sum(axis=0) / (len(vectors) + _PRIOR_PICTURES)
        return np.asarray(snapshot.mean_vector + own, np.float32)

    def _centred(self, vectors: Vectors) -> Vectors:
        """Embeddings (n, DIM) as unit vectors from the centre."""
        offsets = vectors - self._centre
        return np.asarray(offsets / np.linalg.norm(offsets, axis=1, keepdims=True))

    def _likeness(self, direction: Vectors, rows: Rows) -> Vectors:
        """Cosines (n,) of a direction (DIM,) with the rows' centred vectors, in two scans; -1 without a vector."""
        snapshot, centre, direction = self.scope.snapshot, self._centre, direction / np.linalg.norm(direction)
        length = np.linalg.norm(centre)
        squares = 1 - 2 * length * snapshot.similarities(centre / length, rows) + length**2
        cosines = (snapshot.similarities(direction, rows) - direction @ centre) / np.sqrt(np.maximum(squares, 1e-6))
        return np.where(snapshot.has_vector[rows], np.clip(cosines, -1, 1), -1).astype(np.float32)


class Resembles(_ByVector):
    """Like the examples, and not one of them."""

    cost = Cost(2 * MODEL_COST.fixed_us, 2 * MODEL_COST.per_item_us)
    ran = False
    """Whether the examples have been read."""

    @cached_property
    def _examples(self) -> Vectors:
        self.ran = True
        vectors = np.array([example.vector(self.scope) for example in self.scope.steering.examples])
        return self._centred(vectors)

    def judge(self, rows: Rows) -> Matches:
        snapshot, steering = self.scope.snapshot, self.scope.steering
        rows = rows[~np.isin(rows, [example.row for example in steering.examples if example.row is not None])]
        if not snapshot.has_vector[rows].any():
            return NO_MATCHES
        likeness = self._likeness(self._examples.mean(axis=0), rows)
        matches = Matches(rows, ((1 + likeness) / 2).astype(np.float32))
        least = cutoff.least_likeness(float(likeness[likeness < _SAME_SCENE].max(initial=0)))
        return matches.only(likeness >= least) if steering.cutoff else matches

    def why(self, row: int) -> list[str]:
        return [f"resembles {listed(example.path.name for example in self.scope.steering.examples)}"]


class Refined(_ByVector):
    """The moments of its argument, ranked towards the relevant hits and without the irrelevant ones."""

    @cached_property
    def _inner(self) -> MomentOperator:
        return self.scope.moments(self.form.args[0])

    def judge(self, rows: Rows) -> Matches:
        steering = self.scope.steering
        matches = self._inner.select(rows)
        matches = matches.only(~np.isin(matches.rows, steering.irrelevant))
        pull = self._middle_of(steering.relevant) - _AWAY * self._middle_of(steering.irrelevant)
        if not (len(matches.rows) and pull.any()):
            return matches
        affinity = self._likeness(pull, matches.rows) * np.linalg.norm(pull)
        # A marked hit is as like itself as can be. Measured from it, every other score would be tiny.
        marked = np.isin(matches.rows, steering.relevant)
        lead = np.minimum(affinity - affinity[~marked].max(initial=-1), 0)
        return Matches(matches.rows, (matches.scores * np.exp(_FEEDBACK_GAIN * lead)).astype(np.float32))

    def why(self, row: int) -> list[str]:
        return self._inner.why(row) + (["you marked it relevant"] if row in self.scope.steering.relevant else [])

    def asked_about(self, hits: Rows) -> Found:
        return self._inner.asked_about(hits)

    def _middle_of(self, rows: tuple[int, ...]) -> Vectors:
        snapshot = self.scope.snapshot
        seen = [row for row in rows if snapshot.has_vector[row]]
        return np.asarray(self._centred(snapshot.vectors(seen)).sum(axis=0) / max(len(seen), 1))
