"""Claims from GoPro's telemetry track (GPMF): nested records of a four-letter key, a type, a size and a count."""

import struct
from collections.abc import Iterator
from datetime import UTC, datetime

from hereabouts.media.clocks import DAY_S, instant_claims
from hereabouts.media.coordinates import position_claims
from hereabouts.media.evidence import Claims, Source
from hereabouts.media.tags import tag_text

_YEAR_2000_S = 946_684_800


def gopro_claims(packet: bytes, start_s: float) -> Claims:
    """The camera's name and, if it had a fix, where it was. `start_s` is when the packet begins in the video."""
    claims = Claims()
    for key, device in _records(packet):
        if key != b"DEVC":
            continue
        for key, value in _records(device):
            if key == b"DVNM":
                claims = claims.merged(Claims(model=tag_text(value)))
            elif key == b"STRM":
                claims = claims.merged(_fix(dict(_records(value)), start_s))
    return claims


def _records(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    at = 0
    while at + 8 <= len(data):
        key, size, count = struct.unpack_from(">4sxBH", data, at)
        yield key, data[at + 8 : at + 8 + size * count]
        at += 8 + (size * count + 3) // 4 * 4


def _fix(stream: dict[bytes, bytes], start_s: float) -> Claims:
    try:
        if b"GPS9" in stream:  # From the HERO11 on, each sample has its own time and quality.
            scales = struct.unpack_from(">9i", stream[b"SCAL"])
            sample = struct.unpack_from(">7i2H", stream[b"GPS9"])
            lat, lon, _, _, _, days, seconds, _, fix = (a / b for a, b in zip(sample, scales, strict=True))
            unix_s = _YEAR_2000_S + days * DAY_S + seconds
        else:
            scales, sample = (struct.unpack_from(">2i", stream[key]) for key in (b"SCAL", b"GPS5"))
            lat, lon, fix = sample[0] / scales[0], sample[1] / scales[1], int.from_bytes(stream[b"GPSF"][:4])
            unix_s = datetime.strptime(stream[b"GPSU"][:12].decode(), "%y%m%d%H%M%S").replace(tzinfo=UTC).timestamp()
    except (KeyError, ValueError, ZeroDivisionError, struct.error):  # Another sensor's stream, or a damaged one.
        return Claims()
    if fix < 2:  # Until it has a fix, the camera repeats where it last was.
        return Claims()
    return Claims(
        times=instant_claims(Source.GOPRO, unix_s - start_s), positions=position_claims(Source.GOPRO, lat, lon)
    )
