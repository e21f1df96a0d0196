"""Position tables: a CSV of file, latitude, longitude, heading and time."""

import json
import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from hereabouts.core.errors import UnreadableFileError
from hereabouts.media.coordinates import angle, heading_claims, in_hemisphere, number, position_claims
from hereabouts.media.evidence import Claims, HeadingClaim, PositionClaim, Source
from hereabouts.media.formats import classify
from hereabouts.media.spreadsheet import MissingColumnsError, Row, Sheet, header_key, read_sheet
from hereabouts.media.table_paths import TableMatch, TableRow, match_paths
from hereabouts.media.table_times import clock_alone, day_comes_first, read_time
from hereabouts.media.tags import tag_text

__all__ = ["NotATableError", "Table", "TableMatch", "TableRow", "match_rows", "read_table"]

_VAGUE_FILE_HEADERS = ("name", "label", "id")
_VAGUE_FILE_HEADER = re.compile(f"(?:camera|gps|capture)?(?:{'|'.join(_VAGUE_FILE_HEADERS)})")
_COLUMNS = {
    "file": (
        *(
            "filename",
            "filepath",
            "path",
            "sourcefile",
            "imagefile",
            "imagename",
            "imagepath",
            "photofile",
            "photoname",
        ),
        *("image", "photo", "picture", "img", "imageid", "photoid", "datei", "dateiname", "bild", "foto", "fichier"),
        *("archivo", *_VAGUE_FILE_HEADERS),
    ),
    "latitude": (
        "lat",
        "gpslatitude",
        "gpslat",
        "latdeg",
        "latitudedeg",
        "latdd",
        "breite",
        "breitengrad",
        "latitud",
        "y",
    ),
    "longitude": (
        *("lon", "lng", "long", "gpslongitude", "gpslon", "londeg", "longitudedeg", "londd", "länge", "längengrad"),
        *("longitud", "x"),
    ),
    "heading": (
        *("headingdeg", "trueheading", "gpsimgdirection", "direction", "bearing", "azimuth", "compass", "compassangle"),
        *("gimbalyaw", "yaw", "magneticheading", "richtung", "blickrichtung", "azimut", "cap", "rumbo"),
    ),
    "time": (
        *("datetime", "datetimeoriginal", "timestamp", "taken", "takenat", "datetaken", "capturetime", "capturedat"),
        *("localtime", "timeutc", "utctime", "utc", "zeit", "uhrzeit", "zeitstempel", "heure", "hora"),
    ),
    "date": ("day", "datum", "fecha"),
    "accuracy": ("accuracym", "horizontalaccuracy", "gpshpositioningerror", "genauigkeit"),
    "zone": ("timezone", "tz", "utcoffset", "offsettimeoriginal", "zeitzone"),
    "gpslatituderef": ("latituderef", "latref", "latitudehemisphere", "lathemisphere", "latdir", "ns"),
    "gpslongituderef": ("longituderef", "lonref", "longitudehemisphere", "lonhemisphere", "longref", "londir", "ew"),
}
# Words that change nothing about what a column holds. Any other may: "latitude error", "sun azimuth".
_FILLERS = (
    *("wgs84", "wgs", "84", "decimal", "dec", "dd", "dms", "degrees", "degree", "deg", "rad", "radians", "gon"),
    *("gps", "gnss", "camera", "compass", "true", "magnetic", "mag", "n", "e", "x", "y", "photo", "image", "picture"),
    *("capture", "captured", "taken", "local", "utc", "gmt", "of"),
)
_DEGREES_PER_UNIT = {"rad": 180 / math.pi, "radians": 180 / math.pi, "gon": 0.9, "mil": 0.05625, "mils": 0.05625}
_REQUIRED = ("file", "latitude", "longitude")
_BLANKS = frozenset(("", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null", "none", "unknown"))
_COMPASS = ("N", "NNE", "NE", "ENE", "E", "ESE", "SE", "SSE", "S", "SSW", "SW", "WSW", "W", "WNW", "NW", "NNW")
_MAX_PROBLEMS = 20


class NotATableError(UnreadableFileError):
    """A CSV about something else. Worth telling only someone who named the file."""


@dataclass(frozen=True, slots=True)
class _Compass:
    """How a column of headings is written."""

    north: str
    degrees_per_unit: float
    signed: bool  # Otherwise -1 is what phones write for "no reading".


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    rows: tuple[TableRow, ...]
    problems: tuple[str, ...] = ()  # Cells that could not be read, each with its line.

    def to_json(self) -> str:
        rows = [(row.line, row.file, row.claims.to_json()) for row in self.rows]
        return json.dumps({"name": self.name, "rows": rows, "problems": self.problems})

    @classmethod
    def from_json(cls, text: str) -> Self:
        values = json.loads(text)
        rows = (TableRow(values["name"], line, file, Claims.from_json(said)) for line, file, said in values["rows"])
        return cls(values["name"], tuple(rows), tuple(values["problems"]))


def read_table(path: Path) -> Table:
    """Raises UnreadableFileError, naming the cause, for a table that is ambiguous or has no usable row."""
    sheet = _position_sheet(path)
    times = {row.line: _time_text(row) for row in sheet.rows}
    day_first = day_comes_first({line: text for line, (text, _) in times.items()})
    zone = " ".join(sheet.headers.get(field, "") for field in ("time", "date"))
    compass = _compass(sheet)
    rows: list[TableRow] = []
    problems: list[str] = []
    for row in sheet.rows:
        faults: list[str] = []
        text, clock = times[row.line]
        # A column of zones beside a time in UTC tells where the picture was taken, not how to read the time.
        row_zone = zone if re.search("utc|gmt", zone, re.IGNORECASE) else _cell(row, "zone")
        time = read_time(text, day_first=day_first, zone=row_zone, clock=clock) if text else None
        positions, headings = _position(row, sheet, faults), _heading(row, compass, faults)
        if text and not time:
            written = f"{text} {clock or ''}"
            faults.append(f"{_quoted(written)} is not a date and time such as 2024-03-01 14:30")
        if faults and all(row.cells[field].lstrip("-").isdigit() for field in ("latitude", "longitude")):
            faults = [f"{faults[0]}; if decimal commas have split the row, save it with semicolons between the cells"]
        elif not row.cells["file"]:
            faults = ["it names no file"] if positions else []
        elif positions or headings or time:
            claims = Claims(times=(time,) if time else (), positions=positions, headings=headings)
            rows.append(TableRow(path.name, row.line, row.cells["file"], claims))
        problems += [f"line {row.line}: {fault}" for fault in faults]
    if not rows or (problems and not any(row.claims.positions for row in rows)):
        raise UnreadableFileError(problems[0] if problems else "it has a header, and no row with a position")
    if len(problems) > _MAX_PROBLEMS:
        problems[_MAX_PROBLEMS:] = [f"and {len(problems) - _MAX_PROBLEMS:,} more cells that cannot be read"]
    return Table(path.name, tuple(rows), tuple(problems))


def match_rows(table: Table, table_path: Path | str, paths: Iterable[str]) -> TableMatch:
    """Which of the library's paths each row is about."""
    return match_paths(table.rows, str(table_path), paths)


def _position_sheet(path: Path) -> Sheet:
    try:
        sheet = read_sheet(path, _COLUMNS, _REQUIRED, _FILLERS)
    except MissingColumnsError as error:
        meant_as_one = "file" in error.found and not {"latitude", "longitude"}.isdisjoint(error.found)
        raise (UnreadableFileError if meant_as_one else NotATableError)(str(error)) from None
    vague = (
        _VAGUE_FILE_HEADER.fullmatch(header_key(sheet.headers["file"])) or header_key(sheet.headers["latitude"]) == "y"
    )
    if vague and not any(classify(row.cells["file"]) in ("photo", "raw", "video") for row in sheet.rows):
        raise NotATableError(f'its column "{sheet.headers["file"]}" names no photos: call the one that does "file"')
    return sheet


def _cell(row: Row, field: str) -> str:
    text = unicodedata.normalize("NFKC", row.cells.get(field, "").replace("º", "°"))
    text = text.removeprefix("'")  # Spreadsheets mark a negative number kept as text this way.
    return "" if text.casefold() in _BLANKS else text


def _with_point(text: str) -> str:
    return text.replace(",", ".").replace("−", "-") if text.count(",") == 1 and "." not in text else text


def _quoted(text: str) -> str:
    return f'"{tag_text(text)[:40]}"'


def _time_text(row: Row) -> tuple[str, str | None]:
    """The text with the date, and the time of day if that has a column of its own."""
    date, time = _cell(row, "date"), _cell(row, "time")
    clock = clock_alone(time) if date else None
    return date if clock else time or date, clock


def _position(row: Row, sheet: Sheet, faults: list[str]) -> tuple[PositionClaim, ...]:
    if not (_cell(row, "latitude") or _cell(row, "longitude")):
        return ()
    degrees = []
    for field, hemispheres, limit in (("latitude", "NS", 90), ("longitude", "EW", 180)):
        text = _cell(row, field)
        value = angle(_with_point(text), hemispheres)
        if value is None or abs(value) > limit:
            hint = "WGS 84 degrees are needed" if value is None or abs(value) > 180 else "are the columns swapped?"
            faults.append(f"{_quoted(text)} is not a {field} from -{limit} to {limit}; {hint}")
            return ()
        in_header = re.search(r"[(\[]\W*([SW])(?:outh|est)?[)\]]", sheet.headers[field])
        degrees.append(in_hemisphere(value, _cell(row, f"gps{field}ref") or (in_header[1] if in_header else "")))
    accuracy_m = number(_with_point(_cell(row, "accuracy").removesuffix("m")))
    return position_claims(Source.TABLE, degrees[0], degrees[1], accuracy_m)


def _compass(sheet: Sheet) -> _Compass:
    header = sheet.headers.get("heading", "").casefold()
    units = [_DEGREES_PER_UNIT[word] for word in re.findall("[a-z]+", header) if word in _DEGREES_PER_UNIT]
    values = {number(_with_point(_cell(row, "heading"))) for row in sheet.rows}
    signed = any(value is not None and value < 0 and value != -1 for value in values)
    return _Compass("M" if re.search("(?<!i)mag", header) else "T", units[0] if units else 1, signed)


def _heading(row: Row, compass: _Compass, faults: list[str]) -> tuple[HeadingClaim, ...]:
    text = _cell(row, "heading")
    if text.upper() in _COMPASS:
        degrees: float | None = _COMPASS.index(text.upper()) * 22.5
    elif (value := angle(_with_point(text), "")) == -1 and not compass.signed:
        return ()
    else:
        degrees = None if value is None else value * compass.degrees_per_unit
    claims = heading_claims(Source.TABLE, degrees, compass.north)
    if text and not claims:
        faults.append(f"{_quoted(text)} is not a heading from 0 to 360")
    return claims
