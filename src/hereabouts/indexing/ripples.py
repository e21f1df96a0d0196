"""Which moments a change reaches: the file's own, its companions', and those that it lends a zone or a position."""

import os
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from hereabouts.indexing.settle import REACH_S, companions
from hereabouts.media.claims import Claims
from hereabouts.media.table_paths import TableRow
from hereabouts.media.tracks import Track
from hereabouts.store.catalog import Catalog
from hereabouts.store.paths import joined
from hereabouts.store.words import storable

PICTURE_KINDS = "('photo', 'raw', 'video')"

TRACK_MARGIN_S = 3 * 86_400
"""How far a camera's rough clock may lie outside a track that concerns it: any zone, and its neighbours' reach."""

_NOTES_A_TABLE = 20
_SAME_SPOT_DEG = 2e-4  # About 20 m: what rounding to four decimals may cost.


def remove_files(db: sqlite3.Connection, file_ids: Iterable[int]) -> None:
    """Deletes files with their moments, and marks all that leaned on them."""
    removed = False
    for file_id in file_ids:
        removed = True
        db.execute(
            "UPDATE file SET state = 'read' WHERE main_id = ?1 OR id = (SELECT main_id FROM file WHERE id = ?1)",
            (file_id,),
        )
        _drop_rows(db, file_id)
        _disturb(db, file_id)
        db.execute("DELETE FROM file WHERE id = ?", (file_id,))
    if removed:  # A row may have stopped being ambiguous.
        db.execute("UPDATE file SET state = 'read' WHERE kind IN ('track', 'table') AND kind = 'table'")


def match_tables(catalog: Catalog) -> dict[Path, list[str]]:
    """Works out which files each position table speaks of. Returns what each table's author should be told."""
    db, notes = catalog.db, {}
    tables = db.execute(
        """
        SELECT f.id, d.path, f.name, o.owner, o.private FROM file f INDEXED BY file_guides
        JOIN directory d ON d.id = f.directory_id JOIN folder o ON o.id = f.folder_id
        WHERE f.kind IN ('track', 'table') AND f.kind = 'table' ORDER BY o.owner, o.private
        """
    ).fetchall()
    audience, files = None, {}
    placed: dict[int, tuple[Path, str]] = {}
    for table_id, directory, name, *whose in tables:
        if whose != audience:
            audience, files, placed = whose, _pictures_of(db, *whose), {}
        path = joined(directory, name)
        rows, notes[path] = _match(db, table_id, path, files)
        for other, count in _disputes(rows, placed).items():
            for one, rival in ((path, other), (other, path)):
                notes[one].append(
                    f"{rival} gives other positions for {count:,} of its files; `info` shows which table is used; "
                    "remove or forget the one that is wrong"
                )
        if table_id != tables[-1][0]:
            placed |= {file_id: (path, row) for file_id, row in rows.items() if stored_row(row).claims.positions}
        before = dict(db.execute("SELECT file_id, json FROM table_row WHERE table_id = ?", (table_id,)))
        if rows != before:
            with catalog.transaction():
                db.execute("DELETE FROM table_row WHERE table_id = ?", (table_id,))
                db.executemany("INSERT INTO table_row VALUES (?, ?, ?)", [(key, table_id, rows[key]) for key in rows])
                for file_id in {file_id for file_id, _ in rows.items() ^ before.items()}:
                    _disturb(db, file_id)
    return notes


def stored_row(said: str) -> TableRow:
    """A row as the catalog keeps it for one file. If it is ambiguous, it claims only a problem."""
    from hereabouts.media.tables import Table

    return Table.from_json(said).rows[0]


def _disputes(rows: dict[int, str], placed: dict[int, tuple[Path, str]]) -> Counter[Path]:
    """For each earlier table, how many of these files it puts somewhere else."""
    disputes = Counter[Path]()
    for file_id in rows.keys() & placed.keys():
        table, row = placed[file_id]
        one, other = (stored_row(each).claims.positions for each in (row, rows[file_id]))
        if one and other and abs(one[0].lat - other[0].lat) + abs(one[0].lon - other[0].lon) > _SAME_SPOT_DEG:
            disputes[table] += 1
    return disputes


def spread(catalog: Catalog) -> None:
    """Turns each file that was just read into stale ones: itself, and all that it bears on."""
    directories = catalog.db.execute("SELECT DISTINCT directory_id FROM file WHERE state = 'read'").fetchall()
    for (directory_id,) in directories:
        with catalog.transaction() as db:
            _spread_in(db, directory_id)


def _spread_in(db: sqlite3.Connection, directory_id: int) -> None:
    select = """
        SELECT f.id, f.name, f.kind, f.state, f.main_id, r.json, o.owner, o.private FROM file f
        CROSS JOIN folder o ON o.id = f.folder_id LEFT JOIN reading r ON r.file_id = f.id WHERE f.directory_id = ?
    """
    may_pair = db.execute("SELECT 1 FROM file WHERE directory_id = ? AND kind IN ('raw', 'video')", (directory_id,))
    rows = db.execute(select if may_pair.fetchone() else f"{select} AND f.state = 'read'", (directory_id,)).fetchall()
    ids = {os.fsdecode(name): file_id for file_id, name, *_ in rows}
    claims = {
        os.fsdecode(name): Claims.from_json(said)
        for _, name, kind, _, _, said, *_ in rows
        if said and kind not in ("track", "table")
    }
    owner, private = ({os.fsdecode(row[1]): row[column] for row in rows} for column in (6, 7))
    # A moment is seen by whoever may see its main file, so a private half cannot join a shared one.
    mains = {
        half: main
        for half, main in companions(claims).items()
        if owner[half] == owner[main] and private[half] <= private[main]
    }
    halves = defaultdict(list)
    for name in sorted(mains):
        halves[mains[name]].append(claims[name])
    touched = set()
    for file_id, name, _, state, old_main in (row[:5] for row in rows):
        new_main = ids.get(mains.get(os.fsdecode(name), ""))
        if state == "read" or new_main != old_main:
            touched |= {file_id, old_main, new_main}
    for file_id, raw_name, kind, _, _, said in (row[:6] for row in rows if row[0] in touched):
        name = os.fsdecode(raw_name)
        camera, clock_s, until_s = "", None, None
        if name in claims and name not in mains:
            whole = claims[name].merged(*halves[name]) if name in halves else claims[name]
            camera, clock_s = storable(whole.camera), whole.clock_s
        elif said and kind == "track":
            track = Track.from_json(said)
            (offset_s,) = db.execute(
                "SELECT clock_offset_s FROM folder WHERE id = (SELECT folder_id FROM file WHERE id = ?)", (file_id,)
            ).fetchone()
            clock_s, until_s = track.start_s + min(offset_s, 0), track.end_s + max(offset_s, 0)
        elif kind == "sheet":
            _drop_rows(db, file_id)
        _disturb(db, file_id)
        db.execute(
            "UPDATE file SET camera = ?, clock_s = ?, until_s = ?, main_id = ?, state = 'stale' WHERE id = ?",
            (camera, clock_s, until_s, ids.get(mains.get(name, "")), file_id),
        )
        _disturb(db, file_id)


def _drop_rows(db: sqlite3.Connection, table_id: int) -> None:
    for (named,) in db.execute("DELETE FROM table_row WHERE table_id = ? RETURNING file_id", (table_id,)).fetchall():
        _disturb(db, named)


def _disturb(db: sqlite3.Connection, file_id: int) -> None:
    """Marks a file's moment as stale, and those within its reach as the catalog last saw it."""
    main_id, camera, clock_s, until_s = db.execute(
        """
        SELECT m.id, m.camera, m.clock_s, m.until_s FROM file f JOIN file m ON m.id = coalesce(f.main_id, f.id)
        WHERE f.id = ?
        """,
        (file_id,),
    ).fetchone()
    mark = "UPDATE file SET state = 'stale' WHERE state = 'settled' AND"
    db.execute(f"{mark} id = ?", (main_id,))
    if until_s is not None:
        db.execute(f"{mark} clock_s BETWEEN ? AND ?", (clock_s - TRACK_MARGIN_S, until_s + TRACK_MARGIN_S))
        # A table may give a file a time far from its camera's.
        db.execute(f"{mark} id IN (SELECT coalesce(main_id, id) FROM table_row JOIN file ON id = file_id)")
    elif camera and clock_s is not None:
        near = "camera = ? AND camera != '' AND clock_s BETWEEN ? AND ?"
        db.execute(f"{mark} {near}", (camera, clock_s - REACH_S, clock_s + REACH_S))


def _pictures_of(db: sqlite3.Connection, owner: str, only_private: bool) -> dict[str, int]:
    """A private table says nothing about shared pictures, where others would see it."""
    rows = db.execute(
        f"""
        SELECT d.path, f.name, f.id FROM folder o JOIN file f ON f.folder_id = o.id
        JOIN directory d ON d.id = f.directory_id WHERE o.owner = ? AND o.private >= ? AND f.kind IN {PICTURE_KINDS}
        """,
        (owner, only_private),
    )
    return {os.fsdecode(os.path.join(directory, name)): file_id for directory, name, file_id in rows}


def _match(
    db: sqlite3.Connection, table_id: int, path: Path, files: dict[str, int]
) -> tuple[dict[int, str], list[str]]:
    from hereabouts.media.tables import Table, match_rows

    said = db.execute("SELECT json FROM reading WHERE file_id = ?", (table_id,)).fetchone()
    if said is None:
        return {}, []
    table = Table.from_json(said[0])
    match = match_rows(table, path, files)
    notes = list(match.ambiguous[:_NOTES_A_TABLE])
    if len(match.ambiguous) > _NOTES_A_TABLE:
        notes.append(f"{len(match.ambiguous) - _NOTES_A_TABLE:,} more rows are ambiguous, and were not used either")
    if match.unmatched:
        notes.append(
            f"{len(match.unmatched):,} of its {len(table.rows):,} rows name files that are not in the library, "
            f'such as "{match.unmatched[0]}"; they will apply when those are added'
        )
    return {
        files[file]: Table(table.name, (row,)).to_json() for file, row in (match.doubts | match.rows).items()
    }, notes
