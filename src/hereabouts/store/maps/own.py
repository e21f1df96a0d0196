"""The places that people name themselves, such as "home". Each is seen only by whoever named it."""

import sqlite3
from dataclasses import dataclass

from hereabouts.core.context import LatLon
from hereabouts.core.errors import HereaboutsError, UsageError
from hereabouts.core.place import Place
from hereabouts.core.record import Record
from hereabouts.geo.names import name_key, nearest_names
from hereabouts.store.catalog import Catalog

DEFAULT_RADIUS_M = 50.0
"""A house and its garden, with room for a phone's error. Wider would take in the neighbours."""
MAX_RADIUS_M = 100_000.0
MAX_NAME_LENGTH = 200


@dataclass(frozen=True, slots=True)
class OwnPlace(Record):
    """A name for a circle of ground."""

    name: str
    lat: float
    lon: float
    radius_m: float


def name_place(catalog: Catalog, name: str, at: LatLon, *, user: str, radius_m: float = DEFAULT_RADIUS_M) -> OwnPlace:
    """Name a spot. A name that the user has given before moves there."""
    name = " ".join(name.split())
    if not name_key(name) or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise UsageError(f"{name[:40]!r} cannot name a place: use letters or digits, at most {MAX_NAME_LENGTH}.")
    check_circle(at, radius_m)
    place = OwnPlace(name, float(at[0]), float(at[1]), float(radius_m))
    with catalog.transaction():
        catalog.db.execute(
            "INSERT OR REPLACE INTO made_places (user, key, name, lat, lon, radius_m) VALUES (?, ?, ?, ?, ?, ?)",
            (user, name_key(name), name, place.lat, place.lon, place.radius_m),
        )
    return place


def check_circle(at: LatLon, radius_m: float) -> None:
    """Refuse a position or radius that cannot be meant."""
    if not (-90 <= at[0] <= 90 and -180 <= at[1] <= 180):
        raise UsageError(
            f"{at[0]}, {at[1]} is not a position: give latitude (-90 to 90), then longitude (-180 to 180)."
        )
    if not 0 < radius_m <= MAX_RADIUS_M:
        raise UsageError(f"{radius_m} is not a usable radius: give metres, above 0 and up to {MAX_RADIUS_M:,.0f}.")


def list_places(catalog: Catalog, *, user: str) -> list[OwnPlace]:
    """The user's own places, by name."""
    return [OwnPlace(p.name or "", p.lat, p.lon, p.radius_m) for p in own_places(catalog.db, user).values()]


def remove_place(catalog: Catalog, name: str, *, user: str) -> OwnPlace:
    """Remove one of the user's places, and return what it was."""
    with catalog.transaction():
        places = {name_key(place.name): place for place in list_places(catalog, user=user)}
        if (key := name_key(name)) not in places:
            offered = nearest_names(name, [place.name for place in places.values()], limit=1)
            remedy = f"did you mean {offered[0]!r}?" if offered else "list your places to see their names."
            raise HereaboutsError(f"You have no place named {name!r}: {remedy}")
        catalog.db.execute("DELETE FROM made_places WHERE user = ? AND key = ?", (user, key))
    return places[key]


def own_places(db: sqlite3.Connection, user: str) -> dict[str, Place]:
    """The user's own places by the key of their name."""
    rows = db.execute("SELECT key, name, lat, lon, radius_m FROM made_places WHERE user = ? ORDER BY key", (user,))
    return {
        key: Place(f"own:{key}", name, "place", lat, lon, "own", radius_m=radius_m, kinds=frozenset({"place"}))
        for key, name, lat, lon, radius_m in rows
    }
