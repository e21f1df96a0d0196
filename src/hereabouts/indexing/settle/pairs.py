"""Which files of one folder are one moment: a Live Photo's two halves, or a RAW and its JPEG."""

import re
from collections import defaultdict
from collections.abc import Mapping

from hereabouts.indexing.settle.zones import OFFSETS_S
from hereabouts.media.evidence import Claims, Source, TimeClaim
from hereabouts.media.formats import classify, split_name

_LIVE_CLIP_S = 6.5  # Apple's clips last about 3 s, and are joined in a burst.
_SAME_SHUTTER_S = 2
# What exports and Pixel phones add to the stem of one half.
_HALF = re.compile(r"(_hevc|\.mp|(\.raw-0\d)(\.mp)?\.(cover|original))$")
_OWN_CLOCKS = (Source.EXIF, Source.EXIF_DIGITIZED, Source.RAW, Source.XMP, Source.QUICKTIME, Source.CONTAINER)


def companions(files: Mapping[str, Claims]) -> dict[str, str]:
    """For each file that only accompanies another, that file's name. A shared stem alone is never enough."""
    by_stem, by_id = defaultdict(list), defaultdict(list)
    for name, claims in sorted(files.items()):
        if claims.kind == "photo":
            by_stem[_stem(name)].append(name)
            by_id[claims.pair_id].append(name)
    found = {}
    for name, claims in files.items():
        namesakes = by_stem.get(_stem(name), [])
        if claims.kind == "video":
            mains = [other for other in namesakes if _is_clip_of(claims, files[other])]
            mains += by_id.get(claims.pair_id, []) if claims.pair_id else []
        elif classify(name) == "raw":
            mains = [other for other in namesakes if classify(other) != "raw" and _same_shot(claims, files[other])]
        else:
            continue
        if mains:
            found[name] = min(mains, key=lambda main: classify(main) == "raw")
    return {name: found.get(main, main) for name, main in found.items()}


def other_capture(one: Claims, other: Claims) -> bool:
    """Whether two files show, by their cameras or their own clocks, that neither is an edit of the other."""
    cameras = ((one.model, other.model), (one.serial, other.serial))
    if any(first and second and first != second for first, second in cameras):
        return True
    return bool(_clocks(one) and _clocks(other)) and not _together(one, other, 0)


def _stem(name: str) -> str:
    return _HALF.sub("", split_name(name.lower())[0])


def _clocks(claims: Claims) -> list[TimeClaim]:
    return [time for time in claims.times if time.source in _OWN_CLOCKS and time.span_s == 1]


def _together(one: Claims, other: Claims, within_s: float) -> bool:
    """Whether the same camera, as far as is known, made both within that time."""
    if one.model and other.model and one.model != other.model:
        return False
    return any(
        abs((first.wall - second.wall).total_seconds() * (-1 if first.utc else 1) - offset_s) <= within_s
        for first in _clocks(one)
        for second in _clocks(other)
        for offset_s in ((0,) if first.utc == second.utc else OFFSETS_S)
    )


def _same_shot(raw: Claims, developed: Claims) -> bool:
    return _together(raw, developed, _SAME_SHUTTER_S)


def _is_clip_of(clip: Claims, still: Claims) -> bool:
    if clip.pair_id and still.pair_id:
        return clip.pair_id == still.pair_id
    if clip.pair_id and not _clocks(still):  # Half of some Live Photo, beside a namesake that lost its tags.
        return True
    return (clip.duration_s or 0) <= _LIVE_CLIP_S and _together(clip, still, _LIVE_CLIP_S)
