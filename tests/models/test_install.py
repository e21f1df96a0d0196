import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from hereabouts.core.errors import HereaboutsError
from hereabouts.core.progress import silent
from tests.models.hub import FILES, MODEL, RECIPE, Hub

WEIGHTS = FILES["weights.bin"]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HEREABOUTS_CACHE", str(tmp_path / "cäche"))
    return tmp_path / "cäche"


@pytest.fixture
def hub(cache, monkeypatch):
    hub = Hub()
    monkeypatch.setenv("HF_ENDPOINT", hub.url + "/")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("HEREABOUTS_MODEL", raising=False)
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    yield hub
    hub.stop()


@pytest.fixture
def local(hub, tmp_path, monkeypatch):
    (folder := tmp_path / "my model").mkdir()
    for name, data in FILES.items():
        (folder / name).write_bytes(data)
    monkeypatch.setenv("HEREABOUTS_MODEL", str(folder))
    return folder


def file_names(folder):
    return sorted(path.name for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")


def assert_built(cache):
    assert RECIPE.is_ready()
    assert (RECIPE.folder / "built.bin").read_bytes() == WEIGHTS[::-1]
    assert file_names(cache) == ["built.bin", "sizes.json"]


def assert_fails(message, recipe=RECIPE):
    with pytest.raises(HereaboutsError, match=message):
        recipe.ensure(silent)
    assert not recipe.is_ready()
    assert not recipe.folder.exists()


def test_first_use_tells_the_size_before_it_fetches_and_keeps_only_what_is_built(hub, cache):
    steps = []
    RECIPE.ensure(steps.append)
    fetching = [step for step in steps if step.unit == "bytes"]
    done = [step.done for step in fetching]
    assert {step.total for step in fetching} == {MODEL.size_bytes}
    assert (done[0], done[-1]) == (0, MODEL.size_bytes)
    assert done == sorted(done)
    assert_built(cache)


def test_a_request_says_nothing_of_the_user(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "private")
    RECIPE.ensure(silent)
    [headers] = hub.weight_requests
    assert set(headers) == {"Accept-Encoding", "Connection", "Host", "User-Agent"}
    assert headers["User-Agent"] == "hereabouts"


def test_a_ready_model_needs_no_server(hub, cache):
    RECIPE.ensure(silent)
    hub.stop()
    steps = []
    RECIPE.ensure(steps.append)
    assert steps == []
    assert_built(cache)


def test_offline_names_the_ways_out_and_leaves_no_file(hub, cache):
    hub.stop()
    assert_fails("Could not download .*try again.*HF_ENDPOINT.*HEREABOUTS_MODEL")
    assert file_names(cache) == []


@pytest.mark.parametrize(
    ("variable", "value", "message"),
    [("HF_HUB_OFFLINE", "1", "HF_HUB_OFFLINE forbids"), ("HF_ENDPOINT", "no address", "unknown url type")],
)
def test_a_setting_that_prevents_the_download_is_named(hub, monkeypatch, variable, value, message):
    monkeypatch.setenv(variable, value)
    assert_fails(message)
    assert hub.weight_requests == []


@pytest.mark.parametrize("status", [403, 404, 429, 503])
def test_an_http_error_is_named_and_the_next_try_works(hub, cache, status):
    hub.faults = [{"status": status}]
    assert_fails(f"answered {status}")
    RECIPE.ensure(silent)
    assert_built(cache)


def test_a_broken_line_is_taken_up_where_it_broke(hub, cache):
    hub.faults = [{"stop_after": 1_000_000}, {"stop_after": 500}]
    RECIPE.ensure(silent)
    assert [headers["Range"] for headers in hub.weight_requests] == [None, "bytes=1000000-", "bytes=1000500-"]
    assert_built(cache)


@pytest.mark.parametrize("knows_ranges", [True, False])
def test_a_dead_line_fails_and_the_next_try_goes_on(hub, cache, knows_ranges):
    hub.knows_ranges = knows_ranges
    hub.faults = [{"stop_after": 2_000_000}, {"stop_after": 0}]
    assert_fails("closed early.*goes on from 2 MB")
    RECIPE.ensure(silent)
    assert hub.weight_requests[-1]["Range"] == "bytes=2000000-"
    assert_built(cache)


def test_an_interrupted_download_whose_start_was_damaged_starts_again(hub, cache):
    def interrupt(step):
        if step.done > 1_000_000:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        RECIPE.ensure(interrupt)
    [part] = cache.rglob("weights.bin")
    part.write_bytes(bytes(part.stat().st_size))
    RECIPE.ensure(silent)
    assert_built(cache)


@pytest.mark.parametrize(("sent", "message"), [(WEIGHTS[::-1], "wrong checksum"), (b"<html>", "another file")], ids=len)
def test_a_wrong_file_is_not_kept(hub, cache, sent, message):
    hub.files["weights.bin"] = sent
    assert_fails(message)
    assert "weights.bin" not in file_names(cache)


def test_too_little_room_is_found_before_the_download(hub):
    assert_fails("needs .* GB .*HEREABOUTS_CACHE", replace(RECIPE, size_bytes=10**18))
    assert hub.weight_requests == []


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_disk_that_fills_up_gets_its_room_back(hub, cache):
    (downloads := RECIPE.folder.with_name("download")).mkdir(parents=True)
    (downloads / "weights.bin").symlink_to("/dev/full")
    assert_fails("No space left.*HEREABOUTS_CACHE")
    assert not downloads.exists()


def test_a_cache_that_cannot_be_made_is_named(hub, cache):
    cache.write_text("a file")
    assert_fails("Could not set up .*HEREABOUTS_CACHE")


def test_a_failed_build_leaves_nothing_of_itself_and_keeps_the_download(hub, cache):
    def fail(published, built):
        (built / "built.bin").write_bytes(b"half")
        raise OSError("Input/output error")

    assert_fails("Input/output error", replace(RECIPE, build=fail))
    assert file_names(cache) == sorted(FILES)
    RECIPE.ensure(silent)
    assert len(hub.weight_requests) == 1
    assert_built(cache)


@pytest.mark.parametrize("name", ["built.bin", "sizes.json"])
def test_a_cut_file_is_built_again(hub, cache, name):
    RECIPE.ensure(silent)
    (RECIPE.folder / name).write_bytes(b"")
    assert not RECIPE.is_ready()
    RECIPE.ensure(silent)
    assert_built(cache)


def test_a_new_build_replaces_the_old(hub, cache):
    replace(RECIPE, number=0).ensure(silent)
    RECIPE.ensure(silent)
    assert_built(cache)


def test_processes_that_start_together_download_once(hub, cache):
    # Each step is slowed, so that the processes surely overlap.
    script = "import time; from tests.models.hub import RECIPE; RECIPE.ensure(lambda step: time.sleep(0.04))"
    processes = [subprocess.Popen([sys.executable, "-c", script], cwd=Path(__file__).parents[2]) for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert len(hub.weight_requests) == 1
    assert_built(cache)


def test_a_local_folder_is_only_read(hub, cache, local):
    RECIPE.ensure(silent)
    assert hub.weight_requests == []
    assert {path.name: path.read_bytes() for path in local.iterdir()} == FILES
    assert_built(cache)


def test_a_local_folder_must_hold_the_pinned_files(hub, local):
    (local / "weights.bin").write_text("version https://git-lfs.github.com/spec/v1")
    assert_fails("HEREABOUTS_MODEL names .*weights.bin is incomplete or of another model")
    (local / "weights.bin").unlink()
    assert_fails("weights.bin is missing")
    assert hub.weight_requests == []
