"""An answer, set out for people."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hereabouts.cli import words
from hereabouts.cli.screen import Screen, Span
from hereabouts.search.wording import counted, listed, minutes_and_seconds

if TYPE_CHECKING:
    from hereabouts.core.answer import Answer, Explanation, Feedback, Hit

_TO_JUDGE = 3


def show_answer(screen: Screen, answer: Answer) -> None:
    """The reading and the direct answer come first, then the hits. The notes come last, where the eye ends up."""
    screen.table([(Span("Read as", "dim"), Span(answer.reading, "bold"))])
    if answer.summary:
        screen.table([(Span("Answer ", "dim"), Span(answer.summary, "bold green"))])
    if answer.places:
        screen.heading("Places")
        show_places(screen, answer)
    if answer.total > len(answer.hits):
        screen.heading(f"{len(answer.hits):,} of {counted(answer.total, 'hit')} (--limit shows more)")
    else:
        screen.heading(counted(answer.total, "hit") if answer.total else "No hits")
    _show_hits(screen, answer.hits)
    if answer.facets:
        screen.line()
        facets = " · ".join(f"{facet.concept} {facet.count}" for facet in answer.facets)
        screen.table([(Span("Showing", "dim"), facets)])
    if answer.feedback:
        _show_feedback(screen, answer.feedback)
    if answer.near_misses:
        screen.heading("Near misses")
        _show_hits(screen, answer.near_misses)
    if answer.notes or answer.alternative:
        screen.line()
        show_remarks(screen, answer)
    if answer.explanation:
        show_explanation(screen, answer.explanation)


def show_places(screen: Screen, answer: Answer) -> None:
    """Each with its kind and the way there."""
    screen.table(
        (
            (
                Span(place.name or place.address or "(no name)", "green"),
                Span(place.kind, "dim"),
                place.direction or Span(words.position(place.lat, place.lon), "dim"),
            )
            for place in answer.places
        ),
        indent=2,
    )


def show_remarks(screen: Screen, answer: Answer) -> None:
    """The notes, and the second reading."""
    screen.notes(answer.notes)
    screen.notes(filter(None, [answer.alternative]), "or did you mean", "magenta")


def show_explanation(screen: Screen, explanation: Explanation) -> None:
    """How the words became a tree, and how the tree ran."""
    meanings: dict[str, dict[str, None]] = {}
    for trigger in explanation.triggers:
        meanings.setdefault(trigger.words, {})[trigger.meaning] = None
    screen.heading("Triggers")
    screen.table(((Span(said, "green"), " | ".join(meant)) for said, meant in meanings.items()), indent=2)
    screen.heading("Best trees")
    for tree in explanation.trees:
        screen.table([(f"{tree.probability:6.1%}", tree.reading), ("", Span(tree.form, "dim"))], indent=2)
    if explanation.features:
        screen.heading("What decided between the first two (log-odds)")
        screen.table(((f"{feature.contribution:+6.2f}", feature.name) for feature in explanation.features), indent=2)
    screen.heading("Plan")
    steps = [
        (
            f"{step.elapsed_ms:,.1f}".rjust(7),
            ("" if step.given is None else f"{step.given:,} -> ") + f"{step.survivors:,} {step.unit}",
            "| " * step.depth + step.operator,
        )
        for step in explanation.plan
    ]
    screen.table([[Span(title, "dim") for title in ("     ms", "survivors", "operator")], *steps], indent=2)


def _show_feedback(screen: Screen, feedback: Feedback) -> None:
    how = "chosen for you; --feedback forces one" if feedback.automatic else "as you asked"
    added = f", adding {listed(feedback.added)}" if feedback.added else ""
    screen.line()
    screen.table([(Span("Feedback", "dim"), f"{feedback.strategy} ({how}){added}")])
    if feedback.judge_next:
        screen.heading("Worth judging next")
        _show_hits(screen, feedback.judge_next[:_TO_JUDGE])


def _show_hits(screen: Screen, hits: Sequence[Hit]) -> None:
    digits = len(str(len(hits))) + 2
    for number, hit in enumerate(hits, 1):
        facts = [words.moment(hit.taken) if hit.taken else "no date"]
        if hit.kind == "video":
            start_s = hit.start_s or 0
            length = f", {words.duration(hit.end_s - start_s)}" if hit.end_s else ""
            facts.append(f"video{length}" + (f" from {minutes_and_seconds(start_s)}" if start_s else ""))
        screen.line(Span(f"{number:{digits}}  ", "dim"), hit.path, Span(" (offline)" if hit.offline else "", "yellow"))
        screen.line(Span(" · ".join((*facts, f"id {hit.id}")), "dim"), indent=digits + 2)
        screen.line("; ".join(hit.why), indent=digits + 2)
