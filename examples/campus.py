"""An invented campus and its map. It borrows names and a position from Saarland University, and nothing else.

Positions are metres east and north of the middle of the square. `^`, `v` and the like point out of the entrances.

           Library    E1 3    MPI-INF   MPI-SWS            |                 Observatory
              v         v        v         v               |
    University         ........ Linden Avenue .......Campus (bus stop)
    Bus Terminal > Kiosk         +                         |      < Science Park
                             Fountain         Sculpture    |
                      ^          ^                ^        |
                    Mensa  Campus Center      Postbank     | the edge of University Campus
"""

import math
from dataclasses import dataclass
from typing import Literal
from xml.etree import ElementTree

Point = tuple[float, float]
Box = tuple[float, float, float, float]
"""West, south, east and north."""
Side = Literal["south", "east", "north", "west"]

SQUARE = (49.2578, 7.0454)
_METRES_PER_DEGREE = 111_195


@dataclass(frozen=True)
class Building:
    """A box with a door in the middle of one side."""

    name: str
    box: Box
    levels: int
    door: Side
    colour: str
    tags: dict[str, str]

    @property
    def height_m(self) -> float:
        """With a parapet that carries the name."""
        return 3.5 * self.levels + 3

    @property
    def walls(self) -> dict[Side, tuple[Point, Point]]:
        """Each from left to right, as seen from outside."""
        west, south, east, north = self.box
        return {
            "south": ((west, south), (east, south)),
            "east": ((east, south), (east, north)),
            "north": ((east, north), (west, north)),
            "west": ((west, north), (west, south)),
        }


@dataclass(frozen=True)
class Spot:
    """Something small, mapped as a point. `look` names its drawing."""

    name: str
    at: Point
    look: str
    tags: dict[str, str]


_INSTITUTE = {"amenity": "research_institute"}
BUILDINGS = (
    Building("Library", (-140, 50, -95, 75), 3, "south", "#d9c9a3", {"amenity": "library"}),
    Building("E1 3", (-78, 50, -38, 75), 4, "south", "#b5563f", {"building": "university"}),
    Building("MPI-INF", (-20, 50, 20, 75), 5, "south", "#e8e6e0", _INSTITUTE),
    Building("MPI-SWS", (38, 50, 78, 75), 5, "south", "#5f8f8b", _INSTITUTE),
    Building("Mensa", (-85, -75, -45, -50), 2, "north", "#e0a030", {"amenity": "canteen"}),
    Building("Campus Center", (-25, -75, 25, -50), 3, "north", "#8d6fa8", {}),
    Building("Postbank", (55, -70, 80, -50), 2, "north", "#ecd24a", {"amenity": "bank"}),
    Building("University Bus Terminal", (-180, -22, -160, 22), 1, "east", "#5b82b8", {"amenity": "bus_station"}),
    Building("Kiosk", (-138, -3, -132, 3), 1, "east", "#4f9d5d", {"shop": "kiosk"}),
    Building("Science Park", (170, -25, 220, 25), 6, "west", "#7fa6c4", {"building": "office"}),
    Building("Observatory", (235, 40, 255, 60), 4, "south", "#c9b8b0", {"man_made": "observatory"}),
)
SPOTS = (
    Spot("Fountain", (0, -32), "fountain", {"amenity": "fountain"}),
    Spot("Sculpture", (67, -34), "sculpture", {"tourism": "artwork", "artwork_type": "sculpture"}),
    Spot("Campus", (112, 27), "bus stop", {"highway": "bus_stop"}),
)
GROUNDS_NAME, AVENUE_NAME = "University Campus", "Linden Avenue"
GROUNDS: Box = (-195, -100, 130, 100)
AVENUE: tuple[Point, Point] = ((-125, 20), (125, 20))
TREES: tuple[Point, ...] = (
    *((x, y) for x in (-150, -86, -29, 29, 90) for y in (44, 84)),
    *((x, -58) for x in (-120, -100, -35, 40, 96, 118)),
    *((x, y) for x in (150, 232) for y in (-45, 78)),
    (-190, 35),
    (-190, -35),
)


def lat_lon(point: Point) -> tuple[float, float]:
    """Where on Earth a point of the campus is."""
    east_deg = point[0] / (_METRES_PER_DEGREE * math.cos(math.radians(SQUARE[0])))
    return round(SQUARE[0] + point[1] / _METRES_PER_DEGREE, 7), round(SQUARE[1] + east_deg, 7)


def osm() -> bytes:
    """The map, as an OpenStreetMap extract."""
    nodes: list[ElementTree.Element] = []
    ways: list[ElementTree.Element] = []

    def add(group: list[ElementTree.Element], kind: str, tags: dict[str, str], **values: str) -> ElementTree.Element:
        group.append(ElementTree.Element(kind, values, id=str(len(group) + 1), version="1"))
        group[-1].extend([ElementTree.Element("tag", k=key, v=value) for key, value in tags.items()])
        return group[-1]

    def node(point: Point, **tags: str) -> str:
        lat, lon = lat_lon(point)
        return add(nodes, "node", tags, lat=str(lat), lon=str(lon)).attrib["id"]

    def way(ids: list[str], tags: dict[str, str]) -> None:
        add(ways, "way", tags).extend([ElementTree.Element("nd", ref=each) for each in ids])

    for building in BUILDINGS:
        ring = []
        for side, (left, right) in building.walls.items():
            ring.append(node(left))
            if side == building.door:
                ring.append(node(((left[0] + right[0]) / 2, (left[1] + right[1]) / 2), entrance="main"))
        way(
            [*ring, ring[0]],
            {"building": "yes", "name": building.name, "height": str(building.height_m)} | building.tags,
        )
    for spot in SPOTS:
        node(spot.at, name=spot.name, **spot.tags)
    west, south, east, north = GROUNDS
    ring = [node(corner) for corner in ((west, south), (east, south), (east, north), (west, north))]
    way([*ring, ring[0]], {"amenity": "university", "name": GROUNDS_NAME})
    way([node(end) for end in AVENUE], {"highway": "residential", "name": AVENUE_NAME})

    root = ElementTree.Element("osm", version="0.6", generator="Hereabouts sample: an invented campus")
    root.extend(nodes + ways)
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True))
