"""An answer: how a question was read, the places meant, and the moments, each with why it matched."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from hereabouts.core.record import Record

Strategy = Literal["recall", "precision", "neighbours"]
"""A way to learn from hits marked relevant or irrelevant."""


@dataclass(frozen=True, slots=True)
class Interval(Record):
    """A half-open stretch of local time. `None` is an open side."""

    start: datetime | None
    end: datetime | None


@dataclass(frozen=True, slots=True)
class FoundPlace(Record):
    """A place that answers the question."""

    name: str | None
    kind: str
    lat: float
    lon: float
    id: str
    score: float
    """How well it fits, from 0 to 1."""
    address: str | None = None
    distance_m: float | None = None
    """From the asker to its outline, when the asker's position is known."""
    bearing_deg: float | None = None
    """From the asker, clockwise from true north."""
    direction: str | None = None
    """With the distance: `40 m to your left` when the asker's heading is known, else `40 m to the north`."""


@dataclass(frozen=True, slots=True)
class Hit(Record):
    """A moment that answers the question."""

    id: str
    path: Path
    kind: str
    score: float
    """How well it fits, from 0 to 1."""
    taken: datetime | None
    """The clock where it was taken, with its offset when that is known."""
    lat: float | None
    lon: float | None
    heading: float | None
    start_s: float | None
    end_s: float | None
    offline: bool
    why: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Facet(Record):
    """A concept that several of the best hits show. Its name can be asked for."""

    concept: str
    count: int


@dataclass(frozen=True, slots=True)
class Feedback(Record):
    """What was made of the hits marked relevant or irrelevant."""

    strategy: Strategy
    automatic: bool
    """It was chosen by how each strategy is paying off, and not by the asker."""
    added: tuple[str, ...]
    """The concepts and words by which the question grew."""
    judge_next: tuple[Hit, ...]
    """The moments whose marks would help most. They need not be hits."""


@dataclass(frozen=True, slots=True)
class Trigger(Record):
    """Words of the question, and a meaning that the parser considered for them."""

    words: str
    meaning: str


@dataclass(frozen=True, slots=True)
class Tree(Record):
    """One of the parser's best readings."""

    form: str
    reading: str
    probability: float


@dataclass(frozen=True, slots=True)
class Feature(Record):
    """A feature that told the best tree from the second best."""

    name: str
    contribution: float
    """To the log-odds of the best tree."""


@dataclass(frozen=True, slots=True)
class PlanStep(Record):
    """One operator's run, in the order of the plan."""

    operator: str
    depth: int
    """How far inside other operators it ran."""
    unit: str
    """`moments` or `places`."""
    given: int | None
    """How many it was handed; `None` when it fetched its own."""
    survivors: int
    elapsed_ms: float


@dataclass(frozen=True, slots=True)
class Explanation(Record):
    """How an answer came about."""

    triggers: tuple[Trigger, ...] = ()
    trees: tuple[Tree, ...] = ()
    features: tuple[Feature, ...] = ()
    plan: tuple[PlanStep, ...] = ()


@dataclass(frozen=True, slots=True)
class Answer(Record):
    """What `ask` returns."""

    question: str
    reading: str
    """The conditions that every hit meets, in plain words."""
    when: tuple[Interval, ...] = ()
    """Latest first; empty when no time was named."""
    places: tuple[FoundPlace, ...] = ()
    value: int | datetime | None = None
    """The number, metres or date that a "how many", "how far" or "when" question asks for."""
    total: int = 0
    """Hits before the limit."""
    notes: tuple[str, ...] = ()
    hits: tuple[Hit, ...] = ()
    summary: str | None = None
    """`value` as a phrase, such as `14 photos` or `120 m`."""
    near_misses: tuple[Hit, ...] = ()
    """When there are no hits: moments that meet every condition but one, which a note names."""
    alternative: str | None = None
    """A second reading that was nearly as likely."""
    facets: tuple[Facet, ...] = ()
    """The commonest first."""
    feedback: Feedback | None = None
    explanation: Explanation | None = None
