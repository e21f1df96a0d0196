"""The time that a player shows, from the timestamps of one stream."""

import av
from av.container import InputContainer

_JUMP_S = 10  # A transport stream's clock restarts where recordings were joined. Elsewhere a gap is a still picture.


class Timeline:
    """Starts at zero, and runs on where the timestamps start again."""

    def __init__(self, container: InputContainer) -> None:
        self.origin_s = (container.start_time or 0) / av.time_base
        self._restarts = container.format.name in ("mpegts", "mpeg")

    def time_s(self, stamp_s: float | None, due_s: float) -> float:
        """The time of a frame, given when the one before it ended."""
        if stamp_s is None:
            return due_s
        time_s = stamp_s - self.origin_s
        if time_s < due_s - 1 or (self._restarts and time_s > due_s + _JUMP_S):
            self.origin_s = stamp_s - due_s
            return due_s
        return time_s
