"""Which library file a position table's row is about."""

import posixpath
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from hereabouts.media.evidence import Claims
from hereabouts.media.formats import split_name

Parts = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class TableRow:
    table: str
    line: int
    file: str  # As the table writes it.
    claims: Claims


@dataclass(frozen=True, slots=True)
class TableMatch:
    rows: dict[str, TableRow]  # By library path.
    unmatched: tuple[str, ...]  # Files, as the table writes them, that are not in the library.
    ambiguous: tuple[str, ...]  # A message for each row that was not applied because it could be wrong.
    doubts: dict[str, TableRow]  # By library path: the row that may mean it, claiming only that message as a problem.


def match_paths(rows: Sequence[TableRow], table_path: str, paths: Iterable[str]) -> TableMatch:
    """A path from the table's folder comes first, then the longest shared ending, then files below the table."""
    folder = _parts(table_path)[:-1]
    named = [(row, _parts(row.file)) for row in rows]
    by_ending = _index(paths, {parts[-1] for _, parts in named})
    matched: dict[str, TableRow] = {}
    doubts: dict[str, TableRow] = {}
    unmatched, ambiguous, disputed = [], [], set()
    vague: set[Parts] = set()
    candidates = {parts: _candidates(parts, folder, by_ending) for _, parts in named}
    below = {parts for parts, found in candidates.items() if found and found[0][1][: len(folder)] == folder}
    # Cameras repeat their names. Where a table lies among its photos, a namesake elsewhere is another photo.
    at_home = 2 * len(below) >= sum(map(bool, candidates.values()))

    def doubt(row: TableRow, files: Iterable[tuple[str, Parts]], message: str) -> None:
        ambiguous.append(message)
        doubts.update({path: replace(row, claims=Claims(problems=(message,))) for path, _ in files})

    for row, parts in named:
        if parts in vague:  # Said once: every folder of a survey may have an IMG_0001.
            continue
        found = candidates[parts]
        if not found:
            unmatched.append(row.file)
        elif at_home and len(parts) == 1 and parts not in below:
            vague.add(parts)
            doubt(
                row,
                found,
                f'line {row.line}: "{row.file}" is not in the table\'s folder, as its other files are; '
                f"if it means {min(found)[0]}, put the folder before it",
            )
        elif len({(*other[:-1], split_name(other[-1])[0]) for _, other in found}) > 1:  # More than a RAW and its JPEG.
            vague.add(parts)
            doubt(
                row,
                found,
                f'line {row.line}: "{row.file}" is ambiguous: {len(found)} files have that name, such as '
                f"{min(found)[0]} and {max(found)[0]}; put the folder before it",
            )
        else:
            for path, whole in found:
                if (first := matched.setdefault(path, row)).claims != row.claims and path not in disputed:
                    disputed.add(path)
                    message = f'lines {first.line} and {row.line} disagree about "{row.file}": remove one'
                    doubt(row, [(path, whole)], message)
    applied = {path: row for path, row in matched.items() if path not in disputed}
    return TableMatch(applied, tuple(unmatched), tuple(ambiguous), doubts)


def _parts(path: str) -> Parts:
    """A path from any system, without regard to case or to how accents are composed."""
    return tuple(posixpath.normpath(unicodedata.normalize("NFKC", path).casefold().replace("\\", "/")).split("/"))


def _index(paths: Iterable[str], wanted: set[str]) -> dict[Parts, list[tuple[str, Parts]]]:
    """The files with a wanted name, under each ending of their path, with and without the extension."""
    by_ending = defaultdict(list)
    for path in paths:
        parts = _parts(path)
        for name in {parts[-1], split_name(parts[-1])[0]} & wanted:
            for start in range(len(parts)):
                by_ending[*parts[start:-1], name].append((path, parts))
    return by_ending


def _candidates(
    parts: Parts, folder: Parts, by_ending: dict[Parts, list[tuple[str, Parts]]]
) -> list[tuple[str, Parts]]:
    if exact := by_ending.get(_parts("/".join((*folder, *parts)))):
        return exact
    # Another machine's path shares only its ending. A relative one must fit whole: "b/1.jpg" is not "a/1.jpg".
    foreign = parts[0] in ("", "..", "~") or parts[0].endswith(":")
    for start in range(len(parts) if foreign else 1):
        if found := by_ending.get(parts[start:]):
            return [file for file in found if file[1][: len(folder)] == folder] or found
    return by_ending.get((*folder, parts[-1]), [])  # The table was put beside its photos, in a folder of another name.
