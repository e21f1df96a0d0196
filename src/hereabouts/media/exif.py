"""Claims from EXIF and IPTC blocks, as Pillow hands them over."""

import math
import re
import struct
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from typing import Any

from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

from hereabouts.media.clocks import DAY_S, time_claims
from hereabouts.media.comments import user_comment
from hereabouts.media.coordinates import angle, heading_claims, in_hemisphere, number, position_claims
from hereabouts.media.evidence import FILM_DIAGONAL_MM, Claims, LensClaim, PositionClaim, Source, TimeClaim
from hereabouts.media.tags import caption_claims, tag_text, text_claims

Tags = Mapping[int, Any]

_MM_PER_UNIT = {2: 25.4, 3: 10.0, 4: 1.0}
_APPLE_CONTENT_IDENTIFIER = 0x11
# Cameras put their firmware's version where editors put their name.
_FIRMWARE = re.compile(r"$|(?i:ver|firmware|digital camera|v\.? ?\d)|[^ a-z]*\d")


def directories(exif: Image.Exif) -> tuple[dict[int, Any], dict[int, Any]]:
    """The main and Exif directories as one, since editors misplace tags, and the GPS directory."""
    main: dict[int, Any] = {}
    gps: dict[int, Any] = {}
    # Each on its own, so that junk in one costs nothing of the others.
    for tag in list(exif):
        with suppress(Exception):
            main[tag] = exif[tag]
    for found, directory in ((main, IFD.Exif), (gps, IFD.GPSInfo)):
        with suppress(Exception):
            found.update(exif.get_ifd(directory))
    if Base.UserComment in main:  # Only here is its byte order known.
        main[Base.UserComment] = user_comment(main[Base.UserComment], big_endian=exif.endian == ">")
    return main, gps


def exif_claims(tags: Tags, gps: Tags) -> Claims:
    direction, positions = number(gps.get(GPS.GPSImgDirection)), _positions(gps)
    if direction == 0 and not positions:  # A receiver without a fix leaves its whole directory at zero.
        direction = None
    captions = [
        _text(tags, Base.ImageDescription),
        *(_windows_text(tags, tag) for tag in (Base.XPTitle, Base.XPComment)),
        tags.get(Base.UserComment),
    ]
    return Claims(
        make=_text(tags, Base.Make),
        model=_text(tags, Base.Model),
        serial=_text(tags, Base.BodySerialNumber),
        pair_id=_live_photo_id(tags.get(Base.MakerNote)),
        times=_times(tags) + _gps_clock(gps),
        positions=positions,
        headings=heading_claims(Source.EXIF, direction, _text(gps, GPS.GPSImgDirectionRef)),
        lenses=lens_claims(Source.EXIF, number(tags.get(Base.FocalLengthIn35mmFilm)) or _focal_by_sensor(tags)),
        captions=caption_claims(Source.EXIF, captions),
        keywords=text_claims(Source.EXIF, _windows_text(tags, Base.XPKeywords).split(";")),
    )


def lens_claims(source: Source, focal_35_mm: float | None) -> tuple[LensClaim, ...]:
    """The claim that an equivalent focal length makes, if some lens has it."""
    return (LensClaim(source, focal_35_mm),) if focal_35_mm and 5 <= focal_35_mm <= 5000 else ()


def iptc_claims(records: Mapping[tuple[int, int], bytes | list[bytes]]) -> Claims:
    def values(field: int) -> list[bytes]:
        found = records.get((2, field), [])
        return found if isinstance(found, list) else [found]

    day, clock = (tag_text(b"".join(values(field)[:1])) for field in (55, 60))
    stamp = f"{day[:4]}:{day[4:6]}:{day[6:]}" + (f" {clock[:2]}:{clock[2:4]}:{clock[4:6]}" if clock else "")
    return Claims(
        times=time_claims(Source.IPTC, stamp),  # Its offset is compulsory, so tools fill in their own machine's.
        captions=caption_claims(Source.IPTC, values(5) + values(105) + values(120)),
        keywords=text_claims(Source.IPTC, values(25)),
    )


def _text(tags: Tags, tag: int) -> str:
    value = tags.get(tag)
    return tag_text(value.encode("latin-1", "replace") if isinstance(value, str) else value)  # Pillow read Latin-1.


def _windows_text(tags: Tags, tag: int) -> str:
    value = tags.get(tag)
    return value.decode("utf-16-le", "replace") if isinstance(value, bytes) else ""


def _times(tags: Tags) -> tuple[TimeClaim, ...]:
    taken, changed = _text(tags, Base.DateTimeOriginal), _text(tags, Base.DateTime)
    # OffsetTime belongs to the date of the last change, which may have been made at home.
    offset = _text(tags, Base.OffsetTimeOriginal) or (_text(tags, Base.OffsetTime) if changed in ("", taken) else "")
    times = time_claims(Source.EXIF, taken, offset) or time_claims(
        Source.EXIF_DIGITIZED, _text(tags, Base.DateTimeDigitized), _text(tags, Base.OffsetTimeDigitized)
    )
    model, software = _text(tags, Base.Model), _text(tags, Base.Software)
    straight_from_camera = model and (model in software or _FIRMWARE.match(software))
    return times or (time_claims(Source.EXIF_MODIFIED, changed) if straight_from_camera else ())


def _gps_clock(gps: Tags) -> tuple[TimeClaim, ...]:
    hours = _sexagesimal(gps.get(GPS.GPSTimeStamp))
    days = time_claims(Source.GPS_CLOCK, _text(gps, GPS.GPSDateStamp))
    if hours is None or not 0 < hours < 24 or not days or days[0].span_s != DAY_S:
        return ()
    return (replace(days[0], wall=days[0].wall + timedelta(seconds=int(hours * 3600 + 1e-6)), utc=True, span_s=1),)


def _positions(gps: Tags) -> tuple[PositionClaim, ...]:
    def degrees(tag: int, reference: int, hemispheres: str) -> float | None:
        value = gps.get(tag)
        size = angle(value, hemispheres) if isinstance(value, str) else _sexagesimal(value)
        return in_hemisphere(size, _text(gps, reference))

    lat = degrees(GPS.GPSLatitude, GPS.GPSLatitudeRef, "NS")
    lon = degrees(GPS.GPSLongitude, GPS.GPSLongitudeRef, "EW")
    return position_claims(Source.EXIF, lat, lon, number(gps.get(GPS.GPSHPositioningError)))


def _sexagesimal(value: object) -> float | None:
    """Degrees or hours from up to three rationals. Unused minutes and seconds are often 0/0."""
    parts = [number(part) for part in (value[:3] if isinstance(value, tuple) else (value,))]
    if not parts or parts[0] is None:
        return None
    size = sum(abs(part or 0) / 60.0**place for place, part in enumerate(parts))
    return -size if any(part and part < 0 for part in parts) else size


def _focal_by_sensor(tags: Tags) -> float | None:
    """Canon and others give the true focal length and the pixel pitch, and no equivalent."""
    wanted = (Base.FocalLength, Base.FocalPlaneXResolution, Base.ExifImageWidth, Base.ExifImageHeight)
    focal_mm, per_unit, width, height = (number(tags.get(tag)) for tag in wanted)
    if not (focal_mm and per_unit and width and height):
        return None
    # An editor that shrinks a picture updates its size and leaves the pitch, which makes the sensor seem tiny.
    if max(width, height) < 2500 and tags.get(Base.Software):
        return None
    unit_mm = _MM_PER_UNIT.get(int(number(tags.get(Base.FocalPlaneResolutionUnit)) or 2), 0)
    diagonal_mm = math.hypot(width, height) / per_unit * unit_mm
    return focal_mm * FILM_DIAGONAL_MM / diagonal_mm if 4 <= diagonal_mm <= 70 else None


def _live_photo_id(note: object) -> str:
    """Apple's maker note is a big-endian directory after 14 bytes, with offsets from its own start."""
    if not isinstance(note, bytes) or not note.startswith(b"Apple iOS\0"):
        return ""
    entries = note[16 : 16 + 12 * int.from_bytes(note[14:16])]
    for tag, _, length, start in struct.iter_unpack(">HHII", entries[: len(entries) // 12 * 12]):
        if tag == _APPLE_CONTENT_IDENTIFIER:
            return tag_text(note[start : start + length])
    return ""
