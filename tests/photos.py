"""Small photos and libraries for tests."""

import hashlib
from datetime import datetime
from pathlib import Path

import numpy as np
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

from hereabouts.store.catalog import Catalog


def write_photo(path, taken=None, at=None, heading=None, *, caption=None, camera=None, picture=None, seed=None):
    """Writes a JPEG and returns its path.

    `taken` is a datetime or ISO text, with or without an offset, and `at` is (lat, lon). Without a PIL `picture`,
    the pixels are blotches that follow from `seed`, or else from the file's name.
    """
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    exif = Image.Exif()
    if taken:
        taken = datetime.fromisoformat(taken) if isinstance(taken, str) else taken
        exif.get_ifd(IFD.Exif)[Base.DateTimeOriginal] = taken.strftime("%Y:%m:%d %H:%M:%S")
        if taken.tzinfo:
            exif.get_ifd(IFD.Exif)[Base.OffsetTimeOriginal] = taken.isoformat()[-6:]
    if at:
        exif.get_ifd(IFD.GPSInfo).update(
            {
                GPS.GPSLatitudeRef: "N" if at[0] >= 0 else "S",
                GPS.GPSLatitude: _sexagesimal(at[0]),
                GPS.GPSLongitudeRef: "E" if at[1] >= 0 else "W",
                GPS.GPSLongitude: _sexagesimal(at[1]),
            }
        )
    if heading is not None:
        exif.get_ifd(IFD.GPSInfo).update({GPS.GPSImgDirectionRef: "T", GPS.GPSImgDirection: float(heading)})
    if caption:
        exif[Base.ImageDescription] = caption
    if camera:
        exif[Base.Make], exif[Base.Model] = "Test", camera
    picture = picture or blotches(path.name if seed is None else seed)
    picture.convert("RGB").save(path, "JPEG", exif=exif, quality=90)
    return path


def blotches(seed, size=(96, 64)):
    """A picture that differs from seed to seed."""
    colours = np.frombuffer(hashlib.shake_128(ascii(seed).encode()).digest(4 * 6 * 3), np.uint8).reshape(4, 6, 3)
    return Image.fromarray(colours).resize(size, Image.Resampling.BICUBIC)


def facts_library(folder, *paths, **options):
    """An open catalog in `folder` that has the facts of `paths`. No model is loaded."""
    from hereabouts.indexing.add import add

    catalog = Catalog(folder)
    add(catalog, paths, pictures=False, **options)
    return catalog


def _sexagesimal(degrees):
    minutes, seconds = divmod(round(abs(degrees) * 3600, 4), 60)
    return (*map(float, divmod(minutes, 60)), round(seconds, 4))
