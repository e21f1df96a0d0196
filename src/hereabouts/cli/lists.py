"""Lists that the reports of several commands have."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from hereabouts.cli.screen import Screen, Span
from hereabouts.core.record import Record
from hereabouts.search.wording import counted

if TYPE_CHECKING:
    from hereabouts.core.reports import Skipped


def show_skipped(screen: Screen, skipped: Sequence[Skipped]) -> None:
    """Every file that could not be used, with its reason."""
    for each in skipped:
        screen.line(Span("skipped: ", "yellow"), each.path, f": {each.reason}")


def show_maps(screen: Screen, reports: Iterable[Record]) -> None:
    """What adding each map did."""
    for found in (report.to_dict() for report in reports):
        contents = ", ".join(counted(found[f"{noun}s"], noun) for noun in ("place", "building", "street"))
        outcome = {
            "added": contents,
            "replaced": f"{contents}; it replaces {counted(len(found['replaced']), 'older map')}",
            "unchanged": "unchanged",
            "older": "not used, because the library has a newer one",
        }[found["outcome"]]
        screen.line(Span("Map: ", "bold"), Path(found["path"]), f": {outcome}.")
        screen.notes(found["notes"])


def show_words(screen: Screen, meanings: dict[str, str]) -> None:
    """The words that the parser has learned."""
    for word, meaning in meanings.items():
        screen.line(f'"{word}" means {meaning.replace("_", " ")}.')
