import json
from datetime import date, datetime

import pytest

from tests.learning.test_training import read


@pytest.mark.parametrize(
    ("now", "answer"),
    [("14.03.2024 09:30", "2.1.2024"), ("3/14/24 9:30 AM", "1/2/24"), ("45365.3958333", "2024/01/02")],
)
def test_dates_as_a_spreadsheet_saves_them(library, tmp_path, now, answer):
    (tmp_path / "pairs.csv").write_text(f"question,now,answer\nwhen did I last swim?,{now},{answer}\n")
    [pair], skipped = read(library, tmp_path / "pairs.csv")
    assert (pair.context.now, pair.answer.value, skipped) == (datetime(2024, 3, 14, 9, 30), date(2024, 1, 2), [])


def test_a_json_array_is_read_like_lines(library, tmp_path):
    (tmp_path / "pairs.json").write_text(json.dumps([{"question": "how many?", "answer": 2}, {"answer": 1}], indent=2))
    [pair], skipped = read(library, tmp_path / "pairs.json")
    assert (pair.answer.value, skipped) == (2, ["line 2: it has no question"])
