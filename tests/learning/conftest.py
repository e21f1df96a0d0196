from contextlib import closing

import pytest

from hereabouts import Library
from hereabouts.store.catalog import Catalog
from tests.search import worlds


@pytest.fixture
def library(tmp_path):
    """The campus of `worlds.campus`: Old Hall, State Library and Mensa in a row, west to east, and a tower north."""
    with closing(Catalog(tmp_path / "library")) as catalog:
        worlds.campus(catalog, tmp_path)
    with Library(tmp_path / "library") as library:
        yield library
