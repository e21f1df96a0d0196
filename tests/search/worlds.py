"""Two small libraries whose right answers can be read off this page."""

from datetime import datetime

import numpy as np

from bench.synthetic import fill
from hereabouts.core.context import Context
from hereabouts.core.facts import Facts
from hereabouts.geo.gazetteer import gazetteer
from hereabouts.geo.names import name_key
from hereabouts.indexing.maps import import_map
from hereabouts.search.answering import answer
from hereabouts.search.concepts import vocabulary
from hereabouts.search.searcher import Searcher
from hereabouts.store.maps import name_place
from hereabouts.store.vectors import CALIBRATION
from tests.maps.drawing import Osm, at, find, square
from tests.search.forms import f

NOW = datetime(2026, 6, 15, 12)
LISBON, SYDNEY, PORTO, PARIS = (38.7223, -9.1393), (-33.8688, 151.2093), (41.1496, -8.611), (48.8566, 2.3522)
SOUTH_OF_LIBRARY = at(10, -50)


class World:
    def __init__(self, catalog):
        self.catalog, self.searcher = catalog, Searcher(catalog)

    def scope(self, at=None, heading=None, **context):
        return self.searcher.open(Context(NOW, at, heading, **context))

    def ask(self, form, at=None, heading=None, frame=None, user="local", **options):
        return answer("", form, self.scope(at, heading, frame=frame, user=user), **options)

    def hits(self, form, **options):
        return stems(self.ask(form, **options).hits)

    def places(self, form, **options):
        return [place.name or place.kind for place in self.ask(form, **options).places]

    def place(self, name):
        return f.place(find(self.catalog, name)[0])


def stems(hits):
    return [hit.path.stem for hit in hits]


def shots(answer):
    return [(hit.path.stem, hit.start_s) for hit in answer.hits]


def showing(concept, seed=0, strength=1.0):
    """A made-up embedding: a usual picture with noise, moved towards a concept."""
    (centre, spread), known = np.load(CALIBRATION), vocabulary()
    towards = known.vectors[known.names.index(concept)] - known.usual
    noise = 0.3 * spread * np.random.default_rng(seed).standard_normal(len(centre))
    vector = centre - 0.03 * known.usual + noise + 0.25 * strength * towards / np.linalg.norm(towards)
    return (vector / np.linalg.norm(vector)).astype(np.float32)


def town(name):
    return f.place(gazetteer().named([name_key(name)])[name_key(name)][0].place)


def photo(where=None, taken=None, heading=None, kind="photo", **facts):
    lat, lon = where or (None, None)
    taken = taken and datetime.fromisoformat(taken)
    return Facts(kind, taken=taken, lat=lat, lon=lon, heading_deg=heading, **{"fov_deg": 60, "accuracy_m": 3} | facts)


def add(catalog, photos, vectors=None, **options):
    return fill(catalog, photos.values(), vectors, names=[f"{name}.jpg" for name in photos], **options)


def campus(catalog, folder):
    """North is up. Each building is 20 m square but the tower, which is 30.

                 Tower
    Gym   Hall   Library   Mensa          Kiosk Cafe
                 (asker)
    """
    drawn = Osm(bounds=(-500, -500, 500, 500))
    drawn.way(1, square(0, 0), building="yes", amenity="library", name="State Library", height="12")
    drawn.way(2, square(-50, 0), building="yes", name="Old Hall", height="12")
    drawn.way(3, square(-300, 0), building="yes", name="Gym")
    drawn.way(4, square(50, 0), building="yes", amenity="cafe", name="Mensa", height="6")
    drawn.way(5, square(-5, 60, 30), building="yes", name="Physics Tower", height="40")
    drawn.way(6, square(-15, 8, 3), building="shed")
    drawn.way(7, [(-400, -20), (400, -20)], highway="residential", name="Campus Road")
    drawn.node(8, 400, 10, amenity="cafe", name="Kiosk Cafe").node(9, -8, 14, amenity="waste_basket")
    drawn.node(10, -45, 5, amenity="bank", name="Hall Bank")
    import_map(catalog, drawn.write(folder / "campus.osm"), user="local")
    name_place(catalog, "gate 3", at(0, -400), user="local", radius_m=30)
    add(
        catalog,
        {
            "library_march": photo(at(10, -25), "2026-03-10T10:00", 0),
            "library_may": photo(at(10, -30), "2026-05-10T10:00", 0),
            "library_december": photo(at(12, -28), "2025-12-10T10:00", 0),
            "back_to_library": photo(at(10, -10), "2026-03-11T10:00", 180),
            "hall": photo(at(-40, -15), "2026-03-12T10:00", 0),
            "tower": photo(at(10, 35), "2026-03-13T10:00", 0),
            "gym_blind": photo(at(-290, -8), "2026-04-01T10:00"),
            "kiosk": photo(at(400, 0), "2026-04-02T10:00", 0),
            "gate": photo(at(5, -410), "2026-04-03T10:00", 180),
            "nowhere": photo(None, "2026-04-04T10:00"),
        },
    )
    return World(catalog)


def travels(catalog):
    """No map, and no picture has a vector."""
    add(
        catalog,
        {
            "Holiday/lisbon_july": photo(LISBON, "2025-07-10T09:00", 90, people=("Anna Weber",), keywords=("dog",)),
            "Holiday/lisbon_january": photo(LISBON, "2026-01-10T20:00", 355, caption="Trams in the rain"),
            "Holiday/porto_july": photo(PORTO, "2025-07-12T15:00", people=("Anna Weber", "Ben")),
            "sydney_january": photo(SYDNEY, "2026-01-20T09:00", fov_deg=360),
            "sydney_july": photo(SYDNEY, "2025-07-20T09:00", kind="video"),
            "paris_undated": photo(PARIS),
            "chat_july": photo(None, "2025-07-11T00:00", span_s=86_400),
            "scan_2025": photo(None, "2025-01-01T00:00", span_s=365 * 86_400),
        },
    )
    add(catalog, {"secret": photo(LISBON, "2025-07-09T09:00")}, folder="/private", owner="eve", private=True)
    return World(catalog)
