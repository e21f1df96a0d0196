"""A model as its makers published it, pinned to the byte."""

import hashlib
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class PublishedFile:
    name: str
    size_bytes: int
    sha256: str

    def is_at(self, path: Path) -> bool:
        """Whether `path` holds exactly this file."""
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256


@dataclass(frozen=True, slots=True)
class Published:
    """One revision of a Hugging Face repository. The environment `variable` can name a folder that has its files."""

    repository: str
    revision: str
    files: tuple[PublishedFile, ...]
    variable: str

    @property
    def size_bytes(self) -> int:
        return sum(file.size_bytes for file in self.files)
