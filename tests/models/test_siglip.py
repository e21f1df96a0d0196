import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import hereabouts
from hereabouts.models import siglip
from tests.models import samples

LEAST_COSINE = 0.998


@pytest.fixture(scope="module")
def reference():
    return dict(np.load(samples.REFERENCE))


@pytest.fixture(scope="module")
def text_encoder():
    return siglip.TextEncoder()


@pytest.fixture(scope="module")
def picture_encoder():
    return siglip.PictureEncoder()


@pytest.fixture(scope="module")
def pictures():
    return np.stack([siglip.prepare(picture) for picture in samples.pictures()])


@pytest.fixture(scope="module")
def picture_vectors(picture_encoder, pictures):
    return picture_encoder.encode(pictures)


def assert_near(vectors, expected):
    assert vectors.dtype == np.float32
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert (vectors * expected).sum(axis=1).min() >= LEAST_COSINE


def test_pictures_match_the_reference(picture_vectors, reference):
    assert_near(picture_vectors, reference["pictures"])


def test_texts_match_the_reference(text_encoder, reference):
    assert [text_encoder.token_ids(text) for text in samples.TEXTS] == reference["token_ids"].tolist()
    assert_near(text_encoder.encode(samples.TEXTS), reference["texts"])


def test_probabilities_match_the_reference(reference):
    probabilities = siglip.match_probability(reference["pictures"] @ reference["texts"].T)
    assert probabilities == pytest.approx(reference["probabilities"], rel=1e-3)
    assert siglip.match_probability([-1, 1]) == pytest.approx([0, 1])


def test_each_text_finds_its_picture_in_any_language(text_encoder, picture_vectors):
    count = len(samples.PICTURES)
    cosines = text_encoder.encode(samples.TEXTS[:count]) @ picture_vectors[:count].T
    assert cosines.argmax(axis=1).tolist() == list(range(count))


def test_a_vector_depends_on_neither_batch_nor_thread(picture_encoder, pictures, picture_vectors):
    with ThreadPoolExecutor(4) as pool:
        alone = np.concatenate(list(pool.map(picture_encoder.encode, pictures[:4, None])))
    assert np.array_equal(alone, picture_vectors[:4])
    assert np.array_equal(siglip.PictureEncoder(threads=1).encode(pictures[:1]), picture_vectors[:1])


def test_nothing_encodes_to_nothing(text_encoder, picture_encoder, pictures):
    assert text_encoder.encode([]).shape == picture_encoder.encode(pictures[:0]).shape == (0, siglip.DIM)


def test_a_text_is_cut_after_63_tokens(text_encoder):
    whole = "dog" + " dog" * 62
    assert not text_encoder.is_cut(whole)
    assert text_encoder.is_cut(whole + " cat")
    assert text_encoder.token_ids(whole + " cat" * 10_000) == text_encoder.token_ids(whole)


@settings(max_examples=20)
@given(st.text(st.characters() | st.sampled_from("\0\udcff")))
def test_any_text_gives_a_unit_vector(text_encoder, text):
    assert np.linalg.norm(text_encoder.encode([text])) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize(("mode", "size"), [("L", (1, 1)), ("RGBA", (5000, 3)), ("P", (224, 224)), ("CMYK", (30, 900))])
def test_any_picture_is_prepared(mode, size):
    pixels = siglip.prepare(Image.new("RGB", size, "white").convert(mode))
    assert (pixels.shape, pixels.dtype, pixels.min()) == ((224, 224, 3), np.uint8, 255)


def run_python(script, **variables):
    # OpenVINO keeps quiet by itself where CI is set, which would hide what it does for a user.
    environment = {name: value for name, value in os.environ.items() if name not in ("CI", "TF_BUILD", "JENKINS_URL")}
    command = [sys.executable, "-c", script]
    done = subprocess.run(command, env=environment | variables, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@pytest.mark.usefixtures("text_encoder")
def test_loading_and_encoding_open_no_socket_and_start_no_process():
    script = """
import os, sys
def refuse(event, arguments):
    if event.startswith(("socket.", "urllib.", "subprocess.", "os.fork", "os.posix_spawn", "_winapi.CreateProcess")):
        print(event, flush=True)
        os._exit(0)
sys.addaudithook(refuse)
import numpy as np
from hereabouts.models import siglip
siglip.TextEncoder().encode(["a dog"])
siglip.PictureEncoder().encode(np.zeros((1, 224, 224, 3), np.uint8))
print("encoded", *[name for name, module in sys.modules.items() if module and name.startswith("openvino_telemetry")])
import socket
socket.socket()
"""
    assert run_python(script) == ["encoded", "socket.__new__"]


def test_only_one_module_imports_openvino():
    sources = Path(hereabouts.__file__).parent.rglob("*.py")
    statements = ("import openvino", "from openvino")
    assert [path.name for path in sources if any(map(path.read_text("utf-8").__contains__, statements))] == [
        "runtime.py"
    ]


def test_asking_whether_the_model_is_ready_loads_and_writes_nothing(tmp_path):
    script = """
import sys
from hereabouts.models import siglip
print(siglip.is_ready(), *{"onnx", "openvino", "PIL", "sentencepiece", "ssl"} & set(sys.modules))
"""
    assert run_python(script, HEREABOUTS_CACHE=str(tmp_path)) == ["False"]
    assert list(tmp_path.iterdir()) == []
