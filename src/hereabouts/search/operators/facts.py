"""Filters on what a file says of itself: its kind, time, heading, people, words and path."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from hereabouts.geo.names import nearest_names
from hereabouts.geo.plane import Flags, Rows, compass_word, facing_score
from hereabouts.geo.relations import HOLDS
from hereabouts.language.time import Period
from hereabouts.search.operator import NO_MATCHES, Cost, Found, Matches, MomentOperator
from hereabouts.search.wording import listed, quoted
from hereabouts.store.words import Field

WORD_FIELDS: dict[str, Field] = {"with_person": "person", "tagged": "tags", "in_folder": "folder", "file_named": "file"}

_PANORAMA_DEG = 150.0
"""Wider than any ordinary lens."""
_NAMES_OFFERED = 5
_CLOCK_S, _DAY_S = 60, 86_400


class Media(MomentOperator):
    """Every moment, or only photos, videos or panoramas."""

    cost = Cost(0, 0.001)

    def judge(self, rows: Rows) -> Matches:
        snapshot = self.scope.snapshot
        match self.form.value:
            case None:
                return Matches.plain(rows)
            case "panorama":
                return Matches.plain(rows[snapshot.fov_deg[rows] >= _PANORAMA_DEG])
        return Matches.plain(rows[snapshot.is_video[rows] == (self.form.value == "video")])

    def why(self, row: int) -> list[str]:
        return ["is a panorama"] if self.form.value == "panorama" else []


class Lacks(MomentOperator):
    """Moments whose time or position is unknown, which people look for in order to mend them."""

    cost = Cost(0, 0.002)

    def judge(self, rows: Rows) -> Matches:
        snapshot = self.scope.snapshot
        return Matches.plain(rows[np.isnan((snapshot.local_s if self.form.value == "time" else snapshot.lat)[rows])])


class During(MomentOperator):
    """Taken in a period, by the clock where it was taken. Its value is a `calendars.Dated`."""

    cost = Cost(50, 0.01)

    @cached_property
    def period(self) -> Period:
        """The time asked for."""
        period: Period = self.form.value.when.resolve(self.form.value.calendar)
        return period

    def lacks(self) -> str | None:
        return None if self.period.intervals else self.period.problem

    def judge(self, rows: Rows) -> Matches:
        return Matches.plain(rows[self.period.matches(*self._columns(rows))])

    def can_judge(self, rows: Rows) -> Flags:
        """A bare date is neither in the morning nor out of it, and a bare year neither in May nor out of it."""
        local_s, span_s, utc_offset_s, lat, lon = self._columns(rows)
        when = self.form.value.when
        known = ~np.isnan(local_s) & ~(when.timed & (span_s > _CLOCK_S)) & ~((when.kind == "sun") & np.isnan(lat))
        for index in np.flatnonzero(known & (span_s > _DAY_S)):
            days_s = np.arange(local_s[index], local_s[index] + span_s[index], _DAY_S)
            rest = (np.full(len(days_s), value) for value in (_DAY_S, utc_offset_s[index], lat[index], lon[index]))
            known[index] = not self.period.matches(days_s, *rest).any()
        return np.asarray(known)

    def why(self, row: int) -> list[str]:
        return [f"date fits {self.period.text}"]

    def remarks(self, hits: Rows) -> Iterator[str]:
        if self.period.problem:
            yield self.period.problem

    def _columns(self, rows: Rows) -> list[np.ndarray]:
        shot = self.scope.snapshot
        return [column[rows] for column in (shot.local_s, shot.span_s, shot.utc_offset_s, shot.lat, shot.lon)]


class Facing(MomentOperator):
    """The camera pointed within 45 degrees of a heading."""

    cost = Cost(10, 0.005)

    def judge(self, rows: Rows) -> Matches:
        return Matches.plain(rows[facing_score(self.scope.snapshot.heading_deg[rows], self.form.value) >= HOLDS])

    def can_judge(self, rows: Rows) -> Flags:
        return ~np.isnan(self.scope.snapshot.heading_deg[rows])

    def why(self, row: int) -> list[str]:
        heading_deg = float(self.scope.snapshot.heading_deg[row])
        return [f"faces {compass_word(heading_deg)} ({heading_deg:.0f}°)"]


class Words(MomentOperator):
    """Words in a person's name, a caption or keyword, a folder's name or a file's."""

    cost = Cost(100, 0.001)

    def judge(self, rows: Rows) -> Matches:
        field = WORD_FIELDS[self.form.predicate]
        return Matches.plain(self.scope.snapshot.rows_with_words(field, self.form.value)).among(rows)


class UnknownName(MomentOperator):
    """A person whom no picture names."""

    def lacks(self) -> str:
        people = self.scope.snapshot.people()
        start = f"No picture names anyone called {quoted(self.form.value)}."
        words = len(self.form.value.split())
        by_start = {" ".join(person.split()[:words]): person for person in people}
        if close := [by_start[each] for each in nearest_names(self.form.value, by_start, _NAMES_OFFERED)]:
            return f"{start} Did you mean {listed(close, 'or')}?"
        if 0 < len(people) <= _NAMES_OFFERED:
            return f"{start} The library knows {listed(people)}."
        return f"{start} Names come from face tags: name the person in your photo tool, then add the folder again."

    def judge(self, rows: Rows) -> Matches:
        return NO_MATCHES


class Sorted(MomentOperator):
    """`newest` and `oldest` keep their moments as they are. The order is applied to the whole answer."""

    @cached_property
    def _inner(self) -> MomentOperator:
        return self.scope.moments(self.form.args[0])

    def judge(self, rows: Rows) -> Matches:
        return self._inner.select(rows)

    def refute(self, rows: Rows) -> Matches:
        return self._inner.refute(rows)

    def why(self, row: int) -> list[str]:
        return self._inner.why(row)

    def asked_about(self, hits: Rows) -> Found:
        return self._inner.asked_about(hits)
