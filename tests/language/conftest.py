from contextlib import closing

import pytest

from hereabouts.store.catalog import Catalog
from tests.search import worlds


@pytest.fixture(scope="session")
def family(tmp_path_factory):
    """Photos from Lisbon, Istanbul, Nice and Paris (Texas), with people and folders, and no map."""
    with closing(Catalog(tmp_path_factory.mktemp("family"))) as catalog:
        photos = {
            "Holidays/tram": worlds.photo(worlds.LISBON, "2025-07-02T10:00", people=("Anna Berg",)),
            "Holidays/bazaar": worlds.photo((41.01, 28.97), "2024-05-01T10:00", keywords=("work",)),
            "Camera/promenade": worlds.photo((43.70, 7.27), "2023-03-01T10:00", people=("Rose",)),
            "Camera/IMG_0412": worlds.photo((33.66, -95.55), "2022-03-01T10:00"),
        }
        worlds.add(catalog, photos)
        yield worlds.World(catalog)
