"""Reading everything that a file, its sidecars and its name claim."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from hereabouts.core.errors import UnreadableFileError
from hereabouts.media.evidence import Claims
from hereabouts.media.formats import SUBTITLE_EXTENSIONS
from hereabouts.media.limits import MAX_SIDECAR_BYTES, check_size, reading
from hereabouts.media.names import name_claims
from hereabouts.media.sniff import reader_for
from hereabouts.media.srt import srt_claims, srt_route
from hereabouts.media.takeout import takeout_claims

__all__ = ["VERSION", "Claims", "read_claims", "sidecar_claims"]

VERSION = 1  # Raise it when the readers learn something, so that libraries read their files again.

_SRT_BYTES = 1_000_000  # The first minute or two. A whole flight at 60 frames a second has 40 MB.


def read_claims(path: Path, sidecar_paths: Sequence[Path] = ()) -> Claims:
    """Decodes no picture. Raises UnreadableFileError for the file itself; a bad sidecar is listed in `problems`."""
    with reading("a picture or video"):
        match reader_for(path):  # Each reader's library takes tens of milliseconds to import.
            case "video":
                from hereabouts.media.video import video_claims as read
            case "raw":
                from hereabouts.media.raw import raw_claims as read
            case "still":
                from hereabouts.media.still import still_claims as read
        claims = read(path)
    return claims.merged(*map(sidecar_claims, sidecar_paths), Claims(times=name_claims(path.name)))


def sidecar_claims(path: Path) -> Claims:
    """What one XMP, Takeout or SRT file says or, in `problems`, why it cannot be used."""
    from hereabouts.media.xmp import xmp_claims

    extension = path.suffix.lower()
    try:
        with reading("a sidecar"):
            if extension == ".srt":
                with path.open("rb") as file:
                    claims = srt_claims(file.read(_SRT_BYTES))
                    file.seek(0)
                    return replace(claims, route=srt_route(file)) if claims.positions else claims
            if extension[1:] in SUBTITLE_EXTENSIONS:
                return Claims()
            check_size(path, MAX_SIDECAR_BYTES, "a sidecar")
            content = path.read_bytes()
        return takeout_claims(content) if extension == ".json" else xmp_claims(content, sidecar=True)
    except UnreadableFileError as error:
        return Claims(problems=(f"its sidecar {path.name} was not used: {error}",))
