"""Numbers, angles and positions as cameras and people write them."""

import math
import re
from typing import SupportsFloat

from hereabouts.media.evidence import HeadingClaim, PositionClaim, Source

_NUMBER = r"\d+(?:\.\d*)?"
_MARK = r"""(?:\s|deg|[°º˚'′’"″”:,dm])"""
_ANGLE = re.compile(
    rf"(?P<before>[NSEW])?\s*(?P<sign>[-+])?(?P<d>{_NUMBER})"
    rf"(?:{_MARK}+(?P<m>{_NUMBER})(?:{_MARK}+(?P<s>{_NUMBER}))?)?{_MARK}*(?P<after>[NSEW])?",
    re.IGNORECASE | re.ASCII,
)
_ISO_6709 = re.compile(r"([-+])(\d{1,6}(?:\.\d+)?)([-+])(\d{1,7}(?:\.\d+)?)", re.ASCII)
_LONGEST_ANGLE = 64


def number(value: object) -> float | None:
    """A finite number from a tag: a number, a rational or text such as "375/100"."""
    try:
        if isinstance(value, str):
            numerator, slash, denominator = value.partition("/")
            result = float(numerator) / (float(denominator) if slash else 1)
        elif isinstance(value, SupportsFloat):
            result = float(value)
        else:
            return None
    except (ValueError, ArithmeticError):
        return None
    return result if math.isfinite(result) else None


def angle(text: str, hemispheres: str) -> float | None:
    """Signed degrees from decimal or degree-minute-second text. `hemispheres` is "NS" or "EW"."""
    text = " ".join(text.replace("−", "-").split())
    if len(text) > _LONGEST_ANGLE:
        return None
    if (plain := number(text)) is not None:
        return plain
    if not (match := _ANGLE.fullmatch(text)):
        return None
    letter = ((match["before"] or "") + (match["after"] or "")).upper()
    degrees, minutes, seconds = (float(match[part] or 0) for part in "dms")
    fraction_too_early = (match["m"] and degrees % 1) or (match["s"] and minutes % 1)
    if letter not in ("", *hemispheres) or minutes >= 60 or seconds > 60 or fraction_too_early:
        return None
    size = degrees + minutes / 60 + seconds / 3600
    return in_hemisphere(-size if match["sign"] == "-" else size, letter)


def in_hemisphere(degrees: float | None, reference: str) -> float | None:
    """Applies a hemisphere kept in a field of its own, once, whether or not the value has its sign already."""
    return -abs(degrees) if degrees is not None and reference[:1].upper() in ("S", "W") else degrees


def iso_6709(text: str) -> tuple[float | None, float | None]:
    """Latitude and longitude from a video's "+49.1989+016.6071+222.469/"."""
    if not (match := _ISO_6709.match(text.strip())):
        return None, None
    return _packed(match[1], match[2], 2), _packed(match[3], match[4], 3)


def _packed(sign: str, digits: str, degree_digits: int) -> float:
    """The standard also allows DDMM.M and DDMMSS.S, told apart by their length."""
    value, extra = float(digits), len(digits.partition(".")[0]) - degree_digits
    if extra == 2:
        value = value // 100 + value % 100 / 60
    elif extra == 4:
        value = value // 10_000 + value // 100 % 100 / 60 + value % 100 / 3600
    return -value if sign == "-" else value


def on_earth(lat: float, lon: float) -> bool:
    """False for values out of range, and for the 0,0 that a failed fix leaves."""
    return abs(lat) <= 90 and abs(lon) <= 180 and max(abs(lat), abs(lon)) > 1e-6


def position_claims(
    source: Source, lat: float | None, lon: float | None, accuracy_m: float | None = None
) -> tuple[PositionClaim, ...]:
    """The claim that these values make: none unless they are a place on Earth."""
    if lat is None or lon is None or not on_earth(lat, lon):
        return ()
    return (PositionClaim(source, lat, lon, accuracy_m if accuracy_m and accuracy_m > 0 else None),)


def heading_claims(source: Source, degrees: float | None, reference: str = "") -> tuple[HeadingClaim, ...]:
    """The claim that a compass value makes. A reference of "M" means magnetic north."""
    if degrees is None or abs(degrees) > 360:
        return ()
    return (HeadingClaim(source, degrees % 360 % 360, reference[:1].upper() == "M"),)  # Twice: -1e-20 % 360 is 360.
