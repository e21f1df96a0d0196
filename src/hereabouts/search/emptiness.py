"""Why an answer is empty: which condition emptied it, and what would match without that one."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hereabouts.core.form import Form, leaf, node
from hereabouts.search import remedies
from hereabouts.search.atlas import AREA_KINDS
from hereabouts.search.evaluate import Denotation
from hereabouts.search.operator import MomentOperator, Operator
from hereabouts.search.operators.content import LooksLike
from hereabouts.search.operators.examples import Resembles
from hereabouts.search.operators.places import AnyPlace, Located, OfKind
from hereabouts.search.operators.video import Then
from hereabouts.search.operators.zones import Ground
from hereabouts.search.planner import operands
from hereabouts.search.scope import Scope
from hereabouts.search.wording import counted, listed, name_of, quoted


class Emptiness(NamedTuple):
    """Notes, and where there are near misses, the condition that they meet and the words for what they miss."""

    notes: Sequence[str] = ()
    looser: MomentOperator | None = None
    missed: str = ""


def emptiness(denotation: Denotation, scope: Scope) -> Emptiness:
    """For an answer without hits. It never loads a model that the answer itself did not need."""
    by_moments = not denotation.of_places or denotation.subject.predicate == "where"
    if not by_moments and not denotation.found:
        return Emptiness([] if denotation.blocked else [_no_places(denotation, scope)])
    if not scope.snapshot.size:
        return Emptiness(["The library has no pictures yet. Add some with `hereabouts add FOLDER`."])
    if by_moments:
        return _no_moments(denotation.condition, scope) if denotation.condition else Emptiness()
    which = name_of(denotation.places[0]) if len(denotation.found) == 1 else "these places"
    like = "like the example " if scope.steering.examples else ""
    return Emptiness([f"No picture {like}shows {which.removesuffix('.')}."])


def _no_places(denotation: Denotation, scope: Scope) -> str:
    operators = denotation.operators
    on_the_map = (each for each in operators if isinstance(each, Located | OfKind | AnyPlace))
    kinds = scope.places(denotation.subject).kinds
    if kinds and set(kinds) <= set(AREA_KINDS):
        return f"Of the places where pictures were taken, none fits {_said([operators[0]], scope)}."
    if any(each.form.value not in AREA_KINDS for each in on_the_map):
        if not scope.maps.loaded:
            return remedies.NO_MAP
        grounds = [each for each in operators if isinstance(each, Ground) and each.bounded]
        anchors = [anchor for ground in grounds for anchor in ground.anchors.found]
        if anchors and not any(
            anchor.source == "map" or scope.maps.covers(anchor.lat, anchor.lon) for anchor in anchors
        ):
            return f"No map that is loaded covers that area. {remedies.GET_A_MAP}"
    return f"Nothing on the map fits {_said([operators[0]], scope)}."


def _no_moments(condition: MomentOperator, scope: Scope) -> Emptiness:
    parts = [scope.moments(form) for form in dict.fromkeys(_conditions(condition.form))]
    blocked = [part for part in parts if part.blocked]
    tried = [part for part in parts if not part.blocked and not any(not each.ran for each in _by_looks(part))]
    complete = len(tried) + len(blocked) == len(parts)
    barren = [part for part in tried if not _count([part], scope)]
    if blocked or barren:
        notes = [_matches_nothing(part, scope) for part in barren]
        rest = [part for part in tried if part not in barren]
        if all(part.form.predicate == "media" for part in rest) or not (count := _count(rest, scope)):
            return Emptiness(notes)
        notes.append(f"{counted(count, 'picture')} {'fits' if count == 1 else 'fit'} {_said(rest, scope)}.")
        # A picture that lacks the very thing asked for is not a near miss.
        if not complete or any(map(_by_looks, barren)):
            return Emptiness(notes)
        return Emptiness(notes, _joined(rest, scope), _said(blocked + barren, scope))
    if not _count(tried, scope):
        return _in_conflict(tried, scope, complete=complete)
    if complete:
        return Emptiness(["Every picture that fits was marked irrelevant."])
    return Emptiness(["No picture that could fit has been indexed by what it looks like."])


def _in_conflict(parts: list[MomentOperator], scope: Scope, *, complete: bool) -> Emptiness:
    """Each condition has moments, but no moment meets them all."""
    others = {part: [other for other in parts if other is not part] for part in parts}
    counts = {part: _count(rest, scope) for part, rest in others.items()}
    # What the asker wants to see matters more to them than when or where, so that is let go last.
    order = sorted((part for part in parts if counts[part]), key=lambda part: (bool(_by_looks(part)), counts[part]))
    note = "No picture meets all the conditions at once."
    if not order:
        return Emptiness([note])
    ways = listed(f"{counts[part]:,} without {_said([part], scope)}" for part in order)
    if not complete:
        return Emptiness([f"{note} Whatever they look like, there would be {ways}."])
    return Emptiness([f"{note} There would be {ways}."], _joined(others[order[0]], scope), _said(order[:1], scope))


def _matches_nothing(part: Operator, scope: Scope) -> str:
    remedy = " --no-cutoff ranks the pictures however unlike they are." if scope.steering.cutoff else ""
    if isinstance(part, LooksLike):
        return f"Nothing in the library looks like {quoted(part.form.value)}.{remedy}"
    if isinstance(part, Resembles):
        return f"Nothing else in the library is {scope.describe(part.form)}.{remedy}"
    if isinstance(part, Then) and (steps := [step for step in part.parts if not _count([step], scope)]):
        return _matches_nothing(steps[0], scope)
    if isinstance(part, Then):
        return "Each step has pictures, but they never follow each other closely, in a video or by the clock."
    if part.form.predicate == "says":
        return f"Nobody says {quoted(part.form.value)} in any video."
    said = scope.describe(part.form)
    if part.form.predicate in ("taken", "shows"):
        return f"No picture {said}." if said.startswith("shows") else f"No picture was {said}."
    return f"No picture in the library fits “{said}”."


def _conditions(form: Form) -> Iterator[Form]:
    for part in operands(form):
        if part.predicate in ("newest", "oldest", "refined"):
            yield from _conditions(part.args[0])
        elif part != leaf("media"):
            yield part


def _said(parts: Sequence[Operator], scope: Scope) -> str:
    return f"“{' · '.join(scope.describe(part.form) for part in parts)}”"


def _joined(parts: Sequence[MomentOperator], scope: Scope) -> MomentOperator:
    return scope.moments(node("and", leaf("media"), *(part.form for part in parts)))


def _count(parts: Sequence[MomentOperator], scope: Scope) -> int:
    return len(_joined(parts, scope).select(scope.everything).rows)


def _by_looks(part: Operator) -> list[LooksLike | Resembles]:
    return [each for each in part.walk() if isinstance(each, LooksLike | Resembles)]
