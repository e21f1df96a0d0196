"""Makes folders of 12-megapixel photos that cost as much to decode as a phone's."""

import io
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageOps

SIZE = (4032, 3024)
TILES_ACROSS = 6  # Each small photo is enlarged about 1.4 times, so that fine detail is as dense as from a lens.
NOISE_LEVELS = 1.5  # Sensor noise, which takes much of a real file's bytes.

# Decoding time follows file size. These give a phone's: about 3 MB as JPEG, and half that as HEIC.
JPEG = {"format": "JPEG", "quality": 90, "subsampling": "4:2:0"}
HEIC = {"format": "HEIF", "quality": 42, "tile_size": 512, "thumbnails": [320], "enc_params": {"preset": "ultrafast"}}
SCENES = {"jpg": 8, "heic": 2}  # Encoding is slow, so files share their pixels. None of the programs can tell.

FIRST_TAKEN = datetime(2025, 6, 1, 9)


def make_photos(data: Path, folder: Path, suffix: str, count: int) -> None:
    """Writes `count` files, each with its own capture time and so its own bytes."""
    pillow_heif.register_heif_opener()
    sources = sorted((data / "regions" / "images").glob("*.jpg"))
    rng = np.random.default_rng(0)
    scenes = []
    for _ in range(min(count, SCENES[suffix])):
        encoded = io.BytesIO()
        _scene(sources, rng).save(encoded, exif=_exif().tobytes(), **(JPEG if suffix == "jpg" else HEIC))
        scenes.append(encoded.getvalue())
    folder.mkdir()
    for index in range(count):
        taken = _stamp(FIRST_TAKEN + timedelta(minutes=7 * index))
        photo = scenes[index % len(scenes)].replace(_stamp(FIRST_TAKEN).encode(), taken.encode())
        (folder / f"IMG_{index:04}.{suffix}").write_bytes(photo)


def _scene(sources: list[Path], rng: np.random.Generator) -> Image.Image:
    width, height = (side // TILES_ACROSS for side in SIZE)
    mosaic = Image.new("RGB", SIZE)
    for index, source in enumerate(rng.choice(len(sources), TILES_ACROSS**2, replace=False)):
        row, column = divmod(index, TILES_ACROSS)
        tile = ImageOps.fit(Image.open(sources[source]).convert("RGB"), (width, height))
        mosaic.paste(tile, (column * width, row * height))
    noise = rng.standard_normal((SIZE[1], SIZE[0], 1), np.float32) * NOISE_LEVELS
    return Image.fromarray((np.asarray(mosaic) + noise).clip(0, 255).astype(np.uint8))


def _exif() -> Image.Exif:
    """A phone's tags, without the zone, so that it has to be looked up from the position."""
    base, gps = ExifTags.Base, ExifTags.GPS
    exif = Image.Exif()
    exif.update({base.Make: "Apple", base.Model: "iPhone 13"})
    exif[ExifTags.IFD.Exif] = {base.DateTimeOriginal: _stamp(FIRST_TAKEN), base.FocalLengthIn35mmFilm: 26}
    exif[ExifTags.IFD.GPSInfo] = {
        gps.GPSLatitudeRef: "N",
        gps.GPSLatitude: (38, 42, 50),
        gps.GPSLongitudeRef: "W",
        gps.GPSLongitude: (9, 8, 22),
        gps.GPSImgDirectionRef: "T",
        gps.GPSImgDirection: 75,
    }
    return exif


def _stamp(time: datetime) -> str:
    return time.strftime("%Y:%m:%d %H:%M:%S")
