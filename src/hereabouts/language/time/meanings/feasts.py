"""Holidays. The dates of those that move come from `holidays` and `dateutil`, which are loaded when first needed."""

import re
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from hereabouts.language.time.spans import Span, lasting
from hereabouts.language.time.times import Every, Repeating, Times
from hereabouts.language.time.when import Calendar

_ORTHODOX_COUNTRIES = frozenset({"BG", "BY", "CY", "ET", "GE", "GR", "MD", "ME", "MK", "RO", "RS", "RU", "UA"})
_SPILL_DAYS = 14
"""How far a holiday may run into the next year."""


class OnDate(NamedTuple):
    """The same date every year."""

    month: int
    day: int

    def dates(self, year: int, country: str | None) -> list[date]:
        return [date(year, self.month, self.day)]


class Easter(NamedTuple):
    """Easter Sunday, as the country's main church reckons it."""

    orthodox: bool = False

    def dates(self, year: int, country: str | None) -> list[date]:
        from dateutil.easter import EASTER_ORTHODOX, EASTER_WESTERN, easter

        return [easter(year, EASTER_ORTHODOX if self.orthodox or country in _ORTHODOX_COUNTRIES else EASTER_WESTERN)]


class Listed(NamedTuple):
    """A holiday of the country asked about or, in a year when that has none of the name, of its `home`."""

    pattern: str
    """Matches the whole of its English name in the `holidays` library."""
    home: str
    local: bool = True
    """False to take the home's date everywhere."""

    def dates(self, year: int, country: str | None) -> list[date]:
        own = self._first_days(year, country) if country and self.local else []
        return own or self._first_days(year, self.home)

    def _first_days(self, year: int, country: str) -> list[date]:
        named = _holidays(country, year - 1) + _holidays(country, year)
        days = {day for day, name in named if re.fullmatch(self.pattern, name.removesuffix(" (estimated)"))}
        return sorted(day for day in days if day.year == year and day - timedelta(days=1) not in days)


class Feast(NamedTuple):
    """A holiday that begins `offset_days` after its anchor."""

    title: str
    anchor: OnDate | Easter | Listed
    offset_days: int = 0
    days: int = 1


def feast(calendar: Calendar, which: Feast) -> Times:
    def pick(year: Span) -> list[Span]:
        anchors = which.anchor.dates(year.start.year, calendar.country)
        starts = [datetime(day.year, day.month, day.day) + timedelta(which.offset_days) for day in anchors]
        return [lasting(start, which.days, "day") for start in starts]

    return Repeating(Every("year"), pick, which.title, _SPILL_DAYS + abs(which.offset_days), which.title)


@lru_cache(maxsize=1024)
def _holidays(country: str, year: int) -> tuple[tuple[date, str], ...]:
    """Every holiday of any category, on its own date rather than on the day off that stands in for it."""
    import holidays

    try:
        categories = holidays.country_holidays(country).supported_categories
    except NotImplementedError:
        return ()
    listed = holidays.country_holidays(country, years=year, language="en_US", observed=False, categories=categories)
    return tuple((day, name) for day in listed for name in listed.get_list(day))
