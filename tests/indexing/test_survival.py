"""Whatever happens to a run, the next one ends with the library that an undisturbed run makes."""

import os
import random
import signal
from contextlib import closing
from types import SimpleNamespace

import pytest

from hereabouts.indexing.add import add
from hereabouts.indexing.check import check
from hereabouts.indexing.describe import status
from hereabouts.indexing.forget import forget
from hereabouts.store.catalog import Catalog
from tests.indexing.scenes import (
    add_facts,
    change_holiday,
    copy_library,
    counts,
    moments,
    run_script,
    start_script,
    state_of,
    write_holiday,
)
from tests.photos import write_photo

posix = pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL and resource limits")

# Each file gets its own commit, moments are settled meanwhile, and the column file is written often, as in a long run.
KILLED_ADD = """
    import signal
    from hereabouts.indexing import reading, refresh
    from hereabouts.store import columns
    reading.COMMIT_EVERY_S = refresh.FIRST_REFRESH_S = columns.BACKLOG = 0
    refresh.REFRESH_SHARE = float("inf")
    stage, count = sys.argv[3], int(sys.argv[4])
    counting = stage == "facts"
    def count_down(statement):
        global count, counting
        counting = counting or "INTO thumbnail" in statement
        count -= counting
        if count == 0:
            os.kill(os.getpid(), signal.SIGKILL)
    catalog.db.set_trace_callback(count_down)
    add(catalog, [sys.argv[2]], pictures=stage != "facts")
    print(int(sys.argv[4]) - count)
"""


@pytest.fixture(scope="module", params=["first", "changed"])
def run(request, tmp_path_factory):
    """A folder, a library that has yet to catch up with it, and the state in which that ends."""
    folder = tmp_path_factory.mktemp(request.param).resolve()
    photos = write_holiday(folder / "photos")
    with closing(Catalog(folder / "before")) as catalog:
        if request.param == "changed":
            add(catalog, [photos])
            change_holiday(photos)
    copy_library(folder / "before", folder / "after")
    with closing(Catalog(folder / "after")) as catalog:
        add(catalog, [photos])
    statements = {}
    for stage in ("facts", "pictures"):
        copy_library(folder / "before", folder / stage)
        statements[stage] = int(run_script(folder, KILLED_ADD, folder / stage, photos, stage, -1)[1])
    return SimpleNamespace(
        name=request.param,
        photos=photos,
        before=folder / "before",
        after=state_of(folder / "after"),
        statements=statements,
    )


def finish(library, run):
    with closing(Catalog(library)) as catalog:
        moments(catalog)  # It answers before it is finished, too.
        add(catalog, [run.photos])
    assert state_of(library) == run.after


@posix
@pytest.mark.parametrize("point", range(10))
def test_a_killed_add_is_finished_by_the_next(run, point, tmp_path):
    stage, part, parts = ("facts", point, 7) if point < 7 else ("pictures", point - 7, 3)
    # Workers finish in any order, so the number of statements varies a little from run to run.
    share = 0.85 * (part + random.Random(f"{run.name} {point}").random()) / parts
    copy_library(run.before, tmp_path / "library")
    arguments = (tmp_path / "library", run.photos, stage, 1 + int(share * run.statements[stage]))
    assert run_script(tmp_path, KILLED_ADD, *arguments)[0] == -signal.SIGKILL
    finish(tmp_path / "library", run)


@posix
@pytest.mark.parametrize("room_bytes", [40_000, 330_000])
def test_a_full_disk_is_named_and_loses_nothing(run, tmp_path, room_bytes):
    body = """
        import resource
        from hereabouts.core.errors import HereaboutsError
        resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[3]),) * 2)
        try:
            add(catalog, [sys.argv[2]])
        except HereaboutsError as error:
            print(error)
    """
    copy_library(run.before, tmp_path / "library")
    code, said = run_script(tmp_path, body, tmp_path / "library", run.photos, room_bytes)
    assert (code, "make room" in said) == (0, True)
    finish(tmp_path / "library", run)


def test_two_adds_at_once_take_turns(run, tmp_path):
    if run.name == "changed":
        copy_library(run.before, tmp_path / "library")
    body = "report = add(catalog, [sys.argv[2]]); print(report.embedded)"
    both = [start_script(tmp_path, body, tmp_path / "library", run.photos) for _ in range(2)]
    embedded = sorted(int(process.communicate(timeout=300)[0]) for process in both)
    assert embedded == [0, 4 if run.name == "first" else 2]
    assert state_of(tmp_path / "library") == run.after


def test_one_process_asks_while_another_adds(catalog, photos, tmp_path):
    for number in range(6):
        write_photo(photos / f"{number}.jpg")
    body = """
        import time
        from hereabouts.indexing import reading
        reading.COMMIT_EVERY_S = 0
        def pause(step):
            if (step.stage, step.done) == ("Looking at pictures", 2):
                print("paused", flush=True)
                while not os.path.exists(sys.argv[3]):
                    time.sleep(0.02)
        add(catalog, [sys.argv[2]], progress=pause)
    """
    assert catalog.snapshot().size == 0
    with start_script(tmp_path, body, catalog.folder, photos, tmp_path / "go on") as adding:
        try:
            assert adding.stdout.readline() == "paused\n"
            midway = status(catalog)
        finally:
            (tmp_path / "go on").touch()
    assert (midway.moments, midway.embedded, midway.waiting, midway.adding) == (6, 2, 4, True)
    assert (status(catalog).embedded, status(catalog).adding) == (6, False)


def test_a_decoder_that_crashes_or_hangs_costs_only_its_file(catalog, photos, tmp_path, monkeypatch):
    for name in ("good", "crash", "hang", "late crash", "fine"):
        write_photo(photos / f"{name}.jpg", "2024-01-01T10:00")
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys, time\n"
        "def misbehave(event, args):\n"
        "    name = os.path.basename(str(args[0])) if event == 'open' else ''\n"
        "    if name == 'crash.jpg' or (name == 'late crash.jpg' and 'hereabouts.media.pixels' in sys.modules):\n"
        "        os.abort()\n"
        "    if name == 'hang.jpg':\n"
        "        time.sleep(600)\n"
        "sys.addaudithook(misbehave)\n"
    )
    with monkeypatch.context() as patch:
        patch.setenv("PYTHONPATH", str(tmp_path))
        report = add(catalog, [photos], patience_s=6)
    reasons = {each.path.stem: each.reason for each in report.skipped}
    assert list(reasons) == ["crash", "hang", "late crash"]
    assert ("crashed" in reasons["crash"], "did not finish" in reasons["hang"]) == (True, True)
    assert counts(report) == {"added": 3, "embedded": 2}

    assert add(catalog, [photos]).skipped == report.skipped
    assert "3 files" in check(catalog).notes[0]
    assert (add(catalog, [photos]).skipped, status(catalog).embedded) == ((), 5)


def test_a_read_only_media_folder_is_byte_for_byte_unchanged(catalog, photos):
    def everything():
        stats = {path: path.stat() for path in (photos, *photos.rglob("*"))}
        return {p: (s.st_mtime_ns, s.st_ctime_ns, p.is_file() and p.read_bytes()) for p, s in stats.items()}

    for path in (write_holiday(photos), *photos.rglob("*")):
        path.chmod(0o555 if path.is_dir() else 0o444)
    before = everything()
    assert add(catalog, [photos]).embedded == 4
    add_facts(catalog, photos, private=True, clock_offset_s=30)
    check(catalog)
    assert forget(catalog, [photos]).moments == 4
    assert everything() == before
