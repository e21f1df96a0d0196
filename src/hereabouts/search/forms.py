"""The predicates that search adds to a parsed form. No words trigger them."""

from typing import NamedTuple

from hereabouts.core import predicates
from hereabouts.core.form import Form
from hereabouts.core.place import Place
from hereabouts.search.wording import counted, name_of

_OWN_TYPES = {
    "resembles": predicates.MOMENTS,  # like the steering's examples
    "refined": predicates.MOMENTS,  # the moments of its argument, ranked by the steering's feedback
    "loosely": predicates.MOMENTS,  # its argument without the cut-off
    "these": predicates.PLACES,  # a `Listed`
}


class Listed(NamedTuple):
    """The value of `these`: the places of an answer, with their scores."""

    scored: tuple[tuple[Place, float], ...]

    def __str__(self) -> str:
        return name_of(self.scored[0][0]) if len(self.scored) == 1 else counted(len(self.scored), "place")


def type_of(form: Form) -> str:
    """The type of a form that may hold these predicates."""
    if form.predicate in ("and", "or", "not"):
        return type_of(form.args[0])
    return _OWN_TYPES.get(form.predicate) or predicates.type_of(form)
