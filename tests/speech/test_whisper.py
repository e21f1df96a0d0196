import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.sounds import noise, silence
from hereabouts.core.speech import Sound
from hereabouts.models.whisper_listener import Listener, before_loop
from hereabouts.models.whisper_voices import Passage, find_passages


@pytest.fixture(scope="module")
def listener(model):
    return Listener(model)


def passages(*sounds):
    return [passage for some, _ in find_passages(sounds) for passage in some]


@pytest.mark.parametrize("cut_s", [2.05, 3, 4.4])
def test_a_voice_is_not_cut_where_a_stretch_ends(voice, cut_s):
    whole = Sound(np.concatenate([silence(2), voice("The children are playing in the garden."), silence(2)]))
    rest = whole.after(cut_s)
    (passage,) = passages(Sound(whole.samples[: -len(rest.samples)]), rest)
    assert np.array(passage.spans_s) == pytest.approx(np.array(passages(whole)[0].spans_s), abs=0.35)


def test_lines_keep_their_times_though_the_pauses_are_cut_out(listener, voice):
    first, second = voice("The children are playing in the garden."), voice("The old bridge was built from stone.")
    (passage,) = passages(Sound(np.concatenate([silence(3), first, noise("wind", 20), second]), 100))
    garden, bridge = listener.hear(passage)
    assert "garden" in garden.text
    assert "bridge" in bridge.text
    assert (garden.start_s, bridge.start_s) == pytest.approx((103, 123 + len(first) / 16_000), abs=0.5)
    assert 104.5 < garden.end_s < 107


def test_another_language_comes_with_its_english(listener, voice):
    (passage,) = passages(Sound(voice("Heute fahren wir mit dem Zug in die Berge.", "de")))
    german, english = listener.hear(passage)
    assert (german.track, german.language, english.track, english.language) == (0, "de", 1, "en")
    assert "Zug" in german.text
    assert "mountains" in english.text


@pytest.mark.parametrize(("kind", "seed"), [("singing", 5), ("waves", 22)])  # For these waves it names a train.
def test_noise_that_gets_past_the_voice_detector_gives_no_words(listener, kind, seed):
    assert listener.hear(Passage(noise(kind, 4, seed), ((0, 4),))) == []


@given(st.lists(st.integers(0, 9), min_size=1, max_size=12), st.integers(24, 40), st.integers(0, 11))
def test_a_loop_is_cut_off_and_what_came_before_stays(unit, times, extra):
    said = list(range(100, 130))
    assert before_loop(said + unit * times + unit[:extra]) == said
    assert before_loop(said + said) == said + said


def test_onnx_runtime_is_loaded_with_its_telemetry_off():
    script = """
import os, sys
sys.addaudithook(lambda event, what: event == "import" and what[0] == "onnxruntime"
                 and print(os.environ.get("ORT_DISABLE_TELEMETRY")))
sys.addaudithook(lambda event, what: event in ("socket.connect", "socket.getaddrinfo") and print(event))
import numpy as np
from hereabouts.core.speech import Sound
from hereabouts.models.whisper_voices import find_passages
assert "onnxruntime" not in sys.modules
list(find_passages([Sound(np.ones(16_000, np.float32))]))
"""
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    run = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=True)
    assert run.stdout.split() == ["1"]
