from contextlib import closing
from datetime import datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.synthetic import fill
from hereabouts.core.facts import Facts
from hereabouts.store.catalog import Catalog
from hereabouts.store.columns import save_columns
from hereabouts.store.words import split_words


def test_facts_come_back_as_they_went_in_and_unknown_is_nan(catalog):
    known = Facts(
        "video", 1920, 1080, 12.5, "Cam", datetime(1969, 7, 20, 22, 56), 60, -4 * 3600, 0.0, 0.0, 5.0, 0.0, 70.0,
        "One step", ("moon",), ("Neil",), {"taken": "EXIF"},
    )  # fmt: skip
    ids = fill(catalog, [known, Facts("photo")], names=["a.mp4", "b.jpg"])
    snapshot = catalog.snapshot()
    a, b = snapshot.rows_of(ids)
    assert (snapshot.facts(a), snapshot.facts(b)) == (known, Facts("photo"))
    for name in ("local_s", "utc_offset_s", "lat", "lon", "accuracy_m", "heading_deg", "fov_deg"):
        assert getattr(snapshot, name)[a] == getattr(known, name)
        assert np.isnan(getattr(snapshot, name)[b])
    video, photo = (moment.to_dict() for moment in snapshot.moments([a, b]))
    assert (video["taken"], video["start_s"], video["end_s"]) == ("1969-07-20T22:56:00-04:00", 0, 12.5)
    assert (photo["id"], photo["start_s"], photo["offline"]) == (ids[1], None, True)
    assert (snapshot.row_of_path("/synthetic/b.jpg"), snapshot.row_of_path("/synthetic/c.jpg")) == (b, None)
    assert snapshot.rows_of(["", "' OR 1", "0" * 16, ids[1]]).tolist() == [b]


def test_a_snapshot_is_reused_until_something_changes_and_never_changes_itself(catalog):
    fill(catalog, [Facts("photo", heading_deg=float(number)) for number in range(5)])
    old = catalog.snapshot()
    assert catalog.snapshot() is old
    with closing(Catalog(catalog.folder)) as other:
        other.db.execute("UPDATE moment SET heading_deg = 99 WHERE heading_deg = 1")
        other.db.execute("DELETE FROM moment WHERE heading_deg = 3")
        recent = catalog.snapshot()
        save_columns(other)
    assert old.heading_deg.tolist() == [0, 1, 2, 3, 4]
    assert len(old.moments(range(5))) == 4
    assert sorted(recent.heading_deg) == [0, 2, 4, 99]
    assert [moment.heading for moment in recent.moments(range(4))] == recent.heading_deg.tolist()
    assert recent.rows_of(recent.ids(range(4))).tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize("damage", ["deleted", "emptied", "cut", "one bit"])
def test_a_damaged_column_file_is_rebuilt_by_whoever_meets_it(catalog, damage):
    fill(catalog, [Facts("photo", heading_deg=float(number)) for number in range(50)])
    (path,) = catalog.folder.glob("columns-*")
    sound = path.read_bytes()
    spoilt = {"emptied": b"", "cut": sound[:800], "one bit": sound[:9] + bytes([sound[9] ^ 1]) + sound[10:]}
    path.unlink() if damage == "deleted" else path.write_bytes(spoilt[damage])
    snapshot = catalog.snapshot()
    assert snapshot.heading_deg.tolist() == list(range(50))
    assert [each.read_bytes() for each in catalog.folder.glob("columns-*")] == [sound]


def test_what_is_private_shows_in_nothing(catalog):
    fill(catalog, [Facts("photo", people=("Open Olga",))], folder="/shared", owner="ann")
    hidden = fill(
        catalog, [Facts("photo", people=("Secret Sam",))], names=["x.jpg"], folder="/own", owner="ann", private=True
    )
    ann, bob = catalog.snapshot("ann"), catalog.snapshot("bob")
    assert (ann.size, ann.people(), ann.folder_names()) == (2, ("Open Olga", "Secret Sam"), ("own", "shared"))
    assert (bob.size, bob.people(), bob.folder_names()) == (1, ("Open Olga",), ("shared",))
    for snapshot, found in ((ann, 1), (bob, 0)):
        assert len(snapshot.rows_with_words("person", "sam")) == len(snapshot.rows_of(hidden)) == found
        assert (snapshot.row_of_path("/own/x.jpg") is not None) == found


@pytest.fixture(scope="module")
def worded(tmp_path_factory):
    facts = Facts(
        "photo", caption="Tom's CAFÉ, not near 東京タワー", keywords=("red", "car"), people=("Anna Weiß", "Jo Doe")
    )
    with closing(Catalog(tmp_path_factory.mktemp("words"))) as catalog:
        fill(catalog, [facts, Facts("photo")], names=["Rome2019/day-1/IMG_0412.HEIC"])
        yield catalog.snapshot()


@pytest.mark.parametrize(
    ("field", "text", "found"),
    [
        ("person", "anna", True),
        ("person", "ANNA WEISS", True),
        ("person", "Weiß Jo", False),
        ("person", "Ann", False),
        ("person", "red", False),
        ("tags", "tom’s cafe", True),
        ("tags", "NOT NEAR", True),
        ("tags", "東京", True),
        ("tags", "red car", False),
        ("tags", 'x" OR "red', False),
        ("tags", "re*", False),
        ("tags", "", False),
        ("folder", "rome 2019", True),
        ("folder", "day 1", True),
        ("file", "img0412", True),
        ("file", "IMG_0412.heic", True),
        ("file", "0413", False),
    ],
)
def test_words_match_as_a_phrase_and_stay_text(worded, field, text, found):
    assert worded.rows_with_words(field, text).tolist() == ([0] if found else [])


@given(st.text(st.characters(), max_size=20) | st.text('"*^:(){}-+\0\ud800\ue000 AND OR red', max_size=12))
def test_any_text_is_a_valid_search(worded, text):
    if len(worded.rows_with_words("tags", text)):
        assert set(split_words(text)) <= set(split_words("Tom's cafe not near 東京タワー red car"))
