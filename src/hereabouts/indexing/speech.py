"""The speech pass: what is said in each video, newest first. Workers find the voices, and threads run Whisper."""

import math
import os
import sqlite3
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from hereabouts.core.errors import HereaboutsError
from hereabouts.core.progress import Progress, Step
from hereabouts.core.reports import Skipped
from hereabouts.core.speech import Line
from hereabouts.indexing.copies import copies_of
from hereabouts.indexing.speech_tasks import ListenJob, Stretch, find_voices
from hereabouts.indexing.workers import Failure, Workers
from hereabouts.models import whisper
from hereabouts.store.catalog import Catalog
from hereabouts.store.speech import SPEECH, add_lines, remove_lines
from hereabouts.store.words import storable

if TYPE_CHECKING:
    from hereabouts.models.whisper_listener import Listener

MAX_AT_ONCE = 4  # Passages. One to a core is fastest, but each takes some hundred megabytes.

_AHEAD = 4  # Pieces in hand for each thread, of which a short video has three.
_STAGE = "Listening for speech"


@dataclass(slots=True)
class Listened:
    """What the pass did."""

    finished: int = 0
    """Videos that it is done with, whether or not anything is said in them."""
    failed: list[Skipped] = field(default_factory=list)
    """Files that will be tried again, because the fault may not be theirs. The catalog keeps the others."""
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _Piece:
    """What one commit stores of a video."""

    content_id: int
    lines: Future[list[Line]] | list[Line]
    resume_s: float | None
    problem: str | None = None

    @property
    def is_ready(self) -> bool:
        return isinstance(self.lines, list) or self.lines.done()


def listen(catalog: Catalog, paths: Sequence[Path], workers: Workers, progress: Progress) -> Listened:
    """Hears the videos at or under the paths. It commits every passage, and loads the model for the first voice."""
    return _Pass(catalog, workers, progress).run(SPEECH.waiting(catalog.db, paths))


class _Pass:
    def __init__(self, catalog: Catalog, workers: Workers, progress: Progress) -> None:
        self._catalog, self._workers, self._progress = catalog, workers, progress
        self._at_once = min(workers.count, MAX_AT_ONCE)
        self._threads = ThreadPoolExecutor(self._at_once)
        self._listener: Listener | None = None
        self._outcome = Listened()

    def run(self, waiting: Sequence[tuple[int, float]]) -> Listened:
        running: deque[_Piece] = deque()

        def store_all_but(most: int) -> None:
            while running and (running[0].is_ready or len(running) > most):
                with self._catalog.without_flushing():
                    self._store(running.popleft())
                self._progress(Step(_STAGE, self._outcome.finished, len(waiting)))

        if waiting:
            self._progress(Step(_STAGE, 0, len(waiting)))
        try:
            for piece in self._pieces(waiting):
                running.append(piece)
                store_all_but(_AHEAD * self._at_once)
            store_all_but(0)
        finally:
            self._threads.shutdown(cancel_futures=True)
        return self._outcome

    def _pieces(self, waiting: Sequence[tuple[int, float]]) -> Iterator[_Piece]:
        """Each video's pieces, in order."""
        reached_s = dict(waiting)
        for job, result in self._workers.stream(find_voices, (_job(self._catalog.db, *each) for each in waiting)):
            if isinstance(result, Failure):
                reason = f"its sound was not heard: {result.reason}"
                if result.lasting:
                    yield _Piece(job.content_id, [], None, storable(reason))
                else:
                    self._outcome.failed.append(Skipped(Path(job.copies[0][0]), reason))
            elif result.passages and not self._has_model():
                reached_s[job.content_id] = math.inf
            # A job whose worker died starts over, and what it has given already is passed by.
            elif (until_s := math.inf if result.until_s is None else result.until_s) > reached_s[job.content_id]:
                reached_s[job.content_id] = until_s
                yield from self._heard(job, result)

    def _heard(self, job: ListenJob, stretch: Stretch) -> Iterator[_Piece]:
        for passage in stretch.passages:
            assert self._listener
            yield _Piece(job.content_id, self._threads.submit(self._listener.hear, passage), passage.spans_s[-1][1])
        yield _Piece(job.content_id, stretch.subtitles, stretch.until_s)

    def _has_model(self) -> bool:
        """Tries once. Without the model, the videos with voices are left waiting."""
        if self._listener is None and not self._outcome.notes:
            from hereabouts.models.whisper_listener import Listener

            try:
                whisper.RECIPE.ensure(self._progress)
                self._listener = Listener(whisper.RECIPE, self._at_once, self._workers.count // self._at_once)
            except HereaboutsError as error:
                self._outcome.notes.append(f"Videos cannot be found by what is said in them yet. {error}")
        return self._listener is not None

    def _store(self, piece: _Piece) -> None:
        lines = piece.lines if isinstance(piece.lines, list) else piece.lines.result()
        with self._catalog.transaction() as db:
            if not SPEECH.has_begun(db, piece.content_id):
                remove_lines(db, piece.content_id)
            add_lines(db, piece.content_id, lines)
            SPEECH.record(db, piece.content_id, resume_s=piece.resume_s, problem=piece.problem)
        self._outcome.finished += piece.resume_s is None


def _job(db: sqlite3.Connection, content_id: int, from_s: float) -> ListenJob:
    copies, size = copies_of(db, content_id), 0
    with suppress(OSError):
        size = os.path.getsize(copies[0][0])  # Text tracks are spread over the whole file.
    return ListenJob(content_id, copies, from_s, size)
