"""Any photo or video as one small, upright sRGB picture, decoded as cheaply as its format allows."""

import io
import re
from pathlib import Path

from PIL import Image, JpegImagePlugin, TiffImagePlugin
from PIL.ExifTags import Base

from hereabouts.core.errors import UnreadableFileError
from hereabouts.media.colour import ADOBE_RGB, by_code_points, by_profile, to_eight_bits
from hereabouts.media.limits import MB, check_decoding, reading
from hereabouts.media.scale import shrink, small_size, upright
from hereabouts.media.sniff import reader_for
from hereabouts.media.still import open_picture, orientation

# Peak bytes for each decoded pixel, measured. These decoders keep whole copies beside Pillow's.
_BYTES_PER_PIXEL = {"WEBP": 17, "AVIF": 12, "HEIF": 7}
_MAX_MENDED_BYTES = 200 * MB
# A camera set to Adobe RGB embeds no profile, only this InteroperabilityIndex. Searching costs less than parsing.
_ADOBE_RGB_TAG = re.compile(rb"(?:\x04\0\0\0|\0\0\0\x04)R03\0")


def decode(path: Path, short_side: int) -> Image.Image:
    """An RGB picture whose short side is `short_side`, or less if the picture is small or a long panorama.

    A video gives one frame that is not blank. Up to 240, an iPhone's HEIC is served by its embedded thumbnail.
    Raises UnreadableFileError with the reason.
    """
    with reading("a picture or video"):
        reader = reader_for(path)
        if reader == "video":
            from hereabouts.media.frames import telling_frame

            return telling_frame(path, short_side)
        if reader == "raw":
            from hereabouts.media.raw import raw_picture

            preview, turn = raw_picture(path, short_side)
            return upright(_small(preview, short_side), turn)
        with open_picture(path) as picture:
            turn = orientation(picture)
            try:
                return upright(_small(picture, short_side), turn)
            except OSError as error:
                if isinstance(picture, JpegImagePlugin.JpegImageFile) and "truncated" in str(error):
                    return upright(_mended(path, short_side), turn)
                raise


def _small(picture: Image.Image, short_side: int) -> Image.Image:
    size = small_size(picture.size, short_side)
    if isinstance(picture, JpegImagePlugin.JpegImageFile):
        _check_scans(picture)
    picture.draft(None, size)
    check_decoding(picture.size, _bytes_per_pixel(picture), picture.format or "picture")
    picture.load()
    small = shrink(picture, size)
    if small.mode == "F":
        small = to_eight_bits(small, sixteen_bits=picture.mode != "F").convert("RGB")
    elif profile := picture.info.get("icc_profile"):
        small = by_profile(small, profile)
    else:
        small = by_code_points(small.convert("RGB"), *_code_points(picture))
    small.info = {}  # Or a thumbnail saved from it could carry the position, the old profile or the old orientation.
    return small


def _code_points(picture: Image.Image) -> tuple[int, int]:
    """The primaries and transfer curve of a picture without a profile."""
    if _ADOBE_RGB_TAG.search(picture.info.get("exif") or b""):
        return ADOBE_RGB, ADOBE_RGB
    named = picture.info.get("nclx_profile") or {}
    return named.get("color_primaries", 1), named.get("transfer_characteristics", 1)


def _check_scans(picture: JpegImagePlugin.JpegImageFile) -> None:
    """A JPEG in several scans needs all its coefficients in memory, however small it is decoded."""
    colour_by_colour = False
    if picture.fp and picture.layers > 1:  # Pillow has stopped just after the header of the first scan.
        picture.fp.seek(-10, io.SEEK_CUR)
        colour_by_colour = picture.fp.read(10).startswith(b"\xff\xda\x00\x08\x01")
    if picture.info.get("progressive") or colour_by_colour:
        samples = [across * down for _, across, down, _ in picture.layer]
        check_decoding(picture.size, 2 * sum(samples) / max(samples), "JPEG (progressive)")


def _bytes_per_pixel(picture: Image.Image) -> float:
    own = 1 if picture.mode in ("1", "L", "P") else 2 if picture.mode.startswith("I;16") else 4
    if not isinstance(picture, TiffImagePlugin.TiffImageFile):
        return _BYTES_PER_PIXEL.get(picture.format or "", own)
    # libtiff maps the file and unpacks a strip at a time, which may be the whole picture. Turning makes a copy.
    tags = picture.tag_v2
    rows = tags.get(TiffImagePlugin.TILELENGTH) or tags.get(TiffImagePlugin.ROWSPERSTRIP) or picture.height
    strip = min(1, rows / min(picture.size)) * max(4, sum(tags.get(TiffImagePlugin.BITSPERSAMPLE, ())) / 8)
    stored = tags.get(TiffImagePlugin.STRIPBYTECOUNTS) or tags.get(TiffImagePlugin.TILEBYTECOUNTS) or ()
    unpacking = strip + sum(stored) / (picture.width * picture.height) if picture.use_load_libtiff else 0
    return float(own * (1 if tags.get(Base.Orientation, 1) == 1 else 2) + unpacking)


def _mended(path: Path, short_side: int) -> Image.Image:
    """A JPEG that lacks only its last bytes, as some phones' panoramas do. What is missing decodes as grey."""
    if path.stat().st_size <= _MAX_MENDED_BYTES:
        with open_picture(io.BytesIO(path.read_bytes() + b"\xff\xd9")) as picture:
            small = _small(picture, short_side)
            row = picture.height * 9 // 10
            if picture.crop((0, row, picture.width, row + 1)).convert("L").getextrema() != (128, 128):
                return small
    raise UnreadableFileError("it is cut short: the end of the picture is missing")
