"""The order of hits. Many shots of one video must not crowd out the rest."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from hereabouts.geo.plane import Floats, Rows, Scores
from hereabouts.search.operator import Matches

if TYPE_CHECKING:
    from hereabouts.search.scope import Scope

_REPEAT = 0.2
"""A shot's score is divided by 1 plus this much for each better shot of its video. More shows more videos, and less of
the best one."""


def ranked(matches: Matches, scope: "Scope", oldest_first: bool | None, limit: int | None) -> Matches:
    """The first of some matches: by time if that is asked for, else by score, and among equals newest first."""
    snapshot, rows, scores = scope.snapshot, *matches
    # Instants where the offset is known, so that a flight westwards does not reorder a day.
    age_s = np.nan_to_num(snapshot.utc_offset_s[rows]) - snapshot.local_s[rows]
    by_time = np.nan_to_num(-age_s if oldest_first else age_s, nan=np.inf)
    has_shots = bool(snapshot.is_video[rows].any())
    keys: list[NDArray[np.floating]]
    if oldest_first is None and len(rows) and scores.min() < scores.max():
        scores = _spread(matches, scope, limit) if has_shots else scores
        keys = [-scores, by_time]
    else:
        keys = [_one_shot_each_first(rows, by_time, scope, oldest_first) if has_shots else by_time, -scores]
    few = least(keys[0], limit)
    order = few[np.lexsort((snapshot.key[rows[few]], keys[1][few], keys[0][few]))][:limit]
    return Matches(rows[order], scores[order])


def least(values: NDArray[np.floating], count: int | None) -> Rows:
    """Indexes of more than `count` of the least values, with all that tie."""
    if count is None or count >= len(values):
        return np.arange(len(values))
    return np.flatnonzero(values <= np.partition(values, count)[count])


def _spread(matches: Matches, scope: "Scope", limit: int | None) -> Scores:
    """The scores with repeats lowered. Those that cannot be among the first `limit` either way are left as they are."""
    first = _lowered(matches, least(-matches.scores, limit), scope)
    contenders = np.flatnonzero(matches.scores >= first.min())
    scores = matches.scores.copy()
    scores[contenders] = _lowered(matches, contenders, scope)
    return scores


def _lowered(matches: Matches, some: Rows, scope: "Scope") -> Scores:
    rows, scores = matches.rows[some], matches.scores[some]
    # What the asker has marked is no repeat, and makes none of the shots beside it.
    video = np.where(np.isin(rows, scope.steering.relevant), 0, scope.timeline.video[rows])
    order = np.lexsort((scope.snapshot.key[rows], -scores, video))
    better = np.empty(len(rows), np.float32)
    better[order] = np.arange(len(rows)) - video[order].searchsorted(video[order])
    return np.asarray(scores / (1 + _REPEAT * better * (video > 0)), np.float32)


def _one_shot_each_first(rows: Rows, by_time: Floats, scope: "Scope", oldest_first: bool | None) -> Floats:
    """A key that orders as `by_time` does, but with each video's further shots after everything else."""
    video = scope.timeline.video[rows]
    start_s = scope.snapshot.start_s[rows] * (-1 if oldest_first is False else 1)
    first_s = np.full(video.max() + 1, np.inf)
    np.minimum.at(first_s, video, start_s)
    known = by_time[np.isfinite(by_time)]
    earliest, latest = known.min(initial=0), known.max(initial=0) + 1
    return np.asarray(np.minimum(by_time, latest) + (start_s > first_s[video]) * (latest - earliest + 1))
