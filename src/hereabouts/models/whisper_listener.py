"""Whisper at work: from a passage of voice to timed lines, in its own language and in English.

faster-whisper's pipeline encodes a sound again to tell its language, and again to translate it, always padded to
30 seconds. Here its parts share one encoding, which for clear speech is little longer than the sound.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from hereabouts.core.errors import HereaboutsError
from hereabouts.core.speech import SAMPLE_RATE_HZ, Line
from hereabouts.models.install import Recipe
from hereabouts.models.whisper_voices import WINDOW_S, Passage

TRUST = 0.2
"""The least trust in a text that is kept. Higher loses mumbled words; lower lets invented ones in."""
DOUBTFUL = (0.04, 0.6)
"""With a trust between these, a short window is heard again as a whole one. Wider is slower, and hears more."""

BEAMS = 5  # One takes a fifth less time, and mishears more.
SHORTEST_WINDOW_S = 10  # Whisper was trained on 30. Shorter is faster, and further from what it knows.
TAIL_S = 3  # Of silence after the voice, which tells Whisper to stop.
TOKENS_PER_S = 20  # Enough for scripts that take several tokens a letter. A loop runs until they are spent.
MAX_TOKENS = 440  # With the prompt, all the positions that the decoder has.
LOOP_TOKENS = 24  # An ending this long that only repeats itself, three times or more, was not said.
LOOP_CHANCE = 0.35  # Stands in for the chance of a text that ended in a loop, which the loop has inflated.
LINE_S = 4.0  # A line ends after this long, or after half of it at a comma. Longer reads better, and spans more shots.
PAUSE_S = 0.5  # It also ends at a pause.

_HOP = 160  # Samples to a frame of the spectrogram.
_FULL_STOPS, _COMMAS = tuple(".?!。？！"), tuple(",;:，、")


class _Text(NamedTuple):
    encoded: Any
    tokenizer: Any
    tokens: list[int]
    trust: float


class Listener:
    """A built model, loaded. Up to `at_once` threads may use it at a time, each on `cores_each` cores."""

    def __init__(self, recipe: Recipe, at_once: int = 1, cores_each: int = 1) -> None:
        from faster_whisper import WhisperModel  # type: ignore[import-untyped]

        try:
            self._whisper = WhisperModel(
                str(recipe.folder),
                device="cpu",
                compute_type="int8",
                cpu_threads=cores_each,
                num_workers=at_once,
                local_files_only=True,
            )
        except (RuntimeError, ValueError) as error:
            raise HereaboutsError(
                f"The speech model could not be loaded ({error}). Delete {recipe.folder} to have it set up again."
            ) from error

    def hear(self, passage: Passage) -> list[Line]:
        """What is said, on track 0, and its English on track 1 if it is in another language. Nothing for noise."""
        length_s = len(passage.samples) / SAMPLE_RATE_HZ
        window_s = min(max(math.ceil(length_s) + TAIL_S, SHORTEST_WINDOW_S), WINDOW_S)
        said = self._transcribe(passage, window_s)
        if said and said.trust < DOUBTFUL[1] and window_s < WINDOW_S:
            said = self._transcribe(passage, WINDOW_S)
        if not said or said.trust < TRUST:
            return []
        lines = list(self._lines(said, passage, 0, language := said.tokenizer.language_code))
        if lines and language != "en":
            lines += self._lines(self._decode(said.encoded, "translate", language, length_s), passage, 1, "en")
        return lines

    def _transcribe(self, passage: Passage, window_s: int) -> _Text | None:
        """None for what is beyond doubt no speech."""
        window = window_s * SAMPLE_RATE_HZ
        samples = np.pad(passage.samples, (0, window))[:window]
        encoded = self._whisper.encode(self._whisper.feature_extractor(samples)[:, : window // _HOP])
        token, chance = self._whisper.model.detect_language(encoded)[0][0]
        # Whisper can be sure of words that it makes up, but then seldom of their language, so that counts twice.
        if chance**2 < DOUBTFUL[0]:
            return None
        text = self._decode(encoded, "transcribe", token.strip("<|>"), len(passage.samples) / SAMPLE_RATE_HZ)
        trust = text.trust * chance**2
        return text._replace(trust=trust) if trust >= DOUBTFUL[0] else None

    def _decode(self, encoded: Any, task: str, language: str, length_s: float) -> _Text:
        """The text's trust is the chance that there is speech, times the mean chance of its tokens."""
        from faster_whisper.tokenizer import Tokenizer  # type: ignore[import-untyped]

        tokenizer = Tokenizer(self._whisper.hf_tokenizer, True, task, language)
        (result,) = self._whisper.model.generate(
            encoded,
            [[*tokenizer.sot_sequence, tokenizer.no_timestamps]],
            beam_size=BEAMS,
            max_length=2 * min(round(2 * LOOP_TOKENS + TOKENS_PER_S * length_s), MAX_TOKENS),  # It writes half.
            return_scores=True,
            return_no_speech_prob=True,
        )
        written = [token for token in result.sequences_ids[0] if token < tokenizer.eot]
        tokens = before_loop(written)
        chance = math.exp(result.scores[0]) if tokens == written else LOOP_CHANCE
        return _Text(encoded, tokenizer, tokens, chance * (1 - result.no_speech_prob))

    def _lines(self, text: _Text, passage: Passage, track: int, language: str) -> Iterator[Line]:
        if not text.tokens:
            return
        (words,) = self._whisper.find_alignment(
            text.tokenizer, [text.tokens], text.encoded, len(passage.samples) // _HOP
        )
        line, start_s, end_s = "", 0.0, 0.0
        for word in words:
            first_s, last_s = passage.place(word["start"], word["end"])
            spelled = word["word"].replace("\ufffd", "")
            if any(map(str.isalnum, spelled)):
                # Where words are spaced, what has no space before it is the rest of one: "'s", "-two".
                begins = spelled.startswith(" ") or (spelled[0].isalpha() and not spelled[0].isascii())
                if line and begins and (first_s - end_s > PAUSE_S or _is_complete(line, end_s - start_s)):
                    yield Line(start_s, end_s, line.strip(), track, language)
                    line = ""
                start_s, end_s = start_s if line else first_s, last_s
                line += spelled
            elif line:
                line += spelled
        if line:
            yield Line(start_s, end_s, line.strip(), track, language)


def before_loop(tokens: Sequence[int]) -> list[int]:
    """The tokens without an ending that repeats itself, as Whisper's does when it has nothing to go on."""
    for period in range(1, len(tokens) // 3 + 1):
        start = len(tokens) - period
        while start and tokens[start - 1] == tokens[start - 1 + period]:
            start -= 1
        if len(tokens) - start >= max(LOOP_TOKENS, 3 * period):
            return list(tokens[:start])
    return list(tokens)


def _is_complete(line: str, length_s: float) -> bool:
    return line.endswith(_FULL_STOPS) or length_s >= (LINE_S / 2 if line.endswith(_COMMAS) else LINE_S)
