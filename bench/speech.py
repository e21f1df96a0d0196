"""The speech pass of `add`: word errors, words invented on sounds without speech, other languages, and speed.

python -m bench.speech --data DIR [--only words long noises unguarded clips languages pipeline]
"""

import argparse
import csv
import os
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from faster_whisper import BatchedInferencePipeline, WhisperModel, decode_audio
from rapidfuzz.distance import Levenshtein
from whisper_normalizer.english import EnglishTextNormalizer

from bench.sounds import NOISES, Samples, film, noise, silence, speak
from hereabouts.core.progress import silent
from hereabouts.core.speech import SAMPLE_RATE_HZ
from hereabouts.indexing.add import add
from hereabouts.indexing.describe import status
from hereabouts.indexing.speech import listen
from hereabouts.indexing.workers import Workers
from hereabouts.models import whisper
from hereabouts.models.whisper_listener import Listener
from hereabouts.models.whisper_voices import Passage
from hereabouts.store.catalog import Catalog
from hereabouts.store.speech import rows_with_speech, speech_of

# Model-written: a voice of espeak-ng, what it says, and the English words by which that should be found.
FOREIGN = (
    ("de", "Heute fahren wir mit dem Zug in die Berge und besuchen meine Großmutter.", "train mountains grandmother"),
    ("de", "Die Kinder spielen im Garten mit einem roten Ball.", "children garden ball"),
    ("es", "Mañana vamos a la playa con los niños y el perro.", "tomorrow beach dog"),
    ("es", "Mi hermana compró una casa pequeña cerca del río.", "sister house river"),
    ("it", "Questa sera mangiamo la pizza con i nostri amici.", "eat pizza friends"),
    ("it", "Il gatto dorme sotto il tavolo della cucina.", "cat table kitchen"),
    ("fr", "Nous allons acheter du pain et du fromage au marché.", "bread cheese market"),
    ("pt-br", "O meu irmão trabalha num hospital perto da escola.", "brother hospital school"),
    ("pl", "Moja siostra czyta książkę w dużym pokoju.", "sister book room"),
    ("ru", "Завтра мы поедем в город на машине.", "tomorrow city car"),
)


class Heard:
    """A library of videos that the speech pass has been through."""

    def __init__(self, catalog: Catalog, folder: Path) -> None:
        add(catalog, [folder], pictures=False)
        before, started = os.times(), time.monotonic()
        with closing(Workers()) as workers:
            listen(catalog, [folder], workers, silent)
        if failed := status(catalog).unreadable:
            raise SystemExit(f"{failed[0].path}: {failed[0].reason}")
        self.wall_s, self.cpu_s = time.monotonic() - started, sum(os.times()[:4]) - sum(before[:4])
        self.snapshot, self._folder = catalog.snapshot(), folder

    def row(self, name: str) -> int | None:
        return self.snapshot.row_of_path(self._folder / f"{name}.mp4")

    def text(self, name: str) -> str:
        return speech_of(self.snapshot, [self.row(name)])[0]

    def speed(self, sounds: list[Samples]) -> str:
        length_s = sum(map(len, sounds)) / SAMPLE_RATE_HZ
        shares = f"{self.cpu_s / length_s:.3f} of real time in CPU, {self.wall_s / length_s:.3f} on the clock"
        return f"{length_s:.0f} s of sound: {shares}, with loading"


@contextmanager
def hear(videos: dict[str, Samples] | Path) -> Iterator[Heard]:
    """Of a folder, or of videos that are made of the sounds."""
    with TemporaryDirectory() as scratch, closing(Catalog(Path(scratch, "library"))) as catalog:
        folder = videos if isinstance(videos, Path) else Path(scratch, "videos")
        for name, sound in {} if isinstance(videos, Path) else videos.items():
            film(folder / f"{name}.mp4", sound, codec="alac")  # Lossless, since the recordings are compressed already.
        yield Heard(catalog, folder.resolve())


def recordings(data: Path) -> tuple[dict[str, Samples], dict[str, str]]:
    texts: dict[str, str] = defaultdict(str)
    with (data / "video/speech/transcripts.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            texts[row["file"]] += f" {row['text']}"
    return {name: decode_audio(str(data / "video/speech/clips" / name)) for name in sorted(texts)}, texts


def word_errors(truth: str, heard: str) -> tuple[int, int]:
    """Errors and true words, after the normalisation with which Whisper's authors score it."""
    true_words, heard_words = map(str.split, map(EnglishTextNormalizer(), (truth, heard)))
    return Levenshtein.distance(true_words, heard_words), len(true_words)


def rate(counts: list[tuple[int, int]]) -> str:
    errors, words = np.sum(counts, axis=0)
    return f"{errors / words:.1%} ({errors} of {words} words)"


def words(data: Path) -> None:
    sounds, texts = recordings(data)
    with hear(sounds) as heard:
        counts = [word_errors(texts[name], heard.text(name)) for name in sounds]
        for name, (errors, _) in zip(sounds, counts, strict=True):
            if errors:
                print(f"  {name}: {errors}: {heard.text(name)!r}")
        print(f"Word errors: {rate(counts)}; odd files {rate(counts[::2])}; even files {rate(counts[1::2])}")
        print(heard.speed(list(sounds.values())))


def long(data: Path) -> None:
    """The recordings three times over in one video, which takes several stretches."""
    sounds, texts = recordings(data)
    whole = np.concatenate([part for sound in sounds.values() for part in (sound, silence(1))] * 3)
    with hear({"long": whole}) as heard:
        truth = " ".join(texts[name] for name in sounds) * 3
        print(f"One long video: word errors {rate([word_errors(truth, heard.text('long'))])}; {heard.speed([whole])}")


def noises(data: Path) -> None:
    sounds = {f"{kind}-{seed}": noise(kind, 20, seed) for kind in NOISES for seed in range(10, 15)}
    with hear(sounds | {"silence": silence(20)}) as heard:
        invented = {name: heard.text(name) for name in (*sounds, "silence") if heard.text(name)}
        print(f"Noises with words: {len(invented)} of {len(sounds) + 1} {invented}; {heard.speed([*sounds.values()])}")


def unguarded(data: Path) -> None:
    """Noises given straight to Whisper, as if the voice detector had mistaken each for speech."""
    listener = Listener(whisper.RECIPE)
    passages = [Passage(noise(kind, 4, seed), ((0, 4),)) for kind in NOISES for seed in (30, 31, 32)]
    invented = [lines[0].text for lines in map(listener.hear, passages) if lines]
    print(f"Noises with words, without the voice detector: {len(invented)} of {len(passages)} {invented}")


def pipeline(data: Path) -> None:
    """The same model in faster-whisper's batched pipeline, with its defaults and word times, on one core."""
    sounds, texts = recordings(data)
    started = time.process_time()
    model = BatchedInferencePipeline(
        WhisperModel(str(whisper.RECIPE.folder), "cpu", compute_type="int8", cpu_threads=1)
    )
    heard = {n: "".join(each.text for each in model.transcribe(sounds[n], word_timestamps=True)[0]) for n in sounds}
    share = (time.process_time() - started) / sum(map(len, sounds.values())) * SAMPLE_RATE_HZ
    errors = rate([word_errors(texts[name], heard[name]) for name in sounds])
    print(f"faster-whisper's pipeline: word errors {errors}; {share:.3f} of real time in CPU, with loading")


def clips(data: Path) -> None:
    """These have no transcripts, so it prints what was heard."""
    folder = data / "video/ucf101/clips"
    with hear(folder) as heard:
        said = {path.stem: text for path in sorted(folder.glob("*.mp4")) if (text := heard.text(path.stem))}
        print(f"UCF101 clips with words: {len(said)}", *(f"{name}: {said[name]}" for name in said), sep="\n  ")


def languages(data: Path) -> None:
    with hear({str(n): speak(text, voice) for n, (voice, text, _) in enumerate(FOREIGN)}) as heard:
        found = []
        for n, (voice, _, english) in enumerate(FOREIGN):
            row = heard.row(str(n))
            found.append(sum(row in rows_with_speech(heard.snapshot, word).rows for word in english.split()))
            print(f"  {voice}: {found[-1]} of 3: {speech_of(heard.snapshot, [row], english=True)[0]!r}")
        print(f"English words that find foreign speech: {sum(found)} of {3 * len(FOREIGN)}")


def main() -> None:
    parts = {part.__name__: part for part in (words, long, noises, unguarded, clips, languages, pipeline)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--only", choices=parts, nargs="+", default=list(parts))
    arguments = parser.parse_args()
    whisper.RECIPE.ensure(silent)
    for name in arguments.only:
        parts[name](arguments.data)


if __name__ == "__main__":
    main()
