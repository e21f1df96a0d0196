"""Three ways to learn from hits marked relevant or irrelevant, and the choice among them."""

import numpy as np

from hereabouts.core.answer import Strategy
from hereabouts.search.feedback.marks import Learner, Marks
from hereabouts.search.feedback.neighbours import Neighbours
from hereabouts.search.feedback.precision import Precision
from hereabouts.search.feedback.recall import Recall

LEARNERS: dict[Strategy, type[Learner]] = {"precision": Precision, "recall": Recall, "neighbours": Neighbours}

_CHANCE = 0.5
"""To replace the classifier, a strategy must beat it by this share of the pairs, divided by the number of marks of
the rarer kind. Less follows the noise of a few marks."""


def best_for(marks: Marks) -> Learner:
    """The strategy that pays off best: it would have put most good hits above bad ones, had it not seen their marks."""
    precision, recall, neighbours = Precision(marks), Recall(marks), Neighbours(marks)
    if not marks.good.any():
        return precision
    if marks.good.all():
        return neighbours if neighbours.share_together >= 0.5 else recall
    rival = max(recall, neighbours, key=_payoff)
    margin = _CHANCE / min(marks.good.sum(), (~marks.good).sum())
    return rival if _payoff(rival) > _payoff(precision) + margin else precision


def _payoff(learner: Learner) -> float:
    marks = learner.marks
    strengths = marks.strengths + learner.held_out
    return float(np.mean(strengths[marks.good, None] > strengths[~marks.good]))
