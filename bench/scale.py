"""How opening, scanning, adding and rescanning grow with the library, and what the int8 vectors cost in accuracy.

    python -m bench.scale [--sizes 10000 100000 1000000] [--files 2000 20000] [--data DIR]

The large libraries hold made-up moments with random vectors; a million of them take 2.5 GB of temporary space.
"""

import argparse
import csv
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PIL.ExifTags import IFD, Base

from bench.synthetic import fill
from bench.timing import median_ms
from hereabouts.core.facts import Facts
from hereabouts.indexing.add import add
from hereabouts.models import siglip
from hereabouts.store.catalog import Catalog

BLOCK = 50_000
START = datetime(2010, 1, 1)


def unit_vectors(random: np.random.Generator, size: int) -> NDArray[np.float32]:
    vectors = random.standard_normal((size, siglip.DIM), np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors


def write_photo(path: Path, number: int) -> Path:
    """A tiny JPEG, taken five minutes after the one before."""
    exif = Image.Exif()
    exif[Base.Model] = "Bench"
    exif.get_ifd(IFD.Exif)[Base.DateTimeOriginal] = f"{START + timedelta(minutes=5 * number):%Y:%m:%d %H:%M:%S}"
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (16, 16)).save(path, exif=exif)
    return path


def library_rows(folder: Path, sizes: list[int]) -> Iterator[dict[str, float]]:
    """Grows one library through the sizes, and times it at each."""
    random, numbers, filled = np.random.default_rng(0), count(), 0
    with closing(Catalog(folder / "library")) as catalog:
        for size in sizes:
            for first in range(filled, size, BLOCK):
                block = range(first, min(first + BLOCK, size))
                facts = (Facts("photo", taken=START + timedelta(minutes=5 * number)) for number in block)
                names = (f"{number // 500}/{number}.jpg" for number in block)
                fill(catalog, facts, unit_vectors(random, len(block)), names=names)
            filled = size
            yield {"moments": size} | timings(
                catalog, random, lambda: write_photo(folder / f"{(n := next(numbers))}.jpg", n)
            )


def timings(catalog: Catalog, random: np.random.Generator, new_photo: Callable[[], Path]) -> dict[str, float]:
    def open_afresh() -> None:
        with closing(Catalog(catalog.folder)) as other:
            assert len(other.snapshot().local_s)

    def catch_up() -> None:
        catalog.db.execute("UPDATE moment SET span_s = span_s WHERE id = 1")
        assert len(catalog.snapshot().local_s)

    snapshot, query = catalog.snapshot(), unit_vectors(random, 1)[0]
    some = np.sort(random.choice(snapshot.size, snapshot.size // 100, replace=False))
    return {
        "open ms": median_ms(open_afresh),
        "warm snapshot ms": median_ms(catalog.snapshot),
        "snapshot after a change ms": median_ms(catch_up),
        "scan all ms": median_ms(lambda: snapshot.similarities(query)),
        "scan 1% ms": median_ms(lambda: snapshot.similarities(query, some)),
        "add one photo's facts ms": median_ms(lambda: add(catalog, [new_photo()], pictures=False), 3),
    }


def folder_row(folder: Path, files: int) -> dict[str, float]:
    """Times the facts of a new folder, and a second look at it."""
    for number in range(files):
        write_photo(folder / "photos" / str(number // 500) / f"{number}.jpg", number)
    with closing(Catalog(folder / "library")) as catalog:
        first, again = (median_ms(lambda: add(catalog, [folder / "photos"], pictures=False), n) for n in (1, 3))
        assert catalog.snapshot().size == files
    return {"files": files, "facts µs a file": 1000 * first / files, "rescan µs a file": 1000 * again / files}


def accuracy_row(folder: Path, captions: Path) -> dict[str, float]:
    """Each photo's first caption as a query, against float32 vectors and against the library's."""
    with (captions / "captions.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    firsts = {row["file"]: row["caption"] for row in reversed(rows)}
    pictures = np.array([siglip.prepare(Image.open(captions / "images" / name)) for name in firsts])
    vectors, queries = siglip.PictureEncoder().encode(pictures), siglip.TextEncoder().encode(list(firsts.values()))
    with closing(Catalog(folder / "library")) as catalog:
        fill(catalog, [Facts("photo")] * len(vectors), vectors)
        exact, stored = queries @ vectors.T, np.array([catalog.snapshot().similarities(query) for query in queries])
    tens = zip(np.argsort(-exact)[:, :10], np.argsort(-stored)[:, :10], strict=True)
    return {
        "R@1 float32": float(np.mean(exact.argmax(axis=1) == np.arange(len(exact)))),
        "R@1 int8": float(np.mean(stored.argmax(axis=1) == np.arange(len(exact)))),
        "top 10 kept": float(np.mean([np.isin(one, other).mean() for one, other in tens])),
        "cosine error sd": float((stored - exact).std()),
        "largest": float(np.abs(stored - exact).max()),
    }


def show(row: dict[str, float]) -> None:
    print(
        "; ".join(f"{name}: {value:,.0f}" if value >= 100 else f"{name}: {value:.3g}" for name, value in row.items()),
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="*", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--files", type=int, nargs="*", default=[2_000, 20_000])
    parser.add_argument("--data", type=Path, help="the data sets, for the accuracy of the stored vectors")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        for row in library_rows(Path(scratch, "large"), sorted(arguments.sizes)):
            show(row)
        for files in arguments.files:
            show(folder_row(Path(scratch, f"files {files}"), files))
        if arguments.data:
            show(accuracy_row(Path(scratch, "captions"), arguments.data / "captions"))


if __name__ == "__main__":
    main()
