from contextlib import closing

import pytest

from hereabouts.store.catalog import Catalog
from tests.search import worlds


@pytest.fixture(scope="session")
def travels(tmp_path_factory):
    with closing(Catalog(tmp_path_factory.mktemp("travels"))) as catalog:
        yield worlds.travels(catalog)


@pytest.fixture
def catalog(tmp_path):
    with closing(Catalog(tmp_path / "library")) as catalog:
        yield catalog
