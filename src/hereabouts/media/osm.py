"""OpenStreetMap extracts to features.

The file is read twice, nodes and relations first and then ways, so the order of its objects does not matter.
"""

import struct
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

import osmium
import shapely
from shapely.geometry.base import BaseGeometry

from hereabouts.core.errors import UnreadableFileError
from hereabouts.media import osm_dialects
from hereabouts.media.features import Feature, MapFile

_POINT = struct.Struct("<BIdd")
_POLYGON_OF_ONE_RING = struct.pack("<BII", 1, 3, 1)
_LINE_HEADER_BYTES = 5
_ROUNDING_DEG = 1e-7
_EPOCH = datetime.fromtimestamp(0, UTC)
_CUT_OFF = "lie outside the extract or were cut off at its edge"

# A closed way with one of these keys is a loop (a roundabout, a fence), unless another key says that it is an area.
_LINE_KEYS = frozenset({"highway", "barrier", "railway", "waterway", "aerialway", "route"})
_AREA_KEYS = frozenset(
    {"building", "building:part", "amenity", "leisure", "landuse", "tourism", "shop", "public_transport", "place"}
)
_AREA_RELATIONS = (("type", "multipolygon"), ("type", "boundary"))


class _Relation(NamedTuple):
    id: int
    tags: dict[str, str]
    outer_ways: list[int]
    inner_ways: list[int]
    label_nodes: list[int]


def read_osm(path: Path) -> MapFile:
    """Open an extract in XML, PBF or Overpass's JSON. Iterating its features raises `UnreadableFileError`."""
    file = MapFile(is_extract=True)
    file.features = _features(path, file)
    return file


def encloses_area(tags: dict[str, str]) -> bool:
    """Whether a closed line with these tags stands for the ground inside it."""
    if "area" in tags:
        return tags["area"] != "no"
    return _LINE_KEYS.isdisjoint(tags) or not _AREA_KEYS.isdisjoint(tags)


def _features(path: Path, file: MapFile) -> Iterator[Feature]:
    try:
        with tempfile.TemporaryDirectory(prefix="hereabouts-", ignore_cleanup_errors=True) as scratch:
            yield from _Extract(osm_dialects.standard_file(path, Path(scratch), file), file).features()
    except (RuntimeError, ValueError, osmium.InvalidLocationError, *osm_dialects.ERRORS) as error:
        raise UnreadableFileError(f"not a whole OpenStreetMap file ({error}): download or export it again") from error


class _Extract:
    def __init__(self, source: osmium.io.File, file: MapFile) -> None:
        self._source = source
        self._file = file
        self._locations = osmium.NodeLocationsForWays(osmium.index.create_map("flex_mem"))
        self._locations.ignore_errors()
        self._wkb = osmium.geom.WKBFactory()
        self._relations: dict[int, _Relation] = {}
        self._member_lines: dict[int, list[bytes]] = {}
        self._labels: dict[int, Feature] = {}
        self._new_nodes: dict[int, tuple[float, float]] | None = None
        self._newest_edit = _EPOCH
        self._seen: set[str] | None = None

    def features(self) -> Iterator[Feature]:
        self._read_header()
        yield from self._nodes()
        for relation in self._relations.values():
            self._member_lines.update({way: [] for way in relation.outer_ways + relation.inner_ways})
        yield from self._ways()
        yield from self._areas()
        yield from self._labels.values()
        if self._file.as_of is None and self._newest_edit > _EPOCH:
            self._file.as_of = self._newest_edit

    def _read_header(self) -> None:
        with osmium.io.Reader(self._source, osmium.osm.NOTHING) as reader:
            header = reader.header()
        if header.has_multiple_object_versions:
            raise UnreadableFileError("a file of changes or history, not a map: add an extract of one date")
        if (box := header.box()).valid():
            self._file.bounds = (box.bottom_left.lat, box.bottom_left.lon, box.top_right.lat, box.top_right.lon)
        if stamp := header.get("osmosis_replication_timestamp"):
            self._file.as_of = datetime.fromisoformat(stamp)
        if header.get("sorting") != "Type_then_ID":
            self._seen = set()

    def _tags(self, item: Any, osm_id: str) -> dict[str, str]:
        """The object's tags, or none if the file has given it before."""
        tags = item.tags
        # Stopping short of the end spares pyosmium a C++ exception, which costs as much as reading five tags.
        found = dict(islice(tags, len(tags)))
        if found and self._seen is not None:
            if osm_id in self._seen:
                return {}
            self._seen.add(osm_id)
        if found and self._file.as_of is None:
            self._newest_edit = max(self._newest_edit, item.timestamp)
        return found

    def _nodes(self) -> Iterator[Feature]:
        areas_only = osmium.filter.TagFilter(*_AREA_RELATIONS)
        areas_only.enable_for(osmium.osm.RELATION)
        reader = osmium.FileProcessor(self._source, osmium.osm.NODE | osmium.osm.RELATION)
        item: Any
        for item in (
            reader.with_filter(self._locations).with_filter(osmium.filter.EmptyTagFilter()).with_filter(areas_only)
        ):
            if isinstance(item, osmium.osm.Relation):
                self._keep_relation(item)
            elif tags := self._tags(item, osm_id := f"n{item.id}"):
                location = item.location
                if not location.valid():
                    self._file.left_out["have no valid position"] += 1
                    continue
                feature = _feature(osm_id, tags, _POINT.pack(1, 1, location.lon, location.lat))
                if "place" in tags:
                    self._labels[item.id] = feature
                else:
                    yield feature

    def _keep_relation(self, item: osmium.osm.Relation) -> None:
        if tags := self._tags(item, f"r{item.id}"):
            members = list(item.members)
            self._relations[item.id] = _Relation(
                item.id,
                tags,
                outer_ways=[m.ref for m in members if m.type == "w" and m.role in ("outer", "")],
                inner_ways=[m.ref for m in members if m.type == "w" and m.role == "inner"],
                label_nodes=[m.ref for m in members if m.type == "n"],
            )

    def _ways(self) -> Iterator[Feature]:
        way: Any
        for way in osmium.FileProcessor(self._source, osmium.osm.WAY).with_filter(self._locations):
            way_id = way.id
            tags = self._tags(way, osm_id := f"w{way_id}")
            is_member = way_id in self._member_lines
            if not tags and not is_member:
                continue
            try:
                lines, whole = [bytes.fromhex(self._wkb.create_linestring(way))], True
            except (osmium.InvalidLocationError, RuntimeError):
                lines, whole = self._known_stretches(way), False
            if is_member:
                self._member_lines[way_id] = lines
            if not tags or ("boundary" in tags and is_member):
                continue
            is_area = bool(lines) and way.is_closed() and encloses_area(tags)
            if is_area and whole and len(lines[0]) >= _LINE_HEADER_BYTES + 4 + 4 * 16:
                yield _feature(osm_id, tags, _POLYGON_OF_ONE_RING + lines[0][_LINE_HEADER_BYTES:])
            elif lines:
                yield _feature(osm_id, tags, _remnant(lines, is_area))
            else:
                self._file.left_out[_CUT_OFF] += 1

    def _known_stretches(self, way: osmium.osm.Way) -> list[bytes]:
        """The runs of the way whose nodes are in the file, as WKB lines."""
        points = [(node.lon, node.lat) if node.location.valid() else self._new_node(node.ref) for node in way.nodes]
        runs = [list(filter(None, run)) for known, run in groupby(points, key=lambda point: point is not None) if known]
        return [shapely.LineString(run).wkb for run in runs if len(set(run)) > 1]

    def _new_node(self, node_id: int) -> tuple[float, float] | None:
        """An editor numbers the nodes it has not uploaded below zero, and osmium's index holds none of those."""
        if node_id >= 0:
            return None
        if self._new_nodes is None:
            nodes: Any = osmium.FileProcessor(self._source, osmium.osm.NODE)
            self._new_nodes = {n.id: (n.lon, n.lat) for n in nodes if n.id < 0 and n.location.valid()}
        return self._new_nodes.get(node_id)

    def _areas(self) -> Iterator[Feature]:
        for relation in self._relations.values():
            shape = self._assemble(relation)
            if shape is None:
                self._file.left_out[_CUT_OFF] += 1
                continue
            tags = relation.tags
            for node_id in relation.label_nodes:
                # A town is mapped twice, as a boundary and as the point where its name is drawn.
                if node_id in self._labels and self._labels[node_id].tags.get("name") == tags.get("name"):
                    tags = self._labels.pop(node_id).tags | tags
            yield _feature(f"r{relation.id}", tags, shape)

    def _assemble(self, relation: _Relation) -> bytes | None:
        outer = [line for way in relation.outer_ways for line in self._member_lines[way]]
        inner = [line for way in relation.inner_ways for line in self._member_lines[way]]
        if not outer:
            return None
        chains = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(shapely.from_wkb(outer))))
        area = shapely.union_all(faces := _faces(outer))
        whole = all(self._member_lines[way] for way in relation.outer_ways)
        if "boundary" in relation.tags and not (whole and shapely.covers(area.buffer(_ROUNDING_DEG), chains).all()):
            return None  # Part of a border does not tell which side is inside.
        if area.is_empty:
            remnant = _remnant(list(shapely.to_wkb(chains)), "building" in relation.tags)
            area = shapely.make_valid(shapely.from_wkb(remnant), method="structure")
        if not inner:
            return area.wkb
        holes = shapely.union_all(_faces(inner))
        islands = [face for face in faces if holes.contains_properly(face)]
        return shapely.union_all([area.difference(holes), *islands]).wkb


def _feature(osm_id: str, tags: dict[str, str], wkb: bytes) -> Feature:
    return Feature(None if osm_id[1] == "-" else osm_id, tags, wkb)


def _faces(lines: list[bytes]) -> list[BaseGeometry]:
    """Each patch of ground that the lines enclose."""
    return list(shapely.polygonize([shapely.union_all(shapely.from_wkb(lines))]).geoms)


def _remnant(lines: list[bytes], is_area: bool) -> bytes:
    """What is left of a cut way. An area is closed straight across the cut."""
    shapes = shapely.from_wkb(lines)
    points = shapely.get_coordinates(shapes)
    if is_area and len(set(map(tuple, points))) >= 3:
        return shapely.Polygon(points).wkb
    return lines[0] if len(lines) == 1 else shapely.MultiLineString(list(shapes)).wkb
