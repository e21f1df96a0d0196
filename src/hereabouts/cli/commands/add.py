"""`add`."""

from __future__ import annotations

from argparse import BooleanOptionalAction, Namespace
from typing import TYPE_CHECKING

from hereabouts.cli import options, words
from hereabouts.cli.lists import show_maps, show_skipped
from hereabouts.cli.screen import Screen, Span
from hereabouts.cli.session import opened, report
from hereabouts.search.wording import counted

if TYPE_CHECKING:
    from hereabouts.core.reports import AddReport

_SIDECARS_LISTED = 5


def register(commands: options.Commands) -> None:
    """Adds the command."""
    parser = options.command(commands, "add", _run, "add folders, photos, videos, maps, tracks and position tables")
    option = parser.add_argument
    option("words", metavar="PATH", nargs="+", help="adding a folder again catches up with its changes")
    option("--quick", action="store_true", help="stop after facts, thumbnails and embeddings: leave speech for later")
    option("--private", action=BooleanOptionalAction, help="whether these paths are for you alone (at first: no)")
    option(
        "--clock-offset",
        metavar="TIME",
        type=options.seconds,
        help="how far the camera's clock runs ahead of the GPX tracks added now: 90, -1h30m or 0:02:15",
    )
    options.add_user(parser)


def _run(args: Namespace) -> None:
    with opened(args, create=True) as library:
        added = library.add(
            args.words, args.quick, private=args.private, clock_offset_s=args.clock_offset, user=args.user
        )
    report(args, added, _show)


def _show(screen: Screen, added: AddReport) -> None:
    show_skipped(screen, added.skipped)
    for path in added.unmatched_sidecars[:_SIDECARS_LISTED]:
        screen.line(Span("no picture for: ", "yellow"), path)
    if (more := len(added.unmatched_sidecars) - _SIDECARS_LISTED) > 0:
        screen.line(f"Nor for {counted(more, 'more sidecar')}. --json lists them all.")
    show_maps(screen, added.maps)
    screen.notes(added.notes)
    counts = {
        "added": added.added,
        "changed": added.changed,
        "moved": added.moved,
        "removed": added.removed,
        "unchanged": added.unchanged,
        "skipped": len(added.skipped),
        "only in the cloud": added.placeholders,
        "not yet searchable by looks": added.waiting,
        "listened to": added.heard,
        "not yet listened to": added.unheard,
    }
    if done := [f"{count:,} {what}" for what, count in counts.items() if count]:
        screen.line(Span("Files: ", "bold"), ", ".join(done), ".")
    if guides := [counted(n, noun) for n, noun in ((added.tracks, "track"), (added.tables, "table")) if n]:
        screen.line(Span("Positions: ", "bold"), " and ".join(guides), ".")
    held = words.pictures(added.moments)
    screen.line(f"Done in {words.duration(added.seconds)}. The library has {held}.")
