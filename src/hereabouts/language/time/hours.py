"""Times of day, by the clock or by the sun."""

from datetime import timedelta
from typing import Literal, NamedTuple

import numpy as np

from hereabouts.language.time.spans import DAY_S, HOUR_S, Span, units_in
from hereabouts.language.time.spelling import clock
from hereabouts.language.time.sun import Sky
from hereabouts.language.time.times import Mask, Moments, Times

NOON_S = 12 * HOUR_S
_ROUGHEST_FOR_SUN_S = HOUR_S
"""A moment whose time is known less well than this says nothing about the light."""


class Hours(NamedTuple):
    """A part of any day, in seconds after its midnight. A night runs on into the next day."""

    start_s: int
    end_s: int
    name: str = ""
    """Such as "morning". Clock times have none."""
    sky: Sky | None = None
    """Decides for a moment with a position. The clock then stands in for those without."""
    point: bool = False
    """Said as an instant ("3 pm"), so that a range which ends with it ends at `start_s`."""
    twice: bool = False
    """Said without am or pm, so that it also means twelve hours later."""
    bare: bool = False
    """Said with nothing but numbers ("5 to 7"), which might as well count days."""

    @property
    def kind(self) -> Literal["sun", "daypart", "clock"]:
        return "sun" if self.sky else "daypart" if self.name else "clock"

    @property
    def text(self) -> str:
        hours = f"{clock(self.start_s)} to {clock(self.end_s)}"
        return f"{self.name} (by the sun)" if self.sky else f"{self.name} ({hours})" if self.name else hours

    def later(self, seconds: int) -> "Hours":
        return self._replace(start_s=self.start_s + seconds, end_s=self.end_s + seconds, twice=False)


class Daily(Times):
    """The same hours on each of some days."""

    def __init__(self, days: Times, hours: Hours, name: str) -> None:
        extent = Span(days.extent.start, days.extent.widen(1).end)
        super().__init__(name, extent, recurs=days.recurs)
        self._days, self._hours = days, hours

    def between(self, window: Span) -> list[Span]:
        around = window.widen(2)
        days = [day.start for span in self._days.between(around) for day in units_in(span.clip(around), "day")]
        start, end = timedelta(seconds=self._hours.start_s), timedelta(seconds=self._hours.end_s)
        return [span for day in days if (span := Span(day + start, day + end)).overlaps(window)]

    def holds(self, moments: Moments) -> Mask:
        start_s, end_s, sky = self._hours.start_s, self._hours.end_s, self._hours.sky
        day_begins_s = start_s if sky is None else NOON_S if end_s > DAY_S else 0
        midnight_s = np.floor((moments.local_s - day_begins_s) / DAY_S) * DAY_S
        on_the_day = self._days.holds(moments._replace(local_s=midnight_s, span_s=np.full_like(midnight_s, DAY_S)))
        since_midnight_s = moments.local_s - midnight_s
        inside: Mask = on_the_day & (since_midnight_s >= start_s) & (since_midnight_s + moments.span_s <= end_s)
        if sky is not None:
            rows = np.flatnonzero(on_the_day & (moments.span_s <= _ROUGHEST_FOR_SUN_S) & np.isfinite(moments.lat))
            inside[rows] = sky.holds(Moments(*(column[rows] for column in moments)))
        return inside
