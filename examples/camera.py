"""Pictures of the campus, ray-cast from a position and a heading, so that each shows what a camera there would see."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from examples import drawings
from examples.campus import AVENUE, AVENUE_NAME, BUILDINGS, GROUNDS, GROUNDS_NAME, SPOTS, TREES, Point

FOCAL_LENGTH_35MM = 28
SIZE = (720, 480)

_WIDTH, _HEIGHT = 1080, 720  # Drawn larger than `SIZE`, for smooth edges.
_FOCAL_PIXELS = _WIDTH * FOCAL_LENGTH_35MM / 36
_HORIZON = round(0.68 * _HEIGHT)
_EYE_M = 1.7
_LIGHT = {"south": 1.0, "west": 0.9, "east": 0.8, "north": 0.88}
_FLAKES = 700
_TENTS = ((-9, 14), (1, 16), (11, 13), (16, -4), (15, 5))

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Pose:
    """Where the camera stands, which way it faces, and what kind of day it is."""

    at: Point
    heading_deg: float
    snow: bool = False
    fair: bool = False


@dataclass(frozen=True)
class _Panel:
    """A drawing that stands upright between two points."""

    name: str
    left: Point
    right: Point
    drawing: Image.Image


def photograph(pose: Pose) -> tuple[Image.Image, set[str]]:
    """The picture, and the names of the places that can be seen in it."""
    sin, cos = math.sin(math.radians(pose.heading_deg)), math.cos(math.radians(pose.heading_deg))
    across = (np.arange(_WIDTH) + 0.5 - _WIDTH / 2) / _FOCAL_PIXELS
    rays = np.array([sin + across * cos, cos - across * sin])  # (2, width): east and north for each metre of depth.
    rise = (_HORIZON - 0.5 - np.arange(_HEIGHT))[:, None] / _FOCAL_PIXELS
    pixels, ground_names = _backdrop(pose, rays, rise)
    depths, owners = np.full((_HEIGHT, _WIDTH), np.inf), np.full((_HEIGHT, _WIDTH), -1)
    panels = list(_panels(pose, (cos, -sin)))
    for number, panel in enumerate(panels):
        (x, y), (dx, dy) = np.subtract(panel.left, pose.at), np.subtract(panel.right, panel.left)
        with np.errstate(divide="ignore", invalid="ignore"):
            cross = rays[0] * dy - rays[1] * dx
            depth, along = (x * dy - y * dx) / cross, (x * rays[1] - y * rays[0]) / cross
        hit = np.flatnonzero((cross < 0) & (depth > 0.5) & (along >= 0) & (along < 1))
        if not len(hit):
            continue
        columns, drawing = slice(hit[0], hit[-1] + 1), panel.drawing
        scale = _FOCAL_PIXELS / depth[columns].min()
        top = _HORIZON - scale * drawing.height / drawings.PIXELS_PER_M
        rows = slice(max(int(top), 0), _HORIZON + math.ceil(scale * _EYE_M))
        down = drawing.height - (_EYE_M + rise[rows] * depth[columns]) * drawings.PIXELS_PER_M
        colours = np.asarray(drawing)[
            down.astype(int).clip(0, drawing.height - 1), (along[columns] * drawing.width).astype(int)
        ]
        seen = (down >= 0) & (down < drawing.height) & (colours[..., 3] > 0) & (depth[columns] < depths[rows, columns])
        np.copyto(pixels[rows, columns], colours[..., :3], where=seen[..., None])
        np.copyto(depths[rows, columns], depth[columns], where=seen)
        owners[rows, columns][seen] = number
    names = {panels[number].name for number in np.flatnonzero(np.bincount(owners[owners >= 0]))} - {""}
    picture = Image.fromarray(pixels)
    if pose.snow:
        flakes = ImageDraw.Draw(picture)
        for x, y, size in np.random.default_rng(0).random((_FLAKES, 3)).tolist():
            flakes.circle((x * _WIDTH, y * _HEIGHT), 1.5 + 3.5 * size**2, "white")
    return picture.resize(SIZE, Image.Resampling.BILINEAR), names | ground_names


def _panels(pose: Pose, right: Point) -> Iterator[_Panel]:
    for building in BUILDINGS:
        for side, ends in building.walls.items():
            size_m, door = (math.dist(*ends), building.height_m), side == building.door
            drawing = drawings.wall(*size_m, building.colour, _LIGHT[side], building.name, door, pose.snow)
            yield _Panel(building.name, *ends, drawing)
    cutouts = [(spot.name, spot.at, spot.look) for spot in SPOTS] + [("", at, "tree") for at in TREES]
    for name, (x, y), look in cutouts + [("", at, "tent") for at in _TENTS if pose.fair]:
        drawing = drawings.cutout(look, pose.snow)
        dx, dy = (part * drawing.width / drawings.PIXELS_PER_M / 2 for part in right)
        yield _Panel(name, (x - dx, y - dy), (x + dx, y + dy), drawing)


def _backdrop(pose: Pose, rays: Floats, rise: Floats) -> tuple[NDArray[np.uint8], set[str]]:
    """The sky and the ground, (height, width, 3), and the names of the ground in view."""
    low, high = ((226, 230, 236), (160, 172, 190)) if pose.snow else ((205, 228, 245), (70, 135, 215))
    pixels = np.empty((_HEIGHT, _WIDTH, 3), np.uint8)
    pixels[:_HORIZON] = (low + np.subtract(high, low) * rise[:_HORIZON] / rise[0])[:, None]
    x, y = (start - _EYE_M / rise[_HORIZON:] * ray for start, ray in zip(pose.at, rays, strict=True))
    (west, middle), (east, _) = AVENUE
    ground = np.zeros(x.shape, int)
    ground[(abs(x) < 26) & (abs(y) < 50)] = 1
    ground[(ground == 1) & ((x // 2 + y // 2) % 2 == 0)] = 2
    ground[(abs(y - middle) < 3.5) & (x > west) & (x < east)] = 3
    summer = [(104, 158, 78), (198, 190, 176), (186, 178, 164), (92, 94, 100)]
    winter = [(244, 247, 251), (238, 242, 248), (235, 239, 246), (196, 200, 208)]
    pixels[_HORIZON:] = np.array(winter if pose.snow else summer, np.uint8)[ground]
    on_campus = (x > GROUNDS[0]) & (y > GROUNDS[1]) & (x < GROUNDS[2]) & (y < GROUNDS[3])
    return pixels, {name for name, seen in ((GROUNDS_NAME, on_campus), (AVENUE_NAME, ground == 3)) if seen.any()}
