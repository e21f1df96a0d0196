"""Folders for the tests of indexing, and a library's whole state as something to compare."""

import os
import sqlite3
import subprocess
import sys
import textwrap
from contextlib import closing
from datetime import datetime, timedelta

import numpy as np

from hereabouts.indexing.add import add
from hereabouts.store.catalog import Catalog
from tests.photos import write_photo

LISBON = (38.7139, -9.1394)
TOKYO = (35.6812, 139.7671)


def add_facts(catalog, *paths, **options):
    return add(catalog, paths, pictures=False, **options)


def counts(report):
    """The counts of a report that are not zero."""
    names = ("added", "changed", "moved", "removed", "unchanged", "embedded")
    return {name: getattr(report, name) for name in names if getattr(report, name)}


def moments(catalog, user="local"):
    """What a user can find, by file name."""
    snapshot = catalog.snapshot(user)
    found = {moment.path.name: moment for moment in snapshot.moments(range(snapshot.size))}
    assert len(found) == snapshot.size
    return found


def write_track(path, start, points, step_s=60):
    """A GPX track from a UTC time, with one point each `step_s`."""
    start = datetime.fromisoformat(start)
    body = "".join(
        f'<trkpt lat="{lat}" lon="{lon}"><time>{(start + timedelta(seconds=n * step_s)).isoformat()}Z</time></trkpt>'
        for n, (lat, lon) in enumerate(points)
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        f'<gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1"><trk><trkseg>{body}</trkseg></trk></gpx>'
    )
    return path


def write_xmp(path, *keywords):
    items = "".join(f"<rdf:li>{keyword}</rdf:li>" for keyword in keywords)
    path.write_text(
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        '<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/">'
        f"<dc:subject><rdf:Bag>{items}</rdf:Bag></dc:subject></rdf:Description></rdf:RDF></x:xmpmeta>"
    )
    return path


def write_holiday(folder):
    """One of each thing that a folder may hold."""
    write_photo(folder / "day 1/tram.jpg", "2024-01-10T09:00", LISBON, 90, camera="A", caption="Yellow tram")
    write_photo(folder / "day 1/indoors.jpg", "2024-01-10T09:30", camera="A")
    write_photo(folder / "day 2/walk.jpg", "2024-01-11T10:01+00:00", camera="B")
    write_photo(folder / "day 2/listed.jpg", "2024-01-11T15:00")
    write_photo(
        folder / "best/tram copy.jpg",
        "2024-01-10T09:00",
        LISBON,
        90,
        camera="A",
        caption="Yellow tram",
        seed="tram.jpg",
    )
    write_xmp(folder / "day 2/walk.xmp", "castle")
    write_track(folder / "walk.gpx", "2024-01-11T10:00", [(38.71, -9.13), (38.711, -9.13), (38.712, -9.13)])
    (folder / "spots.csv").write_text("file,latitude,longitude\nlisted.jpg,38.7,-9.2\n")
    (folder / "broken.jpg").write_bytes(b"not a picture")
    return folder


def change_holiday(folder):
    """One of each thing that may happen to it."""
    (folder / "day 2").rename(folder / "castle day")
    write_photo(folder / "day 1/indoors.jpg", "2024-01-10T09:30", camera="A", caption="Now with a caption")
    write_photo(folder / "day 3/new.jpg", "2024-01-12T12:00", TOKYO)
    (folder / "best/tram copy.jpg").unlink()
    (folder / "castle day/listed.jpg").unlink()


def state_of(library):
    """All that a library holds, free of row numbers and of the order in which it came."""
    path = "d.path, f.name"
    files = "file f JOIN directory d ON d.id = f.directory_id"
    queries = {
        "folders": "SELECT path, owner, private, clock_offset_s FROM folder",
        "files": f"""
            SELECT {path}, f.kind, f.problem, f.state, f.former_hash, c.hash,
                (SELECT name FROM file WHERE id = f.main_id)
            FROM {files} LEFT JOIN content c ON c.id = f.content_id""",
        "moments": f"""
            SELECT {path}, m.key, m.local_s, m.utc_offset_s, m.lat, m.lon, m.heading_deg, m.country, m.details, w.*
            FROM {files} JOIN moment m ON m.file_id = f.id LEFT JOIN words w ON w.rowid = m.id""",
        "contents": """
            SELECT hash, fresh, problem, jpeg, step, codes FROM content c
            LEFT JOIN thumbnail t ON t.content_id = c.id
            LEFT JOIN embedding e ON e.content_id = c.id AND e.start_s = t.start_s""",
        "shots": """
            SELECT hash, start_s, end_s, is_last, boundary, camera, motion, webp FROM shot
            JOIN content c ON c.id = content_id LEFT JOIN motion_icon USING (content_id, start_s)""",
        "names": "SELECT field, name, key FROM name JOIN moment ON moment.id = moment_id",
        "inheritance": "SELECT * FROM made_inheritance",
        "leftovers": "SELECT (SELECT count(*) FROM released), (SELECT count(*) FROM words)",
    }
    with closing(Catalog(library)) as catalog:
        state = {name: sorted(catalog.db.execute(query), key=repr) for name, query in queries.items()}
        snapshot = catalog.snapshot()
        rows = np.argsort(snapshot.key)
        state["seen"] = snapshot.moments(rows)
        state["scores"] = snapshot.similarities(np.full(768, 768**-0.5, np.float32), rows).tolist()
    return state


def copy_library(source, target):
    target.mkdir()
    for path in source.glob("*.bin"):
        (target / path.name).write_bytes(path.read_bytes())
    with (
        closing(sqlite3.connect(source / "catalog.sqlite")) as old,
        closing(sqlite3.connect(target / "catalog.sqlite")) as new,
    ):
        old.backup(new)


def start_script(folder, body, *arguments, **environment):
    """Starts a plain script, with no main guard, that has `catalog` open on its first argument."""
    script = folder / f"script{len(list(folder.glob('script*')))}.py"
    script.write_text(
        "import os, sys\nfrom hereabouts.indexing.add import add\nfrom hereabouts.store.catalog import Catalog\n"
        "catalog = Catalog(sys.argv[1])\n" + textwrap.dedent(body)
    )
    command = [sys.executable, str(script), *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | environment)


def run_script(folder, body, *arguments, **environment):
    """The script's exit status, and what it printed."""
    with start_script(folder, body, *arguments, **environment) as process:
        output = process.communicate(timeout=300)[0]
    return process.returncode, output.strip()
