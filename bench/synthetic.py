"""Fills a catalog with moments that have no files behind them, for benchmarks, training and tests."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hereabouts.core.context import LOCAL_USER
from hereabouts.core.facts import Facts
from hereabouts.indexing.refresh import whereabouts
from hereabouts.store.catalog import Catalog
from hereabouts.store.columns import save_columns
from hereabouts.store.ids import key_of, public_id
from hereabouts.store.moments import NewMoment, put_moments


def fill(
    catalog: Catalog,
    facts: Iterable[Facts],
    vectors: NDArray[np.float32] | None = None,
    *,
    names: Iterable[str] | None = None,
    folder: str = "/synthetic",
    owner: str = LOCAL_USER,
    private: bool = False,
) -> list[str]:
    """Adds a moment for each of `facts`, with unit `vectors` (n, DIM) if given, and returns their public ids.

    `names` are paths inside `folder`. The moments are offline, since their files do not exist.
    """
    root, ids, contents, given = Path(folder).absolute(), [], [], iter(names or ())
    with catalog.transaction() as db:
        db.execute(
            "INSERT OR IGNORE INTO folder (path, owner, private) VALUES (?, ?, ?)", (os.fsencode(root), owner, private)
        )
        folder_id = db.execute("SELECT id FROM folder WHERE path = ?", (os.fsencode(root),)).fetchone()[0]
        first = db.execute("SELECT coalesce(max(id), 0) + 1 FROM file").fetchone()[0]
        for number, each in enumerate(facts, first):
            path = root / next(given, f"{number:07}.{'mp4' if each.kind == 'video' else 'jpg'}")
            directory, digest = os.fsencode(path.parent), hashlib.sha256(os.fsencode(path)).digest()
            db.execute("INSERT OR IGNORE INTO directory (path) VALUES (?)", (directory,))
            content_id = db.execute("INSERT INTO content (hash) VALUES (?) RETURNING id", (digest,)).fetchone()[0]
            db.execute(
                "INSERT INTO file (id, directory_id, name, folder_id, kind, stamp, content_id, state) "
                "SELECT ?, id, ?, ?, ?, '', ?, 'settled' FROM directory WHERE path = ?",
                (number, os.fsencode(path.name), folder_id, each.kind, content_id, directory),
            )
            key, trail = key_of(db, digest), path.relative_to(root.parent).parts[:-1]
            stretch = (0.0, each.duration_s)
            moment = NewMoment(number, content_id, folder_id, stretch, each, whereabouts(each), [path.name], trail)
            put_moments(db, key, [moment])
            ids.append(public_id(key, stretch))
            contents.append(content_id)
        if vectors is not None:
            catalog.vectors.put(contents, vectors)
    save_columns(catalog)
    return ids
