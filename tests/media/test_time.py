from datetime import UTC, datetime

import pytest
from PIL import PngImagePlugin

from hereabouts.indexing.settle import Item, settle
from hereabouts.media.clocks import DAY_S
from hereabouts.media.names import name_claims
from tests.media.files import LISBON, SEATTLE, TOKYO, claims_of, facts_of, photo, taken, takeout, video, xmp

IN_TOKYO = "+35.6812+139.7671/"


def test_a_tokyo_morning_keeps_its_own_day(tmp_path):
    facts = facts_of(photo(tmp_path / "a.jpg", "2024:03:02 06:30:00", TOKYO))
    assert taken(facts) == "2024-03-02T06:30:00+09:00"
    assert facts.taken_utc == datetime(2024, 3, 1, 21, 30, tzinfo=UTC)
    assert (facts.sources["taken"], facts.sources["zone"]) == ("EXIF", "position")


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ({}, "12:00:00"),
        ({"at": LISBON}, "12:00:00+01:00"),
        ({"at": LISBON, "OffsetTimeOriginal": "+02:00"}, "12:00:00+02:00"),
        ({"OffsetTimeOriginal": "   :  "}, "12:00:00"),
        ({"OffsetTime": "-08:00", "DateTime": "2025:01:01 09:00:00"}, "12:00:00"),  # The editor's zone.
        ({"GPSTimeStamp": (6, 14, 20)}, "12:00:00+05:45"),
        ({"GPSTimeStamp": (9, 22, 0)}, "12:00:00"),  # An old fix.
        ({"at": LISBON, "GPSTimeStamp": (9, 30, 0)}, "12:00:00+01:00"),  # An old fix that looks like a zone.
        ({"at": TOKYO, "GPSTimeStamp": (12, 0, 0)}, "12:00:00+09:00"),  # The local clock as the GPS's.
        ({"at": TOKYO, "GPSTimeStamp": (10, 0, 3)}, "19:00:00+09:00"),  # Left on Berlin time.
    ],
)
def test_the_zone_of_a_photo(tmp_path, tags, expected):
    path = photo(tmp_path / "a.jpg", "2024:07:01 12:00:00", GPSDateStamp="2024:07:01", **tags)
    assert taken(facts_of(path)) == f"2024-07-01T{expected}"


@pytest.mark.parametrize(
    ("name", "tags", "expected"),
    [
        ("android.mp4", {"location": IN_TOKYO}, "2024-07-02T05:00:00+09:00"),
        ("gopro.mov", {"location": IN_TOKYO, "make": "GoPro"}, "2024-07-01T20:00:00+09:00"),
        ("fuji.mp4", {"comment": "FUJIFILM DIGITAL CAMERA X-T3"}, "2024-07-01T20:00:00"),
        ("hike.mp4", {"location": IN_TOKYO, "comment": "Niko on Olympus"}, "2024-07-02T05:00:00+09:00"),
        ("nikon.mov", {"make": "NIKON CORPORATION"}, "2024-07-01T20:00:00"),
        ("export.mov", {"apple_creationdate": "2023-12-24T18:00:00-0500"}, "2023-12-24T18:00:00-05:00"),
        ("samsung.mp4", {"com__samsung__android__utc_offset": "+0530"}, "2024-07-02T01:30:00+05:30"),
        ("VID_20240701_215958.mp4", {}, "2024-07-01T22:00:00+02:00"),
        ("DJI_20240701200000_0001.mp4", {"location": IN_TOKYO}, "2024-07-01T20:00:00+09:00"),
        ("PXL_20240701_200000123.mp4", {"location": IN_TOKYO}, "2024-07-02T05:00:00+09:00"),
    ],
)
def test_the_zone_of_a_video(tmp_path, name, tags, expected):
    assert taken(facts_of(video(tmp_path / name, creation_time="2024-07-01T20:00:00Z", **tags))) == expected


def test_an_instant_without_a_zone_says_so(tmp_path):
    facts = facts_of(video(tmp_path / "a.mp4", creation_time="2024-07-01T20:00:00Z"))
    assert (taken(facts), facts.sources["zone"]) == ("2024-07-01T20:00:00+00:00", "unknown: shown in UTC")


def test_only_the_same_camera_lends_its_zone_and_never_its_position(tmp_path):
    paths = [
        photo(tmp_path / "located.jpg", "2024:07:02 04:00:00", TOKYO, Model="Phone"),
        photo(tmp_path / "indoors.jpg", "2024:07:02 09:00:00", Model="Phone"),
        video(tmp_path / "clip.mp4", creation_time="2024-07-01T20:00:00Z", com__android__model="Phone"),
        photo(tmp_path / "other.jpg", "2024:07:02 04:00:00", Model="Compact"),
        photo(tmp_path / "later.jpg", "2024:07:09 04:00:00", Model="Phone"),
    ]
    items = [Item(claims_of(path)) for path in paths]
    settled = settle(items)
    assert [facts.utc_offset_s for facts in settled] == [32_400, 32_400, 32_400, None, None]
    assert taken(settled[2]) == "2024-07-02T05:00:00+09:00"
    assert [facts.lat for facts in settled[1:]] == [None] * 4
    assert settle(items[::-1]) == settled[::-1]


def test_no_zone_is_lent_during_a_flight(tmp_path):
    stops = (("08", LISBON), ("12", None), ("18", SEATTLE))
    paths = [photo(tmp_path / f"{hour}.jpg", f"2024:07:01 {hour}:00:00", at, Model="Phone") for hour, at in stops]
    assert settle([Item(claims_of(path)) for path in paths])[1].utc_offset_s is None


@pytest.mark.parametrize(
    ("name", "wall", "span_s"),
    [
        ("IMG-20240107-WA0003.jpg", "2024-01-07", DAY_S),
        ("IMG_20240107_110258_HDR.jpg", "2024-01-07 11:02:58", 1),
        ("WhatsApp Image 2024-01-07 at 11.02.58 (1).jpeg", "2024-01-07 11:02:58", 1),
        ("Screenshot 2024-01-07 at 1.02.58\u202fPM.png", "2024-01-07 13:02:58", 1),
        ("Bildschirmfoto 2024-01-07 um 11.02.58.png", "2024-01-07 11:02:58", 1),
        ("Screenshot_2024-01-07-11-02-58-123_com.app.jpg", "2024-01-07 11:02:58", 1),
        ("signal-2024-01-07-110258.jpg", "2024-01-07 11:02:58", 1),
        ("photo_2024-01-07_11-02-58.jpg", "2024-01-07 11:02:58", 1),
        ("FB_IMG_1704625378000.jpg", "2024-01-07 11:02:58", 1),
        ("1987-06-14 wedding 012.tif", "1987-06-14", DAY_S),
        ("2024-01-07_0001.jpg", "2024-01-07", DAY_S),
        ("Screenshot 2024-01-07 at 1.02.58 p.m..png", "2024-01-07T13:02:58", 1),
        ("스크린샷 2024-01-07 오후 1.02.58.png", "2024-01-07T13:02:58", 1),
        ("Photo Jan 07 2024, 1 02 58 PM.jpg", "2024-01-07T13:02:58", 1),
        ("2024_0107_130258_001.mp4", "2024-01-07T13:02:58", 1),
        ("7 January 2024.jpg", "2024-01-07", DAY_S),
        ("25.12.2019 party.jpg", "2019-12-25", DAY_S),
        ("2024-02 ski trip.jpg", "2024-02-01", 29 * DAY_S),
    ],
)
def test_dates_in_names(name, wall, span_s):
    [claim] = name_claims(name)
    assert (claim.wall, claim.span_s) == (datetime.fromisoformat(wall), span_s)


@pytest.mark.parametrize(
    "name",
    [
        *("IMG_2024.jpg", "DSC20241399.jpg", "2024-02-30.jpg", "07-01-2024.jpg", "1920x1080.png", "2007_000032.jpg"),
        *("20120304-aaaa-4bbb-8ccc-0123456789ab.jpg", "ab20120304cd55ef01.jpg", "5320120304_b.jpg", "20990101.jpg"),
        *("20120304_10153456789012345_1234567890123456789_n.jpg", "20120304_0a1b2c3d4e_o.jpg"),
    ],
)
def test_numbers_that_are_no_dates(name):
    assert name_claims(name) == ()


def test_a_chat_picture_has_its_day_and_a_nameless_one_no_time(tmp_path):
    facts = facts_of(photo(tmp_path / "IMG-20240107-WA0003.jpg"))
    assert (taken(facts), facts.span_s, facts.sources["taken"]) == ("2024-01-07T00:00:00", DAY_S, "file name")
    assert facts_of(photo(tmp_path / "a.jpg", DateTime="2025:01:01 09:00:00", Software="Editor")).taken is None


@pytest.mark.parametrize(
    "stamp",
    [
        *("171546:01:01 00:00:00", "1970:01:01 00:00:00", "1969:12:31 16:00:00", "1904:01:01 01:00:00"),
        *("0000:00:00 00:00:00", "    :  :     :  :  ", "2000:01:01 00:00:00", "2165:01:01 10:00:00", "soon"),
    ],
)
def test_a_placeholder_yields_to_the_next_source(tmp_path, stamp):
    assert taken(facts_of(photo(tmp_path / "IMG_20240107_110258.jpg", stamp))) == "2024-01-07T11:02:58"


def test_an_old_scan_keeps_its_date(tmp_path):
    assert taken(facts_of(photo(tmp_path / "a.jpg", "1955:06:01 12:00:00", LISBON))) == "1955-06-01T12:00:00+01:00"


@pytest.mark.parametrize(
    ("sidecar", "content", "expected"),
    [
        ("a.xmp", xmp(xmp_CreateDate="2026-01-01T10:00:00"), "2024-03-02T06:30:00+09:00"),
        ("a.xmp", xmp(exif_DateTimeOriginal="2024-03-02T06:30:00Z"), "2024-03-02T06:30:00+09:00"),
        ("a.xmp", xmp(exif_DateTimeOriginal="2024-03-01T21:30:00Z"), "2024-03-02T06:30:00+09:00"),
        ("a.xmp", xmp(photoshop_DateCreated="2024-03-02"), "2024-03-02T06:30:00+09:00"),
        ("a.jpg.json", takeout("2024-03-01T21:30:00Z"), "2024-03-02T06:30:00+09:00"),
        ("a.jpg.json", takeout("2024-03-02T06:30:00Z"), "2024-03-02T06:30:00+09:00"),
        ("a.jpg.xmp", xmp(exif_DateTimeOriginal="2023-08-08T08:00:00.25"), "2023-08-08T08:00:00+09:00"),
    ],
    ids=range(7),
)
def test_only_a_correction_replaces_the_cameras_time(tmp_path, sidecar, content, expected):
    (tmp_path / sidecar).write_bytes(content)
    assert taken(facts_of(photo(tmp_path / "a.jpg", "2024:03:02 06:30:00", TOKYO))) == expected


def test_takeout_dates_a_bare_picture_on_its_local_clock(tmp_path):
    (tmp_path / "a.jpg.json").write_bytes(takeout("2024-03-01T21:30:00Z", TOKYO))
    assert taken(facts_of(photo(tmp_path / "a.jpg"))) == "2024-03-02T06:30:00+09:00"


def test_the_name_beats_the_day_of_the_upload(tmp_path):
    uploaded = takeout("2025-01-01T00:00:10Z", creationTime={"timestamp": "1735689610"})
    (tmp_path / "IMG-20240107-WA0003.jpg.json").write_bytes(uploaded)
    assert taken(facts_of(photo(tmp_path / "IMG-20240107-WA0003.jpg"))) == "2024-01-07T00:00:00"


@pytest.mark.parametrize(
    ("stamp", "expected"),
    [("2020-05-05T10:00:00", "2020-05-05T10:00:00+09:00"), ("2024-07-01T20:00:00", "2024-07-02T05:00:00+09:00")],
    ids=["corrected", "copied from the header"],
)
def test_a_sidecar_applies_to_a_video(tmp_path, stamp, expected):
    sidecar = xmp(exif_DateTimeOriginal=stamp, exif_GPSLatitude="35,40.872N", exif_GPSLongitude="139,46.026E")
    (tmp_path / "a.mp4.xmp").write_bytes(sidecar)
    assert taken(facts_of(video(tmp_path / "a.mp4", creation_time="2024-07-01T20:00:00Z"))) == expected


def test_a_pngs_own_creation_time(tmp_path):
    text = PngImagePlugin.PngInfo()
    text.add_text("Creation Time", "Sun, 07 Jan 2024 11:02:58 +0100")
    assert taken(facts_of(photo(tmp_path / "a.png", options={"pnginfo": text}))) == "2024-01-07T11:02:58+01:00"


@pytest.mark.parametrize(
    "stamp", ["2024: 1: 7 13: 2:58", "2024:01:07 01:02:58 PM", "2024:01:07 01:02:58下午", "2024:01:07 13:02:58 DST"]
)
def test_stamps_that_depart_from_the_standard(tmp_path, stamp):
    assert taken(facts_of(photo(tmp_path / "a.jpg", stamp.encode()))) == "2024-01-07T13:02:58"


@pytest.mark.parametrize(
    ("software", "believed"),
    [
        ("4.1", True),
        ("G920FXXU5", True),
        ("Ver.1.01", True),
        ("Body v2", True),
        ("GIMP 2.10", False),
        ("Photos 3", False),
    ],
)
def test_firmware_does_not_make_a_file_an_edited_one(tmp_path, software, believed):
    path = photo(tmp_path / "a.jpg", DateTime="2012:01:07 13:02:58", Model="Body", Software=software)
    assert (facts_of(path).taken is not None) == believed


@pytest.mark.parametrize("stamp", ["2024-03-01T21:30:00.000+00:00", "2024-03-02T06:30:00+00:00"])
def test_a_sidecar_in_utc_leaves_the_local_day_alone(tmp_path, stamp):
    (tmp_path / "a.xmp").write_bytes(xmp(exif_DateTimeOriginal=stamp))
    assert taken(facts_of(photo(tmp_path / "a.jpg", "2024:03:02 06:30:00", TOKYO))) == "2024-03-02T06:30:00+09:00"


def test_onedrive_names_an_iphones_files_in_utc():
    assert [claim.utc for claim in name_claims("20240107_110258000_iOS.jpg")] == [True]
