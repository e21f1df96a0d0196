"""Recall-directed feedback: the question grows by the concepts and the words of the good hits."""

import math
from collections import Counter
from functools import cached_property

import numpy as np

from hereabouts.geo.plane import Rows
from hereabouts.search.concepts import Vectors, vocabulary
from hereabouts.search.feedback.marks import Learner
from hereabouts.search.operator import is_among
from hereabouts.search.wording import listed, quoted
from hereabouts.store import speech
from hereabouts.store.words import split_words

_NAMED_SHARE, _NAMED = 0.1, 3
"""The concepts that are named in the answer: so many at most, each with this share of the good hits' mix."""
_WORDS = 3
"""Each costs a look-up in speech and one in captions."""
_WORD_GAIN = 4.0
"""Log-odds for a word that all the good hits have, and nothing else in the library."""
_SHORTEST = 4
"""Shorter words are mostly grammar."""


class Recall(Learner):
    """The pull goes mostly by concepts. Words come from speech, captions and keywords, unless a bad hit has them."""

    name = "recall"

    @cached_property
    def gains(self) -> Vectors:
        gains = self.marks.pull()
        for word, (rows, gain) in self._found.items():
            gains[is_among(self.marks.candidates, rows)] += gain * self._words[word] / self.marks.good.sum()
        return gains

    @cached_property
    def held_out(self) -> Vectors:
        gains, others = self.marks.pull_held_out(), max(self.marks.good.sum() - 1, 1)
        for word, (rows, gain) in self._found.items():
            gains[is_among(self.marks.rows, rows)] += gain * (self._words[word] - 1) / others
        return gains

    @property
    def terms(self) -> tuple[str, ...]:
        marks = self.marks
        mixes = vocabulary().of_pictures(marks.embeddings[marks.good & marks.seen], marks.scope.likeness.centre)
        mix = mixes.sum(axis=0) / max(len(mixes), 1)
        concepts = [vocabulary().names[index] for index in np.argsort(-mix)[:_NAMED] if mix[index] >= _NAMED_SHARE]
        return tuple(dict.fromkeys([*concepts, *self._found]))

    def why(self, row: int) -> str:
        shared = [quoted(word) for word, (rows, _) in self._found.items() if row in rows]
        return f"shares {listed(shared)} with what you marked relevant" if shared else super().why(row)

    @cached_property
    def _words(self) -> dict[str, int]:
        """The words that most good hits share, and how many have each. Among equals, longer ones say more."""
        marks = self.marks
        good = Counter(word for words in self._words_of(marks.rows[marks.good]) for word in words)
        bad = set().union(*self._words_of(marks.rows[~marks.good])) if good else set()
        usable = (word for word, count in good.items() if word not in bad and count >= min(marks.good.sum(), 2))
        return {word: good[word] for word in sorted(usable, key=lambda word: (-good[word], -len(word), word))[:_WORDS]}

    @cached_property
    def _found(self) -> dict[str, tuple[Rows, float]]:
        """For each word, the rows that have it and what it is worth: the rarer, the more."""
        snapshot, found = self.marks.scope.snapshot, {}
        for word in self._words:
            rows = np.union1d(snapshot.rows_with_words("tags", word), speech.rows_with_speech(snapshot, word).rows)
            found[word] = rows, _WORD_GAIN * (1 - math.log(max(len(rows), 1)) / math.log(snapshot.size + 1))
        return found

    def _words_of(self, rows: Rows) -> list[set[str]]:
        snapshot = self.marks.scope.snapshot
        said = speech.speech_of(snapshot, rows, english=True) if self._has_speech else [""] * len(rows)
        written = ((facts.caption, *facts.keywords) if facts else () for facts in map(snapshot.facts, rows.tolist()))
        texts = (" ".join([line, *tags]) for line, tags in zip(said, written, strict=True))
        return [{word for word in split_words(text) if len(word) >= _SHORTEST} for text in texts]

    @cached_property
    def _has_speech(self) -> bool:
        return speech.has_speech(self.marks.scope.snapshot)
