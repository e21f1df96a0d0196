"""Finding words in shots. The shots are written straight into the catalog, so that their times are exact."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bench.sounds import film, silence
from hereabouts.core.speech import Line
from hereabouts.store import speech
from tests.indexing.scenes import add_facts

LINES = [
    Line(1, 4, "They are laying the foundations"),
    Line(4.2, 8, "of the old Brücke with six cranes."),
    Line(9, 10.1, "The old dog barks."),
    Line(18, 22, "A crane flies over the old dog"),
    Line(24, 26, "Der Zug fährt ab.", language="de"),
    Line(24, 26, "The train is leaving.", track=1, language="en"),
    Line(32, 34, "今日は東京に行きます", language="ja"),
]


@pytest.fixture
def snapshot(catalog, photos):
    """One video in four shots of ten seconds."""
    add_facts(catalog, film(photos / "a.mp4", silence(1)))
    with catalog.transaction() as db:
        db.execute("UPDATE moment SET end_s = 10")
        rows = db.execute("SELECT * FROM moment")
        first = dict(zip([column[0] for column in rows.description], rows.fetchone(), strict=True))
        for n in (1, 2, 3):
            shot = first | {"id": None, "key": first["key"] + n, "start_s": 10 * n, "end_s": 10 * n + 10}
            db.execute(f"INSERT INTO moment VALUES ({', '.join('?' * len(shot))})", list(shot.values()))
        speech.add_lines(db, first["content_id"], LINES)
    return catalog.snapshot()


def shots(snapshot, text):
    """For the start of each shot found, its score and whether the words are in a row."""
    hits = speech.rows_with_speech(snapshot, text)
    found = zip(snapshot.moments(hits.rows), hits.scores.tolist(), hits.exact.tolist(), strict=True)
    return {moment.start_s: (score, exact) for moment, score, exact in found}


@pytest.mark.parametrize(
    ("text", "starts_s"),
    [
        ("FOUNDATION", [0]),
        ("brucke", [0]),
        ("6 cranes", [0]),
        ("laying the foundation of the old", [0]),
        ("barking", [0]),
        ("flies", [10, 20]),
        ("Zug", [20]),
        ("train leaves", []),
        ("train is leaving", [20]),
        ("東京", [30]),
        ("cranes the old dog", [0]),
        ("barks a crane", []),
        ("they are", [0]),
    ],
)
def test_words_in_a_row_find_their_shots(snapshot, text, starts_s):
    assert sorted(start_s for start_s, (_, exact) in shots(snapshot, text).items() if exact) == starts_s


def test_scores_are_the_share_of_the_words_and_rare_ones_count_for_more(snapshot):
    assert shots(snapshot, "a train that leaves") == {20: (1, False)}
    scores = {start_s: score for start_s, (score, _) in shots(snapshot, "dog 東 train").items()}
    assert 0 < scores[0] == scores[10] < scores[30] < scores[20] < 1
    assert shots(snapshot, "the zebra") == shots(snapshot, "") == {}


def test_a_hit_gives_its_best_line(snapshot):
    hits = speech.rows_with_speech(snapshot, "old dog barks")
    assert (hits.at_s[hits.exact].tolist(), hits.snippets[hits.exact.argmax()]) == ([9], "The old dog barks.")


def test_a_shot_has_the_text_of_one_track(snapshot):
    (row,) = speech.rows_with_speech(snapshot, "Zug").rows
    assert speech.speech_of(snapshot, [row]) == ["A crane flies over the old dog Der Zug fährt ab."]
    assert speech.speech_of(snapshot, [row], english=True) == ["The train is leaving."]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(['"', "*", "^", "NEAR(", " OR ", "words:", "-", "\0", "\ue000", "\ud800"]) | st.text()))
def test_any_text_stays_text(snapshot, parts):
    assert 30 in shots(snapshot, f"京 {''.join(parts)}")
