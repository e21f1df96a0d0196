"""Forms written as Python: `f.taken(f.near(f.me()))`."""

from hereabouts.core.form import Form
from hereabouts.core.predicates import Named
from hereabouts.language.time import find_times


class _Builder:
    def __getattr__(self, predicate):
        def build(*args):
            values = [arg for arg in args if not isinstance(arg, Form)]
            return Form(predicate.rstrip("_"), tuple(arg for arg in args if isinstance(arg, Form)), *values)

        return build

    def place(self, place, *others):
        return Form("place", (), Named(place, others))

    def during(self, phrase):
        (mention,) = (mention for mention in find_times(phrase) if mention.end - mention.start == len(phrase))
        return Form("during", (), mention.when)


f = _Builder()
