"""The second pass: a thumbnail and an embedding for each picture, newest first."""

import sqlite3
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hereabouts.core.errors import HereaboutsError
from hereabouts.core.progress import Progress, Step
from hereabouts.core.reports import Skipped
from hereabouts.indexing.copies import copies_of
from hereabouts.indexing.reading import in_batches
from hereabouts.indexing.tasks import Look, LookJob, look
from hereabouts.indexing.workers import Failure, Workers
from hereabouts.models import siglip
from hereabouts.store.catalog import Catalog
from hereabouts.store.columns import save_columns_if_behind
from hereabouts.store.paths import files_at_or_under
from hereabouts.store.words import storable

Vector = NDArray[np.float32]
Seen = tuple[LookJob, Look | Failure | None, Vector | None]

_STAGE = "Looking at pictures"
_AHEAD = 3  # Pictures queued for each decoder and each core of the model, so that neither waits for the other.


def waiting_content(db: sqlite3.Connection, paths: Sequence[Path]) -> list[int]:
    """The content at or under the paths that the model has yet to see, newest first."""
    newest: dict[int, float] = {}
    for path in paths:
        files, values = files_at_or_under(path)
        rows = db.execute(
            f"""
            SELECT m.content_id, coalesce(m.local_s, -1e99) FROM moment m WHERE m.file_id IN ({files}) AND NOT EXISTS (
                SELECT 1 FROM embedding
                WHERE content_id = m.content_id AND start_s = 0 AND model_id = (SELECT id FROM model WHERE name = ?)
            ) AND (SELECT problem FROM content WHERE id = m.content_id) IS NULL
            """,
            (*values, siglip.MODEL_ID),
        )
        newest.update(rows)
    return sorted(newest, key=newest.__getitem__, reverse=True)


class Pictures:
    """Decodes in the workers and runs the model in threads, one a core. The model is loaded only if it is needed."""

    def __init__(self, catalog: Catalog, workers: Workers, progress: Progress) -> None:
        self.embedded = 0
        self.failed: list[Skipped] = []
        """Files that will be tried again, because the fault may not be theirs. The catalog keeps the others."""
        self._catalog, self._workers, self._progress = catalog, workers, progress
        self._threads = ThreadPoolExecutor(workers.count)
        self._encoder: Future[siglip.PictureEncoder] | None = None

    def warm_up(self) -> None:
        """Starts loading the model in the background, unless it would have to be downloaded."""
        if self._encoder is None and siglip.is_ready():
            self._encoder = self._threads.submit(siglip.PictureEncoder)

    def look_at(self, content_ids: Sequence[int]) -> None:
        """Stores thumbnails and vectors, committing as it goes."""
        for batch in in_batches(self._seen(content_ids)):
            with self._catalog.transaction() as db:
                for job, result, _ in batch:
                    self._record(db, job, result)
                if vectors := {job.content_id: vector for job, _, vector in batch if vector is not None}:
                    self._catalog.vectors.put(list(vectors), np.concatenate(list(vectors.values())))
            self.embedded += len(vectors)
            save_columns_if_behind(self._catalog)

    def close(self) -> None:
        """Lets go of the model."""
        self._threads.shutdown(cancel_futures=True)

    def _seen(self, content_ids: Sequence[int]) -> Iterator[Seen]:
        for done, seen in enumerate(self._encoded(content_ids), 1):
            yield seen
            self._progress(Step(_STAGE, done, len(content_ids)))

    def _encoded(self, content_ids: Sequence[int]) -> Iterator[Seen]:
        running: deque[tuple[LookJob, Look, Future[Vector]]] = deque()
        for job, result in self._workers.run(look, map(self._job, content_ids), ahead=_AHEAD):
            if isinstance(result, Look):
                if self._encoder is None:
                    self._get_model()
                running.append((job, result, self._threads.submit(self._encode, result)))
            else:
                yield job, result, None
            while running and (running[0][2].done() or len(running) > _AHEAD * self._workers.count):
                job, result, vector = running.popleft()
                yield job, result, vector.result()
        for job, result, vector in running:
            yield job, result, vector.result()

    def _get_model(self) -> None:
        try:
            siglip.ensure_model(self._progress)
        except HereaboutsError as error:
            raise HereaboutsError(
                f"{error}\nTimes, places and words were saved, and can be asked about already. "
                "Once the model is there, add again to find pictures by what they show."
            ) from error
        self._encoder = self._threads.submit(siglip.PictureEncoder)

    def _encode(self, seen: Look) -> Vector:
        assert self._encoder
        pixels = np.frombuffer(seen.pixels, np.uint8).reshape(1, siglip.PICTURE_SIZE, siglip.PICTURE_SIZE, 3)
        return self._encoder.result().encode(pixels)

    def _job(self, content_id: int) -> LookJob:
        return LookJob(content_id, copies_of(self._catalog.db, content_id))

    def _record(self, db: sqlite3.Connection, job: LookJob, result: Look | Failure | None) -> None:
        if isinstance(result, Look):
            db.execute("REPLACE INTO thumbnail (content_id, jpeg) VALUES (?, ?)", (job.content_id, result.thumbnail))
        elif result and result.lasting:
            db.execute("UPDATE content SET problem = ? WHERE id = ?", (storable(result.reason), job.content_id))
        elif result:
            self.failed.append(Skipped(Path(job.copies[0][0]), result.reason))
