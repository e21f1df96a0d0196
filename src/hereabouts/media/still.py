"""Ordinary pictures, through Pillow: opening them, which way is up, and what their tags claim."""

import struct
import warnings
from contextlib import suppress
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import IO

import pillow_heif
from PIL import Image, ImageFile, IptcImagePlugin, PngImagePlugin, UnidentifiedImageError
from PIL.ExifTags import Base

from hereabouts.core.errors import UnreadableFileError
from hereabouts.media.clocks import time_claims
from hereabouts.media.evidence import Claims, Source
from hereabouts.media.exif import directories, exif_claims, iptc_claims
from hereabouts.media.limits import MAX_PIXELS, MAX_SIDECAR_BYTES
from hereabouts.media.tags import caption_claims
from hereabouts.media.xmp import xmp_claims

# Pillow knows dozens more, and hands one of them to Ghostscript.
_FORMATS = ("JPEG", "HEIF", "PNG", "WEBP", "AVIF", "TIFF", "GIF", "BMP")
_XMP_IN_APP1 = b"http://ns.adobe.com/xap/1.0/\0"

pillow_heif.register_heif_opener(depth_images=False, aux_images=False)
Image.MAX_IMAGE_PIXELS = MAX_PIXELS  # Its own guard would refuse a 200-megapixel phone photo.
PngImagePlugin.MAX_TEXT_CHUNK = MAX_SIDECAR_BYTES  # Likewise a PNG with Photoshop's long history.
warnings.filterwarnings("ignore", module=r"PIL\.(Image|TiffImagePlugin|JpegImagePlugin)$")  # About junk in tags.


def open_picture(file: Path | IO[bytes]) -> ImageFile.ImageFile:
    """Reads the header and tags, and no pixels."""
    too_many = f"it has more than {MAX_PIXELS // 1_000_000:,} megapixels, which is the limit"
    try:
        picture = Image.open(file, formats=_FORMATS)
    except UnidentifiedImageError:
        raise UnreadableFileError("its header is damaged or cut short") from None
    except Image.DecompressionBombError:
        raise UnreadableFileError(too_many) from None
    if picture.width * picture.height > MAX_PIXELS:
        picture.close()
        raise UnreadableFileError(too_many)
    if isinstance(picture, PngImagePlugin.PngImageFile):
        _read_late_chunks(picture)
        _unpack_profiles(picture)
    return picture


def orientation(picture: ImageFile.ImageFile) -> int:
    """The EXIF orientation that is still to be applied to what Pillow decodes."""
    if picture.format == "TIFF":
        return 1
    if picture.format == "HEIF":
        return _heif_orientation(picture)
    with suppress(Exception):
        if (value := _exif(picture).get(Base.Orientation, 1)) in range(1, 9):
            return int(value)
    return 1


def still_claims(path: Path) -> Claims:
    with open_picture(path) as picture:
        width, height = picture.size[::-1] if orientation(picture) > 4 else picture.size
        return Claims(width=width, height=height).merged(tag_claims(picture))


def tag_claims(picture: ImageFile.ImageFile) -> Claims:
    """What EXIF, XMP, IPTC and PNG text say. A damaged block costs only itself."""
    claims = Claims()
    for read in (_from_exif, _from_xmp, _from_iptc, _from_png_text):
        with suppress(Exception):
            claims = claims.merged(read(picture))
    return claims


def _exif(picture: ImageFile.ImageFile) -> Image.Exif:
    return Image.Image.getexif(picture)  # PNG's own method decodes the picture to reach the chunks after it.


def _from_exif(picture: ImageFile.ImageFile) -> Claims:
    return exif_claims(*directories(_exif(picture)))


def _from_xmp(picture: ImageFile.ImageFile) -> Claims:
    packet = picture.info.get("xmp")
    return xmp_claims(packet) if packet and len(packet) <= MAX_SIDECAR_BYTES else Claims()


def _from_iptc(picture: ImageFile.ImageFile) -> Claims:
    records = IptcImagePlugin.getiptcinfo(picture)
    return iptc_claims(records) if records else Claims()


def _from_png_text(picture: ImageFile.ImageFile) -> Claims:
    if picture.format != "PNG":
        return Claims()
    stamp = picture.info.get("Creation Time", "")
    with suppress(ValueError):  # The specification suggests the date format of e-mail; Windows writes EXIF's.
        stamp = parsedate_to_datetime(stamp).isoformat()
    captions = caption_claims(Source.PNG, [picture.info.get("Title"), picture.info.get("Description")])
    return Claims(times=time_claims(Source.PNG, stamp), captions=captions)


def _read_late_chunks(picture: PngImagePlugin.PngImageFile) -> None:
    """Adds the tags that follow the pixels, by stepping over them."""
    file = picture.fp
    if file is None or not picture.tile:
        return
    file.seek(picture.tile[0].offset - 8)
    chunks = PngImagePlugin.PngStream(file)
    with suppress(SyntaxError, ValueError, OSError, struct.error):
        while (chunk := chunks.read())[0] != b"IEND":
            kind, start, length = chunk
            if kind in (b"eXIf", b"iTXt", b"tEXt", b"zTXt") and length <= MAX_SIDECAR_BYTES:
                chunks.call(kind, start, length)
            file.seek(start + length + 4)
    picture.info = chunks.im_info | picture.info


def _unpack_profiles(picture: PngImagePlugin.PngImageFile) -> None:
    """ImageMagick, Exiv2 and older ExifTool keep tags in text chunks: a name, a length, and then hexadecimal."""
    for name in ("exif", "APP1", "xmp"):
        with suppress(KeyError, IndexError, ValueError):
            block = bytes.fromhex("".join(picture.info.pop(f"Raw profile type {name}").split(maxsplit=2)[2].split()))
            is_xmp = name == "xmp" or block.startswith(_XMP_IN_APP1)
            picture.info.setdefault("xmp" if is_xmp else "exif", block.removeprefix(_XMP_IN_APP1))


def _heif_orientation(picture: ImageFile.ImageFile) -> int:
    """libheif turns a picture as its container says. Some converters leave only the EXIF tag to say it."""
    tagged = picture.info.get("original_orientation", 1)
    if tagged not in range(5, 9) or picture.width < picture.height or not picture.filename:
        return 1
    with open(picture.filename, "rb") as file:
        properties, complete, _ = file.read(65_536).partition(b"ipma")
    return int(tagged) if complete and b"irot" not in properties else 1
