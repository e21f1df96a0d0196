"""What `judge` and `train` give back."""

from dataclasses import dataclass

from hereabouts.core.record import Record


@dataclass(frozen=True, slots=True)
class Learned(Record):
    """What a person's judgments have taught the parser. It applies to their questions alone."""

    user: str
    judgments: int
    frame: str | None
    """The reference frame that they mean by "left of", unless it is the usual one."""
    near: float
    """How far their "near" reaches, as a multiple of the usual."""
    places: tuple[str, ...]
    """The places that they mean, where several have one name or kind."""
    words: dict[str, str]
    """Their own words, each with the relation that it means."""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class TrainReport(Record):
    """One run of `train`. Accuracy is the share of the held-out pairs that were answered as the file says."""

    pairs: int
    held_out: int
    accuracy_before: float
    accuracy_after: float
    kept: bool
    """False when the new weights were worse, so that the old ones stay."""
    words: dict[str, str]
    """New words, each with the relation that it was learned to mean."""
    skipped: tuple[str, ...]
    """The lines that could not be used, and why."""


@dataclass(frozen=True, slots=True)
class TrainingReset(Record):
    """A return to the shipped weights."""

    undone: int
    """How many runs of `train` no longer count."""
