"""Ways to call the command line."""

import json
import os
import subprocess
import sys
from contextlib import closing, suppress
from dataclasses import dataclass

import pytest

from hereabouts.cli import main
from tests.photos import facts_library

PROGRAM = [sys.executable, "-m", "hereabouts"]


@dataclass
class Result:
    status: int
    out: str
    err: str

    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


class Command:
    def __init__(self, capture):
        self._capture = capture

    def __call__(self, *words):
        self._capture.readouterr()
        try:
            status = main([str(word) for word in words])
        except SystemExit as ended:
            status = ended.code
        return Result(status, *map(os.fsdecode, self._capture.readouterr()))


def library_of(folder):
    """A library beside `folder` that has its facts, made without the model."""
    with closing(facts_library(folder.with_name("library"), folder)) as catalog:
        return catalog.folder


def on_terminal(*words, typed=b"", **settings):
    """All that a real process writes to a terminal, as bytes."""
    pty = pytest.importorskip("pty", reason="needs a POSIX terminal")
    ours, theirs = pty.openpty()
    inherited = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    environment = inherited | {"TERM": "xterm-256color", "COLUMNS": "100", "PYTHONIOENCODING": "utf-8"} | settings
    with subprocess.Popen([*PROGRAM, *map(str, words)], stdin=theirs, stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        os.write(ours, typed)
        written = b""
        with suppress(OSError):  # Linux's way of saying that the other end has closed.
            while chunk := os.read(ours, 4096):
                written += chunk
    os.close(ours)
    return written
