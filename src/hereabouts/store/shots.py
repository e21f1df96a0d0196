"""A video's shots in the catalog."""

import sqlite3
from dataclasses import dataclass

from hereabouts.core.motion import CAMERA_MOVES, Boundary, CameraMove
from hereabouts.core.reports import Shot
from hereabouts.models.siglip import MODEL_ID
from hereabouts.store.ids import Stretch


@dataclass(frozen=True, slots=True)
class NewShot:
    """A shot, ready to be stored."""

    start_s: float
    end_s: float
    is_last: bool
    boundary: Boundary
    camera: CameraMove | None
    motion: bytes
    """The descriptor of `core.motion`, as little-endian float32."""
    thumbnail: bytes
    icon: bytes


def put_shot(db: sqlite3.Connection, content_id: int, shot: NewShot) -> None:
    """Stores a video's next shot, unless it is there. If another was there, that and all after it give way."""
    place = (content_id, shot.start_s)
    same = "SELECT 1 FROM shot WHERE content_id = ? AND start_s = ? AND end_s = ? AND is_last = ?"
    if db.execute(same, (*place, shot.end_s, shot.is_last)).fetchone():
        return
    for table in ("shot", "thumbnail", "embedding"):
        db.execute(f"DELETE FROM {table} WHERE content_id = ? AND start_s >= ?", place)
    camera = CAMERA_MOVES.index(shot.camera) if shot.camera else -1
    db.execute(
        "INSERT INTO shot VALUES (?, ?, ?, ?, ?, ?, ?)",
        (*place, shot.end_s, shot.is_last, shot.boundary, camera, shot.motion),
    )
    db.execute("INSERT INTO thumbnail VALUES (?, ?, ?)", (*place, shot.thumbnail))
    db.execute("INSERT INTO motion_icon VALUES (?, ?, ?)", (*place, shot.icon))


def is_embedded(db: sqlite3.Connection, content_id: int, shot: NewShot) -> bool:
    """Whether the current model's vector of this very shot is stored."""
    query = """
        SELECT 1 FROM shot JOIN embedding USING (content_id, start_s) JOIN model ON model.id = model_id
        WHERE content_id = ? AND start_s = ? AND end_s = ? AND is_last = ? AND model.name = ?
    """
    return db.execute(query, (content_id, shot.start_s, shot.end_s, shot.is_last, MODEL_ID)).fetchone() is not None


def stretches_of(db: sqlite3.Connection, content_id: int, duration_s: float | None) -> list[Stretch]:
    """A video's moments: its shots so far, and what is left after them."""
    rows = db.execute(
        "SELECT start_s, end_s, is_last FROM shot WHERE content_id = ? ORDER BY start_s", (content_id,)
    ).fetchall()
    _, seen_s, finished = rows[-1] if rows else (0.0, 0.0, False)
    rest = [] if finished else [(seen_s, duration_s if duration_s and duration_s > seen_s else None)]
    return [row[:2] for row in rows] + rest


def shots_of(db: sqlite3.Connection, file_id: int) -> list[Shot]:
    """A video's moments as people are shown them, without their speech."""
    rows = db.execute(
        """
        SELECT start_s, m.end_s, coalesce(boundary, iif(start_s, 'split', 'start')), coalesce(camera, -1)
        FROM moment m LEFT JOIN shot USING (content_id, start_s) WHERE file_id = ? ORDER BY start_s
        """,
        (file_id,),
    )
    return [
        Shot(start_s, end_s, boundary, CAMERA_MOVES[camera] if camera >= 0 else None, None)
        for start_s, end_s, boundary, camera in rows
    ]
