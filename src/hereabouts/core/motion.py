"""How a shot begins and moves: the camera's main move, and a descriptor.

The descriptor is an array (2, 10), with a row for the camera and one for what moves in the picture. Each holds eight
directions, zoom and intensity. Speeds are in picture sizes a second, where the size is the side of
a square of the same area.
"""

from typing import Literal, get_args

Boundary = Literal["start", "cut", "gradual", "split"]
"""How a shot begins. A split lies inside a long take."""

CameraMove = Literal["static", "left", "right", "up", "down", "in", "out"]
"""Where the camera turns or travels. The picture moves the other way."""

CAMERA_MOVES: tuple[CameraMove, ...] = get_args(CameraMove)
DIRECTIONS = ("right", "up-right", "up", "up-left", "left", "down-left", "down", "down-right")

CAMERA, SUBJECT = 0, 1
ZOOM, INTENSITY = 8, 9
"""Zoom is growth a second, so it is positive inwards. Intensity is the mean speed in any direction."""
MOTION_SHAPE = (2, 10)
