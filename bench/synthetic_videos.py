"""Fills a catalog with videos in shots that have no files behind them, for benchmarks and tests."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench.synthetic import fill
from hereabouts.core.facts import Facts
from hereabouts.core.motion import MOTION_SHAPE, CameraMove
from hereabouts.core.speech import Line
from hereabouts.store.catalog import Catalog
from hereabouts.store.columns import save_columns
from hereabouts.store.moments import NewMoment, put_moments
from hereabouts.store.shots import NewShot, put_shot
from hereabouts.store.speech import add_lines


@dataclass(frozen=True)
class StagedShot:
    vector: NDArray[np.float32] | None = None
    length_s: float = 4.0
    camera: CameraMove | None = "static"
    motion: NDArray[np.float32] = field(default_factory=lambda: np.zeros(MOTION_SHAPE, np.float32))
    says: str = ""


def fill_videos(catalog: Catalog, videos: dict[str, Sequence[StagedShot]], facts: Facts | None = None, **where) -> None:
    """Adds a video for each name. `where` is passed to `fill`."""
    facts = facts or Facts("video")
    fill(catalog, [facts] * len(videos), names=[f"{name}.mp4" for name in videos], **where)
    with catalog.transaction() as db:
        query = "SELECT key, file_id, content_id, folder_id FROM moment ORDER BY file_id DESC LIMIT ?"
        files = db.execute(query, (len(videos),)).fetchall()[::-1]
        at_start: dict[float, dict[int, NDArray[np.float32]]] = {}
        for (name, shots), (key, file_id, content_id, folder_id) in zip(videos.items(), files, strict=True):
            moments, start_s = [], 0.0
            for number, shot in enumerate(shots, 1):
                stretch = (start_s, start_s + shot.length_s)
                motion = shot.motion.astype("<f4").tobytes()
                put_shot(db, content_id, NewShot(*stretch, number == len(shots), "cut", shot.camera, motion, b"", b""))
                moments.append(NewMoment(file_id, content_id, folder_id, stretch, facts, (0, 0), [Path(name).name], ()))
                if shot.says:
                    add_lines(db, content_id, [Line(start_s + 1, stretch[1], shot.says)])
                if shot.vector is not None:
                    at_start.setdefault(start_s, {})[content_id] = shot.vector
                start_s = stretch[1]
            put_moments(db, key, moments)
        for start_s, vectors in at_start.items():
            catalog.vectors.put(list(vectors), np.array(list(vectors.values())), start_s)
    save_columns(catalog)
