"""The predicates that search adds to a parsed form. No words trigger them."""

from hereabouts.core import predicates
from hereabouts.core.form import Form

_OWN_TYPES = {
    "resembles": predicates.MOMENTS,  # like the steering's examples
    "refined": predicates.MOMENTS,  # the moments of its argument, ranked by the steering's feedback
    "these": predicates.PLACES,  # (place, score) pairs: the places of an answer
}


def type_of(form: Form) -> str:
    """The type of a form that may hold these predicates."""
    if form.predicate in ("and", "or", "not"):
        return type_of(form.args[0])
    return _OWN_TYPES.get(form.predicate) or predicates.type_of(form)
