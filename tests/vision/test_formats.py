"""The same edit, however it was recorded or damaged."""

import errno
import io
from fractions import Fraction

import numpy as np
import pytest

from hereabouts.core.errors import UnreadableFileError
from hereabouts.media.colour import HLG, PQ
from hereabouts.vision.shots import play, watch
from tests.vision.videos import SIZE, take, write_video

EDIT = take(1, 1) * 25 + take(2, 25, right=0.3)


def summary(path, threads=1):
    return [(round(shot.start_s, 2), round(shot.end_s, 2), shot.motion.camera) for shot in watch(path, threads)]


def error_of(shot, truth=EDIT[0]):
    return np.abs(np.asarray(shot.key_frames[0], float) - truth).mean()


@pytest.mark.parametrize(
    ("name", "codec", "pixels"),
    [
        ("a.mp4", "libx264", "yuv420p"),
        ("a.mov", "libx265", "yuv420p10le"),
        ("a.mkv", "libsvtav1", "yuv420p"),
        ("a.webm", "libvpx-vp9", "yuv420p"),
        ("a.avi", "libx264", "yuv420p"),
        ("a.avi", "mjpeg", "yuvj422p"),
        ("a.mts", "libx264", "yuv420p"),
        ("a.mpg", "mpeg2video", "yuv420p"),
    ],
)
def test_containers_and_codecs(tmp_path, name, codec, pixels):
    path = write_video(tmp_path / name, EDIT, codec=codec, pixels=pixels)
    assert summary(path) == summary(path, threads=3) == [(0, 1, "static"), (1, 2, "right")]
    assert error_of(next(watch(path))) < 8


def test_a_variable_frame_rate_keeps_its_times(tmp_path):
    times_s = [*np.arange(25) / 5, *(5 + np.arange(25) / 50)]
    assert summary(write_video(tmp_path / "a.mkv", EDIT, times_s=times_s))[0] == (0, 5, "static")


def test_slow_motion(tmp_path):
    path = write_video(tmp_path / "a.mp4", [frame for frame in EDIT for _ in range(5)], rate=250)
    assert [shot.start_s for shot in watch(path)] == [0, pytest.approx(0.5, abs=0.02)]


def test_a_turned_video_is_upright(tmp_path):
    path = write_video(tmp_path / "a.mov", [np.rot90(frame) for frame in EDIT], rotation=-90)
    assert error_of(next(watch(path))) < 8


def test_oblong_pixels_are_made_square(tmp_path):
    squeezed = [frame[:, ::2] for frame in EDIT]
    path = write_video(tmp_path / "a.mts", squeezed, sample_aspect_ratio=Fraction(2))
    assert next(watch(path)).key_frames[0].size == SIZE


def test_interlaced_fields_leave_one_cut_and_no_combs(tmp_path):
    size = (720, 576)
    fields = take(1, 21, right=0.5, size=size) + take(2, 21, right=0.5, size=size)
    odd = (np.arange(size[1]) % 2 == 1)[:, None, None]
    frames = [np.where(odd, second, first) for first, second in zip(fields[::2], fields[1::2], strict=True)]
    shots = list(watch(write_video(tmp_path / "a.mts", frames, options={"x264-params": "tff=1"})))
    assert [(shot.start_s, shot.motion.camera) for shot in shots] == [(0, "right"), (0.4, "right")]
    rows = np.asarray(shots[1].key_frames[0], float)
    assert np.abs(rows[1:] - rows[:-1]).mean() < 1.5 * np.abs(rows[:, 1:] - rows[:, :-1]).mean()


@pytest.mark.parametrize("transfer", [PQ, HLG])
def test_hdr_is_tone_mapped(tmp_path, transfer):
    grey = EDIT[0].mean(axis=2, keepdims=True).repeat(3, axis=2) * 0.8 / 255
    nits = 203 * ((grey + 0.055) / 1.055) ** 2.4
    power, scene = (nits / 10_000) ** 0.1593, (nits / 1000) ** (1 / 1.2)
    pq = ((0.8359 + 18.8516 * power) / (1 + 18.6875 * power)) ** 78.84
    hlg = np.where(scene <= 1 / 12, np.sqrt(3 * scene), 0.1788 * np.log(np.abs(12 * scene - 0.2847)) + 0.5599)
    frames = [np.rint(255 * (pq if transfer == PQ else hlg)).astype(np.uint8)] * 5
    colours = {"pixels": "yuv420p10le", "color_trc": transfer, "color_primaries": 9}
    [shot] = watch(write_video(tmp_path / "a.mov", frames, codec="libx265", options={"crf": "10"}, **colours))
    assert error_of(shot, 255 * grey) < 4 < np.abs(frames[0] - 255 * grey).mean()


def test_joined_recordings_run_on_through_a_change_of_size(tmp_path):
    parts = [write_video(tmp_path / "a.mts", EDIT), write_video(tmp_path / "b.mts", take(3, 25, size=(320, 240)))]
    (tmp_path / "both.mts").write_bytes(b"".join(part.read_bytes() for part in parts))
    assert [times[:2] for times in summary(tmp_path / "both.mts")] == [(0, 1), (1, 2), (2, 3)]


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.avi", "a.mts"])
def test_a_file_that_is_cut_off_yields_what_it_can(tmp_path, name):
    frames = EDIT + take(3, 100, zoom=3)
    path = write_video(tmp_path / name, frames, container={"movflags": "faststart"} if name == "a.mp4" else {})
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    shots = summary(path)
    assert [shot[0] for shot in shots] == [0, 1, 2]
    assert 2.5 < shots[-1][1] < 5.5


def test_a_damaged_stretch_is_passed_over(tmp_path):
    path = write_video(tmp_path / "a.mts", take(3, 100, zoom=3) + EDIT, options={"g": "10"})
    content = bytearray(path.read_bytes())
    content[20_000:30_000] = bytes(10_000)
    path.write_bytes(content)
    assert summary(path)[-2:] == [(4, 5, "static"), (5, 6, "right")]


def test_what_is_no_video_is_refused(tmp_path):
    (tmp_path / "a.mp4").write_bytes(b"not a video" * 100)
    with pytest.raises(UnreadableFileError, match="not a video"):
        list(watch(tmp_path / "a.mp4"))


@pytest.mark.parametrize("threads", [1, 3])
def test_a_large_video_is_thinned_but_its_cuts_are_on_the_frame(tmp_path, threads):
    size = (1280, 720)
    frames = take(1, 21, right=0.1, size=size) + take(2, 22, right=0.1, size=size) + take(3, 9, size=size)
    path = write_video(tmp_path / "a.mp4", frames, options={"x264-params": "scenecut=0:b-adapt=0"})
    assert summary(path, threads) == [(0, 0.84, "right"), (0.84, 1.72, "right"), (1.72, 2.08, "static")]
    assert len(list(play(path, threads))) < 0.85 * len(frames)


def test_a_failing_drive_is_not_taken_for_the_end_of_the_video(tmp_path):
    class Failing(io.FileIO):
        def read(self, size):
            if self.tell() > 60_000:
                raise OSError(errno.EIO, "Input/output error")
            return super().read(size)

    class OnFailingDrive(type(tmp_path)):
        def open(self, mode):
            return Failing(self)

    path = write_video(tmp_path / "a.mkv", take(3, 100, zoom=3), options={"crf": "5"})
    with pytest.raises(UnreadableFileError, match="Input/output error") as caught:
        list(watch(OnFailingDrive(path)))
    assert caught.value.__cause__.errno == errno.EIO
