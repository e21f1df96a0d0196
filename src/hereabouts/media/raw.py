"""Camera RAW files: LibRaw finds the size and the preview, and Pillow reads the tags."""

import io
import mmap
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import rawpy
from PIL import Image
from PIL.ExifTags import Base

from hereabouts.core.errors import UnreadableFileError
from hereabouts.media.clocks import time_claims
from hereabouts.media.evidence import Claims, Source
from hereabouts.media.exif import directories, exif_claims
from hereabouts.media.limits import MAX_SIDECAR_BYTES, check_decoding
from hereabouts.media.still import open_picture, tag_claims
from hereabouts.media.xmp import xmp_claims

_ORIENTATION_OF_FLIP = {0: 1, 1: 2, 2: 4, 3: 3, 4: 5, 5: 8, 6: 6, 7: 7}
_DEVELOPING_BYTES_PER_PIXEL = 12
_CR3_HEADER_BYTES = 262_144
_XMP_BOX = b"uuid" + bytes.fromhex("be7acfcb97a942e89c71999491e3afac")


def raw_claims(path: Path) -> Claims:
    with open_raw(path) as raw:
        size = raw.sizes
        width, height = (size.crop_width, size.crop_height) if size.crop_width else (size.width, size.height)
        claims = Claims(width=height, height=width) if size.flip > 3 else Claims(width=width, height=height)
        with suppress(Exception), path.open("rb") as file:
            claims = claims.merged(header_claims(file))
        if not claims.times:
            with suppress(rawpy.LibRawError, UnreadableFileError):
                if isinstance(preview := raw.extract_thumb().data, bytes):
                    claims = claims.merged(tag_claims(open_picture(io.BytesIO(preview))))
        if not claims.times:
            with suppress(rawpy.LibRawError):  # For this, rawpy unpacks the sensor's data, which may be damaged.
                claims = claims.merged(Claims(times=time_claims(Source.RAW, raw.other.timestamp.isoformat())))
        return claims


def raw_picture(path: Path, short_side: int) -> tuple[Image.Image, int]:
    """The camera's own preview, or else the sensor's picture at half size, and the orientation to apply to it."""
    with open_raw(path) as raw:
        size = raw.sizes
        turn = _ORIENTATION_OF_FLIP.get(size.flip, 1)
        preview = None
        with suppress(rawpy.LibRawError, UnreadableFileError):
            data = raw.extract_thumb().data
            preview = open_picture(io.BytesIO(data)) if isinstance(data, bytes) else Image.fromarray(data)
        if preview and turn > 4 and preview.height > preview.width and size.width > size.height:
            turn = 1  # Converters store a preview that is upright already.
        if preview and min(preview.size) >= min(short_side, size.width, size.height):
            return preview, turn
        try:
            check_decoding((size.raw_width, size.raw_height), _DEVELOPING_BYTES_PER_PIXEL, "RAW")
            return Image.fromarray(raw.postprocess(half_size=True, use_camera_wb=True)), 1
        except (rawpy.LibRawError, UnreadableFileError):
            if preview is None:
                raise
            return preview, turn


@contextmanager
def open_raw(path: Path) -> Iterator[rawpy.RawPy]:
    with rawpy.RawPy() as raw:
        try:
            if str(path).isprintable():
                raw.open_file(str(path))
            else:  # rawpy takes only names that are valid text.
                raw.open_buffer(io.BytesIO(path.read_bytes()))
        except rawpy.LibRawError:
            raise UnreadableFileError("it is damaged, or a RAW format that LibRaw does not know") from None
        yield raw


def header_claims(file: IO[bytes]) -> Claims:
    """What the tags at the head of a RAW file claim."""
    head = file.read(_CR3_HEADER_BYTES)
    if head[4:12] == b"ftypcrx ":  # Canon's CR3 keeps each directory as a little TIFF in a box of its own.
        main, exif, gps = (_cr3_directory(head, box) for box in (b"CMT1", b"CMT2", b"CMT4"))
        return _with_xmp(exif_claims(main | exif, gps), _cr3_packet(head))
    if head.startswith(b"FUJIFILM"):  # The tags are in its preview, where LibRaw may put its own before them.
        start, length = (int.from_bytes(head[at : at + 4]) for at in (84, 88))
        file.seek(start)
        return tag_claims(open_picture(io.BytesIO(file.read(min(length, MAX_SIDECAR_BYTES)))))
    if head[:2] not in (b"II", b"MM"):
        return Claims()
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY) as content:
        # Olympus and Panasonic depart from TIFF in these two bytes. Only our private copy of the page changes.
        content[2:4] = b"*\0" if head[:2] == b"II" else b"\0*"
        tags = Image.Exif()
        tags.load_from_fp(content)  # type: ignore[arg-type]
        main, gps = directories(tags)
    return _with_xmp(exif_claims(main, gps), main.get(Base.XMLPacket))


def _with_xmp(claims: Claims, packet: object) -> Claims:
    with suppress(UnreadableFileError):
        if packet and isinstance(packet, bytes):
            return claims.merged(xmp_claims(packet))
    return claims


def _cr3_packet(head: bytes) -> bytes:
    before, found, rest = head.partition(_XMP_BOX)
    return rest[: int.from_bytes(before[-4:]) - 4 - len(_XMP_BOX)] if found else b""


def _cr3_directory(head: bytes, box: bytes) -> dict[int, object]:
    tags = Image.Exif()
    tags.load(head.partition(box)[2])
    return directories(tags)[0]
