import numpy as np
import pytest

from bench.sounds import film, noise, silence
from hereabouts.core.errors import UnreadableFileError
from hereabouts.core.speech import SAMPLE_RATE_HZ
from hereabouts.media.audio import read_sound

BURST_AT_9_S = np.concatenate([silence(9), noise("siren", 1), silence(2)])


@pytest.mark.parametrize(
    ("name", "codec"),
    [("a.mp4", "aac"), ("a.mov", "pcm_s16le"), ("a.mkv", "libopus"), ("a.mts", "ac3"), ("a.avi", "pcm_s16le")],
)
@pytest.mark.parametrize("from_s", [0, 7.3])
def test_sound_keeps_its_time_in_each_container(tmp_path, name, codec, from_s):
    path = film(tmp_path / name, BURST_AT_9_S, codec=codec)
    sound = read_sound(path, from_s, 60)
    loud_s = sound.start_s + np.flatnonzero(np.abs(sound.samples) > 0.1)[[0, -1]] / SAMPLE_RATE_HZ
    assert loud_s == pytest.approx([9, 10], abs=0.1)
    assert sound.is_last


def test_stretches_follow_on_from_each_other(tmp_path):
    whole = noise("hiss", 10)
    path = film(tmp_path / "a.mov", whole, codec="pcm_f32le")
    sounds = [read_sound(path, 0, 4)]
    while not sounds[-1].is_last:
        sounds.append(read_sound(path, sounds[-1].end_s, 4))
    assert [sound.start_s for sound in sounds] == pytest.approx([0, 4, 8])
    assert np.array_equal(np.concatenate([sound.samples for sound in sounds]), whole)


def test_a_cut_off_video_gives_the_sound_that_it_has(tmp_path):
    path = film(tmp_path / "a.mkv", noise("hiss", 20))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert 7 < read_sound(path, 0, 60).end_s < 12


def test_a_silent_film_has_no_sound_and_a_damaged_one_a_reason(tmp_path):
    path = film(tmp_path / "a.mp4", None)
    assert len(read_sound(path, 0, 60).samples) == 0
    path.write_bytes(b"no video")
    with pytest.raises(UnreadableFileError, match="damaged"):
        read_sound(path, 0, 60)
