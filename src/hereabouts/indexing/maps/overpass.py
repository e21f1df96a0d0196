"""A client of the Overpass API that keeps to the rules of its public servers.

The rules are in "Commons" of the Overpass API User's Manual: a request declares its time and memory; 429 means that
the user has no free slot and 504 that the server has no room; and a user downloads less than about 1 GB a day.
"""

import gzip
import re
import urllib.request
import zlib
from collections.abc import Callable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http.client import HTTPException, HTTPResponse
from importlib.metadata import version
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlencode, urljoin

from hereabouts.core.errors import HereaboutsError
from hereabouts.store.maps.box import Box

TIMEOUT_S = 180
MAX_SIZE_BYTES = 512 * 2**20
"""The server's own defaults. The more a request declares, the sooner a busy server turns it away."""
QUEUE_S = 30
"""The server holds a request for up to 15 s before it starts it."""
PAUSE_S = 30.0
"""The least wait after being turned away, unless the server names one."""
LONGEST_WAIT_S = 300.0
ATTEMPTS = 4
CHUNK_BYTES = 2**16

_BUSY = frozenset({429, 502, 503, 504})
_SLOT_WAIT = re.compile(rb"Slot available after: \S+, in (\d+) seconds")
_ERROR_TEXT = re.compile(rb"Error</strong>:([^<]{1,200})")


class ServerError(HereaboutsError):
    """The server cannot be used now, so there is no point in asking it for another area."""


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """The plan named one server, and the areas go to no other."""

    def redirect_request(self, *args: object, **kwargs: object) -> None:
        return None


def query_for(box: Box) -> str:
    """Every node and way in the box, with the areas and local boundaries that reach into it, all complete."""
    return (
        f"[out:xml][timeout:{TIMEOUT_S}][maxsize:{MAX_SIZE_BYTES}][bbox:{','.join(f'{side:.3f}' for side in box)}];"
        "(node;way;rel[type=multipolygon][!natural][!place];"
        'rel[boundary=administrative][admin_level~"^([7-9]|1[01])$"];);'
        "(._;>;);out body qt;"
    )


class Overpass:
    """One server, asked one thing at a time."""

    def __init__(self, server: str, sleep: Callable[[float], None], received: Callable[[int], None]) -> None:
        """`received` is told the size of each chunk as it arrives, and may raise to stop the download."""
        self._server = server
        self._sleep = sleep
        self._received = received
        self._opener = urllib.request.build_opener(_NoRedirects)
        self._opener.addheaders = [
            ("User-Agent", f"Hereabouts/{version('hereabouts')} (map import for a photo library)")
        ]

    def download(self, box: Box, target: Path) -> None:
        """Write the server's reply to `target`, gzipped. Whether the reply is whole shows when it is read."""
        body = urlencode({"data": query_for(box)}).encode()
        for attempt in range(ATTEMPTS):
            try:
                request = urllib.request.Request(self._server, body, {"Accept-Encoding": "gzip"})
                with self._opener.open(request, timeout=TIMEOUT_S + QUEUE_S) as reply:
                    self._save(reply, target)
                return
            except HTTPError as refusal:
                with refusal:
                    wait_s = self._wait_s(refusal, attempt)
            except (OSError, HTTPException, EOFError, zlib.error, UnicodeError) as error:
                reason = getattr(error, "reason", None) or error
                raise ServerError(
                    f"The download from {self._server} failed ({reason}): check the connection and fetch again."
                ) from error
            self._sleep(wait_s)

    def _save(self, reply: HTTPResponse, target: Path) -> None:
        source = gzip.GzipFile(fileobj=reply) if reply.headers.get("Content-Encoding") == "gzip" else reply
        with target.open("wb") as file, gzip.GzipFile("", "wb", 5, file, mtime=0) as packed:
            while chunk := source.read(CHUNK_BYTES):
                self._received(len(chunk))
                packed.write(chunk)

    def _wait_s(self, refusal: HTTPError, attempt: int) -> float:
        """How long to wait before asking again; or the error, if asking again is no use."""
        if refusal.code not in _BUSY:
            said = _ERROR_TEXT.search(self._start_of(refusal))
            detail = f", {said[1].decode(errors='replace').strip()!r}" if said else ""
            raise ServerError(
                f"{self._server} refused the request (HTTP {refusal.code}{detail}): check the address, which usually "
                "ends in /api/interpreter, or name another server."
            )
        wait_s = _retry_after_s(refusal.headers.get("Retry-After", ""))
        if wait_s is None:
            wait_s = max(PAUSE_S * 2**attempt, self._slot_wait_s() if refusal.code == 429 else 0)
        if attempt + 1 == ATTEMPTS or wait_s > LONGEST_WAIT_S:
            cause = "has no free slot for you" if refusal.code == 429 else "is too busy"
            raise ServerError(
                f"{self._server} {cause} (HTTP {refusal.code}): fetch again in {max(wait_s / 60, 1):.0f} minutes or "
                "more, or name another server."
            )
        return wait_s

    def _slot_wait_s(self) -> float:
        """When the server's status page says that the next slot comes free. Not every server has the page."""
        try:
            with self._opener.open(urljoin(self._server, "status"), timeout=QUEUE_S) as reply:
                return min(map(float, _SLOT_WAIT.findall(reply.read(CHUNK_BYTES))), default=0)
        except (OSError, HTTPException):
            return 0

    @staticmethod
    def _start_of(refusal: HTTPError) -> bytes:
        try:
            return refusal.read(CHUNK_BYTES)
        except (OSError, HTTPException):
            return b""


def _retry_after_s(header: str) -> float | None:
    """The header holds seconds or a date."""
    if header.strip().isdecimal():
        return float(header)
    try:
        return max((parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds(), 0)
    except (ValueError, TypeError):
        return None
