import numpy as np
import pytest

from bench.sounds import film, noise, silence
from hereabouts.core.errors import UnreadableFileError
from hereabouts.core.speech import SAMPLE_RATE_HZ
from hereabouts.media.audio import read_sound

BURST_AT_9_S = np.concatenate([silence(9), noise("siren", 1), silence(2)])


def loud_s(path):
    """When the sound first and last is loud."""
    times = [s.start_s + np.flatnonzero(np.abs(s.samples) > 0.1) / SAMPLE_RATE_HZ for s in read_sound(path, 60)]
    return np.concatenate(times)[[0, -1]]


@pytest.mark.parametrize(
    ("name", "codec"),
    [("a.mp4", "aac"), ("a.mov", "pcm_s16le"), ("a.mkv", "libopus"), ("a.mts", "ac3"), ("a.avi", "pcm_s16le")],
)
def test_sound_keeps_its_time_in_each_container(tmp_path, name, codec):
    assert loud_s(film(tmp_path / name, BURST_AT_9_S, codec=codec)) == pytest.approx([9, 10], abs=0.1)


def test_time_runs_on_through_recordings_that_were_joined(tmp_path):
    parts = [film(tmp_path / "a.mts", sound, codec="ac3").read_bytes() for sound in (silence(5), BURST_AT_9_S)]
    (tmp_path / "joined.mts").write_bytes(b"".join(parts))
    assert loud_s(tmp_path / "joined.mts") == pytest.approx([14, 15], abs=0.2)


def test_sound_keeps_its_time_after_lost_packets(tmp_path):
    path = film(tmp_path / "a.mts", BURST_AT_9_S, codec="ac3")
    whole, kept = path.read_bytes(), path.stat().st_size // 188 // 4 * 188
    path.write_bytes(whole[:kept] + whole[2 * kept :])
    assert loud_s(path) == pytest.approx([9, 10], abs=0.1)


def test_stretches_follow_on_from_each_other(tmp_path):
    whole = noise("hiss", 10)
    sounds = list(read_sound(film(tmp_path / "a.mov", whole, codec="pcm_f32le"), 4))
    assert [sound.start_s for sound in sounds] == pytest.approx([0, sounds[0].end_s, sounds[1].end_s])
    assert np.array_equal(np.concatenate([sound.samples for sound in sounds]), whole)


def test_a_cut_off_video_gives_the_sound_that_it_has(tmp_path):
    path = film(tmp_path / "a.mkv", noise("hiss", 20))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    (sound,) = read_sound(path, 60)
    assert 7 < sound.end_s < 12


def test_a_silent_film_has_no_sound_and_a_damaged_one_a_reason(tmp_path):
    path = film(tmp_path / "a.mp4", None)
    assert list(read_sound(path, 60)) == []
    path.write_bytes(b"no video")
    with pytest.raises(UnreadableFileError, match="damaged"):
        list(read_sound(path, 60))
