"""Where the sun stands at each moment's own place, and what people call the light it gives.

The position follows the low-precision formulas of the Astronomical Almanac. Libraries take one time and place a call,
which is too slow for a whole collection; the tests compare these formulas with one of them.
"""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hereabouts.language.time.spans import DAY_S
from hereabouts.language.time.times import Floats, Mask, Moments

_J2000_S = 946_728_000
"""Noon UTC on 1 January 2000, from which the formulas count days."""
_SOLAR_S_PER_DEG = DAY_S / 360

HORIZON_DEG = -0.833
"""The sun's centre as its rim touches the horizon, with refraction."""
TWILIGHT_DEG = -6.0
"""The end of civil twilight."""
LOW_DEG = 6.0
"""The top of the golden hour: about 40 minutes from the horizon at middle latitudes."""


class Sky(NamedTuple):
    """A band of the sun's elevation."""

    low_deg: float = -90
    high_deg: float = 90
    half: Literal["rising", "setting", "either"] = "either"

    def holds(self, moments: Moments) -> Mask:
        """For moments with a position. Without a UTC offset, the clock is taken to keep local solar time."""
        offset_s = np.where(np.isnan(moments.utc_offset_s), moments.lon * _SOLAR_S_PER_DEG, moments.utc_offset_s)
        elevation_deg, rising = sun_position(moments.local_s - offset_s, moments.lat, moments.lon)
        inside = (elevation_deg >= self.low_deg) & (elevation_deg <= self.high_deg)
        return inside if self.half == "either" else inside & (rising if self.half == "rising" else ~rising)


def sun_position(utc_s: Floats, lat: Floats, lon: Floats) -> tuple[NDArray[np.float32], Mask]:
    """The sun's elevation in degrees, without refraction, and whether it is rising. All shapes are (n,)."""
    days = (utc_s - _J2000_S) / DAY_S
    anomaly = _radians(357.528 + 0.9856003 * days)
    longitude = _radians(280.460 + 0.9856474 * days + 1.915 * np.sin(anomaly) + 0.020 * np.sin(2 * anomaly))
    tilt = np.float32(np.radians(23.437))
    sin_declination = np.sin(tilt) * np.sin(longitude)
    right_ascension = np.arctan2(np.cos(tilt) * np.sin(longitude), np.cos(longitude))
    hour_angle = _radians(280.46062 + 360.98564737 * days + lon) - right_ascension
    latitude = _radians(lat)
    sin_elevation = np.sin(latitude) * sin_declination
    sin_elevation += np.cos(latitude) * np.sqrt(1 - sin_declination**2) * np.cos(hour_angle)
    return np.degrees(np.arcsin(np.clip(sin_elevation, -1, 1))), np.sin(hour_angle) < 0


def _radians(degrees: Floats) -> NDArray[np.float32]:
    """Within one turn, where single precision is exact enough and its sines are several times quicker."""
    turns = degrees / 360
    return ((turns - np.floor(turns)) * (2 * np.pi)).astype(np.float32)
