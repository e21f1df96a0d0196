"""The public face. Each method imports its part when it is called, so that a command loads only what it uses."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self, TypedDict, Unpack

from hereabouts.core.context import LOCAL_USER, Frame, LatLon, context_of
from hereabouts.core.errors import HereaboutsError, UsageError
from hereabouts.core.folders import library_folder
from hereabouts.core.progress import Progress, silent
from hereabouts.store.catalog import CATALOG_NAME, Catalog

if TYPE_CHECKING:
    from hereabouts.core.answer import Answer, Strategy
    from hereabouts.core.exports import ExportReport
    from hereabouts.core.lessons import Learned, TrainingReset, TrainReport
    from hereabouts.core.reports import AddReport, BackupReport, CheckReport, ForgetReport, Info, RestoreReport, Status
    from hereabouts.indexing.maps import FetchPlan, FetchReport
    from hereabouts.learning.parsers import Parsers
    from hereabouts.search.searcher import Searcher
    from hereabouts.store.maps import OwnPlace

PathLike = str | Path
Paths = PathLike | Iterable[PathLike]


class AskOptions(TypedDict, total=False):
    """The options of `Library.ask` that choose the hits."""

    at: LatLon | None
    heading: float | None
    now: datetime | None
    user: str | None
    frame: Frame | None
    locale: str | None
    like: Paths
    relevant: str | Iterable[str]
    irrelevant: str | Iterable[str]
    feedback: Strategy | Literal["auto"]
    limit: int
    cutoff: bool


class Library:
    """A library in `folder`, which is made if need be, unless `create` is off. One object may serve several threads.

    Without a folder it is `HEREABOUTS_LIBRARY`, else one in the platform's data folder. `progress` hears of long work.
    `user` names who acts or asks, and is `local` when left out.
    """

    def __init__(self, folder: PathLike | None = None, *, progress: Progress = silent, create: bool = True) -> None:
        folder = library_folder() if folder is None else Path(os.path.expanduser(folder))
        if not create and _is_no_library(folder):
            raise HereaboutsError(
                f"There is no library in {folder}: make one with `hereabouts add FOLDER`, or name yours with --library."
            )
        self._catalog = Catalog(folder)
        self._progress = progress
        self.folder = self._catalog.folder

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Lets go of the library's files."""
        self._catalog.close()

    def add(
        self,
        paths: Paths,
        quick: bool = False,
        *,
        private: bool | None = None,
        clock_offset_s: float | None = None,
        user: str | None = None,
    ) -> AddReport:
        """Adds folders, photos, videos, maps, tracks and position tables, or catches up with their changes.

        `clock_offset_s` is how far the camera's clock runs ahead of the tracks among `paths`.
        """
        from hereabouts.indexing.add import add

        return add(
            self._catalog,
            _listed(paths),
            quick=quick,
            private=private,
            clock_offset_s=clock_offset_s,
            user=_named(user),
            progress=self._progress,
        )

    def ask(
        self,
        question: str = "",
        *,
        at: LatLon | None = None,
        heading: float | None = None,
        now: datetime | None = None,
        user: str | None = None,
        frame: Frame | None = None,
        locale: str | None = None,
        like: Paths = (),
        relevant: str | Iterable[str] = (),
        irrelevant: str | Iterable[str] = (),
        feedback: Strategy | Literal["auto"] = "auto",
        limit: int = 20,
        cutoff: bool = True,
        explain: bool = False,
    ) -> Answer:
        """Answers a question for someone who stands `at` (lat, lon), facing `heading`, whose clock reads `now`."""
        from hereabouts.search.asking import ask
        from hereabouts.store.judgments import rejected_hits

        context = context_of(at=at, heading=heading, now=now, user=_named(user), frame=frame, locale=locale)
        parser = self._parsers.of(context.user)
        with self._catalog.reading():
            return ask(
                question,
                parser,
                self._searcher.open(context),
                like=[Path(path).expanduser() for path in _listed(like)],
                relevant=_listed(relevant),
                irrelevant=_listed(irrelevant),
                rejected=rejected_hits(self._catalog, question, context),
                feedback=feedback,
                limit=limit,
                cutoff=cutoff,
                explain=explain,
            )

    def info(self, path: PathLike, *, user: str | None = None) -> Info:
        """What the library knows about a file that was added."""
        from hereabouts.indexing.describe import info

        return info(self._catalog, path, user=_named(user))

    def motion_icon(self, hit: str, *, user: str | None = None) -> bytes | None:
        """A small animated WebP of the shot with this id. None for a photo, or until `add` has reached the shot."""
        with self._catalog.reading():
            snapshot = self._catalog.snapshot(_named(user))
            if not len(rows := snapshot.rows_of([hit])):
                raise HereaboutsError(f"No moment in the library has the id {hit}: take one from an answer's hits.")
            return snapshot.motion_icon(rows[0])

    def status(self, *, user: str | None = None) -> Status:
        """What the library holds, and what is still to be indexed."""
        from hereabouts.indexing.describe import status

        return status(self._catalog, user=_named(user))

    def forget(self, paths: Paths, *, user: str | None = None) -> ForgetReport:
        """Takes folders, files or maps out of the library, with their thumbnails and vectors. The files stay."""
        from hereabouts.indexing.forget import forget

        return forget(self._catalog, _listed(paths), user=_named(user))

    def check(self) -> CheckReport:
        """Verifies the library, and rebuilds derived data that is damaged."""
        from hereabouts.indexing.check import check

        return check(self._catalog, progress=self._progress)

    def export(
        self, question: str, to: PathLike, *, overwrite: bool = False, **options: Unpack[AskOptions]
    ) -> ExportReport:
        """Writes all the hits of a question to a `.csv` or `.geojson` file, or copies them to a new or empty folder."""
        from hereabouts.search.export import export

        options.setdefault("limit", sys.maxsize)
        ask, user = partial(self.ask, question, **options), _named(options.get("user"))
        return export(self._catalog, ask, to, overwrite=overwrite, user=user, progress=self._progress)

    def backup(self, file: PathLike, *, overwrite: bool = False) -> BackupReport:
        """Writes all that people made to one file. `overwrite` replaces an earlier backup, but never another file."""
        from hereabouts.search.export import check_file
        from hereabouts.store.backup import backup

        return backup(self._catalog, check_file(self._catalog, file, overwrite=overwrite))

    def restore(self, file: PathLike) -> RestoreReport:
        """Merges a backup into the library."""
        from hereabouts.indexing.restore import restore

        return restore(self._catalog, file)

    def name_place(self, name: str, at: LatLon, *, radius_m: float = 50, user: str | None = None) -> OwnPlace:
        """Gives a spot a name that this user's questions may use."""
        from hereabouts.store.maps import name_place

        return name_place(self._catalog, name, at, radius_m=radius_m, user=_named(user))

    def places(self, *, user: str | None = None) -> list[OwnPlace]:
        """The places that this user has named."""
        from hereabouts.store.maps import list_places

        return list_places(self._catalog, user=_named(user))

    def remove_place(self, name: str, *, user: str | None = None) -> OwnPlace:
        """Takes back a name."""
        from hereabouts.store.maps import remove_place

        return remove_place(self._catalog, name, user=_named(user))

    def plan_fetch(
        self,
        area: str | None = None,
        *,
        at: LatLon | None = None,
        radius_m: float | None = None,
        server: str | None = None,
        refresh: bool = False,
        user: str | None = None,
    ) -> FetchPlan:
        """Which boxes `fetch` would send to which server: for a named area, else around the photos. Sends nothing."""
        from hereabouts.indexing.maps import plan_area, plan_photos

        if area is None and at is None:
            if radius_m is not None:
                raise UsageError("A radius needs a middle: give a town's name or a position too.")
            return plan_photos(self._catalog, user=_named(user), server=server, refresh=refresh)
        return plan_area(area or "", at=at, radius_m=radius_m, server=server)

    def fetch(self, plan: FetchPlan, *, private: bool | None = None, user: str | None = None) -> FetchReport:
        """Gets the maps of a plan from its Overpass server, and adds them."""
        from hereabouts.indexing.maps import fetch

        return fetch(self._catalog, plan, private=private, user=_named(user), progress=self._progress)

    def judge(
        self,
        question: str,
        place: str | None = None,
        hit: str | None = None,
        right: bool = True,
        *,
        at: LatLon | None = None,
        heading: float | None = None,
        now: datetime | None = None,
        user: str | None = None,
    ) -> Learned:
        """Records that a place (by name) or a hit (by id) was right or wrong for a question, and learns from it."""
        from hereabouts.learning.judging import judgment_of, why_idle
        from hereabouts.store.judgments import put_judgment

        context = context_of(at=at, heading=heading, now=now, user=_named(user))
        parser = self._parsers.of(context.user)
        scope = self._searcher.open(context)
        put_judgment(self._catalog, judgment := judgment_of(question, scope, parser, place, hit, right))
        return replace(self.learned(user=user), notes=why_idle(judgment, self._parsers.shared(), scope))

    def learned(self, *, user: str | None = None) -> Learned:
        """What this user's judgments have taught the parser."""
        from hereabouts.learning.summary import learned

        return learned(self._parsers, context_of(user=_named(user)))

    def reset_judgments(self, *, user: str | None = None) -> Learned:
        """Forgets this user's judgments, and with them all that was learned."""
        from hereabouts.store.judgments import drop_judgments

        drop_judgments(self._catalog, _named(user))
        return self.learned(user=user)

    def train(self, file: PathLike, *, now: datetime | None = None, user: str | None = None) -> TrainReport:
        """Trains everyone's parser on a JSON Lines or CSV file of questions and their answers in this library."""
        from hereabouts.learning.training import train

        return train(Path(file).expanduser(), self._parsers, context_of(now=now, user=_named(user)), self._progress)

    def reset_training(self) -> TrainingReset:
        """Goes back to the shipped weights."""
        from hereabouts.core.lessons import TrainingReset
        from hereabouts.store.judgments import drop_training

        return TrainingReset(drop_training(self._catalog))

    @cached_property
    def _searcher(self) -> Searcher:
        from hereabouts.search.searcher import Searcher

        return Searcher(self._catalog, self._progress)

    @cached_property
    def _parsers(self) -> Parsers:
        from hereabouts.learning.parsers import Parsers

        return Parsers(self._catalog, self._searcher)


def _is_no_library(folder: Path) -> bool:
    """An empty folder counts as an empty library."""
    return not (os.path.exists(folder / CATALOG_NAME) or (os.path.isdir(folder) and not os.listdir(folder)))


def _listed(one_or_many: Paths | None) -> list[str]:
    return [str(each) for each in ([one_or_many] if isinstance(one_or_many, str | Path) else one_or_many or ())]


def _named(user: str | None) -> str:
    return LOCAL_USER if user is None else user
