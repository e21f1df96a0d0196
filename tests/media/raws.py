"""Camera makers' RAW containers, laid out as their descriptions say. The sensor data is blank: the preview is not."""

import io
import struct

from PIL import Image
from PIL.ExifTags import IFD, Base

from tests.media.files import exif

WIDTH, HEIGHT = 600, 400
_SENSOR = bytes(WIDTH * HEIGHT * 2)
_PREVIEW_AT, _SENSOR_AT = 8192, 65_536
_SHAPE = {256: WIDTH, 257: HEIGHT, 258: 14, 259: 1, 262: 32803, 273: _SENSOR_AT, 277: 1, 279: len(_SENSOR)}


def _jpeg(picture, **options):
    picture.save(content := io.BytesIO(), "JPEG", **options)
    return content.getvalue()


def _directory(longs, order):
    entries = (struct.pack(f"{order}HHII", tag, 4, 1, value) for tag, value in sorted(longs.items()))
    return struct.pack(f"{order}H", len(longs)) + b"".join(entries) + bytes(4)


def _tiff(tags, order="<"):
    block = tags if isinstance(tags, Image.Exif) else Image.Exif()
    block.update({} if block is tags else tags)
    block.endian = order
    return block.tobytes()[6:]


def _laid_out(parts):
    content = bytearray()
    for offset, part in sorted(parts.items()):
        content += bytes(offset - len(content)) + part
    return content


def nef(picture, packet, **tags):
    """Big-endian, with the preview and the sensor's picture in two subdirectories."""
    preview = _jpeg(picture)
    block = exif(Make="NIKON CORPORATION", Model="NIKON D750", XMLPacket=packet, SubIFDs=(4096, 5120), **tags)
    jpeg = _directory({259: 6, 513: _PREVIEW_AT, 514: len(preview)}, ">")
    parts = {0: _tiff(block, ">"), 4096: jpeg, 5120: _directory(_SHAPE, ">")}
    return _laid_out(parts | {_PREVIEW_AT: preview, _SENSOR_AT: _SENSOR})


def arw(picture, packet, **tags):
    """The first directory points at the preview, and its subdirectory at the sensor's picture."""
    preview = _jpeg(picture)
    block = exif(Make="SONY", Model="ILCE-7M3", XMLPacket=packet, SubIFDs=4096, ImageDescription=" " * 31, **tags)
    block.update({Base.Compression: 6, Base.JpegIFOffset: _PREVIEW_AT, Base.JpegIFByteCount: len(preview)})
    return _laid_out({0: _tiff(block), 4096: _directory(_SHAPE, "<"), _PREVIEW_AT: preview, _SENSOR_AT: _SENSOR})


def cr2(picture, packet, **tags):
    """ "CR" follows the TIFF header. The first directory's strip is the preview, and the last one's a lossless JPEG."""
    preview = _jpeg(picture)
    block = exif(Make="Canon", Model="Canon EOS 6D", XMLPacket=packet, **tags)
    block.update({256: picture.width, 257: picture.height, 258: (8, 8, 8), 259: 6, 279: len(preview)})
    head = bytearray(_tiff(block))
    count = int.from_bytes(head[8:10], "little")
    # The first directory moves to make room for Canon's header, and gains the strip's offset.
    entries = [head[start : start + 12] for start in range(10, 10 + 12 * count, 12)]
    entries.append(struct.pack("<HHII", 273, 4, 1, _PREVIEW_AT))
    first = struct.pack("<H", count + 1) + b"".join(sorted(entries, key=lambda entry: entry[1::-1]))
    head[4:16] = struct.pack("<I4sI", 4096, b"CR\2\0", 5120)
    lossless = (
        struct.pack(">HHHBHHB6B", 0xFFD8, 0xFFC3, 14, 14, HEIGHT, WIDTH // 2, 2, 1, 0x11, 0, 2, 0x11, 0)
        + struct.pack(">HHB16sB", 0xFFC4, 20, 0, b"\1", 0)
        + struct.pack(">HHB7B", 0xFFDA, 10, 2, 1, 0, 2, 0, 1, 0, 0)
        + _SENSOR
    )
    last = _directory({259: 6, 273: _SENSOR_AT, 279: len(lossless)}, "<")
    parts = {0: head, 4096: first + struct.pack("<I", 5120), 5120: last}
    return _laid_out(parts | {_PREVIEW_AT: preview, _SENSOR_AT: lossless})


def _box(name, *parts):
    return struct.pack(">I4s", 8 + sum(map(len, parts)), name) + b"".join(parts)


def cr3(picture, packet, **tags):
    """ISO media boxes: a little TIFF for each directory, XMP in a box of its own, and a track for each picture."""
    preview, block = _jpeg(picture), exif(Make="Canon", Model="Canon EOS R6", **tags)
    main = {256: WIDTH, 257: HEIGHT, **block}
    found = {b"CMT1": main, b"CMT2": block.get_ifd(IFD.Exif), b"CMT4": block.get_ifd(IFD.GPSInfo)}
    if gps := found.pop(b"CMT4"):  # Pillow knows these tags' types only inside a GPS directory.
        (inner := Image.Exif()).get_ifd(IFD.GPSInfo).update(gps)
        whole = _tiff(inner)
        end = 26 + 2 + 12 * len(gps) + 4  # Its entries move to the front, and their values stay where they are.
        gps = _box(b"CMT4", whole[:8], whole[26:end], bytes(18), whole[end:])
    directories = [_box(name, _tiff(values)) for name, values in found.items()]

    def track(coding, offset, size):
        entry = _box(b"stsd", struct.pack(">II", 0, 1), _box(b"CRAW", bytes(82), coding))
        samples = _box(b"stsz", struct.pack(">III", 0, size, 1)), _box(b"co64", struct.pack(">IIQ", 0, 1, offset))
        media = _box(b"hdlr", bytes(8), b"vide", bytes(13)), _box(b"minf", _box(b"stbl", entry, *samples))
        return _box(b"trak", _box(b"mdia", *media))

    coding = struct.pack(">4xH2x4IBB2xI20x", 0x100, WIDTH, HEIGHT, WIDTH, HEIGHT, 14, 0x40, 112)
    canon = _box(b"uuid", bytes.fromhex("85c0b687820f11e08111f4ce462b6a48"), *directories, gps or b"")
    jpeg = track(_box(b"JPEG", bytes(4)), _PREVIEW_AT, len(preview))
    head = (
        _box(b"ftyp", b"crx \0\0\0\1crx isom")
        + _box(b"moov", canon, jpeg, track(_box(b"CMP1", coding), _SENSOR_AT, len(_SENSOR)))
        + _box(b"uuid", bytes.fromhex("be7acfcb97a942e89c71999491e3afac"), packet)
    )
    head += struct.pack(">I4s", _SENSOR_AT + len(_SENSOR) - len(head), b"mdat")
    return _laid_out({0: head, _PREVIEW_AT: preview, _SENSOR_AT: _SENSOR})


def raf(picture, packet, **tags):
    """A table of offsets to a whole JPEG, which has all the tags, to the sensor's size and to its picture."""
    preview = _jpeg(picture, exif=exif(Make="FUJIFILM", Model="X-A5", **tags).tobytes(), xmp=packet)
    preview = preview[:2] + preview[20:]  # A camera writes no JFIF segment before the tags.
    records = struct.pack(">I8H", 2, 0x100, 4, HEIGHT, WIDTH, 0x121, 4, HEIGHT, WIDTH)
    offsets = struct.pack(">6I", 148, len(preview), _SENSOR_AT - 64, len(records), _SENSOR_AT, len(_SENSOR))
    head = b"FUJIFILMCCD-RAW 0201FF129502" + b"X-A5".ljust(32, b"\0") + b"0100" + bytes(20) + offsets
    return _laid_out({0: head, 148: preview, _SENSOR_AT - 64: records, _SENSOR_AT: _SENSOR})
