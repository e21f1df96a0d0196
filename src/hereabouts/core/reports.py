"""What the commands that look after a library give back."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from hereabouts.core.facts import Kind
from hereabouts.core.motion import Boundary, CameraMove
from hereabouts.core.record import Record


@dataclass(frozen=True, slots=True)
class Skipped(Record):
    """A file or folder that could not be used."""

    path: Path
    reason: str


@dataclass(frozen=True, slots=True)
class AddReport(Record):
    """What one `add` did. The first five counts are of photo and video files."""

    added: int
    changed: int
    """The file or one of its sidecars."""
    moved: int
    removed: int
    unchanged: int
    embedded: int
    """Photos and shots that the model saw in this run."""
    waiting: int
    """Pictures under these paths that it has yet to see."""
    heard: int
    """Videos that were listened to in this run, whether or not anything is said in them."""
    unheard: int
    """Videos under these paths that have yet to be."""
    moments: int
    """All that the user can now find in the library."""
    tracks: int
    tables: int
    maps: tuple[Record, ...]
    placeholders: int
    """Files that are only in the cloud. They were not opened."""
    skipped: tuple[Skipped, ...]
    offline: tuple[Path, ...]
    """Folders that seem to be unplugged. Nothing in them was removed."""
    unmatched_sidecars: tuple[Path, ...]
    notes: tuple[str, ...]
    seconds: float


@dataclass(frozen=True, slots=True)
class Shot(Record):
    """A stretch of a video."""

    start_s: float
    end_s: float | None
    boundary: Boundary
    motion: CameraMove | None
    speech: str | None


@dataclass(frozen=True, slots=True)
class Info(Record):
    """What the library knows about one file. Unknown is None."""

    id: str
    path: Path
    kind: Kind
    taken: datetime | None
    """The wall clock where it was taken, with its offset when that is known."""
    taken_utc: datetime | None
    precision_s: int | None
    """It was taken within this long after `taken`: 86,400 for a bare date."""
    lat: float | None
    lon: float | None
    accuracy_m: float | None
    heading: float | None
    fov_deg: float | None
    near: str | None
    """The nearest town."""
    width: int | None
    """As displayed."""
    height: int | None
    duration_s: float | None
    camera: str | None
    caption: str | None
    keywords: tuple[str, ...]
    people: tuple[str, ...]
    sources: dict[str, str]
    """Where each known fact came from."""
    shots: tuple[Shot, ...] | None
    same_moment: tuple[Path, ...]
    """Its identical copies, and the other half of a Live Photo or of a RAW and JPEG pair."""
    owner: str
    private: bool
    offline: bool
    embedded: bool
    """Whether it can be found by what it shows."""
    problems: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class FolderStatus(Record):
    """A folder, or a single file, that was added."""

    path: Path
    owner: str
    private: bool
    offline: bool
    files: int


@dataclass(frozen=True, slots=True)
class Status(Record):
    """The library as one user sees it."""

    library: Path
    format: int
    size_bytes: int
    model: str
    model_ready: bool
    moments: int
    photos: int
    videos: int
    with_time: int
    with_position: int
    with_heading: int
    embedded: int
    waiting: int
    """Moments that cannot yet be found by what they show. Adding their folder again finishes them."""
    unheard: int
    """Videos that cannot yet be found by what is said in them. Adding their folder without `quick` finishes them."""
    earliest: datetime | None
    latest: datetime | None
    adding: bool
    """An `add`, `forget` or `check` is running now."""
    folders: tuple[FolderStatus, ...]
    tracks: int
    tables: int
    maps: tuple[Record, ...]
    unreadable: tuple[Skipped, ...]


@dataclass(frozen=True, slots=True)
class ForgetReport(Record):
    """What was taken out of the library. No media file is ever touched."""

    paths: tuple[Path, ...]
    files: int
    moments: int
    maps: tuple[Path, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class CheckReport(Record):
    """What `check` found."""

    ok: bool
    """False only if there are `problems`."""
    moments: int
    repaired: tuple[str, ...]
    problems: tuple[str, ...]
    """What it could not repair, each with its remedy."""
    notes: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class BackupReport(Record):
    """A backup that was written."""

    path: Path
    rows: dict[str, int]
    """For each kind of thing that people made."""


@dataclass(frozen=True, slots=True)
class RestoreReport(Record):
    """A backup that was merged into the library. Each count is for one kind of thing that people made."""

    path: Path
    restored: dict[str, int]
    already_there: dict[str, int]
    notes: tuple[str, ...]
