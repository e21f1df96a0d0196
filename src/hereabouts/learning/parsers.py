"""The parser that each person gets: the shipped weights, plus the library's training, plus their own habits."""

import json
import zlib
from functools import cache, lru_cache
from importlib.metadata import version

from hereabouts.language.grammar import Weights, added
from hereabouts.language.parser import Parser, shipped_weights
from hereabouts.search.searcher import Searcher
from hereabouts.store import judgments as kept
from hereabouts.store.catalog import Catalog

_PARSERS_KEPT = 32


class Parsers:
    """Builds parsers as they are needed, and again whenever any process has taught the library something."""

    def __init__(self, catalog: Catalog, searcher: Searcher) -> None:
        self.catalog = catalog
        self.searcher = searcher
        self._parser = lru_cache(_PARSERS_KEPT)(self._build)

    def shared(self) -> Parser:
        """The parser of someone who has judged nothing."""
        return self._parser(kept.training_keys(self.catalog), "{}")

    def of(self, user: str) -> Parser:
        """This person's parser."""
        return self._parser(kept.training_keys(self.catalog), self._habits_json(user))

    def habits(self, user: str) -> Weights:
        """What this person's judgments add to the shared weights."""
        weights: Weights = json.loads(self._habits_json(user))
        return weights

    def _habits_json(self, user: str) -> str:
        if not (count := kept.count_judgments(self.catalog, user)):
            return "{}"
        basis = " ".join((_release(), *kept.training_keys(self.catalog)))
        if (weights := kept.current_habits(self.catalog, user, basis, count)) is None:
            from hereabouts.learning.judging import replay

            judgments = kept.judgments_of(self.catalog, user)
            fitted, beams = replay(judgments, kept.kept_beams(self.catalog, user, basis), self.shared(), self.searcher)
            weights = json.dumps(fitted)
            kept.put_habits(self.catalog, user, basis, weights, beams)
        return weights

    def _build(self, training: tuple[str, ...], habits: str) -> Parser:
        weights = shipped_weights()
        for key in training:
            weights = added(weights, kept.training_weights(self.catalog, key))
        return Parser(added(weights, json.loads(habits)))


@cache
def _release() -> str:
    """Changes with an upgrade, after which judgments are replayed."""
    return f"{version('hereabouts')}:{zlib.crc32(repr(shipped_weights()).encode()):08x}"
