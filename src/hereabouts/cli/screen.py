"""Text for people. Whatever a file or a map says stays text: it is never markup, and never reaches the terminal raw."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TextIO

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

# Control codes, line breaks, overrides of the writing direction, and the bytes of a name that is not UTF-8.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

_GAP = 2
_NARROWEST_COLUMN = 24
"""A table whose last column would get less than this is set as running lines."""


class Span(NamedTuple):
    """Words in a style of rich's, such as `bold`."""

    text: str
    style: str = ""


Part = str | Span | Path
"""A path is shown as a link."""


def printable(text: str) -> str:
    """The text with everything that a terminal would act on spelt out."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


class Screen:
    """Writes styled and wrapped text to a terminal, and plain lines to anything else, for which rich is not loaded."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.is_terminal = stream.isatty()

    @cached_property
    def console(self) -> Console:
        """The terminal as rich sees it."""
        from rich.console import Console

        return Console(file=self._stream, markup=False, highlight=False, emoji=False)

    def line(self, *parts: Part, indent: int = 0) -> None:
        """One paragraph. If it has a path, only the terminal breaks it, so that the path can be copied whole."""
        if not self.is_terminal:
            self._stream.write(" " * indent + "".join(map(_plain, parts)) + "\n")
        elif any(isinstance(part, Path) for part in parts):
            self.console.print(self._styled((" " * indent, *parts)), soft_wrap=True)
        else:
            self._hanging((" " * indent,), self._styled(parts))

    def heading(self, title: str) -> None:
        """Opens a section."""
        self.line()
        self.line(Span(title, "bold"))

    def table(self, rows: Iterable[Sequence[Part]], indent: int = 0) -> None:
        """Rows of equal length, in columns. The last column wraps."""
        rows = list(rows)
        widths = [max(map(self._cells, column)) for column in zip(*rows, strict=True)][:-1]
        fits = not self.is_terminal or indent + sum(widths) + _GAP * len(widths) + _NARROWEST_COLUMN <= self.width
        for *cells, last in rows:
            start: list[Part] = []
            for cell, width in zip(cells, widths, strict=True):
                if width and (fits or self._cells(cell)):
                    start += [cell, " " * (_GAP + (width - self._cells(cell) if fits else 0))]
            if self.is_terminal and fits and not any(isinstance(cell, Path) for cell in (*cells, last)):
                self._hanging((" " * indent, *start), self._styled([last]))
            elif self.is_terminal and not fits and not isinstance(last, Path):
                self._hanging((" " * indent,), self._styled([*start, last]), further=_GAP)
            else:
                self.line(*start, last, indent=indent)

    def notes(self, notes: Iterable[str], label: str = "note", style: str = "yellow") -> None:
        """Remarks, each behind a label."""
        self.table((Span(f"{label}:", style), note) for note in notes)

    @property
    def width(self) -> int:
        """Of the terminal, in cells."""
        return self.console.width

    def _cells(self, part: Part) -> int:
        return self._styled([part]).cell_len if self.is_terminal else len(_plain(part))

    def _hanging(self, start: Sequence[Part], body: Text, further: int = 0) -> None:
        margin = self._styled(start)
        for line in body.wrap(self.console, max(self.width - margin.cell_len - further, 1), overflow="fold"):
            line.rstrip()
            self.console.print(margin + line, soft_wrap=True)
            margin, further = self._styled([" " * (margin.cell_len + further)]), 0

    def _styled(self, parts: Iterable[Part]) -> Text:
        from rich.style import Style
        from rich.text import Text

        text = Text()
        for part in parts:
            if isinstance(part, Path):
                link = None if os.environ.get("NO_COLOR") else part.absolute().as_uri()
                text.append(printable(_shortened(part)), Style(color="cyan", link=link))
            else:
                text.append(_plain(part), part.style if isinstance(part, Span) else "")
        return text


def _plain(part: Part) -> str:
    return printable(part.text if isinstance(part, Span) else str(part))


def _shortened(path: Path) -> str:
    """The shortest way to write a path that still works as an argument here."""
    ways = [str(path)]
    for name, folder in (("~", Path.home), ("", Path.cwd)):
        with suppress(ValueError, OSError, RuntimeError):  # It lies elsewhere, or there is no such folder.
            if path != folder() and folder().name:
                ways.append(str(Path(name, path.relative_to(folder()))))
    return min(ways, key=len)
