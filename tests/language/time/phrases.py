"""Reads whole phrases under a fixed clock."""

from datetime import datetime

import numpy as np

from hereabouts.language.time import Calendar, find_times

NOW = datetime(2026, 3, 18, 14, 30)
"""A Wednesday. The examples beside the rules are written for it."""


def mention_of(phrase, locale=None):
    """The mention that covers the whole phrase, if there is one."""
    whole = (0, len(phrase.rstrip(".")))
    return next((mention for mention in find_times(phrase, locale) if (mention.start, mention.end) == whole), None)


def read(phrase, now=NOW, *, locale=None, southern=False, country=None):
    mention = mention_of(phrase, locale)
    assert mention is not None, f"{phrase!r} is not read as one time"
    return mention.when.resolve(Calendar(now, southern, country))


def seconds(time):
    return (time - datetime(1970, 1, 1)).total_seconds()


def matches(period, *times, span_s=1.0, utc_offset_s=np.nan, at=(np.nan, np.nan)):
    """Whether the period matches each of the local times, given as ISO text, a datetime, or None for unknown."""
    parsed = [datetime.fromisoformat(time) if isinstance(time, str) else time for time in times]
    local_s = np.array([np.nan if time is None else seconds(time) for time in parsed])
    return period.matches(local_s, *(np.full(len(times), value) for value in (span_s, utc_offset_s, *at))).tolist()
