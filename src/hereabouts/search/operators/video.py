"""What only moving pictures have: speech, the camera's movement, and one thing after another."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from hereabouts.core.motion import CAMERA_MOVES
from hereabouts.geo.plane import Flags, Rows
from hereabouts.search import planner
from hereabouts.search.operator import Cost, Found, Matches, MomentOperator
from hereabouts.search.wording import counted, minutes_and_seconds, quoted
from hereabouts.store import speech

ALL_SAID = 0.999
"""The share of a text's words from which all of them count as said."""
_SCATTERED_SCORE = 0.7
"""Of a shot that has all the words, but not in a row."""
_SEQUELS = 4
"""How many of the next matches a step may be followed by. More finds a better one behind a run of poor ones."""
_AT_THE_LIMIT = 0.5
"""What is left of a sequence's score when a step comes as late as it may."""


def said(hits: speech.Hits, row: int) -> str:
    """The line by which a row is among some hits, and when it is said."""
    index = int(hits.rows.searchsorted(row))
    return f"says {quoted(hits.snippets[index])} at {minutes_and_seconds(hits.at_s[index])}"


class Says(MomentOperator):
    """All the words are said in the shot, or stand in its subtitles. In a row is best."""

    cost = Cost(500, 0.001)

    @cached_property
    def _hits(self) -> speech.Hits:
        return speech.rows_with_speech(self.scope.snapshot, self.form.value)

    def judge(self, rows: Rows) -> Matches:
        scores = np.where(self._hits.exact, 1, _SCATTERED_SCORE).astype(np.float32)
        return Matches(self._hits.rows, scores).only(self._hits.scores > ALL_SAID).among(rows)

    def can_judge(self, rows: Rows) -> Flags:
        return self.scope.snapshot.is_video[rows]

    def why(self, row: int) -> list[str]:
        return [said(self._hits, row)]

    def remarks(self, hits: Rows) -> Iterator[str]:
        if unheard := speech.unheard_videos(self.scope.snapshot):
            yield (
                f"{counted(unheard, 'video')} {'has' if unheard == 1 else 'have'} not been listened to yet. "
                "Run `hereabouts add` again, without --quick."
            )
        elif not len(hits) and not speech.has_speech(self.scope.snapshot):
            yield "No video in the library has speech or subtitles."


class Camera(MomentOperator):
    """How the camera mainly moves: one of `CAMERA_MOVES`, or "moving" for any but the first."""

    cost = Cost(10, 0.002)

    def judge(self, rows: Rows) -> Matches:
        moves = self.scope.snapshot.camera[rows]
        wanted = self.form.value
        return Matches.plain(rows[moves > 0 if wanted == "moving" else moves == CAMERA_MOVES.index(wanted)])

    def can_judge(self, rows: Rows) -> Flags:
        return self.scope.snapshot.camera[rows] >= 0

    def why(self, row: int) -> list[str]:
        return [self.scope.describe(self.form._replace(value=CAMERA_MOVES[self.scope.snapshot.camera[row]]))]


class Then(MomentOperator):
    """The moments that meet the first step and are soon followed by one that meets the next, and so on.

    The score is the geometric mean of the steps' scores, less for each wait. The best chain is found backwards.
    """

    @cached_property
    def parts(self) -> Sequence[MomentOperator]:
        return [self.scope.moments(form) for form in planner.operands(self.form, "then")]

    def judge(self, rows: Rows) -> Matches:
        return self._chains[0][0].among(rows)

    def can_judge(self, rows: Rows) -> Flags:
        return ~np.isnan(self.scope.timeline.start_s[rows])

    def sequel(self, row: int) -> list[int]:
        """The rows that follow a row that it selected, one for each later step."""
        chain = [row]
        for matches, following in self._chains[:-1]:
            chain.append(int(following[matches.rows.searchsorted(chain[-1])]))
        return chain[1:]

    def why(self, row: int) -> list[str]:
        reasons, chain = self.parts[0].why(row), [row, *self.sequel(row)]
        for part, (before, after) in zip(self.parts[1:], pairwise(chain), strict=True):
            what = ", ".join(part.why(after)) or self.scope.describe(part.form)
            reasons = [*reasons, f"then {self._when(before, after)}: {what}"]
        return reasons

    def asked_about(self, hits: Rows) -> Found:
        return self.parts[0].asked_about(hits)

    @cached_property
    def _chains(self) -> list[tuple[Matches, Rows]]:
        """For each step, the moments from which the sequence can be finished, and the row that follows each."""
        found = (part.select(self.scope.everything) for part in self.parts)
        steps = [Matches(step.rows, step.scores ** np.float32(1 / len(self.parts))) for step in found]
        chains = [(steps[-1], steps[-1].rows)]
        for step in reversed(steps[:-1]):
            later = chains[0][0]
            pairs = self.scope.timeline.following(step.rows, later.rows, _SEQUELS)
            scores = step.scores[pairs.first] * later.scores[pairs.second]
            scores *= _AT_THE_LIMIT + (1 - _AT_THE_LIMIT) * pairs.closeness
            order = np.lexsort((-scores, pairs.first))
            best = order[np.unique(pairs.first[order], return_index=True)[1]]
            chains.insert(0, (Matches(step.rows[pairs.first[best]], scores[best]), later.rows[pairs.second[best]]))
        return chains

    def _when(self, before: int, after: int) -> str:
        snapshot = self.scope.snapshot
        if snapshot.is_video[after]:
            return f"at {minutes_and_seconds(snapshot.start_s[after])}"
        name = "".join(f" in {moment.path.name}" for moment in snapshot.moments([after]))
        return f"{snapshot.local_s[after] - snapshot.local_s[before]:.0f} s later{name}"
