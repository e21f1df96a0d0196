"""A stand-in for a model hub, on loopback, and a small model to fetch from it."""

import hashlib
import random
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from hereabouts.models.install import Recipe
from hereabouts.models.published import Published, PublishedFile

FILES = {"config.json": b"{}", "weights.bin": random.Random(0).randbytes(3_000_000)}
MODEL = Published(
    "maker/small",
    "0123456789abcdef",
    tuple(PublishedFile(name, len(data), hashlib.sha256(data).hexdigest()) for name, data in FILES.items()),
    "HEREABOUTS_MODEL",
)


def reverse_weights(published, built):
    (built / "built.bin").write_bytes((published / "weights.bin").read_bytes()[::-1])


RECIPE = Recipe(MODEL, reverse_weights, 1, 3_000_000)


class Hub(ThreadingHTTPServer):
    """Serves `files`. Each request for the weights takes the next of `faults`: a `status` or a `stop_after`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = dict(FILES)
        self.faults = []
        self.knows_ranges = True
        self.weight_requests = []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        folder, _, name = self.path.rpartition("/")
        if folder == f"/{MODEL.repository}/resolve/{MODEL.revision}":
            # The real hub sends large files on to another address.
            self.send_response(302)
            self.send_header("Location", f"/storage/{name}")
            return self.end_headers()
        if folder != "/storage":
            return self.send_error(404)
        fault = {}
        if name == "weights.bin":
            hub.weight_requests.append(self.headers)
            fault = hub.faults.pop(0) if hub.faults else {}
        if "status" in fault:
            return self.send_error(fault["status"])
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if hub.knows_ranges else 0
        body = hub.files[name][start:]
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return self.wfile.write(body[: fault.get("stop_after")])

    def log_message(self, *_):
        pass
