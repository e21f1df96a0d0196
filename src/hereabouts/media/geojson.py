"""GeoJSON to features: a team's own site plan, or OpenStreetMap data that another tool has converted."""

import json
import math
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import shapely
from shapely.geometry import shape

from hereabouts.core.errors import UnreadableFileError
from hereabouts.media.features import Feature, MapFile
from hereabouts.media.osm import encloses_area
from hereabouts.media.osm_dialects import open_unpacked

MAX_BYTES = 1_000_000_000
"""JSON is parsed whole. A million buildings take about 400 MB."""

LAYER_TAG = "hereabouts:layer"
"""The tag for the name of the feature's collection, such as "buildings"."""

_SYNONYMS = {
    "name": ("title", "label", "building_name", "bldg_name"),
    "alt_name": ("alias", "aliases", "alt_names", "other_names"),
    "ref": ("code",),
    "height": ("height_m",),
    "building:levels": ("levels", "floors", "storeys", "stories"),
    "addr:full": ("address",),
}
# Shapefiles and databases allow no colon in a column's name.
_LOST_COLON = re.compile(r"^(addr|building|name|roof)_(?=.)")
_OSM_ID = re.compile(r"([nwr])(?:ode/|ay/|elation/)?([1-9]\d*)")
_DEGREE_SYSTEMS = re.compile(r"CRS:?8[34]|\b(4326|4979|4258|4269|4283|7844|4167|4617|6668)\b|WGS ?84$", re.IGNORECASE)
_EXPORT_AGAIN = "export it again in WGS 84 (EPSG:4326), longitude first"
_GEOMETRIES = frozenset(
    {"Point", "MultiPoint", "LineString", "MultiLineString", "Polygon", "MultiPolygon", "GeometryCollection"}
)


def read_geojson(path: Path) -> MapFile:
    """Open a GeoJSON file. Iterating its features raises `UnreadableFileError`."""
    file = MapFile(is_extract=False)
    file.features = _features(path, file)
    return file


def _features(path: Path, file: MapFile) -> Iterator[Feature]:
    document = _load(path)
    layer = str(document.get("name") or path.name.partition(".")[0])
    for item in document["features"]:
        if isinstance(item, Feature):
            _check_degrees(item)
            yield item._replace(tags=item.tags | {LAYER_TAG: layer})
        else:
            file.left_out["have no usable geometry"] += 1


def _load(path: Path) -> dict[str, Any]:
    try:
        with open_unpacked(path) as stream:
            text = stream.read(MAX_BYTES + 1)
        if len(text) > MAX_BYTES:
            raise UnreadableFileError(f"larger than {MAX_BYTES // 10**9} GB: split it, or add it as .osm.pbf")
        # Each feature shrinks to WKB as soon as it is parsed, so the nested lists of the whole file never exist.
        document = json.loads(text, object_hook=_compact)
    except (ValueError, RecursionError, EOFError, OSError, zlib.error) as error:
        raise UnreadableFileError(f"not valid JSON in UTF-8 ({error}): export it again as GeoJSON") from error
    if isinstance(document, Feature | list):
        document = {"features": document if isinstance(document, list) else [document]}
    if not isinstance(document, dict) or not isinstance(document.get("features"), list):
        raise UnreadableFileError("not a GeoJSON Feature or FeatureCollection: export it again as GeoJSON")
    match document.get("crs"):
        case {"properties": {"name": system} | {"code": system}} if not _DEGREE_SYSTEMS.search(str(system)):
            raise UnreadableFileError(f"its coordinates are in the projected system {system}: {_EXPORT_AGAIN}")
    return document


def _compact(item: dict[str, Any]) -> dict[str, Any] | Feature:
    geometry = item.get("geometry")
    if not isinstance(geometry, dict) or str(geometry.get("type")) not in _GEOMETRIES:
        return item
    tags = _tags(item.get("properties"))
    try:
        outline = shapely.force_2d(shape(geometry))
    except (ValueError, TypeError, KeyError, IndexError, AttributeError, shapely.errors.ShapelyError):
        return item
    if outline.is_empty or not math.isfinite(sum(outline.bounds) + outline.length):
        return item
    if (
        isinstance(outline, shapely.LineString)
        and outline.is_closed
        and len(outline.coords) > 3
        and encloses_area(tags)
    ):
        outline = shapely.Polygon(outline)  # Drawing programs export a footprint as a closed line.
    return Feature(_osm_id(item, tags), tags, outline.wkb)


def _tags(properties: object) -> dict[str, str]:
    if not isinstance(properties, dict):
        return {}
    tags = _flat(properties)
    tags |= _flat(next((inner for key, inner in properties.items() if key.lower() == "tags"), None))
    for tag, synonyms in _SYNONYMS.items():
        if tag not in tags and (value := next((tags[key] for key in synonyms if key in tags), None)):
            tags[tag] = value
    return tags


def _flat(properties: object) -> dict[str, str]:
    if not isinstance(properties, dict):
        return {}
    pairs = (("_".join(key.lower().split()), _text(value)) for key, value in properties.items())
    return {key if key == "building_name" else _LOST_COLON.sub(r"\1:", key): text for key, text in pairs if text}


def _text(value: object) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case float() if value.is_integer():
            return str(int(value))
        case str() | int() | float():
            # JSON can spell half a surrogate pair, which no database stores.
            return str(value).strip().encode(errors="replace").decode()
        case list():
            return ";".join(filter(None, map(_text, value)))
    return ""


def _osm_id(item: dict[str, Any], tags: dict[str, str]) -> str | None:
    """The id as osmtogeojson, osmium and QuickOSM write it. A bare "n1" may be a plan's own numbering."""
    spellings = (
        str(item.get("id")) if "/" in str(item.get("id")) else "",
        tags.get("@id", ""),
        f"{tags.get('type')}/{tags.get('id')}",
        f"{tags.get('@type')}/{tags.get('@id')}",
        f"{tags.get('osm_type')}/{tags.get('osm_id')}",
    )
    return next((match[1] + match[2] for text in spellings if (match := _OSM_ID.fullmatch(text))), None)


def _check_degrees(feature: Feature) -> None:
    west, south, east, north = shapely.from_wkb(feature.wkb).bounds
    if west >= -360 and east <= 360 and south >= -90 and north <= 90:
        return
    where = f"{feature.tags.get('name', 'a feature')} lies at ({west:.10g}, {south:.10g})"
    if max(abs(west), abs(east)) <= 90 and max(abs(south), abs(north)) <= 180:
        raise UnreadableFileError(f"{where}, so latitude and longitude are swapped: {_EXPORT_AGAIN}")
    raise UnreadableFileError(f"{where}, which is not in degrees but in a projected or local system: {_EXPORT_AGAIN}")
