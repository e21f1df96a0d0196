"""SigLIP 2: pictures and texts as vectors whose cosine says how well they match.

Importing this module is cheap. OpenVINO is loaded with the first encoder, and each encoder loads its own tower only.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hereabouts.core.progress import Progress, silent
from hereabouts.models import siglip_files as files
from hereabouts.models.install import Recipe
from hereabouts.models.siglip_files import DIM, MAX_TOKENS, PICTURE_SIZE, SIGLIP

if TYPE_CHECKING:
    from PIL import Image

    from hereabouts.models.runtime import Network

__all__ = [
    "DIM",
    "MODEL_ID",
    "PICTURE_SIZE",
    "PictureEncoder",
    "TextEncoder",
    "ensure_model",
    "is_ready",
    "match_probability",
    "prepare",
]

MODEL_ID = f"{SIGLIP.repository}@{SIGLIP.revision[:8]}"

# The published weights' exp(logit_scale) and logit_bias, here so that scoring stored vectors needs no model.
LOGIT_SCALE = 112.66891
LOGIT_BIAS = -16.771725


def _build(published: Path, built: Path) -> None:
    from hereabouts.models.siglip_graphs import build

    build(published, built)


RECIPE = Recipe(SIGLIP, _build, files.BUILD_NUMBER, files.BUILT_BYTES)


def is_ready() -> bool:
    """Whether the encoders can load without a download or a build. Costs a few `stat` calls."""
    return RECIPE.is_ready()


def ensure_model(progress: Progress = silent) -> None:
    """Downloads and builds the model unless it is ready. Raises HereaboutsError with the cause and the remedy."""
    RECIPE.ensure(progress)


def prepare(picture: "Image.Image") -> NDArray[np.uint8]:
    """An upright picture squeezed to the model's input, (PICTURE_SIZE, PICTURE_SIZE, 3), as in its training."""
    from PIL.Image import Resampling

    return np.asarray(picture.convert("RGB").resize((PICTURE_SIZE, PICTURE_SIZE), Resampling.BILINEAR))


def match_probability(cosines: ArrayLike) -> NDArray[np.float32]:
    """The model's own estimate that a text describes a picture, from the cosine of their vectors."""
    logits = np.asarray(cosines, np.float32) * LOGIT_SCALE + LOGIT_BIAS
    return np.asarray(np.exp(-np.logaddexp(0, -logits)), np.float32)


class PictureEncoder:
    """Thread-safe. Encodes `threads` pictures at once, by default one on each core."""

    def __init__(self, threads: int | None = None) -> None:
        from hereabouts.models.runtime import Network

        ensure_model()
        self._network = Network.for_throughput(RECIPE.folder / files.PICTURE_TOWER, threads)

    def encode(self, pictures: NDArray[np.uint8]) -> NDArray[np.float32]:
        """Prepared pictures (n, PICTURE_SIZE, PICTURE_SIZE, 3) to unit vectors (n, DIM)."""
        return _embed(self._network, pictures)


class TextEncoder:
    """Thread-safe."""

    def __init__(self) -> None:
        from sentencepiece import SentencePieceProcessor

        from hereabouts.models.runtime import Network

        ensure_model()
        self._network = Network.for_latency(RECIPE.folder / files.TEXT_TOWER)
        self._pieces = SentencePieceProcessor(model_proto=(RECIPE.folder / files.TOKENIZER).read_bytes())
        self._table = np.load(RECIPE.folder / files.TOKEN_TABLE, mmap_mode="r")

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Texts in any language to unit vectors (n, DIM). Only the start of a text that `is_cut` is read."""
        vectors = np.empty((len(texts), DIM), np.float32)
        for index, text in enumerate(texts):
            rows = self._table[self.token_ids(text)]
            tokens = rows["steps"] * rows["scales"].astype(np.float32)
            vectors[index] = _embed(self._network, tokens.reshape(1, MAX_TOKENS, DIM))[0]
        return vectors

    def is_cut(self, text: str) -> bool:
        """Whether a text is longer than the 63 tokens, about 50 English words, that the model reads."""
        return len(self._tokenize(text)) >= MAX_TOKENS

    def token_ids(self, text: str) -> list[int]:
        """The MAX_TOKENS tokens that the model is given: the text's first ones, the end mark, then padding."""
        ids = [*self._tokenize(text)[: MAX_TOKENS - 1], self._pieces.eos_id()]
        return ids + [self._pieces.pad_id()] * (MAX_TOKENS - len(ids))

    def _tokenize(self, text: str) -> list[int]:
        return list(self._pieces.encode(text.lower().encode(errors="replace")))


def _embed(network: "Network", batch: NDArray[np.uint8] | NDArray[np.float32]) -> NDArray[np.float32]:
    vectors = network.run(batch) if len(batch) else np.empty((0, DIM), np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors
