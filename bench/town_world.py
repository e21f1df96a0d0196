"""A simulated town, and what its cameras truly see. It shares no code with the product's geometry."""

import math
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

BLOCKS = 5
BLOCK_M = 60.0
STREET_M = 18.0
EYE_M = 1.6
FOV_DEG = 67.0
COLUMNS = 320
ASPECT = 0.75
SHOWN_SHARE = 0.01
"""A picture shows the buildings that fill at least this much of it."""


@dataclass(frozen=True)
class Town:
    """In metres east and north."""

    corners: Array
    """(buildings, 4, 2)"""
    heights_m: Array
    cameras: Array
    """(pictures, 2)"""
    headings_deg: Array


def build(random: np.random.Generator, pictures: int) -> Town:
    """Blocks of terraces, detached houses, gaps and a few towers on a turned grid. Cameras stand in the streets."""
    pitch_m, corners = BLOCK_M + STREET_M, []
    for column, row in product(range(BLOCKS), repeat=2):
        cuts = [np.linspace(0, BLOCK_M, count + 1) for count in (random.integers(2, 5), 2)]
        for (west, east), (south, north) in product(*map(pairwise, cuts)):
            if random.random() < 0.85:
                left, right, front, back = random.uniform(0, 4, 4) * (random.random() < 0.6)
                xs, ys = (west + left, east - right), (south + front, north - back)
                lot = np.array([(xs[0], ys[0]), (xs[1], ys[0]), (xs[1], ys[1]), (xs[0], ys[1])])
                corners.append(lot + np.array([column, row]) * pitch_m)
    is_tower = random.random(len(corners)) < 0.05
    heights_m = np.where(is_tower, random.uniform(40, 80, len(corners)), random.uniform(6, 22, len(corners))).round()
    across = random.integers(0, BLOCKS + 1, pictures) * pitch_m - random.uniform(1, STREET_M - 1, pictures)
    cameras = random.permuted(np.column_stack([across, random.uniform(0, BLOCKS * pitch_m, pictures)]), axis=1)
    angle = random.uniform(0, math.pi / 2)
    turn = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
    return Town(np.array(corners) @ turn, heights_m, cameras @ turn, random.uniform(0, 360, pictures))


def shares_of_frame(town: Town, picture: int) -> Array:
    """How much of a picture each building fills, by casting a ray through each column of a level pinhole camera."""
    heading = math.radians(town.headings_deg[picture])
    axes = np.array([[math.cos(heading), math.sin(heading)], [-math.sin(heading), math.cos(heading)]])
    right, ahead = ((town.corners - town.cameras[picture]) @ axes).transpose(2, 0, 1)
    half_width = math.tan(math.radians(FOV_DEG / 2))
    slopes = ((np.arange(COLUMNS) + 0.5) / COLUMNS * 2 - 1)[:, None, None] * half_width
    side = right - slopes * ahead
    next_side = np.roll(side, -1, axis=2)
    with np.errstate(divide="ignore", invalid="ignore"):
        depth_m = ahead + (np.roll(ahead, -1, axis=1) - ahead) * side / (side - next_side)
    depth_m = np.where((side * next_side < 0) & (depth_m > 0), depth_m, np.inf).min(axis=2)
    order = depth_m.argsort(axis=1)
    depth_m = np.take_along_axis(depth_m, order, axis=1)
    half_height = half_width * ASPECT
    skyline = np.maximum.accumulate(np.minimum((town.heights_m[order] - EYE_M) / depth_m, half_height), axis=1)
    ground = np.maximum(-EYE_M / depth_m[:, :1], -half_height)
    visible = np.diff(skyline, axis=1, prepend=ground)
    return np.bincount(order.ravel(), visible.ravel(), len(town.corners)) / (COLUMNS * 2 * half_height)
