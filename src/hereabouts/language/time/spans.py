"""Stretches of the local clock, and the calendar's units. Weeks start on Monday."""

from calendar import monthrange
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

Unit = Literal["second", "minute", "hour", "day", "week", "month", "quarter", "year", "decade", "century"]
Duration = tuple[tuple[int, Unit], ...]
"""Such as `((2, "week"), (3, "day"))`."""

HOUR_S = 3600
DAY_S = 24 * HOUR_S
_SECONDS: dict[Unit, int] = {"second": 1, "minute": 60, "hour": HOUR_S, "day": DAY_S, "week": 7 * DAY_S}
_MONTHS: dict[Unit, int] = {"month": 1, "quarter": 3, "year": 12, "decade": 120, "century": 1200}

UNIT_DAYS: dict[Unit, float] = {unit: seconds / DAY_S for unit, seconds in _SECONDS.items()} | {
    unit: months * 30.5 for unit, months in _MONTHS.items()
}
"""Rough lengths, good for telling which unit is the longer."""


class Span(NamedTuple):
    """From `start` up to, but not including, `end`. An open side is `datetime.min` or `datetime.max`."""

    start: datetime
    end: datetime

    @property
    def empty(self) -> bool:
        return self.start >= self.end

    @property
    def bounded(self) -> bool:
        return self.start > datetime.min and self.end < datetime.max

    @property
    def middle(self) -> datetime:
        """Thursday for a week, Saturday for a weekend: the day that decides which month it belongs to."""
        return self.start + (self.end - self.start - timedelta(seconds=1)) / 2

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def clip(self, other: "Span") -> "Span":
        return Span(max(self.start, other.start), min(self.end, other.end))

    def hull(self, other: "Span") -> "Span":
        return Span(min(self.start, other.start), max(self.end, other.end))

    def widen(self, days: float) -> "Span":
        """Longer on both sides. An open side stays open."""
        margin = timedelta(days)
        return Span(self.start - min(margin, self.start - EVER.start), self.end + min(margin, EVER.end - self.end))


EVER = Span(datetime.min, datetime.max)

HORIZON = Span(datetime(1800, 1, 1), datetime(2200, 1, 1))
"""Where recurring times are counted. It holds every photograph, and bounds the work that a stray date can cause."""


def shift(time: datetime, count: int, unit: Unit) -> datetime:
    """`count` units later. A month after 31 January is the last day of February."""
    if unit in _SECONDS:
        return time + timedelta(seconds=count * _SECONDS[unit])
    year, month = divmod(time.year * 12 + time.month - 1 + count * _MONTHS[unit], 12)
    if not datetime.min.year <= year <= datetime.max.year:
        raise OverflowError("date value out of range")
    return time.replace(year, month + 1, min(time.day, monthrange(year, month + 1)[1]))


def move(time: datetime, duration: Duration, sign: int) -> datetime:
    """Later by the duration when `sign` is 1, earlier when it is -1."""
    for count, unit in duration:
        time = shift(time, sign * count, unit)
    return time


def length_days(duration: Duration) -> float:
    return sum(count * UNIT_DAYS[unit] for count, unit in duration)


def finest(duration: Duration) -> Unit:
    return min((unit for _, unit in duration), key=UNIT_DAYS.__getitem__)


def is_timed(duration: Duration) -> bool:
    """Whether it is measured more finely than in days."""
    return UNIT_DAYS[finest(duration)] < 1


def lasting(start: datetime, count: int, unit: Unit) -> Span:
    return Span(start, shift(start, count, unit))


def containing(time: datetime, unit: Unit) -> Span:
    """The hour, day, week and so on in which `time` lies."""
    if unit in _SECONDS:
        # The first day of the calendar is a Monday, so this aligns weeks too.
        return lasting(time - (time - datetime.min) % timedelta(seconds=_SECONDS[unit]), 1, unit)
    months = time.year * 12 + time.month - 1
    year, month = divmod(months - months % _MONTHS[unit], 12)
    return lasting(datetime(max(year, datetime.min.year), month + 1, 1), 1, unit)


def units_in(window: Span, unit: Unit) -> list[Span]:
    """Every whole unit that overlaps the window, in order."""
    window = window.clip(HORIZON)
    if window.empty:
        return []
    spans = [containing(window.start, unit)]
    while spans[-1].end < window.end:
        spans.append(lasting(spans[-1].end, 1, unit))
    return spans


def is_aligned(span: Span, unit: Unit) -> bool:
    """Whether the span is made of whole units."""
    return all(containing(edge, unit).start == edge for edge in span)


def merge(spans: Iterable[Span]) -> list[Span]:
    """In order, with those that touch or overlap joined."""
    merged: list[Span] = []
    for span in sorted(spans):
        if merged and span.start <= merged[-1].end:
            merged[-1] = merged[-1].hull(span)
        else:
            merged.append(span)
    return merged
