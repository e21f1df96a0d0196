"""EXIF's UserComment, where some programs keep a caption and many cameras their debugging output."""

import re

from hereabouts.media.tags import MAX_TEXT_CHARACTERS, tag_text

_CODE_BYTES = 8
_BINARY = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")
# Stricter than for a description, since here most text is a machine's. It costs captions such as "Zoo" or "A=B".
_MACHINE_MADE = re.compile(
    r"[=_{}<>]|[a-zA-Z]: ?[-\d.]+ ?;|:[^:;]*;[^:;]*:|(?:[a-zA-Z]:[^:]{1,20}){3}"  # Settings.
    r"|^[ -~]{1,3}$|^[A-Z]+$|^(?=[!-~]*\d)[!-~]+$|[A-Za-z\d+/]{40}|\b0x[\da-fA-F]"  # Codes.
    r"|(?i:\bv(er)?\.? ?\d+\.\d|^user ?comments?$|^(processed|created|made|edited|optimized) (with|by)\b|^hisilicon)"
)


def user_comment(value: object, *, big_endian: bool) -> str:
    """The comment, if a person may have written it. Its first eight bytes name its character code."""
    if isinstance(value, str):  # Android writes it as plain text, which Pillow has read as Latin-1.
        value = value.encode("latin-1", "replace")
    if not isinstance(value, bytes):
        return ""
    code, content = value[:_CODE_BYTES].rstrip(b"\0 ").upper(), value[_CODE_BYTES : MAX_TEXT_CHARACTERS * 4]
    if code == b"UNICODE":
        # The file's byte order should hold, but Windows ignores it. Spaces and Latin letters show the real one.
        lead = content[::2].count(0) - content[1::2].count(0)
        big_endian = lead > 0 if abs(lead) > 1 else big_endian
        content = content.decode("utf-16-be" if big_endian else "utf-16-le", "replace").encode()
    elif code == b"JIS":
        content = content.decode("iso2022_jp", "replace").encode()
    elif code not in (b"ASCII", b""):
        content = value[: MAX_TEXT_CHARACTERS * 4]
    text = tag_text(content)
    is_junk = _BINARY.search(content.rstrip(b"\0 ").decode("latin-1")) or "\ufffd" in text
    return "" if is_junk or _MACHINE_MADE.search(text) else text
