"""Where Hereabouts keeps things when it is not told."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """The folder for what can be downloaded again: `HEREABOUTS_CACHE`, else the platform's cache folder."""
    return folder_from_environment("HEREABOUTS_CACHE") or platformdirs.user_cache_path("hereabouts", appauthor=False)


def library_folder() -> Path:
    """The library used when none is named: `HEREABOUTS_LIBRARY`, else one in the platform's data folder."""
    # A subfolder, because on Windows the cache lies inside the data folder.
    default = platformdirs.user_data_path("hereabouts", appauthor=False) / "library"
    return folder_from_environment("HEREABOUTS_LIBRARY") or default


def folder_from_environment(variable: str) -> Path | None:
    """The absolute path that an environment variable names, or None if it is unset or empty."""
    value = os.environ.get(variable)
    return Path(value).expanduser().absolute() if value else None
