"""What a file's name says it is. Content decides how it is then read."""

from typing import Literal

FileClass = Literal["photo", "raw", "video", "sidecar", "track", "table", "map"]

SUBTITLE_EXTENSIONS = ("srt", "vtt", "ass", "ssa")

_EXTENSIONS: dict[FileClass, str] = {
    "photo": "jpg jpeg jpe jfif mpo insp png webp heic heif hif avif tif tiff gif bmp",
    "raw": "dng cr2 cr3 crw nef nrw arw sr2 srf raf orf rw2 rwl pef srw 3fr fff iiq erf mef mrw kdc dcr",
    "video": "mp4 mov m4v 3gp 3g2 mkv webm avi mts m2ts mpg mpeg wmv mp",
    "sidecar": f"xmp json {' '.join(SUBTITLE_EXTENSIONS)}",
    "track": "gpx",
    "table": "csv tsv",
    "map": "osm pbf geojson",
}
_MAP_ENDINGS = (".osm.gz", ".osm.bz2", ".osm.xml", ".osm.json", ".overpass.json", ".geo.json", ".geojson.gz")
_CLASSES = {extension: kind for kind, extensions in _EXTENSIONS.items() for extension in extensions.split()}


def classify(name: str) -> FileClass | None:
    """The class of a file name, or None for what is none of our business."""
    name = name.lower()
    if name.startswith("._"):  # macOS keeps a file's attributes under such a name on foreign drives.
        return None
    if name.endswith(_MAP_ENDINGS):
        return "map"
    stem, extension = split_name(name)
    return _CLASSES.get(extension) if stem else None


def split_name(name: str) -> tuple[str, str]:
    """A name's stem, and its extension without the dot."""
    stem, dot, extension = name.rpartition(".")
    return (stem, extension) if dot else (name, "")
