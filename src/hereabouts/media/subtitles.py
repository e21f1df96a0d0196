"""Subtitles as lines of speech: SRT, WebVTT and ASS files, and the text tracks inside a video. FFmpeg parses both."""

import html
import io
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition
from av.subtitles.stream import SubtitleStream
from av.subtitles.subtitle import AssSubtitle

from hereabouts.core.errors import UnreadableFileError
from hereabouts.core.speech import Line
from hereabouts.media.audio import read_only
from hereabouts.media.formats import SUBTITLE_EXTENSIONS
from hereabouts.media.limits import MAX_SIDECAR_BYTES, check_size, reading
from hereabouts.media.timeline import Timeline
from hereabouts.media.video import open_video

MAX_LINES = 100_000  # A day of talk. Drones and dashcams write more, and those are not speech.

_TEXT_CODECS = {"mov_text", "subrip", "srt", "ass", "ssa", "webvtt", "text"}
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1251"]  # With more to choose from, Western text is guessed wrong.
_LANGUAGE = re.compile(r"\.([a-z]{2,3})(?:[-_]\w+)?(?:\.(?:sdh|cc|hi|default))?$")
_NOT_SAID = re.compile(r"\[[^\[\]]*\]|^\s*\([^()]*\)\s*$|</?[a-z][^<>]*>|[♪♫]", re.IGNORECASE)
# Telemetry is a third digits or more, and speech a few in a hundred.
_TELEMETRY_DIGITS = 0.2
_TELEMETRY_CUE_DIGITS = 10  # A countdown or a score is all digits too, but has few in each cue.
_SAMPLE_CUES = 50
_SAMPLE_BYTES = 20_000


def read_subtitle_files(paths: Sequence[Path]) -> tuple[list[Line], list[str]]:
    """The lines of the subtitle files among a video's sidecars, a track for each, and why any could not be used."""
    lines, problems = [], []
    for track, path in enumerate(path for path in paths if path.suffix[1:].lower() in SUBTITLE_EXTENSIONS):
        try:
            lines += _read_file(path, track)
        except UnreadableFileError as error:
            problems.append(f"its subtitles {path.name} were not used: {error}")
    return lines, problems


def read_subtitle_tracks(path: Path) -> list[Line]:
    """The lines of a video's own text tracks. A forced track holds only a few of its words, and is left out."""
    with reading("a video"), open_video(path) as (container, _):
        streams = [
            stream
            for stream in container.streams.subtitles
            if stream.codec_context and stream.name in _TEXT_CODECS and not stream.disposition & Disposition.forced
        ]
        streams.sort(key=lambda stream: not stream.disposition & Disposition.default)
        cues = _cues(container, streams, Timeline(container).origin_s) if streams else []
        return [line for track, each in enumerate(cues) for line in _lines(each, track, streams[track].language or "")]


def _read_file(path: Path, track: int) -> list[Line]:
    import charset_normalizer

    with reading("a subtitle file"):
        if path.stat().st_size > _SAMPLE_BYTES:  # A flight's telemetry is larger than any limit for subtitles.
            with path.open("rb") as file:
                if _is_telemetry(_parse(file.read(_SAMPLE_BYTES), path)):
                    return []
        check_size(path, MAX_SIDECAR_BYTES, "subtitles")
        text = charset_normalizer.from_path(path, cp_isolation=_ENCODINGS, threshold=10).best()
        if text is None:
            raise UnreadableFileError("it is not text in a known encoding: save it as UTF-8")
        cues = _parse(str(text).encode(), path)
    if not cues:
        raise UnreadableFileError("it has no timed lines: save it as SRT, WebVTT or ASS")
    language = _LANGUAGE.search(path.stem.lower())
    return _lines(cues, track, language[1] if language else "")


def _parse(content: bytes, path: Path) -> list[Line]:
    """Content decides between the formats, since a converter often leaves the old extension."""
    content = b"\n".join(content.replace(b"\0", b"").splitlines()) + b"\n"
    kind = "ass" if b"\nDialogue:" in content else "webvtt" if b"WEBVTT" in content[:10] else "srt"
    with av.open(io.BytesIO(content), "r", format=kind, metadata_errors="replace") as container:
        return _cues(container, container.streams.subtitles, 0)[0]


def _cues(container: InputContainer, streams: Sequence[SubtitleStream], origin_s: float) -> list[list[Line]]:
    read_only(container, list(streams))
    cues: dict[int, list[Line]] = {stream.index: [] for stream in streams}
    with suppress(av.InvalidDataError, av.EOFError):  # A cut-off file gives what it has.
        for packet in islice(container.demux(*streams), MAX_LINES * len(streams)):
            if packet.pts is None or packet.time_base is None:
                continue
            start_s = max(float(packet.pts * packet.time_base) - origin_s, 0)
            end_s = start_s + max(float((packet.duration or 0) * packet.time_base), 0)
            with suppress(av.FFmpegError):
                texts = [each.dialogue for each in packet.decode() if isinstance(each, AssSubtitle)]
                cues[packet.stream.index].append(Line(start_s, end_s, b"\n".join(texts).decode(errors="replace")))
    return list(cues.values())


def _is_telemetry(cues: Sequence[Line]) -> bool:
    """Whether these are the clock, position and exposure that cameras write as subtitles."""
    sample = [cue.text for cue in cues[:_SAMPLE_CUES] if cue.text]
    digits, letters = (sum(map(test, "".join(sample))) for test in (str.isdigit, str.isalpha))
    return digits > max(_TELEMETRY_DIGITS * (digits + letters), _TELEMETRY_CUE_DIGITS * len(sample))


def _lines(cues: Sequence[Line], track: int, language: str) -> list[Line]:
    """The words that are said, each once: automatic captions repeat a row while it scrolls up."""
    if _is_telemetry(cues):
        return []
    lines, shown, shown_until_s = [], list[str](), 0.0
    for cue in cues:
        rows = [" ".join(html.unescape(_NOT_SAID.sub("", row)).split()) for row in cue.text.splitlines()]
        rows = [row for row in rows if any(map(str.isalnum, row))]
        if fresh := [row for row in rows if row not in shown or cue.start_s > shown_until_s + 0.02]:
            lines.append(Line(round(cue.start_s, 3), round(cue.end_s, 3), " ".join(fresh), track, language))
        shown, shown_until_s = rows, cue.end_s
    return lines
