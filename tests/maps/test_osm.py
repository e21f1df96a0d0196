import bz2
import gzip
import json
import os
import sys

import osmium
import pytest
import shapely

from hereabouts.core.errors import UnreadableFileError
from hereabouts.geo.measures import area_m2
from hereabouts.indexing.maps.tags import height_m
from hereabouts.store.maps import Maps
from tests.maps.drawing import Osm, at, find, names, square


def town(**options):
    return (
        Osm(**options)
        .way(1, square(0, 0), building="yes", name="Musée Hall", height="12 m")
        .node(2, 5, 5, amenity="cafe", name="Beans")
    )


def assert_town(catalog):
    (hall,) = find(catalog, "musee hall")
    assert (hall.name, hall.height_m, area_m2(hall)) == ("Musée Hall", 12, pytest.approx(400, rel=0.02))
    assert find(catalog, "Beans")[0].kind == "cafe"


@pytest.mark.parametrize("name", ["a.osm", "a.osm.gz", "a.osm.bz2", "a.osm.pbf", "A.PBF", "really-pbf.osm"])
def test_every_packing_gives_the_same_places(add, catalog, tmp_path, name):
    plain, path = town().write(tmp_path / "plain.osm"), tmp_path / name
    if "pbf" in name.lower():
        with osmium.SimpleWriter(osmium.io.File(path, "pbf")) as writer:
            osmium.apply(plain, writer)
    else:
        path.write_bytes({".gz": gzip.compress, ".bz2": bz2.compress, ".osm": bytes}[path.suffix](plain.read_bytes()))
    assert add(path).places == 2
    assert_town(catalog)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_notepad_is_read(add, catalog, tmp_path, encoding):
    (tmp_path / "a.osm").write_text(town().text(), encoding=encoding)
    add(tmp_path / "a.osm")
    assert_town(catalog)


@pytest.mark.parametrize("generator", ["JOSM", "ogr2osm"])
def test_an_unsorted_file_with_new_objects_is_read(add, catalog, tmp_path, generator):
    drawn = town(generator=generator).way(-5, square(50, 0), building="yes", name="Annex")
    add(drawn.write(tmp_path / "a.osm", backwards=True))
    assert_town(catalog)
    assert area_m2(find(catalog, "Annex")[0]) == pytest.approx(400, rel=0.02)


def test_what_an_editor_deleted_is_gone(add, catalog):
    add(town(generator="JOSM").way(7, square(50, 0), attributes='action="delete"', building="yes", name="Shed"))
    assert_town(catalog)
    assert find(catalog, "Shed") == []


def test_overpass_json_with_inline_geometry(add, catalog, tmp_path):
    def points(corners):
        return [dict(zip(("lat", "lon"), at(*corner), strict=True)) for corner in corners]

    ring = {"type": "way", "ref": 9, "role": "outer", "geometry": points(square(99, 0))}
    elements = [
        {"type": "way", "id": 1, "geometry": points(square(0, 0)), "tags": {"name": "Musée Hall", "height": "12"}},
        {"type": "way", "id": 2, "center": points([(5, 5)])[0], "tags": {"amenity": "cafe", "name": "Beans"}},
        {"type": "relation", "id": 3, "members": [ring], "tags": {"type": "multipolygon", "name": "Green"}},
    ]
    (tmp_path / "a.osm.json").write_text(json.dumps({"elements": elements}))
    add(tmp_path / "a.osm.json")
    assert_town(catalog)
    assert area_m2(find(catalog, "Green")[0]) == pytest.approx(400, rel=0.02)


def test_overpass_xml_with_inline_geometry_and_repeats(add, catalog, tmp_path):
    line = "".join('<nd ref="{}" lat="{}" lon="{}"/>'.format(i % 4, *at(*p)) for i, p in enumerate(square(0, 0)))
    way = f'<way id="1">{line}<tag k="name" v="Hall"/><tag k="building" v="yes"/></way>'
    (tmp_path / "a.osm").write_text(f'<osm version="0.6" generator="Overpass API"><note>n</note>{way}{way}</osm>')
    assert add(tmp_path / "a.osm").buildings == 1
    assert area_m2(find(catalog, "Hall")[0]) == pytest.approx(400, rel=0.02)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "empty"),
        (town().text().encode()[:-40], "not a whole"),
        (town(generator="Overpass API").text().encode()[:-40], "not a whole"),
        (b"<html><body>Not found</body></html>", "not a whole"),
        (b"\0\0\0\x0d\x0a\x09OSMHeader\x18" + bytes(range(200)), "not a whole"),
        (b"[1, 2]", "not a whole"),
        (b'<osmChange version="0.6"></osmChange>', "changes"),
        (b'<osm version="0.6"></osm>', "no places"),
        (b'<osm version="0.6" generator="Overpass"><remark>runtime error: Query timed out</remark></osm>', "timed out"),
    ],
)
def test_a_bad_file_is_refused_and_the_last_good_one_stays(add, catalog, tmp_path, content, reason):
    path = add(town()).path
    path.write_bytes(content)
    with pytest.raises(UnreadableFileError, match=reason):
        add(path)
    assert_town(catalog)
    assert catalog.db.execute("SELECT count(*) FROM maps").fetchone() == (1,)


def test_ways_cut_at_the_edge_keep_what_is_known(add, catalog):
    report = add(
        Osm()
        .way(1, square(0, 0), missing=[(0, 20)], building="yes", name="Half")
        .way(2, [(0, 50), (50, 50), (50, 900), (90, 50), (140, 50)], missing=[(50, 900)], highway="path", name="Loop")
        .way(3, [(500, 0), (600, 0)], missing=[(500, 0), (600, 0)], highway="path", name="Away")
    )
    assert area_m2(find(catalog, "Half")[0]) == pytest.approx(200, rel=0.02)
    assert Maps(catalog, "local").around(*at(70, 50), 10) == []  # No line is drawn across the gap.
    assert names(Maps(catalog, "local").around(*at(120, 50), 10)) == ["Loop"]
    assert report.places == 2
    assert "1" in report.notes[0]


def test_a_multipolygon_has_its_courtyards_and_its_point_on_the_building(add, catalog):
    add(
        Osm()
        .way(1, [(0, 0), (60, 0), (60, 60)])
        .way(2, [(0, 0), (0, 60), (60, 60)])
        .way(3, square(10, 20))
        .way(4, square(30, 20))
        .way(5, square(15, 25, 10))
        .relation(9, outer=[1, 2, 5], inner=[3, 4], type="multipolygon", building="yes", name="Quad")
    )
    (quad,) = find(catalog, "Quad")
    assert (quad.id, area_m2(quad)) == ("osm:r9", pytest.approx(3600 - 800 + 100, rel=0.02))
    assert shapely.from_wkb(quad.outline).contains(shapely.Point(quad.lon, quad.lat))


def test_only_a_whole_boundary_is_an_area(add, catalog):
    border = {"type": "boundary", "boundary": "administrative", "admin_level": "10"}
    add(
        Osm()
        .way(1, square(0, 0, 900), boundary="administrative", name="Northside")
        .node(5, 300, 300, place="suburb", name="Northside")
        .relation(8, outer=[1], label=[5], name="Northside", **border)
        .way(2, square(2000, 0, 100))
        .relation(9, outer=[2, 77], name="Southside", **border)
    )
    assert [area_m2(place) for place in find(catalog, "Northside")] == [pytest.approx(810_000, rel=0.02)]
    assert find(catalog, "Southside") == []


def test_the_ways_of_a_street_are_one_place_and_a_far_namesake_another(add, catalog):
    street = {"highway": "residential", "name": "High Street"}
    add(
        Osm()
        .way(1, [(0, 5), (100, 5)], highway="footway", name="High Street")
        .way(4, [(0, 0), (100, 0)], bridge="yes", **street)
        .way(5, [(100, 0), (200, 0)], old_name="King's Way", **street)
        .way(6, [(240, 0), (400, 0)], **street)
        .way(7, [(3000, 0), (3100, 0)], **street)
        .way(8, square(0, 500), highway="residential", name="The Circle")
    )
    first, second = find(catalog, "High St")
    assert (first.id, first.kind, second.id) == ("osm:w4", "street", "osm:w7")
    assert find(catalog, "Kings Way") == Maps(catalog, "local").around(*at(390, 0), 1) == [first]
    assert area_m2(find(catalog, "The Circle")[0]) == 0


def test_entrances_go_to_their_building_main_first(add, catalog):
    add(
        Osm()
        .way(1, square(0, 0), building="yes", name="West")
        .way(2, square(20, 0), building="yes", name="East")
        .node(3, 0, 10, entrance="service")
        .node(4, 19, 0, entrance="main")
        .node(5, 10, 20, entrance="emergency")
    )
    assert find(catalog, "West")[0].entrances == (at(19, 0), at(0, 10))
    assert find(catalog, "East")[0].entrances == ()


def test_parts_give_their_building_its_height_and_unnamed_buildings_stay(add, catalog):
    report = add(
        Osm()
        .way(1, square(2, 2, 5), building__part="yes", height="48")
        .way(2, square(0, 0), building="church", building__levels="2")
        .way(3, square(100, 0), building__part="yes", height="7")
    )
    assert report.buildings == 2
    assert [p.height_m for p in Maps(catalog, "local").around(*at(0, 0), 200, "building")] == [48, 7]


@pytest.mark.parametrize(
    ("tags", "metres"),
    [
        ({"height": "12,5 m"}, 12.5),
        ({"height": "40 ft"}, 12.192),
        ({"height": "1,454 ft"}, 443.179),
        ({"height": "7'4\""}, 2.235),
        ({"height": "10;15"}, 15),
        ({"height": "tall", "building:levels": "4", "roof:levels": "1"}, 15),
        ({"height": "-3"}, None),
        ({"height": "nan"}, None),
        ({"building:levels": "900"}, None),
        ({"height": "9", "location": "underground"}, 0),
    ],
)
def test_heights_as_mappers_write_them(tags, metres):
    assert height_m(tags) == pytest.approx(metres, abs=0.001)


@pytest.mark.parametrize(
    ("file", "name", "kind"),
    [
        ("london-fitzrovia/map.osm", "12 Mortimer Street", "building"),
        ("maps/helsinki.osm.pbf", "Mannerheimintie", "street"),
        ("maps/monaco.osm.pbf", "Larvotto", "boundary"),
        ("maps/berlin-alexanderplatz.osm.pbf", "Alexanderplatz", "square"),
        ("maps/edinburgh-buildings.geojson", "The Main Library", "library"),
        ("maps/edinburgh-highways.geojson", "Canongate", "street"),
    ],
)
def test_real_maps(add, catalog, data, file, name, kind):
    assert add(data / "places" / file).places > 2000
    assert any(kind in place.kinds for place in find(catalog, name))
    outlines = [row[0] for row in catalog.db.execute("SELECT outline FROM map_places WHERE outline IS NOT NULL")]
    assert shapely.is_valid(shapely.from_wkb(outlines)).all()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_file_name_that_is_not_utf8(add, catalog):
    add(town(), os.fsdecode(b"mus\xe9e.osm"))
    assert_town(catalog)
