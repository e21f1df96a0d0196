"""Small maps for tests, drawn in metres east and north of an origin."""

import json
import math
from xml.sax.saxutils import quoteattr

from hereabouts.geo.names import name_key
from hereabouts.store.maps import Maps

ORIGIN = (48.0, 11.0)


def at(x, y, origin=ORIGIN):
    lon = origin[1] + x / (111_195 * math.cos(math.radians(origin[0])))
    return round(origin[0] + y / 111_195, 7), round((lon + 180) % 360 - 180, 7)


def square(x, y, side=20):
    return [(x, y), (x + side, y), (x + side, y + side), (x, y + side), (x, y)]


def names(places):
    return [place.name for place in places]


def find(catalog, name, user="local"):
    """The places of exactly that name."""
    key = name_key(name)
    return [match.place for match in Maps(catalog, user).named([key]).get(key, [])]


class Osm:
    """An OSM XML file. A tag's colon is written as a double underscore."""

    def __init__(self, bounds=None, date=None, generator="test"):
        self.nodes, self.ways, self.relations = {}, [], []
        self.bounds, self.generator = bounds, generator
        self.stamp = f' timestamp="{date}T00:00:00Z"' if date else ""

    def node(self, number, x, y, attributes="", **tags):
        lat, lon = at(x, y)
        start = f'<node id="{number}" lat="{lat}" lon="{lon}"{self.stamp} {attributes}>'
        self.nodes[number] = f"{start}{_tags(tags)}</node>"
        return self

    def way(self, number, points, missing=(), attributes="", **tags):
        """`missing` lists the points whose nodes the file lacks."""
        sign = -1 if number < 0 else 1
        ids = [sign * (10**9 + (x + 10_000) * 20_000 + y + 10_000) for x, y in points]
        for node, point in zip(ids, points, strict=True):
            if point not in missing:
                self.node(node, *point)
        refs = "".join(f'<nd ref="{node}"/>' for node in ids)
        self.ways.append(f'<way id="{number}"{self.stamp} {attributes}>{refs}{_tags(tags)}</way>')
        return self

    def relation(self, number, outer, inner=(), label=(), **tags):
        groups = (("way", "outer", outer), ("way", "inner", inner), ("node", "label", label))
        members = "".join(f'<member type="{t}" ref="{ref}" role="{role}"/>' for t, role, refs in groups for ref in refs)
        self.relations.append(f'<relation id="{number}">{members}{_tags(tags)}</relation>')
        return self

    def text(self, backwards=False):
        items = [*self.nodes.values(), *self.ways, *self.relations]
        box = ""
        if self.bounds:
            (south, west), (north, east) = at(*self.bounds[:2]), at(*self.bounds[2:])
            box = f'<bounds minlat="{south}" minlon="{west}" maxlat="{north}" maxlon="{east}"/>'
        body = "\n".join(reversed(items) if backwards else items)
        return f'<?xml version="1.0"?>\n<osm version="0.6" generator="{self.generator}">{box}\n{body}\n</osm>\n'

    def write(self, path, **options):
        path.write_text(self.text(**options), encoding="utf-8")
        return path


def _tags(tags):
    return "".join(f"<tag k={quoteattr(key.replace('__', ':'))} v={quoteattr(value)}/>" for key, value in tags.items())


def feature(points, origin=ORIGIN, **properties):
    """A GeoJSON point, line or (if closed) polygon."""
    line = [at(*point, origin)[::-1] for point in points]
    if len(line) == 1:
        geometry = {"type": "Point", "coordinates": line[0]}
    elif line[0] == line[-1]:
        geometry = {"type": "Polygon", "coordinates": [line]}
    else:
        geometry = {"type": "LineString", "coordinates": line}
    return {"type": "Feature", "properties": properties, "geometry": geometry}


def write_plan(path, *features, **members):
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features, **members}, indent=1))
    return path
