"""The part of the speech pass that opens videos, in a worker process: their text tracks, or else their voices."""

from dataclasses import dataclass
from pathlib import Path

from hereabouts.core.speech import Line
from hereabouts.indexing.copies import Copies, from_a_copy
from hereabouts.models.whisper_voices import Passage, find_passages

STRETCH_S = 240.0  # Of sound that is in memory at once, at 64 kB a second. Shorter seeks more often.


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
    next_s: float | None
    """Where the next stretch starts. None after the last."""


def find_voices(job: ListenJob) -> Stretch | None:
    """The job's next stretch. None if no copy of the video can be reached."""
    return from_a_copy(job.copies, lambda path: _stretch(path, job.from_s))


def _stretch(path: Path, from_s: float) -> Stretch:
    from hereabouts.media.audio import read_sound
    from hereabouts.media.subtitles import read_subtitle_tracks

    if not from_s and (subtitles := read_subtitle_tracks(path)):
        return Stretch(subtitles, [], None)
    sound = read_sound(path, from_s, STRETCH_S)
    passages = find_passages(sound.samples, sound.start_s)
    if sound.is_last:
        return Stretch([], passages, None)
    # The stretch may end in the middle of a word, so its last passage opens the next one.
    if passages and passages[-1].spans_s[0][0] > sound.start_s + STRETCH_S / 2:
        return Stretch([], passages[:-1], passages[-1].spans_s[0][0])
    return Stretch([], passages, sound.end_s)
