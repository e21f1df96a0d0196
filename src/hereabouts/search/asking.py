"""From words to an answer: the parser's best reading, run through search, with what the parser has to add."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import Literal

from hereabouts.core.answer import Answer, Explanation, Feature, Strategy, Tree, Trigger
from hereabouts.core.errors import UsageError
from hereabouts.core.form import Form
from hereabouts.language.grammar import HOLE, Weights
from hereabouts.language.parser import Parse, Parser, Reading
from hereabouts.search.answering import answer
from hereabouts.search.evaluate import denote
from hereabouts.search.evidence import Evidence
from hereabouts.search.reading import describe
from hereabouts.search.scope import Scope

CLOSE_ODDS = 0.3
"""A second reading is offered when it is at least this likely beside the first."""

_TREES_EXPLAINED = 5
_FEATURES_EXPLAINED = 8


def ask(
    question: str,
    parser: Parser,
    scope: Scope,
    *,
    like: Sequence[Path] = (),
    relevant: Sequence[str] = (),
    irrelevant: Sequence[str] = (),
    rejected: Sequence[str] = (),
    feedback: Strategy | Literal["auto"] = "auto",
    limit: int = 20,
    cutoff: bool = True,
    explain: bool = False,
) -> Answer:
    """Answers a question. `rejected` are the hits that the asker once judged wrong for it."""
    if not (question.strip() or like or relevant):
        raise UsageError(
            'The question is empty: ask something, such as "dogs last summer", or give an example with --like.'
        )
    # A terminal hands on bytes that are not UTF-8 as lone surrogates, which neither SQLite nor the model takes.
    question = question.encode(errors="replace").decode()
    parse = parser.parse(question, Evidence(scope))
    best = parse.readings[0]
    rejected = scope.snapshot.ids(scope.snapshot.rows_of(hit for hit in rejected if hit not in relevant))
    found = answer(
        question,
        best.form,
        scope,
        like=like,
        relevant=relevant,
        irrelevant=[*irrelevant, *rejected],
        feedback=feedback,
        limit=limit,
        cutoff=cutoff,
        explain=explain,
    )
    notes = (*_notes(parse, scope), *found.notes)
    if rejected:
        notes += (f"Left out, because you judged them wrong for this question: {len(rejected):,}.",)
    explanation = _explained(parse, parser.weights, scope, found.explanation or Explanation()) if explain else None
    return replace(found, notes=notes, alternative=_second_reading(parse, scope), explanation=explanation)


def _second_reading(parse: Parse, scope: Scope) -> str | None:
    """The next reading that is nearly as likely and would give another answer."""
    best, *others = parse.readings

    def gist(form: Form) -> object:
        denotation = denote(form, scope)
        return denotation.value, denotation.places, None if denotation.places else denotation.matches.rows.tobytes()

    for other in takewhile(lambda other: other.probability >= CLOSE_ODDS * best.probability, others):
        if (words := describe(other.form, scope)) != describe(best.form, scope) and gist(other.form) != gist(best.form):
            return words
    return None


def _notes(parse: Parse, scope: Scope) -> list[str]:
    reading, sentence = parse.readings[0], parse.sentence
    mentions = (part.value for part in reading.tree.walk() if part.predicate == "mention")
    notes = [f'"{mention.text}" was taken to mean {mention}.' for mention in mentions if mention.misspelt]
    described = " ".join(part.value for part in reading.form.walk() if part.predicate == "looks_like")
    for start, end in sentence.proper_names():
        name = sentence.written(start, end)
        if name in described and sentence.roles[start] == "#word" and not Evidence(scope).is_tagged(name):
            notes.append(
                f'"{name}" is no place or person that this library knows, so it was searched for by its looks. '
                "If it is a place, add a map that has it, or name it with `hereabouts place name NAME --at LAT,LON`."
            )
    if reading.ignored:
        notes.append("Not understood, so not applied: " + ", ".join(f'"{words}"' for words in reading.ignored) + ".")
    return notes


def _explained(parse: Parse, weights: Weights, scope: Scope, planned: Explanation) -> Explanation:
    # Readings that come to the same words are one: the usual frame is always one of the four.
    distinct: dict[str, Reading] = {}
    for reading in parse.readings:
        first = distinct.setdefault(words := describe(reading.form, scope), reading)
        if first is not reading:
            distinct[words] = replace(first, probability=first.probability + reading.probability)
    best, *others = distinct.values()
    margin = best.features.copy()
    margin.subtract(others[0].features if others else {})
    deciding = [Feature(name, round(weights.get(name, 0.0) * count, 2)) for name, count in margin.items()]
    deciding.sort(key=lambda feature: -abs(feature.contribution))
    return replace(
        planned,
        triggers=tuple(
            Trigger(parse.sentence.written(start, end), _meaning(rule.template))
            for start, end, rule, _ in sorted(parse.triggers, key=lambda trigger: (trigger.start, trigger.end))
        ),
        trees=tuple(
            Tree(str(reading.form), words, round(reading.probability, 4))
            for words, reading in list(distinct.items())[:_TREES_EXPLAINED]
        ),
        features=tuple(feature for feature in deciding[:_FEATURES_EXPLAINED] if feature.contribution),
    )


def _meaning(template: Form) -> str:
    """A rule's form with its holes shown as dots."""
    if template.predicate == HOLE:
        return "…"
    if template.predicate == "mention":
        return f"place[{template.value}]"
    head = str(template._replace(args=()))
    return f"{head}({', '.join(map(_meaning, template.args))})" if template.args else head
