from datetime import datetime

import pytest

from hereabouts.core.errors import UnreadableFileError
from hereabouts.indexing.settle import Item, settle
from hereabouts.media.claims import Claims
from hereabouts.media.tables import NotATableError, Table, match_rows, read_table
from tests.media.files import TOKYO, claims_of, photo, taken

HEADER = "file,latitude,longitude,heading,time\n"


@pytest.fixture
def table(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "survey.csv").write_bytes(text.encode(encoding))
        return read_table(tmp_path / "survey.csv")

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        HEADER + "café.jpg,38.5,-9.25,22.5,2024-07-21T14:30:00",
        "Survey, July;;\r\n\r\nFILE;Latitude;Longitude;Heading;Time\r\n"
        ";;;;\r\ncafé.jpg;38,5;-9,25;22,5;21.07.2024 14:30\r\n",
        "sep=,\nPhoto, Lng, Lat (°), Bearing, Date Time, Note\n"
        ' café.jpg , "-9,25", "38,5", NNE, 7/21/24 2:30 PM, "a\nb"\n',
        "File name\tLat\tLon\tAzimuth\tDate\tTime\rcafé.jpg\t38°30'0\"N\t9° 15' W\t22.5°\t21 Jul 2024\t14:30\r",
        "Datei;Breite;Länge;Richtung;Zeit\ncafé.jpg;38,5 N;9,25 W;-337,5;45494,6041666667\n",
        "SourceFile,GPSLatitude,GPSLongitude,GPSLongitudeRef,GPSImgDirection,DateTimeOriginal\n"
        "café.jpg,38.5,9.25,West,22.5,2024:07:21 14:30:00\n",
    ],
    ids=range(6),
)
def test_tables_as_people_save_them(table, text, encoding):
    [row] = (read := table(text, encoding)).rows
    [facts] = settle([Item(Claims(), (row,))])
    assert (row.file, facts.lat, facts.lon, facts.heading_deg) == ("café.jpg", 38.5, -9.25, 22.5)
    assert (taken(facts), read.problems) == ("2024-07-21T14:30:00+01:00", ())
    assert Table.from_json(read.to_json()) == read


@pytest.mark.parametrize(
    ("header", "cell", "expected"),
    [
        ("Time (UTC)", "2024-07-21 13:30", "2024-07-21T14:30:00+01:00"),
        ("time", "1721568600", "2024-07-21T14:30:00+01:00"),
        ("time", "21 July 2024 14:30 UTC+2", "2024-07-21T14:30:00+02:00"),
        ("time", "21 July 2024", "2024-07-21T00:00:00+01:00"),
        ("time", "14:30", None),
    ],
)
def test_times(table, header, cell, expected):
    assert taken(settle([Item(Claims(), table(f"file,lat,lon,{header}\na.jpg,38.5,-9.25,{cell}").rows)])[0]) == expected


@pytest.mark.parametrize(("other", "month"), [("21/03/2024", 2), ("03/21/2024", 1)])
def test_the_column_decides_between_day_and_month(table, other, month):
    rows = table(f"{HEADER}a.jpg,1,2,,01/02/2024\nb.jpg,1,2,,{other}").rows
    assert rows[0].claims.times[0].wall == datetime(2024, month, 3 - month)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "a.jpg,1,2,,01/02/2024", '"01/02/2024" on line 2 is ambiguous'),
        (HEADER + "a.jpg,1,2,,21/02/2024\nb.jpg,1,2,,02/21/2024", "line 2 has the day first.*line 3 the month"),
        (HEADER + "a.jpg,38,5,-9,25,22,5,", "line 2 has 8 cells and the header has 5"),
        (HEADER + "a.jpg,38,5,9,25", "line 2.*decimal commas"),
        (HEADER + "a.jpg,139.7,35.6,,", "swapped"),
        (HEADER + "a.jpg,5711000,699000,,", "WGS 84 degrees"),
        (HEADER + '"a.jpg,1,2,,\nb.jpg,1,2,,\n', "line 2.*quote"),
        ("file,lat,lon,LAT\na.jpg,1,2,3", 'two columns are named "lat"'),
        ("file,latitude,height\na.jpg,1,2", "no column named longitude"),
        (HEADER, "no row"),
    ],
)
def test_an_ambiguous_table_is_refused_with_its_cause(table, text, message):
    with pytest.raises(UnreadableFileError, match=message) as refusal:
        table(text)
    assert not isinstance(refusal.value, NotATableError)


@pytest.mark.parametrize(
    "text",
    ["item,price\ntea,3", "name,lat,lon\nLisbon,38.7,-9.1", "file,label\na.jpg,cat", "Camera ID,lat,lon\n1,2,3", ""],
)
def test_a_csv_about_something_else(table, text):
    with pytest.raises(NotATableError):
        table(text)


def test_digits_typed_on_an_east_asian_keyboard(table):
    [position] = table(HEADER + "東京.jpg,３８．５,－９º 15',,").rows[0].claims.positions
    assert (position.lat, position.lon) == (38.5, -9.25)


def test_a_bad_cell_is_named_and_the_rest_is_used(table):
    read = table(HEADER + "a.jpg,1,2,N/A,\nb.jpg,north,2,,\nc.jpg,1.5,2,999,\nd.jpg,0,0,,\n")
    assert [(row.file, row.claims.headings) for row in read.rows] == [("a.jpg", ()), ("c.jpg", ())]
    assert [problem[:14] for problem in read.problems] == ['line 3: "north', 'line 4: "999" ']


def test_a_table_fills_in_only_what_the_file_does_not_say(tmp_path, table):
    claims = claims_of(photo(tmp_path / "a.jpg", "2024:03:02 06:30:00", TOKYO))
    [facts] = settle([Item(claims, table(HEADER + "a.jpg,1,2,90,2020-01-01 10:00").rows)])
    assert facts.sources == {"taken": "EXIF", "zone": "position", "position": "EXIF", "heading": "position table"}


LIBRARY = ["/p/site/a/1.JPG", "/p/site/a/1.CR2", "/p/site/b/1.jpg", "/p/site/b/2.jpg", "/p/home/2.jpg", "/p/home/3.jpg"]


@pytest.mark.parametrize(
    ("file", "found"),
    [
        ("a/1.jpg", ["/p/site/a/1.JPG"]),
        (".\\b\\1.jpg", ["/p/site/b/1.jpg"]),
        ("a/1", ["/p/site/a/1.JPG", "/p/site/a/1.CR2"]),
        ("2.jpg", ["/p/site/b/2.jpg"]),
        ("../home/2.jpg", ["/p/home/2.jpg"]),
        ("3.jpg", ["/p/home/3.jpg"]),
        ("D:\\Survey\\b\\1.jpg", ["/p/site/b/1.jpg"]),
        ("c/2.jpg", []),
    ],
)
def test_which_file_a_row_means(table, file, found):
    match = match_rows(table(f"{HEADER}{file},1,2,,"), "/p/site/survey.csv", LIBRARY)
    assert (list(match.rows), match.unmatched, match.ambiguous) == (found, () if found else (file,), ())


@pytest.mark.parametrize(
    ("rows", "message"),
    [("1.jpg,1,2\n1.jpg,1,3", "2 files have that name"), ("3.jpg,1,2\n3.JPG,1,3", "lines 2 and 3 disagree")],
)
def test_a_row_that_could_be_wrong_is_not_applied(table, rows, message):
    match = match_rows(table(HEADER + rows), "/p/site/survey.csv", LIBRARY)
    assert match.rows == {}
    assert [message in said for said in match.ambiguous] == [True]


@pytest.mark.parametrize(
    "text",
    [
        "#Label,X/Longitude,Y/Latitude,Yaw,Capture Date,Time\na.jpg,-9.25,38.5,90,2024-07-21,14.30.00",
        "Photo File Name,Lat WGS84,Long WGS84,Camera Heading,Time Taken\na.jpg,38.5,-9.25,90,2024-07-21 14:30",
        "file,lat,N/S,lon,E/W,heading (gon),date,time\na.jpg,38.5,N,9.25,W,100,45494,14:30",
        "file,lat_error,lat_n,lon_e,sun azimuth,yaw_rad,date,time\na.jpg,3,38.5,-9.25,7,1.5707963,20240721,143000",
        "file,lat,lon,heading,Date (UTC),Time\na.jpg,38.5,-9.25,90,2024-07-21,0.5625",
        "file,lat,lon,heading,time,time zone\na.jpg,38.5,-9.25,90,2024-07-21 13:30,UTC",
        "file,lat,lon,heading,Time (UTC+1)\na.jpg,38.5,-9.25,90,2024-07-21 14:30",
    ],
    ids=range(7),
)
def test_what_headers_and_other_columns_say_about_a_value(table, text):
    [facts] = settle([Item(Claims(), table(text).rows)])
    assert (facts.lat, facts.lon, facts.heading_deg, taken(facts)) == (38.5, -9.25, 90, "2024-07-21T14:30:00+01:00")


@pytest.mark.parametrize(("other", "expected"), [(20, []), (-20, [359])])
def test_minus_one_is_no_heading_unless_the_column_is_signed(table, other, expected):
    row = table(f"{HEADER}a.jpg,1,2,-1,\nb.jpg,1,2,{other},").rows[0]
    assert [heading.degrees for heading in row.claims.headings] == expected


def test_a_table_among_its_photos_does_not_place_a_namesake_elsewhere(table):
    match = match_rows(table(HEADER + "2.jpg,1,2\n3.jpg,1,3"), "/p/site/survey.csv", LIBRARY)
    assert list(match.rows) == ["/p/site/b/2.jpg"]
    assert ["/p/home/3.jpg" in said for said in match.ambiguous] == [True]
