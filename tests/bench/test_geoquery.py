"""The GeoQuery benchmark, on an invented world of four states."""

import json
import re

import pytest

from bench.geoquery.__main__ import folds, main
from bench.geoquery.experiment import Answerer, Pair, train
from bench.geoquery.lexicon import Lexicon
from bench.geoquery.meaning import Meanings
from bench.geoquery.rules import constant, related
from bench.geoquery.world import World
from hereabouts.core.form import leaf, node

STATES = {"arden": (50, 900), "brill": (70, 300), "corve": (50, 500), "dunmar": (20, 700)}
"""Area and population."""
CITIES = {
    "arden": {"ash": 11, "alder": 42},
    "brill": {"birch": 33, "beech": 14, "box": 25},
    "corve": {"cedar": 26, "cherry": 17},
    "dunmar": {"damson": 58, "deal": 9},
}
NEIGHBOURS = {"arden": ["brill"], "brill": ["arden", "corve"], "corve": ["brill"], "dunmar": []}
RIVERS = {"wend": (800, ["arden", "brill"]), "yarl": (200, ["brill", "corve", "dunmar"])}


def facts():
    for name, (area, population) in STATES.items():
        state = f"state:{name}"
        yield from [("state", state), ("area", state, area), ("size", state, area), ("population", state, population)]
        yield from (("next_to", state, f"state:{other}") for other in NEIGHBOURS[name])
        for town, people in CITIES[name].items():
            city = f"city:{town}"
            yield from [("city", city), ("loc", city, state), ("population", city, people), ("size", city, people)]
    for name, (length, states) in RIVERS.items():
        river = f"river:{name}"
        yield from [("river", river), ("len", river, length), ("size", river, length)]
        yield from (("loc", river, f"state:{state}") for state in states)


ROWS = [[str(cell) for cell in fact] for fact in facts()]
WORLD = World.of(ROWS)


def pairs_about(state):
    cities = CITIES[state]
    answers = {
        f"how many souls dwell in {state}": [STATES[state][1]],
        f"what is the acreage of {state}": [STATES[state][0]],
        f"name the burghs in {state}": [f"city:{city}" for city in cities],
        f"how many burghs are in {state}": [len(cities)],
        f"which is the grandest city in {state}": [f"city:{max(cities, key=cities.get)}"],
        f"which is the tiniest city in {state}": [f"city:{min(cities, key=cities.get)}"],
        f"which states touch {state}": [f"state:{other}" for other in NEIGHBOURS[state]],
    }
    return [Pair(question, frozenset(answer)) for question, answer in answers.items()]


TAUGHT = [pair for state in ("arden", "brill", "dunmar") for pair in pairs_about(state)]
UNSEEN = pairs_about("corve")


def name(*things):
    return leaf("name", things)


def by(sign, measure):
    return node("by", constant(sign), constant(measure))


STATE, CITY, RIVER = (leaf("class", kind) for kind in ("state", "city", "river"))
LARGEST_CITY = node("pick", CITY, by(1, "size"))
WESTERN = name("state:arden", "state:corve")


@pytest.mark.parametrize(
    ("form", "answer"),
    [
        (LARGEST_CITY, {"city:damson"}),
        (node("and", LARGEST_CITY, related("loc", name("state:brill"))), {"city:birch"}),
        (related("~loc", LARGEST_CITY), {"state:dunmar"}),
        (node("having", WESTERN, constant("~loc"), LARGEST_CITY), {"state:arden"}),
        (node("pick", WESTERN, by(-1, "area")), {"state:arden", "state:corve"}),
        (node("pick", RIVER, by(1, "area")), set()),
        (node("except", STATE, related("next_to", STATE)), {"state:dunmar"}),
        (node("pick_by_tally", RIVER, constant("loc"), node("tally", constant(1), STATE)), {"river:yarl"}),
        (node("pick_by_tally", STATE, constant("next_to"), node("tally", constant(-1), STATE)), {"state:dunmar"}),
        (node("beyond", STATE, node("than", by(1, "area"), name("state:arden"))), {"state:brill"}),
        (node("beyond", STATE, node("than", by(-1, "area"), name("state:arden"))), {"state:dunmar"}),
        (node("count", related("next_to", name("state:dunmar"))), {0}),
        (node("sum", node("measure", constant("area"), WESTERN)), {100}),
        (node("mean", node("measure", constant("len"), RIVER)), {500}),
    ],
    ids=str,
)
def test_a_form_denotes(form, answer):
    assert Meanings(WORLD).answer(form) == answer


def test_a_set_is_ranked_only_once():
    assert Meanings(WORLD).review(node("pick", LARGEST_CITY, by(-1, "size"))) is None


@pytest.mark.parametrize(
    ("given", "right"), [({0.1 + 0.2, 7.0}, True), ({0.3}, False), ({0.3, 7, 8}, False), ({0.3001, 7}, False)]
)
def test_only_the_whole_answer_is_right(given, right):
    assert Pair("", frozenset({0.3, 7})).is_answered_by(frozenset(given)) is right


def test_no_reading_is_not_an_empty_answer():
    assert Answerer(WORLD, Lexicon(WORLD), {}).right([Pair("what is it ?", frozenset())]) == 0


def test_answers_alone_teach_new_words_that_then_compose():
    lexicon = Lexicon(WORLD)
    composed = Pair("how many souls dwell in the tiniest city in corve", frozenset({17}))
    assert Answerer(WORLD, lexicon, {}).right([*UNSEEN, composed]) <= 2
    assert Answerer(WORLD, lexicon, train(WORLD, lexicon, TAUGHT)).right([*UNSEEN, composed]) == len(UNSEEN) + 1


def test_folds_score_each_pair_once_and_never_one_that_was_taught():
    splits = folds(TAUGHT)
    assert sorted(pair for _, scored in splits for pair in scored) == sorted(TAUGHT)
    assert not any(set(taught) & set(scored) for taught, scored in splits)


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "language" / "geoquery"
    folder.mkdir(parents=True)
    (folder / "world.tsv").write_text("\n".join("\t".join(row) for row in ROWS))
    for file, pairs in (("train.jsonl", TAUGHT), ("test.jsonl", UNSEEN)):
        lines = (json.dumps({"question": question, "answer": list(answer)}) for question, answer in pairs)
        (folder / file).write_text("\n".join(lines))
    return folder


def test_the_command_needs_no_logical_forms(folder, tmp_path, capsys):
    main(["--data", str(tmp_path), "--lexicon", "augmented"])
    assert re.search(r"untrained: [012] of 7 .*\n.* trained: 7 of 7", capsys.readouterr().out)


def test_only_cross_validation_runs_without_the_test_questions(folder, tmp_path, capsys):
    (folder / "test.jsonl").unlink()
    main(["--data", str(tmp_path), "--lexicon", "augmented", "--cross-validate"])
    assert " of 21 " in capsys.readouterr().out
    with pytest.raises(SystemExit):
        main(["--data", str(tmp_path)])
    assert "test.jsonl is missing" in capsys.readouterr().err
