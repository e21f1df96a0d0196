"""Folders change, and the library follows without losing or doubling anything."""

import os
import shutil

import pytest

from hereabouts.indexing.add import add
from hereabouts.indexing.describe import info, status
from tests.indexing.scenes import add_facts, counts, moments, run_script
from tests.photos import write_photo


def test_moves_and_renames_keep_the_id_and_compute_nothing(catalog, photos):
    write_photo(photos / "old/a.jpg"), write_photo(photos / "b.jpg")
    add(catalog, [photos])
    before = moments(catalog)
    (photos / "old").rename(photos / "new")
    (photos / "b.jpg").rename(photos / "c.jpg")
    assert counts(add(catalog, [photos])) == {"moved": 2}
    after, snapshot = moments(catalog), catalog.snapshot()
    assert (after["a.jpg"].id, after["c.jpg"].id) == (before["a.jpg"].id, before["b.jpg"].id)
    assert snapshot.has_vector.all()
    assert snapshot.folder_names() == ("new", "photos")


def test_a_renamed_top_folder_is_not_doubled(catalog, photos):
    write_photo(photos / "2024/a.jpg")
    add_facts(catalog, photos)
    renamed = photos.rename(photos.with_name("pictures"))
    assert counts(add_facts(catalog, renamed)) == {"moved": 1}
    assert [(each.path, each.files) for each in status(catalog).folders] == [(renamed, 1)]


def test_an_edit_keeps_the_id_even_through_a_half_saved_file_and_a_later_move(catalog, photos):
    path = write_photo(photos / "a.jpg")
    add_facts(catalog, photos)
    first = info(catalog, path).id
    write_photo(path, caption="one")
    assert counts(add_facts(catalog, photos)) == {"changed": 1}
    assert (info(catalog, path).id, info(catalog, path).caption) == (first, "one")

    path.write_bytes(b"")
    assert add_facts(catalog, photos).moments == 0
    write_photo(path, caption="two")
    add_facts(catalog, photos)
    path.rename(photos / "b.jpg")
    add_facts(catalog, photos)
    assert moments(catalog)["b.jpg"].id == first


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps no time of change that Python can read")
def test_an_edit_that_restores_size_and_time_is_noticed(catalog, photos):
    path = write_photo(photos / "a.jpg", caption="one")
    add_facts(catalog, photos)
    before = path.stat()
    write_photo(path, caption="two")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size
    add_facts(catalog, photos)
    assert info(catalog, path).caption == "two"


def test_swapped_and_overwritten_files_are_not_edits(catalog, photos):
    a, b = write_photo(photos / "a.jpg"), write_photo(photos / "b.jpg")
    add_facts(catalog, photos)
    before = moments(catalog)
    b.rename(photos / "c.jpg")
    a.rename(b)
    write_photo(a, seed="another")
    add_facts(catalog, photos)
    after = moments(catalog)
    assert (after["b.jpg"].id, after["c.jpg"].id) == (before["a.jpg"].id, before["b.jpg"].id)
    assert after["a.jpg"].id not in (before["a.jpg"].id, before["b.jpg"].id)


def test_an_original_that_returns_is_not_hidden_by_what_replaced_it(catalog, photos):
    original = write_photo(photos / "a.jpg").read_bytes()
    add_facts(catalog, photos)
    first = moments(catalog)["a.jpg"].id
    write_photo(photos / "a.jpg", seed="another")
    add_facts(catalog, photos)
    (photos / "original.jpg").write_bytes(original)
    add_facts(catalog, photos)
    after = moments(catalog)
    assert after["a.jpg"].id == first != after["original.jpg"].id


def test_identical_copies_are_one_hit_found_by_either_name(catalog, photos):
    first = write_photo(photos / "all/a.jpg")
    copy = write_photo(photos / "favourites/best.jpg", seed="a.jpg")
    assert counts(add(catalog, [photos])) == {"added": 2, "embedded": 1}
    snapshot = catalog.snapshot()
    assert snapshot.size == 1
    assert (
        snapshot.rows_with_words("folder", "favourites").tolist()
        == snapshot.rows_with_words("file", "a").tolist()
        == [0]
    )
    assert info(catalog, first).same_moment == (copy,)
    first.unlink()
    assert [(each.path, each.offline) for each in snapshot.moments([0])] == [(copy, False)]
    assert counts(add(catalog, [photos])) == {"removed": 1, "unchanged": 1}
    assert catalog.snapshot().has_vector.tolist() == [True]


def test_deleted_files_and_folders_go_with_all_that_was_made_of_them(catalog, photos):
    for name in ("kept.jpg", "gone.jpg", "trip/day/gone.jpg", "emptied/gone.jpg"):
        write_photo(photos / name, seed=name)
    add(catalog, [photos])
    shutil.rmtree(photos / "trip")
    (photos / "gone.jpg").unlink(), (photos / "emptied/gone.jpg").unlink()
    report = add(catalog, [photos])
    assert (counts(report), report.offline) == ({"removed": 3, "unchanged": 1}, ())
    for table in ("file", "content", "moment", "words", "thumbnail", "embedding"):
        assert catalog.db.execute(f"SELECT count(*) FROM {table}").fetchone() == (1,)


@pytest.mark.parametrize("left_behind", ["nothing", "a mount point", "empty folders", "a mount point further down"])
def test_an_unplugged_drive_loses_nothing(catalog, photos, tmp_path, left_behind):
    drive = photos / "drive"
    write_photo(drive / "2024/a.jpg"), write_photo(photos / "b.jpg")
    top = photos if left_behind == "a mount point further down" else drive
    add_facts(catalog, top)
    drive.rename(tmp_path / "away")
    if left_behind != "nothing":
        (drive / "2024" if left_behind == "empty folders" else drive).mkdir(parents=True)
        (drive / ".DS_Store").touch()
    assert moments(catalog)["a.jpg"].offline

    report = add_facts(catalog, top)
    assert (report.removed, [path.is_relative_to(drive) for path in report.offline]) == (0, [True])
    assert "nothing in it was removed" in report.notes[0]
    assert add_facts(catalog, top).offline == report.offline

    shutil.rmtree(drive, ignore_errors=True)
    (tmp_path / "away").rename(drive)
    report = add_facts(catalog, top)
    assert (list(counts(report)), report.offline) == (["unchanged"], ())
    assert not moments(catalog)["a.jpg"].offline


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_a_stray_file_on_a_bare_mount_point_does_not_empty_the_library(catalog, photos, tmp_path):
    write_photo(tmp_path / "drive/2024/a.jpg")
    (photos / "nas").symlink_to(tmp_path / "drive")
    add_facts(catalog, photos)
    (photos / "nas").unlink()
    write_photo(photos / "nas/uploads/stray.jpg")
    for _ in range(2):
        assert add_facts(catalog, photos).offline == (photos / "nas",)
    shutil.copytree(tmp_path / "drive", photos / "nas", dirs_exist_ok=True)
    assert counts(add_facts(catalog, photos)) == {"added": 1, "unchanged": 1}


def test_a_subfolder_that_cannot_be_listed_keeps_its_pictures(catalog, photos, tmp_path):
    write_photo(photos / "locked/deep/a.jpg"), write_photo(photos / "b.jpg")
    add_facts(catalog, photos)
    # Permissions do not stop root, so the refusal comes from the interpreter.
    body = """
        def refuse(event, args):
            if event == "os.scandir" and str(args[0]).endswith("locked"):
                raise PermissionError(13, "Permission denied")
        sys.addaudithook(refuse)
        report = add(catalog, [sys.argv[2]], pictures=False)
        print(report.moments, [(each.path.name, each.reason) for each in report.skipped])
    """
    expected = "2 [('locked', 'the folder cannot be read: Permission denied')]"
    assert run_script(tmp_path, body, catalog.folder, photos) == (0, expected)


@pytest.mark.parametrize("half_saved", [False, True])
@pytest.mark.parametrize(
    ("taken", "camera", "kept"),
    [
        ("2024-01-11T10:00+01:00", "A", True),
        (None, None, True),
        ("2024-01-11T10:00:01", "A", False),
        ("2024-01-11T10:00", "B", False),
    ],
)
def test_another_capture_saved_over_a_photo_is_another_moment(catalog, photos, taken, camera, kept, half_saved):
    path = write_photo(photos / "a.jpg", "2024-01-11T10:00", camera="A")
    add_facts(catalog, photos)
    first = info(catalog, path).id
    if half_saved:
        path.write_bytes(b"")
        add_facts(catalog, photos)
    write_photo(path, taken, camera=camera, seed=2)
    add_facts(catalog, photos)
    assert (info(catalog, path).id == first, len(catalog.snapshot().rows_of([first]))) == (kept, kept)
