"""Writes the sample collection: `python -m examples.sample FOLDER`.

It has real photos that scikit-image ships, and drawn ones of an invented campus. All places and dates are staged, and
the dates follow today's, so that "yesterday" and "last summer" always have answers.
"""

import argparse
import io
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from importlib.util import find_spec
from pathlib import Path

from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

from examples import campus
from examples.camera import FOCAL_LENGTH_35MM, Pose, photograph

STAGED = "Hereabouts sample: the place and date are staged"


@dataclass(frozen=True)
class Snap:
    """A real photo, and where and in which month it is said to have been taken."""

    source: str
    credit: str
    at: tuple[float, float]
    month: int


_LISBON, _ROME, _TOKYO, _FLORIDA = (38.7139, -9.1334), (41.8925, 12.4853), (35.6812, 139.7671), (28.3922, -80.6077)
SNAPS = (
    Snap("chelsea.png", "Stefan van der Walt, CC0", _LISBON, 7),
    Snap("coffee.png", "Rachel Michetti, CC0", _ROME, 4),
    Snap("camera.png", "Lav Varshney, CC0", _LISBON, 7),
    Snap("rocket.jpg", "SpaceX, public domain", _FLORIDA, 2),
    Snap("astronaut.png", "NASA, public domain", _FLORIDA, 2),
    Snap("hubble_deep_field.jpg", "NASA, public domain", _FLORIDA, 2),
    Snap("clock_motion.png", "Stefan van der Walt, public domain", _TOKYO, 10),
    Snap("brick.png", "CC0 Textures, CC0", _ROME, 4),
    Snap("gravel.png", "CC0 Textures, CC0", _TOKYO, 10),
    Snap("grass.png", "linolafett, CC0", _LISBON, 7),
)

_WALK = (
    *((at, 0) for at in ((0, 4), (-58, 10), (58, 10), (-117, 8))),
    *((at, 180) for at in ((0, -14), (-65, -14), (61, -20))),
    ((-118, 0), 270),
    ((-142, -36), 325),
    ((112, 15), 0),
    ((101, 20), 60),
    ((118, -8), 85),
    ((243, 4), 3),
    ((-4, 2), 315),
    ((5, 2), 45),
)
POSES = {
    **{f"summer-{number:02}.jpg": Pose(*view) for number, view in enumerate(_WALK, 1)},
    **{f"winter-{number:02}.jpg": Pose(*_WALK[number - 1], snow=True) for number in (1, 5, 8, 10, 12, 14, 15)},
    "fair-01.jpg": Pose((0, -3), 0, fair=True),
    "fair-02.jpg": Pose((-3, 0), 85, fair=True),
}
"""The campus pictures. Summer is the last July that is over, winter the last December, and the fair was yesterday."""


def make(folder: Path, today: date) -> dict[str, set[str]]:
    """Writes the collection, and returns the places that each campus picture shows."""
    shipped = find_spec("skimage")
    if shipped is None or shipped.origin is None:
        raise SystemExit("The sample's photos come with scikit-image: install it with `pip install scikit-image`.")
    credits = [f"{STAGED}.", "The campus is invented, and its pictures are drawn.", "", "Photos, from scikit-image:"]
    for number, snap in enumerate(SNAPS, 1):
        name, taken = f"trips/IMG_{number:04}.jpg", _last(snap.month, today) + timedelta(hours=5 * number / 6)
        with Image.open(Path(shipped.origin).with_name("data") / snap.source) as photo:
            exif = _exif(taken, snap.at)
            exif[Base.Copyright] = snap.credit
            _save(folder / name, photo, exif)
        credits.append(f"{name}: {snap.credit}")

    shown = {}
    for number, (name, pose) in enumerate(POSES.items()):
        day = datetime.combine(today - timedelta(1), time(11)) if pose.fair else _last(12 if pose.snow else 7, today)
        exif = _exif(day + timedelta(minutes=7 * number), campus.lat_lon(pose.at))
        exif.get_ifd(IFD.Exif)[Base.FocalLengthIn35mmFilm] = FOCAL_LENGTH_35MM
        exif.get_ifd(IFD.GPSInfo).update(
            {GPS.GPSImgDirectionRef: "T", GPS.GPSImgDirection: float(pose.heading_deg), GPS.GPSHPositioningError: 3.0}
        )
        picture, shown[name] = photograph(pose)
        _save(folder / "drawn" / name, picture, exif)
    _write(folder / "campus.osm", campus.osm())
    _write(folder / "README.txt", "\n".join([*credits, ""]).encode())
    return shown


def _last(month: int, today: date) -> datetime:
    """A morning in the latest such month that is over."""
    return datetime(today.year - (today.month <= month), month, 12, 10)


def _exif(taken: datetime, at: tuple[float, float]) -> Image.Exif:
    exif = Image.Exif()
    exif[Base.Software] = STAGED
    exif.get_ifd(IFD.Exif)[Base.DateTimeOriginal] = f"{taken:%Y:%m:%d %H:%M:%S}"
    exif.get_ifd(IFD.GPSInfo).update(
        {
            GPS.GPSLatitudeRef: "NS"[at[0] < 0],
            GPS.GPSLatitude: (abs(at[0]) // 1, abs(at[0]) % 1 * 60, 0.0),
            GPS.GPSLongitudeRef: "EW"[at[1] < 0],
            GPS.GPSLongitude: (abs(at[1]) // 1, abs(at[1]) % 1 * 60, 0.0),
        }
    )
    return exif


def _save(path: Path, picture: Image.Image, exif: Image.Exif) -> None:
    jpeg = io.BytesIO()
    picture.convert("RGB").save(jpeg, "JPEG", exif=exif, quality=88)
    _write(path, jpeg.getvalue())


def _write(path: Path, content: bytes) -> None:
    """Leaves a file that is already right untouched, so that `add` need not read it again."""
    if not path.exists() or path.read_bytes() != content:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def main() -> None:
    """Writes the collection to the folder that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new or empty folder, or an earlier sample")
    folder = parser.parse_args().folder
    label = folder / "README.txt"
    if folder.is_dir() and any(folder.iterdir()) and not (label.exists() and STAGED.encode() in label.read_bytes()):
        parser.error(f"{folder} has other files in it: name a new folder")
    if not label.exists():
        _write(label, STAGED.encode())
    make(folder, date.today())


if __name__ == "__main__":
    main()
