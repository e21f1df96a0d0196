"""Writes a tiny library of the current format to `formats/NNN`, to be kept once that format is released.

Run it as `python -m tests.store.make_format_fixture`.
"""

import json
import lzma
import os
import shutil
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from hereabouts.indexing.add import add
from hereabouts.store.backup import made_tables
from hereabouts.store.catalog import CATALOG_NAME, Catalog
from hereabouts.store.maps import Maps, list_places, name_place
from hereabouts.store.schema import FORMAT
from tests.indexing.scenes import LISBON, write_holiday
from tests.photos import write_photo

FORMATS = Path(__file__).with_name("formats")


def visible(catalog):
    """What the library gives its users, in a form that does not depend on the format."""
    seen = {
        "made": {
            name: catalog.db.execute(f"SELECT count(*) FROM made_{name}").fetchone()[0]
            for name in made_tables(catalog.db)
        }
    }
    for user in ("ann", "guest"):
        snapshot = catalog.snapshot(user)
        rows = snapshot.key.argsort()
        seen[user] = {
            "moments": [each.to_dict() | {"path": each.path.name} for each in snapshot.moments(rows)],
            "vectors": [[round(float(value), 4) for value in vector[:3]] for vector in snapshot.vectors(rows)],
            "thumbnails": [len(snapshot.thumbnail(row)) for row in rows],
            "tram": snapshot.ids(snapshot.rows_with_words("tags", "tram")),
            "folders": list(snapshot.folder_names()),
            "own places": [place.name for place in list_places(catalog, user=user)],
            "mapped": [place.name for place in Maps(catalog, user).around(*LISBON, 100)],
        }
    return seen


def write_library(folder):
    """Makes a library in `folder` with one of everything, and returns its path."""
    photos = write_holiday(folder / "photos")
    gate = {
        "type": "Feature",
        "properties": {"name": "Gate"},
        "geometry": {"type": "Point", "coordinates": LISBON[::-1]},
    }
    (photos / "site.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": [gate]}))
    with closing(Catalog(folder / "library")) as catalog:
        add(catalog, [write_photo(photos / "diary/secret.jpg").parent], user="ann", private=True)
        write_photo(photos / "diary/secret.jpg", caption="edited")
        add(catalog, [photos], user="ann")
        name_place(catalog, "Home", LISBON, user="ann")
        # The kept library names no folder of the computer that made it.
        catalog.db.create_function("elsewhere", 1, lambda path: b"/media" + path.removeprefix(os.fsencode(folder)))
        for table in ("folder", "directory", "maps"):
            catalog.db.execute(f"UPDATE {table} SET path = elsewhere(path)")
        catalog.db.execute("VACUUM")
    return catalog.folder


def main():
    target = FORMATS / f"{FORMAT:03}"
    shutil.rmtree(target, ignore_errors=True)
    target.mkdir(parents=True)
    with TemporaryDirectory() as scratch:
        library = write_library(Path(scratch).resolve())
        (target / f"{CATALOG_NAME}.xz").write_bytes(lzma.compress((library / CATALOG_NAME).read_bytes()))
        with closing(Catalog(library)) as catalog:
            (target / "expected.json").write_text(json.dumps(visible(catalog)) + "\n")
    print(f"Wrote {target}")


if __name__ == "__main__":
    main()
