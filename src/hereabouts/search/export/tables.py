"""Hits as CSV for a spreadsheet, and as GeoJSON for a map. Both have the fields that `--json` gives a hit."""

import csv
import json
import os
import re
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from hereabouts.core.answer import Hit

# Where a spreadsheet would see a formula begin. One that is set to semicolons or tabs also starts a cell after those.
_FORMULA = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]*[-+=@＝＋－＠])""")
_NUMERAL = re.compile(r"\d+(?:e\d+)?")


def write_csv(hits: Sequence[Hit], path: Path) -> None:
    """With a byte order mark, without which Excel does not take a file for UTF-8."""
    with path.open("x", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(field.name for field in fields(Hit))
        writer.writerows(map(_cell, _flat(hit).values()) for hit in hits)
        file.flush()
        os.fsync(file.fileno())


def write_geojson(hits: Sequence[Hit], path: Path) -> None:
    """A feature on each line. A hit without a position has no geometry."""
    features = (
        {
            "type": "Feature",
            "geometry": None if hit.lat is None else {"type": "Point", "coordinates": [hit.lon, hit.lat]},
            "properties": _flat(hit),
        }
        for hit in hits
    )
    with path.open("x", encoding="ascii") as file:
        file.write('{"type": "FeatureCollection", "features": [\n' + ",\n".join(map(json.dumps, features)) + "\n]}\n")
        file.flush()
        os.fsync(file.fileno())


def _flat(hit: Hit) -> dict[str, Any]:
    return hit.to_dict() | {"why": " | ".join(hit.why)}


def _cell(value: object) -> object:
    """An apostrophe keeps text as text. An id of digits alone would be rounded as a number."""
    if not isinstance(value, str):
        return value
    return f"'{value}" if _NUMERAL.fullmatch(value) else _FORMULA.sub("'", value)
