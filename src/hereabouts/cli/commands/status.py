"""`status`."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from hereabouts.cli import options, words
from hereabouts.cli.lists import show_skipped
from hereabouts.cli.screen import Part, Screen, Span
from hereabouts.cli.session import opened, report
from hereabouts.search.wording import counted

if TYPE_CHECKING:
    from hereabouts.core.reports import Status

_LISTED = 20
"""Of the folders and of the unreadable files. `add *.jpg` makes every file a folder of its own."""


def register(commands: options.Commands) -> None:
    """Adds the command."""
    options.add_user(options.command(commands, "status", _run, "show what the library holds, and what is left to do"))


def _run(args: Namespace) -> None:
    with opened(args) as library:
        status = library.status(user=args.user)
    report(args, status, _show)


def _show(screen: Screen, status: Status) -> None:
    screen.table((Span(name, "dim"), value) for name, value in _overview(status) if value)
    if status.folders:
        screen.heading("Folders")
    for folder in status.folders[:_LISTED]:
        state = [counted(folder.files, "file"), *["private"] * folder.private, *["offline"] * folder.offline]
        screen.line(folder.path, Span(f"  {', '.join(state)}", "yellow" if folder.offline else "dim"), indent=2)
    if status.maps:
        screen.heading("Maps")
    for found in (each.to_dict() for each in status.maps):
        state = [counted(found["places"], "place"), *["private"] * found["private"]]
        screen.line(Path(found["path"]), Span(f"  {', '.join(state)}", "dim"), indent=2)
    if status.unreadable:
        screen.heading(counted(len(status.unreadable), "unreadable file"))
        show_skipped(screen, status.unreadable[:_LISTED])
    if max(len(status.folders), len(status.unreadable)) > _LISTED:
        screen.notes([f"Only the first {_LISTED} of a list are shown. --json has them all."])
    if status.adding:
        screen.notes(["An `add`, `forget` or `check` is running now."])
    elif status.waiting:
        screen.notes([f"{status.waiting:,} cannot yet be found by their looks: add their folder again to finish."])
    if status.unheard and not status.adding:
        screen.notes([f"{counted(status.unheard, 'video')} not yet listened to: add again, without --quick."])


def _overview(status: Status) -> list[tuple[str, Part | None]]:
    held = {"photo": status.photos, "video": status.videos, "track": status.tracks, "table": status.tables}
    known = {"time": status.with_time, "position": status.with_position, "heading": status.with_heading}
    known["looks"] = status.embedded
    return [
        ("library", status.library),
        ("size", f"{words.size(status.size_bytes)}, format {status.format}"),
        ("model", status.model + ("" if status.model_ready else " (the first `add` downloads it)")),
        ("holds", ", ".join(counted(count, noun) for noun, count in held.items() if count) or "no pictures"),
        (
            "taken",
            f"{words.day(status.earliest)} to {words.day(status.latest)}"
            if status.earliest and status.latest
            else None,
        ),
        ("known", ", ".join(f"{name} of {count:,}" for name, count in known.items()) if status.moments else None),
    ]
