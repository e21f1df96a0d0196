"""Running a graph on OpenVINO. No other module imports it."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Importing OpenVINO sends a usage event, unless its telemetry package fails to import: then it takes a stub.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

import openvino  # type: ignore[import-untyped]  # noqa: E402

# How many activations share a scale when they are rounded to int8: 256 is less exact and no faster.
QUANTIZATION_GROUP = 128


class Network:
    """A compiled graph that any thread may run. Up to `threads` items run at once, on one copy of the weights."""

    def __init__(self, path: Path, threads: int) -> None:
        core = openvino.Core()
        model = core.read_model(path)
        shape = model.input().get_partial_shape()
        shape[0] = openvino.Dimension(1)
        model.reshape(shape)
        self._compiled = core.compile_model(
            model,
            "CPU",
            {
                "NUM_STREAMS": threads,
                "INFERENCE_NUM_THREADS": threads,
                "ENABLE_CPU_PINNING": False,
                "INFERENCE_PRECISION_HINT": "f32",
                "DYNAMIC_QUANTIZATION_GROUP_SIZE": QUANTIZATION_GROUP,
            },
        )
        self._pool = ThreadPoolExecutor(threads)
        self._local = threading.local()

    def run(self, batch: NDArray[Any]) -> NDArray[np.float32]:
        """The graph's output for each item of a batch that is not empty."""
        return np.concatenate(list(self._pool.map(self._run_one, batch)))

    def _run_one(self, item: NDArray[Any]) -> NDArray[np.float32]:
        if not hasattr(self._local, "request"):
            self._local.request = self._compiled.create_infer_request()
        output: NDArray[np.float32] = self._local.request.infer(item[None])[0]
        return output
