"""A column of dates as spreadsheets write them. The whole column decides whether the day or the month comes first."""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime

from dateutil import parser

from hereabouts.core.errors import UnreadableFileError
from hereabouts.media.clocks import DAY_S, believable, instant_claims, offset_seconds, time_claims, wall_at
from hereabouts.media.evidence import Source, TimeClaim

_NUMERIC_DATE = re.compile(r"(?<![\d:./-])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])", re.ASCII)
_NUMBER = re.compile(r"(\d{1,13})(?:[.,](\d+))?", re.ASCII)
_CLOCK_ALONE = re.compile(r"\d\d?:\d\d(?:[^\d:]|$|:\d\d(?![\d:]))", re.ASCII)
_CLOCK_WITHOUT_COLONS = re.compile(r"([01]?\d|2[0-3])([.h]?)([0-5]\d)(?:[.m]?([0-5]\d))?", re.ASCII)
_PART_OF_A_DAY = re.compile(r"0[.,]\d+", re.ASCII)
_ZONE = re.compile(r"(?:UTC|GMT) ?([-+][\d:]+)?|^(?:Z|([-+][\d:]+))$", re.IGNORECASE | re.ASCII)
_SERIAL_OF_1970 = 25_569  # Spreadsheets count days from the end of 1899.
_LONGEST = 80
# A part that the text leaves out is taken from the default, so it differs between these two.
_DEFAULTS = (datetime(2004, 1, 1, 0), datetime(2008, 3, 2, 1))


def day_comes_first(texts: Mapping[int, str]) -> bool:
    """How a column's numeric dates, by line, are to be read. Raises UnreadableFileError if it cannot be told."""
    dates = [(line, match) for line, text in texts.items() if (match := _NUMERIC_DATE.search(text[:_LONGEST]))]
    dates = [(line, match) for line, match in dates if min(int(match[1]), int(match[3])) <= 12]
    day_first = [(line, match) for line, match in dates if int(match[1]) > 12]
    month_first = [(line, match) for line, match in dates if int(match[3]) > 12]
    remedy = "write the dates year first, as in 2024-03-01"
    if day_first and month_first:
        (line, match), (other_line, other) = day_first[0], month_first[0]
        raise UnreadableFileError(
            f'the date "{match[0]}" on line {line} has the day first, '
            f'and "{other[0]}" on line {other_line} the month: {remedy}'
        )
    if day_first or month_first:
        return bool(day_first)
    for line, match in dates:
        if match[2] != "." and int(match[1]) != int(match[3]):  # Whoever writes dots puts the day first.
            raise UnreadableFileError(
                f'the date "{match[0]}" on line {line} is ambiguous: the day or the month could come first; {remedy}'
            )
    return True


def clock_alone(text: str) -> str | None:
    """The time of day, with colons, from the cell beside a date: "14:30", "14.30", "143000" or a part of a day."""
    if _CLOCK_ALONE.match(text):
        return text
    if _PART_OF_A_DAY.fullmatch(text):
        return wall_at(min(round(float(text.replace(",", ".")) * DAY_S), DAY_S - 1)).time().isoformat()
    match = _CLOCK_WITHOUT_COLONS.fullmatch(text)
    return f"{match[1]}:{match[3]}:{match[4] or '00'}" if match else None


def read_time(text: str, *, day_first: bool, zone: str = "", clock: str | None = None) -> TimeClaim | None:
    """One cell's time, or None if it is none.

    `clock` is the time of day from another cell. A time that names no zone is in the one that the text `zone` names.
    """
    if len(text) > _LONGEST:
        return None
    claims = time_claims(Source.TABLE, text) or _counted(text) or _spelled(text, day_first)
    if claims and clock:
        claims = _spelled(f"{claims[0].wall.date()} {clock[:_LONGEST]}", day_first)
    if not claims:
        return None
    claim, named = claims[0], _ZONE.search(zone)
    if not named or claim.utc or claim.offset_s is not None or claim.span_s > 1:
        return claim
    offset = named[1] or named[2]
    return replace(claim, offset_s=offset_seconds(offset)) if offset else replace(claim, utc=True)


def _counted(text: str) -> tuple[TimeClaim, ...]:
    """A spreadsheet's day number, or Unix time in seconds or milliseconds."""
    if not (match := _NUMBER.fullmatch(text)):
        return ()
    value, digits = float(f"{match[1]}.{match[2] or 0}"), len(match[1])
    if digits == 5:
        wall = wall_at(round((value - _SERIAL_OF_1970) * DAY_S))
        return believable(TimeClaim(Source.TABLE, wall, span_s=1 if match[2] else DAY_S))
    return instant_claims(Source.TABLE, value / 1000 if digits == 13 else value) if digits in (10, 13) else ()


def _spelled(text: str, day_first: bool) -> tuple[TimeClaim, ...]:
    if match := _NUMERIC_DATE.search(text):
        day, month = (match[1], match[3]) if day_first else (match[3], match[1])
        year = int(match[4])
        if len(match[4]) == 2:
            year += 2000 if 2000 + year <= datetime.now(UTC).year else 1900
        text = f"{text[: match.start()]}{year:04}-{month:0>2}-{day:0>2}{text[match.end() :]}"
        if int(month) > 12:
            return ()
    # dateutil reads "UTC+2" as POSIX does, which is west of Greenwich.
    text = re.sub(r"(?:UTC|GMT)(?=[-+]\d)", "", text)
    try:
        one, other = (parser.parse(text, default=default, tzinfos=_known_zone) for default in _DEFAULTS)
        stamp = one.isoformat(timespec="seconds") if one.hour == other.hour else one.date().isoformat()
    except (ValueError, ArithmeticError):
        return ()
    if one.date() != other.date():
        return ()
    return time_claims(Source.TABLE, stamp.replace("+00:00", "Z") if re.search("Z$|UTC|GMT", text) else stamp)


def _known_zone(name: str | None, offset_s: int | None) -> int | None:
    """Abbreviations are ambiguous, and dateutil would take them for this machine's zone: the position decides."""
    return offset_s
