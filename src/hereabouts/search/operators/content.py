"""What a picture looks like, by the picture model and by the words that people gave it."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from hereabouts.geo.plane import Rows
from hereabouts.geo.plurals import plural, singular
from hereabouts.search import cutoff
from hereabouts.search.operator import NO_MATCHES, Cost, Matches, MomentOperator, is_among
from hereabouts.search.wording import quoted
from hereabouts.store.words import Field, split_words

MODEL_COST = Cost(1e9, 0.03)
"""Loading a model takes about a second. It is stated as more, so that it comes last in a library of any size."""

_SAMPLE = 50_000
"""The library's best match is sought among this many pictures and the survivors. More is steadier, and slower."""
_WRITTEN_SCORE = 0.8
"""The least score of a picture whose caption has the words: above a doubtful likeness, below a clear one."""
_ARTICLES = ("a", "an", "the", "my", "our", "some")
_STRONG, _FAIR = 0.85, 0.5


class LooksLike(MomentOperator):
    """An exact scan of the survivors, plus those whose caption, keywords or people have the words."""

    cost = MODEL_COST
    ran = False
    """Whether the text model has read the words."""

    def judge(self, rows: Rows) -> Matches:
        seen = self.scope.snapshot.has_vector[rows]
        written = is_among(rows, self._written)
        scores, alike = np.zeros(len(rows), np.float32), np.zeros(len(rows), bool)
        if seen.any():
            strengths = self._strengths(rows)
            scores = np.where(seen, cutoff.scores_of(strengths), scores)
            if self.scope.steering.cutoff:
                alike = seen & (strengths >= self._least_strength(rows, strengths))
        scores[written] += _WRITTEN_SCORE * (1 - scores[written])
        matches = Matches(rows, scores)
        return matches.only(alike | written | self._marked(rows)) if self.scope.steering.cutoff else matches

    def refute(self, rows: Rows) -> Matches:
        """Not being a hit is too weak a test: a beach with two small figures is no hit for "people"."""
        rows = rows[self.scope.snapshot.has_vector[rows] & ~is_among(rows, self._written)]
        if not len(rows):
            return NO_MATCHES
        strengths = self._strengths(rows)
        anything = np.mean([self.scope.searcher.text_vector(words) for words in cutoff.ANYTHING], axis=0)
        doubt = cutoff.presence(strengths, cutoff.strengths_of(self._cosines(anything, rows)))
        absent = (doubt < 0) & (strengths < self._least_strength(rows, strengths))
        return Matches(rows, (1 / (1 + np.exp(doubt))).astype(np.float32)).only(absent)

    def why(self, row: int) -> list[str]:
        words = quoted(self.form.value)
        reasons = [f"{_WRITTEN_AS[field]} {words}" for field, rows in self._written_in.items() if row in rows]
        if not self.scope.snapshot.has_vector[row]:
            return reasons or ["not indexed yet, so its looks are unknown"]
        strength = self._strengths(np.array([row]))
        if strength[0] < cutoff.FAINT:
            return reasons or [f"hardly looks like {words}"]
        score = cutoff.scores_of(strength)[0]
        return [f"looks {'much ' if score >= _STRONG else '' if score >= _FAIR else 'somewhat '}like {words}", *reasons]

    def remarks(self, hits: Rows) -> Iterator[str]:
        if self.ran and self.scope.searcher.text_encoder.is_cut(self.form.value):
            yield "The description is long, and only its first 50 words or so were read."

    def _strengths(self, rows: Rows) -> NDArray[np.float32]:
        self.ran = True
        return cutoff.strengths_of(self._cosines(self.scope.searcher.text_vector(self.form.value), rows))

    def _cosines(self, vector: NDArray[np.float32], rows: Rows) -> NDArray[np.float32]:
        snapshot = self.scope.snapshot
        return snapshot.similarities(vector, None if len(rows) == snapshot.size else rows)

    def _least_strength(self, rows: Rows, strengths: NDArray[np.float32]) -> float:
        """The bar goes by the whole library, so that a filter never turns a poor match into a hit."""
        snapshot, best = self.scope.snapshot, float(strengths.max())
        pictures = int(np.count_nonzero(snapshot.has_vector))
        if len(rows) < snapshot.size and cutoff.least_strength(best, pictures) != cutoff.SURE:
            best = max(best, self._best_of_sample)
        return cutoff.least_strength(best, pictures)

    @cached_property
    def _best_of_sample(self) -> float:
        return float(self._strengths(self.scope.atlas.sample(_SAMPLE)).max(initial=-np.inf))

    def _marked(self, rows: Rows) -> NDArray[np.bool_]:
        return np.isin(rows, self.scope.steering.relevant)

    @cached_property
    def _written(self) -> Rows:
        return np.unique(np.concatenate(list(self._written_in.values())))

    @cached_property
    def _written_in(self) -> dict[Field, Rows]:
        words = split_words(self.form.value)
        *start, last = (words[1:] if len(words) > 1 and words[0] in _ARTICLES else words) or [""]
        spellings = {" ".join([*start, ending]) for ending in (last, singular(last), plural(last))} if last else {""}
        rows_with = self.scope.snapshot.rows_with_words
        tagged = np.concatenate([rows_with("tags", spelling) for spelling in spellings])
        return {"tags": tagged, "person": rows_with("person", self.form.value)}


_WRITTEN_AS: dict[Field, str] = {"tags": "caption or keywords say", "person": "names"}
