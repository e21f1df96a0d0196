"""What the parser may ask about the world. It is evidence: a place with no pictures is an unlikely reading."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from hereabouts.core.context import Context
from hereabouts.core.place import NameMatch, Place


class World(Protocol):
    """The library, its maps and the gazetteer, as far as the asker may see them. Keys are those of `geo.names`."""

    @property
    def context(self) -> Context:
        """The asker."""

    @property
    def has_map(self) -> bool:
        """Whether any map is loaded."""

    @property
    def is_undated(self) -> bool:
        """Whether the library has pictures, and none with a time."""

    @property
    def is_unplaced(self) -> bool:
        """Whether the library has pictures, and none with a position."""

    @property
    def people(self) -> Mapping[str, str]:
        """The names of the people in the pictures, by key: whole names and first names."""

    @property
    def folders(self) -> Mapping[str, str]:
        """Folder names, by key."""

    def named(self, keys: Sequence[str]) -> Mapping[str, Sequence[NameMatch]]:
        """The places that each key may name, the likeliest first."""

    def misspelt(self, text: str) -> Sequence[NameMatch]:
        """The places whose name the text is a slip for, the likeliest first."""

    def has_kind(self, kind: str) -> bool:
        """Whether a map holds a place of this kind."""

    def of_kind(self, kind: str) -> Sequence[Place]:
        """The few places that "the library" may mean, the likeliest first."""

    def is_pictured(self, place: Place) -> bool:
        """Whether the library has pictures from there."""

    def is_tagged(self, text: str) -> bool:
        """Whether a caption or keyword has these words."""

    def lies_in(self, place: Place, bigger: Place) -> bool:
        """Whether one place is in, on or right by another."""
