"""Files that bear on one another: tracks, tables, pairs and neighbours. The order of adding never matters."""

import itertools
import random
import shutil
from contextlib import closing

import pytest

from hereabouts.indexing.add import add
from hereabouts.indexing.describe import info
from hereabouts.indexing.forget import forget
from hereabouts.store.catalog import Catalog
from tests.indexing.scenes import LISBON, TOKYO, add_facts, moments, state_of, write_track, write_xmp
from tests.media import files
from tests.photos import write_photo

NOON = "2024:07:01 12:00:00"
NORTHWARDS = [(38.710, -9.13), (38.711, -9.13), (38.712, -9.13)]


def test_any_order_of_adding_gives_the_same_library(tmp_path):
    write_photo(tmp_path / "photos/tracked.jpg", "2024-07-11T11:01", camera="A")
    write_photo(tmp_path / "photos/listed.jpg", "2024-07-11T15:00")
    track = write_track(tmp_path / "walk.gpx", "2024-07-11T10:00", NORTHWARDS)
    (tmp_path / "spots.csv").write_text("File;Latitude;Longitude;Heading\nlisted.jpg;38,7;-9,2;90\n")
    states = []
    for number, order in enumerate(itertools.permutations([tmp_path / "photos", track, tmp_path / "spots.csv"])):
        with closing(Catalog(tmp_path / f"library{number}")) as catalog:
            for path in order:
                add_facts(catalog, path)
            found = moments(catalog)
        states.append(state_of(catalog.folder))
    assert all(state == states[0] for state in states)
    assert (found["tracked.jpg"].lat, found["tracked.jpg"].taken.isoformat()) == (38.711, "2024-07-11T11:01:00+01:00")
    assert (found["listed.jpg"].lat, found["listed.jpg"].heading) == (38.7, 90)


def test_a_tracks_clock_offset_is_kept_and_can_be_corrected(catalog, photos):
    write_photo(photos / "a.jpg", "2024-07-11T10:02+00:00")
    track = write_track(photos / "walk.gpx", "2024-07-11T10:00", NORTHWARDS)
    for path, offset_s, lat in (
        (photos, None, 38.712),
        (track, 60, 38.711),
        (photos, None, 38.711),
        (track, 120, 38.71),
    ):
        add_facts(catalog, path, clock_offset_s=offset_s)
        assert moments(catalog)["a.jpg"].lat == pytest.approx(lat, abs=1e-6)
    track.unlink()
    add_facts(catalog, photos)
    assert moments(catalog)["a.jpg"].lat is None


def test_a_row_that_becomes_ambiguous_is_withdrawn_with_a_note(catalog, photos):
    first = write_photo(photos / "monday/1.jpg")
    (photos / "spots.csv").write_text("file,lat,lon\n1.jpg,38.7,-9.2\n2.jpg,38.8,-9.3\n")
    report = add_facts(catalog, photos)
    assert (info(catalog, first).lat, report.tables) == (38.7, 1)
    assert 'such as "2.jpg"' in report.notes[0]
    second = write_photo(photos / "tuesday/1.jpg", seed=2)
    assert "ambiguous" in add_facts(catalog, photos).notes[0]
    assert info(catalog, first).lat is None
    second.unlink()
    add_facts(catalog, photos)
    assert info(catalog, first).lat == 38.7


def test_a_neighbour_in_another_folder_lends_its_zone_for_as_long_as_it_is_there(catalog, photos):
    indoors = write_photo(photos / "a/indoors.jpg", "2024-07-11T10:00", camera="A")
    write_photo(photos / "b/other.jpg")
    outdoors = write_photo(photos / "b/outdoors.jpg", "2024-07-11T11:00", TOKYO, camera="A")
    add_facts(catalog, photos / "a")
    assert info(catalog, indoors).taken_utc is None
    add_facts(catalog, photos / "b")
    assert info(catalog, indoors).taken_utc.hour == 1
    outdoors.unlink()
    add_facts(catalog, photos / "b")
    assert info(catalog, indoors).taken_utc is None


def test_a_pair_is_one_moment_whichever_half_comes_or_goes(catalog, photos):
    raw = files.dng(photos / "a.dng", NOON)
    write_xmp(photos / "a.dng.xmp", "heron")
    add_facts(catalog, raw)
    raw_id = moments(catalog)["a.dng"].id
    jpeg = files.photo(photos / "a.jpg", NOON, Model="Body")
    still = files.photo(photos / "live.heic", NOON, MakerNote=files.apple_note("ONE"))
    clip = files.video(photos / "live.mov", apple_content__identifier="ONE")
    assert add(catalog, [photos]).embedded == 2

    snapshot = catalog.snapshot()
    assert set(moments(catalog)) == {"a.jpg", "live.heic"}
    assert (
        snapshot.rows_of([raw_id]).tolist()
        == snapshot.rows_with_words("tags", "heron").tolist()
        == [snapshot.row_of_path(jpeg)]
    )
    assert (info(catalog, clip).id, info(catalog, clip).same_moment) == (info(catalog, still).id, (still,))

    jpeg.unlink(), still.unlink()
    assert add(catalog, [photos]).embedded == 2
    assert moments(catalog)["a.dng"].id == raw_id
    assert info(catalog, clip).to_dict()["shots"] == [
        {"start_s": 0, "end_s": 1, "boundary": "start", "motion": None, "speech": None}
    ]


@pytest.mark.parametrize("seed", range(3))
def test_a_library_that_followed_many_changes_equals_one_made_afresh(catalog, photos, tmp_path, seed):
    choose = random.Random(seed)
    write_photo(photos / "anchor.jpg")

    def somewhere(suffix):
        return photos / choose.choice(["a", "b", "b/c"]) / f"{choose.randrange(6)}{suffix}"

    for step in range(60):
        target, action = somewhere(".jpg"), choose.randrange(9)
        target.parent.mkdir(parents=True, exist_ok=True)
        present = sorted(photos.glob("*/**/*.*"))
        if action < 3:
            taken = f"2024-07-{choose.randint(10, 12)}T{choose.choice([11, 19])}:01"
            write_photo(
                target, taken, choose.choice([None, None, LISBON, TOKYO]), camera=choose.choice("AAB"), seed=step
            )
        elif action == 3:
            write_track(target.with_suffix(".gpx"), f"2024-07-{choose.randint(10, 12)}T10:00", NORTHWARDS)
        elif action == 4:
            target.with_suffix(".csv").write_text(f"file,lat,lon\n{somewhere('.jpg').name},35.{step},139.5\n")
        elif action == 5:
            write_xmp(target.with_suffix(".xmp"), f"word{step}")
        elif present:
            source = choose.choice(present)
            if action == 6:
                source.unlink()
            elif (other := target.with_suffix(source.suffix)) != source:
                (shutil.copy if action == 7 else shutil.move)(source, other)
        if step % 8 == 7:
            add_facts(catalog, photos)
    add_facts(catalog, photos)
    with closing(Catalog(tmp_path / "afresh")) as afresh:
        add_facts(afresh, photos)

    def without_ids(library):  # An edited picture keeps an id that a new library cannot know.
        state = state_of(library)
        return state["files"], state["contents"], [(*row[:2], *row[3:]) for row in state["moments"]], len(state["seen"])

    assert without_ids(catalog.folder) == without_ids(afresh.folder)


@pytest.mark.parametrize(("lat", "notes"), [(48.7, 2), (38.70001, 0)])
def test_tables_that_disagree_are_pointed_out(catalog, photos, lat, notes):
    write_photo(photos / "a.jpg")
    (photos / "first.csv").write_text("file,lat,lon\na.jpg,38.7,-9.2\n")
    (photos / "second.csv").write_text(f"file,lat,lon\na.jpg,{lat},-9.2\n")
    assert ["other positions for 1 of" in note for note in add_facts(catalog, photos).notes] == [True] * notes


def test_a_track_that_is_skipped_is_not_counted(catalog, photos):
    write_photo(photos / "a.jpg")
    (photos / "route.gpx").write_text("<gpx><rte/></gpx>")
    report = add_facts(catalog, photos)
    assert (report.tracks, len(report.skipped)) == (0, 1)


@pytest.mark.parametrize("order", list(itertools.permutations(["monday", "tuesday", "lists"])))
def test_a_table_elsewhere_says_why_it_places_nothing_in_any_order(catalog, photos, order):
    both = [write_photo(photos / day / "1.jpg", seed=day) for day in ("monday", "tuesday")]
    (photos / "lists").mkdir()
    (photos / "lists/spots.csv").write_text("file,lat,lon\n1.jpg,38.7,-9.2\n")
    *_, report = [add_facts(catalog, photos / name) for name in order]
    [note] = report.notes
    assert 'spots.csv: line 2: "1.jpg" is ambiguous: 2 files have that name' in note
    assert [(info(catalog, file).lat, info(catalog, file).problems) for file in both] == [(None, (note,))] * 2
    assert add_facts(catalog, write_photo(photos / "other/2.jpg")).notes == ()
    forget(catalog, [photos / "tuesday"])
    assert (info(catalog, both[0]).lat, info(catalog, both[0]).problems) == (38.7, ())


def test_a_row_that_passes_to_a_file_nearer_its_table_is_pointed_out(catalog, photos):
    far = write_photo(photos / "far/1.jpg")
    near = write_photo(photos / "site/day/1.jpg", seed=2)
    (photos / "site/spots.csv").write_text("file,lat,lon\n1.jpg,38.7,-9.2\n")
    add_facts(catalog, far, photos / "site/spots.csv")
    [note] = add_facts(catalog, near.parent).notes
    assert f"no longer places 1 of its files, such as {far}" in note
    assert (info(catalog, far).lat, info(catalog, near).lat) == (None, 38.7)
