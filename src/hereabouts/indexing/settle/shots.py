"""The facts of a video's later shots: each has its own time and, by telemetry or a track, its own place."""

import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import timedelta

from hereabouts.core.facts import Facts
from hereabouts.indexing.settle.along import between, fix_on, step_m
from hereabouts.indexing.settle.when import Position, When
from hereabouts.media.evidence import RouteClaim, Source
from hereabouts.media.tracks import Track

_CLOCK_S = 60  # A vaguer time, such as a bare date, says as much about one shot as about another.
# A route that begins further than this from the video is not followed: someone has corrected the video's position,
# or the track was recorded elsewhere. Less would blame a phone's first, rough fix.
_SAME_START_M = 1000


def later(
    video: Facts, start_s: float, route: Sequence[RouteClaim], clock: When | None, tracks: Mapping[int, set[Track]]
) -> Facts:
    """A video's facts so many seconds into it. `clock` is its start as the camera has it, before any correction."""
    shot = video
    if video.taken and video.span_s <= _CLOCK_S:
        shot = replace(video, taken=video.taken + timedelta(seconds=int(start_s)))
    if route and _begins_at(video, (route[0].lat, route[0].lon)):
        position, nearest = _on_route(route, start_s)
        return _moved(shot, position, None, nearest.heading_deg, str(nearest.source))
    if clock and (fix := fix_on(tracks, replace(clock, wall=clock.wall + timedelta(seconds=start_s)))):
        first = fix_on(tracks, clock) or fix
        if _begins_at(video, (first.lat, first.lon)):
            return _moved(shot, (fix.lat, fix.lon), fix.accuracy_m, None, f"{Source.TRACK} {fix.track}")
    return shot


def _begins_at(video: Facts, start: Position) -> bool:
    return video.lat is None or video.lon is None or math.hypot(*step_m((video.lat, video.lon), start)) < _SAME_START_M


def _on_route(route: Sequence[RouteClaim], time_s: float) -> tuple[Position, RouteClaim]:
    index = bisect_left(route, time_s, key=lambda point: point.time_s)
    before, after = route[max(index - 1, 0)], route[min(index, len(route) - 1)]
    share = (time_s - before.time_s) / (after.time_s - before.time_s) if after.time_s > before.time_s else 0.0
    return between((before.lat, before.lon), (after.lat, after.lon), share), after if share > 0.5 else before


def _moved(shot: Facts, to: Position, accuracy_m: float | None, heading_deg: float | None, source: str) -> Facts:
    """Which way the camera faced at the video's start says nothing once it has moved."""
    sources = {name: each for name, each in shot.sources.items() if name != "heading"} | {"position": source}
    if heading_deg is not None:
        sources["heading"] = source
    return replace(shot, lat=to[0], lon=to[1], accuracy_m=accuracy_m, heading_deg=heading_deg, sources=sources)
