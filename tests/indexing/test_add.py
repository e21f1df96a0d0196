import json
import os
import shutil
import sys
from io import BytesIO
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from hereabouts.core.errors import HereaboutsError, UsageError
from hereabouts.indexing.add import add
from hereabouts.indexing.describe import info, status
from hereabouts.indexing.pictures import waiting_content
from hereabouts.indexing.stamps import is_placeholder
from hereabouts.models import siglip
from hereabouts.store.catalog import Catalog
from tests.indexing.scenes import LISBON, add_facts, counts, moments, run_script, write_holiday, write_xmp
from tests.photos import write_photo

posix = pytest.mark.skipif(os.name != "posix", reason="needs symbolic links and named pipes")


def test_a_folder_is_found_by_its_facts_and_by_what_it_shows(catalog, photos):
    for colour in ("red", "green", "blue"):
        write_photo(
            photos / f"{colour}.jpg", "2024-05-01T10:00", LISBON, 45, picture=Image.new("RGB", (600, 400), colour)
        )
    steps = []
    report = add(catalog, [photos], progress=steps.append)

    assert counts(report) == {"added": 3, "embedded": 3}
    assert (report.moments, report.waiting, report.skipped) == (3, 0, ())
    assert list(dict.fromkeys(step.stage for step in steps if step.total == 3)) == [
        "Reading facts",
        "Settling times and places",
        "Looking at pictures",
    ]
    assert steps[-1].done == steps[-1].total
    snapshot = catalog.snapshot()
    best = int(np.argmax(snapshot.similarities(siglip.TextEncoder().encode(["a plain green picture"])[0])))
    assert snapshot.moments([best])[0].path == photos / "green.jpg"
    assert Image.open(BytesIO(snapshot.thumbnail(best))).size == (336, 224)

    known = info(catalog, photos / "green.jpg").to_dict()
    assert known["taken"] == "2024-05-01T10:00:00+01:00"
    assert known["taken_utc"] == "2024-05-01T09:00:00+00:00"
    assert (known["lat"], known["lon"], known["heading"]) == pytest.approx((*LISBON, 45))
    assert (known["width"], known["height"], known["embedded"], known["shots"]) == (600, 400, True, None)
    assert known["sources"]["position"] == "EXIF"
    assert "Portugal" in known["near"]


def test_an_unchanged_folder_starts_no_worker_and_loads_no_model(catalog, photos, tmp_path):
    add(catalog, [write_holiday(photos)])
    body = """
        events = []
        sys.addaudithook(lambda event, args: events.append((event, str(args[0]) if args else "")))
        report = add(catalog, [sys.argv[2]])
        print(report.unchanged, [each.path.name for each in report.skipped], "openvino" in sys.modules)
        print([what for how, what in events if how == "subprocess.Popen" or (how == "open" and sys.argv[2] in what)])
    """
    assert run_script(tmp_path, body, catalog.folder, photos) == (0, "5 ['broken.jpg'] False\n[]")


def test_the_newest_pictures_are_looked_at_first(catalog, photos):
    for name, taken in (("a", "2010-01-01T00:10"), ("b", None), ("c", "2024-01-01T00:10"), ("d", "2015-01-01T00:10")):
        write_photo(photos / f"{name}.jpg", taken)
    assert add_facts(catalog, photos).waiting == 4
    names = dict(catalog.db.execute("SELECT content_id, name FROM file"))
    assert [names[each] for each in waiting_content(catalog.db, [photos]).photos] == [
        b"c.jpg",
        b"d.jpg",
        b"a.jpg",
        b"b.jpg",
    ]


def test_without_the_model_facts_are_kept_and_the_error_says_so(catalog, photos, tmp_path, monkeypatch):
    write_photo(photos / "a.jpg", "2024-05-01T10:00")
    with monkeypatch.context() as patch:
        patch.setenv("HEREABOUTS_CACHE", str(tmp_path / "cache"))
        patch.setenv("HEREABOUTS_MODEL", str(tmp_path / "no model"))
        with pytest.raises(HereaboutsError, match="Times, places and words were saved"):
            add(catalog, [photos])
    assert moments(catalog)["a.jpg"].taken.year == 2024
    assert status(catalog).waiting == 1
    assert counts(add(catalog, [photos])) == {"unchanged": 1, "embedded": 1}


def test_an_unreadable_file_is_named_and_tried_again_when_it_changes(catalog, photos):
    (photos / "empty.jpg").touch()
    whole = write_photo(photos / "cut.jpg", "2024-05-01T10:00").read_bytes()
    (photos / "cut.jpg").write_bytes(whole[: whole.index(b"\xff\xda") + 14] + b"\xff\xc0\x00\x02" * 9)
    for _ in range(2):
        report = add(catalog, [photos])
        assert [each.path.name for each in report.skipped] == ["cut.jpg", "empty.jpg"]
        assert "empty" in report.skipped[1].reason
        assert report.waiting == 0
    assert set(status(catalog).unreadable) == set(report.skipped)
    assert catalog.snapshot().undecodable.tolist() == [True]
    with pytest.raises(HereaboutsError, match=r"could not be read: .*empty"):
        info(catalog, photos / "empty.jpg")

    write_photo(photos / "empty.jpg")
    (photos / "cut.jpg").write_bytes(whole)
    report = add(catalog, [photos])
    assert (report.skipped, report.embedded) == ((), 2)


def test_a_sidecar_is_read_again_when_it_comes_changes_or_goes(catalog, photos):
    photo = write_photo(photos / "a.jpg")
    add_facts(catalog, photos)
    for keywords in (("heron",), ("egret",), ()):
        write_xmp(photos / "a.xmp", *keywords) if keywords else (photos / "a.xmp").unlink()
        assert counts(add_facts(catalog, photos)) == {"changed": 1}
        assert info(catalog, photo).keywords == keywords
        assert len(catalog.snapshot().rows_with_words("tags", "heron")) == (keywords == ("heron",))
    write_xmp(photos / "lost.xmp", "heron")
    assert add_facts(catalog, photos).unmatched_sidecars == (photos / "lost.xmp",)


def test_single_files_bring_their_sidecars_and_nothing_else(catalog, photos):
    one, _ = write_photo(photos / "one.jpg"), write_photo(photos / "other.jpg")
    sidecar = write_xmp(photos / "one.xmp", "heron")
    (photos / "notes.txt").write_text("hello")
    (photos / "bills.csv").write_text("item,price\ntea,2\n")
    report = add_facts(catalog, one, sidecar, photos / "notes.txt", photos / "bills.csv")
    assert [each.path.name for each in report.skipped] == ["bills.csv", "notes.txt"]
    assert list(moments(catalog)) == ["one.jpg"]
    assert info(catalog, one).keywords == ("heron",)

    report = add_facts(catalog, photos)
    assert (counts(report), report.skipped) == ({"added": 1, "unchanged": 1}, ())
    one.unlink()
    assert counts(add_facts(catalog, one)) == {"removed": 1}


def test_a_wrong_call_changes_nothing(catalog, photos):
    write_photo(photos / "a.jpg")
    with pytest.raises(HereaboutsError, match="does not exist"):
        add_facts(catalog, photos, photos / "typo")
    for paths, options in (([], {}), ([""], {}), ([catalog.folder], {}), ([photos], {"clock_offset_s": float("nan")})):
        with pytest.raises(UsageError):
            add(catalog, paths, **options)
    assert status(catalog).folders == ()
    assert add(catalog, str(photos), pictures=False).added == 1


def test_a_map_in_a_folder_is_imported(catalog, photos):
    point = {"type": "Feature", "properties": {"name": "Gate"}, "geometry": {"type": "Point", "coordinates": [7, 49]}}
    (photos / "site.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": [point]}))
    (photos / "bad.geojson").write_text("{")
    report = add_facts(catalog, photos, private=True)
    assert [each.to_dict()["places"] for each in report.maps] == [1]
    assert [each.path.name for each in report.skipped] == ["bad.geojson"]
    assert (len(status(catalog).maps), status(catalog, user="guest").maps) == (1, ())


def test_litter_and_the_library_itself_are_passed_over(photos):
    write_photo(photos / "real.jpg")
    for litter in ("@eaDir/real.jpg/THUMB.jpg", "#recycle/a.jpg", ".thumbnails/a.jpg", "._real.jpg", "P.lrdata/a.jpg"):
        write_photo(photos / litter, seed=litter)
    catalog = Catalog(photos / "library")
    write_photo(photos / "library/stray.jpg")
    assert add_facts(catalog, photos).skipped == ()
    assert list(moments(catalog)) == ["real.jpg"]
    catalog.close()


def test_a_file_that_went_to_the_cloud_is_counted_and_kept(catalog, photos):
    write_photo(photos / "a.jpg")
    add_facts(catalog, photos)
    (photos / "a.jpg").unlink()
    for name in (".a.jpg.icloud", ".never seen.heic.icloud", ".letter.pdf.icloud"):
        (photos / name).write_bytes(b"bplist00")
    report = add_facts(catalog, photos)
    assert (report.placeholders, counts(report), report.skipped) == (2, {}, ())
    assert moments(catalog)["a.jpg"].offline


@pytest.mark.parametrize(
    ("stat", "expected"),
    [
        ({"st_flags": 0x40000020}, True),
        ({"st_flags": 0x20}, False),
        ({"st_file_attributes": 0x401620}, True),
        ({"st_file_attributes": 0x80420}, False),  # OneDrive's "always keep on this device".
    ],
)
def test_placeholders_are_told_by_their_attributes(stat, expected):
    assert is_placeholder(SimpleNamespace(**stat)) is expected


@posix
def test_links_are_followed_once_and_loops_end(catalog, photos, tmp_path):
    write_photo(photos / "real/a.jpg")
    write_photo(tmp_path / "elsewhere/deep/b.jpg")
    write_photo(tmp_path / "beside.jpg")
    links = {"real/up": photos, "alias": "real", "self": "self", "above": tmp_path, "dangling.jpg": "nowhere"}
    for name, target in (links | {"out": tmp_path / "elsewhere", "out2": tmp_path / "elsewhere/deep"}).items():
        (photos / name).symlink_to(target)
    (tmp_path / "elsewhere/deep/back").symlink_to(tmp_path / "elsewhere")
    os.mkfifo(photos / "pipe.jpg")
    report = add_facts(catalog, photos)
    assert counts(report) == {"added": 2}
    assert [(each.path.name, each.reason) for each in report.skipped] == [("dangling.jpg", "the link leads nowhere")]
    assert moments(catalog)["a.jpg"].path == photos / "real/a.jpg"
    assert info(catalog, photos / "alias/a.jpg").id == moments(catalog)["a.jpg"].id

    shutil.move(tmp_path / "elsewhere", tmp_path / "unplugged")
    report = add_facts(catalog, photos)
    assert (report.offline, report.moments) == ((photos / "out",), 2)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_that_are_not_utf8_work_throughout(catalog, photos):
    path = write_photo(photos / os.fsdecode(b"f\xeate/caf\xe9 noir.jpg"), "2024-05-01T10:00")
    path.with_suffix(".xmp").write_text("<broken")
    (path.parent / os.fsdecode(b"\xff.jpg")).write_text("broken")
    report = add(catalog, [photos])
    assert counts(report) == {"added": 1, "embedded": 1}
    assert catalog.snapshot().moments(catalog.snapshot().rows_with_words("file", "noir"))[0].path == path
    for record in (report, info(catalog, path), status(catalog)):
        assert json.loads(json.dumps(record.to_dict()))
    assert counts(add_facts(catalog, path.parent)) == {"unchanged": 1}
