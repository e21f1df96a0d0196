"""What a picture looks like, by the picture model and by the words that people gave it."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from hereabouts.geo.plane import Rows
from hereabouts.geo.plurals import plural, singular
from hereabouts.search import cutoff
from hereabouts.search.description import Description
from hereabouts.search.likeness import scan
from hereabouts.search.operator import NO_MATCHES, Cost, Matches, MomentOperator, is_among
from hereabouts.search.wording import counted, quoted
from hereabouts.store.words import Field, split_words

MODEL_COST = Cost(1e9, 0.03)
"""Loading a model takes about a second. It is stated as more, so that it comes last in a library of any size."""

_WRITTEN_SCORE = 0.8
"""The least score of a picture whose caption has the words: above a doubtful likeness, below a clear one."""
_ARTICLES = ("a", "an", "the", "my", "our", "some")
_STRONG, _FAIR = 0.85, 0.5


class LooksLike(MomentOperator):
    """An exact scan of the survivors, plus those whose caption, keywords or people have the words.

    Words that name nothing to be seen are also found where they are said.
    """

    cost = MODEL_COST
    ran = False
    """Whether the text model has read the words."""

    def judge(self, rows: Rows) -> Matches:
        if not self.scope.steering.cutoff:
            return self.rank(rows)
        kept = is_among(rows, self._in_words) | self._marked(rows)
        if (seen := self.scope.snapshot.has_vector[rows]).any():
            kept |= seen & self._over_the_bar(rows)[1]
        return self.rank(rows[kept])

    def rank(self, rows: Rows) -> Matches:
        seen, scores = self.scope.snapshot.has_vector[rows], np.zeros(len(rows), np.float32)
        if seen.any():
            self.ran = True
            scores = np.where(seen, cutoff.scores_of(self._description.strengths(rows)), scores)
        written = is_among(rows, self._in_words)
        scores[written] += _WRITTEN_SCORE * (1 - scores[written])
        return Matches(rows, scores)

    def refute(self, rows: Rows) -> Matches:
        """Not being a hit is too weak a test: a beach with two small figures is no hit for "people"."""
        rows = rows[self.scope.snapshot.has_vector[rows] & ~is_among(rows, self._in_words)]
        if not len(rows):
            return NO_MATCHES
        strengths, alike = self._over_the_bar(rows)
        anything = np.mean([self.scope.searcher.text_vector(words) for words in cutoff.ANYTHING], axis=0)
        doubt = cutoff.presence(strengths, cutoff.strengths_of(scan(self.scope.snapshot, anything, rows)))
        return Matches(rows, (1 / (1 + np.exp(doubt))).astype(np.float32)).only((doubt < 0) & ~alike)

    def why(self, row: int) -> list[str]:
        words = quoted(self.form.value)
        reasons = [f"{_WRITTEN_AS[field]} {words}" for field, rows in self._written_in.items() if row in rows]
        reasons += self._description.reasons(row)
        if not self.scope.snapshot.has_vector[row]:
            return reasons or ["not indexed yet, so its looks are unknown"]
        strength = self._description.bare_strengths(np.array([row]))
        if strength[0] < cutoff.FAINT:
            return reasons or [f"hardly looks like {words}"]
        score = cutoff.scores_of(strength)[0]
        return [f"looks {'much ' if score >= _STRONG else '' if score >= _FAIR else 'somewhat '}like {words}", *reasons]

    def remarks(self, hits: Rows) -> Iterator[str]:
        if not self.ran:
            return
        if self.scope.searcher.text_encoder.is_cut(self.form.value):
            yield "The description is long, and only its first 50 words or so were read."
        if self._asked_for and (unseen := int(np.count_nonzero(~is_among(self._description.said_in, hits)))):
            yield (
                f"The words are also said in {counted(unseen, 'other shot')}. "
                f"To hear them, ask: where someone says {quoted(self._description.spoken)}."
            )

    @cached_property
    def _description(self) -> Description:
        return Description(self.form.value, self.scope)

    @property
    def _asked_for(self) -> bool:
        """Whether it has been used to find moments, and not only to rule them out."""
        return bool(self._runs)

    def _over_the_bar(self, rows: Rows) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        self.ran, strengths = True, self._description.bare_strengths(rows)
        everywhere = len(rows) == self.scope.snapshot.size
        return strengths, strengths >= self._description.least_strength(float(strengths.max()), everywhere=everywhere)

    def _marked(self, rows: Rows) -> NDArray[np.bool_]:
        return np.isin(rows, self.scope.steering.relevant)

    @cached_property
    def _in_words(self) -> Rows:
        return np.unique(np.concatenate([*self._written_in.values(), self._description.found_by_ear]))

    @cached_property
    def _written_in(self) -> dict[Field, Rows]:
        words = split_words(self.form.value)
        *start, last = (words[1:] if len(words) > 1 and words[0] in _ARTICLES else words) or [""]
        spellings = {" ".join([*start, ending]) for ending in (last, singular(last), plural(last))} if last else {""}
        rows_with = self.scope.snapshot.rows_with_words
        tagged = np.concatenate([rows_with("tags", spelling) for spelling in spellings])
        return {"tags": tagged, "person": rows_with("person", self.form.value)}


_WRITTEN_AS: dict[Field, str] = {"tags": "caption or keywords say", "person": "names"}
