import os

import pytest

from hereabouts.core.errors import HereaboutsError
from hereabouts.indexing.describe import info, status
from hereabouts.indexing.forget import forget
from tests.indexing.scenes import LISBON, add_facts, moments, write_track, write_xmp
from tests.media.files import apple_note, photo, video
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
