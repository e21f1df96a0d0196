"""The numbers of countries and regions.

Catalogs store them, so each is derived from its ISO 3166 code alone and survives any update of the gazetteer.
"""

_DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"

UNKNOWN = 0


def number_of(code: str) -> int:
    """The number of a country ("PT") or a region ("DE-BY"). It fits in 32 bits."""
    return int(code.replace("-", ""), len(_DIGITS))


def code_of(number: int) -> str:
    """The ISO 3166 code of a country's or a region's number."""
    letters = ""
    while number > 0:
        number, digit = divmod(number, len(_DIGITS))
        letters = _DIGITS[digit] + letters
    return f"{letters[:2]}-{letters[2:]}" if letters[2:] else letters
