import json
import threading
from http.server import HTTPServer

import pytest

from examples import campus
from tests.cli.calls import on_terminal
from tests.maps.test_fetch import StandIn
from tests.photos import write_photo


def state_of(folder):
    return {
        path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in (folder, *folder.rglob("*"))
    }


def test_every_command_works_and_leaves_the_media_folder_unchanged(run, tmp_path, monkeypatch):
    monkeypatch.setenv("HEREABOUTS_LIBRARY", str(tmp_path / "library"))
    monkeypatch.chdir(tmp_path)
    media = tmp_path / "media"
    write_photo(media / "hall.jpg", "2024-05-01T10:00", campus.lat_lon((-58, 10)), 0)
    (media / "broken.jpg").write_bytes(b"not a picture")
    (media / "campus.osm").write_bytes(campus.osm())
    pairs = [{"question": f"how many photos from {year}", "answer": int(year == 2024)} for year in range(2005, 2025)]
    (tmp_path / "pairs.jsonl").write_text("\n".join(map(json.dumps, pairs)))
    before = state_of(media)
    for words, status, expected in [
        ("add media", 0, "1 added, 1 skipped"),
        ("add media --quick", 0, "broken.jpg: "),
        ("status", 0, "1 unreadable file"),
        ("info media/hall.jpg", 0, "Wed 1 May 2024, 10:00  (from EXIF)"),
        ("ask what is left of MPI-INF", 0, "hall.jpg"),
        ("ask --like media/hall.jpg --no-cutoff", 0, ""),
        ("place name gate 3 --at 49.2578,7.0454 --radius 80", 0, "within 80 m of 49.25780,7.04540"),
        ("judge what is left of MPI-INF --place Mensa --wrong", 0, "1 judgment"),
        ("train pairs.jsonl", 0, "held out"),
        ("train --reset", 0, "shipped weights"),
        ("export May 2024 --to hits.csv", 0, "Wrote 1 hit"),
        ("export May 2024 --to copies", 0, "as 1 file"),
        ("export May 2024 --to media/hits.csv", 1, ""),
        ("export May 2024 --to media/copies", 1, ""),
        ("export --backup media/backup.json", 1, ""),
        ("export --backup backup.json", 0, "Backed up"),
        ("place remove Gate 3", 0, 'Removed "gate 3"'),
        ("judge --reset", 0, "0 judgments"),
        ("restore backup.json", 0, "1 new"),
        ("place list", 0, "gate 3"),
        ("judge --show", 0, "1 judgment"),
        ("check", 0, "sound"),
        ("forget media", 0, "and 1 map"),
    ]:
        result = run(*words.split())
        assert result.status == status, (words, result.err)
        assert expected in result.out, words
        assert state_of(media) == before, words


@pytest.fixture
def overpass(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.script, server.requests, server.pages = [], [], []
        monkeypatch.setenv("HEREABOUTS_OVERPASS", f"http://127.0.0.1:{server.server_port}/api/interpreter")
        monkeypatch.setenv("no_proxy", "*")
        threading.Thread(target=server.serve_forever, args=(0.005,)).start()
        yield server
        server.shutdown()


def test_fetch_sends_nothing_without_a_terminal_or_yes(run, overpass, tmp_path):
    words = ["--library", tmp_path, "place", "fetch", "--at", "48.005,11.005", "--radius", "200"]
    refused = run(*words)
    assert refused.status == 2
    assert "48, 11, 48.01, 11.01" in refused.err
    assert "--yes" in refused.err
    assert len(run(*words, "--dry-run", "--json").json()["areas"]) == 1
    assert not overpass.requests
    assert run(*words, "--yes", "--json").json()["maps"][0]["places"] == 1
    assert len(overpass.requests) == 1


@pytest.mark.parametrize(("typed", "requests"), [(b"\n", 0), (b"y\n", 1)])
def test_fetch_asks_on_a_terminal(overpass, tmp_path, typed, requests):
    written = on_terminal("--library", tmp_path, "place", "fetch", "--at=48.005,11.005", "--radius=200", typed=typed)
    assert written.index(b"127.0.0.1") < written.index(b"[y/N]")
    assert len(overpass.requests) == requests
