"""Ask your photos questions in plain words, from where you stand."""

from typing import TYPE_CHECKING

from hereabouts.core.errors import HereaboutsError, UsageError

if TYPE_CHECKING:
    from hereabouts.library import Library

__all__ = ["HereaboutsError", "Library", "UsageError"]


def __getattr__(name: str) -> object:
    # Decoding workers import this package too, and have no use for the catalog.
    if name == "Library":
        from hereabouts.library import Library

        return Library
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
