"""The text of a tag, whatever junk it holds."""

import re
import unicodedata
from collections.abc import Iterable

from hereabouts.media.evidence import Source, TextClaim

MAX_TEXT_CHARACTERS = 4000  # IPTC allows a caption 2,000.
MAX_TEXTS = 500  # Keywords or people from one source.

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff\u202a-\u202e\u2066-\u2069]")
# What cameras and apps write where a caption belongs.
_BOILERPLATE = re.compile(
    r".*digital (still )?camera|(sony|minolta|konica minolta) dsc|samsung( csc| camera pictures)?|dcim[\\/].*|default"
    r"|(dji|gopro|exif_jpeg\w*|screenshot|untitled|picture|image|my beautiful picture|created with gimp)|<[^<>]*>"
    r"|cof|sdr|dav|mde|rpt|ptr|ozedf|rhdr|smart|oznor|nor|hdr|fbt|btr|bty|edf|rbt|bdr|\{.*\}|[\W\d]*"
    r"|(img|dsc[nf]?|pxl)[-_ ]?\d+\S*",
    re.IGNORECASE,
)


def tag_text(value: object) -> str:
    """One printable line. Bytes are read as UTF-8, which today's tools write, or else as Windows' Latin text."""
    if isinstance(value, bytes):
        content = value[: MAX_TEXT_CHARACTERS * 4].partition(b"\0")[0]
        try:
            value = content.decode()
        except UnicodeDecodeError:
            value = content.decode("cp1252", "replace")
    if not isinstance(value, str):
        return ""
    return unicodedata.normalize("NFC", " ".join(_CONTROLS.sub(" ", value[:MAX_TEXT_CHARACTERS]).split()))


def text_claims(source: Source, values: Iterable[object]) -> tuple[TextClaim, ...]:
    """A claim for each different keyword or name."""
    texts = [text for text in dict.fromkeys(map(tag_text, values)) if text]
    return tuple(TextClaim(source, text) for text in texts[:MAX_TEXTS])


def caption_claims(source: Source, values: Iterable[object]) -> tuple[TextClaim, ...]:
    """A claim for each title or description that a person may have written."""
    return tuple(claim for claim in text_claims(source, values) if not _BOILERPLATE.fullmatch(claim.text))
