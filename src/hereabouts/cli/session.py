"""What every command does: open the library, and print a result."""

from __future__ import annotations

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, TypeVar

from hereabouts.cli.progress import Meter
from hereabouts.cli.screen import Screen
from hereabouts.core.progress import silent
from hereabouts.core.record import Record

if TYPE_CHECKING:
    from hereabouts.library import Library

Result = TypeVar("Result", bound=Record | Sequence[Record])


@contextmanager
def opened(args: Namespace, *, create: bool = False) -> Iterator[Library]:
    """The call's library, with its progress on standard error. Only a command that brings something `create`s one."""
    from hereabouts.library import Library

    with (
        closing(Meter(Screen(sys.stderr))) as meter,
        Library(args.library, progress=silent if args.quiet else meter, create=create) as library,
    ):
        yield library


def report(args: Namespace, result: Result, show: Callable[[Screen, Result], None]) -> None:
    """Prints a result: as JSON, or as `show` sets it out."""
    if args.json:
        records: Record | Sequence[Record] = result
        plain = records.to_dict() if isinstance(records, Record) else [record.to_dict() for record in records]
        print(json.dumps(plain, indent=2))
    else:
        show(Screen(sys.stdout), result)
