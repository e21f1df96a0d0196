"""What `export` gives back."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from hereabouts.core.record import Record
from hereabouts.core.reports import Skipped

Format = Literal["csv", "geojson", "copies"]


@dataclass(frozen=True, slots=True)
class ExportReport(Record):
    """The hits of a question, written out."""

    path: Path
    format: Format
    reading: str
    hits: int
    """How many were written."""
    files: int
    """One for a table. A folder of copies has more files than hits when it has Live Photos or RAW and JPEG pairs."""
    skipped: tuple[Skipped, ...]
    """Files that could not be copied."""
    notes: tuple[str, ...]
