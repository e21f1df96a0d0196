"""Pictures as the question: examples to find more of, and hits marked relevant or irrelevant."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from hereabouts.geo.plane import Rows
from hereabouts.search import cutoff
from hereabouts.search.operator import NO_MATCHES, Cost, Found, Matches, MomentOperator
from hereabouts.search.operators.content import MODEL_COST
from hereabouts.search.wording import listed
from hereabouts.store.snapshot import Snapshot

Vectors = NDArray[np.float32]

_AWAY = 0.5
"""How hard irrelevant hits push, where relevant ones pull with 1. They often share the subject, so less is safer."""
_FEEDBACK_GAIN = 6.0
"""How far feedback outweighs the words: a centred cosine higher by 0.12 doubles a score."""
_SAME_PICTURE = 0.99
"""From this centred cosine up, a picture is a copy of the example, which the asker already has."""


class Resembles(MomentOperator):
    """Like the examples, once what all pictures share is taken out of their vectors."""

    cost = Cost(2 * MODEL_COST.fixed_us, 2 * MODEL_COST.per_item_us)
    ran = False
    """Whether the examples have been read."""

    @cached_property
    def _examples(self) -> Vectors:
        self.ran = True
        vectors = np.array([example.vector(self.scope) for example in self.scope.steering.examples])
        return _centred(vectors, self.scope.snapshot)

    def judge(self, rows: Rows) -> Matches:
        snapshot, steering = self.scope.snapshot, self.scope.steering
        rows = rows[~np.isin(rows, [example.row for example in steering.examples if example.row is not None])]
        if not snapshot.has_vector[rows].any():
            return NO_MATCHES
        likeness = _likeness(self._examples.mean(axis=0), rows, snapshot)
        copy = np.zeros(len(rows), bool)
        if len(self._examples) == 1 and steering.examples[0].row is None:
            copy = likeness >= _SAME_PICTURE
        matches = Matches(rows, ((1 + likeness) / 2).astype(np.float32)).only(~copy)
        if not steering.cutoff:
            return matches
        return matches.only(likeness[~copy] >= cutoff.least_likeness(float(likeness[~copy].max(initial=0))))

    def why(self, row: int) -> list[str]:
        return [f"resembles {listed(example.path.name for example in self.scope.steering.examples)}"]


class Refined(MomentOperator):
    """The moments of its argument, ranked towards the relevant hits and without the irrelevant ones."""

    @cached_property
    def _inner(self) -> MomentOperator:
        return self.scope.moments(self.form.args[0])

    def judge(self, rows: Rows) -> Matches:
        snapshot, steering = self.scope.snapshot, self.scope.steering
        matches = self._inner.select(rows)
        matches = matches.only(~np.isin(matches.rows, steering.irrelevant))
        pull = self._middle_of(steering.relevant) - _AWAY * self._middle_of(steering.irrelevant)
        if not (len(matches.rows) and pull.any()):
            return matches
        affinity = _likeness(pull, matches.rows, snapshot) * np.linalg.norm(pull)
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
        return np.asarray(_centred(snapshot.vectors(seen), snapshot).sum(axis=0) / max(len(seen), 1))


def _centred(vectors: Vectors, snapshot: Snapshot) -> Vectors:
    """Embeddings (n, DIM) as unit vectors from the mean picture."""
    offsets = vectors - snapshot.mean_vector
    return np.asarray(offsets / np.linalg.norm(offsets, axis=1, keepdims=True))


def _likeness(direction: Vectors, rows: Rows, snapshot: Snapshot) -> Vectors:
    """Cosines (n,) of a direction (DIM,) with the rows' centred vectors, in two scans; -1 for a row without one."""
    mean, direction = snapshot.mean_vector, direction / np.linalg.norm(direction)
    length = np.linalg.norm(mean)
    from_mean = np.sqrt(np.maximum(1 - 2 * length * snapshot.similarities(mean / length, rows) + length**2, 1e-6))
    cosines = (snapshot.similarities(direction, rows) - direction @ mean) / from_mean
    return np.where(snapshot.has_vector[rows], np.clip(cosines, -1, 1), -1).astype(np.float32)
