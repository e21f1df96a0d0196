"""How long work reports on itself, without knowing who is watching."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Step:
    """The state of one stage of work. Steps with the same `stage` belong to one progress bar."""

    stage: str
    done: int
    total: int | None
    unit: Literal["files", "bytes", "places", "questions"] = "files"


Progress = Callable[[Step], None]


def silent(step: Step) -> None:
    """The progress callback of a caller who is not watching."""
