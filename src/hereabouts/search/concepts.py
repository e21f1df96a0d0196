"""A few hundred things that pictures are of. Their text vectors are shipped, so scoring them loads no model."""

from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from hereabouts.geo.plane import Flags
from hereabouts.search import cutoff

Vectors = NDArray[np.float32]

QueryClass = Literal["scene", "people", "object", "action", "unknown"]
CLASSES: tuple[QueryClass, ...] = get_args(QueryClass)

STORED = Path(__file__).with_suffix(".npz")

_OF_WORDS_SPREAD = 0.05
"""A concept whose cosine with some words is this much less than the best one's counts for 1/e of it."""
_RELATED, _NAMED = 0.3, 0.6
"""Centred cosines of words with their nearest concept: below the first they are of no known class, and about the
second they name it."""
_HUB_SPREAD = 2.0
"""In log-odds. Less judges a picture by the one text that fits it best, and more by all alike."""
_SHOWN_FROM, _SHOWN_DROP = -7.5, 2.0
"""A picture shows the concepts from this strength up that are this close to its best. Lower gives more wrong facets."""


class Meaning(NamedTuple):
    """What the vocabulary makes of some words."""

    mix: Vectors
    query_class: QueryClass
    sureness: float
    """About 1 if the words name a concept, and less the more else they say."""


class Vocabulary:
    """A *mix* is a weight for each concept, (n,), and sums to 1."""

    def __init__(self) -> None:
        with np.load(STORED) as stored:
            self.names: list[str] = [name.decode() for name in stored["names"]]
            self._texts: Vectors = stored["texts"].astype(np.float32)
            self._classes: NDArray[np.int8] = stored["classes"]
            self.usual: Vectors = stored["usual"]
            """What all texts have in common (DIM,)."""
            self._damping: Vectors = stored["damping"].astype(np.float32)
        self.vectors = self._texts[: len(self.names)]
        self._offsets = self.vectors - self.vectors.mean(axis=0)
        self._lengths = np.linalg.norm(self._offsets, axis=1)
        self._visible = self._classes != CLASSES.index("unknown")

    def sharpened(self, text: Vectors) -> Vectors:
        """A text's vector (DIM,), damped along the axes where texts mostly differ, so that its details count more."""
        return np.asarray(text - self._damping @ (text - self.usual) @ self._damping, np.float32)

    def hubness(self, pictures: Vectors) -> Vectors:
        """How well each embedding (m, DIM) fits the concepts and everyday descriptions: a soft maximum, in log-odds."""
        strengths = cutoff.strengths_of(pictures @ self._texts.T)
        return np.asarray(_HUB_SPREAD * np.log(np.exp(strengths / _HUB_SPREAD).mean(axis=1)), np.float32)

    def of_words(self, text: Vectors) -> Meaning:
        """What a text's vector (DIM,) asks for. Its class is the one that has most of its mix."""
        own = text - self.usual
        cosines = self._offsets @ own / (self._lengths * np.linalg.norm(own))
        mix, nearest = _softmax(cosines / _OF_WORDS_SPREAD), float(cosines.max())
        query_class = CLASSES[np.bincount(self._classes, mix).argmax()] if nearest >= _RELATED else "unknown"
        return Meaning(mix, query_class, (nearest / _NAMED) ** 2)

    def of_pictures(self, pictures: Vectors, centre: Vectors, spread: float = 1.0) -> Vectors:
        """For each embedding (m, DIM), the mix (m, n) of what it shows more than a usual picture (DIM,) does.

        A concept that fits `spread` less than the best, in log-odds, counts for 1/e of it.
        """
        strengths = cutoff.strengths_of((pictures - centre) @ self.vectors.T)
        return _softmax(np.where(self._visible, strengths / spread, -np.inf))

    def direction(self, mix: Vectors) -> Vectors:
        """The vector (DIM,) whose product with an embedding is the mix of its concepts' cosines, less their mean."""
        return np.asarray(mix @ self._offsets, np.float32)

    def shown_by(self, pictures: Vectors) -> Flags:
        """Which concepts (m, n) each embedding (m, DIM) clearly shows."""
        strengths = np.where(self._visible, cutoff.strengths_of(pictures @ self.vectors.T), -np.inf)
        return np.asarray(strengths >= np.maximum(strengths.max(axis=1, keepdims=True) - _SHOWN_DROP, _SHOWN_FROM))


@cache
def vocabulary() -> Vocabulary:
    """The shipped one."""
    return Vocabulary()


def _softmax(values: NDArray[np.floating]) -> Vectors:
    weights = np.exp(values - values.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True), np.float32)
