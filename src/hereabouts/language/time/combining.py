"""Intersections and unions of sets of times."""

from datetime import datetime

from hereabouts.language.time.spans import Span, merge
from hereabouts.language.time.times import Mask, Moments, Once, Times


class Both(Times):
    """The times of `inner` that lie in `outer`."""

    def __init__(self, inner: Times, outer: Times) -> None:
        single_and_open = isinstance(outer, Once) and not outer.extent.bounded
        name = f"{inner.name} {outer.name}" if single_and_open else f"{inner.name} in {outer.name}"
        super().__init__(name, inner.extent.clip(outer.extent), recurs=inner.recurs, title=inner.title)
        self._inner, self._outer = inner, outer

    def between(self, window: Span) -> list[Span]:
        window = window.clip(self.extent)
        if window.empty:
            return []
        inners, outers = self._inner.between(window), self._outer.between(window)
        common = []
        while inners and outers:
            span = inners[-1].clip(outers[-1])
            if not span.empty:
                common.append(span)
            (inners if inners[-1].start >= outers[-1].start else outers).pop()
        return common[::-1]

    def holds(self, moments: Moments) -> Mask:
        return self._inner.holds(moments) & self._outer.holds(moments)


class Either(Times):
    """The times of one set and of the other."""

    def __init__(self, first: Times, second: Times) -> None:
        recurs = first.recurs and second.recurs
        name = f"{first.name} or {second.name}" if recurs else f"{first.text} or {second.text}"
        super().__init__(name, first.extent.hull(second.extent), recurs=recurs)
        self._first, self._second = first, second

    def between(self, window: Span) -> list[Span]:
        return merge(self._first.between(window) + self._second.between(window))

    def listed(self, now: datetime) -> list[Span]:
        spans = merge(self._first.listed(now) + self._second.listed(now))
        return [span for span in spans if span.start <= now] or spans

    def holds(self, moments: Moments) -> Mask:
        return self._first.holds(moments) | self._second.holds(moments)


def intersect(first: Times, second: Times) -> Times:
    """The times that lie in both, in whichever order they are given."""
    if isinstance(first, Once) and isinstance(second, Once) and first.extent.overlaps(second.extent):
        return Once(first.extent.clip(second.extent))
    return Both(second, first) if second.recurs and not first.recurs else Both(first, second)
