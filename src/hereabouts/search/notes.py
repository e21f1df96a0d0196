"""What an asker should know beside the hits: what could not be done, and what could not be judged."""

from collections.abc import Iterator, Sequence

import numpy as np

from hereabouts.core.form import Form
from hereabouts.geo.plurals import plural
from hereabouts.search.evaluate import Denotation
from hereabouts.search.scope import Scope
from hereabouts.search.wording import counted

_POSITIONED = ("taken", "around", "shows", "where", "most", "fewest")
_DATED = ("during", "first_time", "last_time", "newest", "oldest")


def notes_on(denotation: Denotation, scope: Scope, why_empty: Sequence[str]) -> tuple[str, ...]:
    """The most pressing first: conditions that were not applied, why there are no hits, and then the caveats."""
    operators = denotation.operators + (list(denotation.condition.walk()) if denotation.condition else [])
    notes = [*filter(None, (operator.gap for operator in reversed(operators))), *why_empty]
    notes += [remark for operator in operators for remark in operator.remarks(denotation.matches.rows)]
    notes += [
        f"There are too many {plural(kind or 'place')} to consider them all: ask about a smaller area."
        for kind in sorted(scope.atlas.cut_short, key=str)
        if not denotation.counts_a_kind
    ]
    if not denotation.blocked:
        notes += _unknown_facts(denotation.form, scope)
    if waiting := int(np.count_nonzero(~(scope.snapshot.has_vector | scope.snapshot.undecodable))):
        notes.append(
            f"{waiting:,} of {counted(scope.snapshot.size, 'picture')} {'is' if waiting == 1 else 'are'} not indexed "
            "by looks yet, only by time, place and name. Run `hereabouts add` again to finish."
        )
    return tuple(dict.fromkeys(notes))


def _unknown_facts(form: Form, scope: Scope) -> Iterator[str]:
    asked, snapshot = {each.predicate for each in form.walk()}, scope.snapshot
    for fact, predicates, column in (
        ("date", _DATED, snapshot.local_s),
        ("position", _POSITIONED, snapshot.lat),
        ("heading", ("facing",), snapshot.heading_deg),
    ):
        if not asked.isdisjoint(predicates) and (unknown := int(np.count_nonzero(np.isnan(column)))):
            yield f"{counted(unknown, 'picture')} {'has' if unknown == 1 else 'have'} no {fact} to go by."
