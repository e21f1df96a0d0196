"""The time grammar: finds phrases such as "last Tuesday evening" in a question, and says which moments they mean.

`find_times` cuts the text into `tokens` and applies the `rules` with a `chart`. Each reading is a `When`: a tree of the
functions in `meanings`, which knows no clock. Resolving it against a `Calendar` gives a `Period`.
"""

from hereabouts.language.time.mentions import TimeMention, find_times
from hereabouts.language.time.period import Interval, Period
from hereabouts.language.time.when import Calendar, When

__all__ = ["Calendar", "Interval", "Period", "TimeMention", "When", "find_times"]
