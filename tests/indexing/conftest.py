from contextlib import closing

import pytest

from hereabouts.store.catalog import Catalog


@pytest.fixture
def catalog(tmp_path):
    with closing(Catalog(tmp_path / "library")) as catalog:
        yield catalog


@pytest.fixture
def photos(tmp_path):
    folder = tmp_path.resolve() / "photos"
    folder.mkdir()
    return folder
