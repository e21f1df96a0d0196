"""`forget`, `check`, and backups."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from hereabouts.core.errors import HereaboutsError
from hereabouts.indexing.add import add
from hereabouts.indexing.check import check
from hereabouts.indexing.describe import info, status
from hereabouts.indexing.forget import forget
from hereabouts.indexing.restore import restore
from hereabouts.store.backup import backup
from hereabouts.store.catalog import Catalog
from hereabouts.store.columns import save_columns
from hereabouts.store.maps import list_places, name_place
from tests.indexing.scenes import add_facts, copy_library, moments, state_of, write_holiday
from tests.photos import write_photo


@pytest.fixture(scope="module")
def holiday(tmp_path_factory):
    folder = tmp_path_factory.mktemp("holiday").resolve()
    with closing(Catalog(folder / "library")) as catalog:
        add(catalog, [write_holiday(folder / "photos")])
    return folder


@pytest.fixture
def full(holiday, tmp_path):
    copy_library(holiday / "library", tmp_path / "full")
    with closing(Catalog(tmp_path / "full")) as catalog:
        save_columns(catalog)
        yield catalog


def test_forget_leaves_no_byte_of_a_folder_behind(full, tmp_path):
    before = state_of(full.folder)
    secret = write_photo(tmp_path / "zanzibar/quokka.jpg", "2020-02-02T02:02", (-6.1659, 39.2026), caption="Xylophone")
    add(full, [secret.parent])
    save_columns(full)
    (codes,) = full.db.execute("SELECT codes FROM embedding ORDER BY id DESC").fetchone()
    snapshot, row = full.snapshot(), full.snapshot().row_of_path(secret)
    traces = [
        b"zanzibar",
        b"quokka",
        b"ylophone",
        codes[:64],
        snapshot.thumbnail(row)[-99:],
        snapshot.lat[row].tobytes(),
    ]
    del snapshot

    def found():
        stored = b"".join(path.read_bytes() for path in full.folder.iterdir() if path.suffix != ".lock")
        return [trace in stored for trace in traces]

    assert all(found())
    report = forget(full, [secret.parent])
    assert (report.files, report.moments, report.notes) == (1, 1, ())
    assert not any(found())
    assert secret.exists()
    assert state_of(full.folder) == before


def test_an_interrupted_forget_can_be_run_again(catalog, photos):
    write_photo(photos / "quokka.jpg")
    add_facts(catalog, photos)
    catalog.db.set_trace_callback(lambda statement: statement == "VACUUM" and catalog.db.interrupt())
    with pytest.raises(sqlite3.OperationalError, match="interrupted"):
        forget(catalog, [photos])
    catalog.db.set_trace_callback(None)
    forget(catalog, [photos])
    assert not any(b"quokka" in path.read_bytes() for path in catalog.folder.glob("catalog*"))
    with pytest.raises(HereaboutsError, match="not in the library"):
        forget(catalog, [photos])


def test_forget_takes_back_what_a_track_gave_and_keeps_what_a_copy_needs(full, holiday):
    report = forget(full, [holiday / "photos/walk.gpx", holiday / "photos/day 1"])
    assert (report.files, report.moments) == (3, 1)
    assert "comes back if that is added again" in report.notes[0]
    assert moments(full)["walk.jpg"].lat is None
    assert info(full, holiday / "photos/best/tram copy.jpg").embedded


def test_forget_works_on_a_folder_that_is_gone_but_not_on_one_never_added(catalog, photos):
    write_photo(photos / "a.jpg")
    add_facts(catalog, photos)
    with pytest.raises(HereaboutsError, match="not in the library"):
        forget(catalog, [photos, photos.with_name("photo")])
    shutil.rmtree(photos)
    assert forget(catalog, [photos]).moments == 1
    assert status(catalog).folders == ()


def test_check_finds_nothing_in_a_sound_library(full):
    before = state_of(full.folder)
    report = check(full)
    assert (report.ok, report.moments, report.repaired, report.problems) == (True, 4, (), ())
    assert state_of(full.folder) == before


@pytest.mark.parametrize(
    ("damage", "repair"),
    [
        ("vectors.bin", "vector file"),
        ("columns-*.bin", "column file"),
        ("DELETE FROM words_data WHERE id > 10", "word index"),
        ("DELETE FROM words", "facts or words"),
        ("DELETE FROM name", "facts or words"),
        ("UPDATE moment SET lat = 1", "facts or words"),
        ("DELETE FROM moment", "facts or words"),
    ],
)
def test_check_rebuilds_derived_data(full, damage, repair):
    before = state_of(full.folder)
    if damage.endswith(".bin"):
        path = next(full.folder.glob(damage))
        path.write_bytes(b"\x07" * path.stat().st_size)
    else:
        full.db.execute(damage)
    report = check(full)
    assert report.ok
    assert [repair in each for each in report.repaired] == [True]
    assert state_of(full.folder) == before
    assert len(full.snapshot().rows_with_words("tags", "castle")) == 1
    assert check(full).repaired == ()


def test_an_embedding_damaged_in_the_catalog_is_made_again(full, holiday):
    before = state_of(full.folder)
    full.db.execute("UPDATE embedding SET codes = zeroblob(768) WHERE id = 1")
    assert "1 embeddings were damaged" in check(full).repaired[0]
    assert add(full, [holiday / "photos"]).embedded == 1
    assert state_of(full.folder) == before


def test_check_reports_a_damaged_catalog(full):
    (page,) = full.db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'reading'").fetchone()
    full.close()
    with full.path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\x07" * 4096)
    with closing(Catalog(full.folder)) as catalog:
        report = check(catalog)
    assert not report.ok
    assert "restore the backup" in report.problems[0]


@pytest.mark.parametrize("restore_first", [True, False])
def test_a_backup_restores_into_a_rebuilt_library(catalog, photos, tmp_path, restore_first):
    write_photo(photos / "plain.jpg"), write_photo(photos / "edited.jpg")
    add_facts(catalog, photos, private=True)
    write_photo(photos / "edited.jpg", caption="edited")
    add_facts(catalog, photos)
    name_place(catalog, "Grandmother's", (49.0, 7.0), user="local")
    saved = backup(catalog, tmp_path / "backup.json")
    assert (saved.rows["places"], saved.rows["inheritance"]) == (1, 1)

    with closing(Catalog(tmp_path / "rebuilt")) as rebuilt:
        if not restore_first:
            add_facts(rebuilt, photos)
            interim = moments(rebuilt)["edited.jpg"].id
        report = restore(rebuilt, saved.path)
        add_facts(rebuilt, photos)
        assert report.restored == saved.rows
        assert moments(rebuilt) == moments(catalog)
        assert list_places(rebuilt, user="local") == list_places(catalog, user="local")
        if restore_first:
            assert moments(rebuilt, "guest") == {}
        else:
            assert "was private in the backup" in report.notes[0]
            assert rebuilt.snapshot().ids(rebuilt.snapshot().rows_of([interim])) == [moments(catalog)["edited.jpg"].id]
        assert restore(rebuilt, saved.path).already_there == saved.rows


def test_restoring_merges_and_never_loses(catalog, tmp_path):
    catalog.db.execute("CREATE TABLE made_notes (id INTEGER PRIMARY KEY, text TEXT, data BLOB)")
    catalog.db.execute("INSERT INTO made_notes VALUES (1, 'twice', x'00ff'), (2, 'twice', x'00ff'), (3, 'old', NULL)")
    name_place(catalog, "home", (49.0, 7.0), user="local")
    backup(catalog, tmp_path / "backup.json")
    catalog.db.execute("DELETE FROM made_notes WHERE id > 1")
    catalog.db.execute("INSERT INTO made_notes VALUES (2, 'new', NULL)")
    name_place(catalog, "home", (50.0, 8.0), user="local")

    report = restore(catalog, tmp_path / "backup.json")
    notes = catalog.db.execute("SELECT text, data FROM made_notes ORDER BY text").fetchall()
    assert notes == [("new", None), ("old", None), ("twice", b"\0\xff"), ("twice", b"\0\xff")]
    assert list_places(catalog, user="local")[0].lat == 50
    assert report.notes == ("places: the library has its own version of 1, and kept it.",)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[:-40], "damaged"),
        (lambda text: "[]", "damaged"),
        (lambda text: text.replace('"lat"', '"lot"'), "damaged"),
        (lambda text: text.replace("49.0", "null"), "damaged"),
        (lambda text: text.replace("49.0", '"north"'), "damaged"),
        (lambda text: text.replace("49.0", "Infinity"), "damaged"),
        (lambda text: text.replace('"name": "home"', '"name": {"hex": "00"}'), "damaged"),
        (lambda text: text.replace('"inheritance"', '"x; DROP TABLE file"'), "damaged"),
        (lambda text: json.dumps(json.loads(text) | {"hereabouts_backup": 99}), "newer"),
    ],
)
def test_a_bad_backup_is_refused_whole(catalog, tmp_path, spoil, message):
    name_place(catalog, "alpha", (48.0, 7.0), user="local"), name_place(catalog, "home", (49.0, 7.0), user="local")
    path = backup(catalog, tmp_path / "backup.json").path
    catalog.db.execute("DELETE FROM made_places")
    path.write_text(spoil(path.read_text()))
    with pytest.raises(HereaboutsError, match=message):
        restore(catalog, path)
    assert list_places(catalog, user="local") == []


def test_a_backup_replaces_only_a_backup(catalog, photos):
    photo = write_photo(photos / "a.jpg")
    content = photo.read_bytes()
    with pytest.raises(HereaboutsError, match="not a backup"):
        backup(catalog, photo)
    assert photo.read_bytes() == content
    assert backup(catalog, photos.parent / "b.json") == backup(catalog, photos.parent / "b.json")
    with pytest.raises(HereaboutsError, match="cannot be written"):
        backup(catalog, photos / "missing/b.json")
