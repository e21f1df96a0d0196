"""The three strategies and the choice among them, on staged photos and shots."""

from contextlib import closing

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.synthetic_videos import StagedShot as Shot
from bench.synthetic_videos import fill_videos
from hereabouts.core.errors import UsageError
from hereabouts.store.catalog import Catalog
from tests.search.forms import f
from tests.search.worlds import World, add, photo, shots, showing, stems

STRATEGIES = ("recall", "precision", "neighbours")
ANYTHING = (
    *(
        "desert",
        "piano",
        "wedding",
        "knitting",
        "rocket",
        "coffee",
        "glacier",
        "boxing",
        "document",
        "church",
        "spider",
    ),
    *(
        "selfie",
        "shoes",
        "tunnel",
        "fireworks",
        "tennis",
        "clock",
        "dolphin",
        "map",
        "bathroom",
        "umbrella",
        "mushrooms",
    ),
    *(
        "robot",
        "flag",
        "golf",
        "candles",
        "choir",
        "money",
        "stairs",
        "kite",
        "violin",
        "sunset",
        "shaving",
        "graffiti",
    ),
)


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    with closing(Catalog(tmp_path_factory.mktemp("feedback"))) as catalog:
        for name in "horse", "tractor", "cake":
            photos = {f"{name}{n}": photo(taken=f"202{n}-06-0{len(name)}T12:00") for n in range(6)}
            add(catalog, photos, np.array([showing(name, n + 10 * len(name)) for n in range(6)]))
        outing = {f"outing{n}": photo(taken=f"2019-03-01T10:0{n // 3}:{n % 3}5") for n in range(6)}
        days = {f"day{n}": photo(taken=f"2018-01-{n + 1:02}T10:00") for n in range(12)}
        tagged = {f"tagged{n}": photo(keywords=("Regatta",)) for n in range(3)}
        others = outing | days | tagged
        add(catalog, others, np.array([showing(ANYTHING[n], 100 + n) for n in range(len(others))]))
        add(catalog, {"unseen": photo()})
        videos = {
            "walk": [Shot(showing(name, 200 + n), length_s=40) for n, name in enumerate(ANYTHING[25:30])],
            **{
                f"talk{n}": [Shot(showing(ANYTHING[30 + n], 300 + n), says=f"about {word}")]
                for n, word in enumerate(("beekeeping", "beekeeping", "beekeeping", "weather"))
            },
        }
        fill_videos(catalog, videos)
        yield World(catalog)


@pytest.fixture(scope="module")
def ids(world):
    hits = world.ask(f.media(), limit=100).hits
    return {f"{hit.path.stem}{int(hit.start_s) if hit.start_s else ''}": hit.id for hit in hits}


@pytest.fixture(scope="module")
def refine(world, ids):
    def ask(good, bad="", form=None, **options):
        marks = {"relevant": [ids[each] for each in good.split()], "irrelevant": [ids[each] for each in bad.split()]}
        return world.ask(form or f.media(), **marks, **options)

    return ask


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_strategy_finds_more_of_the_good_and_drops_the_bad(refine, strategy):
    answer = refine("horse0 horse1", "tractor0", feedback=strategy, limit=100)
    names = stems(answer.hits)
    assert set(names[:2]) == {"horse0", "horse1"}
    assert set(names[2:6]) == {"horse2", "horse3", "horse4", "horse5"}
    assert "tractor0" not in names
    assert names.index("tractor1") > names.index("cake1")
    assert (answer.feedback.strategy, answer.feedback.automatic) == (strategy, False)


@pytest.mark.parametrize(("group", "word"), [("tagged", "regatta"), ("talk", "beekeeping")])
def test_recall_adds_the_words_that_good_hits_share(refine, group, word):
    answer = refine(f"{group}0 {group}1", "talk3", feedback="recall")
    assert (answer.hits[2].path.stem, answer.hits[2].why[-1]) == (
        f"{group}2",
        f'shares "{word}" with what you marked relevant',
    )
    assert word in answer.feedback.added
    assert "about" not in answer.feedback.added


def test_recall_names_the_concepts_that_it_adds(refine):
    assert refine("horse0 horse1", feedback="recall").feedback.added[0] == "horse"


def test_neighbours_are_the_shots_on_either_side_and_photos_taken_moments_apart(refine):
    assert set(shots(refine("walk80", feedback="neighbours", limit=3))) == {("walk", 40), ("walk", 80), ("walk", 120)}
    answer = refine("outing2", feedback="neighbours", limit=6)
    assert {name[:-1] for name in stems(answer.hits)} == {"outing"}
    assert answer.hits[1].why[-1] == "is moments from one that you marked relevant"


@pytest.mark.parametrize(
    ("good", "bad", "expected"),
    [
        ("horse0 horse1 horse2", "tractor0 tractor1 cake0", "precision"),
        ("outing0 outing1 outing2 outing3", "day0 day1 day2 day3 day4", "neighbours"),
        ("talk0 talk1 talk2", "day0 day1 day2 day3 talk3", "recall"),
        ("horse0", "", "recall"),
        ("outing0 outing1", "", "neighbours"),
        ("", "horse0", "precision"),
    ],
)
def test_the_strategy_that_pays_off_is_chosen(refine, good, bad, expected):
    feedback = refine(good, bad).feedback
    assert (feedback.strategy, feedback.automatic) == (expected, True)


def test_what_to_judge_next_is_unmarked_and_tries_a_neighbour(refine):
    names = stems(refine("horse0 horse1 outing0", "cake0 day0").feedback.judge_next)
    assert len(names) == 10
    assert not {"horse0", "horse1", "outing0", "cake0", "day0"} & set(names)
    assert any(name.startswith("outing") for name in names)


def test_feedback_reaches_past_the_cutoff_but_not_past_a_hard_condition(world, refine):
    question = f.and_(f.looks_like("horse"), f.not_(f.during("2025")))
    assert {name[:-1] for name in world.hits(question)} == {"horse"}
    names = stems(refine("tractor0 tractor1 tractor2", "horse0 horse1", question).hits)
    assert {"tractor3", "tractor4"} <= set(names)
    assert not {"tractor5", "horse5", "cake0"} & set(names)


@settings(max_examples=40)
@given(data=st.data(), strategy=st.sampled_from(("auto", *STRATEGIES)))
def test_any_marks_give_ordered_scores_with_the_good_in_front(refine, ids, data, strategy):
    marks = data.draw(st.dictionaries(st.sampled_from(["unseen", *sorted(ids)]), st.booleans(), min_size=1))
    good, bad = ([name for name in marks if marks[name] == wanted] for wanted in (True, False))
    hits = refine(" ".join(good), " ".join(bad), feedback=strategy, limit=100).hits
    assert {hit.id for hit in hits[: len(good)]} == {ids[name] for name in good}
    assert len(hits) == len(ids) - len(bad)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits if 0 <= hit.score <= 1), reverse=True)


def test_an_unknown_strategy_is_refused(refine):
    with pytest.raises(UsageError, match="choose one of auto, recall"):
        refine("horse0", feedback="best")
