"""Where shots begin, and which frames stand for them."""

import io
import tracemalloc
from itertools import chain, pairwise

import numpy as np
import pytest
from PIL import Image

from bench import shots as bench
from hereabouts.vision.shots import watch
from hereabouts.vision.takes import LONGEST_S
from tests.vision.videos import dissolve, fade, filmed, flat, mixed, scene, take, wipe, write_video


@pytest.fixture
def shots_of(tmp_path):
    def shots_of(frames, **options):
        shots = list(watch(write_video(tmp_path / "clip.mp4", frames, **options)))
        assert [shot.is_last for shot in shots] == [False] * (len(shots) - 1) + [True]
        assert (shots[0].start_s, shots[0].boundary) == (0, "start")
        assert all(one.start_s < one.end_s == other.start_s for one, other in pairwise(shots))
        return shots

    return shots_of


def boundaries(shots):
    return [(round(shot.start_s * 25), shot.boundary) for shot in shots[1:]]


def test_cuts_are_found_on_the_frame_however_short_the_shot(shots_of):
    shots = shots_of(take(1, 30, right=0.4) + take(2, 3) + take(3, 20, zoom=1.3))
    assert boundaries(shots) == [(30, "cut"), (33, "cut")]
    assert shots[-1].end_s == pytest.approx(53 / 25)


def test_a_jump_within_one_scene_is_a_cut(shots_of):
    pan = take(1, 100, right=1)
    assert boundaries(shots_of([pan[0]] * 20 + [pan[60]] * 20)) == [(20, "cut")]


@pytest.mark.parametrize("count", [8, 30])
@pytest.mark.parametrize("edit", [dissolve, wipe])
def test_a_gradual_transition_is_one_boundary(shots_of, edit, count):
    [(frame, boundary)] = boundaries(shots_of(edit(take(1, 60, right=0.1), take(2, 60, zoom=1.1), count)))
    assert (boundary, 60 - count <= frame <= 60) == ("gradual", True)


@pytest.mark.parametrize("level", [0, 255])
def test_a_fade_out_and_in_is_one_boundary(shots_of, level):
    [(frame, boundary)] = boundaries(shots_of(fade(take(1, 40), take(2, 40), 12, level)))
    assert (boundary, 38 <= frame <= 44) == ("gradual", True)


@pytest.mark.parametrize("start", [296, 300, 304])
def test_a_dissolve_is_found_once_where_two_stretches_of_work_meet(shots_of, start):
    one, other = take(1, 1), take(2, 1)
    assert [boundary for _, boundary in boundaries(shots_of(dissolve(one * (start + 8), other * 130, 16)))] == [
        "gradual"
    ]


def flashed(frames, share):
    return frames[:20] + [mixed(frame, 255, share) for frame in frames[20:22]] + frames[22:]


@pytest.mark.parametrize(
    "frames",
    [
        pytest.param(lambda: flashed(take(1, 45, right=0.1), 0.7), id="flash"),
        pytest.param(lambda: flashed(take(1, 45, right=0.1), 1), id="blinding flash"),
        pytest.param(lambda: take(1, 1) * 20 + [frame // 2 for frame in take(1, 1)] * 20, id="a lamp goes out"),
        pytest.param(lambda: (pan := take(1, 10, right=1.5))[:1] * 20 + pan + pan[-1:] * 20, id="whip pan"),
        pytest.param(lambda: take(2, 1) + take(1, 30) + take(3, 2), id="stray frames at the ends"),
        pytest.param(lambda: [frame for frame in take(1, 20, right=1) for _ in range(3)], id="repeated frames"),
    ],
)
def test_what_only_looks_like_a_transition(shots_of, frames):
    assert boundaries(shots_of(frames())) == []


def test_black_belongs_to_a_shot_and_is_never_a_key_frame(shots_of):
    shots = shots_of(flat(0, 100) + take(1, 5) + flat(0, 50) + take(2, 5) + flat(0, 50))
    assert boundaries(shots) == [(155, "cut")]
    assert min(np.std(picture) for shot in shots for picture in shot.key_frames) > 20


@pytest.mark.parametrize("frames", [lambda: take(1, 1), lambda: take(1, 7), lambda: flat(0, 40)])
def test_every_video_has_a_shot(shots_of, frames):
    [shot] = shots_of(frames())
    assert (shot.end_s, len(shot.key_frames)) == (pytest.approx(len(frames()) / 25), 1)


def test_a_long_take_is_split_as_the_view_changes(shots_of):
    walk = filmed(scene(1, (1600, 256)), 240, right=5)
    shots = shots_of(walk, rate=8)
    assert [(shot.boundary, shot.motion.camera) for shot in shots[1:]] == [("split", "right")] * 4


def test_a_take_that_never_changes_is_split_only_by_its_length(shots_of):
    shots = shots_of(take(1, 1) * 200, rate=2)
    assert [shot.boundary for shot in shots] == ["start", "split"]
    assert LONGEST_S - 3 < shots[0].end_s <= LONGEST_S


def test_key_frames_and_icon_cover_the_shot(shots_of):
    [shot] = shots_of(take(1, 150, right=0.8))
    middle, first, last = (np.asarray(picture, float) for picture in shot.key_frames)
    assert min(np.abs(first - middle).mean(), np.abs(last - middle).mean()) > 10
    icon = Image.open(io.BytesIO(shot.icon))
    assert (icon.format, icon.n_frames, icon.size) == ("WEBP", 8, (108, 72))


def test_memory_does_not_grow_with_the_length(tmp_path):
    takes, peaks = [take(seed, 20, right=0.2, size=(96, 64)) for seed in range(3)], []
    for rounds in (4, 40):
        path = write_video(tmp_path / f"{rounds}.mp4", chain(*takes * rounds), rate=6)
        tracemalloc.start()
        assert sum(1 for _ in watch(path)) == 3 * rounds
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]


def test_edited_footage(data):
    scores = []
    for _, path, rate, truth in bench.labelled(data):
        found = [round(shot.start_s * rate) for shot in watch(path) if shot.boundary in ("cut", "gradual")]
        scores.append(bench.f1(found, truth))
    assert np.mean(scores) >= 0.9


def test_a_phones_clip_is_one_shot_though_it_changes_as_it_starts(data):
    for name in ("motion/IMG_7943_HEVC.MOV", "video/ftyp3gp5.mp4"):
        assert len(list(watch(data / "formats" / name))) == 1
