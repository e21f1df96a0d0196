"""What search keeps between questions: the encoders, and results that are dear to compute."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from threading import Lock
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from hereabouts.core.context import Context
from hereabouts.core.progress import Progress, silent
from hereabouts.geo.gazetteer import gazetteer
from hereabouts.models import siglip
from hereabouts.search.atlas import Atlas
from hereabouts.search.fusion import FUSION
from hereabouts.search.likeness import Likeness
from hereabouts.search.scope import Scope
from hereabouts.search.sightings import Sightings
from hereabouts.search.timeline import Timeline
from hereabouts.store.catalog import Catalog
from hereabouts.store.maps import Maps
from hereabouts.store.snapshot import Snapshot

Encoder = TypeVar("Encoder")
Kept = TypeVar("Kept", Timeline, Likeness)

REMEMBERED_TEXTS = 1024
"""Each costs 3 kB and saves a run of the text model."""


class TextModel(Protocol):
    """What search needs of `siglip.TextEncoder`. Training stages its own, along with the pictures' vectors."""

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Texts to unit vectors (n, DIM)."""

    def is_cut(self, text: str) -> bool:
        """Whether only the start of a text is read."""


class Searcher:
    """Lives as long as the library, and may serve several threads. Each encoder is loaded on first use."""

    def __init__(self, catalog: Catalog, progress: Progress = silent, text_encoder: TextModel | None = None) -> None:
        self._catalog, self._progress = catalog, progress
        self._loading = Lock()
        self._text_encoder = text_encoder
        self._picture_encoder: siglip.PictureEncoder | None = None
        self._sightings: dict[str, Sightings] = {}
        self._kept: dict[tuple[type, str], Timeline | Likeness] = {}
        self.fusion = FUSION
        self.text_vector = lru_cache(REMEMBERED_TEXTS)(self._encode_text)

    def open(self, context: Context) -> Scope:
        """The world as one asker sees it now."""
        snapshot, maps = self._catalog.snapshot(context.user), Maps(self._catalog, context.user)
        sightings = self._sightings.get(context.user)
        if sightings is None or not sightings.holds_for(snapshot, maps):
            sightings = self._sightings[context.user] = Sightings(snapshot, maps)
        return Scope(self, Atlas(snapshot, maps, gazetteer(self._progress), context), sightings)

    def kept(self, kind: type[Kept], snapshot: Snapshot) -> Kept:
        """What has been worked out about a snapshot. It is kept until its user sees a change."""
        kept = self._kept.get((kind, snapshot.user))
        if not isinstance(kept, kind) or kept.snapshot is not snapshot:
            kept = self._kept[kind, snapshot.user] = kind(snapshot)
        return kept

    @property
    def text_encoder(self) -> TextModel:
        """The text tower."""
        with self._loading:
            self._text_encoder = self._text_encoder or self._load(siglip.TextEncoder)
            return self._text_encoder

    @property
    def picture_encoder(self) -> siglip.PictureEncoder:
        """The picture tower, for examples from outside the library."""
        with self._loading:
            self._picture_encoder = self._picture_encoder or self._load(siglip.PictureEncoder)
            return self._picture_encoder

    def _encode_text(self, text: str) -> NDArray[np.float32]:
        return np.asarray(self.text_encoder.encode([text])[0])

    def _load(self, make: Callable[[], Encoder]) -> Encoder:
        siglip.ensure_model(self._progress)
        return make()
