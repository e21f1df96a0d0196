import shutil

import pytest

from hereabouts.core.folders import cache_folder
from hereabouts.core.progress import silent
from hereabouts.models import whisper
from tests.indexing.conftest import catalog, photos  # noqa: F401


@pytest.fixture(scope="session")
def voice():
    """Says a text in a synthetic voice."""
    if not shutil.which("espeak-ng"):
        pytest.skip("espeak-ng is not installed, so there is no voice to listen to")
    from bench.sounds import speak

    return speak


@pytest.fixture(scope="session")
def model():
    whisper.RECIPE.ensure(silent)
    return whisper.RECIPE


@pytest.fixture
def no_model(tmp_path, monkeypatch):
    """A cache in which the speech model is neither there nor to be had. Returns where it would be."""
    (tmp_path / "cache").mkdir()
    for built in cache_folder().glob("gazetteer-*.sqlite"):  # Building it again would take seconds.
        shutil.copy(built, tmp_path / "cache")
    monkeypatch.setenv("HEREABOUTS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.delenv(whisper.SMALL.variable, raising=False)
    return whisper.RECIPE.folder.parent
