"""A description, analysed: its class, its concepts, its movement, and where its words are said."""

import re
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from hereabouts.geo.plane import Rows
from hereabouts.search import cutoff
from hereabouts.search.atlas import sample
from hereabouts.search.concepts import Meaning, QueryClass, Vectors, vocabulary
from hereabouts.search.fusion import Weights, best_shots
from hereabouts.search.likeness import scan
from hereabouts.search.looks import strengths_by_sight
from hereabouts.search.movement import movement_in
from hereabouts.search.operator import is_among
from hereabouts.search.operators.video import ALL_SAID, said
from hereabouts.store import speech

if TYPE_CHECKING:
    from hereabouts.search.scope import Scope

_SAMPLE = 50_000
"""The library's best match is sought among this many pictures and the survivors. More is steadier, and slower."""
_TALK = re.compile(r"\b(?:(?:talk|speak|chat|tell)\w*(?: \w+){0,3} about|discuss\w*|explain\w*) (\S.*)", re.IGNORECASE)
_TELLING = 0.5
"""From this share of the words said, or this fit of the motion, it is given as a reason."""


class Description:
    """The words of one `looks_like`. The text model is run when a vector is first needed."""

    def __init__(self, words: str, scope: "Scope") -> None:
        self.words, self._scope, self._movement = words, scope, movement_in(words)
        self._talk = _TALK.search(words)
        self.spoken = self._talk[1] if self._talk else words
        """The words to listen for: of "a man talking about bees", only the bees."""

    @cached_property
    def vector(self) -> Vectors:
        """(DIM,)"""
        return self._scope.searcher.text_vector(self.words)

    @cached_property
    def query_class(self) -> QueryClass:
        """What is talked about, or said and never seen, has no class. A movement is an action. Else concepts vote."""
        if self._talk or (len(self.said_in) and self.least_strength(-np.inf, everywhere=False) == np.inf):
            return "unknown"
        return "action" if self._movement else self._meaning.query_class

    @cached_property
    def heard(self) -> speech.Hits:
        """The shots in which any of the words is said."""
        return speech.rows_with_speech(self._scope.snapshot, self.spoken)

    @cached_property
    def said_in(self) -> Rows:
        """The shots in which all of them are said."""
        return self.heard.rows[self.heard.scores > ALL_SAID]

    @property
    def found_by_ear(self) -> Rows:
        """The shots that are hits for what is said alone: only words of no known class have any."""
        counts = len(self.said_in) and self.query_class == "unknown" and self._weights.speech
        return self.said_in if counts else self.said_in[:0]

    def bare_strengths(self, rows: Rows) -> Vectors:
        """The picture model's own log-odds (n,), by which the cut-off goes."""
        return cutoff.strengths_of(scan(self._scope.snapshot, self.vector, rows))

    def least_strength(self, best: float, *, everywhere: bool) -> float:
        """The bar goes by the whole library, so that a filter never turns a poor match into a hit."""
        pictures = int(np.count_nonzero(self._scope.snapshot.has_vector))
        if not everywhere and pictures and cutoff.least_strength(best, pictures) != cutoff.SURE:
            best = max(best, self._best_of_sample)
        return cutoff.least_strength(best, pictures)

    def strengths(self, rows: Rows) -> Vectors:
        """Log-odds (n,) from every signal that counts for the class. The rows ascend."""
        snapshot, weights, meaning = self._scope.snapshot, self._weights, self._meaning
        concepts = weights.concepts * meaning.sureness * vocabulary().direction(meaning.mix)
        strengths = strengths_by_sight(self._scope.timeline, self.vector, concepts, rows)
        if weights.speech and len(self.heard.rows):
            among = is_among(self.heard.rows, rows)
            # Squared, since one word of several is most often chance.
            strengths[rows.searchsorted(self.heard.rows[among])] += weights.speech * self.heard.scores[among] ** 2
        if weights.motion and self._movement:
            shots = best_shots(snapshot, rows, strengths)
            strengths[shots] += weights.motion * self._movement.fit(snapshot.motion(rows[shots]))
        return np.asarray(strengths, np.float32)

    def reasons(self, row: int) -> list[str]:
        """What speech and motion say for a row."""
        snapshot = self._scope.snapshot
        if not snapshot.is_video[row]:
            return []
        reasons = [said(self.heard, row)] if row in self.heard.rows[self.heard.scores > _TELLING] else []
        if self._movement and self._movement.fit(snapshot.motion([row]))[0] >= _TELLING:
            reasons.append(self._movement.words)
        return reasons

    @cached_property
    def _best_of_sample(self) -> float:
        return float(self.bare_strengths(sample(self._scope.snapshot, _SAMPLE)).max(initial=-np.inf))

    @cached_property
    def _meaning(self) -> Meaning:
        return vocabulary().of_words(self.vector)

    @property
    def _weights(self) -> Weights:
        return self._scope.searcher.fusion.of_words[self.query_class]
