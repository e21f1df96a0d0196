"""Options that several commands share, and the values that they take."""

from __future__ import annotations

import re
import sys
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace, _SubParsersAction
from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING, Any, TypeAlias

from hereabouts.core.context import FRAMES, LatLon

if TYPE_CHECKING:
    from hereabouts.library import AskOptions

Commands: TypeAlias = "_SubParsersAction[Any]"
Run = Callable[[Namespace], int | None]

_DURATION = re.compile(r"([-+]?)(?:(\d+):([0-5]\d):([0-5]\d)|(?:(\d+)h)?(?:(\d+)m(?:in)?)?(?:(\d+(?:\.\d+)?)s?)?)")


def command(commands: Commands, name: str, run: Run | None, summary: str) -> ArgumentParser:
    """Adds a command. One without `run` only holds further commands."""
    parser: ArgumentParser = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
    parser.set_defaults(run=run)
    add_shared(parser)
    return parser


def add_shared(parser: ArgumentParser) -> None:
    """The options that may stand before or after a command. Without defaults, so that neither undoes the other."""
    group = parser.add_argument_group("for every command", argument_default=SUPPRESS)
    group.add_argument(
        "--library", metavar="DIR", type=path, help="the library (else HEREABOUTS_LIBRARY, else your data folder)"
    )
    group.add_argument("--json", action="store_true", help="print the result as JSON")
    group.add_argument("--quiet", action="store_true", help="show no progress")


def add_user(parser: ArgumentParser) -> None:
    """`--user`."""
    parser.add_argument("--user", metavar="NAME", help="who you are: whose habits, places and private folders apply")


def add_now(parser: ArgumentParser) -> None:
    """`--now`."""
    parser.add_argument("--now", metavar="ISO", type=clock, help="your clock, such as 2026-03-11T09:14")


def add_asker(parser: ArgumentParser) -> None:
    """The question, and who asks it from where and when."""
    parser.add_argument("words", metavar="QUESTION", nargs="*", help="in plain words; quote it if it has ? or '")
    parser.add_argument("--at", metavar="LAT,LON", type=position, help="where you stand")
    parser.add_argument("--heading", metavar="DEG", type=decimal, help="which way you face, clockwise from true north")
    add_now(parser)
    add_user(parser)


def add_search(parser: ArgumentParser, limit: str) -> None:
    """The question and all the options of a search. `limit` is the default of `--limit`."""
    add_asker(parser)
    option = parser.add_argument
    option("--frame", choices=FRAMES, metavar="NAME", help=f'what "left of" goes by: {", ".join(FRAMES)}')
    option("--locale", metavar="NAME", help="such as en_GB: whether 3/4 is in March or April, and whose holidays")
    option("--like", metavar="FILE", action="append", default=[], help="an example picture or clip; may be repeated")
    option("--relevant", metavar="ID", action="append", default=[], help="a hit to get more like; may be repeated")
    option("--irrelevant", metavar="ID", action="append", default=[], help="a hit to get fewer like; may be repeated")
    strategies = ("auto", "recall", "precision", "neighbours")
    option(
        "--feedback",
        choices=strategies,
        default="auto",
        metavar="HOW",
        help=f"how to use those: {', '.join(strategies)}",
    )
    option("--limit", metavar="N", type=count, default=limit, help=f'at most N hits, or "all" (default: {limit})')
    option("--no-cutoff", dest="cutoff", action="store_false", help="rank all that meets the hard conditions")


def search_options(args: Namespace) -> AskOptions:
    """What `add_search` read, under the names that `Library` uses."""
    return {
        "at": args.at,
        "heading": args.heading,
        "now": args.now,
        "user": args.user,
        "frame": args.frame,
        "locale": args.locale,
        "like": args.like,
        "relevant": args.relevant,
        "irrelevant": args.irrelevant,
        "feedback": args.feedback,
        "limit": args.limit,
        "cutoff": args.cutoff,
    }


def path(text: str) -> str:
    """Refuses what an unset shell variable leaves, which would mean the current folder."""
    if not text.strip():
        raise ArgumentTypeError("the path is empty")
    return text


def position(text: str) -> LatLon:
    """A latitude and a longitude."""
    from hereabouts.media.position_text import read_position

    if found := read_position(text):
        return found
    raise ArgumentTypeError(f"{text!r} is not a position: give latitude, then longitude, such as 49.2578,7.0454")


def decimal(text: str) -> float:
    """A number, perhaps with a degree sign. `1,000` is refused, as its comma may part decimals or thousands."""
    try:
        return float(re.sub(r",(?!\d{3})", ".", text.strip().removesuffix("°")))
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a plain number: give one such as 90 or 22.5") from None


def count(text: str) -> int:
    """A limit."""
    if text == "all":
        return sys.maxsize
    if not text.isdecimal():
        raise ArgumentTypeError(f'{text!r} is not a limit: give a whole number from 0 up, or "all"')
    return int(text)


def clock(text: str) -> datetime:
    """A date and time."""
    try:
        return datetime.fromisoformat(text.strip())
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not an ISO date and time: give one such as 2026-03-11T09:14") from None


def seconds(text: str) -> float:
    """A signed duration. `1:30` is refused, as it may be hours or minutes."""
    match = _DURATION.fullmatch(text.replace(" ", ""))
    if not (match and any(match.groups()[1:])):
        raise ArgumentTypeError(f"{text!r} is not a duration: give seconds, or a form such as -1h30m or 0:02:15")
    total = sum(float(part or 0) * unit for part, unit in zip(match.groups()[1:], (3600, 60, 1) * 2, strict=True))
    return -total if match[1] == "-" else total
