"""Jobs that misbehave in a worker process."""

import ctypes
import os
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Job:
    name: str
    marker: Path | None = None
    size: int = 0


def act(job):
    if job.name == "crash" or (job.name == "crash once" and not job.marker.exists()):
        if job.marker:
            job.marker.touch()
        os.abort()
    if job.name == "hang":
        if job.marker:
            job.marker.write_text(str(os.getpid()))
        time.sleep(600)
    if job.name == "hang in C":
        job.marker.write_text(str(os.getpid()))
        ctypes.PyDLL(None).sleep(600)  # It holds the interpreter's lock, so no Python thread can end the process.
    if job.name == "wait":
        job.marker.touch()
        while job.marker.exists():
            time.sleep(0.02)
    if job.name == "raise":
        raise ZeroDivisionError("odd")
    if job.name == "drive":
        raise OSError(5, "Input/output error")
    os.write(1, b"a decoder's warning\n")
    return job.name.upper()


def count(job):
    """Yields for longer than a worker may be silent, and notes how far it has come."""
    for number in range(20):
        job.marker.write_text(str(number))
        yield bytes(1 << 20) if job.name == "large" else number
        time.sleep({"slow": 0.1, "hang": 600}.get(job.name, 0))
