"""The picture model as indexing runs it: in threads, one a core, and loaded only if it is needed."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from hereabouts.core.errors import HereaboutsError
from hereabouts.core.progress import Progress
from hereabouts.models import siglip

Vector = NDArray[np.float32]
Item = TypeVar("Item")

AHEAD = 3  # Pictures queued for each decoder and each core of the model, so that neither waits for the other.


class Embedder:
    def __init__(self, cores: int, progress: Progress) -> None:
        self._cores, self._progress = cores, progress
        self._threads = ThreadPoolExecutor(cores)
        self._encoder: Future[siglip.PictureEncoder] | None = None

    def warm_up(self) -> None:
        """Starts loading the model in the background, unless it would have to be downloaded."""
        if self._encoder is None and siglip.is_ready():
            self._encoder = self._threads.submit(siglip.PictureEncoder)

    def embedded(self, items: Iterable[tuple[Item, bytes | None]]) -> Iterator[tuple[Item, Vector | None]]:
        """The items in order. One that comes with the model's inputs gets the unit mean (1, DIM) of their vectors."""
        running: deque[tuple[Item, Future[Vector] | None]] = deque()

        def all_but(most: int) -> Iterator[tuple[Item, Vector | None]]:
            while running and (len(running) > most or running[0][1] is None or running[0][1].done()):
                item, vector = running.popleft()
                yield item, vector.result() if vector else None

        for item, pixels in items:
            if pixels and self._encoder is None:
                self._get_model()
            running.append((item, self._threads.submit(self._encode, pixels) if pixels else None))
            yield from all_but(AHEAD * self._cores)
        yield from all_but(0)

    def close(self) -> None:
        """Lets go of the model."""
        self._threads.shutdown(cancel_futures=True)

    def _get_model(self) -> None:
        try:
            siglip.ensure_model(self._progress)
        except HereaboutsError as error:
            raise HereaboutsError(
                f"{error}\nTimes, places and words were saved, and can be asked about already. "
                "Once the model is there, add again to find pictures by what they show."
            ) from error
        self._encoder = self._threads.submit(siglip.PictureEncoder)

    def _encode(self, pixels: bytes) -> Vector:
        assert self._encoder
        pictures = np.frombuffer(pixels, np.uint8).reshape(-1, siglip.PICTURE_SIZE, siglip.PICTURE_SIZE, 3)
        total: Vector = self._encoder.result().encode(pictures).sum(axis=0, keepdims=True)
        return total / np.linalg.norm(total)
