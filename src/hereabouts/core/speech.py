"""What is said in a video."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

SAMPLE_RATE_HZ = 16_000
"""Of all sound that is listened to."""


@dataclass(frozen=True, slots=True)
class Sound:
    """A stretch of a video's sound."""

    samples: NDArray[np.float32]
    """Mono (n,), at SAMPLE_RATE_HZ."""
    start_s: float = 0

    @property
    def end_s(self) -> float:
        return self.start_s + len(self.samples) / SAMPLE_RATE_HZ

    def after(self, time_s: float) -> "Sound":
        """What is left from a time in the video on."""
        skipped = min(max(round((time_s - self.start_s) * SAMPLE_RATE_HZ), 0), len(self.samples))
        return Sound(self.samples[skipped:], self.start_s + skipped / SAMPLE_RATE_HZ)


@dataclass(frozen=True, slots=True)
class Line:
    """A subtitle's worth of speech."""

    start_s: float
    end_s: float
    text: str
    track: int = 0
    """Tracks say the same in other languages. The lowest is the one that is shown."""
    language: str = ""
    """A code such as "de", where it is known."""
