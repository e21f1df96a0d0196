"""Anchor, relation and kind on the NLmaps questions (Haas and Riezler, 2016), given a map of their anchors.

    python -m bench.nlmaps --data DIR [--errors]

The shipped weights never saw these questions. The errors of the "tuning" half were read; the other's were not.
"""

import argparse
import json
import tempfile
import zlib
from collections import Counter
from datetime import datetime
from pathlib import Path
from typing import Any

from hereabouts.core.context import LOCAL_USER, Context
from hereabouts.core.form import Form
from hereabouts.core.predicates import SIGNATURES, ZONE
from hereabouts.geo.gazetteer import gazetteer
from hereabouts.geo.kind_table import KINDS
from hereabouts.geo.names import name_key
from hereabouts.indexing.maps import import_map
from hereabouts.language.parser import Parser, shipped_weights
from hereabouts.search.evidence import Evidence
from hereabouts.search.searcher import Searcher
from hereabouts.store.catalog import Catalog

Row = dict[str, Any]

_POINTS = {0: "north", 90: "east", 180: "south", 270: "west"}
_AREA_DEG, _SPOT_DEG = 0.04, 0.0003


def anchors_map(rows: list[Row]) -> dict[str, Any]:
    """A square for each anchor: a large one where it is an area, and a small one inside its area otherwise."""
    areas = {row["area"] for row in rows if row.get("area")}
    areas |= {row["anchor"] for row in rows if row["relation"].startswith("in") or not row.get("area")}
    spots = {(row["anchor"], row["area"]) for row in rows if row["anchor"] not in areas}

    def centre(name: str) -> tuple[float, float]:
        key = name_key(name.removeprefix("City of "))
        known = gazetteer().named([key]).get(key)
        return (known[0].place.lat, known[0].place.lon) if known else (zlib.crc32(name.encode()) % 400 / 10, -30.0)

    def square(name: str, lat: float, lon: float, half: float, tags: dict[str, str]) -> dict[str, Any]:
        ring = [[lon + x * half, lat + y * half] for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1))]
        return {
            "type": "Feature",
            "properties": {"name": name, **tags},
            "geometry": {"type": "Polygon", "coordinates": [ring]},
        }

    features = [square(name, *centre(name), _AREA_DEG, {"place": "city"}) for name in sorted(areas)]
    for number, (name, area) in enumerate(sorted(spots)):
        lat, lon = centre(area)
        features.append(square(name, lat + number % 7 / 300, lon + number // 7 / 400, _SPOT_DEG, {"building": "yes"}))
    return {"type": "FeatureCollection", "features": features}


def relation_and_anchor(form: Form) -> tuple[str | None, str | None]:
    """The outermost relation to a named place, in NLmaps' terms."""
    for part in form.walk():
        if part.predicate == "nearest" or SIGNATURES[part.predicate][1] == ZONE:
            named = (each.value.place.name for each in part.args[-1].walk() if each.predicate == "place")
            if (anchor := next(named, None)) is not None:
                point = _POINTS.get(part.value)
                terms = {"compass_of": f"{point}_of", "compass_part": f"in_{point}_part", "at": "in"}
                return terms.get(part.predicate, part.predicate), anchor
    return None, None


def has_kind(form: Form, gold: list[str]) -> bool:
    """Whether the form asks for a kind that one of the gold tags defines. A broader kind does not count."""
    kinds = [KINDS[part.value] for part in form.walk() if part.predicate == "kind" and part.value in KINDS]
    tags = {tag for kind in kinds for rule in kind.rules() for spelt in rule.spelt_out() for tag in spelt.split("&")}
    return not tags.isdisjoint(gold) if gold else not kinds


def main() -> None:
    """Prints the share of rows that are right in each respect, and in all three."""
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    options.add_argument("--data", type=Path, required=True)
    options.add_argument("--errors", action="store_true", help="list the wrong rows of the tuning half")
    given = options.parse_args()
    lines = (given.data / "language/maps/nlmaps.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [row for row in map(json.loads, lines) if row["anchor_in_text"]]
    tallies: dict[str, Counter[str]] = {"tuning": Counter(), "other": Counter(), "all": Counter()}
    with tempfile.TemporaryDirectory() as folder:
        catalog, plan = Catalog(Path(folder, "library")), Path(folder, "anchors.geojson")
        plan.write_text(json.dumps(anchors_map(rows)), encoding="utf-8")
        import_map(catalog, plan, user=LOCAL_USER)
        parser, world = Parser(shipped_weights()), Evidence(Searcher(catalog).open(Context(datetime(2026, 1, 1))))
        for row in rows:
            form = parser.parse(row["text"], world).readings[0].form
            relation, anchor = relation_and_anchor(form)
            right = {
                "anchor": name_key((anchor or "").removeprefix("City of "))
                == name_key(row["anchor"].removeprefix("City of ")),
                "relation": relation == row["relation"],
                "kind": has_kind(form, row["kind"]),
            }
            right["all three"] = all(right.values())
            half = "other" if zlib.crc32(row["id"].encode()) % 2 else "tuning"
            for name in (half, "all"):
                tallies[name].update(right | {"rows": 1})
            if given.errors and half == "tuning" and not right["all three"]:
                print(f"{row['text']}\n    {form}\n    wanted {row['relation']} {row['anchor']} {row['kind']}")
        catalog.close()
    for name, tally in tallies.items():
        shares = ", ".join(f"{aspect} {tally[aspect] / tally['rows']:.1%}" for aspect in right)
        print(f"{name} ({tally['rows']} rows): {shares}")


if __name__ == "__main__":
    main()
