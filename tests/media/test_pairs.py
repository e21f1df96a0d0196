import pytest

from hereabouts.indexing.settle import companions
from tests.media.files import apple_note, claims_of, dng, photo, quartered, video

NOON = "2024:07:01 12:00:00"


def pairs(folder):
    return companions({path.name: claims_of(path) for path in folder.iterdir()})


def test_a_live_photo_is_known_by_its_identifier_whatever_the_names(tmp_path):
    photo(tmp_path / "IMG_1.heic", NOON, MakerNote=apple_note("ONE"))
    photo(tmp_path / "IMG_E1.heic", NOON, MakerNote=apple_note("ONE"))
    photo(tmp_path / "IMG_2.jpg", NOON, MakerNote=apple_note("TWO"))
    video(tmp_path / "IMG_E1.mov", apple_content__identifier="ONE")
    video(tmp_path / "renamed.mov", apple_content__identifier="TWO")
    video(tmp_path / "IMG_2.mov", apple_content__identifier="OTHER", apple_creationdate="2024-07-01T12:00:00+0200")
    assert pairs(tmp_path) == {"IMG_E1.mov": "IMG_E1.heic", "renamed.mov": "IMG_2.jpg"}


@pytest.mark.parametrize(
    ("created", "frames", "paired"),
    [
        ("2024-07-01T09:59:59Z", 20, True),
        ("2024-07-01T10:07:00Z", 20, False),
        ("2021-07-01T10:00:00Z", 20, False),
        ("2024-07-01T10:00:00Z", 100, False),
        ("", 20, False),
    ],
)
def test_a_clip_without_an_identifier_must_be_short_and_of_the_same_moment(tmp_path, created, frames, paired):
    photo(tmp_path / "a.jpg", NOON)
    video(tmp_path / "a.mp4", [quartered()] * frames, **{"creation_time": created} if created else {})
    assert pairs(tmp_path) == ({"a.mp4": "a.jpg"} if paired else {})


@pytest.mark.parametrize(
    ("taken", "model", "paired"),
    [(NOON, "Body", True), ("2024:07:01 12:05:00", "Body", False), (NOON, "Phone", False), (None, "Body", False)],
)
def test_raw_and_jpeg(tmp_path, taken, model, paired):
    dng(tmp_path / "a.DNG", NOON)
    photo(tmp_path / "A.jpg", taken, Model=model)
    photo(tmp_path / "burst.jpg", NOON, Model="Body")
    assert pairs(tmp_path) == ({"a.DNG": "A.jpg"} if paired else {})


def test_a_pixel_phones_names(tmp_path):
    dng(tmp_path / "PXL_1.RAW-02.ORIGINAL.dng", NOON)
    photo(tmp_path / "PXL_1.RAW-01.MP.COVER.jpg", NOON)
    assert pairs(tmp_path) == {"PXL_1.RAW-02.ORIGINAL.dng": "PXL_1.RAW-01.MP.COVER.jpg"}
