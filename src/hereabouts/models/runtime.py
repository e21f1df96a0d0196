"""Running a graph on OpenVINO. No other module imports it."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hereabouts.core.errors import HereaboutsError

# `import openvino` loads its model converter, which takes 70 ms and sends a usage event. A None here makes an import
# fail, and OpenVINO does without both. The converter is let in again for a program that wants it; telemetry is not.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
sys.modules.setdefault("openvino.tools.ovc", None)  # type: ignore[arg-type]
import openvino  # type: ignore[import-untyped]  # noqa: E402

if sys.modules["openvino.tools.ovc"] is None:
    del sys.modules["openvino.tools.ovc"]

GROUP_SIZE = 128  # Numbers that share an int8 scale: 64 is 7% slower, 256 less exact and no faster.
LATENCY_THREADS = 4  # Most cores for one small item: more would take them from other work for little gain.

_core = openvino.Core()

# The bindings set up their NumPy types on first use, and deadlock over the GIL if two threads get there together.
_first_run = threading.Lock()


def convert(source: Path, target: Path) -> None:
    """Writes an ONNX graph in OpenVINO's own format, whose weights are mapped where ONNX's are parsed and copied."""
    model = _core.read_model(source)
    shape = model.input().get_partial_shape()
    shape[0] = openvino.Dimension(1)  # Larger batches are no faster on a CPU.
    model.reshape(shape)
    openvino.save_model(model, target, compress_to_fp16=False)


class Network:
    """A converted graph, compiled for this processor. Any thread may run it."""

    def __init__(self, path: Path, settings: dict[str, object], at_once: int) -> None:
        try:
            self._compiled = _compile(path, settings | {"NUM_STREAMS": at_once})
        except RuntimeError as error:
            cause = str(error).strip().splitlines()[-1]
            raise HereaboutsError(
                f"The model could not be loaded ({cause}). Delete {path.parent} to have it set up again."
            ) from error
        self._pool = ThreadPoolExecutor(at_once)
        self._local = threading.local()
        self._has_run = False

    @classmethod
    def for_throughput(cls, path: Path, cores: int | None) -> "Network":
        """Runs one item on each of `cores` cores (None: all), with one copy of the weights."""
        cores = cores or _usable_cores()
        return cls(path, {"PERFORMANCE_HINT": "THROUGHPUT", "INFERENCE_NUM_THREADS": cores}, cores)

    @classmethod
    def for_latency(cls, path: Path) -> "Network":
        """Runs one item at a time, on several cores."""
        cores = min(_usable_cores(), LATENCY_THREADS)
        return cls(path, {"PERFORMANCE_HINT": "LATENCY", "INFERENCE_NUM_THREADS": cores}, 1)

    def run(self, batch: NDArray[Any]) -> NDArray[np.float32]:
        """The graph's output for each item of a batch that is not empty."""
        return np.concatenate(list(self._pool.map(self._run_one, batch)))

    def _run_one(self, item: NDArray[Any]) -> NDArray[np.float32]:
        with _first_run:
            if not self._has_run:
                output = self._infer(item)
                self._has_run = True
                return output
        return self._infer(item)

    def _infer(self, item: NDArray[Any]) -> NDArray[np.float32]:
        if not hasattr(self._local, "request"):
            self._local.request = self._compiled.create_infer_request()
        output: NDArray[np.float32] = self._local.request.infer(item[None])[0]
        return output


def has_bfloat16() -> bool:
    """Whether this processor multiplies bfloat16 itself, which is twice as fast as float32."""
    return "BF16" in _core.get_property("CPU", "OPTIMIZATION_CAPABILITIES")


def _usable_cores() -> int:
    return int(_core.get_property("CPU", "RANGE_FOR_STREAMS")[1])


def _compile(path: Path, settings: dict[str, object]) -> Any:
    settings = settings | {
        "ENABLE_CPU_PINNING": False,  # Decoders share the cores.
        # "dynamic" keeps the graph's own types. Left open, all is bf16 or, on Arm, f16, and some vectors suffer.
        "INFERENCE_PRECISION_HINT": "dynamic" if has_bfloat16() else "f32",
        "DYNAMIC_QUANTIZATION_GROUP_SIZE": GROUP_SIZE,
        "CACHE_MODE": "OPTIMIZE_SIZE",  # The cache then refers to the weights and holds no copy of them.
    }
    cache = path.with_name(f"{path.stem}-compiled-{openvino.__version__.split('-')[0]}")
    if cache.is_dir():
        return _core.compile_model(path, "CPU", settings | {"CACHE_DIR": str(cache)})
    # OpenVINO writes its cache in place, where another process could map half of it, so it is moved in when whole.
    try:
        scratch = TemporaryDirectory(dir=path.parent, ignore_cleanup_errors=True)
    except OSError:  # A read-only model folder does without.
        return _core.compile_model(path, "CPU", settings)
    with scratch:
        draft = Path(scratch.name) / "cache"
        compiled = _core.compile_model(path, "CPU", settings | {"CACHE_DIR": str(draft)})
        with suppress(OSError):  # Another process was first.
            draft.rename(cache)
    return compiled
