"""What speech, concepts, looks and motion are each worth, by the class of the question.

The scheme is that of the NUS/ICT system (Neo et al., TRECVID 2007). `bench/fusion.py` measures each weight's use.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hereabouts.geo.plane import Rows
from hereabouts.search.concepts import QueryClass, Vectors
from hereabouts.search.ranking import least
from hereabouts.store.snapshot import Snapshot

_MOTION_READ = 300
"""Motion is read for so many of the likeliest shots. More lifts one that looks less the part, and takes longer."""


class Weights(NamedTuple):
    """Beside looks, which weigh 1. Speech and motion give so much for a full match."""

    concepts: float = 0.0
    speech: float = 0.0
    motion: float = 0.0


@dataclass(frozen=True, slots=True)
class Fusion:
    """The weights for words are in log-odds, and those for examples in cosine."""

    of_words: Mapping[QueryClass, Weights]
    of_examples: Weights


FUSION = Fusion(
    of_words={
        "scene": Weights(concepts=0.2),
        "people": Weights(),
        "object": Weights(concepts=0.2),
        "action": Weights(concepts=0.2, motion=4.0),
        "unknown": Weights(speech=16.0),
    },
    of_examples=Weights(concepts=4.0, motion=0.1),
)


def best_shots(snapshot: Snapshot, rows: Rows, strengths: Vectors) -> Rows:
    """Indexes of the rows whose motion is worth reading."""
    shots = np.flatnonzero(snapshot.is_video[rows])
    return shots[least(-strengths[shots], _MOTION_READ)[: 2 * _MOTION_READ]]
