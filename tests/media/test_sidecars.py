import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hereabouts.media.formats import classify
from hereabouts.media.sidecars import match_sidecars

LONG = "Screenshot_20240107-110258_Some Very Long Application Name"


@pytest.mark.parametrize(
    ("media", "sidecar"),
    [
        ("a.jpg", "a.xmp"),
        ("A.JPG", "a.jpg.XMP"),
        ("a.mov", "a.xmp"),
        ("DJI_0001.MP4", "DJI_0001.SRT"),
        ("a.jpg", "a.jpg.json"),
        ("a.jpg", "a.json"),
        ("a.jpg", "a.jpg.supplemental-metadata.json"),
        ("PXL_20240107_110258123.PORTRAIT.jpg", "PXL_20240107_110258123.PORTRAIT.jpg.supplement.json"),
        ("x" * 41 + ".jpg", "x" * 41 + ".jpg..json"),
        ("x" * 43 + ".jpg", "x" * 43 + ".jp.json"),
        (LONG[:47] + ".jpg", LONG[:46] + ".json"),
        (LONG[:47] + "(1).jpg", LONG[:46] + "(1).json"),
        ("a(1).jpg", "a.jpg(1).json"),
        ("a(1).jpg", "a(1).jpg.json"),
        ("a(2).jpg", "a.jpg.supplemental-metadata(2).json"),
        ("a-edited.jpg", "a.jpg.json"),
        ("a-edited(1).jpg", "a.jpg(1).json"),
        ("a(1)-bearbeitet.jpg", "a.jpg(1).json"),
        (unicodedata.normalize("NFD", "é-modifié.jpg"), "é.jpg.json"),
    ],
)
def test_every_naming(media, sidecar):
    assert match_sidecars([sidecar, media, "other.jpg"]) == ({media: (sidecar,)}, [])


@pytest.mark.parametrize(
    ("media", "sidecar"),
    [("a(1).jpg", "a.jpg.json"), ("a.jpg", "a.jpg(1).json"), ("a_1.jpg", "a.jpg.json"), ("a.png", "a.jpg.xmp")],
)
def test_another_pictures_sidecar_is_reported_and_not_used(media, sidecar):
    assert match_sidecars([media, sidecar]) == ({}, [sidecar])


def test_a_bare_stem_means_the_stills_and_not_a_clip_of_that_name():
    matches, _ = match_sidecars(["a.cr2", "a.jpg", "a.mov", "a.xmp", "a.jpg.xmp"])
    assert matches == {"a.cr2": ("a.xmp",), "a.jpg": ("a.jpg.xmp", "a.xmp")}


def test_other_files_alarm_nobody():
    assert match_sidecars(["a.jpg", "metadata.json", "métadonnées.json", "package.json", "film.en.srt"]) == ({}, [])


@given(
    st.lists(st.text("abIMG_0123 .é", min_size=1, max_size=70), min_size=1, max_size=6),
    st.sampled_from(["", ".supplemental-metadata"]),
    st.integers(1, 3),
    st.randoms(use_true_random=False),
)
def test_a_takeout_folder_is_matched_whole_in_any_order(titles, suffix, copies, random):
    expected = {}
    for index, title in enumerate(titles):
        stem = f"{index}{title}"
        for number in ["", *(f"({copy})" for copy in range(1, copies))]:
            expected[f"{stem[:47]}{number}.jpg"] = (f"{stem}.jpg{suffix}"[:46] + f"{number}.json",)
    names = [*expected, *(sidecar for (sidecar,) in expected.values())]
    random.shuffle(names)
    assert match_sidecars(names) == (expected, [])


@pytest.mark.parametrize(
    ("name", "kind"),
    [("A.HEIC", "photo"), ("a.cr3", "raw"), ("a.osm.json", "map"), ("._a.jpg", None), ("jpg", None), ("a.txt", None)],
)
def test_classes(name, kind):
    assert classify(name) == kind
