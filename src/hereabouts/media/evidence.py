"""What a file and its sidecars claim, before anything is believed."""

import json
from dataclasses import asdict, dataclass, fields
from datetime import datetime
from enum import StrEnum
from typing import Any, Self

from hereabouts.core.facts import Kind, wall_seconds

FILM_DIAGONAL_MM = 43.267


class Source(StrEnum):
    """Where a claim was read. The values are shown to people."""

    EXIF = "EXIF"
    EXIF_DIGITIZED = "EXIF digitized date"
    EXIF_MODIFIED = "EXIF modification date"
    GPS_CLOCK = "GPS clock"
    XMP = "XMP"
    XMP_CREATED = "XMP creation date"
    IPTC = "IPTC"
    PNG = "PNG text"
    RAW = "RAW header"
    GIMBAL = "gimbal yaw"
    POSE = "panorama pose"
    QUICKTIME = "QuickTime keys"
    CONTAINER = "video header"
    GOPRO = "GoPro telemetry"
    SRT = "DJI SRT"
    SIDECAR = "XMP sidecar"
    SIDECAR_CREATED = "XMP sidecar creation date"
    TAKEOUT = "Google Takeout"
    TAKEOUT_EDITED = "Google Takeout, as corrected there"
    TAKEOUT_UPLOADED = "Google Takeout upload date"
    TABLE = "position table"
    TRACK = "GPX track"
    NAME = "file name"


@dataclass(frozen=True, slots=True)
class TimeClaim:
    """A clock reading. With `utc` it is an instant, and says nothing about the local clock."""

    source: Source
    wall: datetime
    offset_s: int | None = None
    utc: bool = False
    span_s: int = 1


@dataclass(frozen=True, slots=True)
class PositionClaim:
    source: Source
    lat: float
    lon: float
    accuracy_m: float | None = None


@dataclass(frozen=True, slots=True)
class HeadingClaim:
    source: Source
    degrees: float
    magnetic: bool = False


@dataclass(frozen=True, slots=True)
class RouteClaim:
    """Where the camera was so many seconds into a video, and which way it faced."""

    source: Source
    time_s: float
    lat: float
    lon: float
    heading_deg: float | None = None


@dataclass(frozen=True, slots=True)
class LensClaim:
    """A focal length as on 35 mm film, or the angle that a stitched panorama sweeps."""

    source: Source
    focal_35_mm: float | None = None
    sweep_deg: float | None = None


@dataclass(frozen=True, slots=True)
class TextClaim:
    source: Source
    text: str


@dataclass(frozen=True, slots=True)
class Claims:
    """Everything that every source says about one file. The catalog keeps it, to settle again without the file."""

    kind: Kind = "photo"
    width: int | None = None  # As displayed.
    height: int | None = None
    duration_s: float | None = None
    make: str = ""
    model: str = ""
    serial: str = ""
    pair_id: str = ""  # Shared by the two halves of a Live Photo.
    times: tuple[TimeClaim, ...] = ()
    positions: tuple[PositionClaim, ...] = ()
    headings: tuple[HeadingClaim, ...] = ()
    route: tuple[RouteClaim, ...] = ()  # In order of time, about one a second.
    lenses: tuple[LensClaim, ...] = ()
    captions: tuple[TextClaim, ...] = ()
    keywords: tuple[TextClaim, ...] = ()
    people: tuple[TextClaim, ...] = ()
    problems: tuple[str, ...] = ()  # Sidecars that could not be used, each with its reason.

    @property
    def camera(self) -> str:
        """Make and model, as in "Canon EOS 6D"; empty when the model is unknown."""
        brand = self.make.partition(" ")[0]
        return self.model if not self.model or brand.casefold() in self.model.casefold() else f"{brand} {self.model}"

    @property
    def clock_s(self) -> float | None:
        """Roughly when the camera says it was taken, as seconds since 1970: enough to find its neighbours."""
        return wall_seconds(self.times[0].wall) if self.times else None

    def merged(self, *others: "Claims") -> Self:
        """These claims followed by the others'. Of a single value, the first that is known stands."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        for other in others:
            for name, mine in values.items():
                theirs = getattr(other, name)
                values[name] = mine + theirs if isinstance(mine, tuple) else mine or theirs
        return type(self)(**values)

    def to_json(self) -> str:
        known = {name: value for name, value in asdict(self).items() if value}
        return json.dumps(known, default=datetime.isoformat, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> Self:
        values = json.loads(text)
        for name, kind in _CLAIM_TYPES.items():
            values[name] = tuple(_claim(kind, item) for item in values.get(name, ()))
        values["problems"] = tuple(values.get("problems", ()))
        return cls(**values)


_CLAIM_TYPES = {
    "times": TimeClaim,
    "positions": PositionClaim,
    "headings": HeadingClaim,
    "route": RouteClaim,
    "lenses": LensClaim,
    "captions": TextClaim,
    "keywords": TextClaim,
    "people": TextClaim,
}


def _claim(kind: type, values: dict[str, Any]) -> object:
    wall = {"wall": datetime.fromisoformat(values["wall"])} if "wall" in values else {}
    return kind(**values | wall | {"source": Source(values["source"])})
