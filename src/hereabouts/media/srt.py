"""Claims from the telemetry that DJI drones write as subtitles."""

import re
from functools import partial
from typing import BinaryIO

from hereabouts.media.clocks import time_claims
from hereabouts.media.coordinates import heading_claims, number, position_claims
from hereabouts.media.evidence import Claims, HeadingClaim, RouteClaim, Source

_NUMBER = r" ?([-+]?\d{1,3}(?:\.\d+)?)"
_LATITUDE = re.compile(rf"\[latitude ?:{_NUMBER}")
_LONGITUDE = re.compile(rf"\[longt?itude ?:{_NUMBER}")
_LONGITUDE_FIRST = re.compile(rf"(?:GPS|RTK) ?\({_NUMBER},{_NUMBER}(?:, ?[-\d.]+(M))?")
_GIMBAL_YAW = re.compile(rf"gb_yaw ?:{_NUMBER}|G\.PRY ?\([^,()]{{1,20}},[^,()]{{1,20}},{_NUMBER}")
_CUE_START = re.compile(rb"(\d\d?):(\d\d):(\d\d)[,.](\d{3}) *-->")
_LONGEST_LINE = 4096
_CLOCK = re.compile(r"\b\d{4}[-.]\d\d?[-.]\d\d? \d\d?:\d\d:\d\d")


def srt_claims(content: bytes) -> Claims:
    """The clock at the start, and the first fix. Ordinary subtitles make no claims."""
    cues = [cue for cue in content.decode(errors="replace").split("-->") if "GPS" in cue or "[" in cue or "RTK" in cue]
    clock = _CLOCK.search(cues[0]) if cues and "iso" in cues[0].lower() else None
    times = time_claims(Source.SRT, clock[0]) if clock else ()
    for cue in cues:
        if positions := position_claims(Source.SRT, *_position(cue)):
            return Claims(times=times, positions=positions, headings=_headings(cue))
    return Claims(times=times)


def srt_route(file: BinaryIO) -> tuple[RouteClaim, ...]:
    """The first fix of each second, from a file that may have sixty."""
    route: list[RouteClaim] = []
    time_s = None
    for line in iter(partial(file.readline, _LONGEST_LINE), b""):
        if start := _CUE_START.match(line):
            time_s = int(start[1]) * 3600 + int(start[2]) * 60 + int(start[3]) + int(start[4]) / 1000
        elif time_s is not None and not (route and int(time_s) <= route[-1].time_s):
            cue = line.decode(errors="replace")
            for fix in position_claims(Source.SRT, *_position(cue)):
                heading_deg = next((heading.degrees for heading in _headings(cue)), None)
                route.append(RouteClaim(Source.SRT, time_s, fix.lat, fix.lon, heading_deg))
    return tuple(route)


def _headings(cue: str) -> tuple[HeadingClaim, ...]:
    yaw = _GIMBAL_YAW.search(cue)
    return heading_claims(Source.SRT, number(yaw[1] or yaw[2]) if yaw else None)


def _position(cue: str) -> tuple[float | None, float | None]:
    if (lat := _LATITUDE.search(cue)) and (lon := _LONGITUDE.search(cue)):
        return float(lat[1]), float(lon[1])
    if pair := _LONGITUDE_FIRST.search(cue):
        first, second = float(pair[1]), float(pair[2])
        # The Matrice series, known by its altitude in "M", puts latitude first.
        return (first, second) if pair[3] or abs(second) > 90 else (second, first)
    return None, None
