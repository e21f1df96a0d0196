"""Keeps what people taught the parser: judgments, training runs, and the habits derived from them."""

import json
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from hereabouts.core.context import Context
from hereabouts.store.catalog import Catalog

_COLUMNS = "key, question, now, lat, lon, heading_deg, place, place_id, hit, is_right"


@dataclass(frozen=True, slots=True)
class Judgment:
    """That a place or a hit was a right or a wrong answer to a question."""

    question: str
    context: Context
    right: bool
    place: str | None = None
    place_id: str | None = None
    hit: str | None = None
    key: str = field(default_factory=lambda: uuid.uuid4().hex)


def put_judgment(catalog: Catalog, judgment: Judgment) -> None:
    """Records a judgment. It replaces the same person's verdict on the same answer to the same question."""
    context = judgment.context
    lat, lon = context.at or (None, None)
    asked = (
        context.user,
        _storable(judgment.question),
        lat,
        lon,
        context.heading_deg,
        judgment.place,
        judgment.place_id,
        judgment.hit,
    )
    columns = "user, question, lat, lon, heading_deg, place, place_id, hit"
    with catalog.transaction() as db:
        db.execute(f"DELETE FROM made_judgments WHERE ({columns}) IS (?, ?, ?, ?, ?, ?, ?, ?)", asked)
        db.execute(
            f"INSERT INTO made_judgments ({columns}, key, made_at, now, is_right) VALUES ({', '.join('?' * 12)})",
            (*asked, judgment.key, _timestamp(), context.now.isoformat(), judgment.right),
        )
        db.execute("UPDATE habits SET judgments = -1 WHERE user = ?", (context.user,))


def judgments_of(catalog: Catalog, user: str) -> list[Judgment]:
    """A person's judgments, oldest first."""
    rows = catalog.db.execute(f"SELECT {_COLUMNS} FROM made_judgments WHERE user = ? ORDER BY made_at, key", (user,))
    return [
        Judgment(
            question,
            Context(datetime.fromisoformat(now), None if lat is None else (lat, lon), heading_deg, user),
            bool(right),
            place,
            place_id,
            hit,
            key,
        )
        for key, question, now, lat, lon, heading_deg, place, place_id, hit, right in rows
    ]


def rejected_hits(catalog: Catalog, question: str, context: Context) -> list[str]:
    """The hits that the asker judged wrong for this question, asked from this spot."""
    rows = catalog.db.execute(
        "SELECT hit FROM made_judgments WHERE user = ? AND question = ? AND (lat, lon, heading_deg) IS (?, ?, ?) "
        "AND hit IS NOT NULL AND NOT is_right",
        (context.user, _storable(question), *(context.at or (None, None)), context.heading_deg),
    )
    return [hit for (hit,) in rows]


def count_judgments(catalog: Catalog, user: str) -> int:
    """How many judgments a person has made."""
    return int(catalog.db.execute("SELECT count(*) FROM made_judgments WHERE user = ?", (user,)).fetchone()[0])


def drop_judgments(catalog: Catalog, user: str) -> None:
    """Forgets a person's judgments and all that was learned from them."""
    with catalog.transaction() as db:
        db.execute("DELETE FROM made_judgments WHERE user = ?", (user,))
        db.execute("DELETE FROM habits WHERE user = ?", (user,))


def current_habits(catalog: Catalog, user: str, basis: str, judgments: int) -> str | None:
    """A person's weights as JSON, unless they were worked out on another basis or from other judgments."""
    query = "SELECT weights FROM habits WHERE (user, basis, judgments) = (?, ?, ?)"
    row = catalog.db.execute(query, (user, basis, judgments)).fetchone()
    return row[0] if row else None


def kept_beams(catalog: Catalog, user: str, basis: str) -> dict[str, Any]:
    """What each judgment was found to say, by its key, if that was on this basis."""
    row = catalog.db.execute("SELECT beams FROM habits WHERE (user, basis) = (?, ?)", (user, basis)).fetchone()
    return json.loads(row[0]) if row else {}


def put_habits(catalog: Catalog, user: str, basis: str, weights: str, beams: Mapping[str, object]) -> None:
    """Keeps a person's weights, so that the next question need not work them out."""
    with catalog.transaction() as db:
        db.execute("REPLACE INTO habits VALUES (?, ?, ?, ?, ?)", (user, basis, len(beams), weights, json.dumps(beams)))


def training_keys(catalog: Catalog) -> tuple[str, ...]:
    """The runs of `train` that are in force."""
    return tuple(key for (key,) in catalog.db.execute("SELECT key FROM made_training ORDER BY made_at, key"))


def training_weights(catalog: Catalog, key: str) -> dict[str, float]:
    """What one run of `train` added."""
    weights: dict[str, float] = json.loads(
        catalog.db.execute("SELECT weights FROM made_training WHERE key = ?", (key,)).fetchone()[0]
    )
    return weights


def put_training(catalog: Catalog, weights: Mapping[str, float], pairs: int) -> None:
    """Keeps a run of `train`."""
    with catalog.transaction() as db:
        db.execute(
            "INSERT INTO made_training VALUES (?, ?, ?, ?)",
            (uuid.uuid4().hex, _timestamp(), pairs, json.dumps(weights)),
        )


def drop_training(catalog: Catalog) -> int:
    """Goes back to the shipped weights, and says how many runs that undid."""
    with catalog.transaction() as db:
        return db.execute("DELETE FROM made_training").rowcount


def _storable(question: str) -> str:
    return question.strip().encode(errors="replace").decode()


def _timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")
