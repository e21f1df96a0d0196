import numpy as np
import pytest

from hereabouts.core.motion import CAMERA, DIRECTIONS, INTENSITY, SUBJECT, ZOOM
from hereabouts.vision.shots import watch
from tests.vision.videos import SIZE, flat, take, write_video


@pytest.fixture
def motion_of(tmp_path):
    def motion_of(frames, **options):
        [shot] = watch(write_video(tmp_path / "clip.mp4", frames, **options))
        return shot.motion

    return motion_of


def main_direction(row):
    return DIRECTIONS[row[:ZOOM].argmax()]


@pytest.mark.parametrize(
    ("move", "camera"),
    [
        ({}, "static"),
        ({"right": 0.12}, "right"),
        ({"right": -1.5}, "left"),
        ({"down": -0.3}, "up"),
        ({"down": 0.3}, "down"),
        ({"zoom": 1.3}, "in"),
        ({"zoom": 0.8}, "out"),
    ],
)
def test_the_cameras_main_move(motion_of, move, camera):
    assert motion_of(take(1, 50, **move)).camera == camera


def test_speeds_are_in_picture_sizes_a_second(motion_of):
    camera, subject = motion_of(take(1, 51, right=0.4, down=-0.4, zoom=1.2)).descriptor
    speed = np.hypot(0.4, 0.4) / 2 * (SIZE[0] / SIZE[1]) ** 0.5
    assert main_direction(camera) == "up-right"
    assert (camera[:ZOOM].sum(), camera[ZOOM]) == pytest.approx((speed, np.log(1.2) / 2), rel=0.12)
    assert subject[INTENSITY] < 0.1 * camera[INTENSITY]


def test_something_that_passes_a_still_camera(motion_of):
    frames, thing = [frame.copy() for frame in take(1, 1) * 50], take(2, 1)[0][:60, :60]
    for index, frame in enumerate(frames):
        frame[34:94, 120 - 2 * index : 180 - 2 * index] = thing
    motion = motion_of(frames)
    assert (motion.camera, main_direction(motion.descriptor[SUBJECT])) == ("static", "left")
    assert motion.descriptor[SUBJECT, INTENSITY] > 5 * motion.descriptor[CAMERA, INTENSITY]


def test_a_shaking_hand_is_a_static_camera_with_some_intensity(motion_of):
    sway = take(1, 5, right=0.03)
    motion = motion_of((sway + sway[::-1]) * 8)
    assert (motion.camera, motion.descriptor[CAMERA, INTENSITY] > 0.05) == ("static", True)


def test_black_bars_do_not_hold_the_picture_still(motion_of):
    frames = [np.pad(frame[24:-24], ((24, 24), (0, 0), (0, 0))) for frame in take(1, 25, down=0.8)]
    assert motion_of(frames).camera == "down"


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_directions_are_as_displayed(motion_of, turns):
    stored = [np.rot90(frame, -turns) for frame in take(1, 25, right=0.3)]
    assert motion_of(stored, rotation=90 * turns).camera == "right"


def test_nothing_is_claimed_where_nothing_can_be_tracked(motion_of):
    motion = motion_of(flat(128, 25))
    assert (motion.camera, motion.descriptor.any()) == (None, False)
