"""Limits set above what people really bring, so that one file cannot take the process down."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hereabouts.core.errors import UnreadableFileError

MB = 1_000_000

MAX_PIXELS = 1_000_000_000  # A baseline JPEG this large decodes, at an eighth, in a few seconds.
MAX_DECODE_BYTES = 1_450 * MB  # With the interpreter and the small copy, a worker stays under 2 GB.
MAX_PHOTO_BYTES = 2_000 * MB
MAX_SIDECAR_BYTES = 16 * MB  # Lightroom's XMP with many masks reaches 5 MB.
MAX_TRACK_BYTES = 500 * MB  # A month of points, one a second.
MAX_TABLE_BYTES = 200 * MB  # A million rows.


def check_size(path: Path, limit: int, what: str) -> None:
    """Refuses an empty file, or one of more than `limit` bytes, without reading it."""
    size = path.stat().st_size
    if size == 0:
        raise UnreadableFileError("the file is empty")
    if size > limit:
        raise UnreadableFileError(f"it has {size / MB:,.0f} MB, and the limit for {what} is {limit / MB:,.0f} MB")


@contextmanager
def reading(what: str) -> Iterator[None]:
    """Turns a decoder's failure into a reason. On damaged files, decoders raise nearly every type there is."""
    try:
        yield
    except UnreadableFileError:
        raise
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise UnreadableFileError(f"it cannot be opened: {error.strerror}") from error
    except Exception as error:
        detail = getattr(error, "strerror", None) or str(error).strip() or type(error).__name__
        raise UnreadableFileError(f"it is damaged, or not {what}: {detail}") from error


def check_decoding(size: tuple[int, int], bytes_per_pixel: float, what: str) -> None:
    """Refuses, before any pixel is decoded, a picture whose decoder would need more than the budget."""
    if size[0] * size[1] * bytes_per_pixel > MAX_DECODE_BYTES:
        limit = MAX_DECODE_BYTES / bytes_per_pixel / 1e6
        raise UnreadableFileError(
            f"it has {size[0] * size[1] / 1e6:,.0f} megapixels, and the limit for this kind of {what} is {limit:,.0f}; "
            "save a copy as an ordinary JPEG"
        )
