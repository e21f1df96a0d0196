"""The base of every result, which gives Python, `--json` and HTTP one shape."""

from dataclasses import fields
from datetime import date
from pathlib import PurePath
from typing import Any


class Record:
    """Mixin for a frozen dataclass whose fields are its public JSON fields."""

    __slots__ = ()

    def to_dict(self) -> dict[str, Any]:
        """The record as plain JSON values: ISO dates, paths as strings, tuples as lists."""
        return {field.name: _plain(getattr(self, field.name)) for field in fields(self)}  # type: ignore[arg-type]


def _plain(value: object) -> object:
    match value:
        case Record():
            return value.to_dict()
        case date():
            return value.isoformat()
        case PurePath():
            return str(value)
        case list() | tuple():
            return [_plain(item) for item in value]
        case dict():
            return {key: _plain(item) for key, item in value.items()}
    return value
