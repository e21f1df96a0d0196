"""From the words of a call to the command that runs it."""

import argparse
import re
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

from hereabouts.cli.commands import add, ask, export, info, learning, place, status, upkeep
from hereabouts.cli.options import add_shared
from hereabouts.core.errors import UsageError

_EXAMPLES = """examples:
  hereabouts add ~/Pictures
  hereabouts ask dogs on a beach near Lisbon last summer
  hereabouts ask "what is on my left?" --at 49.2578,7.0454 --heading 90

`hereabouts COMMAND --help` lists a command's options."""

_SIGNED_OPTIONS = ("--at", "--heading", "--clock-offset", "--limit", "--radius")
_SIGNED_VALUE = re.compile(r"-[\d.]")


class Parser(argparse.ArgumentParser):
    """Reports a wrong call in one line, like every other error."""

    def __init__(self, **settings: Any) -> None:
        # An abbreviation that works today would break when an option is added.
        super().__init__(allow_abbrev=False, **settings)
        self.set_defaults(parser=self)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message.removesuffix('.')}. See `{self.prog} --help`.")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *given: object, **named: object) -> NoReturn:
        from importlib.metadata import version

        print("hereabouts", version("hereabouts"))
        parser.exit()


def build() -> Parser:
    """The parser of every command."""
    parser = Parser(
        prog="hereabouts",
        description="Ask your photos questions in plain words, from where you stand.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    add_shared(parser)
    parser.set_defaults(library=None, json=False, quiet=False, run=None)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for group in (add, ask, info, status, place, learning, export, upkeep):
        group.register(commands)
    return parser


def parse(argv: Sequence[str]) -> argparse.Namespace:
    """The call's options, with its command as `run`. A command's `words` may stand anywhere among its options."""
    args, left = build().parse_known_args(_with_values_attached(argv))
    if left and "words" in args and not any(word.startswith("-") for word in left):
        args.words += left
    elif left:
        args.parser.error(f"{' '.join(left)} is not understood here")
    if args.run is None:
        args.parser.print_help(sys.stderr)
        args.parser.exit(2)
    return args


def _with_values_attached(argv: Sequence[str]) -> list[str]:
    """argparse takes `-33.9,151.2` for an option, and a shell cuts `49.25, 7.04` in two."""
    words: list[str] = []
    for number, word in enumerate(argv):
        last = words[-1] if words else ""
        if word == "--":
            return [*words, *argv[number:]]
        if last in _SIGNED_OPTIONS and (_SIGNED_VALUE.match(word) or not word.startswith("-")):
            words[-1] += f"={word}"
        elif last.startswith("--at=") and last.endswith(",") and not word.startswith("--"):
            words[-1] += f" {word}"
        else:
            words.append(word)
    return words
