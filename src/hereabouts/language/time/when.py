"""The meaning of a time phrase, apart from any clock."""

import math
from collections.abc import Callable, Hashable
from datetime import datetime
from typing import Literal, NamedTuple

from hereabouts.language.time.period import Period
from hereabouts.language.time.times import Never, Times

Kind = Literal[
    "date",
    "day-of-month",
    "weekday",
    "weekend",
    "week",
    "month",
    "quarter",
    "year",
    "decade",
    "season",
    "holiday",
    "relative",
    "range",
    "open",
    "clock",
    "daypart",
    "sun",
]

ONCE = math.inf
"""The cycle of a time that does not come round again."""


class Calendar(NamedTuple):
    """All that a phrase depends on besides its words."""

    now: datetime
    """The asker's wall clock, without a zone."""
    southern: bool = False
    """Whether summer begins in December."""
    country: str | None = None
    """Whose holidays are meant, as an ISO 3166 code such as `CA`."""


class When(NamedTuple):
    """A call of `meaning` that waits for a calendar, and what the rules need to know to combine it with others."""

    meaning: Callable[..., Times]
    """One of `meanings`. It takes the calendar and then `args`, with each `When` among them turned into its `Times`."""
    args: tuple[Hashable, ...]
    kind: Kind
    length_days: float
    """Roughly how long one occurrence lasts."""
    cycle_days: float = ONCE
    """Roughly how soon it comes round again."""
    timed: bool = False
    """Whether it names a time of day."""
    scattered: bool = False
    """Whether it occurs several times in a cycle, as "Sundays in May" does."""

    @property
    def recurs(self) -> bool:
        return self.cycle_days != ONCE

    @property
    def whole(self) -> bool:
        """Whether each cycle holds one stretch with two ends, which can be divided, or begin or end a range."""
        return not self.scattered and self.kind != "open"

    @property
    def impossible(self) -> bool:
        """Whether it names a date that no calendar has."""
        return self.meaning is no_such_date or any(arg.impossible for arg in self.args if isinstance(arg, When))

    def resolve(self, calendar: Calendar) -> Period:
        try:
            times = self._times(calendar)
        except OverflowError:
            times = Never("one so far from today")
        return Period(times, calendar.now)

    def _times(self, calendar: Calendar) -> Times:
        args = [arg._times(calendar) if isinstance(arg, When) else arg for arg in self.args]
        missing = next((arg for arg in args if isinstance(arg, Never)), None)
        return missing or self.meaning(calendar, *args)

    def __repr__(self) -> str:
        return f"{self.meaning.__name__}({', '.join(map(repr, self.args))})"


def no_such_date(calendar: Calendar, written: str) -> Times:
    return Never(written)
