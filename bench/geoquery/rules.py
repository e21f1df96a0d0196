"""How phrases combine. A set's category is the kind of its members, so the chart never builds "the length of Texas".

The rules are written out for every kind that the facts allow. Those that differ only in kind share a label, and so
share their weights.
"""

from collections.abc import Iterable, Iterator

from bench.geoquery.world import World, kind_of
from hereabouts.core.form import Form, leaf, node
from hereabouts.language.grammar import HOLE, Grammar, Hole, Rule

TRACES = ("loc", "~loc", "next_to")
"""The relations that may hold between two neighbouring phrases without a word that names them."""
NAMED_RELATIONS = ("next_to", "~capital", "~high_point", "~low_point")
"""The relations that a word may name. The traces cover the rest: a river's `traverse` is its `loc`."""

FIRST, SECOND = leaf(HOLE, 0), leaf(HOLE, 1)


def constant(value: str | int) -> Form:
    return leaf("constant", value)


def related(relation: str, objects: Form) -> Form:
    return node("related", constant(relation), objects)


def rule(label: str, category: str, template: Form, *holes: Iterable[str]) -> Rule:
    """A rule whose holes, each given as the categories that it accepts, are filled from the right."""
    return Rule(label, category, template, tuple(Hole(frozenset(accepts), False, True) for accepts in holes))


def kinds(things: Iterable[str]) -> list[str]:
    return sorted(set(map(kind_of, things)))


def all_kinds(world: World) -> list[str]:
    return kinds(thing for members in world.classes.values() for thing in members)


def grammar(world: World) -> Grammar:
    traces = (*_narrowing(world), *_relating(world), *_measuring(world))
    return Grammar(traces, frozenset({*all_kinds(world), "location", "values", "number"}))


def _narrowing(world: World) -> Iterator[Rule]:
    for kind in all_kinds(world):
        yield rule("and", kind, node("and", FIRST, SECOND), [kind], [kind])
        yield rule("except", kind, node("except", FIRST, SECOND), [kind], [f"not {kind}"])
        yield rule("not", f"not {kind}", SECOND, ["not"], [kind])
        yield rule("tally", f"tally {kind}", node("tally", FIRST, SECOND), ["extreme"], [kind])
    for name, members in world.classes.items():
        if len(kinds(members)) > 1:
            for kind in kinds(members):
                yield rule("adjective", kind, node("and", SECOND, FIRST), [name], [kind])


def _relating(world: World) -> Iterator[Rule]:
    for relation in TRACES:
        name = constant(relation)
        for kind, objects in world.signature(relation).items():
            yield rule(relation, kind, node("and", FIRST, related(relation, SECOND)), [kind], objects)
            absent = [f"not {other}" for other in objects]
            yield rule(f"not {relation}", kind, node("except", FIRST, related(relation, SECOND)), [kind], absent)
            tallies = [f"tally {other}" for other in objects]
            yield rule(f"most {relation}", kind, node("pick_by_tally", FIRST, name, SECOND), [kind], tallies)
            yield rule(f"{relation} before", kind, node("and", SECOND, related(relation, FIRST)), objects, [kind])
            if relation == "~loc":
                yield rule("having", kind, node("having", FIRST, name, SECOND), [kind], objects)
    for relation in NAMED_RELATIONS:
        for kind, objects in world.signature(relation).items():
            yield rule("object", kind, node("related", FIRST, SECOND), [f"relation {relation}"], objects)
            yield rule("fronted object", kind, node("related", SECOND, FIRST), objects, [f"relation {relation}"])


def _measuring(world: World) -> Iterator[Rule]:
    for measure, scores in world.measures.items():
        name, ranking, comparison = [f"measure {measure}"], f"by {measure}", f"than {measure}"
        yield rule("measure", "values", node("measure", FIRST, SECOND), name, kinds(scores))
        yield rule("measure after", "values", node("measure", SECOND, FIRST), kinds(scores), name)
        yield rule("by", ranking, node("by", FIRST, SECOND), ["extreme"], name)
        for kind in kinds(scores):
            yield rule("pick", kind, node("pick", SECOND, FIRST), [ranking], [kind])
            yield rule("pick after", kind, node("pick", FIRST, SECOND), [kind], [ranking])
            yield rule("beyond", kind, node("beyond", FIRST, SECOND), [kind], [comparison])
