"""What is known about one photo or video once its sources have been weighed."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, timezone
from typing import Literal

from hereabouts.core.record import Record

Kind = Literal["photo", "video"]


@dataclass(frozen=True, slots=True)
class Facts(Record):
    """When, where and facing which way. Unknown is None, and `sources` names where each known fact came from."""

    kind: Kind
    width: int | None = None  # As displayed.
    height: int | None = None
    duration_s: float | None = None
    camera: str = ""
    taken: datetime | None = None  # The wall clock where it was taken, without a zone.
    span_s: int = 1  # It was taken within this long after `taken`: 86,400 for a bare date.
    utc_offset_s: int | None = None
    lat: float | None = None
    lon: float | None = None
    accuracy_m: float | None = None
    heading_deg: float | None = None  # Clockwise from true north.
    fov_deg: float | None = None  # Horizontal, as displayed; 360 for a sphere.
    caption: str = ""
    keywords: tuple[str, ...] = ()
    people: tuple[str, ...] = ()
    sources: dict[str, str] = field(default_factory=dict)

    @property
    def local_s(self) -> float | None:
        """The wall clock as seconds since 1970."""
        return None if self.taken is None else wall_seconds(self.taken)

    @property
    def taken_aware(self) -> datetime | None:
        """The wall clock, with its offset when that is known."""
        if self.taken is None or self.utc_offset_s is None:
            return self.taken
        return self.taken.replace(tzinfo=timezone(timedelta(seconds=self.utc_offset_s)))

    @property
    def taken_utc(self) -> datetime | None:
        """The instant, when it is known."""
        taken = self.taken_aware
        return taken.astimezone(UTC) if taken and taken.tzinfo else None


def wall_seconds(wall: datetime) -> float:
    """A clock reading as seconds since 1970, whatever this machine's zone is."""
    return wall.replace(tzinfo=UTC).timestamp()
