import json
import lzma
from contextlib import closing

import pytest

from hereabouts.indexing.check import check
from hereabouts.store.catalog import CATALOG_NAME, Catalog
from hereabouts.store.schema import FORMAT
from tests.store.make_format_fixture import FORMATS, visible


def schema_of(catalog):
    tables = "SELECT m.type, m.name, c.name FROM sqlite_master m LEFT JOIN pragma_table_info(m.name) c"
    return set(catalog.db.execute(tables))


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_library_of_each_format_opens_whole(version, catalog, tmp_path):
    kept = FORMATS / f"{version:03}"
    (tmp_path / CATALOG_NAME).write_bytes(lzma.decompress((kept / f"{CATALOG_NAME}.xz").read_bytes()))
    expected = json.loads((kept / "expected.json").read_text())
    with closing(Catalog(tmp_path)) as old:
        assert schema_of(old) == schema_of(catalog), "the schema has changed without a migration"
        seen = visible(old)
        assert seen.pop("made").items() >= expected.pop("made").items()
        assert seen == expected
        assert (len(seen["ann"]["moments"]), len(seen["guest"]["moments"])) == (5, 4)
        assert check(old).ok
