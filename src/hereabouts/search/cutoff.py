"""Where relevance stops. Strengths are SigLIP's log-odds that a text describes a picture."""

import math

import numpy as np
from numpy.typing import NDArray

from hereabouts.geo.plane import Scores
from hereabouts.models import siglip

STRENGTH_PER_COSINE = siglip.LOGIT_SCALE

SURE = -4.6
"""A chance of 1%, which is always enough. Phrases get there, but one noun says too little of a picture to."""
FAINT = -8.5
"""Nothing weaker is a hit. Lower finds small things in the background, and more that is not there."""
_DROP = 4.0
"""How far below the library's best match a hit may fall."""
_CHANCE_AT_30 = -7.25
_CHANCE_PER_TENFOLD = 0.8
"""How strong the best match can be by chance among 30 pictures, and how that grows with the library."""

ANYTHING = ("things", "animals", "landscape", "people")
"""Some pictures fit every word a little. Their mean strength with these broad words tells how much."""
_LEAD, _TRACE = 1.5, -11.0
"""A thing may be there if its words lead those by this much and have this strength. Lower makes "without" surer, and
keeps fewer."""

_ALIKE = 0.25
_ALIKE_SHARE = 0.4
"""A picture is like an example from this centred cosine up, and from this share of the best one's."""

_SCORE_MIDDLE, _SCORE_SPREAD = -6.5, 2.0
"""Spread the strengths of hits over scores from 0.27 to 1, so that a score weighs as much as a spatial one."""
_CERTAINTY = 0.98
"""What a score of 1 is taken for, so that feedback can still tell such hits apart."""


def strengths_of(cosines: NDArray[np.float32]) -> NDArray[np.float32]:
    """Log-odds (n,) from the cosines (n,) of a text with pictures."""
    return np.asarray(cosines * STRENGTH_PER_COSINE + siglip.LOGIT_BIAS, np.float32)


def scores_of(strengths: NDArray[np.float32]) -> Scores:
    """Scores (n,) from 0 to 1, in the same order as the strengths."""
    return np.asarray(np.exp(-np.logaddexp(0, (_SCORE_MIDDLE - strengths) / _SCORE_SPREAD)), np.float32)


def strengths_behind(scores: Scores) -> NDArray[np.float32]:
    """About the inverse of `scores_of`, for the scores (n,) of any condition. The weakest is no better than even."""
    odds = np.log(np.maximum(scores, 1e-9) / (1 - _CERTAINTY * scores))
    return np.asarray(_SCORE_MIDDLE + _SCORE_SPREAD * (odds - max(odds.min(), 0)), np.float32)


def least_strength(best: float, pictures: int) -> float:
    """What a hit needs, in a library whose best match is `best`. Infinite if chance explains even that one."""
    by_chance = _CHANCE_AT_30 + _CHANCE_PER_TENFOLD * math.log10(max(pictures / 30, 1))
    return min(max(best - _DROP, FAINT), SURE) if best >= min(by_chance, SURE) else math.inf


def presence(strengths: NDArray[np.float32], of_anything: NDArray[np.float32]) -> NDArray[np.float32]:
    """Log-odds (n,) that a thing is in a picture at all, given the strengths of its words and of `ANYTHING`."""
    return np.asarray(np.minimum(strengths - of_anything - _LEAD, strengths - _TRACE), np.float32)


def least_likeness(best: float) -> float:
    """What a picture needs to be like an example, when the most alike has the centred cosine `best`."""
    return max(_ALIKE, _ALIKE_SHARE * best)
