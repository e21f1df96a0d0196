"""How well moments fit a description by sight. This orders them; `cutoff` says which are hits."""

import numpy as np

from hereabouts.geo.plane import Rows
from hereabouts.search import cutoff
from hereabouts.search.concepts import Vectors, vocabulary
from hereabouts.search.likeness import scan
from hereabouts.search.ranking import least
from hereabouts.search.timeline import Timeline

_OWN_SHARE = 0.5
"""Of a shot's strength; the rest is that of the footage round it. Less suits descriptions of a whole scene, of which
each shot shows a part, and blurs where the scene is."""
_MOST_DILUTION = 4.0
"""Log-odds that a shot can lose to the footage round it. Less keeps a brief glimpse nearer the top."""
_RERANKED = 50
"""So many of the best are compared with every text of the vocabulary. More takes longer, and changes little."""
_USUAL_LOST = 0.5
"""The scan's stand-in for that comparison: the share of what all descriptions have in common that it leaves out. With
none, pictures that fit any words a little come first too often; with all, so do pictures that fit no words."""
_HUBNESS = 0.8
"""How much of a picture's fit to all other texts is held against it."""


def strengths_by_sight(timeline: Timeline, text: Vectors, concepts: Vectors, rows: Rows) -> Vectors:
    """Log-odds (n,) for a text's vector (DIM,) and the weighted direction (DIM,) of its concepts. The rows ascend."""
    snapshot, known = timeline.snapshot, vocabulary()
    query = known.sharpened(text) + concepts
    linear = query - _USUAL_LOST * known.usual
    # A usual picture keeps the strength that the bare text gives it, so that scores mean the same as ever.
    level = (text - linear) @ snapshot.mean_vector
    strengths = cutoff.strengths_of(_pooled_cosines(timeline, linear, rows) + level)

    best = least(-strengths, _RERANKED)[: 2 * _RERANKED]
    best = best[snapshot.has_vector[rows[best]]]
    strengths[best[np.argsort(_reranked(timeline, query, rows[best]), kind="stable")]] = np.sort(strengths[best])
    return strengths


def alone_and_pooled(timeline: Timeline, rows: Rows) -> tuple[Vectors, Vectors]:
    """The rows' embeddings (n, DIM), and the same with the footage round each shot mixed in."""
    around, shares = timeline.footage_round(rows)
    needed, at = np.unique(around, return_inverse=True)
    vectors, at = timeline.snapshot.vectors(needed), at.reshape(around.shape)
    own = vectors[needed.searchsorted(rows)]
    pooled, shots = own.copy(), np.flatnonzero(timeline.snapshot.is_video[rows])
    pooled[shots] = _OWN_SHARE * own[shots] + (1 - _OWN_SHARE) * (shares[shots, None] @ vectors[at[shots]])[:, 0]
    return own, pooled / np.maximum(np.linalg.norm(pooled, axis=1, keepdims=True), 1e-6)


def _pooled_cosines(timeline: Timeline, query: Vectors, rows: Rows) -> Vectors:
    snapshot = timeline.snapshot
    if not snapshot.is_video[rows].any():
        return scan(snapshot, query, rows)
    around, shares = timeline.footage_round(rows)
    needed = rows if len(rows) == snapshot.size else np.unique(around)
    cosines = np.zeros(snapshot.size, np.float32)
    cosines[needed] = scan(snapshot, query, needed)
    own = cosines[rows]
    pooled = _OWN_SHARE * own + (1 - _OWN_SHARE) * np.einsum("nk,nk->n", cosines.take(around), shares)
    return np.asarray(np.maximum(pooled, own - _MOST_DILUTION / cutoff.STRENGTH_PER_COSINE), np.float32)


def _reranked(timeline: Timeline, query: Vectors, rows: Rows) -> Vectors:
    """Querybank normalisation: a picture that fits many texts says less for fitting this one."""
    both = np.vstack(alone_and_pooled(timeline, rows))
    alone, together = np.split(cutoff.strengths_of(both @ query) - _HUBNESS * vocabulary().hubness(both), 2)
    return np.asarray(np.maximum(together, alone - _MOST_DILUTION), np.float32)
