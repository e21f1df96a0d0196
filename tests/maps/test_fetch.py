import gzip
import re
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs

import pytest
from filelock import FileLock

from bench.synthetic import fill
from hereabouts.core.errors import HereaboutsError, UsageError
from hereabouts.core.facts import Facts
from hereabouts.indexing.maps import fetch, forget_maps, plan_area, plan_photos
from hereabouts.store.maps import list_maps
from tests.maps.drawing import find


def reply_for(query, name="Corner Cafe", date="2026-01-01", tail="</osm>"):
    south, west, north, east = map(float, re.search(r"\[bbox:(.*?)]", query)[1].split(","))
    return (
        f'<?xml version="1.0"?>\n<osm version="0.6" generator="Overpass API 0.7.62"><note>ODbL</note>'
        f'<meta osm_base="{date}T00:00:00Z"/><node id="{round(abs(south * 1e9 + west * 1e3))}" '
        f'lat="{(south + north) / 2}" lon="{(west + east) / 2}"><tag k="name" v="{name}"/></node>{tail}'
    ).encode()


class StandIn(BaseHTTPRequestHandler):
    """Answers from the server's script: (status, headers, a body or a function of the query). Then it succeeds."""

    def do_POST(self):
        query = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())["data"][0]
        self.server.requests.append((self.path, self.headers, query))
        status, headers, body = self.server.script.pop(0) if self.server.script else (200, {}, reply_for)
        self.answer(status, headers, body(query) if callable(body) else body)

    def do_GET(self):
        self.server.pages.append(self.path)
        self.answer(200, {}, b"Rate limit: 2\nSlot available after: 2026-01-01T00:00:47Z, in 47 seconds.\n")

    def answer(self, status, headers, body):
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@pytest.fixture
def server(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.script, server.requests, server.pages, server.waits = [], [], [], []
        monkeypatch.setenv("HEREABOUTS_OVERPASS", f"http://127.0.0.1:{server.server_port}/api/interpreter")
        monkeypatch.setenv("no_proxy", "*")
        threading.Thread(target=server.serve_forever, args=(0.005,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def run(catalog, server):
    def run(plan=None):
        plan = plan or plan_area(at=(48.005, 11.005), radius_m=200)
        assert plan.server.startswith("http://127.0.0.1:")
        return fetch(catalog, plan, user="local", sleep=server.waits.append)

    return run


def photos(catalog, *positions, **options):
    fill(catalog, [Facts("photo", lat=lat, lon=lon) for lat, lon in positions], **options)


def kept(catalog):
    return sorted(path.name for path in (catalog.folder / "maps").iterdir())


def test_a_plan_sends_nothing_and_a_fetch_sends_only_the_plan(catalog, server, run):
    plan = plan_area("lund", radius_m=2500)
    assert server.requests == server.pages == []
    assert "Sweden" in plan.areas[0].label
    report = run(plan)
    assert len(report.maps) == len(plan.areas) == len(find(catalog, "Corner Cafe")) == len(kept(catalog)) > 1
    for area, (_, headers, query) in zip(plan.areas, server.requests, strict=True):
        assert f"[bbox:{area.south:.3f},{area.west:.3f},{area.north:.3f},{area.east:.3f}]" in query
        assert re.search(r"\[timeout:\d+]\[maxsize:\d+]", query)
        assert headers["User-Agent"].startswith("Hereabouts/")
    forget_maps(catalog, catalog.folder / "maps", user="local")
    assert kept(catalog) == list_maps(catalog, "local") == []


def test_names_and_limits(server):
    assert plan_area("Paris, Texas").areas[0].west < -90
    london = plan_area("London")
    assert 50 < sum(area.km2 for area in london.areas) <= 100
    assert any("centre" in note for note in london.notes)
    assert {area.west > 0 for area in plan_area(at=(-16.8, 179.999)).areas} == {True, False}
    for name, reason in (("Germany", "too large"), ("Texas", "too large"), ("Edinbrugh", "Edinburgh")):
        with pytest.raises(HereaboutsError, match=reason):
            plan_area(name)
    for options in ({"radius_m": 50_000}, {"radius_m": -1}, {"server": "overpass"}):
        with pytest.raises(UsageError):
            plan_area("Lund", **options)


def test_a_photos_position_leaves_only_as_its_cell(catalog, server, run):
    photos(catalog, (48.13001, 11.57001), (48.13999, 11.57999), (-33.8568, 151.2153), (None, None))
    plan = plan_photos(catalog, user="local")
    assert [area.box for area in plan.areas] == [(48.128, 11.568, 48.142, 11.582), (-33.862, 151.208, -33.848, 151.222)]
    run(plan)
    assert plan_photos(catalog, user="local").areas == ()
    assert plan_photos(catalog, user="local", refresh=True).areas == plan.areas


def test_private_photos_give_private_maps_and_nobody_else_a_plan(catalog, server, run):
    photos(catalog, (48.13, 11.57), private=True)
    assert plan_photos(catalog, user="bo").areas == ()
    run(plan_photos(catalog, user="local"))
    assert (len(list_maps(catalog, "local")), list_maps(catalog, "bo")) == (1, [])


def test_photos_all_over_the_world_are_fetched_a_part_at_a_time(catalog, server):
    photos(catalog, *((40 + index / 10, 10) for index in range(100)))
    plan = plan_photos(catalog, user="local")
    assert len(plan.areas) == 25
    assert "75" in plan.notes[0]


def test_a_busy_server_is_waited_for(catalog, server, run):
    packed = (200, {"Content-Encoding": "gzip"}, lambda query: gzip.compress(reply_for(query)))
    server.script += [(429, {}, b""), (429, {"Retry-After": "7"}, b""), (504, {}, b""), packed]
    assert run().maps[0].places == 1
    assert (server.waits, server.pages) == ([47, 7, 120], ["/api/status"])


def test_fetching_again_replaces_the_file(catalog, server, run):
    run()
    assert run().maps[0].outcome == "unchanged"
    server.script.append((200, {}, lambda query: reply_for(query, "New Cafe", "2026-02-01")))
    assert run().maps[0].outcome == "replaced"
    assert (len(kept(catalog)), len(find(catalog, "New Cafe")), find(catalog, "Corner Cafe")) == (1, 1, [])


TIMED_OUT = '<remark> runtime error: Query timed out in "recurse" at line 1 after 181 seconds. </remark></osm>'


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ([(504, {}, b"")] * 4, "too busy"),
        ([(429, {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}, b"")], "no free slot"),
        ([(400, {}, b"<p><strong>Error</strong>: line 1: parse error</p>")], "parse error"),
        ([(302, {"Location": "/elsewhere"}, b"")], "302"),
        ([(200, {}, lambda query: reply_for(query, "Other", tail=TIMED_OUT))], "timed out"),
        ([(200, {"Content-Length": "9999"}, lambda query: reply_for(query, "Other", tail=""))], "not a whole"),
        ([(200, {"Content-Encoding": "gzip"}, lambda query: gzip.compress(reply_for(query))[:-20])], "failed"),
        ([(200, {}, b"<html><body>Sign in to the Wi-Fi</body></html>")], "not a whole"),
    ],
)
def test_a_failed_fetch_says_why_and_loses_nothing(catalog, server, run, script, reason):
    run()
    before = kept(catalog)
    server.script += script
    with pytest.raises(HereaboutsError, match=reason):
        run()
    assert len(server.requests) == 1 + len(script)
    assert "/elsewhere" not in server.pages
    assert (kept(catalog), len(find(catalog, "Corner Cafe")), find(catalog, "Other")) == (before, 1, [])


def test_a_refusal_midway_keeps_what_came_and_asks_no_more(catalog, server, run):
    photos(catalog, (10, 10), (20, 20), (30, 30))
    server.script += [(200, {}, reply_for), (403, {}, b"")]
    report = run(plan_photos(catalog, user="local"))
    assert (len(report.maps), len(report.failed), len(server.requests)) == (1, 2, 2)


def test_fair_use(catalog, server, run):
    plan = plan_area(at=(48.005, 11.005), radius_m=200)
    with pytest.raises(UsageError, match="at most"):
        run(replace(plan, areas=(replace(plan.areas[0], north=60),)))
    with FileLock(catalog.folder / "fetch.lock"), pytest.raises(HereaboutsError, match="Another fetch"):
        run()
    run()
    catalog.db.execute("UPDATE map_downloads SET bytes = bytes * 10000000")
    with pytest.raises(HereaboutsError, match="fair use"):
        run()
    assert len(server.requests) == 1
