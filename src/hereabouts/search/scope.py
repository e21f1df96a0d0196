"""The world of one question, and all that has been worked out in it."""

from functools import cached_property
from typing import TYPE_CHECKING, cast

import numpy as np

from hereabouts.core.form import Form
from hereabouts.geo.plane import Rows
from hereabouts.search.atlas import Atlas
from hereabouts.search.likeness import Likeness
from hereabouts.search.operator import MomentOperator, Operator, PlaceOperator
from hereabouts.search.operators import operator_for
from hereabouts.search.operators.zones import Ground
from hereabouts.search.reading import phrase
from hereabouts.search.sightings import Sightings
from hereabouts.search.steering import Steering
from hereabouts.search.timeline import Timeline
from hereabouts.search.trace import Trace

if TYPE_CHECKING:
    from hereabouts.search.evaluate import Denotation
    from hereabouts.search.searcher import Searcher


class Scope:
    """One asker's snapshot, maps and context. Forms that share a subtree share its operator, and so its results."""

    def __init__(
        self, searcher: "Searcher", atlas: Atlas, sightings: Sightings, steering: Steering | None = None
    ) -> None:
        self.searcher, self.atlas, self.sightings = searcher, atlas, sightings
        self.snapshot, self.maps, self.gazetteer = atlas.snapshot, atlas.maps, atlas.gazetteer
        self.context = atlas.context
        self.steering = steering or Steering()
        self.trace = Trace()
        self.denotations: dict[Form, Denotation] = {}
        self._operators: dict[Form, Operator] = {}

    def steered(self, steering: Steering) -> "Scope":
        """The same world under other options, with nothing worked out yet."""
        atlas = Atlas(self.snapshot, self.maps, self.gazetteer, self.context)
        return Scope(self.searcher, atlas, self.sightings, steering)

    @cached_property
    def everything(self) -> Rows:
        """Every moment that the asker may see."""
        return np.arange(self.snapshot.size)

    @cached_property
    def timeline(self) -> Timeline:
        """The order of the moments in time."""
        return self.searcher.kept(Timeline, self.snapshot)

    @cached_property
    def likeness(self) -> Likeness:
        """How the moments compare with each other."""
        return self.searcher.kept(Likeness, self.snapshot)

    def operator(self, form: Form) -> Operator:
        """The operator of a form."""
        if (operator := self._operators.get(form)) is None:
            operator = self._operators[form] = operator_for(form)(form, self)
        return operator

    def moments(self, form: Form) -> MomentOperator:
        """The operator of a form of type moments."""
        return cast(MomentOperator, self.operator(form))

    def places(self, form: Form) -> PlaceOperator:
        """The operator of a form of type places."""
        return cast(PlaceOperator, self.operator(form))

    def ground(self, form: Form) -> Ground:
        """The operator of a form of type zone."""
        return cast(Ground, self.operator(form))

    def describe(self, form: Form) -> str:
        """A part of the question in plain words."""
        return phrase(form, self)
