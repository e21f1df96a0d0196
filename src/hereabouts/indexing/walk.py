"""Lists the folders under a path, each once, without opening a file."""

import os
import stat
from collections import deque
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field

from hereabouts.indexing.stamps import is_placeholder
from hereabouts.media.formats import classify

# Bins, snapshots and preview caches of NAS boxes, desktops and photo programs. Hidden names are left out too.
_LITTER = frozenset(
    (
        *("@eadir", "@recycle", "@recently-snapshot", "@sharebin", "@tmp", "#recycle", "#snapshot", "$recycle.bin"),
        *("recycler", "system volume information", "lost+found", "__macosx", "network trash folder", "thumbs.db"),
        *("desktop.ini", "temporary items"),
    )
)
_LITTER_ENDINGS = (".lrdata", ".photoslibrary/resources", ".photoslibrary/private", ".photoslibrary/scopes")


@dataclass(slots=True)
class Listing:
    """One directory, as far as it concerns us."""

    path: str
    inode: str = ""
    mounted: bool = False
    """It is a link or the top of another drive, and so may be absent without having been deleted."""
    empty: bool = True
    files: dict[str, os.stat_result] = field(default_factory=dict)
    placeholders: set[str] = field(default_factory=set)
    """Files whose content is only in the cloud."""
    unreachable: dict[str, str] = field(default_factory=dict)
    """Names that are there but lead nowhere, each with the reason."""
    directories: list[os.DirEntry[str]] = field(default_factory=list)
    problem: str | None = None


def walk(top: str, leave_out: Collection[str], may_follow: Callable[[str], bool]) -> Iterator[Listing]:
    """Lists `top` and all below it. Links to folders come last, so a folder is met under its real name first.

    `may_follow` is asked about the target of each link.
    """
    stack: list[tuple[str, int | None]] = [(top, None)]
    links: deque[str] = deque()
    seen: set[str] = set()
    while stack or links:
        path, parent_device = stack.pop() if stack else (links.popleft(), -1)
        real = os.path.realpath(path) if parent_device == -1 or not _is_real(path, top, seen) else path
        if real in seen or real in leave_out:
            continue
        if parent_device == -1 and (_holds(real, top) or not may_follow(real)):
            continue
        seen.add(real)
        listing, device = list_directory(path, may_follow)
        listing.mounted = os.path.ismount(path) if parent_device is None else device != parent_device
        yield listing
        entries = sorted(listing.directories, key=lambda each: each.name)
        links += [entry.path for entry in entries if _is_link(entry)]
        stack += [(entry.path, device) for entry in reversed(entries) if not _is_link(entry)]


def list_directory(
    path: str, may_follow: Callable[[str], bool], only: Callable[[list[str]], Collection[str]] | None = None
) -> tuple[Listing, int]:
    """One directory, and the device that it is on. `only` picks from its names those worth a closer look."""
    listing = Listing(path)
    try:
        own = os.stat(path)
        with os.scandir(path) as found:
            entries = list(found)
    except OSError as error:
        listing.problem = f"the folder cannot be read: {error.strerror}"
        return listing, 0
    listing.inode = str(own.st_ino)
    wanted = only([entry.name for entry in entries]) if only else None
    for entry in entries:
        name = entry.name
        if name.startswith(".") and name.endswith(".icloud"):
            listing.empty = False
            if classify(name[1:-7]):
                listing.placeholders.add(name[1:-7])
        elif (wanted is not None and name in wanted) or not (name.startswith(".") or name.lower() in _LITTER):
            listing.empty = False
            if wanted is None or name in wanted:
                _enter(listing, entry, may_follow)
    listing.placeholders -= listing.files.keys()
    return listing, own.st_dev


def _enter(listing: Listing, entry: os.DirEntry[str], may_follow: Callable[[str], bool]) -> None:
    try:
        if entry.is_dir():
            if not entry.path.replace(os.sep, "/").lower().endswith(_LITTER_ENDINGS):
                listing.directories.append(entry)
        elif classify(entry.name):
            found = entry.stat()
            if is_placeholder(found):
                listing.placeholders.add(entry.name)
            elif stat.S_ISREG(found.st_mode) and (not entry.is_symlink() or may_follow(os.path.realpath(entry.path))):
                listing.files[entry.name] = found
    except OSError as error:
        if classify(entry.name):
            reason = "the link leads nowhere" if entry.is_symlink() else f"it cannot be opened: {error.strerror}"
            listing.unreachable[entry.name] = reason


def _is_link(entry: os.DirEntry[str]) -> bool:
    """Windows' junctions count, though `is_symlink` denies them."""
    return entry.is_symlink() or (os.name == "nt" and os.path.realpath(entry.path) != entry.path)


def _is_real(path: str, top: str, seen: set[str]) -> bool:
    """Whether a directory that is no link was reached through none: its parent was then seen under the same name."""
    return path == top or os.path.dirname(path) in seen


def _holds(folder: str, path: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(folder, ""))
