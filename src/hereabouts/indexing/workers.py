"""Processes that read files, any of which may crash or hang without stopping the run.

They are plain child interpreters. `multiprocessing` would import the caller's script again, and loses every job in
flight when one worker dies.
"""

import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar, cast

from hereabouts.core.errors import HereaboutsError

PATIENCE_S = 120.0
"""How long one file may take: enough for a sleeping NAS to wake, and all that a hung decoder costs."""

TRY_AGAIN = "after `check`, it is tried again"

_SLOWEST_BYTES_PER_S = 1_000_000  # A large file gets longer, at the speed of a poor wireless link.
_START_S = 300
_TICK_S = 1.0
_PARTS_AHEAD = 4  # A worker that is further ahead than this waits, so that its results do not pile up.
_START = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    "from hereabouts.indexing.worker import serve; serve()"
)


class Job(Protocol):
    """What a worker is given. It must pickle."""

    @property
    def size(self) -> int:
        """How many bytes it may have to read."""


AnyJob = TypeVar("AnyJob", bound=Job)
Result = TypeVar("Result")


@dataclass(frozen=True, slots=True)
class Failure:
    """Why a job gave no result."""

    reason: str
    lasting: bool = True
    """The file itself is at fault, so it is not worth trying again until it changes."""


@dataclass(frozen=True, slots=True)
class Part:
    """One of the things that a job yields before it is over."""

    value: Any


def usable_cores() -> int:
    """How many cores this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Worker:
    """One process, and the jobs that it has been sent and has not answered, each with whether it crashed before."""

    def __init__(self, answers: "queue.SimpleQueue[tuple[_Worker, Any]]") -> None:
        self.jobs: deque[tuple[Any, bool]] = deque()
        self.started = self.stopped = False
        self.busy_since = 0.0
        self.room = threading.Semaphore(_PARTS_AHEAD)
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-X", f"utf8={sys.flags.utf8_mode}", "-c", _START],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        )
        self.send(sys.path)
        threading.Thread(target=self._listen, args=(answers,), daemon=True).start()

    def send(self, message: object) -> None:
        assert self.process.stdin
        with suppress(OSError):  # It has died, and the listener will say so.
            self.process.stdin.write(pickle.dumps(message))
            self.process.stdin.flush()

    def stop(self) -> None:
        assert self.process.stdin
        self.process.kill()
        self.stopped = True
        self.room.release()
        with suppress(OSError):
            self.process.stdin.close()
        with suppress(subprocess.TimeoutExpired):  # Not even a kill ends a read from a dead network drive.
            self.process.wait(1)

    def _listen(self, answers: "queue.SimpleQueue[tuple[_Worker, Any]]") -> None:
        assert self.process.stdout
        with self.process.stdout as pipe, suppress(EOFError, pickle.UnpicklingError, OSError):
            while True:
                answer = pickle.load(pipe)
                if isinstance(answer, Part):
                    self.room.acquire()
                if self.stopped:
                    break
                answers.put((self, answer))
        answers.put((self, EOFError))


class Workers:
    """One worker for each core, started when there is work for it."""

    def __init__(self, patience_s: float = PATIENCE_S) -> None:
        self.count = usable_cores()
        self._patience_s = patience_s
        self._clock_s, self._clock_read = 0.0, time.monotonic()
        self._workers: list[_Worker] = []
        self._answers: queue.SimpleQueue[tuple[_Worker, Any]] = queue.SimpleQueue()

    def run(
        self, function: Callable[[AnyJob], Result], jobs: Iterable[AnyJob], *, ahead: int
    ) -> Iterator[tuple[AnyJob, Result | Failure]]:
        """Yields each job with its result as it finishes. A worker is sent up to `ahead` jobs, so it never waits.

        A job that crashes its worker gets a second try, in case the worker died of something else.
        """
        fresh = ((job, False) for job in jobs)
        again: deque[tuple[AnyJob, bool]] = deque()
        while True:
            while self._has_room(ahead) and (entry := again.popleft() if again else next(fresh, None)):
                self._send(function, entry)
            if not any(worker.jobs for worker in self._workers):
                return
            worker, answer = self._next_answer()
            if answer is EOFError or answer is TimeoutError:
                yield from self._bury(worker, again, hung=answer is TimeoutError)
            elif isinstance(answer, Part):
                worker.room.release()
                yield worker.jobs[0][0], cast(Any, answer)
            elif worker.started:
                yield worker.jobs.popleft()[0], answer
            worker.started = True

    def stream(
        self, function: Callable[[AnyJob], Iterator[Result]], jobs: Iterable[AnyJob]
    ) -> Iterator[tuple[AnyJob, Result | Failure]]:
        """As `run`, for long jobs that yield as they go. One has hung only if it yields nothing for too long.

        On its second try, a job yields its first results again.
        """
        for job, answer in self.run(function, jobs, ahead=1):
            if isinstance(answer, Part | Failure):
                yield job, answer.value if isinstance(answer, Part) else answer

    def close(self) -> None:
        """Ends every worker."""
        while self._workers:
            self._workers.pop().stop()

    def _has_room(self, ahead: int) -> bool:
        return len(self._workers) < self.count or any(len(worker.jobs) < ahead for worker in self._workers)

    def _send(self, function: Callable[[AnyJob], Result], entry: tuple[AnyJob, bool]) -> None:
        if len(self._workers) < self.count and all(worker.jobs for worker in self._workers):
            self._workers.append(_Worker(self._answers))
        worker = min(self._workers, key=lambda each: len(each.jobs))
        if not worker.jobs:
            worker.busy_since = self._now()
        worker.jobs.append(entry)
        # Pickled twice, so that the worker's listening thread imports nothing.
        worker.send(pickle.dumps((function, entry[0], self._allowed_s(entry[0]))))

    def _next_answer(self) -> tuple[_Worker, Any]:
        while True:
            late = min((worker for worker in self._workers if worker.jobs), key=self._deadline)
            try:
                worker, answer = self._answers.get(timeout=min(max(self._deadline(late) - self._now(), 0), _TICK_S))
            except queue.Empty:
                if self._now() >= self._deadline(late):
                    return late, TimeoutError
                continue
            if worker in self._workers:
                worker.busy_since = self._now()
                return worker, answer

    def _now(self) -> float:
        """A clock that skips long gaps, so that no file is called hung because the run was suspended."""
        read = time.monotonic()
        self._clock_s += min(read - self._clock_read, 2 * _TICK_S)
        self._clock_read = read
        return self._clock_s

    def _deadline(self, worker: _Worker) -> float:
        return worker.busy_since + (self._allowed_s(worker.jobs[0][0]) if worker.started else _START_S)

    def _allowed_s(self, job: Job) -> float:
        return self._patience_s + job.size / _SLOWEST_BYTES_PER_S

    def _bury(
        self, worker: _Worker, again: deque[tuple[AnyJob, bool]], *, hung: bool
    ) -> Iterator[tuple[AnyJob, Failure]]:
        self._workers.remove(worker)
        worker.stop()
        if not worker.started:
            raise HereaboutsError(
                f"A process to read files could not be started (exit status {worker.process.returncode}). "
                f"Check that `{sys.executable} -c 'import hereabouts.indexing.worker'` works, then add again."
            )
        if not worker.jobs:
            return
        job, crashed_before = worker.jobs.popleft()
        again.extend(worker.jobs)
        if hung:
            yield job, Failure(f"reading it did not finish within {self._allowed_s(job):.0f} seconds; {TRY_AGAIN}")
        elif crashed_before:
            yield job, Failure(f"it crashed the decoder twice; {TRY_AGAIN}")
        else:
            again.appendleft((job, True))
