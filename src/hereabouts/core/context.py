"""The asker: position, heading, clock and identity. Always passed in, never read from globals."""

import math
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, get_args

from hereabouts.core.errors import UsageError

Frame = Literal["facing", "heading", "intrinsic", "canonical"]
FRAMES: tuple[Frame, ...] = get_args(Frame)

LatLon = tuple[float, float]

LOCAL_USER = "local"
"""Who asks, and owns the folders, when no name is given."""


@dataclass(frozen=True, slots=True)
class Context:
    """Who is asking, from where and when."""

    now: datetime
    """The asker's wall clock, without a zone."""
    at: LatLon | None = None
    heading_deg: float | None = None
    """Clockwise from true north."""
    user: str = LOCAL_USER
    frame: Frame | None = None
    """A reference frame that overrides the parser's choice."""
    locale: str | None = None
    """Such as `de_DE`. It orders day and month, and picks the holidays when nothing else does."""

    def __post_init__(self) -> None:
        if self.at is not None and not (-90 <= self.at[0] <= 90 and -180 <= self.at[1] <= 180):
            raise UsageError(
                f"{self.at[0]}, {self.at[1]} is not a position: give latitude (-90 to 90), then longitude (-180 to 180)."
            )
        if self.heading_deg is not None and not math.isfinite(self.heading_deg):
            raise UsageError(f"{self.heading_deg} is not a heading: give degrees clockwise from north.")
        if self.frame is not None and self.frame not in FRAMES:
            raise UsageError(f"{self.frame!r} is not a reference frame: choose one of {', '.join(FRAMES)}.")
        if not self.user.strip():
            raise UsageError("The user name is empty: give a name, or leave the option out.")
