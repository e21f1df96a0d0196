"""The parser core and the learner, on a language of sums that has nothing to do with photos."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hereabouts.core.form import leaf
from hereabouts.language.chart import Beam, ChartParser
from hereabouts.language.grammar import Grammar, Rule, Trigger, read_rule
from hereabouts.language.lexicon import expand
from hereabouts.learning.likelihood import Candidate, fit, learn

CATEGORIES = {"n": frozenset(["n"])}
OPERATIONS = {"add": lambda a, b: a + b, "subtract": lambda a, b: a - b, "multiply": lambda a, b: a * b}
RULES = [read_rule(f"n = {name}(<n, n>)", CATEGORIES) for name in OPERATIONS]
SUMS = Grammar(traces=(), roots=frozenset(["n"]))
WIDE = Beam(per_span=60, per_category=30, trees=60)


def triggers(words):
    """A digit is its number, and any other word may be any operation."""
    found = []
    for at, word in enumerate(words):
        if word.isdigit():
            found.append(Trigger(at, at + 1, Rule("digit", "n", leaf("digit", int(word)))))
        else:
            found += [Trigger(at, at + 1, rule, (f"{word} means {rule.label}",)) for rule in RULES]
    return found


def parse(text, weights, beam=WIDE, grammar=SUMS, review=None):
    words = text.split()
    classes = ["#digit" if word.isdigit() else word for word in words]
    return ChartParser(grammar, weights).parse(classes, triggers(words), beam, review)


def value(form):
    return form.value if form.predicate == "digit" else OPERATIONS[form.predicate](*map(value, form.args))


def test_a_rule_fills_its_holes_from_the_sides_it_names():
    (tree, *_) = parse("7 less 2", {"less means n=subtract(<n,n>)": 1})
    assert str(tree.form) == "subtract(digit[7], digit[2])"
    assert tree.skipped == ()


def test_a_rule_may_hold_constants_and_take_its_arguments_in_another_order():
    rule = read_rule('n = f["x"](n>2, g(n>1), zero)', CATEGORIES)
    assert str(rule.fill([leaf("first"), leaf("second")])) == "f[x](second, g(first), zero)"


def test_a_trace_rule_joins_neighbours_over_skipped_words():
    grammar = Grammar((read_rule("n = multiply(n, n)", CATEGORIES),), frozenset(["n"]))
    (tree, *_) = parse("3 lots of 4", {"gap lots : n=multiply(n,n)": 2, "skip #digit": -5}, grammar=grammar)
    assert (value(tree.form), tree.skipped) == (12, (1, 2))


def test_a_review_can_drop_phrases():
    trees = parse("2 op 7", {}, review=lambda form: None if value(form) < 0 else ())
    assert {value(tree.form) for tree in trees} == {2, 7, 9, 14}


def test_words_that_trigger_nothing_give_no_tree():
    assert ChartParser(SUMS, {}).parse(["hello"], [], WIDE) == []


@given(st.lists(st.sampled_from(["1", "2", "3", "plus", "of"]), min_size=1, max_size=7), st.integers(0, 99))
def test_a_score_is_the_sum_of_its_features_and_trees_come_best_first(words, seed):
    rng = random.Random(seed)
    weights = {name: rng.gauss(0, 1) for tree in parse(" ".join(words), {}) for name in sorted(tree.features)}
    trees = parse(" ".join(words), weights)
    for tree in trees:
        assert tree.score == pytest.approx(sum(weights.get(name, 0) * count for name, count in tree.features.items()))
    assert [tree.score for tree in trees] == sorted((tree.score for tree in trees), reverse=True)
    assert len({tree.form for tree in trees}) == len(trees)


def test_word_meanings_and_precedence_are_learned_from_answers_alone():
    rng, words = random.Random(1), {"foo": "+", "bar": "*", "baz": "-"}

    def example(terms):
        parts = [part for _ in range(terms) for part in (rng.choice(list(words)), str(rng.randint(2, 9)))][1:]
        return " ".join(parts), eval(" ".join(words.get(part, part) for part in parts))

    def proposer(weights):
        return lambda pair: [Candidate(tree.features, value(tree.form) == pair[1]) for tree in parse(pair[0], weights)]

    def accuracy(weights):
        return sum(value(parse(text, weights)[0].form) == answer for text, answer in unseen) / len(unseen)

    practice, unseen = [example(2 + number % 2) for number in range(80)], [example(3) for _ in range(40)]
    assert accuracy({}) < 0.3
    assert accuracy(learn(practice, proposer, rounds=3, l2=0.01)) == 1


def test_partial_credit_teaches_and_equal_credit_does_not():
    assert fit([[Candidate({"a": 1}, 0.02), Candidate({"b": 1}, 0.001)]], l2=0.1)["a"] > 0.5
    assert fit([[Candidate({"a": 1}, 0), Candidate({"b": 1}, 0)], [Candidate({"c": 1}, 1)], []], l2=0.1) == {}


def test_a_pattern_stands_for_every_choice():
    assert sorted(set(expand("[to] (my|the [far]) left"))) == [
        *("my left", "the far left", "the left", "to my left", "to the far left", "to the left")
    ]
