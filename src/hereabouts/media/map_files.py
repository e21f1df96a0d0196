"""Any map file to features."""

from pathlib import Path

from hereabouts.media.features import MapFile
from hereabouts.media.geojson import read_geojson
from hereabouts.media.osm import read_osm


def read_map(path: Path) -> MapFile:
    """Open an extract or a GeoJSON file. Iterating its features raises `UnreadableFileError`."""
    suffixes = {suffix.lower() for suffix in path.suffixes[-3:]}
    is_geojson = ".geojson" in suffixes or (".json" in suffixes and suffixes.isdisjoint({".osm", ".overpass"}))
    return read_geojson(path) if is_geojson else read_osm(path)
