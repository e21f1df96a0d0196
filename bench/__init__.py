"""Benchmarks: the source of every figure in the docs. Run one with `python -m bench.NAME`."""

import os

# The baselines run on ONNX Runtime, which otherwise reports its use to Microsoft.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
