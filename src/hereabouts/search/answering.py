"""From a form to the answer that a person reads."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import reduce
from operator import and_, or_
from pathlib import Path
from typing import Literal

from hereabouts.core.answer import Answer, Explanation, Feedback, FoundPlace, Hit, Interval, Strategy
from hereabouts.core.errors import UsageError
from hereabouts.core.form import Form
from hereabouts.core.moment import Moment
from hereabouts.core.place import Place
from hereabouts.geo.frames import asker
from hereabouts.geo.measures import distance_words, distances_m, way_to
from hereabouts.geo.plane import bearing_deg
from hereabouts.language.time import Period
from hereabouts.search.emptiness import Emptiness, emptiness
from hereabouts.search.evaluate import Denotation, denote
from hereabouts.search.facets import HITS_READ, facets_of
from hereabouts.search.notes import notes_on
from hereabouts.search.operator import NO_MATCHES, Matches, MomentOperator
from hereabouts.search.operators.facts import During
from hereabouts.search.operators.refined import Refined
from hereabouts.search.operators.video import Then
from hereabouts.search.reading import describe
from hereabouts.search.scope import Scope
from hereabouts.search.steering import Steering, steering_from
from hereabouts.search.wording import counted

DEFAULT_LIMIT = 20
_NEAR_MISSES = 5
_TO_JUDGE = 10
_DAY_S = 86_400


def answer(
    question: str,
    form: Form,
    scope: Scope,
    *,
    like: Sequence[str | Path] = (),
    relevant: Sequence[str] = (),
    irrelevant: Sequence[str] = (),
    feedback: Strategy | Literal["auto"] = "auto",
    limit: int = DEFAULT_LIMIT,
    cutoff: bool = True,
    explain: bool = False,
) -> Answer:
    """Answers a parsed question. `like` holds paths of example pictures; `relevant` and `irrelevant` hold ids."""
    if limit < 0:
        raise UsageError(f"{limit} is not a limit: give the most hits that you want, from 0 up.")
    steering = steering_from(scope, like, relevant, irrelevant, cutoff, feedback)
    # A fresh scope forgets what the parser tried, so that the plan and the notes are this form's alone.
    scope = scope.steered(steering) if explain or steering != Steering() or scope.atlas.cut_short else scope
    denotation = denote(form, scope)
    total, value, found = len(denotation.matches.rows), denotation.value, denotation.found
    plan = scope.trace.plan() if explain else ()

    empty = Emptiness() if total else emptiness(denotation, scope)
    notes, listed_places = notes_on(denotation, scope, empty.notes), max(limit, DEFAULT_LIMIT)
    if len(found) > listed_places:
        notes += (f"Only the first {listed_places} places are listed. --limit lists more.",)
    best = denotation.ranked(denotation.matches, max(limit, HITS_READ))
    missing = empty.looser.select(scope.everything) if empty.looser else NO_MATCHES
    near_misses = _hits(empty.looser, denotation.ranked(missing, min(limit, _NEAR_MISSES)), scope)
    period = _period(denotation.form, scope)
    return Answer(
        question=question,
        reading=describe(form, scope),
        when=tuple(Interval(*interval) for interval in period.intervals) if period else (),
        places=tuple(_found_place(place, found[place], scope) for place in denotation.places[:listed_places]),
        value=value,
        total=total,
        notes=notes,
        hits=_hits(denotation.condition, Matches(best.rows[:limit], best.scores[:limit]), scope),
        summary=_summary(denotation, scope),
        near_misses=tuple(replace(hit, why=(*hit.why, f"misses {empty.missed}")) for hit in near_misses),
        facets=facets_of(scope.snapshot, best.rows[:HITS_READ]),
        feedback=_feedback(denotation.condition, scope),
        explanation=Explanation(plan=plan) if explain else None,
    )


def _feedback(condition: MomentOperator | None, scope: Scope) -> Feedback | None:
    if not isinstance(condition, Refined) or condition.learner is None:
        return None
    learner, judge_next = condition.learner, _hits(condition, condition.worth_judging(_TO_JUDGE), scope)
    return Feedback(learner.name, scope.steering.feedback == "auto", learner.terms, judge_next)


def _hits(condition: MomentOperator | None, best: Matches, scope: Scope) -> tuple[Hit, ...]:
    if condition is None:
        return ()
    sequences = [each for each in condition.walk() if isinstance(each, Then)]
    return tuple(
        Hit(
            id=moment.id,
            path=moment.path,
            kind=moment.kind,
            score=round(score, 4),
            taken=moment.taken,
            lat=moment.lat,
            lon=moment.lon,
            heading=moment.heading,
            start_s=moment.start_s,
            end_s=_end_s(moment, row, sequences),
            offline=moment.offline,
            why=tuple(dict.fromkeys(condition.why(row))) or (f"is a {moment.kind}",),
        )
        for row, score in zip(best.rows.tolist(), best.scores.tolist(), strict=True)
        for moment in scope.snapshot.moments([row])
    )


def _end_s(moment: Moment, row: int, sequences: Sequence[Then]) -> float | None:
    """A hit for a sequence in a video lasts to the end of its last step."""
    ends_s = (each.scope.snapshot.end_s[each.sequel(row)[-1]] for each in sequences if each.selected(row))
    return moment.end_s and float(max([moment.end_s, *ends_s]))


def _found_place(place: Place, score: float, scope: Scope) -> FoundPlace:
    at, distance_m, bearing, way = scope.context.at, None, None, None
    if at is not None:
        distance_m = round(float(distances_m(asker(scope.context), [place])[0]), 1)
        bearing = round(float(bearing_deg(*at, place.lat, place.lon)), 1)
        way = way_to(place, at, scope.context.heading_deg)
    return FoundPlace(
        place.name, place.kind, place.lat, place.lon, place.id, round(score, 4), place.address, distance_m, bearing, way
    )


def _period(form: Form, scope: Scope) -> Period | None:
    """The times that the form asks for, or `None` if it asks for none."""
    if form.predicate == "during":
        operator = scope.operator(form)
        return operator.period if isinstance(operator, During) else None
    if form.predicate == "not":
        return None
    periods = [period for arg in form.args if (period := _period(arg, scope))]
    return reduce(or_ if form.predicate == "or" else and_, periods) if periods else None


def _summary(denotation: Denotation, scope: Scope) -> str | None:
    value = denotation.value
    if isinstance(value, datetime):
        return _date_words(value, scope.snapshot.span_s[denotation.ranked(denotation.matches, 1).rows[0]])
    if value is None:
        return None
    if denotation.form.predicate != "count":
        return distance_words(value)
    if denotation.of_places:
        kinds = scope.places(denotation.subject).kinds
        return counted(value, kinds[0] if len(kinds) == 1 else "place")
    photos, videos = denotation.photos_and_videos
    parts = [counted(count, noun) for count, noun in ((photos, "photo"), (videos, "video")) if count]
    return " and ".join(parts) or "none"


def _date_words(taken: datetime, span_s: float) -> str:
    """No more exactly than it is known."""
    if span_s > _DAY_S:
        return f"{taken:%B %Y}" if span_s <= 31 * _DAY_S else str(taken.year)
    return f"{taken:%A} {taken.day} {taken:%B %Y}" + (f", {taken:%H:%M}" if span_s < _DAY_S else "")
