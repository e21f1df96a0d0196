"""`ask`."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from datetime import datetime
from typing import TYPE_CHECKING

from hereabouts.cli import options
from hereabouts.cli.answers import show_answer, show_explanation, show_places, show_remarks
from hereabouts.cli.screen import Screen
from hereabouts.cli.session import opened, report

if TYPE_CHECKING:
    from hereabouts.core.answer import Answer


def register(commands: options.Commands) -> None:
    """Adds the command."""
    parser = options.command(commands, "ask", _run, "ask a question")
    options.add_search(parser, limit="20")
    parser.add_argument("--explain", action="store_true", help="show how the question was parsed and planned")
    parser.add_argument("-0", "--null", action="store_true", help="in a pipe, end each path with NUL, for xargs -0")


def _run(args: Namespace) -> None:
    with opened(args) as library:
        answer = library.ask(" ".join(args.words), explain=args.explain, **options.search_options(args))
    if args.json or sys.stdout.isatty():
        report(args, answer, show_answer)
    else:
        _pipe(answer, args.null)


def _pipe(answer: Answer, null: bool) -> None:
    """The paths, or the number or date that was asked for. All that is meant for people goes to standard error."""
    aside = Screen(sys.stderr)
    aside.notes([answer.reading], "read as", "dim")
    show_places(aside, answer)
    show_remarks(aside, answer)
    if answer.explanation:
        show_explanation(aside, answer.explanation)
    if answer.value is not None and not null:
        print(answer.value.isoformat() if isinstance(answer.value, datetime) else answer.value)
        return
    if answer.total > len(answer.hits):
        aside.notes([f"These are {len(answer.hits):,} of {answer.total:,} hits. `--limit all` gives the rest."])
    for path in dict.fromkeys(str(hit.path) for hit in answer.hits):
        if null:
            sys.stdout.buffer.write(os.fsencode(path) + b"\0")
        elif any(letter < " " or "\x7f" <= letter <= "\x9f" for letter in path):
            # A line break would pass for two paths, and `less` or `head` would hand an escape code to the terminal.
            aside.notes([f"{path} is left out, because its name has a control code. --null lists it."])
        else:
            sys.stdout.buffer.write(os.fsencode(path) + b"\n")
