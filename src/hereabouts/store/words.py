"""Captions, keywords, people and the names of files and folders, as words that a question can match."""

import re
import sqlite3
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, get_args

Field = Literal["person", "tags", "folder", "file"]
Texts = Mapping[Field, Sequence[str]]

WORD_INDEXES = ("words", "line_words")
"""The catalog's full-text tables."""

_FIELDS: tuple[Field, ...] = get_args(Field)
_NAMED: tuple[Field, ...] = ("person", "folder")

# Scripts written without spaces: Thai and Lao, kana, and Chinese characters. There each character is a word.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|\d+|[^\W\d_{_UNSPACED}]+")
_MARKS = re.compile("[\u0300-\u036f]")
_BETWEEN = " \ue000 "  # No question has this word, so no phrase runs from one keyword or name into the next.


def split_words(text: str) -> list[str]:
    """The words of a text, without case or accents: "Café_2019.JPG" has cafe, 2019 and jpg."""
    return _WORD.findall(_MARKS.sub("", unicodedata.normalize("NFKD", text)).casefold())


def index_words(db: sqlite3.Connection, moment_id: int, folder_id: int, texts: Texts) -> None:
    """Replaces the words of one moment."""
    insert = f"REPLACE INTO words (rowid, {', '.join(_FIELDS)}) VALUES (?, ?, ?, ?, ?)"
    db.execute(insert, (moment_id, *_indexed(texts)))
    db.execute("DELETE FROM name WHERE moment_id = ?", (moment_id,))
    db.executemany("INSERT INTO name VALUES (?, ?, ?, ?)", [(*name, moment_id) for name in _names(folder_id, texts)])


def has_words(db: sqlite3.Connection, moment_id: int, folder_id: int, texts: Texts) -> bool:
    """Whether `index_words` would change nothing."""
    words = db.execute(f"SELECT {', '.join(_FIELDS)} FROM words WHERE rowid = ?", (moment_id,)).fetchone()
    names = db.execute("SELECT field, folder_id, name FROM name WHERE moment_id = ?", (moment_id,))
    return bool(words == _indexed(texts)) and set(names) == _names(folder_id, texts)


def moments_with_words(db: sqlite3.Connection, field: Field, text: str) -> Iterator[int]:
    """The moments that have the text's words next to each other, in one name, caption or keyword."""
    if words := split_words(text):
        # Words hold only letters and digits, so nothing in them is query syntax.
        phrase = f'{field} : "{" ".join(words)}"'
        yield from (row[0] for row in db.execute("SELECT rowid FROM words WHERE words MATCH ?", (phrase,)))


def names_in(db: sqlite3.Connection, field: Field, folder_ids: Iterable[int]) -> tuple[str, ...]:
    """The people, or the folder names, of the moments in some folders. It hops from each name to the next."""
    hops = """
        WITH RECURSIVE hop (name) AS (
            SELECT '' UNION ALL
            SELECT (SELECT min(name) FROM name WHERE field = ?1 AND folder_id = ?2 AND name > hop.name)
            FROM hop WHERE hop.name IS NOT NULL
        ) SELECT name FROM hop WHERE name != ''
    """
    return tuple(sorted({row[0] for folder_id in folder_ids for row in db.execute(hops, (field, folder_id))}))


def storable(text: str) -> str:
    """Text without the lone surrogates of an undecodable file name, which SQLite refuses."""
    return text.encode(errors="replace").decode()


def _indexed(texts: Texts) -> tuple[str, ...]:
    return tuple(_BETWEEN.join(" ".join(split_words(text)) for text in texts[field]) for field in _FIELDS)


def _names(folder_id: int, texts: Texts) -> set[tuple[Field, int, str]]:
    return {(field, folder_id, storable(name)) for field in _NAMED for name in texts[field]}
