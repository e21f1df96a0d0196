"""The record of a plan as it ran."""

from dataclasses import dataclass, field
from time import perf_counter

from hereabouts.core.answer import PlanStep
from hereabouts.core.form import Form


@dataclass(slots=True)
class Run:
    """One operator's run. A context manager that times it."""

    trace: "Trace"
    form: Form
    unit: str
    given: int | None
    depth: int
    survivors: int = 0
    elapsed_s: float = 0.0

    def __enter__(self) -> "Run":
        self.trace.depth += 1
        self.elapsed_s = -perf_counter()
        return self

    def __exit__(self, *error: object) -> None:
        self.elapsed_s += perf_counter()
        self.trace.depth -= 1


@dataclass(slots=True)
class Trace:
    """The runs of one scope, in the order in which they began."""

    runs: list[Run] = field(default_factory=list)
    depth: int = 0

    def step(self, form: Form, unit: str, given: int | None) -> Run:
        """Begins a run."""
        self.runs.append(Run(self, form, unit, given, self.depth))
        return self.runs[-1]

    def plan(self) -> tuple[PlanStep, ...]:
        """The runs so far. An operator's time includes that of those inside it."""
        return tuple(
            PlanStep(_label(run.form), run.depth, run.unit, run.given, run.survivors, round(run.elapsed_s * 1000, 2))
            for run in self.runs
        )


def _label(form: Form) -> str:
    return form.predicate if form.predicate in ("and", "or") else str(form)
