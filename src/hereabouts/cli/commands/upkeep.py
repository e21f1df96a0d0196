"""`forget`, `check` and `restore`."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from hereabouts.cli import options, words
from hereabouts.cli.screen import Screen
from hereabouts.cli.session import opened, report
from hereabouts.search.wording import counted

if TYPE_CHECKING:
    from hereabouts.core.reports import CheckReport, ForgetReport, RestoreReport


def register(commands: options.Commands) -> None:
    """Adds the commands."""
    restore = options.command(commands, "restore", _restore, "merge a backup into the library")
    restore.add_argument("file", metavar="FILE", help="written by `export --backup`")
    forget = options.command(commands, "forget", _forget, "take folders, files or maps out of the library")
    forget.add_argument("words", metavar="PATH", nargs="+", help="the files themselves are not touched")
    options.add_user(forget)
    options.command(commands, "check", _check, "verify the library, and rebuild derived data that is damaged")


def _restore(args: Namespace) -> None:
    with opened(args, create=True) as library:
        restored = library.restore(args.file)
    report(args, restored, _show_restored)


def _show_restored(screen: Screen, restored: RestoreReport) -> None:
    screen.line("Restored from ", restored.path)
    screen.table(
        (
            (name, f"{restored.restored.get(name, 0):,} new, {restored.already_there.get(name, 0):,} already there")
            for name in restored.restored | restored.already_there
        ),
        indent=2,
    )
    screen.notes(restored.notes)


def _forget(args: Namespace) -> None:
    with opened(args) as library:
        forgotten = library.forget(args.words, user=args.user)
    report(args, forgotten, _show_forgotten)


def _show_forgotten(screen: Screen, forgotten: ForgetReport) -> None:
    maps = f" and {counted(len(forgotten.maps), 'map')}" if forgotten.maps else ""
    screen.line(f"Forgot {counted(forgotten.files, 'file')}{maps}. Your own files were not touched.")
    screen.notes(forgotten.notes)


def _check(args: Namespace) -> int:
    with opened(args) as library:
        checked = library.check()
    report(args, checked, _show_checked)
    return 0 if checked.ok else 1


def _show_checked(screen: Screen, checked: CheckReport) -> None:
    screen.notes(checked.repaired, "repaired", "green")
    screen.notes(checked.problems, "problem", "red")
    screen.notes(checked.notes)
    verdict = "The library is sound" if checked.ok else "The library needs attention"
    screen.line(f"{verdict}. It has {words.pictures(checked.moments)}.")
