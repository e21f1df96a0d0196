"""Which reader a photo or video needs, by its first bytes: people rename files, and chat apps do it for them."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Literal

from hereabouts.core.errors import UnreadableFileError
from hereabouts.media.formats import classify
from hereabouts.media.limits import MAX_PHOTO_BYTES, check_size

Reader = Literal["still", "raw", "video"]

_STILL = re.compile(rb"\xff\xd8\xff|\x89PNG|GIF8|BM|RIFF....WEBP|II\+\0|MM\0\+", re.DOTALL)
_HEIF = re.compile(rb"....ftyp(?:....)*?(?:hei[cxms]|hev[cx]|mif[12]|msf1|avi[fs])", re.DOTALL)
_RAW = re.compile(rb"FUJIFILM|IIR[OS]|MMOR|IIU\0|\0MRM|II....HEAPCCDR|II\*\0....CR|....ftypcrx ", re.DOTALL)
_TIFF = re.compile(rb"II\*\0|MM\0\*")
# The directory entry of DNGVersion, in either byte order.
_DNG = re.compile(rb"\x12\xc6\x01\0\x04\0\0\0\x01|\xc6\x12\0\x01\0\0\0\x04\x01")
_VIDEO = re.compile(
    rb"....(?:ftyp|moov|mdat|wide|free|skip)|\x1aE\xdf\xa3|RIFF....AVI |\0\0\x01\xba|0&\xb2u", re.DOTALL
)


def reader_for(path: Path) -> Reader:
    """The reader for this file's content. Raises UnreadableFileError if it is empty, too large or something else."""
    with path.open("rb") as file:
        head = file.read(2048)
    if _RAW.match(head):
        reader: Reader = "raw"
    elif _TIFF.match(head):  # Most RAW formats are TIFF on the outside.
        suspect = path.suffix.lower() not in (".tif", ".tiff") or _DNG.search(head)
        reader = "raw" if suspect and _is_raw(path) else "still"
    elif _STILL.match(head) or _HEIF.match(head[: min(int.from_bytes(head[:4]), 64)]):
        reader = "still"
    elif head and (_VIDEO.match(head) or classify(path.name) == "video"):
        return "video"
    elif head:
        raise UnreadableFileError("its content is not a picture or video in a known format")
    else:
        reader = "still"
    check_size(path, MAX_PHOTO_BYTES, "a picture")
    return reader


def _is_raw(path: Path) -> bool:
    from hereabouts.media.raw import open_raw

    with suppress(UnreadableFileError), open_raw(path):
        return True
    return False
