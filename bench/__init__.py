"""Benchmarks: the source of every figure in the docs. Run one with `python -m bench.NAME`."""
