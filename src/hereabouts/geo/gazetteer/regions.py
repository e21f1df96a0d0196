"""Which ISO 3166-2 region each town lies in.

GeoNames groups a country's towns into first-level divisions but, as packaged, does not name them. ISO names them but
gives each only a point. Pairing the two, one to one, gives every region a name and an extent.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from hereabouts.geo.gazetteer.sphere import chords_m, middle, unit_vectors
from hereabouts.geo.gazetteer.subdivisions import Subdivision
from hereabouts.geo.gazetteer.towns import Town
from hereabouts.geo.names import name_key

# A pairing costs the distance from the ISO point to the division's middle, in units of the division's size.
MIN_SIZE_M = 15_000
"""Keeps a division of one or two towns from counting as a pinpoint."""
OUTSIDE_COST = 0.7
"""Added when the town nearest to the ISO point is another division's."""
MAX_INSIDE_COST = 1.5
"""In a large region whose towns all hug one edge, the ISO point is far from them and yet inside."""
NAMESAKE_GAIN = 1.0
"""Taken off when one of the division's largest towns has the region's name, as capitals often do."""
SAME_CODE_GAIN = 3.0
"""Taken off when the two codes are the same letters. Numbers agree only by chance."""
MAX_COST = 2.5
"""A dearer pairing is dropped. Higher names more regions, and names more of them wrongly."""
LARGEST_TOWNS = 5


def regions_of(
    towns: Sequence[Town], subdivisions: Sequence[Subdivision], seats: Mapping[str, str]
) -> list[str | None]:
    """The code of the region of each town of one country. `seats` gives some by the name of a town in them."""
    by_size = sorted((town for town in towns if town.name in seats), key=lambda town: town.population)
    largest = {town.name: town for town in by_size}
    settled = {town.division: seats[name] for name, town in largest.items()}
    paired = _pairs(towns, subdivisions) | settled
    return [paired.get(town.division) for town in towns]


def _pairs(towns: Sequence[Town], subdivisions: Sequence[Subdivision]) -> dict[str, str]:
    """The ISO code of each GeoNames division that has a likely one."""
    divisions: defaultdict[str, list[int]] = defaultdict(list)
    for index, town in enumerate(towns):
        if town.division not in ("", "00"):
            divisions[town.division].append(index)
    if not divisions or not subdivisions:
        return {}
    vectors = unit_vectors([town.lat for town in towns], [town.lon for town in towns])
    costs = _costs(towns, vectors, divisions, subdivisions)
    parents = {subdivision.parent for subdivision in subdivisions}
    top = [row for row, subdivision in enumerate(subdivisions) if subdivision.parent is None]
    leaves = [row for row, subdivision in enumerate(subdivisions) if subdivision.code not in parents]
    level = min((top, leaves), key=lambda rows: abs(np.log(len(rows) / len(divisions))))
    rows, columns = linear_sum_assignment(np.minimum(costs[level], MAX_COST))
    names = list(divisions)
    return {
        names[column]: subdivisions[level[row]].code
        for row, column in zip(rows, columns, strict=True)
        if costs[level[row], column] < MAX_COST
    }


def _costs(
    towns: Sequence[Town],
    vectors: NDArray[np.float64],
    divisions: dict[str, list[int]],
    subdivisions: Sequence[Subdivision],
) -> NDArray[np.float64]:
    """(subdivisions, divisions)"""
    points = unit_vectors([each.lat for each in subdivisions], [each.lon for each in subdivisions])
    lies_in = np.array([towns[index].division for index in (points @ vectors.T).argmax(axis=1)])
    own_codes = np.array([each.code.partition("-")[2] for each in subdivisions])
    costs = np.empty((len(subdivisions), len(divisions)))
    for column, (division, members) in enumerate(divisions.items()):
        centre = unit_vectors(*middle(vectors[members]))
        size_m = MIN_SIZE_M + np.sqrt(np.mean(chords_m(vectors[members], centre) ** 2))
        away = chords_m(points, centre) / size_m
        costs[:, column] = np.where(lies_in == division, np.minimum(away, MAX_INSIDE_COST), away + OUTSIDE_COST)
        largest = sorted((towns[index] for index in members), key=lambda town: -town.population)[:LARGEST_TOWNS]
        keys = {key for town in largest for key in (name_key(town.name), *town.aliases)}
        costs[:, column] -= NAMESAKE_GAIN * np.array([not keys.isdisjoint(each.names) for each in subdivisions])
        if division.isalpha():
            costs[:, column] -= SAME_CODE_GAIN * (own_codes == division)
    return costs
