from contextlib import closing

import numpy as np
import pytest

from bench.synthetic import fill
from hereabouts.core.facts import Facts
from hereabouts.models import siglip
from hereabouts.store.catalog import Catalog
from tests.photos import blotches

COUNT = 2000


def unit(vectors):
    return (vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)).astype(np.float32)


@pytest.fixture(scope="module")
def real():
    """Picture vectors that are blends of real ones, and a real text's."""
    seen = siglip.PictureEncoder().encode(np.array([siglip.prepare(blotches(seed)) for seed in range(6)]))
    random = np.random.default_rng(0)
    blends = random.dirichlet([0.3] * 6, COUNT) @ seen + random.normal(0, 0.01, (COUNT, siglip.DIM))
    return unit(blends), siglip.TextEncoder().encode(["a blurred pink and green pattern"])[0]


@pytest.mark.parametrize("count", [1, 2, COUNT])
def test_cosines_are_true_from_the_first_picture_on(catalog, real, count):
    vectors, query = real[0][:count], real[1]
    fill(catalog, [Facts("photo")] * count, vectors)
    snapshot = catalog.snapshot()
    assert snapshot.similarities(query) == pytest.approx(vectors @ query, abs=0.0015)
    assert (snapshot.vectors(range(count)) * vectors).sum(axis=1) == pytest.approx(1, abs=0.002)


def test_a_vector_unlike_any_picture_is_not_clipped(catalog):
    vectors = np.eye(siglip.DIM, dtype=np.float32)[:3]
    fill(catalog, [Facts("photo")] * 3, vectors)
    assert catalog.snapshot().similarities(vectors[1]) == pytest.approx([0, 1, 0], abs=0.01)


def test_a_score_depends_neither_on_the_filter_nor_on_the_rest_of_the_library(catalog, real, tmp_path):
    vectors, query = real
    fill(catalog, [Facts("photo")] * COUNT, vectors)
    fill(catalog, [Facts("photo")])
    snapshot = catalog.snapshot()
    everything = snapshot.similarities(query)
    assert (everything[-1], snapshot.has_vector[-1], snapshot.vectors([COUNT]).any()) == (-1, False, False)
    for size in (0, 1, 600, 1500):
        rows = np.random.default_rng(size).permutation(COUNT + 1)[:size]
        assert np.array_equal(snapshot.similarities(query, rows), everything[rows])
    with closing(Catalog(tmp_path / "small")) as small:
        fill(small, [Facts("photo")] * 3, vectors[[9, 5, 7]])
        assert np.array_equal(small.snapshot().similarities(query), everything[[9, 5, 7]])


@pytest.mark.parametrize("damage", ["deleted", "emptied", "cut", "zeroed", "one bit"])
@pytest.mark.parametrize("read", ["scan", "fetch"])
def test_a_damaged_vector_file_gives_right_answers_and_is_mended(catalog, real, damage, read):
    fill(catalog, [Facts("photo")] * 600, real[0][:600])

    def answer():
        snapshot = catalog.snapshot()
        return snapshot.similarities(real[1]) if read == "scan" else snapshot.vectors(range(600))

    right, path = answer(), catalog.vectors.path
    sound = path.read_bytes()
    spoilt = {
        "emptied": b"",
        "cut": sound[:99_999],
        "zeroed": bytes(len(sound)),
        "one bit": sound[:-1] + bytes([sound[-1] ^ 1]),
    }
    catalog.vectors.unmap()
    path.unlink() if damage == "deleted" else path.write_bytes(spoilt[damage])
    assert np.array_equal(answer(), right)
    assert path.read_bytes() == sound


def test_vectors_of_another_model_are_not_compared(catalog, real):
    fill(catalog, [Facts("photo")], real[0][:1])
    catalog.db.execute("UPDATE model SET name = 'older'")
    catalog.db.execute("UPDATE column_file SET model = 'older'")
    assert catalog.snapshot().has_vector.tolist() == [False]
