"""GPX tracks: where someone was, and when."""

import base64
import json
from array import array
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Self
from xml.etree.ElementTree import ParseError

import numpy as np
from defusedxml.ElementTree import DefusedXMLParser
from numpy.typing import NDArray

from hereabouts.core.errors import UnreadableFileError
from hereabouts.media.clocks import DAY_S
from hereabouts.media.coordinates import number, on_earth
from hereabouts.media.limits import MAX_TRACK_BYTES, MB, check_size, reading


@dataclass(frozen=True, slots=True, eq=False)
class Track:
    name: str
    points: NDArray[np.float64]  # (3, n): Unix time, ascending, then latitude and longitude.
    clock_offset_s: float = 0.0  # How far the camera's clock runs ahead of the true time.

    def __len__(self) -> int:
        return int(self.points.shape[1])

    @property
    def start_s(self) -> float:
        return float(self.points[0, 0])

    @property
    def end_s(self) -> float:
        return float(self.points[0, -1])

    def to_json(self) -> str:
        points = base64.b64encode(self.points.astype("<f8").tobytes()).decode()
        return json.dumps({"name": self.name, "clock_offset_s": self.clock_offset_s, "points": points})

    @classmethod
    def from_json(cls, text: str) -> Self:
        values = json.loads(text)
        points = np.frombuffer(base64.b64decode(values["points"]), "<f8").reshape(3, -1)
        return cls(values["name"], points, values["clock_offset_s"])


def read_track(path: Path, clock_offset_s: float = 0.0) -> Track:
    """The timed points of all a file's tracks. Raises UnreadableFileError if it has none."""
    with reading("a GPX file"):
        check_size(path, MAX_TRACK_BYTES, "a track")
        with path.open("rb") as file:
            found = _collect(file)
    if not found.values:
        raise UnreadableFileError(
            "its points have no times, so photos cannot be placed on it: export the recorded track, not a planned route"
            if found.untimed
            else "it has no track points: export the recorded track, not waypoints or a route"
        )
    points = np.array(found.values).reshape(-1, 3)
    _, firsts = np.unique(points[:, 0], return_index=True)
    return Track(path.name, np.ascontiguousarray(points[firsts].T), clock_offset_s)


class _Points:
    """Receives the parser's events, so that no tree is built: a month's track has millions of elements."""

    def __init__(self) -> None:
        self.values = array("d")
        self.untimed = 0
        self._position: tuple[float, float] | None = None
        self._text: list[str] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._text.clear()
        if tag.endswith("trkpt"):
            self.untimed += 1
            lat, lon = (number(attributes.get(key, "").replace(",", ".")) for key in ("lat", "lon"))
            self._position = (lat, lon) if lat is not None and lon is not None and on_earth(lat, lon) else None

    def data(self, text: str) -> None:
        self._text.append(text)

    def end(self, tag: str) -> None:
        name = tag.rpartition("}")[2]
        if name == "time" and self._position and (unix_s := _unix_s("".join(self._text))):
            self.values.extend((unix_s, *self._position))
        if name in ("time", "trkpt"):
            self._position = None


def _collect(file: IO[bytes]) -> _Points:
    found = _Points()
    parser = DefusedXMLParser(target=found)
    parser.feed(file.read(MB).lstrip())
    while block := file.read(16 * MB):
        parser.feed(block)
    try:
        parser.close()
    except ParseError:  # A logger whose battery ran out leaves the file unfinished, and its points good.
        if not found.values:
            raise
    return found


def _unix_s(text: str) -> float | None:
    try:
        moment = datetime.fromisoformat(text.strip())
        unix_s = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()  # GPX times are UTC by definition.
    except (ValueError, OverflowError):
        return None
    return unix_s if 365 * DAY_S < unix_s < 1e10 else None
