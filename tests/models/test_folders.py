from pathlib import Path

import pytest

from hereabouts.core.folders import cache_folder, library_folder


@pytest.mark.parametrize(
    ("variable", "folder"), [("HEREABOUTS_CACHE", cache_folder), ("HEREABOUTS_LIBRARY", library_folder)]
)
def test_a_variable_names_the_folder_unless_it_is_empty(monkeypatch, variable, folder):
    monkeypatch.setenv(variable, "~/elsewhere")
    assert folder() == Path.home() / "elsewhere"
    monkeypatch.setenv(variable, "here")
    assert folder() == Path.cwd() / "here"
    monkeypatch.setenv(variable, "")
    assert "hereabouts" in folder().parts
    assert folder().is_absolute()
