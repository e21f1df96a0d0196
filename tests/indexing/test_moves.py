import os
import shutil

import pytest

from hereabouts.indexing.forget import forget
from tests.indexing.scenes import LISBON, add_facts, moments, write_track
from tests.photos import write_photo


def rename_and_start_anew(diary):
    diary.rename(diary.with_name("old diary"))
    write_photo(diary / "today.jpg")


def copy_and_delete(diary):
    shutil.copytree(diary, diary.with_name("journal"), copy_function=shutil.copyfile)
    shutil.rmtree(diary)


@pytest.mark.parametrize("move", [rename_and_start_anew, copy_and_delete])
def test_a_private_folder_stays_private_however_it_moves(catalog, photos, move):
    write_photo(photos / "open.jpg")
    write_photo(photos / "diary/secret.jpg")
    write_photo(photos / "diary/may/deeper.jpg")
    add_facts(catalog, photos / "diary", user="ann", private=True)
    add_facts(catalog, photos, user="ann")
    move(photos / "diary")
    assert "--no-private" in add_facts(catalog, photos, user="ann").notes[0]
    assert set(moments(catalog, "bob")) == {"open.jpg"}
    assert {"secret.jpg", "deeper.jpg"} <= set(moments(catalog, "ann"))


def test_a_private_file_stays_private_when_renamed(catalog, photos):
    write_photo(photos / "open.jpg")
    add_facts(catalog, secret := write_photo(photos / "secret.jpg"), user="ann", private=True)
    add_facts(catalog, photos, user="ann")
    secret.rename(photos / "renamed.jpg")
    add_facts(catalog, photos, user="ann")
    assert (set(moments(catalog, "bob")), len(moments(catalog, "ann"))) == ({"open.jpg"}, 2)


def test_a_few_picks_or_anothers_copy_of_an_unplugged_private_folder_are_shared(catalog, photos, tmp_path):
    for name in "abc":
        write_photo(tmp_path / f"drive/{name}.jpg")
    add_facts(catalog, tmp_path / "drive", user="ann", private=True)
    (tmp_path / "drive").rename(tmp_path / "away")
    write_photo(photos / "best/a.jpg")
    add_facts(catalog, photos, user="ann")
    assert set(moments(catalog, "cy")) == {"a.jpg"}
    add_facts(catalog, shutil.copytree(tmp_path / "away", tmp_path / "bob"), user="bob")
    assert len(moments(catalog, "cy")) == 3


@pytest.mark.parametrize("named", ["", "walk.gpx"])
def test_a_clock_offset_follows_its_track(catalog, photos, named):
    write_photo(photos / "a.jpg", "2024-01-11T11:00:30")
    write_track(photos / "walk.gpx", "2024-01-11T10:00", [LISBON] * 2)
    add_facts(catalog, photos)
    add_facts(catalog, photos / named, clock_offset_s=3600)
    add_facts(catalog, photos.rename(photos.with_name("Lisbon")))
    assert moments(catalog)["a.jpg"].lat == LISBON[0]


def test_a_photo_that_was_moved_and_edited_keeps_its_id(catalog, photos):
    times = {"burst1": "10:00", "burst2": "10:00", "alone": "11:00", "deleted": "12:00"}
    for name, time in times.items():
        write_photo(photos / f"inbox/{name}.jpg", f"2024-01-11T{time}", camera="A")
    add_facts(catalog, photos)
    before = {name: moment.id for name, moment in moments(catalog).items()}
    shutil.rmtree(photos / "inbox")
    for name, time in {"burst1": "10:00", "burst2": "10:00", "renamed": "11:00", "other": "13:00"}.items():
        write_photo(photos / f"sorted/{name}.jpg", f"2024-01-11T{time}", camera="A", caption="Tagged")
    add_facts(catalog, photos)
    after = {name: moment.id for name, moment in moments(catalog).items()}
    assert after.pop("other.jpg") not in before.values()
    assert after == {name.replace("alone", "renamed"): before[name] for name in before if name != "deleted.jpg"}


def test_a_renamed_folder_that_lost_a_picture_is_pointed_out(catalog, photos):
    write_photo(photos / "kept.jpg")
    write_photo(photos / "deleted.jpg")
    add_facts(catalog, photos)
    (photos / "deleted.jpg").unlink()
    [note] = add_facts(catalog, photos.rename(photos.with_name("new"))).notes
    assert note.startswith(f"{photos} may have been renamed")


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_a_link_to_an_unplugged_drive_is_offline_and_can_be_forgotten(catalog, photos, tmp_path):
    write_photo(photos / "a.jpg")
    (link := tmp_path / "Pictures").symlink_to(photos)
    add_facts(catalog, link)
    photos.rename(tmp_path / "away")
    report = add_facts(catalog, link)
    assert (report.offline, report.skipped) == ((photos,), ())
    forget(catalog, [link])
    assert moments(catalog) == {}


def test_a_file_in_another_format_gets_a_remedy(catalog, tmp_path):
    (tmp_path / "survey.xlsx").write_bytes(b"PK")
    [skipped] = add_facts(catalog, tmp_path / "survey.xlsx").skipped
    assert skipped.reason.endswith("save it as CSV")
