import os
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import settings

from hereabouts.store.catalog import Catalog
from tests.search import worlds

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of outside data sets, which is not part of the repository."""
    folder = Path(os.environ.get("HEREABOUTS_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip(f"no data sets at {folder}: set HEREABOUTS_DATA")
    return folder


@pytest.fixture(scope="session")
def campus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("campus")
    with closing(Catalog(folder / "library")) as catalog:
        yield worlds.campus(catalog, folder)
