"""Times a piece of work."""

import statistics
import time
from collections.abc import Callable


def median_ms(work: Callable[[], object], repeats: int = 7) -> float:
    """The median wall time."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)
