"""Positions as unit vectors, on which nearness needs no care at the poles or the date line."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hereabouts.geo.plane import EARTH_RADIUS_M


def unit_vectors(lat: ArrayLike, lon: ArrayLike) -> NDArray[np.float64]:
    """(..., 3) from degrees of shape (...)."""
    phi, lam = np.radians(np.asarray(lat, np.float64)), np.radians(np.asarray(lon, np.float64))
    return np.stack((np.cos(phi) * np.cos(lam), np.cos(phi) * np.sin(lam), np.sin(phi)), axis=-1)


def unit_vector(lat: float, lon: float) -> NDArray[np.float64]:
    """(3,), ten times as fast as `unit_vectors` is for one position."""
    phi, lam = math.radians(lat), math.radians(lon)
    return np.array((math.cos(phi) * math.cos(lam), math.cos(phi) * math.sin(lam), math.sin(phi)))


def chords_m(vectors: NDArray[np.float64], point: NDArray[np.float64]) -> NDArray[np.float64]:
    """(n,) straight-line distances from (n, 3) to (3,): within 0.1% of those over the ground, up to 1,000 km."""
    return np.asarray(EARTH_RADIUS_M * np.sqrt(np.maximum(2 - 2 * (vectors @ point), 0)))


def middle(vectors: NDArray[np.float64]) -> tuple[float, float]:
    """The latitude and longitude of the mean of (n, 3)."""
    x, y, z = vectors.mean(axis=0)
    return round(float(np.degrees(np.arctan2(z, np.hypot(x, y)))), 4), round(float(np.degrees(np.arctan2(y, x))), 4)
