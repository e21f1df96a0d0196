"""The part of the speech pass that opens videos, in a worker process: their text tracks, or else their voices."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from hereabouts.core.speech import Line
from hereabouts.indexing.copies import Copies, still_has
from hereabouts.models.whisper_voices import Passage, find_passages

STRETCH_S = 120.0  # Of sound that is worked on at once, at 64 kB a second. Shorter leaves more windows half empty.


@dataclass(frozen=True, slots=True)
class ListenJob:
    """A video that is to be heard from some second on."""

    content_id: int
    copies: Copies
    from_s: float
    size: int


@dataclass(frozen=True, slots=True)
class Stretch:
    """What a stretch of a video holds."""

    subtitles: list[Line]
    """Of the whole video, which then need not be heard."""
    passages: list[Passage]
    until_s: float | None
    """Where it ends. None stands for the end of the video."""


def find_voices(job: ListenJob) -> Iterator[Stretch]:
    """The stretches of the first copy that can be reached. They stop short of the end if it changes meanwhile."""
    if copy := next((copy for copy in job.copies if still_has(*copy)), None):
        for stretch in _stretches(Path(copy[0]), job.from_s):
            if not still_has(*copy):
                return
            yield stretch


def _stretches(path: Path, from_s: float) -> Iterator[Stretch]:
    from hereabouts.media.audio import read_sound
    from hereabouts.media.subtitles import read_subtitle_tracks

    if not (subtitles := [] if from_s else read_subtitle_tracks(path)):
        # What was heard before is decoded again and dropped: that is cheap, and not every container can seek.
        for passages, until_s in find_passages(sound.after(from_s) for sound in read_sound(path, STRETCH_S)):
            yield Stretch([], passages, until_s)
    yield Stretch(subtitles, [], None)
