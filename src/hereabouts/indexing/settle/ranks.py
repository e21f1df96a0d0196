"""Each field's sources, the most trusted first."""

from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar

from hereabouts.media.evidence import Source

# A sidecar is where people correct a file. Tables and tracks only fill in what no file says.
TIME = (
    *(Source.SIDECAR, Source.EXIF, Source.QUICKTIME, Source.XMP, Source.IPTC, Source.EXIF_DIGITIZED, Source.RAW),
    *(Source.SRT, Source.CONTAINER, Source.GOPRO, Source.TABLE, Source.TAKEOUT, Source.EXIF_MODIFIED, Source.NAME),
    *(Source.GPS_CLOCK, Source.XMP_CREATED, Source.PNG, Source.SIDECAR_CREATED, Source.TAKEOUT_UPLOADED),
)
POSITION = (
    *(Source.SIDECAR, Source.TAKEOUT_EDITED, Source.EXIF, Source.QUICKTIME, Source.XMP, Source.GOPRO, Source.SRT),
    *(Source.CONTAINER, Source.TABLE, Source.TAKEOUT),
)
# A drone's GPSImgDirection, and a sidecar's copy of it, tell where its body points.
HEADING = (Source.GIMBAL, Source.SRT, Source.SIDECAR, Source.EXIF, Source.XMP, Source.POSE, Source.TABLE)
LENS = (Source.SIDECAR, Source.EXIF, Source.XMP, Source.QUICKTIME)
WORDS = (Source.SIDECAR, Source.TAKEOUT, Source.XMP, Source.IPTC, Source.QUICKTIME, Source.EXIF, Source.PNG)


class _Claim(Protocol):
    @property
    def source(self) -> Source: ...


Claim = TypeVar("Claim", bound=_Claim)


def ranked(claims: Iterable[Claim], order: Sequence[Source]) -> list[Claim]:
    return sorted(claims, key=lambda claim: order.index(claim.source))
