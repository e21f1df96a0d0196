"""Precision-directed feedback: a classifier, trained at once, that knows where it is unsure."""

from functools import cached_property

import numpy as np

from hereabouts.search.concepts import Vectors
from hereabouts.search.feedback.marks import Learner

_VARIANCE = 12.0
"""Of the log-odds that a picture's traits can add. More fits the marks more closely, and their accidents too."""
_STRICTNESS = 4.0
"""The variance of a term that all pictures share, which soaks up how strict the asker is."""
_PER_STRENGTH = 0.7
"""The log-odds of a good mark for each unit of the question's own strength. Less lets the marks outweigh it."""
_STEPS = 8
"""Of Newton's method."""
_EXPLORING = 0.5
"""Standard deviations by which doubt moves a candidate up the list of what to judge next."""


class Precision(Learner):
    """Kernel logistic regression that starts from the question's own strengths.

    Laplace's approximation gives its doubt, and its answer for a mark that is left out, without training again.
    """

    name = "precision"

    @cached_property
    def gains(self) -> Vectors:
        return self.marks.gains(self._fit[0] * _VARIANCE / _PER_STRENGTH)

    @cached_property
    def held_out(self) -> Vectors:
        weights, inverse = self._fit
        without_each = weights - inverse * (weights / inverse.diagonal())[:, None]
        return np.asarray((without_each * self.marks.kernel).sum(axis=1) * _VARIANCE / _PER_STRENGTH)

    @property
    def curiosity(self) -> Vectors:
        curiosity, shared = super().curiosity, _VARIANCE * self.marks.kernel_of_head + _STRICTNESS
        variance = _VARIANCE + _STRICTNESS - (shared @ self._fit[1] * shared).sum(axis=1)
        curiosity[self.marks.head] = _EXPLORING * np.sqrt(np.maximum(variance, 0)) / _PER_STRENGTH
        return curiosity

    @cached_property
    def _fit(self) -> tuple[Vectors, Vectors]:
        """A weight (m,) for each mark, and the inverse (m, m) of their covariance with its noise."""
        marks = self.marks
        covariance = _VARIANCE * marks.kernel.astype(np.float64) + _STRICTNESS
        # A mark far from what the question expects is a surprise, but not one that may send Newton's method astray.
        expected = np.clip(_PER_STRENGTH * (marks.strengths - np.median(marks.strengths)), -3, 3)
        weights = np.zeros(len(marks.rows))
        for _ in range(_STEPS):
            learned = covariance @ weights
            chances = (1 + np.tanh((expected + learned) / 2)) / 2
            noise = 1 / np.maximum(chances * (1 - chances), 0.02)
            inverse = np.linalg.inv(covariance + np.diag(noise))
            weights = inverse @ (learned + noise * (marks.good - chances))
        return weights.astype(np.float32), inverse.astype(np.float32)
