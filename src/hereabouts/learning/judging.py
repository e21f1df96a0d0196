"""Learns a person's habits from their Correct and Wrong.

A judgment is a training pair whose trees are the one reading with each habit changed in turn, and in which only the
habits' weights may move. So no judgment can bend how the words themselves are read, and a wrong one is outvoted.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from hereabouts.core.errors import UsageError
from hereabouts.core.place import Place
from hereabouts.geo.names import name_key
from hereabouts.language.habits import FRAME, MEANS, REACH
from hereabouts.language.parser import Parser, Reading
from hereabouts.language.triggers.guesses import COINING
from hereabouts.learning.likelihood import Candidate, fit
from hereabouts.search.evaluate import denote
from hereabouts.search.evidence import Evidence
from hereabouts.search.scope import Scope
from hereabouts.search.searcher import Searcher
from hereabouts.store.judgments import Judgment

L2 = 0.01
"""Far below training's: a handful of judgments must be able to outweigh the shared prior."""

# The chance that a person calls something right, given where the reading that they have in mind puts it.
_FIRST, _LISTED, _ABSENT = 0.95, 0.6, 0.03
_LOOKS_RIGHT = 0.3
"""A hit of a search by looks is mostly judged wrong for its looks, which says little about habits."""
_PERSONAL = (FRAME, REACH, MEANS, COINING)


def judgment_of(
    question: str, scope: Scope, parser: Parser, place: str | None, hit: str | None, right: bool
) -> Judgment:
    """Checks what is being judged, and pins a name to the place that the person was shown."""
    context = scope.context
    if (place is None) == (hit is None):
        raise UsageError("Say what was right or wrong: give either a place (by name) or a hit (by id).")
    if not question.strip():
        raise UsageError("The question is empty: give the question that was answered.")
    world = Evidence(scope)
    form = parser.parse(question, world).readings[0].form
    if hit is not None:
        if not len(scope.snapshot.rows_of([hit])):
            raise UsageError(f"No moment has the id {hit!r}: take one from the answer (each hit shows its own).")
        return Judgment(question, context, right, hit=hit)
    assert place is not None
    meant = world.places_called(place)
    shown = [each for each in denote(form, scope).places if each in meant or _is_called(each, place)]
    if not (shown or meant):
        offered = ", ".join(str(each.name) for each in scope.maps.suggestions(place, context.at, 3))
        raise UsageError(
            f"No place is called {place!r}: "
            + (f"did you mean {offered}?" if offered else "use a name from the answer.")
        )
    pinned = shown[0] if shown else meant[0] if len(meant) == 1 else None
    return Judgment(question, context, right, (pinned and pinned.name) or place, pinned.id if pinned else None)


def why_idle(judgment: Judgment, shared: Parser, scope: Scope) -> tuple[str, ...]:
    """Says so when a place is called right that no habit would make an answer."""
    if not judgment.right or any(candidate.credit > _ABSENT for candidate in _beam(judgment, shared, scope)):
        return ()
    hint = "" if scope.context.at else " If it depends on where you stood, give --at and --heading."
    return (f"The judgment is kept, but no way of reading the question gives that answer, so it taught nothing.{hint}",)


def replay(
    judgments: Sequence[Judgment], known: Mapping[str, Any], shared: Parser, searcher: Searcher
) -> tuple[dict[str, float], dict[str, list[Candidate]]]:
    """One person's weights, and each judgment's beam. Only judgments whose beam is not yet `known` are run."""
    beams = {
        judgment.key: [Candidate(*each) for each in known[judgment.key]]
        if judgment.key in known
        else _beam(judgment, shared, searcher.open(judgment.context))
        for judgment in judgments
    }
    # Wrong says only what a new word does not mean, so a word is learned from Correct alone.
    supported = {
        feature
        for judgment in judgments
        for candidate in beams[judgment.key]
        if judgment.right and candidate.credit > _ABSENT
        for feature in candidate.features
    }

    def is_allowed(candidate: Candidate) -> bool:
        return all(feature in supported or not feature.startswith(COINING) for feature in candidate.features)

    return fit((list(filter(is_allowed, beam)) for beam in beams.values()), L2), beams


def _beam(judgment: Judgment, shared: Parser, scope: Scope) -> list[Candidate]:
    world = Evidence(scope)
    parse = shared.parse(judgment.question, world)
    readings = [reading for reading in parse.readings if reading.tree == parse.readings[0].tree]
    if judgment.place is not None:
        guesses = shared.guess(parse, world, varied=True)
        fewest_ignored = min((len(reading.ignored) for reading in guesses), default=0)
        readings += [reading for reading in guesses if len(reading.ignored) == fewest_ignored]
    best_of_tree = {reading.tree: reading.score for reading in reversed(readings)}
    beam = []
    for reading in readings:
        approval = _approval(judgment, reading, scope)
        features = {name: count for name, count in reading.features.items() if name.startswith(_PERSONAL)}
        prior = reading.score - best_of_tree[reading.tree]
        if any(name.startswith(COINING) for name in features):
            # Of two relations that both fit, a new word more likely means the one that gives fewer places.
            prior -= math.log(max(len(denote(reading.form, scope).places), 1))
        beam.append(Candidate(features, approval if judgment.right else 1 - approval, prior))
    return beam


def _approval(judgment: Judgment, reading: Reading, scope: Scope) -> float:
    """The chance that someone who meant this reading would call the judged thing right."""
    found = denote(reading.form, scope)
    if judgment.hit is not None:
        if set(scope.snapshot.rows_of([judgment.hit])).isdisjoint(found.rows):
            return _ABSENT
        return _LOOKS_RIGHT if any(part.predicate == "looks_like" for part in reading.form.walk()) else _FIRST
    pinned = judgment.place_id and Evidence(scope).place(judgment.place_id)
    ranks = [
        rank
        for rank, place in enumerate(found.places)
        if (place == pinned if pinned else _is_called(place, str(judgment.place)))
    ]
    return _ABSENT if not ranks else _LISTED if ranks[0] else _FIRST


def _is_called(place: Place, name: str) -> bool:
    return name_key(place.name or place.address or place.kind) == name_key(name)
