"""The options of one search that are not words: examples, feedback and the cut-off."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from hereabouts.core.answer import Strategy
from hereabouts.core.errors import HereaboutsError, UnreadableFileError, UsageError
from hereabouts.media.formats import classify
from hereabouts.models import siglip

if TYPE_CHECKING:
    from hereabouts.search.scope import Scope


MOST_SHOTS = 12
"""Of an example clip from outside the library. Each takes as long as up to five photos."""


class Looks(NamedTuple):
    """What an example is compared by: its embedding (DIM,) and, for a clip, its motion (2, 10)."""

    vector: NDArray[np.float32]
    motion: NDArray[np.float32] | None = None
    is_cut: bool = False
    """Only its first `MOST_SHOTS` shots were seen."""


@dataclass(frozen=True, slots=True)
class Example:
    """A picture or clip to find more of."""

    path: Path
    rows: tuple[int, ...]
    """Its moments, if it is in the library."""

    def looks(self, scope: "Scope") -> Looks:
        """From what is stored if it can be, so that no model is loaded."""
        snapshot, rows = scope.snapshot, np.array(self.rows, np.intp)
        if len(rows := rows[snapshot.has_vector[rows]]):
            if not snapshot.is_video[rows[0]]:
                return Looks(snapshot.vectors(rows)[0])
            lengths_s = snapshot.end_s[rows] - snapshot.start_s[rows]
            return _of_shots(snapshot.vectors(rows), snapshot.motion(rows), np.nan_to_num(lengths_s, nan=1))
        try:
            return self._watched(scope) if classify(self.path.name) == "video" else self._decoded(scope)
        except UnreadableFileError as reason:
            raise HereaboutsError(f"{self.path} cannot serve as an example: {reason}") from reason

    def _decoded(self, scope: "Scope") -> Looks:
        from hereabouts.media.pixels import decode

        picture = siglip.prepare(decode(self.path, siglip.PICTURE_SIZE))
        return Looks(scope.searcher.picture_encoder.encode(picture[None])[0])

    def _watched(self, scope: "Scope") -> Looks:
        from hereabouts.vision.shots import watch

        shots, encoder = list(islice(watch(self.path), MOST_SHOTS)), scope.searcher.picture_encoder
        sums = np.array([encoder.encode(np.array([*map(siglip.prepare, each.key_frames)])).sum(0) for each in shots])
        return _of_shots(
            sums / np.linalg.norm(sums, axis=1, keepdims=True),
            np.array([each.motion.descriptor for each in shots]),
            np.array([each.end_s - each.start_s for each in shots]),
        )._replace(is_cut=not shots[-1].is_last)


def _of_shots(vectors: NDArray[np.float32], motion: NDArray[np.float32], lengths_s: NDArray[np.float64]) -> Looks:
    vector, motion = (np.average(each, axis=0, weights=lengths_s).astype(np.float32) for each in (vectors, motion))
    return Looks(vector / np.linalg.norm(vector), motion)


@dataclass(frozen=True, slots=True)
class Steering:
    """`relevant` and `irrelevant` are rows."""

    examples: tuple[Example, ...] = ()
    relevant: tuple[int, ...] = ()
    irrelevant: tuple[int, ...] = ()
    cutoff: bool = True
    feedback: Strategy | Literal["auto"] = "auto"


def steering_from(
    scope: "Scope",
    like: Sequence[str | Path],
    relevant: Sequence[str],
    irrelevant: Sequence[str],
    cutoff: bool,
    feedback: Strategy | Literal["auto"],
) -> Steering:
    """Looks up the paths and ids that a caller gave."""
    if feedback not in (choices := ("auto", *get_args(Strategy))):
        raise UsageError(f"{feedback!r} is no kind of feedback: choose one of {', '.join(choices)}.")
    good, bad = (tuple(dict.fromkeys(_row_of(each, scope) for each in ids)) for ids in (relevant, irrelevant))
    if both := sorted(set(good) & set(bad)):
        raise UsageError(f"{scope.snapshot.ids(both)[0]} is marked both relevant and irrelevant: choose one.")
    return Steering(
        tuple(_example(Path(os.path.expanduser(path)), scope) for path in like), good, bad, cutoff, feedback
    )


def _example(path: Path, scope: "Scope") -> Example:
    rows = scope.snapshot.rows_of_path(path)
    if not len(rows) and not os.path.isfile(path):
        raise UsageError(f"There is no file at {path}: give --like the path of a picture or a clip.")
    return Example(path, tuple(rows.tolist()))


def _row_of(moment_id: str, scope: "Scope") -> int:
    rows = scope.snapshot.rows_of([moment_id])
    if not len(rows):
        raise UsageError(f"No picture has the id {moment_id!r}: give the id of a hit, as --json prints it.")
    return int(rows[0])
