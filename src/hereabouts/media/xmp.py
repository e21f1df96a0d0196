"""Claims from an XMP packet, inside a file or beside it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from hereabouts.media.clocks import time_claims
from hereabouts.media.coordinates import angle, heading_claims, in_hemisphere, number, position_claims
from hereabouts.media.evidence import Claims, HeadingClaim, LensClaim, PositionClaim, Source, TimeClaim
from hereabouts.media.exif import lens_claims
from hereabouts.media.limits import reading
from hereabouts.media.tags import caption_claims, tag_text, text_claims

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_REGION = "{http://www.metadataworkinggroup.com/schemas/regions/}"
_ACDSEE_REGION = "{http://ns.acdsee.com/regions/}"
_WINDOWS_REGION = "{http://ns.microsoft.com/photo/1.2/t/Region#}"
_PREFIXES = {
    "http://ns.adobe.com/exif/1.0/": "exif",
    "http://ns.adobe.com/tiff/1.0/": "tiff",
    "http://ns.adobe.com/xap/1.0/": "xmp",
    "http://ns.adobe.com/photoshop/1.0/": "photoshop",
    "http://ns.adobe.com/lightroom/1.0/": "lr",
    "http://purl.org/dc/elements/1.1/": "dc",
    "http://iptc.org/std/Iptc4xmpExt/2008-02-29/": "iptc",
    "http://www.digikam.org/ns/1.0/": "digiKam",
    "http://ns.google.com/photos/1.0/panorama/": "GPano",
    "http://www.dji.com/drone-dji/1.0/": "dji",
}
# The branch of a keyword tree under which digiKam and Lightroom users keep names.
_PERSON_KEYWORD = re.compile(
    r"(?:people|persons?|personen|personnes|personas|persone|pessoas)(?:[/|].*)?[/|](.+)", re.I
)


class _Properties:
    """A packet's own properties by "prefix:Name". Nested ones are left out: they describe other documents."""

    def __init__(self, root: Element) -> None:
        self._values: dict[str, list[str]] = defaultdict(list)
        for rdf in root.iter(f"{_RDF}RDF"):
            for description in rdf:
                for name, values in _fields(description):
                    uri, _, local = name[1:].partition("}")
                    if uri in _PREFIXES:
                        self._values[f"{_PREFIXES[uri]}:{local}"] += values

    def all(self, *names: str) -> list[str]:
        return [value for name in names for value in self._values.get(name, ())]

    def first(self, *names: str) -> str:
        return next(filter(None, map(tag_text, self.all(*names))), "")


def xmp_claims(packet: bytes, *, sidecar: bool = False) -> Claims:
    """Raises UnreadableFileError for broken XML, and for XML that declares entities."""
    if b"\0" not in packet[:4]:  # Not UTF-16: cameras pad the packet with zeros, and editors put blank lines first.
        packet = packet[packet.find(b"<") : packet.rfind(b">") + 1]
    with reading("XMP"):
        root = fromstring(packet)
    properties = _Properties(root)
    source = Source.SIDECAR if sidecar else Source.XMP
    tree = properties.all("digiKam:TagsList", "lr:hierarchicalSubject")
    filed_as_people = [match[1] for path in tree if (match := _PERSON_KEYWORD.fullmatch(tag_text(path)))]
    return Claims(
        make=properties.first("tiff:Make"),
        model=properties.first("tiff:Model"),
        times=_times(properties, source),
        positions=_positions(properties, source),
        headings=_headings(properties, source),
        lenses=_sweep(properties, source) + lens_claims(source, number(properties.first("exif:FocalLengthIn35mmFilm"))),
        captions=caption_claims(source, properties.all("dc:title", "photoshop:Headline", "dc:description")),
        keywords=text_claims(source, properties.all("dc:subject") + [re.split("[/|]", path)[-1] for path in tree]),
        people=text_claims(source, [*_faces(root), *properties.all("iptc:PersonInImage"), *filed_as_people]),
    )


def _fields(element: Element) -> Iterator[tuple[str, list[str]]]:
    """RDF writes a field as an attribute, as an element with text, or as an element with a list."""
    for name, value in element.attrib.items():
        yield name, [value]
    for child in element:
        yield child.tag, [item.text or "" for item in child.iterfind(f"*/{_RDF}li")] or [child.text or ""]


def _faces(root: Element) -> Iterator[str]:
    for item in root.iter(f"{_RDF}li"):
        for region in (item, *item.iterfind(f"{_RDF}Description")):
            fields = {name: values[0] for name, values in _fields(region)}
            yield fields.get(f"{_WINDOWS_REGION}PersonDisplayName", "")
            for space in (_REGION, _ACDSEE_REGION):
                if fields.get(f"{space}Type", "Face") in ("Face", "Pet"):
                    yield fields.get(f"{space}Name", "")


def _times(properties: _Properties, source: Source) -> tuple[TimeClaim, ...]:
    created = Source.SIDECAR_CREATED if source is Source.SIDECAR else Source.XMP_CREATED
    return time_claims(source, properties.first("exif:DateTimeOriginal")) + time_claims(
        source, properties.first("photoshop:DateCreated")
    ) or time_claims(created, properties.first("exif:DateTimeDigitized", "xmp:CreateDate"))


def _positions(properties: _Properties, source: Source) -> tuple[PositionClaim, ...]:
    lat = angle(properties.first("exif:GPSLatitude", "dji:GpsLatitude", "dji:Latitude"), "NS")
    # The third spelling is DJI's own.
    lon = angle(properties.first("exif:GPSLongitude", "dji:GpsLongitude", "dji:GpsLongtitude", "dji:Longitude"), "EW")
    return position_claims(
        source,
        in_hemisphere(lat, properties.first("exif:GPSLatitudeRef")),
        in_hemisphere(lon, properties.first("exif:GPSLongitudeRef")),
        number(properties.first("exif:GPSHPositioningError")),
    )


def _headings(properties: _Properties, source: Source) -> tuple[HeadingClaim, ...]:
    direction = number(properties.first("exif:GPSImgDirection"))
    yaw, pitch, roll = (number(properties.first(f"dji:Gimbal{axis}Degree")) for axis in ("Yaw", "Pitch", "Roll"))
    # Drones without gimbal sensors, and panorama cameras without a compass, write zeros.
    return (
        heading_claims(source, direction, properties.first("exif:GPSImgDirectionRef"))
        + heading_claims(Source.GIMBAL, yaw if yaw or pitch or roll else None)
        + heading_claims(Source.POSE, number(properties.first("GPano:PoseHeadingDegrees")) or None)
    )


def _sweep(properties: _Properties, source: Source) -> tuple[LensClaim, ...]:
    if properties.first("GPano:ProjectionType").lower() not in ("equirectangular", "cylindrical"):
        return ()
    part = number(properties.first("GPano:CroppedAreaImageWidthPixels"))
    whole = number(properties.first("GPano:FullPanoWidthPixels"))
    return (LensClaim(source, sweep_deg=360 * part / whole if part and whole and 0 < part < whole else 360.0),)
