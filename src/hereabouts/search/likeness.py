"""Pictures compared with pictures, once what they all share is taken out of their vectors."""

from functools import cached_property

import numpy as np

from hereabouts.geo.plane import Rows
from hereabouts.search.atlas import sample
from hereabouts.search.concepts import Vectors, vocabulary
from hereabouts.store.snapshot import Snapshot

_SAMPLE, _PRIOR_PICTURES = 1000, 20
_OWN_CENTRE = 0.75
"""How far the centre moves from that of everyday pictures to the library's own, once it has well over 20. At 1, a
library of nothing but cats would hold little that is like a cat."""
_OF_CONCEPTS = 0.7
"""The concepts' share of a picture's traits. More ignores the style of a picture, and what no concept covers."""
_PROFILE_SPREAD = 3.0
"""In log-odds. Less describes a picture by its one best concept, and more by many."""


class Likeness:
    """Of one snapshot's moments."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot

    @cached_property
    def centre(self) -> Vectors:
        """The usual picture (DIM,)."""
        typical = self.snapshot.mean_vector
        own = _OWN_CENTRE * (self._sample - typical).sum(axis=0) / (len(self._sample) + _PRIOR_PICTURES)
        return np.asarray(typical + own, np.float32)

    def centred(self, vectors: Vectors) -> Vectors:
        """Embeddings (n, DIM) as unit vectors from the centre."""
        return _unit(vectors - self.centre)

    def traits(self, vectors: Vectors) -> Vectors:
        """Embeddings (n, DIM) as unit vectors whose products go more by what is shown than by how it looks."""
        profiles = _unit(self._profiles(vectors) - self._usual_profile)
        return np.hstack([_OF_CONCEPTS**0.5 * profiles, (1 - _OF_CONCEPTS) ** 0.5 * self.centred(vectors)])

    def along(self, direction: Vectors, rows: Rows) -> Vectors:
        """The products (n,) of a direction (DIM,) with the rows' centred vectors; 0 without a vector."""
        products = (scan(self.snapshot, direction, rows) - direction @ self.centre) / self._lengths[rows]
        return np.where(self.snapshot.has_vector[rows], products, 0).astype(np.float32)

    @property
    def _sample(self) -> Vectors:
        rows = sample(self.snapshot, _SAMPLE)
        return self.snapshot.vectors(rows[self.snapshot.has_vector[rows]])

    def _profiles(self, vectors: Vectors) -> Vectors:
        return _unit(vocabulary().of_pictures(vectors, self.centre, _PROFILE_SPREAD))

    @cached_property
    def _usual_profile(self) -> Vectors:
        profiles = self._profiles(self._sample)
        return np.asarray(profiles.sum(axis=0) / (len(profiles) + _PRIOR_PICTURES), np.float32)

    @cached_property
    def _lengths(self) -> Vectors:
        squares = 1 - 2 * self.snapshot.similarities(self.centre) + self.centre @ self.centre
        return np.asarray(np.sqrt(np.maximum(squares, 1e-6)), np.float32)


def scan(snapshot: Snapshot, vector: Vectors, rows: Rows) -> Vectors:
    """The products (n,) of any vector (DIM,) with the embeddings of some rows, which ascend."""
    return snapshot.similarities(vector, None if len(rows) == snapshot.size else rows)


def _unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
