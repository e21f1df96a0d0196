"""What a country's languages say about the names of its places."""

from typing import NamedTuple, Self

_NOT_IN_LATIN_LETTERS = "am ar be bg bn dv dz el fa he hi hy ja ka kk km ko ky lo mk mn my ne ru si sr tg th uk ur zh"
MAIN_LANGUAGES = 3
"""GeoNames lists minority languages too, in order of their number of speakers."""


class Languages(NamedTuple):
    english_first: bool
    other_script: bool
    """Whether a main language is not written in Latin letters."""

    @classmethod
    def of(cls, tags: str) -> Self:
        """From GeoNames' list, such as "el-GR,en,fr"."""
        spoken = [tag.partition("-")[0] for tag in tags.split(",")[:MAIN_LANGUAGES]]
        return cls(spoken[0] == "en", not set(spoken).isdisjoint(_NOT_IN_LATIN_LETTERS.split()))
