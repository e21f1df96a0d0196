"""The work done on one video, in a worker process."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from hereabouts.indexing.copies import Copies, still_has
from hereabouts.indexing.tasks import thumbnail_of
from hereabouts.store.shots import NewShot

_REPORT_EVERY_S = 0.5


@dataclass(frozen=True, slots=True)
class WatchJob:
    """A video whose shots are not all stored."""

    content_id: int
    copies: Copies
    threads: int
    size: int = 0
    """It reports as it goes, so a long video needs no extra time."""


@dataclass(frozen=True, slots=True)
class Watched:
    shot: NewShot
    pixels: bytes
    """The model's input for each key frame."""


def watch(job: WatchJob) -> Iterator[Watched | None]:
    """Each shot of the first copy that can be reached, and now and then a None as a sign of life."""
    from hereabouts.models.siglip import prepare
    from hereabouts.vision.shots import play

    copy, due = next((copy for copy in job.copies if still_has(*copy)), None), 0.0
    if copy is None:
        return
    for seen in play(Path(copy[0]), job.threads):
        if seen:
            if not still_has(*copy):
                return
            motion = seen.motion.camera, seen.motion.descriptor.astype("<f4").tobytes()
            pictures = thumbnail_of(seen.key_frames[0]), seen.icon
            shot = NewShot(seen.start_s, seen.end_s, seen.is_last, seen.boundary, *motion, *pictures)
            yield Watched(shot, b"".join(prepare(picture).tobytes() for picture in seen.key_frames))
        elif time.monotonic() >= due:
            yield None
            due = time.monotonic() + _REPORT_EVERY_S
