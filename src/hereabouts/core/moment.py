"""A moment: a photo, or one shot of a video."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from hereabouts.core.facts import Kind
from hereabouts.core.record import Record


@dataclass(frozen=True, slots=True)
class Moment(Record):
    """When, where and facing which way a picture was taken. Unknown is None."""

    id: str
    """It survives a move, a copy and an edit in place."""
    path: Path
    kind: Kind
    taken: datetime | None
    """The wall clock where it was taken, with its offset when that is known."""
    lat: float | None
    lon: float | None
    heading: float | None
    start_s: float | None
    """Where in a video it begins; None for a photo."""
    end_s: float | None
    offline: bool
    """No copy of the file can be reached now."""
