"""One time inside another, lists of times, and the small words that lead into a phrase."""

from hereabouts.language.time.chart import Rules
from hereabouts.language.time.hours import Hours
from hereabouts.language.time.meanings import parts
from hereabouts.language.time.rules.dates import YEAR
from hereabouts.language.time.rules.dayparts import on_days
from hereabouts.language.time.when import When

rules = Rules()

rules.words("IN", {"in|on|at|during|from|over|throughout|for|within, back in|on, sometime in|on|during": True})


@rules.add("DATE", "the DATE", "the? whole|entire of? DATE", "all of? DATE", examples={"all of 2020": "2020"})
def _the(date: When) -> When:
    return date


@rules.add("DATE", "a|an|one|any|every|each DATE", examples={"a Monday": "every Monday"})
def _any(date: When) -> When | None:
    return date if date.recurs else None


@rules.add(
    "DATE",
    "DATE:inner of|in|on|from|during|at? DATE:outer",
    "DATE:outer on? DATE:inner",
    examples={
        "Sunday mornings in summer 2024": "every Sunday in summer (June to August 2024), morning (04:00 to 12:00)",
        "winter 2024": "winter (December 2023 to February 2024)",
        "last week's Friday": "13 March 2026",
        "weekends since 2020": "every weekend since 2020",
    },
)
def _inside(inner: When, outer: When) -> When | None:
    if inner.cycle_days >= outer.cycle_days or inner.length_days >= outer.length_days or outer.timed:
        return None
    if outer.scattered and outer.meaning is not parts.either:
        return None
    # A range that is as short as "1 to 9 May" still holds several Sundays or none.
    scattered = inner.scattered or outer.scattered or inner.cycle_days < outer.length_days or outer.kind == "range"
    match inner.args:
        case (When() as days, Hours() as hours) if inner.meaning is parts.at_hours:
            within = _inside(days, outer)
            return within and on_days(within, hours)
    straddles = inner.cycle_days == outer.length_days == YEAR and not scattered
    meaning = parts.both if inner.timed else parts.belonging_to if straddles else parts.days_in
    return inner._replace(meaning=meaning, args=(inner, outer), cycle_days=outer.cycle_days, scattered=scattered)


@rules.add(
    "DATE",
    "DATE:first and|or|,|/ DATE:second",
    examples={"May or July 2020": "every May or July in 2020", "a Monday or a Friday": "every Monday or Friday"},
)
def _either(first: When, second: When) -> When | None:
    """Only like with like, so that in "May and June 2020" the year covers both."""
    alike = (first.kind, first.cycle_days, first.timed) == (second.kind, second.cycle_days, second.timed)
    if not alike or first.kind == "open" or first.meaning is parts.either:
        return None
    return first._replace(meaning=parts.either, args=(first, second), scattered=True)


@rules.add("PHRASE", "IN:_ DATE", examples={"back in 2019": "2019"})
@rules.add("PHRASE", "DATE", examples={"2019": "2019"})
def _date_phrase(date: When) -> When:
    return date


@rules.add("PHRASE", "IN:_|by HOURS", examples={"at night": "every night (by the sun)"})
@rules.add("PHRASE", "HOURS", examples={"after dark": "every night (by the sun)"})
def _hours_phrase(hours: Hours) -> When:
    return on_days(None, hours)
