"""Named columns from a CSV file as spreadsheets save it: any separator, a title above the header, empty rows."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from hereabouts.core.errors import UnreadableFileError
from hereabouts.media.limits import MAX_TABLE_BYTES, check_size, reading

_SEPARATORS = ",;\t|"
_END = "\uffff"  # Read after the last line, to show up a quote that swallows the rest of the file.
_HEADER_ROWS = 50  # How far down the header may stand.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # Excel's three. With more to choose from, short files are guessed wrong.


class MissingColumnsError(UnreadableFileError):
    """No header with the required columns was found. `found` holds those that the likeliest header did name."""

    def __init__(self, message: str, found: Collection[str] = ()) -> None:
        super().__init__(message)
        self.found = found


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: dict[str, str]  # By field, trimmed. A column that the file lacks is absent.


@dataclass(frozen=True, slots=True)
class Sheet:
    headers: dict[str, str]  # Each field's header, as the file spells it.
    rows: list[Row]


def read_sheet(
    path: Path, columns: Mapping[str, Sequence[str]], required: Collection[str], fillers: Collection[str] = ()
) -> Sheet:
    """The rows below the header. `columns` gives each field's other names, best first.

    Headers match whatever their case, accents, spacing and units in brackets, and failing that without the words in
    `fillers`. Raises UnreadableFileError, with the line, where the file cannot be read in just one way.
    """
    import charset_normalizer

    with reading("a CSV file"):
        try:
            check_size(path, MAX_TABLE_BYTES, "a table")
        except UnreadableFileError as error:
            raise MissingColumnsError(str(error)) from None
        decoded = charset_normalizer.from_path(path, cp_isolation=_ENCODINGS, threshold=10).best()
    if decoded is None:
        raise MissingColumnsError('it is not text in a known encoding: save it as "CSV UTF-8"')
    text = str(decoded)
    names = {field: [header_key(name) for name in (field, *others)] for field, others in columns.items()}
    separator, header_line, header = _find_header(text[:1_000_000], names, required, fillers)
    places = _places(header, names, fillers)
    for field, place in places.items():
        if [cell.casefold() for cell in header].count(header[place].casefold()) > 1:
            raise UnreadableFileError(f'two columns are named "{header[place]}": keep the one with the {field}')
    rows = []
    for line, cells in _records(text, separator):
        if line <= header_line or not any(cells) or cells == header or _is_remark(cells):
            continue
        if any(cells[len(header) :]):
            raise UnreadableFileError(
                f"line {line} has {len(cells)} cells and the header has {len(header)}: "
                f"put quotes around values that contain {separator!r}, or save with another separator"
            )
        rows.append(Row(line, {field: cells[at] if at < len(cells) else "" for field, at in places.items()}))
    return Sheet({field: header[place] for field, place in places.items()}, rows)


def header_key(text: str) -> str:
    """ "Latitude (°N)" and " LATITUDE" are both "latitude"."""
    bare = re.sub(r"[(\[].*", "", text[:200])
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", bare).casefold()))


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    lines = chain(io.StringIO(text, newline=""), [_END])
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                raise UnreadableFileError(f"line {line} opens a quote that is never closed")
            yield line, [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise UnreadableFileError(f"line {line} is not valid CSV, perhaps for an unclosed quote: {error}") from error


def _is_remark(cells: list[str]) -> bool:
    return cells[0].startswith("#") and not any(cells[1:])


def _without(fillers: Collection[str], text: str) -> str:
    words = re.split(r"[\W_]+|(?<=[a-z])(?=[A-Z])", re.sub(r"[(\[].*", "", text[:200]))
    return "".join(key for key in map(header_key, words) if key not in fillers)


def _places(header: list[str], names: Mapping[str, list[str]], fillers: Collection[str]) -> dict[str, int]:
    exact = _first_named([header_key(cell) for cell in header], names)
    others = ["" if at in exact.values() else _without(fillers, cell) for at, cell in enumerate(header)]
    return _first_named(others, names) | exact


def _first_named(keys: list[str], names: Mapping[str, list[str]]) -> dict[str, int]:
    best = {field: next((name for name in known if name in keys), None) for field, known in names.items()}
    return {field: keys.index(name) for field, name in best.items() if name}


def _find_header(
    text: str, names: Mapping[str, list[str]], required: Collection[str], fillers: Collection[str]
) -> tuple[str, int, list[str]]:
    """The separator, line and cells of the row that names the most columns."""
    best, best_score, found = (",", 0, [""]), (0, 0), set[str]()
    for separator in _SEPARATORS:
        try:
            for line, cells in islice(_records(text, separator), _HEADER_ROWS):
                fields = set(_places(cells, names, fillers))
                if (score := (len(fields.intersection(required)), len(fields))) > best_score:
                    best, best_score, found = (separator, line, cells), score, fields
        except UnreadableFileError:  # With the wrong separator, quotes fall in the wrong places.
            continue
    if missing := [field for field in required if field not in found]:
        message = f"it has no column named {' or '.join(missing)}: it needs a header row with {', '.join(required)}"
        raise MissingColumnsError(message, found)
    return best
