"""Claims from the telemetry that DJI drones write as subtitles."""

import re

from hereabouts.media.clocks import time_claims
from hereabouts.media.coordinates import heading_claims, number, position_claims
from hereabouts.media.evidence import Claims, Source

_NUMBER = r" ?([-+]?\d{1,3}(?:\.\d+)?)"
_LATITUDE = re.compile(rf"\[latitude ?:{_NUMBER}")
_LONGITUDE = re.compile(rf"\[longt?itude ?:{_NUMBER}")
_LONGITUDE_FIRST = re.compile(rf"(?:GPS|RTK) ?\({_NUMBER},{_NUMBER}(?:, ?[-\d.]+(M))?")
_GIMBAL_YAW = re.compile(rf"gb_yaw ?:{_NUMBER}|G\.PRY ?\([^,()]{{1,20}},[^,()]{{1,20}},{_NUMBER}")
_CLOCK = re.compile(r"\b\d{4}[-.]\d\d?[-.]\d\d? \d\d?:\d\d:\d\d")


def srt_claims(content: bytes) -> Claims:
    """The clock at the start, and the first fix. Ordinary subtitles make no claims."""
    cues = [cue for cue in content.decode(errors="replace").split("-->") if "GPS" in cue or "[" in cue or "RTK" in cue]
    clock = _CLOCK.search(cues[0]) if cues and "iso" in cues[0].lower() else None
    times = time_claims(Source.SRT, clock[0]) if clock else ()
    for cue in cues:
        if positions := position_claims(Source.SRT, *_position(cue)):
            yaw = _GIMBAL_YAW.search(cue)
            headings = heading_claims(Source.SRT, number(yaw[1] or yaw[2]) if yaw else None)
            return Claims(times=times, positions=positions, headings=headings)
    return Claims(times=times)


def _position(cue: str) -> tuple[float | None, float | None]:
    if (lat := _LATITUDE.search(cue)) and (lon := _LONGITUDE.search(cue)):
        return float(lat[1]), float(lon[1])
    if pair := _LONGITUDE_FIRST.search(cue):
        first, second = float(pair[1]), float(pair[2])
        # The Matrice series, known by its altitude in "M", puts latitude first.
        return (first, second) if pair[3] or abs(second) > 90 else (second, first)
    return None, None
