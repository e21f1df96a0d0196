import csv
import json
import os
import shutil
import subprocess
from dataclasses import replace

import pytest

from hereabouts import HereaboutsError, Library, UsageError
from hereabouts.search.export.tables import write_csv
from tests.cli.calls import PROGRAM, library_of
from tests.media.files import video
from tests.photos import write_photo

MAY = "photos from May 2024"


@pytest.fixture
def photos(tmp_path):
    return tmp_path.resolve() / "photos"


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def rows_of(path, **dialect):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, **dialect))


def test_a_table_has_all_the_hits_with_their_json_fields(photos, tmp_path):
    for number in range(24):
        write_photo(photos / f"Größe {number}.jpg", f"2024-05-01T10:{number:02}", (-33.5, -70.25) if number else None)
    with Library(library_of(photos)) as library:
        hits = library.ask(MAY, limit=100).to_dict()["hits"]
        assert library.export(MAY, tmp_path / "hits.CSV").hits == 24
        layer = library.export(MAY, tmp_path / "hits.geojson")
        assert "22 of the 24" in library.export(MAY, tmp_path / "two.csv", limit=2).notes[-1]
    assert (tmp_path / "hits.CSV").read_bytes().startswith(b"\xef\xbb\xbf")
    header, *rows = rows_of(tmp_path / "hits.CSV")
    assert header == list(hits[0])
    assert [row[header.index("path")] for row in rows] == [hit["path"] for hit in hits]
    assert [rows[0][header.index(name)] for name in ("lat", "lon", "heading")] == ["-33.5", "-70.25", ""]
    features = json.loads(layer.path.read_text())["features"]
    assert [feature["properties"]["id"] for feature in features] == [hit["id"] for hit in hits]
    assert features[0]["geometry"] == {"type": "Point", "coordinates": [-70.25, -33.5]}
    assert features[-1]["geometry"] is None
    assert "without a position (1)" in layer.notes[-1]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "a;=1+1;", "a\n=1", 'a;"=1"'])
@pytest.mark.parametrize("delimiter", [",", ";"])
def test_text_is_never_a_formula(holiday, tmp_path, text, delimiter):
    with Library(holiday / "library") as library:
        hit = replace(library.ask("January 2024").hits[0], id="12345678901234e5", why=(text,), lon=9.0)
    write_csv([hit], tmp_path / "hits.csv")
    cells = [cell for row in rows_of(tmp_path / "hits.csv", delimiter=delimiter) for cell in row]
    assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]
    row = rows_of(tmp_path / "hits.csv")[1]
    assert (row[0], row[-1].replace("'", "")) == ("'12345678901234e5", text)


def test_copies_keep_clashing_names_apart_and_pairs_together(photos, tmp_path):
    first = write_photo(photos / "a/img_1.jpg", "2024-05-03T10:00")
    write_photo(photos / "b/IMG_1-2.jpg", "2024-05-02T10:00")
    still = write_photo(photos / "c/IMG_1.JPG", "2024-05-01T10:00")
    movie = photos / "c/IMG_1.MOV"
    video(movie, apple_creationdate="2024-05-01T10:00:00+0200")
    gone = write_photo(photos / "d/gone.jpg", "2024-05-01T09:00")
    with Library(library_of(photos)) as library:
        assert library.info(still).same_moment == (movie,)
        shutil.rmtree(gone.parent)
        report = library.export(MAY, tmp_path / "out")
    assert names(report.path) == ["IMG_1-2.jpg", "IMG_1-3.JPG", "IMG_1-3.MOV", "img_1.jpg"]
    for source, name in ((first, "img_1.jpg"), (still, "IMG_1-3.JPG"), (movie, "IMG_1-3.MOV")):
        assert (report.path / name).read_bytes() == source.read_bytes()
        assert (report.path / name).stat().st_mtime_ns == source.stat().st_mtime_ns
    assert (report.hits, report.files) == (3, 4)
    assert [(each.path, "offline" in each.reason) for each in report.skipped] == [(gone, True)]


def test_nothing_is_overwritten_unasked(holiday, tmp_path):
    table, backup = tmp_path / "hits.csv", tmp_path / "backup.json"
    table.write_text("mine")
    with Library(holiday / "library") as library:
        library.backup(backup)
        for refused in (
            lambda: library.export("2024", table),
            lambda: library.export("2024", tmp_path, overwrite=True),
            lambda: library.backup(backup),
            lambda: library.backup(table, overwrite=True),
        ):
            with pytest.raises(HereaboutsError, match="left alone"):
                refused()
        with pytest.raises(UsageError, match=r"\.xlsx"):
            library.export("2024", tmp_path / "hits.xlsx")
        assert table.read_text() == "mine"
        library.export("2024", table, overwrite=True)
        library.backup(backup, overwrite=True)
        (tmp_path / "empty").mkdir()
        library.export("2023", tmp_path / "empty")
    assert len(rows_of(table)) == 3
    assert (names(tmp_path), names(tmp_path / "empty")) == (["backup.json", "empty", "hits.csv"], ["opera.jpg"])


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")
def test_no_way_leads_into_a_media_folder(photos, tmp_path):
    write_photo(photos / "a.jpg", "2024-05-01T10:00")
    write_photo(tmp_path / "elsewhere/deep/b.jpg")
    single = write_photo(tmp_path / "downloads/c.jpg")
    (photos / "linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "shortcut").symlink_to(photos)
    (tmp_path / "pointer.csv").symlink_to(photos / "new.csv")
    with Library(tmp_path / "library") as library:
        library.add([photos, single], private=True, user="ana")
        for to in ("photos/x.csv", "photos", "shortcut/x", "pointer.csv", "elsewhere/x.csv", "downloads/x.csv"):
            with pytest.raises(HereaboutsError, match="media folder"):
                library.export(MAY, tmp_path / to, overwrite=True)
            with pytest.raises(HereaboutsError, match="media folder"):
                library.backup(tmp_path / to, overwrite=True)
        assert library.export(MAY, tmp_path / "photos-2024").hits == 0
        assert library.export(MAY, tmp_path / "hers", user="ana").hits == 1


def test_an_export_that_runs_out_of_room_leaves_nothing(photos, tmp_path):
    resource = pytest.importorskip("resource")
    write_photo(photos / "small.jpg", "2024-05-02T10:00")
    with write_photo(photos / "large.jpg", "2024-05-01T10:00").open("ab") as file:
        file.write(bytes(3_000_000))
    done = subprocess.run(
        [*PROGRAM, "--library", library_of(photos), "export", MAY, "--to", tmp_path / "out"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000, 2_000_000)),
        capture_output=True,
    )
    assert done.returncode == 1
    assert b"out cannot be written" in done.stderr
    assert names(tmp_path) == ["library", "photos"]
