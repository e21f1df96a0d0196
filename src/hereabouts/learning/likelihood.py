"""The learner: weights under which the trees that give the right answer are likely. It knows nothing of the domain.

The tree is latent. For each question the learner sees only the parser's beam and how much credit each tree's answer
earned, and maximises  sum over questions of  log sum over trees of  p(tree) * credit(tree),  less an L2 penalty.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array

from hereabouts.core.progress import Progress, Step, silent
from hereabouts.language.grammar import Weights

Example = TypeVar("Example")

SMALLEST_WEIGHT = 0.005
"""Weights below this are dropped: they change no decision and would make up most of the file."""


class Candidate(NamedTuple):
    """One tree, as the learner sees it."""

    features: Mapping[str, float]
    credit: float
    """From 0 for a wrong answer to 1 for the right one."""
    base: float = 0.0
    """Its score under the weights that are being built on."""


def fit(beams: Iterable[Sequence[Candidate]], l2: float, start: Weights | None = None) -> dict[str, float]:
    """The weights of greatest regularised likelihood, by L-BFGS. A beam of equal credits teaches nothing."""
    useful = [beam for beam in beams if len({candidate.credit for candidate in beam}) > 1]
    candidates = [candidate for beam in useful for candidate in beam]
    columns: dict[str, int] = {}
    indices = [columns.setdefault(name, len(columns)) for candidate in candidates for name in candidate.features]
    if not columns:
        return {}
    values = [value for candidate in candidates for value in candidate.features.values()]
    rows = np.cumsum([0, *(len(candidate.features) for candidate in candidates)])
    matrix = csr_array((np.array(values, float), indices, rows), shape=(len(candidates), len(columns)))
    sizes = np.array([len(beam) for beam in useful])
    firsts = np.cumsum(sizes) - sizes
    base = np.array([candidate.base for candidate in candidates])
    with np.errstate(divide="ignore"):
        log_credit = np.log([candidate.credit for candidate in candidates])

    def softmax(scores: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        peaks = np.maximum.reduceat(scores, firsts)
        mass = np.exp(scores - np.repeat(peaks, sizes))
        totals = np.add.reduceat(mass, firsts)
        return float(np.sum(peaks + np.log(totals))), mass / np.repeat(totals, sizes)

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scores = base + matrix @ weights
        log_all, expected = softmax(scores)
        log_right, deserved = softmax(scores + log_credit)
        return log_all - log_right + l2 / 2 * float(weights @ weights), matrix.T @ (expected - deserved) + l2 * weights

    initial = np.array([(start or {}).get(name, 0.0) for name in columns])
    best = minimize(loss, initial, jac=True, method="L-BFGS-B", options={"maxiter": 300}).x
    return {
        name: round(float(best[column]), 3)
        for name, column in sorted(columns.items())
        if abs(best[column]) >= SMALLEST_WEIGHT
    }


def learn(
    examples: Sequence[Example],
    proposer: Callable[[Weights], Callable[[Example], Iterable[Candidate]]],
    *,
    rounds: int,
    l2: float,
    progress: Progress = silent,
) -> dict[str, float]:
    """Alternates between enumerating each example's trees under the current weights and fitting the weights to them.

    Trees from earlier rounds are kept: one that was pushed out of the beam would otherwise be free to come back.
    """
    weights: dict[str, float] = {}
    beams: list[dict[Hashable, Candidate]] = [{} for _ in examples]
    for turn in range(rounds):
        propose = proposer(weights)
        for done, (example, beam) in enumerate(zip(examples, beams, strict=True), turn * len(examples) + 1):
            for candidate in propose(example):
                beam[frozenset(candidate.features.items()), candidate.credit] = candidate
            progress(Step("Training", done, rounds * len(examples), "questions"))
        weights = fit((list(beam.values()) for beam in beams), l2, weights)
    return weights
