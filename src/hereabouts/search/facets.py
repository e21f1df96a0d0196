"""What the best hits of an answer are of."""

import numpy as np

from hereabouts.core.answer import Facet
from hereabouts.geo.plane import Rows
from hereabouts.search.concepts import vocabulary
from hereabouts.store.snapshot import Snapshot

HITS_READ = 60
"""Facets are counted among so many of the best hits. More tells of the far end of a long list, and takes longer."""
_MOST = 8


def facets_of(snapshot: Snapshot, rows: Rows) -> tuple[Facet, ...]:
    """The concepts that several of some rows show, the commonest first."""
    rows = rows[snapshot.has_vector[rows]]
    if len(rows) < 2:
        return ()
    counts = vocabulary().shown_by(snapshot.vectors(rows)).sum(axis=0)
    commonest = np.argsort(-counts, kind="stable")[:_MOST]
    return tuple(Facet(vocabulary().names[index], int(counts[index])) for index in commonest if counts[index] > 1)
