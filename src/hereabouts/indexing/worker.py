"""The process at the far end of `workers.Workers`. It runs what it is sent, in order, and ends with its parent."""

import faulthandler
import os
import pickle
import queue
import signal
import sys
import threading
from collections.abc import Generator

from hereabouts.core.errors import UnreadableFileError
from hereabouts.indexing.workers import Failure, Part

_GRACE_S = 5  # The parent's deadline comes first. This one is for a hung worker whose parent is gone.


def serve() -> None:
    """Answers pickled (function, argument, seconds) from standard input, after a None that says it has started."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group; the parent decides.
    # Decoders print warnings, which must not get into the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()

    def send(answer: object) -> None:
        faulthandler.cancel_dump_traceback_later()  # Waiting for a busy parent is no hang.
        answers.write(pickle.dumps(answer))
        answers.flush()

    send(None)
    while True:
        function, argument, patience_s = pickle.loads(requests.get())
        faulthandler.dump_traceback_later(patience_s + _GRACE_S, exit=True)
        try:
            answer = function(argument)
            if isinstance(answer, Generator):
                for value in answer:
                    send(Part(value))
                    faulthandler.dump_traceback_later(patience_s + _GRACE_S, exit=True)
                answer = None
        except Exception as error:
            answer = _failure(error)
        send(answer)


def _listen(requests: queue.SimpleQueue[bytes]) -> None:
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _failure(error: Exception) -> Failure:
    cause = error.__cause__ or error
    # A file is not to blame for its drive, its permissions, or what this computer lacks.
    passing = isinstance(cause, MemoryError | ImportError) or (isinstance(cause, OSError) and bool(cause.errno))
    if isinstance(error, UnreadableFileError):
        return Failure(str(error), lasting=not passing)
    detail = getattr(error, "strerror", None) or f"{type(error).__name__}: {error}"
    return Failure(f"it cannot be read ({detail})", lasting=not passing)
