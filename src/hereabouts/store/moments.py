"""A moment's settled facts, written to the catalog and read back."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from hereabouts.core.facts import Facts
from hereabouts.store.ids import Stretch, key_at
from hereabouts.store.words import Field, has_words, index_words

_PLAIN = ("kind", "span_s", "utc_offset_s", "lat", "lon", "accuracy_m", "heading_deg", "fov_deg")
_DETAILS = ("width", "height", "duration_s", "camera", "caption", "keywords", "people", "sources")
_WRITTEN = ("key", "content_id", "folder_id", "region", "country", "end_s", "local_s", "details", *_PLAIN)

FACT_COLUMNS = ", ".join(f"m.{name}" for name in ("local_s", "details", *_PLAIN))
"""What `facts_from` needs of the table `moment m`."""


@dataclass(frozen=True, slots=True)
class NewMoment:
    """A photo or a stretch of a video, ready to be stored."""

    file_id: int
    content_id: int
    folder_id: int
    stretch: Stretch
    facts: Facts
    whereabouts: tuple[int, int]
    """Its region and country in the gazetteer."""
    file_names: Sequence[str]
    folder_names: Sequence[str]


def put_moments(db: sqlite3.Connection, key: int, moments: Sequence[NewMoment]) -> None:
    """Makes these the moments of their file, whose content has the key. One that is up to date is not touched."""
    starts = {moment.stretch[0] for moment in moments}
    stored = db.execute("SELECT id, start_s FROM moment WHERE file_id = ?", (moments[0].file_id,)).fetchall()
    db.executemany("DELETE FROM moment WHERE id = ?", [row[:1] for row in stored if row[1] not in starts])
    for moment in moments:
        _put_moment(db, key_at(key, moment.stretch[0]), moment)


def _put_moment(db: sqlite3.Connection, key: int, moment: NewMoment) -> None:
    facts, (start_s, end_s) = moment.facts, moment.stretch
    details = json.dumps(
        {name: getattr(facts, name) for name in _DETAILS if getattr(facts, name)}, separators=(",", ":")
    )
    values = (
        *(key, moment.content_id, moment.folder_id, *moment.whereabouts, end_s, facts.local_s),
        *(details, *(getattr(facts, name) for name in _PLAIN)),
    )
    texts: dict[Field, Sequence[str]] = {
        "person": facts.people,
        "tags": (facts.caption, *facts.keywords),
        "folder": moment.folder_names,
        "file": moment.file_names,
    }
    columns, marks = ", ".join(_WRITTEN), ", ".join("?" * len(_WRITTEN))
    place = (moment.file_id, start_s)
    row = db.execute(f"SELECT id, {columns} FROM moment WHERE file_id = ? AND start_s = ?", place).fetchone()
    if row is None:
        insert = f"INSERT INTO moment ({columns}, file_id, start_s) VALUES ({marks}, ?, ?)"
        moment_id = db.execute(insert, (*values, *place)).lastrowid
        assert moment_id
        index_words(db, moment_id, moment.folder_id, texts)
    elif row[1:] != values or not has_words(db, row[0], moment.folder_id, texts):
        db.execute(f"UPDATE moment SET ({columns}) = ({marks}) WHERE id = ?", (*values, row[0]))
        index_words(db, row[0], moment.folder_id, texts)


def facts_from(row: Sequence[object]) -> Facts:
    """The facts in a row of `FACT_COLUMNS`."""
    local_s, details, *plain = row
    fields = json.loads(str(details)) | dict(zip(_PLAIN, plain, strict=True))
    for name in ("keywords", "people"):
        fields[name] = tuple(fields.get(name, ()))
    return Facts(taken=wall_clock(local_s) if isinstance(local_s, float) else None, **fields)


def wall_clock(local_s: float) -> datetime:
    """The clock reading that `Facts.local_s` stands for."""
    return datetime(1970, 1, 1) + timedelta(seconds=float(local_s))
