"""Embeddings: kept in the catalog, and mirrored in a flat file that is scanned where it lies.

Each vector is checked against the catalog's checksum whenever it is read. One that is missing or damaged is fetched
from the catalog and written back, so the file needs no lock, no log and no flush.
"""

import json
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hereabouts.models.siglip import DIM, MODEL_ID
from hereabouts.store.database import Database
from hereabouts.store.quantiser import Codes, Floats, Quantiser, Scan, checksums

Slots = NDArray[np.int32]

CALIBRATION = Path(__file__).with_name("calibration.npy")

_BLOCK = 512  # Vectors gathered at a time: few enough to stay in the processor's cache.
_REPAIR_BLOCK = 16_384
_DENSE = 0.4  # From this share of a stretch of the file on, scanning all of it is quicker than gathering.


class VectorFile:
    """The vectors of the current model. A slot is an embedding's id, and its place in the file; 0 is none."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.path = database.path.with_name("vectors.bin")
        self._mapped: tuple[tuple[int, int], Codes] | None = None

    def put(self, content_ids: Sequence[int], vectors: Floats, start_s: float = 0.0) -> None:
        """Stores unit vectors (n, DIM) for contents that have none at that time."""
        with self._database.transaction() as db:
            quantiser = self.quantiser()
            db.execute(
                "INSERT OR IGNORE INTO model (name, centre, spread) VALUES (?, ?, ?)",
                (MODEL_ID, quantiser.centre.tobytes(), quantiser.spread.tobytes()),
            )
            codes, steps = quantiser.encode(vectors)
            slots = [
                db.execute(
                    "INSERT INTO embedding (content_id, start_s, model_id, step, checksum, codes) "
                    "SELECT ?, ?, id, ?, ?, ? FROM model WHERE name = ?",
                    (content_id, start_s, step, checksum, row.tobytes(), MODEL_ID),
                ).lastrowid
                for content_id, step, checksum, row in zip(
                    content_ids, steps.tolist(), checksums(codes).tolist(), codes, strict=True
                )
            ]
            self._write(np.array(slots, np.int32), codes)

    def similarities(self, query: Floats, slots: Slots, steps: Floats, expected: NDArray[np.int32]) -> Floats:
        """Cosines (n,) of the query (DIM,) with the vectors in `slots`; -1 for slot 0."""
        scan, file = Scan(self.quantiser(), query), self._map()
        inside = np.minimum(slots, len(file) - 1)
        first, last = int(inside.min(initial=len(file))), int(inside.max(initial=0))
        if len(slots) > max(_BLOCK, _DENSE * (last - first)):
            products = scan.products(file[first : last + 1]).take(inside - first, axis=0)
        else:
            products = np.empty((len(slots), 3), np.int32)
            for start in range(0, len(slots), _BLOCK):
                products[start : start + _BLOCK] = scan.products(file.take(inside[start : start + _BLOCK], axis=0))
        for wrong in _blocks(_wrong(slots, inside, products[:, 2], expected)):
            products[wrong] = scan.products(self._repair(slots[wrong]))
        cosines = scan.cosines(products, steps)
        cosines[slots == 0] = -1
        return cosines

    def get(self, slots: Slots, steps: Floats, expected: NDArray[np.int32]) -> Floats:
        """The vectors (n, DIM) in `slots`; zeros for slot 0."""
        vectors = self.quantiser().decode(self._verified(slots, expected)[0], steps)
        vectors[slots == 0] = 0
        return vectors

    def verify(self) -> int:
        """Mends every damaged vector in the file, and says how many there were."""
        rows = self._database.db.execute("SELECT id, checksum FROM embedding ORDER BY id")
        table = np.fromiter(rows, np.dtype((np.int32, 2)))
        return sum(self._verified(*table[block].T)[1] for block in _blocks(np.arange(len(table))))

    def drop_damaged(self) -> int:
        """Deletes the embeddings that are damaged in the catalog itself, and says how many there were."""
        db, damaged = self._database.db, []
        rows = db.execute("SELECT id, checksum, codes FROM embedding")
        while block := rows.fetchmany(_REPAIR_BLOCK):
            found = checksums(_codes(row[2] for row in block))
            damaged += [row[:1] for row, checksum in zip(block, found.tolist(), strict=True) if checksum != row[1]]
        db.executemany("DELETE FROM embedding WHERE id = ?", damaged)
        return len(damaged)

    def wipe_unused(self) -> None:
        """Overwrites whatever the file holds that the catalog does not."""
        file = self._map()
        used = np.fromiter((row[0] for row in self._database.db.execute("SELECT id FROM embedding")), np.int32)
        for block in _blocks(np.setdiff1d(np.arange(len(file), dtype=np.int32), used, assume_unique=True)):
            self.wipe(block[file[block].any(axis=1)])

    def wipe(self, slots: Slots) -> None:
        """Overwrites vectors that are gone from the catalog."""
        for block in _blocks(slots[slots < len(self._map())]):
            self._write(block, np.zeros((len(block), DIM), np.int8))

    def unmap(self) -> None:
        """Lets go of the file until it is next needed."""
        self._mapped = None

    def _verified(self, slots: Slots, expected: NDArray[np.int32]) -> tuple[Codes, int]:
        file = self._map()
        inside = np.minimum(slots, len(file) - 1)
        codes = file.take(inside, axis=0)
        wrong = _wrong(slots, inside, checksums(codes), expected)
        for block in _blocks(wrong):
            codes[block] = self._repair(slots[block])
        return codes, len(wrong)

    def _repair(self, slots: Slots) -> Codes:
        rows = self._database.db.execute(
            "SELECT e.codes FROM json_each(?) s LEFT JOIN embedding e ON e.id = s.value ORDER BY s.key",
            (json.dumps(slots.tolist()),),
        )
        codes = _codes(row[0] for row in rows)
        with suppress(OSError):
            self._write(slots, codes)
        return codes

    def _write(self, slots: Slots, codes: Codes) -> None:
        if not len(slots):
            return
        self.path.touch()
        # Plain writes, since a full disk would kill a process that wrote through the mapping.
        with self.path.open("r+b") as file:
            runs = np.flatnonzero(np.diff(slots) != 1) + 1
            for first, run in zip(slots[[0, *runs]].tolist(), np.split(codes, runs), strict=True):
                file.seek(first * DIM)
                file.write(run.data)

    def _map(self) -> Codes:
        """The file as (slots, DIM), with at least one row. It is mapped again when it has grown or been replaced."""
        try:
            stat = os.stat(self.path)
            mapped, state = self._mapped, (stat.st_ino, stat.st_size)
            if mapped is None or mapped[0] != state:
                shape = (max(stat.st_size // DIM, 1), DIM)
                mapped = self._mapped = (state, np.asarray(np.memmap(self.path, np.int8, "r", shape=shape)))
        except (OSError, ValueError):
            return np.zeros((1, DIM), np.int8)
        return mapped[1]

    def quantiser(self) -> Quantiser:
        """The library keeps the calibration it began with, so a later one cannot change what its codes mean."""
        row = self._database.db.execute("SELECT centre, spread FROM model WHERE name = ?", (MODEL_ID,)).fetchone()
        return Quantiser(*(np.frombuffer(blob, "<f4") for blob in row)) if row else Quantiser(*np.load(CALIBRATION))


def _codes(blobs: Iterable[bytes | None]) -> Codes:
    whole = (blob if blob and len(blob) == DIM else bytes(DIM) for blob in blobs)
    return np.frombuffer(b"".join(whole), np.int8).reshape(-1, DIM)


def _wrong(slots: Slots, inside: Slots, found: NDArray[np.int32], expected: NDArray[np.int32]) -> NDArray[np.intp]:
    return np.flatnonzero(((found != expected) | (inside != slots)) & (slots != 0))


def _blocks(indexes: NDArray[Any]) -> list[NDArray[Any]]:
    return [indexes[start : start + _REPAIR_BLOCK] for start in range(0, len(indexes), _REPAIR_BLOCK)]
