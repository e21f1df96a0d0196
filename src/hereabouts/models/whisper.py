"""Which Whisper hears videos, and its place in the cache. Importing this module is cheap."""

from pathlib import Path

from hereabouts.models.install import Recipe
from hereabouts.models.published import Published, PublishedFile

CONFIG = "config.json"
GENERATION = "generation_config.json"
TOKENIZER = "tokenizer.json"
WEIGHTS = "model.safetensors"

SMALL = Published(
    repository="openai/whisper-small",
    revision="973afd24965f72e36ca33b3055d56a652f456b4d",
    files=(
        PublishedFile(CONFIG, 1_967, "e6a2b489da1b5aed65a8eb8d1e7466fa867ad5643a8bc138ba708bd56b2875c4"),
        PublishedFile(GENERATION, 3_868, "71565b8ef50d0bf7a1193ed4bbed195b94e70c18894d81bba2f1233dcec3ab53"),
        PublishedFile(TOKENIZER, 2_480_466, "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566"),
        PublishedFile(WEIGHTS, 966_995_080, "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b"),
    ),
    variable="HEREABOUTS_SPEECH_MODEL",
)

VERSION = f"{SMALL.repository}@{SMALL.revision[:8]}/1"
"""Recorded with each video. Raise the last number with a change that is worth listening to every video again."""


def _build(published: Path, built: Path) -> None:
    from hereabouts.models.whisper_build import build

    build(published, built)


RECIPE = Recipe(SMALL, _build, number=1, size_bytes=260_000_000)
