"""`export`."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from hereabouts.cli import options
from hereabouts.cli.lists import show_skipped
from hereabouts.cli.screen import Screen, Span
from hereabouts.cli.session import opened, report
from hereabouts.search.wording import counted

if TYPE_CHECKING:
    from hereabouts.core.exports import ExportReport
    from hereabouts.core.reports import BackupReport


def register(commands: options.Commands) -> None:
    """Adds the command."""
    parser = options.command(commands, "export", _run, "write a question's hits to a file or folder, or write a backup")
    target = parser.add_mutually_exclusive_group(required=True).add_argument
    target("--to", metavar="PATH", type=options.path, help="a .csv or .geojson file, or a new folder for copies")
    target("--backup", metavar="FILE", type=options.path, help="write all that people made, for `restore`")
    parser.add_argument("--overwrite", action="store_true", help="replace the file if it exists")
    options.add_search(parser, limit="all")


def _run(args: Namespace) -> None:
    if args.backup and args.words:
        args.parser.error("A backup takes no question: give --to for a question's hits")
    with opened(args) as library:
        if args.backup:
            report(args, library.backup(args.backup, overwrite=args.overwrite), _show_backup)
            return
        question, search = " ".join(args.words), options.search_options(args)
        exported = library.export(question, args.to, overwrite=args.overwrite, **search)
    report(args, exported, _show)


def _show(screen: Screen, exported: ExportReport) -> None:
    screen.table([(Span("Read as", "dim"), Span(exported.reading, "bold"))])
    show_skipped(screen, exported.skipped)
    screen.notes(exported.notes)
    files = f" as {counted(exported.files, 'file')}" if exported.format == "copies" else ""
    screen.line(f"Wrote {counted(exported.hits, 'hit')}{files} to ", exported.path)


def _show_backup(screen: Screen, backup: BackupReport) -> None:
    screen.line("Backed up to ", backup.path)
    screen.table(((name, f"{count:,}") for name, count in backup.rows.items()), indent=2)
