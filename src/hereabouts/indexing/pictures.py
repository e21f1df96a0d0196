"""The second pass: a thumbnail and an embedding for each photo and each shot of a video, newest first."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hereabouts.core.progress import Progress, Step
from hereabouts.core.reports import Skipped
from hereabouts.indexing.copies import copies_of
from hereabouts.indexing.embedder import AHEAD, Embedder, Vector
from hereabouts.indexing.reading import in_batches
from hereabouts.indexing.refresh import now_and_then, refresh
from hereabouts.indexing.tasks import Look, LookJob, look
from hereabouts.indexing.video_tasks import Watched, WatchJob, watch
from hereabouts.indexing.workers import Failure, Workers
from hereabouts.models import siglip
from hereabouts.store.catalog import Catalog
from hereabouts.store.columns import save_columns_if_behind
from hereabouts.store.paths import files_at_or_under
from hereabouts.store.shots import is_embedded, put_shot
from hereabouts.store.words import storable

_LOOKING, _WATCHING = "Looking at pictures", "Finding shots in videos"
_MOST_DECODING_THREADS = 8  # Each holds a few frames at full size.


@dataclass(frozen=True, slots=True)
class Waiting:
    """Content with a moment that the model has yet to see, newest first."""

    photos: list[int]
    videos: list[int]

    def __len__(self) -> int:
        return len(self.photos) + len(self.videos)


def waiting_content(db: sqlite3.Connection, paths: Sequence[Path]) -> Waiting:
    """What waits at or under the paths."""
    newest: dict[tuple[int, str], float] = {}
    for path in paths:
        files, values = files_at_or_under(path)
        rows = db.execute(
            f"""
            SELECT m.content_id, m.kind, coalesce(m.local_s, -1e99) FROM moment m WHERE m.file_id IN ({files})
            AND NOT EXISTS (
                SELECT 1 FROM embedding WHERE content_id = m.content_id AND start_s = m.start_s
                AND model_id = (SELECT id FROM model WHERE name = ?)
            ) AND (SELECT problem FROM content WHERE id = m.content_id) IS NULL
            """,
            (*values, siglip.MODEL_ID),
        )
        newest.update({row[:2]: row[2] for row in rows})
    order = sorted(newest, key=newest.__getitem__, reverse=True)
    return Waiting(*([each for each, kind in order if kind == wanted] for wanted in ("photo", "video")))


class Pictures:
    """Decodes in the workers, runs the model in threads, and commits as it goes."""

    def __init__(self, catalog: Catalog, workers: Workers, embedder: Embedder, progress: Progress) -> None:
        self.embedded = 0
        self.failed: list[Skipped] = []
        """Files that will be tried again, because the fault may not be theirs. The catalog keeps the others."""
        self._catalog, self._workers, self._embedder, self._progress = catalog, workers, embedder, progress

    def look_at(self, photos: Sequence[int]) -> None:
        """Stores thumbnails and vectors."""
        jobs = (LookJob(each, copies_of(self._catalog.db, each)) for each in photos)
        results = self._workers.run(look, jobs, ahead=AHEAD)
        inputs = (((job, result), result.pixels if isinstance(result, Look) else None) for job, result in results)

        def seen() -> Iterator[tuple[tuple[LookJob, Look | Failure | None], Vector | None]]:
            for done, each in enumerate(self._embedder.embedded(inputs), 1):
                yield each
                self._progress(Step(_LOOKING, done, len(photos)))

        for batch in in_batches(seen()):
            with self._catalog.transaction() as db:
                for (job, result), _ in batch:
                    if isinstance(result, Look):
                        db.execute("REPLACE INTO thumbnail VALUES (?, 0, ?)", (job.content_id, result.thumbnail))
                    elif result:
                        self._fail(db, job, result)
                if vectors := {job.content_id: vector for (job, _), vector in batch if vector is not None}:
                    self._catalog.vectors.put(list(vectors), np.concatenate(list(vectors.values())))
            self.embedded += len(vectors)
            save_columns_if_behind(self._catalog)

    def watch(self, videos: Sequence[int]) -> None:
        """Stores each video's shots. One that was interrupted is decoded again, but its stored shots are kept."""
        if not videos:
            return
        done, refresh_if_due = 0, now_and_then(self._catalog, self._progress)
        for batch in in_batches(self._embedder.embedded(self._inputs(self._watched(videos)))):
            with self._catalog.transaction() as db:
                for (job, result), vector in batch:
                    if isinstance(result, Failure):
                        self._fail(db, job, result)
                    # A worker that crashed sends its shots again.
                    elif result and vector is not None and not is_embedded(db, job.content_id, result.shot):
                        put_shot(db, job.content_id, result.shot)
                        self._catalog.vectors.put([job.content_id], vector, result.shot.start_s)
                        self.embedded += 1
                    done += isinstance(result, Failure) or bool(result and result.shot.is_last)
            refresh_if_due()
            self._progress(Step(_WATCHING, done, len(videos)))
        refresh(self._catalog)

    def _watched(self, videos: Sequence[int]) -> Iterator[tuple[WatchJob, Watched | Failure | None]]:
        self._progress(Step(_WATCHING, 0, len(videos)))
        threads = min(-(-self._workers.count // len(videos)), _MOST_DECODING_THREADS)
        jobs = (WatchJob(each, copies_of(self._catalog.db, each), threads) for each in videos)
        return self._workers.stream(watch, jobs)

    def _inputs(
        self, results: Iterable[tuple[WatchJob, Watched | Failure | None]]
    ) -> Iterator[tuple[tuple[WatchJob, Watched | Failure | None], bytes | None]]:
        for job, result in results:
            if isinstance(result, Watched) and not is_embedded(self._catalog.db, job.content_id, result.shot):
                yield (job, result), result.pixels
            else:
                yield (job, result), None

    def _fail(self, db: sqlite3.Connection, job: LookJob | WatchJob, failure: Failure) -> None:
        if failure.lasting:
            db.execute("UPDATE content SET problem = ? WHERE id = ?", (storable(failure.reason), job.content_id))
        else:
            self.failed.append(Skipped(Path(job.copies[0][0]), failure.reason))
