import json

import pytest

from hereabouts import HereaboutsError
from hereabouts.core.context import Context
from hereabouts.learning.pair_files import read_pairs
from hereabouts.learning.pairs import Outcome, Pair, credit
from hereabouts.search.searcher import Searcher
from hereabouts.store.catalog import Catalog
from tests.maps.drawing import at
from tests.search.worlds import NOW, SOUTH_OF_LIBRARY

ASKED = ["what is {}?", "what lies {}?", "what stands {}?", "tell me what is {}", "what is there {}?", "what's {}"]
WEST_OF = {"State Library": ("Old Hall", at(10, -50)), "Mensa": ("State Library", at(60, -50))}


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def larboard_pairs():
    return [
        {"question": asked.format(f"larboard of {anchor}"), "context": {"at": spot, "heading": 0}, "answer": [west]}
        for asked in ASKED
        for anchor, (west, spot) in WEST_OF.items()
    ]


def test_training_learns_a_word_for_everyone_and_can_be_undone(library, tmp_path):
    report = library.train(write_lines(tmp_path / "pairs.jsonl", larboard_pairs()))
    assert (report.pairs, report.held_out, report.accuracy_before, report.accuracy_after) == (12, 3, 0, 1)
    assert report.kept
    assert report.words == {"larboard": "left of"}
    question = "which building is larboard of Old Hall?"
    assert "left of" in library.ask(question, user="jo").reading
    assert library.reset_training().undone == 1
    assert "left of" not in library.ask(question, user="jo").reading


def test_weights_that_do_worse_on_held_out_pairs_are_not_kept(library, tmp_path):
    def pairs(answer):
        north = {"at": at(10, 45), "heading": 200}
        return [{"question": asked.format("left of the State Library"), **north, "answer": answer} for asked in ASKED]

    # Each line is given the map's left in turn, until the one that is held out is the one that keeps the usual left.
    reports = []
    for kept_usual in range(len(ASKED)):
        lines = pairs("Old Hall")
        lines[kept_usual] = pairs("Mensa")[kept_usual]
        reports.append(library.train(write_lines(tmp_path / "pairs.jsonl", [*lines, *[lines[kept_usual]] * 2])))
        assert library.reset_training().undone == reports[-1].kept
    assert any(not report.kept for report in reports)
    assert all(report.kept == (report.accuracy_after >= report.accuracy_before) for report in reports)


def test_one_good_photo_earns_more_in_a_tighter_answer():
    pair = Pair("", Context(NOW), Outcome(moments=(1,)))
    exact, tight, loose, wrong = (credit(Outcome(moments=found), pair) for found in [(1,), (1, 2), (1, 2, 3, 4), (2,)])
    assert exact == 1 > tight > loose > wrong == 0


def read(library, path):
    catalog = Catalog(library.folder)
    try:
        return read_pairs(path, Searcher(catalog), Context(NOW))
    finally:
        catalog.close()


def test_a_spreadsheet_gives_the_same_pairs_as_json_lines(library, tmp_path):
    lat, lon = (round(degrees, 6) for degrees in SOUTH_OF_LIBRARY)
    photo = library.ask("photos").hits[0]
    records = [
        {"question": "what is ahead?", "at": [lat, lon], "heading": 2.5, "answer": ["State Library", "Mensa"]},
        {"question": "the hall", "now": "2025-01-02T03:04", "answer": photo.id},
        {"question": "how many cafes?", "answer": 2},
        {"question": "what is in Rome?", "answer": []},
    ]
    sheet = (
        "Our questions;;;;;\r\n\r\nQUESTION;Latitude;Longitude;Heading;Now;Answer\r\n"
        + f"what is ahead?;{lat};{lon};2.5;;state library | Mensa\r\n;;;;;\r\n".replace(".", ",")
        + f"the hall;;;;2025-01-02 03:04;{photo.path.name}\r\nhow many cafes?;;;;;2\r\nwhat is in Rome?;;;;;none\r\n"
    )
    (tmp_path / "pairs.csv").write_text(sheet, encoding="utf-8-sig", newline="")
    pairs, skipped = read(library, write_lines(tmp_path / "pairs.jsonl", records))
    assert (len(pairs), skipped) == (4, [])
    assert read(library, tmp_path / "pairs.csv") == (pairs, [])


def test_a_line_that_cannot_be_used_is_named_with_its_cause(library, tmp_path):
    records = [
        {"question": "a", "answer": "Atlantis Annex"},
        {"question": "b", "answer": "Mensa", "now": "01/02/2024"},
        {"question": "c", "answer": "Mensa", "at": [213, 7]},
        {"question": "d"},
        {"answer": "Mensa"},
    ]
    pairs, skipped = read(library, write_lines(tmp_path / "pairs.jsonl", records))
    causes = ["is no place, photo or id", "write the time as", "not a position", "no answer", "no question"]
    assert pairs == []
    for line, (message, cause) in enumerate(zip(skipped, causes, strict=True), 1):
        assert message.startswith(f"line {line}: ")
        assert cause in message


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("few.jsonl", '{"question": "a", "answer": 1}', "needs 4 or more"),
        ("broken.jsonl", '{"question": "a", "answer": 1}\n{"question"', "line 2 is not a JSON object"),
        ("other.csv", "a,b\n1,2\n", "no column named question"),
        ("missing.csv", None, "cannot be read"),
    ],
)
def test_an_unusable_file_changes_nothing(library, tmp_path, name, text, message):
    if text:
        (tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(HereaboutsError, match=message):
        library.train(tmp_path / name)
    assert library.reset_training().undone == 0
