"""The command line. It calls `Library`, shows what comes back, and holds no logic of its own."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from typing import TextIO

from hereabouts.cli.parser import parse
from hereabouts.cli.screen import Screen, Span
from hereabouts.core.errors import HereaboutsError, UsageError

FAILED, WRONG_CALL, INTERRUPTED = 1, 2, 130


def main(argv: Sequence[str] | None = None) -> int:
    """Runs one command, and returns its exit status."""
    # NumPy reads this as it loads. The threads that it would start cost every command 0.1 s, and have no work here.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Python's last sweep for cycles takes a fifth of a quick question's time, to free what the exit frees anyway.
    atexit.register(gc.freeze)
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # The caller closed it.
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            args = parse(sys.argv[1:] if argv is None else argv)
            return args.run(args) or 0
        finally:
            sys.stdout.flush()
    except HereaboutsError as error:
        _complain(str(error))
        return WRONG_CALL if isinstance(error, UsageError) else FAILED
    except KeyboardInterrupt:
        Screen(sys.stderr).line("Stopped. Work that was finished is kept.")
        return INTERRUPTED
    except BrokenPipeError:  # The reader has all that it wants, as `head` does.
        _drop(sys.stdout)
        _drop(sys.stderr)
        return 0
    except OSError as error:
        _drop(sys.stdout)
        subject = f"{os.fsdecode(error.filename)}: " if isinstance(error.filename, str | bytes) else ""
        _complain(f"{subject}{error.strerror or error}. Put that right, and run the command again.")
        return FAILED


def _complain(message: str) -> None:
    Screen(sys.stderr).line(Span("error: ", "bold red"), message)


def _drop(stream: TextIO) -> None:
    """Python would try to flush it again as it exits, and print the failure."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
