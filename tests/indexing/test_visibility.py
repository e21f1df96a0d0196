import os

import pytest

from hereabouts.core.errors import HereaboutsError
from hereabouts.indexing.describe import info, status
from hereabouts.indexing.forget import forget
from tests.indexing.scenes import LISBON, add_facts, moments, write_track, write_xmp
from tests.media.files import apple_note, dng, photo, video
from tests.photos import write_photo


@pytest.fixture
def family(photos):
    write_photo(photos / "open.jpg")
    write_photo(photos / "diary/secret.jpg")
    return photos


def test_a_folder_is_shared_until_its_owner_says_otherwise(catalog, family):
    add_facts(catalog, family, user="ann")
    assert len(moments(catalog, "bob")) == 2
    for command in (
        lambda: add_facts(catalog, family, user="bob", private=True),
        lambda: forget(catalog, [family], user="bob"),
    ):
        with pytest.raises(HereaboutsError, match="added by ann"):
            command()
    add_facts(catalog, family, user="ann", private=True)
    add_facts(catalog, family, user="ann")
    assert (len(moments(catalog, "ann")), moments(catalog, "bob")) == (2, {})
    add_facts(catalog, family, user="ann", private=False)
    assert len(moments(catalog, "bob")) == 2


@pytest.mark.parametrize("inner_first", [True, False])
def test_a_private_folder_inside_a_shared_one_shows_nowhere(catalog, family, inner_first):
    (family / "diary/broken.jpg").write_text("x")
    steps = [(family / "diary", True), (family, None)]
    for path, private in steps if inner_first else reversed(steps):
        add_facts(catalog, path, user="ann", private=private)
    assert set(moments(catalog, "ann")) == {"open.jpg", "secret.jpg"}
    assert catalog.snapshot("ann").folder_names() == ("diary", "photos")
    assert len(catalog.snapshot("ann").rows_with_words("folder", "photos")) == 2

    bob = catalog.snapshot("bob")
    assert (set(moments(catalog, "bob")), bob.folder_names()) == ({"open.jpg"}, ("photos",))
    assert "diary" not in str(status(catalog, user="bob")) + str(add_facts(catalog, family, user="bob"))
    with pytest.raises(HereaboutsError, match="not a file in the library"):
        info(catalog, family / "diary/secret.jpg", user="bob")


def test_making_a_folder_private_takes_in_those_inside_it(catalog, family):
    add_facts(catalog, family / "diary", user="ann")
    add_facts(catalog, family, user="ann", private=True)
    assert moments(catalog, "bob") == {}


def test_a_private_folder_stays_private_when_renamed_or_forgotten(catalog, family):
    add_facts(catalog, family / "diary", user="ann", private=True)
    add_facts(catalog, family, user="ann")
    (family / "diary").rename(family / "journal")
    add_facts(catalog, family, user="ann")
    assert set(moments(catalog, "bob")) == {"open.jpg"}
    forget(catalog, [family / "journal"], user="ann")
    add_facts(catalog, family, user="ann")
    assert (len(moments(catalog, "ann")), len(moments(catalog, "bob"))) == (2, 1)


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_a_link_does_not_share_a_private_file(catalog, family, tmp_path):
    add_facts(catalog, family / "diary", user="ann", private=True)
    mine = write_photo(tmp_path / "bob/mine.jpg").parent
    (mine / "folder").symlink_to(family / "diary")
    (mine / "file.jpg").symlink_to(family / "diary/secret.jpg")
    add_facts(catalog, mine, user="bob")
    assert set(moments(catalog, "bob")) == {"mine.jpg"}


def test_a_private_copy_lends_nothing_to_the_shared_one(catalog, photos):
    shared, private = write_photo(photos / "shared/a.jpg"), write_photo(photos / "private/a.jpg")
    write_xmp(private.with_suffix(".xmp"), "clinic")
    (private.parent / "spots.csv").write_text("file,lat,lon\na.jpg,38.7,-9.2\n")
    add_facts(catalog, private.parent, user="ann", private=True)
    add_facts(catalog, shared.parent, user="ann")
    assert (moments(catalog, "ann")["a.jpg"].path, moments(catalog, "ann")["a.jpg"].lat) == (private, 38.7)
    assert (moments(catalog, "bob")["a.jpg"].path, moments(catalog, "bob")["a.jpg"].lat) == (shared, None)
    assert len(catalog.snapshot("bob").rows_with_words("tags", "clinic")) == 0
    assert info(catalog, shared, user="bob").same_moment == ()


@pytest.mark.parametrize(
    ("user", "private", "placed"), [("ann", False, True), ("bob", False, False), ("ann", True, False)]
)
def test_only_the_owners_own_visible_track_places_a_shared_photo(catalog, photos, tmp_path, user, private, placed):
    write_photo(photos / "a.jpg", "2024-01-11T10:00:30+00:00")
    add_facts(catalog, photos, user="ann")
    add_facts(catalog, write_track(tmp_path / "walk.gpx", "2024-01-11T10:00", [LISBON] * 2), user=user, private=private)
    assert (moments(catalog)["a.jpg"].lat is not None) == placed


def test_the_clip_of_a_private_live_photo_tells_others_nothing(catalog, family):
    still = photo(family / "live.jpg", at=LISBON, MakerNote=apple_note("A1"))
    clip = video(family / "live.mov", apple_content__identifier="A1")
    add_facts(catalog, family, user="ann")
    add_facts(catalog, still, user="ann", private=True)
    assert info(catalog, clip, user="ann").lat == pytest.approx(LISBON[0])
    with pytest.raises(HereaboutsError, match="not a file in the library"):
        info(catalog, clip, user="bob")


def write_pair(folder, half):
    """A JPEG that says little, and a companion that has a position and a sidecar."""
    folder.mkdir(exist_ok=True)
    still = photo(folder / "a.jpg", "2024:07:01 12:00:00", MakerNote=apple_note("A1"))
    if half == "raw":
        write_xmp(folder / "a.xmp", "clinic")
        return still, dng(folder / "a.dng", "2024:07:01 12:00:00", LISBON)
    write_xmp(folder / "a.mov.xmp", "clinic")
    return still, video(folder / "a.mov", apple_content__identifier="A1", apple_location__ISO6709="+38.7139-009.1394/")


@pytest.mark.parametrize("private_first", [True, False])
@pytest.mark.parametrize("half", ["raw", "clip"])
def test_a_private_half_lends_nothing_to_the_shared_one(catalog, photos, half, private_first):
    still, other = write_pair(photos, half)
    steps = [(other, True), (photos, None)]
    for path, private in steps if private_first else reversed(steps):
        add_facts(catalog, path, user="ann", private=private)
    assert other.name not in str(report := add_facts(catalog, photos, user="bob"))
    seen = info(catalog, still, user="bob")
    assert (seen.lat, seen.keywords, seen.same_moment, report.unchanged) == (None, (), (), 1)
    assert len(catalog.snapshot("bob").rows_with_words("file", other.suffix[1:])) == 0
    assert info(catalog, other, user="ann").keywords == ("clinic",)

    add_facts(catalog, other, user="ann", private=False)
    seen = info(catalog, still, user="bob")
    assert (seen.lat, seen.keywords, seen.same_moment) == (pytest.approx(LISBON[0]), ("clinic",), (other,))


def test_a_shared_sidecar_is_withdrawn_by_the_add_that_makes_its_raw_private(catalog, photos):
    still, raw = write_pair(photos, "raw")
    write_xmp(photos / "a.jpg.xmp", "heron")
    add_facts(catalog, photos, user="ann")
    add_facts(catalog, raw, user="ann", private=True)
    assert info(catalog, still, user="bob").keywords == ("heron",)


def test_two_users_files_are_no_pair(catalog, photos):
    still, raw = write_pair(photos, "raw")
    add_facts(catalog, still, user="ann", private=True)
    add_facts(catalog, raw, user="bob")
    assert (set(moments(catalog, "bob")), info(catalog, still, user="ann").lat) == ({"a.dng"}, None)


@pytest.mark.parametrize("name", ["walk.gpx", "spots.csv"])
def test_a_track_or_table_made_private_takes_its_positions_back(catalog, photos, name):
    write_photo(photos / "a.jpg", "2024-01-11T10:00:30+00:00")
    if name == "walk.gpx":
        write_track(photos / name, "2024-01-11T10:00", [LISBON] * 2)
    else:
        (photos / name).write_text("file,lat,lon\na.jpg,38.7,-9.2\n")
    add_facts(catalog, photos, user="ann")
    assert moments(catalog, "bob")["a.jpg"].lat
    add_facts(catalog, photos / name, user="ann", private=True)
    assert moments(catalog, "bob")["a.jpg"].lat is None
    write_photo(photos / "b.jpg")
    report = add_facts(catalog, photos, user="bob")
    assert (report.tracks, report.tables, report.notes) == (0, 0, ())


def test_notes_on_a_table_name_no_private_file_to_others(catalog, family):
    shared = write_photo(family / "trip/secret.jpg", seed=2)
    (family / "spots.csv").write_text("file,lat,lon\nsecret.jpg,38.7,-9.2\n")
    add_facts(catalog, family / "diary", user="ann", private=True)
    assert "diary" in str(add_facts(catalog, family, user="ann").notes)
    assert "diary" not in str(add_facts(catalog, family, user="bob")) + str(info(catalog, shared, user="bob"))
