"""A question with its answer, and how much credit another answer earns against it."""

from dataclasses import dataclass
from datetime import date, datetime

from hereabouts.core.context import Context
from hereabouts.core.form import Form
from hereabouts.search.evaluate import denote
from hereabouts.search.scope import Scope

PARTIAL_CREDIT = 0.02
"""The most that an overlapping answer earns. It teaches when no tree is exactly right, and hardly counts beside one."""
FIRST_PAGE = 20


@dataclass(frozen=True, slots=True)
class Outcome:
    """An answer, as far as it matters to learning. Places by id and moments by `Snapshot.key`, best first."""

    places: tuple[str, ...] = ()
    moments: tuple[int, ...] = ()
    value: int | date | None = None


@dataclass(frozen=True, slots=True)
class Pair:
    """A question and what answers it."""

    question: str
    context: Context
    answer: Outcome
    is_whole: bool = False
    """Whether nothing else belongs in the answer. People name only a part: one good photo, or one of several places."""


def outcome(form: Form, scope: Scope, wanted: Outcome | None = None) -> Outcome:
    """What search makes of a form: all of it, or only the parts that `wanted` speaks of, which is quicker."""
    denotation = denote(form, scope)
    if denotation.value is not None or (wanted and wanted.value is not None):
        return Outcome(value=denotation.value)
    everything = wanted is None or wanted == Outcome()
    places = denotation.places if everything or (wanted and wanted.places) else ()
    rows = denotation.rows if everything or (wanted and wanted.moments) else scope.everything[:0]
    return Outcome(tuple(place.id for place in places), tuple(scope.snapshot.key[rows].tolist()))


def credit(found: Outcome, pair: Pair) -> float:
    """1 for the very answer, a little for one that overlaps it, and more the less else it holds."""
    wanted = pair.answer
    if wanted.value is not None or found.value is not None:
        return float(_same_value(found.value, wanted.value))
    compared = [(set(a), set(b)) for a, b in ((found.places, wanted.places), (found.moments, wanted.moments)) if b]
    if not compared:
        return float(not found.places and not found.moments)
    if all(ours == theirs for ours, theirs in compared):
        return 1.0
    if pair.is_whole:
        return 0.0
    return PARTIAL_CREDIT * sum(2 * len(a & b) / (len(a) + len(b)) for a, b in compared) / len(compared)


def satisfies(found: Outcome, pair: Pair) -> bool:
    """Whether the asker got what they named: the value, one of the places first, or a photo on the first page."""
    wanted = pair.answer
    if pair.is_whole or wanted.value is not None or not (wanted.places or wanted.moments):
        return credit(found, pair) == 1
    return (not wanted.places or not set(found.places[:1]).isdisjoint(wanted.places)) and (
        not wanted.moments or not set(found.moments[:FIRST_PAGE]).isdisjoint(wanted.moments)
    )


def _same_value(found: int | date | None, wanted: int | date | None) -> bool:
    if isinstance(found, datetime) and not isinstance(wanted, datetime):
        return found.date() == wanted
    return found == wanted
