"""The options of one search that are not words: example pictures, feedback and the cut-off."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from hereabouts.core.errors import HereaboutsError, UnreadableFileError, UsageError
from hereabouts.models import siglip

if TYPE_CHECKING:
    from hereabouts.search.scope import Scope


@dataclass(frozen=True, slots=True)
class Example:
    """A picture to find more of."""

    path: Path
    row: int | None
    """Its row, if it is in the library."""

    def vector(self, scope: "Scope") -> NDArray[np.float32]:
        """Its embedding (DIM,): the stored one if there is one, so that no model is loaded."""
        if self.row is not None and scope.snapshot.has_vector[self.row]:
            return np.asarray(scope.snapshot.vectors([self.row])[0])
        from hereabouts.media.pixels import decode

        try:
            picture = siglip.prepare(decode(self.path, siglip.PICTURE_SIZE))
        except UnreadableFileError as reason:
            raise HereaboutsError(f"{self.path} cannot serve as an example: {reason}") from reason
        return np.asarray(scope.searcher.picture_encoder.encode(picture[None])[0])


@dataclass(frozen=True, slots=True)
class Steering:
    """`relevant` and `irrelevant` are rows."""

    examples: tuple[Example, ...] = ()
    relevant: tuple[int, ...] = ()
    irrelevant: tuple[int, ...] = ()
    cutoff: bool = True


def steering_from(
    scope: "Scope", like: Sequence[str | Path], relevant: Sequence[str], irrelevant: Sequence[str], cutoff: bool
) -> Steering:
    """Looks up the paths and ids that a caller gave."""
    good, bad = (tuple(_row_of(each, scope) for each in dict.fromkeys(ids)) for ids in (relevant, irrelevant))
    if both := sorted(set(good) & set(bad)):
        raise UsageError(f"{scope.snapshot.ids(both)[0]} is marked both relevant and irrelevant: choose one.")
    return Steering(tuple(_example(Path(os.path.expanduser(path)), scope) for path in like), good, bad, cutoff)


def _example(path: Path, scope: "Scope") -> Example:
    row = scope.snapshot.row_of_path(path)
    if row is None and not os.path.isfile(path):
        raise UsageError(f"There is no file at {path}: give --like the path of a picture.")
    return Example(path, row)


def _row_of(moment_id: str, scope: "Scope") -> int:
    rows = scope.snapshot.rows_of([moment_id])
    if not len(rows):
        raise UsageError(f"No picture has the id {moment_id!r}: give the id of a hit, as --json prints it.")
    return int(rows[0])
