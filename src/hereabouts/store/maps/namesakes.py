"""Which of several neighbours with one name owns it. The stop called "Portland Place" is named after the street."""

from dataclasses import replace

from hereabouts.core.place import NameMatch, Place
from hereabouts.geo.kinds import NAMED_AFTER_PLACES
from hereabouts.geo.names import name_key
from hereabouts.geo.plane import distance_m
from hereabouts.geo.shapes import circle_round

BORROWED_WITHIN_M = 200.0
"""How far from a place something may be named after it. Further, two branches of a shop would count as one."""

_OPEN_GROUND = frozenset(("park", "garden", "square", "settlement"))
_TENANTS = frozenset(("shop", "place to eat", "place to drink"))
_STOP, _POINT, _OUTLINE, _GROUND = range(4)


def owners_first(key: str, matches: list[NameMatch]) -> list[NameMatch]:
    """The matches of a key, where what only borrows the name from a neighbour counts as a partial match."""
    ranks = [_rank(match.place) for match in matches]
    if len(set(ranks)) < 2:
        return matches
    unclaimed = all(match.how == "part" or rank == _STOP for match, rank in zip(matches, ranks, strict=True))
    borrowers, owners = set(), set()
    for match, rank in zip(matches, ranks, strict=True):
        for other, other_rank in zip(matches, ranks, strict=True):
            # A stop may shorten the name that it borrows: "Broadcasting House" for "BBC Broadcasting House".
            shortened = unclaimed and other_rank > _POINT and name_key(other.place.name or "").endswith(key)
            outranked = match.how != "part" and other_rank > rank and (other.how != "part" or shortened)
            if outranked and _adjoins(match.place, other.place):
                borrowers.add(match.place)
                owners.add(other.place)
    kept = [
        replace(match, how="alias") if match.place in owners and match.how == "part" else match
        for match in matches
        if match.place not in borrowers
    ]
    kept += [replace(match, how="part") for match in matches if match.place in borrowers]
    return sorted(kept, key=lambda match: match.how == "part")


def _rank(place: Place) -> int:
    if not NAMED_AFTER_PLACES.isdisjoint(place.kinds):
        return _POINT if "train station" in place.kinds else _STOP
    is_tenant = "building" not in place.kinds and not _TENANTS.isdisjoint(place.kinds)
    if is_tenant or (place.outline is None and not place.radius_m):
        return _POINT
    return _GROUND if not _OPEN_GROUND.isdisjoint(place.kinds) else _OUTLINE


def _adjoins(place: Place, other: Place) -> bool:
    reach_m = circle_round(other, BORROWED_WITHIN_M).radius_m
    return bool(distance_m(place.lat, place.lon, other.lat, other.lon) <= reach_m)
