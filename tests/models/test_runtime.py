import subprocess
import sys

import numpy as np
import pytest

from hereabouts.core.errors import HereaboutsError
from hereabouts.models.graph import Graph, Linear
from hereabouts.models.runtime import Network, convert

rng = np.random.default_rng(0)
LAYER = Linear(rng.standard_normal((64, 256), np.float32), rng.standard_normal(64, np.float32))
BATCH = rng.standard_normal((5, 8, 256), np.float32)


@pytest.fixture
def converted(tmp_path):
    (folder := tmp_path / "modèle ü").mkdir()
    graph = Graph(np.float32, (8, 256))
    graph.save(graph.linear(graph.input, LAYER), (8, 64), tmp_path / "layer.onnx")
    convert(tmp_path / "layer.onnx", folder / "layer.xml")
    return folder / "layer.xml"


def assert_runs(network):
    expected = BATCH @ LAYER.weight.T + LAYER.bias
    assert np.linalg.norm(network.run(BATCH) - expected) < 0.02 * np.linalg.norm(expected)


def test_a_network_runs_with_no_cache_a_cache_and_a_damaged_one(converted):
    assert_runs(Network.for_throughput(converted, 2))
    [blob] = converted.parent.glob("*/*.blob")
    assert_runs(Network.for_latency(converted))
    half = blob.read_bytes()[: blob.stat().st_size // 2]
    blob.chmod(0o600)
    blob.write_bytes(half)
    assert_runs(Network.for_latency(converted))


def test_a_damaged_graph_is_named_with_the_remedy(converted):
    converted.write_bytes(bytes(converted.stat().st_size))
    with pytest.raises(HereaboutsError, match=r"could not be loaded .*Delete .*modèle ü"):
        Network.for_latency(converted)


def test_the_first_items_of_a_process_may_arrive_together(converted):
    """A race, which without its lock hangs in some runs only."""
    script = """
import sys, threading
from pathlib import Path
import numpy as np
from hereabouts.models.runtime import Network

together = threading.Barrier(8)
class Late(np.ndarray):
    "Holds each thread as it takes its item, so that all reach OpenVINO at once."
    def __getitem__(self, index):
        if index is None:
            try:
                together.wait(0.3)
            except threading.BrokenBarrierError:
                pass
        return np.asarray(self)[index]

network = Network.for_throughput(Path(sys.argv[1]), 8)
network.run([np.zeros((8, 256), np.float32).view(Late)] * 8)
"""
    assert subprocess.run([sys.executable, "-c", script, converted], timeout=60).returncode == 0
