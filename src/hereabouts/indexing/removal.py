"""What is left behind when whole folders move or go."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path

from hereabouts.indexing.survey import Changes
from hereabouts.store.catalog import Catalog
from hereabouts.store.paths import at_or_under, files_at_or_under


def moved_folders(db: sqlite3.Connection, changes: Changes) -> Iterator[int]:
    """The files of added folders that seem unplugged, but have only been renamed.

    Such a folder's inode has turned up under another name, and so has every picture in it. Either alone could be
    another drive.
    """
    folders = db.execute("SELECT path, inode, private FROM folder CROSS JOIN directory USING (path)").fetchall()
    for path, inode, private in folders:
        if inode in changes.inodes and not os.path.exists(path):
            files, values = files_at_or_under(Path(os.fsdecode(path)))
            stranded = f"""
                WITH old (id) AS ({files}) SELECT 1 FROM file f WHERE id IN old AND content_id IS NOT NULL
                AND NOT EXISTS (SELECT 1 FROM file WHERE content_id = f.content_id AND id NOT IN old)
            """
            if not db.execute(stranded, values).fetchone():
                changes.offline = [each for each in changes.offline if os.fsencode(each) != path]
                yield from [row[0] for row in db.execute(files, values)]
            elif not private:
                changes.notes.append(
                    f"{os.fsdecode(path)} may have been renamed, but not all its pictures were found again, so they "
                    "stay as offline hits. If it was, forget it."
                )


def drop_leftovers(catalog: Catalog, tops: Sequence[Path]) -> None:
    """Deletes the entries of directories and shared folders that no longer exist and hold no file.

    A private folder's entry stays, so that it is still private if it comes back.
    """
    db = catalog.db
    unused = "NOT private AND NOT EXISTS (SELECT 1 FROM file WHERE folder_id = o.id)"
    rows = db.execute(f"SELECT 'folder', id, path FROM folder o WHERE {unused}").fetchall()
    for top in tops:
        under, values = at_or_under("path", top)
        empty = "NOT mounted AND NOT EXISTS (SELECT 1 FROM file WHERE directory_id = d.id)"
        rows += db.execute(f"SELECT 'directory', id, path FROM directory d WHERE {under} AND {empty}", values)
    if gone := [(table, row_id) for table, row_id, path in rows if not os.path.lexists(path)]:
        with catalog.transaction():
            for table, row_id in gone:
                db.execute(f"DELETE FROM {table} WHERE id = ?", (row_id,))
