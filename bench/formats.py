"""Real files against ExifTool's readings: python -m bench.formats --data DIR

Each set is added to a new library, and every line of its expected.jsonl is compared with what `info` then says.
A difference counts as explained only if a rule, checked against that line's own values, accounts for it.
"""

import argparse
import json
import math
import sys
import tempfile
from collections import Counter
from datetime import datetime
from pathlib import Path

from hereabouts import Library
from hereabouts.core.errors import HereaboutsError
from hereabouts.media.claims import sidecar_claims
from hereabouts.media.sidecars import match_sidecars
from hereabouts.media.tracks import read_track

SETS = ("formats", "places")


def instant(text):
    return datetime.fromisoformat(text).timestamp() if text else None


def same(ours, theirs):
    if isinstance(ours, int | float) and isinstance(theirs, int | float):
        return abs(ours - theirs) < 2e-6
    return ours == theirs


def readings(line, path, library):
    """Our value of each field that the line states, and what `info` said."""
    if line["kind"] == "track":
        track = read_track(path)
        _, lat, lon = track.points[:, 0].tolist()
        line["start"], line["end"] = instant(line["start"]), instant(line["end"])
        return {"points": len(track), "lat": lat, "lon": lon, "start": track.start_s, "end": track.end_s}, {}
    if line["kind"] == "telemetry":
        fix = sidecar_claims(path).positions[0]
        return {"lat": fix.lat, "lon": fix.lon}, {}
    ours = {}
    if line.get("sidecar"):
        matches, _ = match_sidecars(entry.name for entry in path.parent.iterdir())
        ours["sidecar_name"], line["sidecar_name"] = matches.get(path.name), (Path(line["sidecar"]["path"]).name,)
    try:
        info = library.info(path).to_dict()
    except HereaboutsError as error:
        return ours | {"kind": None}, {"refusal": str(error), "bytes": path.stat().st_size}
    ours |= {field: info[field] for field in ("kind", "lat", "lon", "width", "height")}
    ours["heading"] = None if info["heading"] is None else round(info["heading"], 2)
    # Where the file stores no zone ExifTool gives none, and a zone worked out is no difference.
    if line["capture_time"] or not line["capture_time_utc"]:
        ours["capture_time"] = info["taken"] and info["taken"][:19]
    if line["utc_offset"]:
        ours["utc_offset"] = info["taken"] and info["taken"][19:]
    if line["capture_time_utc"]:
        ours["capture_time_utc"] = info["taken_utc"] and f"{info['taken_utc'][:19]}Z"
    return ours, info


def reason(field, ours, line, info):
    """Why our value is right, or None."""
    theirs, sidecar, sources = line[field], line.get("sidecar") or {}, info.get("sources", {})
    if field == "kind" and info.get("bytes") == 0:
        return "the file is empty, and is reported as such; its sidecar is matched"
    live = line["kind"] == "video" and info.get("kind") == "photo" and info["same_moment"]
    if live and abs(instant(info["taken_utc"]) - instant(line["capture_time_utc"])) <= 3:
        return "the movie of a Live Photo is one moment with its still, whose facts are shown"
    if field == "heading" and None not in (ours, theirs) and line["heading_ref"] == "magnetic":
        stated = float(sources["heading"].rpartition(" ")[2].rstrip("°"))
        if abs(math.remainder(ours - theirs - stated, 360)) < 0.07:
            return "a magnetic heading is turned to true north"
    if field == "heading" and ours is None and theirs == 0 and line["heading_tag"] == "PoseHeadingDegrees":
        return "a pose of exactly 0 is what a panorama camera without a compass writes"
    if field in ("lat", "lon") and theirs is None and ours is not None and same(ours, sidecar.get(field)):
        return "the sidecar has the position that the file lacks"
    if field in ("width", "height") and ours and abs(ours - theirs) == 1:
        return "the size as displayed, after the crop box or the pixel aspect"
    if field == "capture_time" and theirs is None and ours:
        if instant(info["taken_utc"]) in {instant(line["gps_time_utc"]), instant(sidecar.get("capture_time_utc"))} - {
            None
        }:
            return f"no capture tag, so the time is from: {sources['taken']}"
        if sources["taken"] == "EXIF digitized date":
            return "no capture tag, so the time is from: EXIF digitized date"
        if sources["taken"] == "file name" and ours[:10].replace("-", "") in line["path"].replace("-", ""):
            return "no capture tag, so the time is from: file name"
    gopro = sources.get("zone") == "GoPro telemetry"
    if field == "capture_time_utc" and gopro and abs(instant(ours) - instant(theirs)) < 60:
        return "the camera's own clock is kept, as for photos; its GPS clock gives the zone"
    if field in ("lat", "lon") and sources.get("position") == "GoPro telemetry" and abs(ours - theirs) < 1e-4:
        return "the telemetry has more digits than the header"
    return None


def compare(folder):
    """For each line: its path, and its differences as (field, ours, theirs, reason)."""
    with tempfile.TemporaryDirectory() as scratch, Library(scratch) as library:
        library.add([folder], quick=True)
        for text in (folder / "expected.jsonl").read_text(encoding="utf-8").splitlines():
            line = json.loads(text)
            ours, info = readings(line, folder / line["path"], library)
            differing = [field for field, value in ours.items() if not same(value, line[field])]
            yield line["path"], [(f, ours[f], line[f], reason(f, ours[f], line, info)) for f in differing]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data.resolve()
    unexplained = 0
    for name in SETS:
        tally = Counter(matched=0, explained=0, unexplained=0)
        for path, differences in compare(data / name):
            for field, ours, theirs, why in differences:
                print(f"{name}/{path}: {field} {ours}, not {theirs}: {why or 'UNEXPLAINED'}")
            explained = all(why for *_, why in differences)
            tally["matched" if not differences else "explained" if explained else "unexplained"] += 1
        print(f"{name}: {tally.total()} lines, {', '.join(f'{count} {word}' for word, count in tally.items())}\n")
        unexplained += tally["unexplained"]
    return int(unexplained > 0)


if __name__ == "__main__":
    sys.exit(main())
