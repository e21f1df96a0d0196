"""An answer's hits as a table, a map layer or a folder of copies. An export appears whole or not at all."""

from collections.abc import Callable
from pathlib import Path

from hereabouts.core.answer import Answer
from hereabouts.core.exports import ExportReport
from hereabouts.core.progress import Progress
from hereabouts.search.export.copies import copy_hits
from hereabouts.search.export.destination import check_file, check_folder, drafted, format_of
from hereabouts.search.export.tables import write_csv, write_geojson
from hereabouts.store.catalog import Catalog

__all__ = ["check_file", "export"]


def export(
    catalog: Catalog, ask: Callable[[], Answer], to: str | Path, *, overwrite: bool, user: str, progress: Progress
) -> ExportReport:
    """Checks the destination, which its name's ending gives a format, and only then asks."""
    kind = format_of(to)
    path = check_folder(catalog, to) if kind == "copies" else check_file(catalog, to, overwrite=overwrite)
    answer = ask()
    notes = list(answer.notes)
    if answer.total > len(answer.hits):
        notes.append(f"The limit left out {answer.total - len(answer.hits):,} of the {answer.total:,} hits.")
    with drafted(path) as draft:
        if kind == "copies":
            hits, files, skipped = copy_hits(catalog, answer.hits, draft, user, progress)
        else:
            (write_csv if kind == "csv" else write_geojson)(answer.hits, draft)
            hits, files, skipped = len(answer.hits), 1, ()
    if kind == "geojson" and (unplaced := sum(hit.lat is None for hit in answer.hits)):
        notes.append(f"Hits without a position ({unplaced:,}) have no geometry, so a map will not draw them.")
    return ExportReport(path, kind, answer.reading, hits, files, skipped, tuple(notes))
