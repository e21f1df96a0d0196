"""What is said in videos: timed lines, and the shots in which some words are said."""

import math
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hereabouts.core.speech import Line
from hereabouts.models import whisper
from hereabouts.store.passes import DeepPass
from hereabouts.store.snapshot import VISIBLE_FOLDERS, Rows, Snapshot
from hereabouts.store.words import split_words, storable

SPEECH = DeepPass(
    "speech", whisper.VERSION, "f.kind = 'video' AND NOT EXISTS (SELECT 1 FROM line WHERE file_id = f.id)"
)

MAX_WORDS = 24  # Of a question that are looked for. Each costs a look-up.
_MARGIN_S = 0.25  # A line must reach this far into a shot. Less counts the next shot for a last syllable.
_LONGEST_S = 60  # A line counts for the shots of this long at most, however long a subtitle stays up.
_PAUSE_S = 2.0  # The longest gap that a phrase may have where it runs from one line into the next.

_END = "\ue000"  # Indexed after a line's last word. No question has it.
_SMALL_WORDS = frozenset(
    split_words(
        "a an the and or but if so as of to in on at by for from with about into is are was were be been am do does "
        "did has have had it this that there i you he she we they me him her us them my your his its our their "
        "s t d m ll re ve"
    )
)
# Whisper writes "six" or "6" as it pleases, and so do people.
_COUNTING = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMERALS = {word: str(n) for n, word in enumerate(f"{_COUNTING} seventeen eighteen nineteen".split())}
_NUMERALS |= {word: f"{n}0" for n, word in enumerate(_TENS.split(), 2)}

# The part of the line `l` that decides its shots.
_FROM_S = f"min(l.start_s + {_MARGIN_S}, (l.start_s + l.end_s) / 2)"
_TO_S = f"min(max(l.end_s - {_MARGIN_S}, (l.start_s + l.end_s) / 2), l.start_s + {_LONGEST_S})"
_VISIBLE = f"""
    EXISTS (SELECT 1 FROM file f WHERE f.content_id = l.content_id AND f.id = coalesce(l.file_id, f.id)
    AND +f.folder_id IN ({VISIBLE_FOLDERS}))
"""


@dataclass(frozen=True, slots=True)
class Hits:
    """The shots in which any of some words is said. Each field has one value for each row."""

    rows: Rows
    """In ascending order."""
    scores: NDArray[np.float32]
    """The share of the words that are said, with rare words counting for more. 1 for all of them."""
    exact: NDArray[np.bool_]
    """They are said one after another."""
    at_s: NDArray[np.float64]
    """Where in the video the best line starts."""
    snippets: tuple[str, ...]
    """That line."""


class _Found(NamedTuple):
    row: int
    track: tuple[int, int | None, int]
    start_s: float
    end_s: float
    text: str


def add_lines(db: sqlite3.Connection, content_id: int, lines: Iterable[Line], *, file_id: int | None = None) -> None:
    """Stores lines of the video itself or, with `file_id`, of the subtitle files beside one copy of it."""
    for line in lines:
        values = (content_id, file_id, line.track, line.language, line.start_s, line.end_s, storable(line.text))
        line_id = db.execute("INSERT INTO line VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", values).lastrowid
        words = " ".join([*_words(line.text), _END])
        db.execute("INSERT INTO line_words (rowid, words) VALUES (?, ?)", (line_id, words))


def remove_lines(db: sqlite3.Connection, content_id: int) -> None:
    """Removes the lines of the video itself."""
    db.execute("DELETE FROM line WHERE content_id = ? AND file_id IS NULL", (content_id,))


def subtitles_of(db: sqlite3.Connection, file_id: int) -> list[Line]:
    """What the subtitle files beside a video said when they were last read."""
    query = "SELECT start_s, end_s, text, track, language FROM line WHERE file_id = ? ORDER BY id"
    return [Line(*row) for row in db.execute(query, (file_id,))]


def replace_subtitles(db: sqlite3.Connection, file_id: int, content_id: int | None, lines: Iterable[Line]) -> None:
    """Stores what the subtitle files beside a video say now."""
    db.execute("DELETE FROM line WHERE file_id = ?", (file_id,))
    if content_id is not None:
        add_lines(db, content_id, lines, file_id=file_id)


def rows_with_speech(snapshot: Snapshot, text: str) -> Hits:
    """The shots in which words of the text are said, in any inflection and in any track.

    Rarity is counted among the snapshot's own shots, so not even a score tells of someone else's videos.
    """
    words = _words(text)[:MAX_WORDS]
    wanted = dict.fromkeys([word for word in words if word not in _SMALL_WORDS] or words)
    shots = int(np.count_nonzero(snapshot.is_video))
    total, of_row, of_line = 0.0, dict[int, float](), dict[_Found, float]()
    for word in wanted if shots else ():
        found = set(_find(snapshot, f'"{word}"'))
        rows = {each.row for each in found}
        weight = math.log(1 + shots / max(len(rows), 1))
        total += weight
        of_row.update({row: of_row.get(row, 0) + weight for row in rows})
        of_line.update({each: of_line.get(each, 0) + weight for each in found})
    in_order = set(of_line) if len(words) == 1 or not of_line else _phrase(snapshot, words) & of_line.keys()
    ranked = sorted(of_line, key=lambda each: (each in in_order, of_line[each], -each.start_s, each.text))
    best = sorted({each.row: each for each in ranked}.values(), key=lambda each: each.row)
    return Hits(
        np.array([each.row for each in best], np.intp),
        np.array([1 if each in in_order else of_row[each.row] / total for each in best], np.float32),
        np.array([each in in_order for each in best], bool),
        np.array([each.start_s for each in best], np.float64),
        tuple(each.text for each in best),
    )


def speech_of(snapshot: Snapshot, rows: ArrayLike, *, english: bool = False) -> list[str]:
    """All that is said in each row's shot. With `english`, an English track is preferred to the first one."""
    query = "SELECT content_id, start_s, end_s FROM moment WHERE id = ?"
    db = snapshot.db
    shots = (db.execute(query, (each,)).fetchone() for each in snapshot.moments_of_rows(rows))
    return [speech_between(db, snapshot.user, *shot, english=english) if shot else "" for shot in shots]


def speech_between(
    db: sqlite3.Connection, user: str, content_id: int, start_s: float, end_s: float | None, *, english: bool = False
) -> str:
    """What one track says in a stretch of a video. A subtitle file comes before what was heard."""
    lines = db.execute(
        f"""
        SELECT ? AND language NOT IN ('en', 'eng'), file_id IS NULL, file_id, track, text FROM line l
        WHERE content_id = ? AND start_s BETWEEN ?3 - {_LONGEST_S} AND ?4
        AND {_TO_S} >= ?3 AND {_FROM_S} < ?4 AND {_VISIBLE}
        ORDER BY 1, 2, 3, 4, start_s, id
        """,
        (english, content_id, start_s, math.inf if end_s is None else end_s, user),
    ).fetchall()
    return " ".join(line[-1] for line in lines if line[:-1] == lines[0][:-1])


def has_speech(snapshot: Snapshot) -> bool:
    """Whether anything is said in a video that the user may see."""
    query = f"SELECT 1 FROM line l WHERE {_VISIBLE} LIMIT 1"
    return snapshot.db.execute(query, (snapshot.user,)).fetchone() is not None


def unheard_videos(snapshot: Snapshot) -> int:
    """How many of the user's videos have not been listened to, or not to their end."""
    return SPEECH.count_waiting(snapshot.db, snapshot.user)


def _words(text: str) -> list[str]:
    """Only letters and digits are left, so nothing in them is query syntax."""
    return [_NUMERALS.get(word, word) for word in split_words(text)]


def _phrase(snapshot: Snapshot, words: Sequence[str]) -> set[_Found]:
    """The lines that have the words in a row, alone or together with the next line."""
    found = set(_find(snapshot, f'"{" ".join(words)}"'))
    for cut in range(1, len(words)):
        parts = [f'"{" ".join(words[:cut])} {_END}"', f'^"{" ".join(words[cut:])}"']
        # The longer part is the rarer, and most often spares the look-up of the other.
        longer = _find(snapshot, parts[2 * cut < len(words)])
        shorter = _find(snapshot, parts[2 * cut >= len(words)], {each.track[0] for each in longer}) if longer else []
        heads, tails = (shorter, longer) if 2 * cut < len(words) else (longer, shorter)
        by_track: dict[object, list[_Found]] = {}
        for tail in tails:
            by_track.setdefault(tail.track, []).append(tail)
        for head in heads:
            for tail in by_track.get(head.track, ()):
                if head.start_s < tail.start_s <= head.end_s + _PAUSE_S:
                    found |= {head, tail}
    return found


def _find(snapshot: Snapshot, match: str, content_ids: Iterable[int] = ()) -> list[_Found]:
    """Each line that matches, once for each of its shots that the user may see; in some content, or in all."""
    among = ", ".join(map(str, content_ids))
    lines = snapshot.db.execute(
        f"""
        SELECT m.id, l.content_id, l.file_id, l.track, l.start_s, l.end_s, l.text
        FROM line_words w CROSS JOIN line l ON l.id = w.rowid
        CROSS JOIN file f ON f.content_id = l.content_id AND f.id = coalesce(l.file_id, f.id)
        CROSS JOIN moment m ON m.file_id = f.id AND m.start_s <= {_TO_S} AND m.start_s >= (
            SELECT coalesce(max(start_s), 0) FROM moment WHERE file_id = f.id AND start_s <= {_FROM_S}
        ) AND coalesce(m.end_s, 1e99) > {_FROM_S}
        WHERE line_words MATCH ? AND +f.folder_id IN ({VISIBLE_FOLDERS}) {among and f"AND +l.content_id IN ({among})"}
        """,
        (match, snapshot.user),
    ).fetchall()
    rows = snapshot.rows_of_moments(line[0] for line in lines).tolist()
    if len(rows) < len(lines):  # Shots that are newer than the snapshot.
        lines = [line for line in lines if len(snapshot.rows_of_moments([line[0]]))]
    return [_Found(row, line[1:4], *line[4:]) for row, line in zip(rows, lines, strict=True)]
