"""Makes `search/concepts.npz` from `vocabulary.toml`, so that the product needs no model to score concepts."""

import tomllib
from pathlib import Path

import numpy as np

from hereabouts.models.siglip import TextEncoder
from hereabouts.search.concepts import CLASSES, STORED

AXES = 64
HALVING_VARIANCE = 0.01
"""An axis along which texts vary three times this much is halved. Less evens them out further, and lets in noise."""


def read_vocabulary() -> dict[str, list[str]]:
    return tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text(encoding="utf-8"))


def main() -> None:
    lists, encoder = read_vocabulary(), TextEncoder()
    names = [name for query_class in CLASSES for name in lists[query_class]]
    vectors, sentences = encoder.encode(names), encoder.encode(lists["sentences"])
    texts = np.vstack([vectors, sentences])
    _, spreads, axes = np.linalg.svd(texts - texts.mean(axis=0), full_matrices=False)
    kept = (1 + spreads[:AXES] ** 2 / len(texts) / HALVING_VARIANCE) ** -0.5
    np.savez(
        STORED,
        names=np.array([name.encode() for name in names]),
        classes=np.repeat(np.arange(len(CLASSES), dtype=np.int8), [len(lists[each]) for each in CLASSES]),
        texts=texts.astype(np.float16),
        usual=(vectors.mean(axis=0) + sentences.mean(axis=0)) / 2,
        damping=(np.sqrt(1 - kept)[:, None] * axes[:AXES]).astype(np.float16),
    )
    print(f"{len(names)} concepts, {STORED.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
