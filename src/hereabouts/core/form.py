"""A form is the meaning of a question: a typed tree of predicates. `predicates.py` lists the product's."""

from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple


class Form(NamedTuple):
    """One node. A tuple, because the parser builds and hashes thousands of them for a question."""

    predicate: str
    args: tuple["Form", ...] = ()
    value: Any = None
    """A hashable constant: the words of `looks_like`, the place of `place`, the frame of `left_of`."""

    def walk(self) -> Iterator["Form"]:
        """This node and all below it, parents first."""
        yield self
        for arg in self.args:
            yield from arg.walk()

    def __str__(self) -> str:
        value = "" if self.value is None else f"[{self.value}]"
        args = f"({', '.join(map(str, self.args))})" if self.args else ""
        return f"{self.predicate}{value}{args}"


def leaf(predicate: str, value: Hashable = None) -> Form:
    """A form without arguments."""
    return Form(predicate, (), value)


def node(predicate: str, *args: Form, value: Hashable = None) -> Form:
    """A form with arguments."""
    return Form(predicate, args, value)
