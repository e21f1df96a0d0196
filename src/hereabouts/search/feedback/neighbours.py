"""Neighbourhood feedback: the shots next to a good one, and the photos taken moments from it."""

from functools import cached_property

import numpy as np

from hereabouts.geo.plane import Rows
from hereabouts.search.concepts import Vectors
from hereabouts.search.feedback.marks import Learner

_EITHER_SIDE = 8
"""How many moments on either side can be neighbours, if they are within the timeline's reach."""
_GAIN = 4.0
"""Log-odds for a moment that touches a good one. More finds what does not look the part, and more that is not."""


class Neighbours(Learner):
    """On top of a pull towards how the good hits look, which is all that is left where moments stand alone."""

    name = "neighbours"

    @cached_property
    def gains(self) -> Vectors:
        return self.marks.pull() + _GAIN * self.closeness(self.marks.candidates)

    @cached_property
    def held_out(self) -> Vectors:
        return self.marks.pull_held_out() + _GAIN * self.closeness(self.marks.rows)

    @property
    def share_together(self) -> float:
        """The share of the good hits that are next to another."""
        return float(np.mean(self.closeness(self.marks.rows[self.marks.good]) > 0))

    def why(self, row: int) -> str:
        return "is moments from one that you marked relevant" if self._closeness[row] else super().why(row)

    def closeness(self, rows: Rows) -> Vectors:
        """How close (n,) each row is to a good hit other than itself, from 0 to 1."""
        return self._closeness[rows]

    @cached_property
    def _closeness(self) -> Vectors:
        scope, good = self.marks.scope, self.marks.rows[self.marks.good]
        closeness, shots = np.zeros(scope.snapshot.size, np.float32), good[scope.snapshot.is_video[good]]
        for pairs in scope.timeline.beside(good, _EITHER_SIDE), scope.timeline.photos_during(shots, _EITHER_SIDE):
            np.maximum.at(closeness, pairs.second, pairs.closeness)
        return closeness
