"""What to say about position tables. Only a table's owner is told, since its notes may name private files."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from hereabouts.indexing.folders import Folders
from hereabouts.indexing.request import Request
from hereabouts.indexing.ripples import stored_row
from hereabouts.store.paths import joined

Reach = dict[Path, set[Path]]
"""The files that each table's rows mean, or may mean."""


def reach_of_tables(db: sqlite3.Connection, user: str) -> Reach:
    """For the tables that `user` owns."""
    rows = db.execute(
        """
        SELECT td.path, t.name, d.path, f.name FROM table_row r CROSS JOIN file t ON t.id = r.table_id
        JOIN folder o ON o.id = t.folder_id JOIN directory td ON td.id = t.directory_id
        JOIN file f ON f.id = r.file_id JOIN directory d ON d.id = f.directory_id WHERE o.owner = ?
        """,
        (user,),
    )
    reach = defaultdict(set)
    for row in rows:
        reach[row[:2]].add(joined(*row[2:]))
    return {joined(*table): files for table, files in reach.items()}


def table_notes(
    db: sqlite3.Connection, request: Request, user: str, matched: Mapping[Path, Sequence[str]], before: Reach
) -> Iterator[str]:
    """The notes on each table that was added, or that speaks of a file that was."""
    folders, reach = Folders(db), reach_of_tables(db, user) if matched else {}
    for table in sorted(matched):
        folder, files = folders.ruling(str(table)), reach.get(table, set())
        if folder and folder.owner == user and any(map(request.covers, (table, *files))):
            yield from (f"{table}: {note}" for note in matched[table])
            lost = sorted(file for file in before.get(table, set()) - files if not request.covers(file))
            if lost and not request.covers(table):
                yield (
                    f"{table}: it no longer places {len(lost):,} of its files, such as {lost[0]}, since new files fit "
                    "their rows better; if that is wrong, put the folder before each name"
                )


def doubts_about(db: sqlite3.Connection, main_id: int) -> list[str]:
    """Why rows that may mean a moment's files were not used."""
    rows = db.execute(
        """
        SELECT d.path, t.name, r.json FROM table_row r JOIN file t ON t.id = r.table_id
        JOIN directory d ON d.id = t.directory_id
        WHERE r.file_id IN (SELECT ?1 UNION ALL SELECT id FROM file WHERE main_id = ?1)
        """,
        (main_id,),
    )
    return sorted({f"{joined(*row[:2])}: {doubt}" for row in rows for doubt in stored_row(row[2]).claims.problems})
