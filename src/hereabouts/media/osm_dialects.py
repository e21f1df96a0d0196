"""OpenStreetMap files that osmium would refuse or misread, rewritten as plain ones.

Overpass writes JSON, puts positions inside ways (`out geom`, `out center`), and reports a failed query in a remark
at the end of an otherwise good file. JOSM keeps what the user deleted, marked only by an attribute.
"""

import bz2
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import osmium

from hereabouts.core.errors import UnreadableFileError
from hereabouts.media.features import MapFile

ERRORS = (ElementTree.ParseError, EOFError, zlib.error, OSError, KeyError, TypeError, AttributeError)
"""What reading a damaged file raises."""

HEAD_BYTES = 4096
_DIALECT = re.compile(rb"""generator=["'](Overpass|JOSM)""")
_FIRST_SPARE_ID = 2**50
"""Nodes made for positions that came without an id are numbered from here, far above any real one."""

Element = dict[str, Any]
"""A node, way or relation as Overpass's JSON has it."""


class IncompleteReplyError(UnreadableFileError):
    """The Overpass server gave up on the query, and said so after what it had found."""


def open_unpacked(path: Path) -> io.BufferedIOBase:
    """The file's bytes, unpacked if its name says that it is compressed."""
    match path.suffix.lower():
        case ".gz":
            return gzip.open(path)
        case ".bz2":
            return bz2.open(path)
    return path.open("rb")


def standard_file(path: Path, scratch: Path, file: MapFile) -> osmium.io.File:
    """A file that osmium reads rightly: this one, or a copy in `scratch`. Notes its date and bounds in `file`."""
    with open_unpacked(path) as stream:
        head = stream.read(HEAD_BYTES)
        stream.seek(0)
        is_pbf = b"OSMHeader" in head[:32]
        if not is_pbf and b"<" not in head[:16]:
            return _rewrite(_json_elements(stream, file), scratch)
        if not is_pbf and _DIALECT.search(head):
            return _rewrite(_xml_elements(stream, file), scratch)
    packing = path.suffix.lower() if path.suffix.lower() in (".gz", ".bz2") else ""
    # The path is absolute because osmium hands a name that starts like a URL to curl.
    return osmium.io.File(path.absolute(), "pbf" if is_pbf else f"osm{packing}")


def _json_elements(stream: io.BufferedIOBase, file: MapFile) -> Iterator[Element]:
    reply = json.load(stream)
    _check_remark(reply.get("remark"))
    _note_date(reply.get("osm3s", {}).get("timestamp_osm_base"), file)
    if "bounds" in reply:
        _note_bounds(reply["bounds"], file)
    yield from reply["elements"]


def _xml_elements(stream: io.BufferedIOBase, file: MapFile) -> Iterator[Element]:
    events = ElementTree.iterparse(stream, ("start", "end"))
    _, root = next(events)
    depth = 0
    for event, item in events:
        depth += 1 if event == "start" else -1
        if depth:
            continue
        if item.tag == "remark":
            _check_remark(item.text)
        elif item.tag == "meta":
            _note_date(item.get("osm_base"), file)
        elif item.tag == "bounds":
            _note_bounds(item.attrib, file)
        elif item.get("action") != "delete" and item.get("visible") != "false":
            yield _xml_element(item)
        root.clear()


def _xml_element(item: ElementTree.Element) -> Element:
    element: Element = {**item.attrib, "type": item.tag}
    if len(item):
        element["tags"] = {tag.get("k", ""): tag.get("v", "") for tag in item.findall("tag")}
        points = [point.attrib for point in item.findall("nd")]
        element["nodes"] = [point["ref"] for point in points if "ref" in point]
        element["geometry"] = points
        element["members"] = [
            {**member.attrib, "geometry": [point.attrib for point in member]} for member in item.findall("member")
        ]
        element["center"] = next((centre.attrib for centre in item.findall("center")), None)
    return element


def _check_remark(remark: str | None) -> None:
    if remark and "error" in remark:
        raise IncompleteReplyError(f"the Overpass server did not finish ({remark.strip()}): ask for a smaller area")


def _note_date(stamp: str | None, file: MapFile) -> None:
    # A private server may put a sequence number here.
    if stamp and stamp.endswith("Z"):
        file.as_of = datetime.fromisoformat(stamp)


def _note_bounds(box: dict[str, Any], file: MapFile) -> None:
    south, west, north, east = (float(box[side]) for side in ("minlat", "minlon", "maxlat", "maxlon"))
    if file.bounds:  # JOSM lists every download.
        south, west = min(south, file.bounds[0]), min(west, file.bounds[1])
        north, east = max(north, file.bounds[2]), max(east, file.bounds[3])
    file.bounds = (south, west, north, east)


def _rewrite(elements: Iterator[Element], scratch: Path) -> osmium.io.File:
    copy = osmium.io.File(scratch / "plain.opl", "opl")
    with osmium.SimpleWriter(copy) as writer:
        rewriter = _Rewriter(writer)
        for element in elements:
            rewriter.add(element)
    return copy


class _Rewriter:
    def __init__(self, writer: osmium.SimpleWriter) -> None:
        self._writer = writer
        self._spare_ids = count(_FIRST_SPARE_ID)
        self._spare_nodes: dict[tuple[float, float], int] = {}

    def add(self, element: Element) -> None:
        if element["type"] not in ("node", "way", "relation"):
            return
        common = {"id": int(element["id"]), "tags": element.get("tags", {}), "timestamp": element.get("timestamp")}
        if element["type"] == "node":
            if "lat" in element:
                self._writer.add_node(osmium.osm.mutable.Node(location=_location(element), **common))
        elif element.get("center"):
            # Only the middle is known, so it stands on the map as a point that has no OpenStreetMap id of its own.
            common["id"] = -next(self._spare_ids)
            self._writer.add_node(osmium.osm.mutable.Node(location=_location(element["center"]), **common))
        elif element["type"] == "way":
            nodes = self._inline_nodes(element) or [int(node) for node in element.get("nodes", ())]
            self._writer.add_way(osmium.osm.mutable.Way(nodes=nodes, **common))
        else:
            members = [self._member(member) for member in element.get("members", ())]
            self._writer.add_relation(osmium.osm.mutable.Relation(members=members, **common))

    def _member(self, member: Element) -> tuple[str, int, str]:
        ref = int(member["ref"])
        if nodes := self._inline_nodes(member):
            self._writer.add_way(osmium.osm.mutable.Way(id=ref, nodes=nodes))
        return member["type"][0], ref, member.get("role", "")

    def _inline_nodes(self, element: Element) -> list[int]:
        points = element.get("geometry", ())
        if not any(point and "lat" in point for point in points):
            return []
        return [self._spare_node(point) for point in points]

    def _spare_node(self, point: Element | None) -> int:
        if not point or "lat" not in point:
            return next(self._spare_ids)  # It lay outside the query's box, and stays missing.
        location = _location(point)
        if location not in self._spare_nodes:
            self._spare_nodes[location] = next(self._spare_ids)
            self._writer.add_node(osmium.osm.mutable.Node(id=self._spare_nodes[location], location=location))
        return self._spare_nodes[location]


def _location(point: Element) -> tuple[float, float]:
    return float(point["lon"]), float(point["lat"])
