"""Embeddings as one byte a dimension, and cosines from those bytes.

Pictures share a large mean and a few wide dimensions, so vectors are centred and scaled per dimension first. The
centre and spread belong to the model, not to the library: a vector's bytes never depend on what else was added.
Each vector then has its own step, so none is ever clipped.
"""

import hashlib
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.int8]
Floats = NDArray[np.float32]

_LARGEST = 127
_SECOND_DIGIT = 2 * _LARGEST  # The query is two int8 digits, which makes it as good as a float.


@dataclass(frozen=True, slots=True)
class Quantiser:
    """A vector is `centre + step * spread * codes`; both arrays are (dim,)."""

    centre: Floats
    spread: Floats

    def encode(self, vectors: Floats) -> tuple[Codes, Floats]:
        """Codes (n, dim) and steps (n,) of vectors (n, dim)."""
        scaled = (vectors - self.centre) / self.spread
        steps = _step_of(scaled)
        codes = np.rint(scaled / steps[:, None]).astype(np.int8)
        # A slot that was never written has the checksum 0, so no real vector may.
        blank = checksums(codes) == 0
        codes[blank, 0] += np.where(codes[blank, 0] > 0, -1, 1).astype(np.int8)
        return codes, steps

    def decode(self, codes: Codes, steps: Floats) -> Floats:
        """The vectors (n, dim) that codes (n, dim) and steps (n,) stand for."""
        vectors: Floats = self.centre + steps[:, None] * self.spread * codes
        return vectors


class Scan:
    """One query, ready to be multiplied with codes."""

    def __init__(self, quantiser: Quantiser, query: Floats) -> None:
        import numkong

        scaled = query * quantiser.spread
        self._step = _step_of(scaled)
        self._offset = np.float32(query @ quantiser.centre)
        first = np.rint(scaled / self._step)
        second = np.rint((scaled / self._step - first) * _SECOND_DIGIT)
        # The kernel takes as long for three columns as for one, so checksums come free with each scan.
        self._packed = numkong.dots_pack(np.array([first, second, _probe(len(query))], np.int8), dtype="int8")
        self._multiply = numkong.dots_packed

    def products(self, codes: Codes) -> NDArray[np.int32]:
        """(n, 3) for codes (n, dim): the products with both digits of the query, and the checksum."""
        return np.asarray(self._multiply(codes, self._packed)) if len(codes) else np.zeros((0, 3), np.int32)

    def cosines(self, products: NDArray[np.int32], steps: Floats) -> Floats:
        """Cosines (n,) from `products` and the vectors' steps (n,)."""
        dots = products[:, 0].astype(np.float32) + products[:, 1].astype(np.float32) / _SECOND_DIGIT
        return np.asarray(dots * steps * self._step + self._offset, np.float32)


def checksums(codes: Codes) -> NDArray[np.int32]:
    """The product of each row of codes (n, dim) with a fixed pattern. A change to any one byte changes it."""
    return (codes @ _probe(codes.shape[1]).astype(np.float32)).astype(np.int32)  # Exact: it stays below 2**24.


def _step_of(scaled: Floats) -> Floats:
    step: Floats = np.maximum(np.abs(scaled).max(axis=-1), 1e-12).astype(np.float32) / _LARGEST
    return step


@cache
def _probe(dim: int) -> Codes:
    return np.frombuffer(hashlib.shake_128(b"hereabouts").digest(dim), np.int8) | np.int8(1)
