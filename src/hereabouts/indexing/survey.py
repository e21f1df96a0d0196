"""Compares what is on disk with what the catalog knows. Nothing is called gone unless its absence is certain."""

import os
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from hereabouts.core.folders import cache_folder
from hereabouts.core.progress import Progress, Step
from hereabouts.core.reports import Skipped
from hereabouts.indexing.folders import Folder, Folders
from hereabouts.indexing.stamps import stamp_of
from hereabouts.indexing.strays import Strays
from hereabouts.indexing.tasks import ReadJob
from hereabouts.indexing.walk import Listing, list_directory, walk
from hereabouts.media.claims import VERSION
from hereabouts.media.formats import classify
from hereabouts.media.sidecars import match_sidecars
from hereabouts.store.catalog import Catalog
from hereabouts.store.paths import at_or_under, file_at


@dataclass(slots=True)
class Changes:
    """What a survey found."""

    jobs: list[ReadJob] = field(default_factory=list)
    gone: list[int] = field(default_factory=list)
    """Ids of files."""
    seen: Counter[str] = field(default_factory=Counter)
    """How many files of each kind are there."""
    new_pictures: int = 0
    """Photos and videos under a name that the catalog does not know."""
    maps: list[Path] = field(default_factory=list)
    offline: list[Path] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    unmatched_sidecars: list[Path] = field(default_factory=list)
    placeholders: int = 0
    notes: list[str] = field(default_factory=list)
    inodes: set[str] = field(default_factory=set)
    """Of the directories that were listed."""


@dataclass(frozen=True, slots=True)
class _Known:
    """A directory as it was last seen."""

    id: int
    inode: str | None
    mounted: bool


class Survey:
    """Gathers `changes` for folders and files that are registered in `folders`."""

    def __init__(self, catalog: Catalog, folders: Folders, user: str, progress: Progress) -> None:
        self.changes = Changes()
        self._catalog, self._folders, self._user, self._progress = catalog, folders, user, progress
        self._leave_out = {str(catalog.folder), os.path.realpath(cache_folder())}
        self._strays = Strays(catalog.db, folders)

    def folder(self, top: Path) -> None:
        """Surveys a folder and all below it."""
        changes, known = self.changes, self._known(top)
        found_before, gone_before = changes.seen.total() + changes.placeholders, len(changes.gone)
        listed: dict[str, bool] = {}  # Whether what is missing below each directory has really been deleted.
        for listing in walk(str(top), self._leave_out, self._may_follow) if os.path.exists(top) else ():
            above = listed.get(os.path.dirname(listing.path), True)
            before, listed[listing.path] = known.get(listing.path), False
            added = self._folders.by_path.get(listing.path)
            if not above or (added and added.private and added.owner != self._user):
                continue
            if listing.problem:
                changes.skipped.append(Skipped(Path(listing.path), listing.problem))
            elif before and self._is_unplugged(listing, before, known):
                self._offline(Path(listing.path))
            else:
                self._compare(listing, self._directory_id(listing, before))
                listed[listing.path] = True
        for path in sorted(known.keys() - listed.keys()):
            # A link that is there but was not followed leads to files that are known by another name.
            unplugged = known[path].mounted and not os.path.exists(path)
            above = listed.get(os.path.dirname(path), False)
            listed[path] = above and not unplugged
            if listed[path]:
                rows = self._catalog.db.execute("SELECT id FROM file WHERE directory_id = ?", (known[path].id,))
                changes.gone += [row[0] for row in rows]
            elif above:
                self._offline(Path(path))
        found_nothing = changes.seen.total() + changes.placeholders == found_before
        # A mount point without its drive looks just like a folder that someone has emptied.
        if not os.path.exists(top) or (found_nothing and changes.gone[gone_before:]):
            del changes.gone[gone_before:]
            self._offline(top)

    def files(self, paths: Sequence[Path]) -> None:
        """Surveys single files, with their sidecars."""
        by_directory: dict[Path, set[str]] = defaultdict(set)
        for path in paths:
            by_directory[path.parent].add(path.name)
        for directory, names in by_directory.items():
            self._named(directory, names)

    def _named(self, directory: Path, names: set[str]) -> None:
        everything: list[str] = []

        def with_sidecars(all_names: list[str]) -> set[str]:
            everything.extend(all_names)
            matches = match_sidecars(all_names)[0]
            # A file that shares a sidecar with one of these may lose it, or get it back, when privacy changes.
            theirs = {sidecar for name in names for sidecar in matches.get(name, ())}
            sharing = [name for name in matches.keys() - names if not theirs.isdisjoint(matches[name])]
            names.update(name for name in sharing if file_at(self._catalog.db, directory / name))
            return names.union(*(matches.get(name, ()) for name in names))

        listing, _ = list_directory(str(directory), lambda target: True, with_sidecars)
        if listing.problem and os.path.exists(directory):
            self.changes.skipped += [Skipped(directory / name, listing.problem) for name in sorted(names)]
        elif listing.empty:
            self.changes.offline += [directory / name for name in sorted(names)]
        else:
            listing.placeholders &= names
            row = self._catalog.db.execute("SELECT id FROM directory WHERE path = ?", (os.fsencode(directory),))
            known = row.fetchone()
            self._compare(listing, known[0] if known else self._directory_id(listing, None), names, everything)

    def _compare(
        self, listing: Listing, directory_id: int, only: Collection[str] | None = None, context: Sequence[str] = ()
    ) -> None:
        changes, files = self.changes, listing.files
        query = "SELECT name, id, stamp FROM file WHERE directory_id = ?"
        if only is None:
            rows = self._catalog.db.execute(query, (directory_id,)).fetchall()
        else:
            each = (self._catalog.db.execute(f"{query} AND name = ?", (directory_id, os.fsencode(n))) for n in only)
            rows = [row for found in each for row in found]
        changes.inodes.add(listing.inode)
        known = {os.fsdecode(name): (file_id, stamp) for name, file_id, stamp in rows}
        sidecars, unmatched = match_sidecars({*files, *listing.placeholders, *listing.unreachable, *context})
        for name in sorted(files.keys() - known.keys()):
            path = os.path.join(listing.path, name)
            if classify(name) not in (None, "map", "sidecar") and (formerly := self._strays.file(path, files[name])):
                self._carry_over(path, formerly)
        ruling = self._folders.ruling(listing.path)
        private = self._private_files(listing.path, {*files, *known, *sidecars})
        self._withhold(listing.path, sidecars, private)
        hidden = {name for name in private if self._folders.hides(os.path.join(listing.path, name), self._user)}
        for name in sorted(files.keys() - hidden):
            kind = classify(name)
            if kind == "map":
                changes.maps.append(Path(listing.path, name))
            elif kind and kind != "sidecar":
                changes.seen[kind] += 1
                stamp, beside = f"{stamp_of(files[name])} {VERSION}", sidecars.get(name, ())
                if at_hand := tuple(sidecar for sidecar in beside if sidecar in files):
                    stamps = ascii([(sidecar, stamp_of(files[sidecar])) for sidecar in at_hand])
                    stamp += f" {zlib.crc32(stamps.encode()):x}"
                changes.new_pictures += name not in known and kind not in ("track", "table")
                old = known.pop(name, (0, ""))[1]
                # A sidecar that has gone to the cloud still says what it said.
                if stamp != old and (at_hand == beside or stamp.split()[0] != old.partition(" ")[0]):
                    path = os.path.join(listing.path, name)
                    folder = self._folders.by_path.get(path, ruling)
                    assert folder
                    changes.jobs.append(
                        ReadJob(path, kind, at_hand, files[name].st_size, stamp, directory_id, folder.id)
                    )
        absent = known.keys() - hidden - listing.placeholders - listing.unreachable.keys()
        changes.gone += sorted(known[name][0] for name in absent)
        changes.placeholders += len(listing.placeholders)
        changes.skipped += [Skipped(Path(listing.path, name), why) for name, why in listing.unreachable.items()]
        changes.unmatched_sidecars += [Path(listing.path, name) for name in unmatched if only is None]
        self._progress(Step("Finding files", changes.seen.total(), None))

    def _private_files(self, directory: str, names: Collection[str]) -> set[str]:
        """Those that are private, in a directory where some file has settings of its own."""
        paths = {os.path.join(directory, name): name for name in names}
        if self._folders.by_path.keys().isdisjoint(paths):
            return set()
        return {name for path, name in paths.items() if self._folders.hides(path, None)}

    def _withhold(self, directory: str, sidecars: dict[str, tuple[str, ...]], private: Collection[str]) -> None:
        """A private file's sidecar tells nothing to a file that others see, unless it bears that file's whole name."""
        holders = defaultdict(list)
        for name in private:
            for sidecar in sidecars.get(name, ()):
                holders[sidecar].append(os.path.join(directory, name))
        for name, beside in sidecars.items() if holders else ():
            folder = self._folders.ruling(os.path.join(directory, name))
            audience = folder.owner if folder and folder.private else None
            sidecars[name] = tuple(
                sidecar
                for sidecar in beside
                if sidecar.casefold().startswith(f"{name.casefold()}.")
                or not any(self._folders.hides(holder, audience) for holder in holders[sidecar])
            )

    def _is_unplugged(self, listing: Listing, before: _Known, known: Collection[str]) -> bool:
        """Whether this is the bare mount point of a directory that we know."""
        if listing.empty:
            return before.mounted or before.inode != listing.inode
        if listing.mounted or not before.mounted:
            return False
        # Some program has written to the mount point, unless the drive's files have been copied here.
        names = self._catalog.db.execute("SELECT name FROM file WHERE directory_id = ?", (before.id,))
        return listing.files.keys().isdisjoint(os.fsdecode(name) for (name,) in names) and not any(
            entry.path in known for entry in listing.directories
        )

    def _known(self, top: Path) -> dict[str, _Known]:
        under, values = at_or_under("path", top)
        rows = self._catalog.db.execute(f"SELECT path, id, inode, mounted FROM directory WHERE {under}", values)
        return {os.fsdecode(row[0]): _Known(row[1], row[2], bool(row[3])) for row in rows}

    def _directory_id(self, listing: Listing, before: _Known | None) -> int:
        if before and (before.inode, before.mounted) == (listing.inode, listing.mounted):
            return before.id
        if formerly := self._strays.directory(listing, new=before is None):
            self._carry_over(listing.path, formerly)
        with self._catalog.transaction() as db:
            row = db.execute(
                """
                INSERT INTO directory (path, inode, mounted) VALUES (?, ?, ?)
                ON CONFLICT (path) DO UPDATE SET inode = excluded.inode, mounted = excluded.mounted RETURNING id
                """,
                (os.fsencode(listing.path), listing.inode, listing.mounted),
            ).fetchone()
        return int(row[0])

    def _carry_over(self, path: str, formerly: Folder) -> None:
        with self._catalog.transaction():
            if self._folders.carry_over(path, formerly) and formerly.owner == self._user:
                self.changes.notes.append(
                    f"{path} is private, since it seems to have come from the private {formerly.path}. "
                    "To share it, add it with --no-private."
                )

    def _may_follow(self, target: str) -> bool:
        """A link must not show a private file to others. Nor need it lead to a folder that is added as itself."""
        ruling = self._folders.ruling(target)
        return ruling is None or not (ruling.private or os.path.isdir(target))

    def _offline(self, path: Path) -> None:
        under, values = at_or_under("d.path", path)
        files = f"SELECT 1 FROM directory d JOIN file f ON f.directory_id = d.id WHERE {under}"
        if (
            not any(map(path.is_relative_to, self.changes.offline))
            and self._catalog.db.execute(files, values).fetchone()
        ):
            self.changes.offline = [*(each for each in self.changes.offline if not each.is_relative_to(path)), path]
