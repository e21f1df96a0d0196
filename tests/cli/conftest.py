import pytest

from hereabouts import Library
from tests.cli.calls import Command
from tests.photos import write_photo


@pytest.fixture(scope="session")
def holiday(tmp_path_factory):
    """A library of three photos, in `photos` beside it. Tests only read it."""
    root = tmp_path_factory.mktemp("holiday").resolve()
    write_photo(root / "photos/tram.jpg", "2024-01-10T09:00", (38.7139, -9.1394), 90, caption="Yellow tram")
    write_photo(root / "photos/Straße 東.jpg", "2024-01-11T15:00", (38.7141, -9.1390))
    write_photo(root / "photos/opera.jpg", "2023-06-02T12:00", (-33.8568, 151.2153))
    with Library(root / "library") as library:
        library.add(root / "photos")
    return root


@pytest.fixture
def run(holiday, capfdbinary, monkeypatch):
    """Calls the entry point in this process, on the holiday's library unless --library names another."""
    monkeypatch.setenv("HEREABOUTS_LIBRARY", str(holiday / "library"))
    return Command(capfdbinary)
