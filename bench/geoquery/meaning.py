"""What a form denotes in the world, and what that says about the form."""

from collections.abc import Mapping
from statistics import fmean
from typing import Any, NamedTuple

from bench.geoquery.world import Ids, World, inverse
from hereabouts.core.form import Form

Answer = frozenset[str | float]


class Ranking(NamedTuple):
    sign: int
    """1 puts the greatest first, -1 the least."""
    scores: Mapping[str, float]

    def best(self, things: Ids) -> Ids:
        scored = [(self.sign * self.scores[thing], thing) for thing in things if thing in self.scores]
        top = max(scored, default=(0.0, ""))[0]
        return frozenset([thing for score, thing in scored if score == top])


class Things(NamedTuple):
    """A set. A superlative keeps its field, so that "(the largest city) in Texas" is the largest of those in Texas."""

    ids: Ids
    field: Ids
    """All that competed for the ranking."""
    ranking: Ranking | None = None

    def narrowed(self, field: Ids) -> "Things":
        return things(field, self.ranking)


def things(field: Ids, ranking: Ranking | None = None) -> Things:
    return Things(ranking.best(field) if ranking else field, field, ranking)


class Meanings:
    """Executes forms, each once. Numbers come as a list, since a sum must count two equal areas twice."""

    def __init__(self, world: World) -> None:
        self.world = world
        self._known: dict[Form, Any] = {}

    def answer(self, form: Form) -> Answer:
        meaning = self._of(form)
        return frozenset(meaning.ids if isinstance(meaning, Things) else meaning)

    def review(self, form: Form) -> tuple[str, ...] | None:
        """Drops a phrase that can mean nothing, and tells the model how much the others denote."""
        meaning = self._of(form)
        if meaning is None:
            return None
        if not isinstance(meaning, Things | list):
            return ()
        size = len(meaning.ids if isinstance(meaning, Things) else meaning)
        return (f"{form.predicate} gives {_amount(size)}", *self._inputs(form))

    def _inputs(self, form: Form) -> list[str]:
        return [
            f"{form.predicate} {turn} is given {_amount(len(meaning.ids))}{' ranked' if meaning.ranking else ''}"
            for turn, meaning in enumerate(map(self._of, form.args))
            if isinstance(meaning, Things)
        ]

    def _of(self, form: Form) -> Any:
        if (meaning := self._known.get(form)) is None:
            meaning = self._known[form] = self._apply(form.predicate, form.value, [self._of(arg) for arg in form.args])
        return meaning

    def _apply(self, predicate: str, value: Any, args: list[Any]) -> Any:
        world = self.world
        call: list[Any] = [predicate, *args]
        match call:
            case ["name"]:
                return things(frozenset(value))
            case ["class"]:
                return things(world.classes[value])
            case ["constant"]:
                return value
            case "related", relation, objects:
                return things(world.subjects(relation, objects.ids))
            case "and", head, other:
                if head.ranking and other.ranking:
                    return None
                return things(head.field & other.field, head.ranking or other.ranking)
            case "except", head, other:
                return head.narrowed(head.field - other.ids)
            case "having", head, relation, other:
                if head.ranking or not other.ranking:
                    return None
                best = other.narrowed(other.field & world.subjects(inverse(relation), head.ids))
                return things(head.ids & world.subjects(relation, best.ids))
            case "by", sign, measure:
                return Ranking(sign, world.measures[measure])
            case "tally", sign, counted:
                return None if counted.ranking else (sign, counted.ids)
            case "pick", head, ranking:
                return None if head.ranking else things(head.field, ranking)
            case "pick_by_tally", head, relation, (sign, counted):
                objects = world.relations[relation]
                tallies = {thing: len(counted.intersection(objects.get(thing, ()))) for thing in head.field}
                return None if head.ranking else things(head.field, Ranking(sign, tallies))
            case "beyond", head, (Ranking(sign, scores), standard):
                bars = [sign * scores[thing] for thing in standard.ids if thing in scores]
                bar = max(bars, default=float("inf"))
                return head.narrowed(frozenset(x for x in head.field if x in scores and sign * scores[x] > bar))
            case "than", ranking, standard:
                return ranking, standard
            case "measure", measure, measured:
                scores = world.measures[measure]
                return [scores[thing] for thing in measured.ids if thing in scores]
            case "count", counted:
                return [len(counted.ids)]
            case "sum", numbers:
                return [sum(numbers)]
            case "mean", numbers:
                return [fmean(numbers)] if numbers else []
        raise ValueError(f"no meaning for {predicate} with {len(args)} arguments")


def _amount(size: int) -> str:
    return ("none", "one", "many")[min(size, 2)]
