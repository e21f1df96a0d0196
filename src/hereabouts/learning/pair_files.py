"""Reads question and answer pairs from JSON Lines or CSV."""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path

from hereabouts.core.context import Context
from hereabouts.core.errors import HereaboutsError, UnreadableFileError, UsageError
from hereabouts.language.sentence import check_length
from hereabouts.learning.pairs import Outcome, Pair
from hereabouts.media.coordinates import number
from hereabouts.media.limits import MAX_TABLE_BYTES, check_size, reading
from hereabouts.media.position_text import read_position
from hereabouts.media.spreadsheet import header_key, read_sheet
from hereabouts.media.table_times import day_comes_first, read_time
from hereabouts.search.evidence import Evidence
from hereabouts.search.searcher import Searcher

MOST_PAIRS = 50_000
"""About an hour of training."""

_COLUMNS = {
    "question": ("query", "text"),
    "answer": ("answers", "expected", "result"),
    "at": ("position", "location"),
    "lat": ("latitude",),
    "lon": ("longitude", "lng", "long"),
    "heading": ("bearing", "direction"),
    "now": ("asked", "time", "date"),
}
_FIELDS = {header_key(name): field for field, others in _COLUMNS.items() for name in (field, *others)}
_SEVERAL = re.compile(r"\s*[|;\n]\s*")
_NOTHING = ("none", "nothing")


class _BadLineError(Exception):
    """One line cannot be used."""


def read_pairs(path: Path, searcher: Searcher, asker: Context) -> tuple[list[Pair], list[str]]:
    """The usable pairs, and a message for each line that is not. `asker` supplies what a line leaves out."""
    try:
        lines = list(_json_lines(path) if path.suffix.lower() in (".jsonl", ".ndjson", ".json") else _csv_lines(path))
    except UnreadableFileError as error:
        raise HereaboutsError(f"{path} cannot be read: {error}") from error
    if len(lines) > MOST_PAIRS:
        raise UsageError(f"{path} has {len(lines):,} pairs: train on at most {MOST_PAIRS:,} at a time.")
    try:
        day_first = day_comes_first({line: str(cells.get("now")) for line, cells in lines})
    except UnreadableFileError:  # Each line must then show it by itself.
        day_first = None
    pairs, skipped = [], []
    for line, cells in lines:
        try:
            question = str(cells.get("question") or "").strip()
            if not question:
                raise _BadLineError("it has no question")
            check_length(question)
            context = _context(cells, asker, day_first)
            answer = _answer(cells.get("answer"), Evidence(searcher.open(context)), path.parent, day_first)
            pairs.append(Pair(question, context, answer))
        except (_BadLineError, UsageError) as error:
            skipped.append(f"line {line}: {error}")
    return pairs, skipped


def _csv_lines(path: Path) -> Iterator[tuple[int, Mapping[str, object]]]:
    return ((row.line, row.cells) for row in read_sheet(path, _COLUMNS, ("question", "answer")).rows)


def _json_lines(path: Path) -> Iterator[tuple[int, Mapping[str, object]]]:
    with reading("JSON Lines in UTF-8"):
        check_size(path, MAX_TABLE_BYTES, "a file of pairs")
        content = path.read_text(encoding="utf-8-sig")
        # The entries of an array count as its lines.
        lines = list(map(json.dumps, json.loads(content))) if re.match(r"\s*\[\s*{", content) else content.split("\n")
    for line, text in enumerate(lines, 1):
        if text.strip():
            try:
                record = {header_key(name): value for name, value in json.loads(text).items()}
                record |= {header_key(name): value for name, value in (record.get("context") or {}).items()}
            except (ValueError, AttributeError, RecursionError) as error:
                raise UnreadableFileError(f"line {line} is not a JSON object: put one pair on each line") from error
            yield line, {_FIELDS[name]: value for name, value in record.items() if name in _FIELDS}


def _context(cells: Mapping[str, object], asker: Context, day_first: bool | None) -> Context:
    given = {
        field: unicodedata.normalize("NFKC", value.replace("º", "°")) if isinstance(value, str) else value
        for field, value in cells.items()
        if value not in (None, "")
    }
    position = given.get("at") or [given[field] for field in ("lat", "lon") if field in given]
    at = read_position("; ".join(map(str, position)) if isinstance(position, list) else str(position))
    if position and at is None:
        raise _BadLineError(f"{position} is not a position: give a latitude and a longitude")
    heading_deg = number(str(given["heading"]).replace(",", ".").rstrip("° ")) if "heading" in given else None
    if "heading" in given and heading_deg is None:
        raise _BadLineError(f"{given['heading']!r} is not a heading: give degrees clockwise from north")
    now = _clock(str(given["now"]), day_first) if "now" in given else asker.now
    return replace(asker, now=now, at=at, heading_deg=heading_deg)


def _clock(text: str, day_first: bool | None) -> datetime:
    try:
        return datetime.fromisoformat(text).replace(tzinfo=None)  # Unlike a picture's time, it may lie years ahead.
    except ValueError:
        with suppress(UnreadableFileError):
            if claim := read_time(text, day_first=day_comes_first({0: text}) if day_first is None else day_first):
                return claim.wall
    raise _BadLineError(f"{text!r} is not one clear date: write the time as 2026-03-14 09:30")


def _answer(answer: object, world: Evidence, folder: Path, day_first: bool | None) -> Outcome:
    if answer is None or answer == "":
        raise _BadLineError('it has no answer: write "none" if nothing should be found')
    if answer == [] or str(answer).lower() in _NOTHING:
        return Outcome()
    if not isinstance(answer, list) and (value := _value(str(answer), day_first)) is not None:
        return Outcome(value=value)
    places: list[str] = []
    moments: list[int] = []
    for item in map(str, answer) if isinstance(answer, list) else filter(None, _SEVERAL.split(str(answer))):
        if called := world.places_called(item):
            places.append(called[0].id)
        else:
            moments.append(_moment(item, world, folder))
    return Outcome(tuple(places), tuple(moments))


def _value(text: str, day_first: bool | None) -> int | date | None:
    if whole := re.fullmatch(r"([0-9]{1,9})(?:[.,]0{1,2})?", text):
        return int(whole[1])
    with suppress(_BadLineError):
        if re.fullmatch(r"[\d ./:TZ+-]{6,}", text):  # A name with a date in it is a file's.
            return _clock(text, day_first).date()
    return None


def _moment(item: str, world: Evidence, folder: Path) -> int:
    """The key of a photo that is given by its id, its path or its name."""
    snapshot = world.scope.snapshot
    rows = list(snapshot.rows_of([item]))
    if not rows and "\0" not in item and (row := snapshot.row_of_path(folder / Path(item).expanduser())) is not None:
        rows = [row]
    rows = rows or list(snapshot.rows_with_words("file", re.split(r"[\\/]", item)[-1]))
    if len(rows) != 1:
        problem = f"fits {len(rows)} files: give its whole path" if rows else "is no place, photo or id in this library"
        raise _BadLineError(f"{item!r} {problem}")
    return int(snapshot.key[rows[0]])
