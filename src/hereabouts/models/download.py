"""Fetching a model's published files: the only use that models make of the network. It sends no identity."""

import os
import ssl
from collections.abc import Iterator
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import truststore

from hereabouts.core.errors import HereaboutsError
from hereabouts.core.progress import Progress, Step
from hereabouts.models.published import Published, PublishedFile

HUB = "https://huggingface.co"
CHUNK_BYTES = 1 << 18  # Larger costs less a byte; smaller keeps the bar moving on a slow line.
SILENCE_S = 30  # Longer outlasts worse lines; shorter reports a dead one sooner.


class _TransferError(Exception):
    """The message is the cause, for people."""


def missing_bytes(model: Published, folder: Path) -> int:
    """How much `download` still has to fetch into `folder`."""
    return sum(max(file.size_bytes - _size(folder / file.name), 0) for file in model.files)


def download(model: Published, folder: Path, progress: Progress) -> None:
    """Completes and verifies the model's files in `folder`, going on from whatever an earlier try left there."""
    endpoint = (os.environ.get("HF_ENDPOINT") or HUB).rstrip("/")
    stage = f"Downloading {model.repository} ({model.size_bytes / 1e9:.1f} GB, once)"

    def report() -> None:
        progress(Step(stage, model.size_bytes - missing_bytes(model, folder), model.size_bytes, "bytes"))

    report()
    try:
        if os.environ.get("HF_HUB_OFFLINE", "").lower() in {"1", "on", "true", "yes"}:
            raise _TransferError("HF_HUB_OFFLINE forbids it")
        for file in model.files:
            url = f"{endpoint}/{model.repository}/resolve/{model.revision}/{file.name}"
            for _ in _complete(url, file, folder / file.name):
                report()
    except _TransferError as error:
        kept_mb = (model.size_bytes - missing_bytes(model, folder)) // 10**6
        raise HereaboutsError(
            f"Could not download the model {model.repository} from {endpoint}: {error}. Check the connection and try "
            f"again{f' (it goes on from {kept_mb} MB)' if kept_mb else ''}, or set HF_ENDPOINT to a mirror, or set "
            f"{model.variable} to a folder with its {', '.join(file.name for file in model.files)}."
        ) from error


def _complete(url: str, file: PublishedFile, path: Path) -> Iterator[None]:
    """Yields after each write."""
    resumed = path.exists()
    while (had := _size(path)) < file.size_bytes:
        try:
            for offset, chunk in _chunks(url, had, file.size_bytes):
                with path.open("r+b" if offset else "wb") as target:
                    target.seek(offset)
                    target.write(chunk)
                yield
        except _TransferError:
            if _size(path) <= had:  # A line that breaks is tried again for as long as each try gains something.
                raise
    if not file.is_at(path):
        path.unlink()
        if not resumed:
            raise _TransferError(f"{file.name} arrived with the wrong checksum")
        yield from _complete(url, file, path)


def _chunks(url: str, start: int, size_bytes: int) -> Iterator[tuple[int, bytes]]:
    """The file's bytes, each run with its offset: from `start`, or from 0 if the server knows no ranges."""
    headers = {"User-Agent": "hereabouts"} | ({"Range": f"bytes={start}-"} if start else {})
    try:
        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        with urlopen(Request(url, headers=headers), timeout=SILENCE_S, context=context) as response:
            offset = start if response.status == HTTPStatus.PARTIAL_CONTENT else 0
            if response.headers.get("Content-Length") not in (None, str(size_bytes - offset)):
                raise _TransferError("the server sent another file, as a network's sign-in page does")
            while offset < size_bytes:
                if not (chunk := response.read(min(CHUNK_BYTES, size_bytes - offset))):
                    raise _TransferError("the connection closed early")
                yield offset, chunk
                offset += len(chunk)
    except HTTPError as error:
        error.close()
        raise _TransferError(f"the server answered {error.code} {error.reason}") from error
    except (OSError, HTTPException, ValueError) as error:
        raise _TransferError(getattr(error, "reason", error)) from error


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
