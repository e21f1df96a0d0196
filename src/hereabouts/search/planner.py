"""The planner: of several conditions, the cheapest runs first, and each later one sees only the survivors."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy as np

from hereabouts.core.form import Form
from hereabouts.geo.plane import Rows
from hereabouts.search.operator import Found, Matches, MomentOperator, Operator, PlaceOperator

AnyOperator = TypeVar("AnyOperator", bound=Operator)


def operands(form: Form, connective: str = "and") -> Iterator[Form]:
    """The conditions that a form joins, however they nest. A form that joins nothing is its own only condition."""
    if form.predicate == connective:
        for arg in form.args:
            yield from operands(arg, connective)
    else:
        yield form


def cheapest_first(operators: Sequence[AnyOperator], items: int) -> list[AnyOperator]:
    """The order in which to run some operators on so many moments or places."""
    return sorted(operators, key=lambda operator: operator.cost.of(items))


def narrow_moments(operators: Sequence[MomentOperator], rows: Rows) -> Matches:
    """The rows that meet every condition. Their scores multiply."""
    matches = Matches(rows, np.broadcast_to(np.float32(1), len(rows)))
    for operator in cheapest_first(operators, len(rows)):
        kept = operator.select(matches.rows)
        earlier = matches.scores if kept.rows is matches.rows else matches.scores[matches.rows.searchsorted(kept.rows)]
        matches = Matches(kept.rows, kept.scores * earlier)
    return matches


def narrow_places(operators: Sequence[PlaceOperator], found: Found) -> Found:
    """The places that meet every condition. Their scores multiply."""
    for operator in cheapest_first(operators, len(found)):
        found = {place: found[place] * score for place, score in operator.keep(list(found)).items()}
    return found


def lead_of(operators: Sequence[PlaceOperator]) -> PlaceOperator:
    """The one that should fetch places for the others to filter: the one that expects the fewest."""
    return min(operators, key=lambda operator: (operator.expected, operator.cost.per_item_us))
