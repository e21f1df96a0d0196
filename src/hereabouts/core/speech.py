"""What is said in a video."""

from dataclasses import dataclass

SAMPLE_RATE_HZ = 16_000
"""Of all sound that is listened to."""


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
