"""Writes spans out for people, in English whatever the system's locale, and never as bare numbers."""

from datetime import datetime, timedelta

from hereabouts.language.time.spans import Duration, Span, is_aligned

MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def ordinal(number: int) -> str:
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


def clock(seconds: int) -> str:
    """Seconds after midnight, as "07:30"."""
    return f"{seconds // 3600 % 24:02}:{seconds // 60 % 60:02}"


def spell_duration(duration: Duration) -> str:
    return " and ".join(f"{count} {unit}{'' if count == 1 else 's'}" for count, unit in duration)


def spell(span: Span) -> str:
    """As short as is exact: "2024", "June to August 2024", "5 to 7 May 2024", "since March 2020"."""
    if span.end == datetime.max:
        return "any time" if span.start == datetime.min else f"since {_edge(span.start)}"
    if span.start == datetime.min:
        return f"before {_edge(span.end)}"
    if not is_aligned(span, "day"):
        end = f"{span.end:%H:%M}" if span.start.date() == span.end.date() else _edge(span.end)
        return f"{' '.join(_fields(span.start))}, {span.start:%H:%M} to {end}"
    first, last = _fields(span.start, span), _fields(span.end - timedelta(days=1), span)
    shared = 0
    while shared < len(first) and first[-1 - shared] == last[-1 - shared]:
        shared += 1
    own = first[: len(first) - shared]
    return " ".join([*own, "to", *last] if own else last)


def _edge(time: datetime) -> str:
    point = Span(time, time)
    date = " ".join(_fields(time, point))
    return date if is_aligned(point, "day") else f"{date}, {time:%H:%M}"


def _fields(time: datetime, span: Span | None = None) -> list[str]:
    """Day, month and year, less those that are finer than the edges of `span`."""
    skipped = is_aligned(span, "month") + is_aligned(span, "year") if span else 0
    return [str(time.day), MONTHS[time.month - 1], str(time.year)][skipped:]
