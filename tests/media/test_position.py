import math
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL.TiffImagePlugin import IFDRational

from hereabouts.indexing.settle import Item, settle
from hereabouts.media.coordinates import angle, iso_6709
from hereabouts.media.gopro import gopro_claims
from tests.media import files
from tests.media.files import LISBON, SEATTLE, TOKYO, claims_of, facts_of, photo, quartered, takeout, video, xmp

SANTIAGO = (-33.45, -70.66)


def position(facts):
    return pytest.approx((facts.lat, facts.lon), abs=1e-5)


@given(st.integers(-180 * 360_000, 180 * 360_000))
def test_every_spelling_of_an_angle_means_the_same(hundredths):
    value, size = hundredths / 360_000, abs(hundredths)
    d, m, s = size // 360_000, size // 6000 % 60, size % 6000 / 100
    letter, sign = ("W", "-") if value < 0 else ("E", "")
    for text in (
        *(f"{value:.8f}", f"{abs(value):.8f} {letter}", f"{value:.8f}°{letter}", f"{d},{m + s / 60:.7f}{letter}"),
        *(f"{d},{m},{s}{letter}", f"{d}°{m}'{s}\"{letter}", f"{letter} {d}° {m}′ {s}″", f"{sign}{d} {m} {s}"),
        f"{d} deg {m}' {s}\" {letter}",
    ):
        assert angle(text, "EW") == pytest.approx(value, abs=1e-7), text


@given(st.text("0123456789 .,-+°'\"NSEWe/"))
def test_any_text_is_a_finite_angle_or_none(text):
    assert math.isfinite(angle(text, "NS") or 0)


@given(st.floats(-90, 90), st.floats(-180, 180))
def test_iso_6709_round_trips(lat, lon):
    assert iso_6709(f"{lat:+08.4f}{lon:+09.4f}+012.000/") == pytest.approx((lat, lon), abs=1e-4)


def test_iso_6709_in_minutes_and_seconds():
    assert iso_6709("+4030.0-07515.0/") == iso_6709("+403000-0751500/") == (40.5, -75.25)


@pytest.mark.parametrize("text", ["12 75 0", "12.5 30", "12 E", "N 12 S", "nan", "1e999", ""])
def test_what_is_no_latitude(text):
    assert angle(text, "NS") is None


@pytest.mark.parametrize("extension", ["jpg", "png", "webp", "heic", "avif", "tif"])
def test_tags_are_read_from_every_format(tmp_path, extension):
    facts = facts_of(photo(tmp_path / f"a.{extension}", "2024:07:01 12:00:00", SANTIAGO, GPSHPositioningError=4.5))
    assert position(facts) == SANTIAGO
    assert (files.taken(facts), facts.accuracy_m) == ("2024-07-01T12:00:00-04:00", 4.5)


@pytest.mark.parametrize(
    ("lat", "lon", "refs"),
    [("33,27S", "70,39.6W", ""), ("33.45", "70.66", "SW"), ("-33.45", "-70.66", "SW"), ("33,27,0S", "70,39,36W", "SW")],
)
def test_the_hemisphere_is_applied_once(tmp_path, lat, lon, refs):
    packet = xmp(
        exif_GPSLatitude=lat, exif_GPSLongitude=lon, exif_GPSLatitudeRef=refs[:1], exif_GPSLongitudeRef=refs[1:]
    )
    assert position(facts_of(photo(tmp_path / "a.jpg", options={"xmp": packet}))) == SANTIAGO


@pytest.mark.parametrize(
    "tags", [{"at": (0, 0)}, {"at": (213, 10)}, {"at": TOKYO, "GPSLatitude": (IFDRational(0, 0),) * 3}]
)
def test_a_failed_fix_is_no_position(tmp_path, tags):
    facts = facts_of(photo(tmp_path / "a.jpg", **tags))
    assert (facts.lat, facts.lon, facts.sources) == (None, None, {})


def test_a_video_without_a_fix_and_a_photo_on_the_equator(tmp_path):
    assert facts_of(video(tmp_path / "a.mp4", location="+00.0000+000.0000/")).lat is None
    assert position(facts_of(photo(tmp_path / "b.jpg", at=(0, 32.5)))) == (0, 32.5)


def test_takeout_replaces_a_recorded_position_only_when_it_was_corrected(tmp_path):
    path = photo(tmp_path / "a.jpg", at=TOKYO)
    (tmp_path / "a.jpg.json").write_bytes(takeout(at=LISBON))
    assert position(facts_of(path)) == TOKYO
    (tmp_path / "a.jpg.json").write_bytes(takeout(at=LISBON, geoDataExif={"latitude": 35.68, "longitude": 139.77}))
    assert position(facts_of(path)) == LISBON


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ({}, None),
        ({"GPSImgDirectionRef": "T"}, None),
        ({"GPSImgDirection": IFDRational(0, 0)}, None),
        ({"GPSImgDirection": 65_535}, None),
        ({"GPSTrack": 90}, None),
        ({"options": {"xmp": xmp(dji_FlightYawDegree="90")}}, None),
        ({"GPSImgDirection": 0, "GPSImgDirectionRef": "T"}, 0),
        ({"GPSImgDirection": 350, "GPSImgDirectionRef": "M"}, 5.2),  # Seattle's compasses point 15.2° east.
        ({"GPSImgDirection": 90, "options": {"xmp": xmp(dji_FlightYawDegree="90", dji_GimbalYawDegree="-45")}}, 315),
        ({"options": {"xmp": xmp(GPano_PoseHeadingDegrees="123.5")}}, 123.5),
    ],
)
def test_headings(tmp_path, tags, expected):
    facts = facts_of(photo(tmp_path / "a.jpg", "2024:07:01 12:00:00", SEATTLE, **tags))
    assert facts.heading_deg == pytest.approx(expected, abs=0.2)


CORNER = [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (2, 3)]


@pytest.mark.parametrize(
    ("route", "headings", "kept"),
    [
        (CORNER, [10] * 6, False),
        (CORNER, [1, 0, 2, 88, 91, 90], True),
        ([(step, 0) for step in range(6)], [10] * 6, True),
        ([(north / 20, east / 20) for north, east in CORNER], [10] * 6, True),
    ],
    ids=["frozen", "working", "straight road", "tripod"],
)
def test_a_frozen_compass_is_distrusted_on_a_turning_route(tmp_path, route, headings, kept):
    items = []
    for index, ((north, east), heading) in enumerate(zip(route, headings, strict=True)):
        at = (48 + north / 2000, 11 + east / 2000)
        path = photo(tmp_path / f"{index}.jpg", f"2024:07:01 12:00:{index}0", at, Model="Dash", GPSImgDirection=heading)
        items.append(Item(claims_of(path)))
    assert [facts.heading_deg for facts in settle(items)] == (headings if kept else [None] * 6)


SPHERE = {"GPano_ProjectionType": "equirectangular", "GPano_FullPanoWidthPixels": 8000}
FULL_FRAME = {"FocalPlaneXResolution": 6000 / 36 * 25.4, "ExifImageWidth": 6000, "ExifImageHeight": 4000}


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ({"FocalLength": 4.2}, None),
        ({"FocalLengthIn35mmFilm": 50}, 39.6),
        ({"FocalLengthIn35mmFilm": 50, "Orientation": 6}, 27.0),
        ({"FocalLength": 50, **FULL_FRAME}, 39.6),
        ({"FocalLengthIn35mmFilm": 26, "picture": quartered((160, 90))}, 67.3),
        ({"FocalLengthIn35mmFilm": 26, "picture": quartered((120, 40))}, 228.8),
        ({"FocalLengthIn35mmFilm": 6, "options": {"xmp": xmp(**SPHERE)}}, 360),
        ({"options": {"xmp": xmp(**SPHERE, GPano_CroppedAreaImageWidthPixels=2000)}}, 90),
    ],
)
def test_field_of_view(tmp_path, tags, expected):
    assert facts_of(photo(tmp_path / "a.jpg", **tags)).fov_deg == pytest.approx(expected, abs=0.1)


@pytest.mark.parametrize(
    ("cue", "heading"),
    [
        ("[iso : 100] [latitude: {lat}] [longitude: {lon}] [gb_yaw: -90.0 gb_pitch: 0]", 270),
        ("[iso : 100] [latitude : {lat}] [longtitude : {lon}]", None),
        (
            "ISO 100, GPS ({lon}, {lat}, 15), HOME (1.5, 2.5, 3m), F.PRY (1°, 2°, 3°), G.PRY (-24.4°, 0.0°, 110.4°)",
            110.4,
        ),
        ("GPS({lat},{lon},0.0M) BAROMETER:39.6M", None),
    ],
)
def test_a_drones_subtitles_give_its_first_fix(tmp_path, cue, heading):
    cues = [cue.format(lat=lat, lon=lon) for lat, lon in ((0.0, 0.0), LISBON, TOKYO)]
    text = "".join(f"{n + 1}\n00:00:0{n},000 --> 00:00:0{n + 1},000\n{cue}\n\n" for n, cue in enumerate(cues))
    (tmp_path / "DJI_0001.SRT").write_text(text, encoding="utf-8")
    facts = facts_of(video(tmp_path / "DJI_0001.MP4"))
    assert (position(facts), facts.heading_deg, facts.sources["position"]) == (LISBON, heading, "DJI SRT")


def test_a_films_subtitles_say_nothing(tmp_path):
    (tmp_path / "film.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\n[music] It was 2001-09-09 10:00:00.\n")
    assert facts_of(video(tmp_path / "film.mp4")).sources == {}


def test_gopro_telemetry_counts_only_with_a_fix():
    assert gopro_claims(files.gopro_packet(TOKYO, fix=0), 0).positions == ()
    claims = gopro_claims(files.gopro_packet(SEATTLE), start_s=5)
    assert position(claims.positions[0]) == SEATTLE
    assert (claims.model, str(claims.times[0].wall)) == ("HERO9 Black", "2024-07-01 19:00:00")


def test_newer_gopro_telemetry():
    scales = files.gpmf(b"SCAL", struct.pack(">9i", 10**7, 10**7, 1000, 1000, 100, 1, 1000, 100, 1))
    sample = files.gpmf(b"GPS9", struct.pack(">7i2H", 387_223_000, -91_393_000, 0, 0, 0, 366, 3_600_000, 150, 3))
    claims = gopro_claims(files.gpmf(b"DEVC", files.gpmf(b"STRM", scales, sample)), 0)
    assert (position(claims.positions[0]), str(claims.times[0].wall)) == (LISBON, "2001-01-01 01:00:00")


@pytest.mark.parametrize(("at", "expected"), [((0, 0), None), (TOKYO, 0)])
def test_zeros_from_a_receiver_without_a_fix_are_not_north(tmp_path, at, expected):
    assert facts_of(photo(tmp_path / "a.jpg", at=at, GPSImgDirection=0.0)).heading_deg == expected
