"""Sets of times: fixed, repeating, and their intersections and unions. Occurrences are worked out only where asked."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hereabouts.language.time.spans import DAY_S, EVER, HORIZON, Span, Unit, merge, units_in
from hereabouts.language.time.spelling import spell

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Pick = Callable[[Span], Iterable[Span]]

_EPOCH = datetime(1970, 1, 1)
_SEARCH_DAYS = (2, 40, 400, 3000, 15000)
"""Ever wider searches for an occurrence. The widest finds a 29 February on a given weekday."""
MOST_LISTED = 400
"""Enough for the mornings of a year; it keeps an answer's `when` small."""


class Moments(NamedTuple):
    """Arrays of shape (n,), NaN where unknown. Moment i was taken within `span_s[i]` seconds from `local_s[i]`."""

    local_s: Floats
    span_s: Floats
    utc_offset_s: Floats
    lat: Floats
    lon: Floats


class Times(ABC):
    """A set of spans, its *occurrences*, which may be endless."""

    def __init__(self, name: str, extent: Span = EVER, *, recurs: bool = True, title: str = "") -> None:
        self.name = name
        """Such as "Sunday in May": what follows "every", if it recurs."""
        self.extent = extent
        """No occurrence lies outside it."""
        self.recurs = recurs
        self.title = title
        """What one occurrence is called, where its dates do not say: "Easter"."""

    @property
    def text(self) -> str:
        return f"every {self.name}" if self.recurs else self.name

    @abstractmethod
    def between(self, window: Span) -> list[Span]:
        """The occurrences that overlap the window, whole and in order."""

    def up_to(self, time: datetime, count: int = 1, *, ended: bool = False) -> list[Span]:
        """The latest `count` occurrences that have begun (or ended) by `time`, latest first. There may be fewer."""
        end = min(time + timedelta(microseconds=1), self.extent.end)
        for days in _SEARCH_DAYS:
            window = Span(Span(end, end).widen(days).start, end)
            found = [span for span in self.between(window) if not ended or span.end <= time]
            if len(found) >= count:
                break
        return found[::-1][:count]

    def from_on(self, time: datetime, count: int = 1) -> list[Span]:
        """The first `count` occurrences that begin at `time` or later, earliest first. There may be fewer."""
        start = max(time, self.extent.start)
        for days in _SEARCH_DAYS:
            window = Span(start, Span(start, start).widen(days).end)
            found = [span for span in self.between(window) if span.start >= time]
            if len(found) >= count:
                break
        return found[:count]

    def listed(self, now: datetime) -> list[Span]:
        """What an answer shows: the occurrences that have begun, or only the latest of them if they are endless."""
        if self.extent.bounded:
            spans = self.between(self.extent)
            return [span for span in spans if span.start <= now][-MOST_LISTED:] or spans[:1]
        return self.up_to(now) or self.from_on(now)

    def holds(self, moments: Moments) -> Mask:
        """Which moments lie wholly inside."""
        start_s, end_s = moments.local_s, moments.local_s + moments.span_s
        low_s, high_s = map(_seconds, HORIZON)
        first_day = int(np.clip(np.fmin.reduce(start_s, initial=high_s), low_s, high_s) // DAY_S)
        last_day = int(np.clip(np.fmax.reduce(end_s, initial=low_s), low_s, high_s) // DAY_S)
        window = Span(_EPOCH + timedelta(first_day), _EPOCH + timedelta(last_day + 1))
        spans = [] if window.empty else merge(self.between(window))
        edges_s = np.array([[_seconds(edge) for edge in span.clip(window)] for span in spans]).reshape(-1, 2)
        until_s = np.append(-np.inf, edges_s[:, 1])
        if (edges_s % DAY_S).any():
            return end_s <= until_s[np.searchsorted(edges_s[:, 0], start_s, side="right")]
        # Whole days: one search a day and a table look-up a moment is several times quicker than a search a moment.
        days = np.arange(first_day - 1, max(first_day, last_day) + 1)
        until_by_day_s = until_s[np.searchsorted(edges_s[:, 0], days * DAY_S, side="right")]
        day = np.fmin(np.fmax(start_s / DAY_S - days[0], 0), len(days) - 1).astype(np.intp)
        inside: Mask = end_s <= until_by_day_s[day]
        return inside


class Once(Times):
    """A single span."""

    def __init__(self, span: Span, title: str = "") -> None:
        super().__init__(f"{title} ({spell(span)})" if title else spell(span), span, recurs=False, title=title)

    def between(self, window: Span) -> list[Span]:
        return [self.extent] if self.extent.overlaps(window) else []

    def listed(self, now: datetime) -> list[Span]:
        return [self.extent]

    def holds(self, moments: Moments) -> Mask:
        start_s, end_s = map(_seconds, self.extent)
        return (moments.local_s >= start_s) & (moments.local_s + moments.span_s <= end_s)


class Never(Times):
    """No time at all, such as 31 February."""

    def __init__(self, name: str) -> None:
        super().__init__(name, Span(_EPOCH, _EPOCH), recurs=False)

    def between(self, window: Span) -> list[Span]:
        return []


class Every(Times):
    """Every day, week, month and so on."""

    def __init__(self, unit: Unit) -> None:
        super().__init__(unit)
        self._unit = unit

    def between(self, window: Span) -> list[Span]:
        return units_in(window, self._unit)


class Repeating(Times):
    """What `pick` makes of each occurrence of `base`. It may lie up to `reach_days` outside that occurrence."""

    def __init__(self, base: Times, pick: Pick, name: str, reach_days: float = 0, title: str = "") -> None:
        super().__init__(name, base.extent.widen(reach_days), recurs=base.recurs, title=title)
        self._base, self._pick, self._reach_days = base, pick, reach_days

    def between(self, window: Span) -> list[Span]:
        outers = self._base.between(window.widen(self._reach_days))
        return [span for outer in outers for span in self._pick(outer) if span.overlaps(window)]


def each(base: Times, pick: Pick, name: str, reach_days: float = 0, title: str = "") -> Times:
    """Like `Repeating`, but worked out at once when `base` is a single span."""
    if not isinstance(base, Once):
        return Repeating(base, pick, name, reach_days, title)
    return settle(list(pick(base.extent)), title) or Repeating(base, pick, name, reach_days, title)


def settle(spans: list[Span], title: str) -> Once | None:
    """The spans as one, if they are one."""
    merged = merge(spans)
    return Once(merged[0], title) if len(merged) == 1 else None


def _seconds(time: datetime) -> float:
    return (time - _EPOCH).total_seconds()
