"""A latitude and a longitude in one piece of text, as people type them or copy them from a map."""

import re

from hereabouts.media.coordinates import angle

# The surest first, because a comma may also be a decimal mark, and a space may also part degrees from minutes.
_SEPARATORS = (r";", r",\s", r"(?<=[NSns])\s+(?=\d)", r",", r"\s+")


def read_position(text: str) -> tuple[float, float] | None:
    """Degrees from `49.25,7.04`, `49,25; 7,04` or `49°15'28"N 7°02'43"E`. Their range is not checked."""
    text = text.strip().strip("()[]").strip()
    for separator in _SEPARATORS:
        parts = [part.strip(" ,").replace(",", ".") for part in re.split(separator, text)]
        if len(parts) == 2:
            lat, lon = angle(parts[0], "NS"), angle(parts[1], "EW")
            if lat is not None and lon is not None:
                return lat, lon
    return None
