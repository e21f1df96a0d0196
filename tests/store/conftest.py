from tests.indexing.conftest import catalog

__all__ = ["catalog"]
