"""The grammar's rules, each beside its examples. A whole time phrase has the label `PHRASE`."""

from hereabouts.language.time.rules import clock, compounds, dates, dayparts, feasts, numbers, parts, ranges, relative

RULES = [
    rule
    for module in (numbers, feasts, dates, clock, dayparts, parts, relative, ranges, compounds)
    for rule in module.rules
]
"""In order of precedence: "the last Friday of May" is a part of May before it is "last" anything."""
