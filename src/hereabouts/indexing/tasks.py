"""The work done on one file, in a worker process. Imports wait until needed, since each worker pays for them."""

import hashlib
import io
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from hereabouts.core.speech import Line
from hereabouts.indexing.copies import Copies, from_a_copy

if TYPE_CHECKING:
    from PIL import Image

_WHOLE_VIDEO_BYTES = 64 << 20  # A longer video is known by its size and by samples, which saves reading gigabytes.
_SAMPLES, _SAMPLE_BYTES = 64, 256 << 10
_THUMBNAIL_QUALITY = 80


@dataclass(frozen=True, slots=True)
class ReadJob:
    """A file that is new, or has changed."""

    path: str
    kind: str
    sidecars: tuple[str, ...]
    size: int
    stamp: str
    directory_id: int
    folder_id: int


@dataclass(frozen=True, slots=True)
class Reading:
    """What a file says."""

    json: str | None
    """None for a spreadsheet that is not about positions."""
    content_hash: bytes | None = None
    problems: tuple[str, ...] = ()
    subtitles: Sequence[Line] = ()


@dataclass(frozen=True, slots=True)
class LookJob:
    """Content that the model has not seen, and the path and stamp of each file that holds it."""

    content_id: int
    copies: Copies
    size: int = 0


@dataclass(frozen=True, slots=True)
class Look:
    """A picture made small."""

    pixels: bytes
    """The model's input."""
    thumbnail: bytes


def read(job: ReadJob) -> Reading:
    """The facts in a photo, video, track or table. No pixels are decoded."""
    path = Path(job.path)
    if job.kind == "track":
        from hereabouts.media.tracks import read_track

        return Reading(read_track(path).to_json())
    if job.kind == "table":
        from hereabouts.media.tables import NotATableError, read_table

        try:
            table = read_table(path)
        except NotATableError as error:
            return Reading(None, problems=(str(error),))
        return Reading(table.to_json(), problems=table.problems)
    from hereabouts.media.claims import Claims, read_claims

    sidecars = [path.with_name(name) for name in job.sidecars]
    claims, subtitles = read_claims(path, sidecars), list[Line]()
    if job.kind == "video":
        from hereabouts.media.subtitles import read_subtitle_files

        subtitles, problems = read_subtitle_files(sidecars)
        claims = claims.merged(Claims(problems=tuple(problems)))
    return Reading(claims.to_json(), _content_hash(path, job.kind), claims.problems, subtitles)


def look(job: LookJob) -> Look | None:
    """Decodes the first copy that can be reached. None if each is gone, or is no longer what was hashed."""
    return from_a_copy(job.copies, _look)


def _look(path: Path) -> Look:
    from hereabouts.media.pixels import decode
    from hereabouts.models.siglip import PICTURE_SIZE, prepare

    picture = decode(path, PICTURE_SIZE)
    return Look(prepare(picture).tobytes(), thumbnail_of(picture))


def thumbnail_of(picture: "Image.Image") -> bytes:
    """A small picture as a JPEG that holds nothing else."""
    thumbnail = io.BytesIO()
    picture.info.clear()
    picture.save(thumbnail, "JPEG", quality=_THUMBNAIL_QUALITY)
    return thumbnail.getvalue()


def _content_hash(path: Path, kind: str) -> bytes:
    with path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        if kind != "video" or size <= _WHOLE_VIDEO_BYTES:
            return hashlib.file_digest(file, "sha256").digest()
        digest = hashlib.sha256(size.to_bytes(8))
        for sample in range(_SAMPLES):
            file.seek((size - _SAMPLE_BYTES) * sample // (_SAMPLES - 1))
            digest.update(file.read(_SAMPLE_BYTES))
        return digest.digest()
