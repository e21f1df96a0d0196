"""The asker: position, heading, clock and identity. Always passed in, never read from globals."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, get_args

from hereabouts.core.errors import UsageError

Frame = Literal["facing", "heading", "intrinsic", "canonical"]
FRAMES: tuple[Frame, ...] = get_args(Frame)

LatLon = tuple[float, float]

EARLIEST_YEAR, LATEST_YEAR = 1900, 2999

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
            raise UsageError(f"{self.at} is not a position: give latitude (-90 to 90), then longitude (-180 to 180).")
        if self.heading_deg is not None and not math.isfinite(self.heading_deg):
            raise UsageError(f"{self.heading_deg} is not a heading: give degrees clockwise from north.")
        if self.frame is not None and self.frame not in FRAMES:
            raise UsageError(f"{self.frame!r} is not a reference frame: choose one of {', '.join(FRAMES)}.")
        if not self.user.strip():
            raise UsageError("The user name is empty: give a name, or leave the option out.")


def context_of(
    *,
    at: Sequence[float] | None = None,
    heading: float | None = None,
    now: datetime | None = None,
    user: str = LOCAL_USER,
    frame: Frame | None = None,
    locale: str | None = None,
) -> Context:
    """A caller's options as a context. This is the one place where the machine's clock and locale fill the gaps."""
    try:
        lat, lon = (0.0, 0.0) if at is None or isinstance(at, str) else map(float, at)
        heading_deg = None if heading is None else float(heading)
    except (TypeError, ValueError):
        raise UsageError("Give `at` as two numbers, (latitude, longitude), and `heading` as one.") from None
    if isinstance(at, str):
        raise UsageError(f"Give `at` as two numbers, (latitude, longitude), not as the text {at!r}.")
    if now is not None and not (isinstance(now, datetime) and EARLIEST_YEAR <= now.year <= LATEST_YEAR):
        raise UsageError(f"{now} cannot be the time now: give a date and time from {EARLIEST_YEAR} to {LATEST_YEAR}.")
    settings = (os.environ.get(name) for name in ("LC_ALL", "LC_TIME", "LANG"))
    language = (locale or next(filter(None, settings), "C")).partition(".")[0]
    return Context(
        now=(now or datetime.now()).replace(tzinfo=None),
        at=None if at is None else (lat, lon),
        heading_deg=heading_deg % 360 if heading_deg is not None and math.isfinite(heading_deg) else heading_deg,
        user=user,
        frame=frame,
        locale=None if language in ("C", "POSIX") else language,
    )
