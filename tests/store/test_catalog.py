import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from bench.synthetic import fill
from hereabouts.core.errors import HereaboutsError
from hereabouts.core.facts import Facts
from hereabouts.store.catalog import CATALOG_NAME, Catalog
from hereabouts.store.schema import FORMAT


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("statement", "message"),
    [(f"PRAGMA user_version = {FORMAT + 1}", "newer Hereabouts"), ("PRAGMA application_id = 7", "another program")],
)
def test_a_library_that_is_not_ours_to_change_is_refused_unchanged(tmp_path, statement, message):
    with closing(Catalog(tmp_path)) as catalog:
        fill(catalog, [Facts("photo")])
        catalog.db.execute(statement)
    before = contents(tmp_path)
    with pytest.raises(HereaboutsError, match=message):
        Catalog(tmp_path)
    assert contents(tmp_path) == before


def test_a_catalog_that_is_no_database_is_named_and_left_alone(tmp_path):
    (tmp_path / CATALOG_NAME).write_bytes(b"garbage" * 1000)
    with pytest.raises(HereaboutsError, match="is damaged"):
        Catalog(tmp_path)
    assert contents(tmp_path) == {CATALOG_NAME: b"garbage" * 1000}
    with pytest.raises(HereaboutsError, match="cannot be made"):
        Catalog(tmp_path / CATALOG_NAME)


def test_many_may_create_a_library_at_once(tmp_path):
    start = threading.Barrier(6)

    def create(_):
        start.wait()
        with closing(Catalog(tmp_path)) as catalog:
            return catalog.snapshot().size

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(create, range(6))) == [0] * 6
    with closing(sqlite3.connect(tmp_path / CATALOG_NAME)) as db:
        assert db.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_a_transaction_is_all_or_nothing_and_a_full_disk_is_explained(catalog):
    fill(catalog, [Facts("photo")])
    catalog.db.execute("PRAGMA max_page_count = 1")
    with pytest.raises(HereaboutsError, match="disk is full"):
        fill(catalog, [Facts("photo")] * 500)
    assert catalog.snapshot().size == 1


def test_a_reader_sees_one_state_while_threads_write_and_ask(catalog):
    def work(number):
        fill(catalog, [Facts("photo")] * 10, folder=f"/thread {number}")
        with catalog.reading():
            snapshot = catalog.snapshot()
            return len(snapshot.moments(range(snapshot.size))) == snapshot.size >= 10

    with catalog.reading():
        before = catalog.snapshot().size
        with ThreadPoolExecutor(4) as pool:
            assert all(pool.map(work, range(12)))
        assert catalog.snapshot().size == before == 0
    assert catalog.snapshot().size == 120


def test_a_closed_catalog_says_so(catalog):
    catalog.close()
    with pytest.raises(HereaboutsError, match="closed"):
        catalog.snapshot()
