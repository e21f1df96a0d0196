"""`info` and `status`: what the library knows about one file, and about itself."""

import os
import sqlite3
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np

from hereabouts.core.context import LOCAL_USER
from hereabouts.core.errors import HereaboutsError
from hereabouts.core.facts import Facts
from hereabouts.core.reports import FolderStatus, Info, Skipped, Status
from hereabouts.indexing.lock import is_indexing
from hereabouts.media.formats import classify
from hereabouts.models import siglip
from hereabouts.store.catalog import Catalog
from hereabouts.store.ids import public_id
from hereabouts.store.moments import FACT_COLUMNS, facts_from, wall_clock
from hereabouts.store.paths import canonical, file_at, joined
from hereabouts.store.schema import FORMAT
from hereabouts.store.shots import shots_of
from hereabouts.store.snapshot import VISIBLE_FOLDERS
from hereabouts.store.speech import SPEECH, speech_between

Part = Literal["facts", "pixels", "deep", "sheets"]

_FAULTS: tuple[Part, ...] = ("facts", "pixels", "deep")


def info(catalog: Catalog, path: str | Path, *, user: str = LOCAL_USER) -> Info:
    """What the library knows about a photo or video that was added."""
    from hereabouts.indexing.table_notes import doubts_about
    from hereabouts.media.evidence import Claims

    with catalog.reading() as db:
        file = db.execute(
            f"""
            SELECT coalesce(f.main_id, f.id), d.path, f.name, f.kind, f.problem, o.owner, o.private, r.json FROM file f
            JOIN directory d ON d.id = f.directory_id JOIN folder o ON o.id = f.folder_id
            JOIN file main ON main.id = coalesce(f.main_id, f.id) LEFT JOIN reading r ON r.file_id = f.id
            WHERE f.id = ? AND o.id IN ({VISIBLE_FOLDERS}) AND main.folder_id IN ({VISIBLE_FOLDERS})
            """,
            (file_at(db, path), user, user),
        ).fetchone()
        if file is None:
            remedy = "name a photo or video in it" if os.path.isdir(canonical(path)) else "add it, or its folder, first"
            if classify(canonical(path).name) in ("sidecar", "map"):
                raise HereaboutsError(f"{path} is a sidecar or a map: name a photo or video.")
            raise HereaboutsError(f"{path} is not a file in the library: {remedy}.")
        main_id, directory, name, kind, problem, owner, private, said = file
        if problem:
            raise HereaboutsError(f"{path} could not be read: {problem}.")
        if kind in ("track", "table"):
            raise HereaboutsError(f"{path} is a {kind}, not a photo or video: ask about a picture that it places.")
        moment = db.execute(
            f"""
            SELECT c.id, m.key, c.problem, EXISTS (SELECT 1 FROM embedding WHERE content_id = c.id), {FACT_COLUMNS}
            FROM moment m JOIN content c ON c.id = m.content_id WHERE m.file_id = ? AND m.start_s = 0
            """,
            (main_id,),
        ).fetchone()
        if moment is None:
            raise HereaboutsError(f"{path} is still being added: wait for `add` to finish, or run it again.")
        here, facts = joined(directory, name), facts_from(moment[4:])
        content_id, key, undecodable, embedded = moment[:4]
        shots = tuple(
            replace(shot, speech=speech_between(db, user, content_id, shot.start_s, shot.end_s) or None)
            for shot in shots_of(db, main_id)
        )
        doubts = doubts_about(db, main_id) if owner == user else []
        return Info(
            id=public_id(key),
            path=here,
            kind=facts.kind,
            taken=facts.taken_aware,
            taken_utc=facts.taken_utc,
            precision_s=facts.span_s if facts.taken else None,
            lat=facts.lat,
            lon=facts.lon,
            accuracy_m=facts.accuracy_m,
            heading=facts.heading_deg,
            fov_deg=facts.fov_deg,
            near=_nearest_town(facts),
            width=facts.width,
            height=facts.height,
            duration_s=facts.duration_s,
            camera=facts.camera or None,
            caption=facts.caption or None,
            keywords=facts.keywords,
            people=facts.people,
            sources=facts.sources,
            shots=shots if facts.kind == "video" else None,
            same_moment=tuple(sorted(_files_of(db, key, user) - {here})),
            owner=owner,
            private=bool(private),
            offline=not os.path.exists(here),
            embedded=bool(embedded),
            problems=(*Claims.from_json(said).problems, *doubts, *filter(None, [undecodable])),
        )


def status(catalog: Catalog, *, user: str = LOCAL_USER) -> Status:
    """The library as `user` sees it."""
    from hereabouts.store.maps import list_maps

    with catalog.reading() as db:
        snapshot = catalog.snapshot(user)
        dated = snapshot.local_s[~np.isnan(snapshot.local_s)]
        folders = db.execute(
            f"""
            SELECT path, owner, private, (SELECT count(*) FROM file WHERE folder_id = o.id AND kind != 'sheet')
            FROM folder o WHERE id IN ({VISIBLE_FOLDERS}) ORDER BY path
            """,
            (user,),
        ).fetchall()
        guides = dict(
            db.execute(
                f"""
                SELECT kind, count(*) FROM file WHERE kind IN ('track', 'table') AND problem IS NULL
                AND folder_id IN ({VISIBLE_FOLDERS}) GROUP BY kind
                """,
                (user,),
            )
        )
        return Status(
            library=catalog.folder,
            format=FORMAT,
            size_bytes=_size_bytes(catalog.folder),
            model=siglip.MODEL_ID,
            model_ready=siglip.is_ready(),
            moments=snapshot.size,
            photos=int((~snapshot.is_video).sum()),
            videos=len(np.unique(snapshot.video[snapshot.is_video])),
            with_time=len(dated),
            with_position=int((~np.isnan(snapshot.lat)).sum()),
            with_heading=int((~np.isnan(snapshot.heading_deg)).sum()),
            embedded=int(snapshot.has_vector.sum()),
            waiting=int((~snapshot.has_vector & ~snapshot.undecodable).sum()),
            unheard=SPEECH.count_waiting(db, user),
            earliest=wall_clock(dated.min()) if len(dated) else None,
            latest=wall_clock(dated.max()) if len(dated) else None,
            adding=is_indexing(catalog),
            folders=tuple(
                FolderStatus(Path(os.fsdecode(path)), owner, bool(private), _is_offline(path, files), files)
                for path, owner, private, files in folders
            ),
            tracks=guides.get("track", 0),
            tables=guides.get("table", 0),
            maps=tuple(list_maps(catalog, user)),
            unreadable=tuple(each for part in _FAULTS for each in unreadable_files(db, user, part)),
        )


def unreadable_files(db: sqlite3.Connection, user: str, part: Part) -> list[Skipped]:
    """The files whose facts, pixels or deep passes will not be tried again, or the CSVs about other things."""
    found = {
        "facts": "SELECT * FROM file WHERE problem IS NOT NULL AND kind != 'sheet'",
        "sheets": "SELECT * FROM file WHERE problem IS NOT NULL AND kind = 'sheet'",
        "pixels": """
            SELECT directory_id, folder_id, name, c.problem FROM content c
            CROSS JOIN file ON content_id = c.id WHERE c.problem IS NOT NULL
        """,
        "deep": """
            SELECT directory_id, folder_id, file.name, p.problem FROM pass p
            CROSS JOIN file USING (content_id) WHERE p.problem IS NOT NULL
        """,
    }[part]
    rows = db.execute(
        f"""
        SELECT d.path, f.name, f.problem FROM ({found}) f CROSS JOIN directory d ON d.id = f.directory_id
        WHERE +f.folder_id IN ({VISIBLE_FOLDERS}) ORDER BY 1, 2
        """,
        (user,),
    )
    return [Skipped(joined(directory, name), problem) for directory, name, problem in rows]


def _files_of(db: sqlite3.Connection, key: int, user: str) -> set[Path]:
    rows = db.execute(
        f"""
        SELECT d.path, f.name FROM moment m JOIN file f ON f.id = m.file_id OR f.main_id = m.file_id
        JOIN directory d ON d.id = f.directory_id WHERE m.key = ? AND +f.folder_id IN ({VISIBLE_FOLDERS})
        """,
        (key, user),
    )
    return {joined(*row) for row in rows}


def _nearest_town(facts: Facts) -> str | None:
    if facts.lat is None or facts.lon is None:
        return None
    from hereabouts.geo.gazetteer import gazetteer

    town = gazetteer().nearest_town(facts.lat, facts.lon)
    return ", ".join(filter(None, (town.name, town.address))) if town else None


def _is_offline(path: bytes, files: int) -> bool:
    """Missing, or empty like a mount point without its drive."""
    try:
        with os.scandir(path) as entries:
            return files > 0 and all(entry.name.startswith(b".") for entry in entries)
    except OSError:
        return not os.path.isfile(path)


def _size_bytes(folder: Path) -> int:
    total = 0
    for path in folder.rglob("*"):
        with suppress(OSError):  # A writer may be replacing it.
            total += path.stat().st_size
    return total
