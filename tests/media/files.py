"""Small photos, videos, sidecars and tracks, written as cameras and tools write them."""

import io
import json
import struct
from datetime import UTC, datetime, timedelta

import av
import numpy as np
import pillow_heif
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

from hereabouts.indexing.settle import Item, settle
from hereabouts.media.claims import read_claims
from hereabouts.media.sidecars import match_sidecars

pillow_heif.register_heif_opener()

TOKYO, LISBON, SEATTLE = (35.6812, 139.7671), (38.7223, -9.1393), (47.6205, -122.3493)
QUARTERS = ((220, 30, 30), (30, 200, 30), (30, 30, 220), (230, 230, 40))
NAMESPACES = {
    "exif": "http://ns.adobe.com/exif/1.0/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
    "dc": "http://purl.org/dc/elements/1.1/",
    "dji": "http://www.dji.com/drone-dji/1.0/",
    "GPano": "http://ns.google.com/photos/1.0/panorama/",
    "mwg": "http://www.metadataworkinggroup.com/schemas/regions/",
    "MP": "http://ns.microsoft.com/photo/1.2/",
    "MPReg": "http://ns.microsoft.com/photo/1.2/t/Region#",
    "digiKam": "http://www.digikam.org/ns/1.0/",
    "iptc": "http://iptc.org/std/Iptc4xmpExt/2008-02-29/",
}


def quartered(size=(96, 64)):
    """Red and green above blue and yellow, so that every turn and mirror shows."""
    return Image.fromarray(np.array(QUARTERS, np.uint8).reshape(2, 2, 3)).resize(size, Image.Resampling.NEAREST)


def is_upright(picture):
    seen = [picture.getpixel((picture.width * x // 4, picture.height * y // 4)) for y in (1, 3) for x in (1, 3)]
    return picture.mode == "RGB" and np.abs(np.subtract(seen, QUARTERS)).max() < 45


def exif(taken=None, at=None, **tags):
    """An EXIF block. Tags are given by their names, and each goes to its directory."""
    block = Image.Exif()
    if taken:
        tags["DateTimeOriginal"] = taken
    if at:
        lat, lon = ((abs(value) // 1, abs(value) * 60 % 60 // 1, round(abs(value) * 3600 % 60, 4)) for value in at)
        refs = {"GPSLatitudeRef": "NS"[at[0] < 0], "GPSLongitudeRef": "EW"[at[1] < 0]}
        tags = {"GPSLatitude": lat, "GPSLongitude": lon} | refs | tags
    for name, value in tags.items():
        if name.startswith("GPS"):
            block.get_ifd(IFD.GPSInfo)[GPS[name]] = value
        elif 0x8000 < Base[name] < 0xC000 and not name.startswith("XP"):
            block.get_ifd(IFD.Exif)[Base[name]] = value
        else:
            block[Base[name]] = value
    return block


def photo(path, taken=None, at=None, *, picture=None, options=None, **tags):
    (picture or quartered()).save(path, exif=exif(taken, at, **tags).tobytes(), **(options or {}))
    return path


def apple_note(identifier):
    entry = struct.pack(">HHHII", 1, 0x11, 2, len(identifier) + 1, 32)
    return b"Apple iOS\0\0\x01MM" + entry + bytes(4) + identifier.encode() + b"\0"


def xmp(body="", **properties):
    """A packet. `exif_GPSLatitude="..."` becomes the attribute `exif:GPSLatitude`."""
    spaces = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in NAMESPACES.items())
    attributes = " ".join(f'{name.replace("_", ":")}="{value}"' for name, value in properties.items())
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        f"<rdf:Description {spaces} {attributes}>{body}</rdf:Description></rdf:RDF></x:xmpmeta>"
    ).encode()


def bag(name, *items):
    return f"<{name}><rdf:Bag>{''.join(f'<rdf:li>{item}</rdf:li>' for item in items)}</rdf:Bag></{name}>"


def takeout(taken=None, at=(0, 0), **fields):
    seconds = datetime.fromisoformat(taken).timestamp() if taken else 0
    place = {"latitude": at[0], "longitude": at[1]}
    return json.dumps({"photoTakenTime": {"timestamp": str(int(seconds))}, "geoData": place} | fields).encode()


def video(path, pictures=None, *, rotation=0, codec="mpeg4", key_every=12, **tags):
    """Ten frames a second. `apple_make=` becomes `com.apple.quicktime.make`, with dots for double underscores."""
    pictures = pictures or [quartered()] * 10
    tags = {key.replace("apple_", "com.apple.quicktime.").replace("__", "."): value for key, value in tags.items()}
    with av.open(
        path, "w", options={"movflags": "use_metadata_tags"} if any("." in key for key in tags) else {}
    ) as out:
        out.metadata.update(tags)
        stream = out.add_stream(codec, rate=10, options={"sc_threshold": "1000000000"})
        stream.width, stream.height = pictures[0].size
        stream.codec_context.gop_size = key_every
        if rotation:
            stream.set_display_rotation(rotation)
        for picture in pictures:
            out.mux(stream.encode(av.VideoFrame.from_ndarray(np.asarray(picture), "rgb24")))
        out.mux(stream.encode())
    return path


def dng(path, taken=None, at=None, **tags):
    """A sensor's picture of the quarters, with no preview."""
    light = (np.asarray(quartered((128, 96))) / 255) ** 2.2 * 60_000
    rows, columns = np.indices(light.shape[:2])
    mosaic = Image.fromarray(light[rows, columns, rows % 2 + columns % 2].astype(np.uint16))
    block = exif(taken, at, **{"Make": "Maker", "Model": "Body"} | tags)
    block.update({Base.DNGVersion: b"\1\4\0\0", Base.CFARepeatPatternDim: (2, 2), 33422: b"\0\1\1\2"})
    content = io.BytesIO()
    mosaic.save(content, "TIFF", exif=block.tobytes())
    grey, colour_filter_array = (struct.pack("<HHIH", 262, 3, 1, kind) for kind in (1, 32803))
    path.write_bytes(content.getvalue().replace(grey, colour_filter_array, 1))
    return path


def gpmf(key, *parts):
    body = b"".join(parts)
    return struct.pack(">4sxBH", key, 1, len(body)) + body + bytes(-len(body) % 4)


def gopro_packet(at, utc=b"240701190005.000", fix=3):
    position = struct.pack(">5i", round(at[0] * 1e7), round(at[1] * 1e7), 0, 0, 0)
    scales = gpmf(b"SCAL", struct.pack(">5i", 10**7, 10**7, 1000, 1000, 100))
    stream = gpmf(b"STRM", gpmf(b"GPSF", fix.to_bytes(4)), gpmf(b"GPSU", utc), scales, gpmf(b"GPS5", position))
    return gpmf(b"DEVC", gpmf(b"DVNM", b"HERO9 Black"), stream)


def gpx(path, start, points):
    """`points` are (seconds after `start`, latitude, longitude); `start` is in UTC."""
    first = datetime.fromisoformat(start).replace(tzinfo=UTC)
    body = "\n".join(
        f'<trkpt lat="{lat}" lon="{lon}"><time>{first + timedelta(seconds=after):%Y-%m-%dT%H:%M:%SZ}</time></trkpt>'
        for after, lat, lon in points
    )
    path.write_text(f'<gpx xmlns="http://www.topografix.com/GPX/1/1"><trk><trkseg>\n{body}\n</trkseg></trk></gpx>')
    return path


def claims_of(path):
    """With whatever sidecars lie beside it."""
    sidecars, _ = match_sidecars(entry.name for entry in path.parent.iterdir())
    return read_claims(path, [path.with_name(name) for name in sidecars.get(path.name, ())])


def facts_of(path, *tracks):
    return settle([Item(claims_of(path))], tracks)[0]


def taken(facts):
    return facts.taken_aware and facts.taken_aware.isoformat()
