import pytest

from hereabouts.indexing.maps import import_map
from hereabouts.store.catalog import Catalog


@pytest.fixture
def catalog(tmp_path):
    catalog = Catalog(tmp_path / "library")
    yield catalog
    catalog.close()


@pytest.fixture
def add(catalog, tmp_path):
    """Imports a file, or a drawn map under the given name."""

    def add(source, name="map.osm", user="local", **options):
        path = source.write(tmp_path / name) if hasattr(source, "ways") else source
        return import_map(catalog, path, user=user, **options)

    return add
