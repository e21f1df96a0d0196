"""A bounded, seeded fuzz run of each parser written here: python -m bench.fuzz [--runs N] [--seed N] [--only NAME ...]

Each target mutates a few good inputs. A finding is an exception other than a message meant for people, a value that
cannot be, or a slow run; its input is saved, to become a test.
"""

import argparse
import json
import random
import re
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from hereabouts import Library
from hereabouts.core.errors import HereaboutsError
from hereabouts.indexing.settle import Item, settle
from hereabouts.language.time import Calendar, find_times
from hereabouts.media.claims import Claims, read_claims, sidecar_claims
from hereabouts.media.gopro import gopro_claims
from hereabouts.media.map_files import read_map
from hereabouts.media.names import name_claims
from hereabouts.media.pixels import decode
from hereabouts.media.sidecars import match_sidecars
from hereabouts.media.tables import match_rows, read_table
from hereabouts.media.tracks import read_track
from tests.media import files

SLOW_S = 2.0
NOW = datetime(2026, 3, 29, 2, 30)
NUMBERS = b"0 -1 00 13 24 31 60 99 1e999 1e308 nan 0/0 9999 0001 2147483648 99999999999999999999 -180 90.0".split()
JUNK = (*b"\" ' , ; . : / - ( [ ] { } < & null true [] {} \\ud800".split(), b"\0", b"\xff", b"\n", "İ²٣’".encode())


@dataclass(frozen=True)
class Target:
    file_name: str
    run: Callable[[Path], object]
    seeds: list[bytes]


def mutated(content: bytes, seeds: list[bytes], rng: random.Random) -> bytes:
    for _ in range(rng.choice((1, 1, 2, 4, 8))):
        start = rng.randrange(len(content) + 1)
        end, other = start + rng.choice((0, 1, 2, 4, 16)), rng.choice(seeds)
        match rng.randrange(7):
            case 0 if numbers := list(re.finditer(rb"\d+", content)):
                (start, end), piece = rng.choice(numbers).span(), rng.choice(NUMBERS)
            case 1 if words := list(re.finditer(rb'"[^"]*"|\[[^\[\]]*\]|\w+', content)):
                (start, end), piece = rng.choice(words).span(), rng.choice((*JUNK, *other.split()[:40]))
            case 2:
                piece = rng.choice(JUNK)
            case 3:
                piece = content[start:end] * rng.choice((0, 2, 50, 2000))
            case 4:
                piece = other[(at := rng.randrange(len(other))) : at + rng.randrange(40)]
            case _:  # The same length, so that a binary file's offsets hold.
                piece = rng.choice((rng.randbytes(end - start), bytes(end - start), b"\xff" * (end - start)))
        content = content[:start] + piece + content[end:]
    return content[:200_000]


def check(claims: Claims) -> None:
    assert Claims.from_json(claims.to_json()) == claims
    [facts] = settle([Item(claims)])
    json.dumps([facts.to_dict(), str(facts.taken_utc)], allow_nan=False, ensure_ascii=False).encode()
    assert abs(facts.lat or 0) <= 90
    assert abs(facts.lon or 0) <= 180
    assert 0 <= (facts.heading_deg or 0) < 360
    assert 0 <= (facts.fov_deg or 0) <= 360


def text(path: Path) -> str:
    return path.read_bytes().decode(errors="surrogateescape")


def picture(path: Path) -> None:
    check(read_claims(path))
    assert decode(path, 32).mode == "RGB"


def table(path: Path) -> None:
    found = read_table(path)
    match_rows(found, path, [str(path.with_name("a.jpg"))])
    for row in found.rows:
        check(row.claims)


def times(path: Path) -> None:
    for mention in find_times(text(path)[:1000]):
        mention.when.resolve(Calendar(NOW, country="DE"))


def targets(folder: Path, library: Library) -> dict[str, Target]:
    """Every parser, with good inputs for it."""
    words = files.bag("dc:subject", "sea") + files.bag("mwg:RegionList", "<mwg:Name>Zoë</mwg:Name>")
    place = {"exif_GPSLatitude": "35,40.872N", "exif_GPSLongitude": "139,46,1.5W", "dji_GimbalYawDegree": "-45.5"}
    packet = files.xmp(words, exif_DateTimeOriginal="2024-07-01T12:00:00+02:00", **place)
    tags = {"GPSTimeStamp": (3, 0, 1), "GPSDateStamp": "2024:07:01", "GPSImgDirection": 10, "GPSImgDirectionRef": "M"}
    tags |= {"FocalLengthIn35mmFilm": 26, "MakerNote": files.apple_note("ID"), "Orientation": 6}
    shot = ("2024:07:01 12:00:00", files.TOKYO)
    stills = [files.photo(folder / f"s.{kind}", *shot, **tags) for kind in ("jpg", "png", "tif", "webp", "heic")]
    clip = files.video(folder / "s.mp4", creation_time="2024-07-01T20:00:00Z", location="+35.6812+139.7671/")
    walk = files.gpx(folder / "s.gpx", "2024-07-01T03:00:00", [(0, 35.0, 139.0), (100, 35.001, 139.0)])
    undated = Item(read_claims(files.photo(folder / "u.jpg", shot[0])))
    cue = b"1\n00:00:00,000 --> 00:00:01,000\n2022-05-01 15:01:58 ISO 100, GPS (2.16, 41.42, 15), G.PRY (1, 2, 110.4)\n"
    tables = [
        b"file,lat,lon,heading,time\na.jpg,38.5,-9.25,22.5,2024-07-21T14:30:00+01:00\nb,1.5,2,N,1721568600\n",
        b"Survey\nPhoto;Lat;Lng;Date;Time\nC:\\a.jpg;38 30' N;9,25;21/07/24;2:30 PM\nb;1,5;2;3 May 2024;14:30 UTC+2\n",
    ]
    names = [b"IMG_20240107_110258(1).jpg/IMG_20240107_110258.jpg.supplemental-me(1).json", b"FB_IMG_1704625378000.jpg"]
    square = {"type": "Polygon", "coordinates": [[[7.0, 49.0], [7.1, 49.0], [7.1, 49.1], [7.0, 49.0]]]}
    feature = {"type": "Feature", "geometry": square, "properties": {"name": "Hall", "building": "yes", "height": "9"}}
    geojson = json.dumps({"type": "FeatureCollection", "features": [feature]}).encode()
    osm = (
        b'<osm version="0.6"><node id="1" lat="49" lon="7"/><node id="2" lat="49" lon="7.1"/><node id="3" lat="49.1" '
        b'lon="7"><tag k="amenity" v="cafe"/></node><way id="1"><nd ref="1"/><nd ref="2"/><nd ref="3"/><nd ref="1"/>'
        b'<tag k="building" v="yes"/><tag k="building:levels" v="3"/></way></osm>'
    )
    phrases = [
        *(b"5 days ago in the morning", b"between 3 March 2021 and last Easter", b"from 12/31/2019 to 2020-02-29"),
        *(b"the first 2 weeks of summer '98", b"every Monday after 17:30", b"in the early 1990s, past 18 months"),
    ]
    questions = [
        b"how many photos within 2 km of here since 2019 not in Lisbon",
        b"the 3 newest videos or photos in Rome",
    ]

    def ask(path: Path) -> None:
        json.dumps(library.ask(text(path), at=files.LISBON, heading=90, now=NOW).to_dict(), allow_nan=False)

    def name(path: Path) -> None:
        match_sidecars(text(path).split("/"))
        check(Claims(times=name_claims(text(path)[:255])))

    return {
        "still": Target("a.jpg", picture, [path.read_bytes() for path in stills]),
        "raw": Target("a.dng", picture, [files.dng(folder / "s.dng", *shot).read_bytes()]),
        "video": Target("a.mp4", picture, [clip.read_bytes()]),
        "xmp": Target("a.xmp", lambda path: check(sidecar_claims(path)), [packet]),
        "takeout": Target("a.json", lambda path: check(sidecar_claims(path)), [files.takeout(str(NOW), files.TOKYO)]),
        "srt": Target("a.srt", lambda path: check(sidecar_claims(path)), [cue]),
        "gopro": Target("a", lambda path: check(gopro_claims(path.read_bytes(), 1)), [files.gopro_packet(files.TOKYO)]),
        "gpx": Target("a.gpx", lambda path: settle([undated], [read_track(path)]), [walk.read_bytes()]),
        "table": Target("a.csv", table, tables),
        "name": Target("a", name, names),
        "geojson": Target("a.geojson", lambda path: list(read_map(path).features), [geojson]),
        "osm": Target("a.osm", lambda path: list(read_map(path).features), [osm]),
        "time": Target("a", times, phrases),
        "question": Target("a", ask, questions + phrases),
    }


def fault(error: BaseException) -> str | None:
    """Where an error arose, unless it is a proper refusal. One that only wraps a slip in our own code is not."""
    wrapped = isinstance(error, HereaboutsError)
    cause = error.__cause__ if wrapped else error
    if cause is None or isinstance(cause, HereaboutsError):
        return None
    place = traceback.extract_tb(cause.__traceback__)[-1]
    slip = isinstance(cause, TypeError | AttributeError | LookupError | ArithmeticError)
    if wrapped and not (slip and "hereabouts" in Path(place.filename).parts):
        return None
    return f"{type(cause).__name__} at {Path(place.filename).name}:{place.lineno}"


def findings(target: Target, path: Path, runs: int, rng: random.Random) -> tuple[int, dict[str, bytes]]:
    """How many inputs were accepted, and the shortest input for each different finding."""
    accepted, found = 0, {}
    for _ in range(runs):
        path.write_bytes(content := mutated(rng.choice(target.seeds), target.seeds, rng))
        start, finding = time.process_time(), None
        try:
            target.run(path)
            accepted += 1
        except Exception as error:
            finding = fault(error)
        if finding := finding or (time.process_time() - start > SLOW_S and "slow"):
            found[finding] = min(content, found.get(finding, content), key=len)
    return accepted, found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3000, help="for each target")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", nargs="+", metavar="NAME")
    parser.add_argument("--out", type=Path, default=Path(tempfile.gettempdir(), "hereabouts-findings"))
    options = parser.parse_args()
    total = 0
    with tempfile.TemporaryDirectory() as scratch, Library(Path(scratch, "library")) as library:
        known = targets(Path(scratch), library)
        if unknown := set(options.only or ()) - set(known):
            parser.error(f"no target {', '.join(unknown)}: choose from {', '.join(known)}")
        for name in options.only or known:
            path, rng = Path(scratch, known[name].file_name), random.Random(f"{name} {options.seed}")
            for seed in known[name].seeds:  # A seed that is refused would leave the parser's depths untried.
                path.write_bytes(seed)
                known[name].run(path)
            accepted, found = findings(known[name], path, options.runs, rng)
            print(f"{name}: {options.runs} runs, {accepted} accepted, {len(found)} findings", flush=True)
            for finding, content in found.items():
                total += 1
                options.out.mkdir(parents=True, exist_ok=True)
                (saved := options.out / f"{name}-{total}-{path.name}").write_bytes(content)
                print(f"  {finding}: {saved}", flush=True)
    return int(total > 0)


if __name__ == "__main__":
    sys.exit(main())
