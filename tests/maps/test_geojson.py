import json

import pytest
import shapely

from hereabouts.core.errors import UnreadableFileError
from hereabouts.geo.measures import area_m2
from hereabouts.store.maps import Maps
from tests.maps.drawing import at, feature, find, names, square, write_plan


@pytest.mark.parametrize(
    "properties",
    [
        {"name": "Physics", "building": "yes", "building:levels": "4", "alt_name": "B7"},
        {"type": "way", "id": 7, "tags": {"name": "Physics", "building": "yes", "height": "12", "ref": "B7"}},
        {"NAME": " Physics ", "Type": "Building", "Floors": 4.0, "Code": "B7", "Notes": None},
        {"Building Name": "Physics", "building_levels": 4, "aliases": ["B7", "Old Lab"]},
    ],
)
def test_properties_as_different_tools_write_them(add, catalog, tmp_path, properties):
    add(write_plan(tmp_path / "site.geojson", feature(square(0, 0), **properties)))
    assert [(p.name, p.kind, p.height_m) for p in find(catalog, "b 7")] == [("Physics", "building", 12)]


def test_a_layer_named_in_the_plural_gives_the_kind(add, catalog, tmp_path):
    add(write_plan(tmp_path / "site_buildings.geojson", feature(square(0, 0), name="Lab"), feature(square(50, 0))))
    add(write_plan(tmp_path / "campus.geojson", feature(square(0, 90), name="Lawn B")))
    assert Maps(catalog, "local").count("building") == 2
    assert find(catalog, "Lawn B")[0].kind == "place"


def test_a_plans_entrance_is_attached(add, catalog, tmp_path):
    hall = feature(square(0, 0), name="Hall", kind="building")
    doors = feature([(0, 5)], kind="entrance"), feature([(10, -1)], kind="entrance", name="Main entrance")
    add(write_plan(tmp_path / "site.geojson", hall, *doors))
    assert find(catalog, "Hall")[0].entrances == (at(10, -1), at(0, 5))


def test_odd_geometry_is_repaired_or_counted(add, catalog, tmp_path):
    bow_tie = feature([(0, 0), (20, 20), (20, 0), (0, 20), (0, 0)], name="Bow", building="yes")
    unclosed = feature(square(50, 0), name="Open", building="yes")
    unclosed["geometry"]["coordinates"][0] = [(*point, 400) for point in unclosed["geometry"]["coordinates"][0][:-1]]
    mixed = feature(square(100, 0), name="Mixed")
    mixed["geometry"] = {"type": "GeometryCollection", "geometries": [mixed["geometry"], feature([(0, 0)])["geometry"]]}
    broken = [{"type": "Feature", "geometry": bad} for bad in (None, {"type": "Polygon", "coordinates": "x"})]
    report = add(write_plan(tmp_path / "site.geojson", bow_tie, unclosed, mixed, *broken))
    areas = [area_m2(find(catalog, name)[0]) for name in ("Bow", "Open", "Mixed")]
    assert areas == pytest.approx([200, 400, 400], rel=0.02)
    assert shapely.from_wkb(find(catalog, "Bow")[0].outline).is_valid
    assert "2" in report.notes[0]


def point(x, y):
    return {"type": "Feature", "properties": {"name": "Gate"}, "geometry": {"type": "Point", "coordinates": [x, y]}}


@pytest.mark.parametrize(
    ("document", "reason"),
    [
        ({"features": [point(5, 5)], "crs": {"properties": {"name": "urn:ogc:def:crs:EPSG::27700"}}}, "27700"),
        ({"features": [point(529090, 181680)]}, "projected"),
        ({"features": [point(35.68, 139.69)]}, "swapped"),
        ({"type": "Topology"}, "not a GeoJSON"),
        ({"features": []}, "no places"),
        ({"features": [point(float("nan"), 5)]}, "no places"),
    ],
)
def test_a_wrong_file_is_named_for_what_it_is(add, catalog, tmp_path, document, reason):
    (tmp_path / "a.geojson").write_text(json.dumps(document))
    with pytest.raises(UnreadableFileError, match=reason):
        add(tmp_path / "a.geojson")
    assert not Maps(catalog, "local").loaded


def test_axes_that_may_be_swapped_are_pointed_out(add, tmp_path):
    # Munich with its axes swapped lies in the Gulf of Aden.
    assert "swapped" in add(write_plan(tmp_path / "a.geojson", point(48.14, 11.58))).notes[0]
    assert add(write_plan(tmp_path / "b.geojson", point(11.58, 48.14))).notes == ()


def test_a_building_on_the_date_line(add, catalog, tmp_path):
    origin = (-16.8, 180.0)
    features = feature(square(-10, 0), origin, name="Hut", building="yes"), feature([(60, 0)], origin, name="Well")
    add(write_plan(tmp_path / "a.geojson", *features))
    maps = Maps(catalog, "local")
    assert area_m2(find(catalog, "Hut")[0]) == pytest.approx(400, rel=0.02)
    assert names(maps.around(*at(-30, 0, origin), 100)) == ["Hut", "Well"]
    assert names(maps.around(*at(50, 0, origin), 45)) == ["Well", "Hut"]
    assert names(maps.around(*at(15, 5, origin), 8, "building")) == ["Hut"]
    assert len(maps.in_box(-17, 179.9, -16, -179.9)) == 2
    assert maps.covers(*at(30, 5, origin))
    assert not maps.covers(-16.79999, 0)
