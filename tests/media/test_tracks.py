import pytest

from hereabouts.core.errors import UnreadableFileError
from hereabouts.media.tracks import Track, read_track
from tests.media.files import LISBON, facts_of, gpx, photo, taken, video

# From noon in Tokyo: north for 100 s, a silent hour on a train, and an hour in a café.
WALK = [(0, 35.0, 139.0), (100, 35.001, 139.0), (3700, 35.5, 139.5), (7300, 35.5, 139.5002)]


@pytest.fixture
def walk(tmp_path):
    return gpx(tmp_path / "walk.gpx", "2024-07-01T03:00:00", WALK)


@pytest.mark.parametrize(
    ("clock", "expected"),
    [
        ("12:00:50", (35.0005, 139.0)),
        ("11:59:30", (35.0, 139.0)),
        ("11:50:00", (None, None)),
        ("12:30:00", (None, None)),
        ("13:31:40", (35.5, 139.5001)),
        ("03:00:50", (None, None)),
    ],
)
def test_a_clock_without_a_zone_is_read_in_the_tracks(tmp_path, walk, clock, expected):
    facts = facts_of(photo(tmp_path / "a.jpg", f"2024:07:01 {clock}"), read_track(walk))
    assert (facts.lat, facts.lon) == pytest.approx(expected, abs=1e-7)


def test_the_guess_is_labelled_and_brings_its_zone(tmp_path, walk):
    facts = facts_of(video(tmp_path / "a.mp4", creation_time="2024-07-01T03:00:50Z"), read_track(walk))
    assert (taken(facts), facts.sources["position"]) == ("2024-07-01T12:00:50+09:00", "GPX track walk.gpx")
    assert 10 < facts.accuracy_m < 60


def test_a_stored_offset_and_a_clock_offset(tmp_path, walk):
    at_home = photo(tmp_path / "a.jpg", "2024:07:01 05:00:50", OffsetTimeOriginal="+02:00")
    fast = photo(tmp_path / "b.jpg", "2024:07:01 12:10:50")
    assert facts_of(at_home, read_track(walk)).lat == pytest.approx(35.0005)
    facts = facts_of(fast, Track.from_json(read_track(walk, 600).to_json()))
    assert (facts.lat, taken(facts)) == (pytest.approx(35.0005), "2024-07-01T12:00:50+09:00")
    assert facts.sources["taken"] == "EXIF, less the clock offset of 600 s"


def test_a_track_never_replaces_a_fact_or_places_a_bare_date(tmp_path):
    track = read_track(gpx(tmp_path / "night.gpx", "2024-06-30T15:00:00", WALK))
    assert facts_of(photo(tmp_path / "a.jpg", "2024:07:01 00:00:50", LISBON), track).lat == pytest.approx(LISBON[0])
    assert facts_of(photo(tmp_path / "IMG-20240701-WA0001.jpg"), track).lat is None


def test_the_denser_track_wins_in_either_order(tmp_path, walk):
    dense = read_track(gpx(tmp_path / "z.gpx", "2024-07-01T03:00:00", [(49, 35.2, 139.0), (51, 35.2, 139.0)]))
    path = photo(tmp_path / "a.jpg", "2024:07:01 12:00:50")
    assert facts_of(path, read_track(walk), dense).lat == facts_of(path, dense, read_track(walk)).lat == 35.2


def test_across_the_date_line(tmp_path):
    track = read_track(gpx(tmp_path / "a.gpx", "2024-07-01T00:00:00", [(0, -16.8, 179.999), (40, -16.8, -179.999)]))
    path = photo(tmp_path / "a.jpg", "2024:07:01 12:00:30", OffsetTimeOriginal="+12:00")
    assert facts_of(path, track).lon == pytest.approx(-179.9995)


def test_an_unfinished_unsorted_track_with_a_failed_fix(tmp_path):
    path = gpx(tmp_path / "a.gpx", "2024-07-01T03:00:00", [WALK[1], (50, 0, 0), WALK[0], WALK[2]])
    path.write_text("\n" + path.read_text()[:-45])
    assert read_track(path).points[1].tolist() == [35.0, 35.001]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('<gpx><trk><trkseg><trkpt lat="1" lon="2"/></trkseg></trk></gpx>', "no times"),
        ('<gpx><wpt lat="1" lon="2"><time>2024-07-01T03:00:00Z</time></wpt></gpx>', "no track points"),
        ('<!DOCTYPE gpx [<!ENTITY e "text">]><gpx>&e;</gpx>', "EntitiesForbidden"),
        ("lat,lon", "not a GPX file"),
    ],
)
def test_what_is_no_track(tmp_path, text, reason):
    (tmp_path / "a.gpx").write_text(text)
    with pytest.raises(UnreadableFileError, match=reason):
        read_track(tmp_path / "a.gpx")
