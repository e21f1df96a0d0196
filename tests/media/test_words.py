import os
import struct
import sys

import pytest
from PIL.PngImagePlugin import PngInfo

from hereabouts.media.claims import Claims
from hereabouts.media.limits import MAX_SIDECAR_BYTES
from hereabouts.media.pixels import decode
from tests.media.files import (
    TOKYO,
    bag,
    claims_of,
    dng,
    exif,
    facts_of,
    is_upright,
    photo,
    quartered,
    taken,
    takeout,
    video,
    xmp,
)


@pytest.mark.parametrize(
    "body",
    [
        '<mwg:Regions rdf:parseType="Resource"><mwg:RegionList><rdf:Bag>'
        '<rdf:li><rdf:Description mwg:Name="Zoë" mwg:Type="Face"/></rdf:li><rdf:li mwg:Name="AF" mwg:Type="Focus"/>'
        "</rdf:Bag></mwg:RegionList></mwg:Regions>",
        bag("mwg:RegionList", "<mwg:Name>Zoë</mwg:Name>"),
        bag("MP:RegionInfo", "<MPReg:PersonDisplayName>Zoë</MPReg:PersonDisplayName>"),
        bag("digiKam:TagsList", "People/Family/Zoë", "Places/Rome"),
        bag("iptc:PersonInImage", "Zoë"),
    ],
    ids=["MWG attributes", "MWG elements", "Microsoft", "digiKam", "IPTC"],
)
def test_people_named_by_other_tools(tmp_path, body):
    assert facts_of(photo(tmp_path / "a.jpg", options={"xmp": xmp(body)})).people == ("Zoë",)


def test_a_sidecar_replaces_the_files_words_and_takeout_adds_to_them(tmp_path):
    path = photo(tmp_path / "a.jpg", options={"xmp": xmp(bag("iptc:PersonInImage", "Ana") + bag("dc:subject", "boat"))})
    (tmp_path / "a.xmp").write_bytes(xmp(bag("iptc:PersonInImage", "Anna")))
    (tmp_path / "a.jpg.json").write_bytes(takeout(people=[{"name": "Ben"}, {"name": "anna"}], description="At sea"))
    facts = facts_of(path)
    assert (facts.people, facts.keywords, facts.caption) == (("Anna", "Ben"), ("boat",), "At sea")
    assert facts.sources["people"] == "XMP sidecar, Google Takeout"


def test_xmp_inside_a_video(tmp_path):
    box = b"uuid" + bytes.fromhex("be7acfcb97a942e89c71999491e3afac") + xmp(bag("iptc:PersonInImage", "Zoë"))
    path = video(tmp_path / "a.mp4")
    path.write_bytes(path.read_bytes() + (len(box) + 4).to_bytes(4) + box)
    assert facts_of(path).people == ("Zoë",)


def test_iptc_and_windows_words(tmp_path):
    fields = ((120, "Café".encode("cp1252")), (25, "东京".encode()), (55, b"19990203"))
    records = b"".join(struct.pack(">BBBH", 0x1C, 2, field, len(text)) + text for field, text in fields)
    resource = b"Photoshop 3.0\x008BIM\4\4\0\0" + len(records).to_bytes(4) + records
    segment = b"\xff\xed" + (len(resource) + 2).to_bytes(2) + resource
    facts = facts_of(photo(tmp_path / "a.jpg", XPKeywords="sea;sky\0".encode("utf-16-le"), options={"extra": segment}))
    assert (facts.caption, facts.keywords, taken(facts)) == ("Café", ("东京", "sea", "sky"), "1999-02-03T00:00:00")


@pytest.mark.parametrize(
    ("description", "caption"),
    [
        ("Größe: 2 m".encode(), "Größe: 2 m"),
        (b"red\x1b[31m\r\nalert\0\xff\xfe", "red [31m alert"),
        *((text, "") for text in ("OLYMPUS DIGITAL CAMERA   ", "SONY DSC", "DCIM\\100MEDIA\\DJI_0001.JPG", "   ")),
    ],
)
def test_captions(tmp_path, description, caption):
    assert facts_of(photo(tmp_path / "a.jpg", ImageDescription=description)).caption == caption


@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
def test_junk_in_one_block_costs_nothing_else(tmp_path):
    path = photo(tmp_path / "a.jpg", "2024:03:02 06:30:00", TOKYO, options={"xmp": b"<x:xmpmeta><\xff"}, Orientation=77)
    pointer = path.read_bytes().index(b"\x88\x25\0\4\0\0\0\1") + 8
    path.write_bytes(path.read_bytes()[:pointer] + b"\x7f\xff\xff\xff" + path.read_bytes()[pointer + 4 :])
    facts = facts_of(path)
    assert (taken(facts), facts.lat, decode(path, 64).size) == ("2024-03-02T06:30:00", None, (96, 64))


def test_tags_after_a_pngs_pixels(tmp_path):
    content = (path := photo(tmp_path / "a.png", "2024:03:02 06:30:00", Orientation=6)).read_bytes()
    start, end = content.index(b"eXIf") - 4, content.index(b"IDAT") - 4
    path.write_bytes(content[:start] + content[end:-12] + content[start:end] + content[-12:])
    facts = facts_of(path)
    assert (taken(facts), facts.width, decode(path, 64).width) == ("2024-03-02T06:30:00", 64, 64)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
@pytest.mark.parametrize(("write", "extension"), [(photo, "jpg"), (photo, "heic"), (video, "mp4"), (dng, "dng")])
def test_a_name_that_is_not_utf8(tmp_path, write, extension):
    stem = os.fsdecode(b"caf\xe9 2024-01-07")
    path = write(tmp_path / f"a.{extension}").rename(tmp_path / f"{stem}.{extension}")
    (tmp_path / f"{stem}.{extension}.json").write_bytes(takeout(at=TOKYO))
    assert (taken(facts_of(path)), decode(path, 32).height) == ("2024-01-07T00:00:00+09:00", 32)


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.xmp", b'<!DOCTYPE x [<!ENTITY e "text">]>' + xmp(bag("dc:subject", "&e;")), "EntitiesForbidden"),
        ("a.xmp", xmp()[:-30], "not XMP"),
        ("a.xmp", b" " * (MAX_SIDECAR_BYTES + 1), "the limit for a sidecar is 16 MB"),
        ("a.jpg.json", b"[" * 100_000, "not JSON"),
        ("a.jpg.json", b"", "empty"),
    ],
    ids=range(5),
)
def test_a_bad_sidecar_is_named_and_the_photo_is_kept(tmp_path, name, content, reason):
    (tmp_path / name).write_bytes(content)
    claims = claims_of(photo(tmp_path / "a.jpg", at=TOKYO))
    [problem] = claims.problems
    assert name in problem
    assert reason in problem
    assert (len(claims.positions), claims.keywords) == (1, ())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_sidecars_as_windows_saves_them(tmp_path, encoding):
    (tmp_path / "a.xmp").write_text("\r\n" + xmp(bag("dc:subject", "Zoë")).decode(), encoding)
    (tmp_path / "a.jpg.json").write_text(takeout(description="At sea").decode(), encoding)
    facts = facts_of(photo(tmp_path / "a.jpg"))
    assert (facts.keywords, facts.caption) == (("Zoë",), "At sea")


def test_claims_survive_json(tmp_path):
    (tmp_path / "a.xmp").write_bytes(
        xmp(bag("dc:subject", "Zoë") + bag("dc:title", "Sea") + bag("iptc:PersonInImage", "B"))
    )
    (tmp_path / "a.jpg.json").write_bytes(b"{")
    tags = {"OffsetTimeOriginal": "+00:00", "GPSImgDirection": 0, "FocalLengthIn35mmFilm": 26, "Model": "Phone"}
    claims = claims_of(photo(tmp_path / "a.jpg", "2024:03:02 06:30:00", (0, 32.5), **tags))
    assert Claims.from_json(claims.to_json()) == claims


def raw_profile(name, block):
    return f"\n{name}\n{len(block):8}\n{block.hex(chr(10), -36)}\n"


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize(("exif_name", "xmp_name"), [("exif", "xmp"), ("APP1", "xmp"), ("exif", "APP1")])
def test_tags_in_a_pngs_raw_profiles(tmp_path, exif_name, xmp_name, zipped):
    chunks = PngInfo()
    packet = b"http://ns.adobe.com/xap/1.0/\0" * (xmp_name == "APP1") + xmp(bag("dc:subject", "heron"))
    for name, block in {
        exif_name: exif("2024:03:02 06:30:00", TOKYO, Orientation=3).tobytes(),
        xmp_name: packet,
    }.items():
        chunks.add_text(f"Raw profile type {name}", raw_profile(name, block), zip=zipped)
    quartered().rotate(180).save(path := tmp_path / "a.png", pnginfo=chunks)
    facts = facts_of(path)
    assert (taken(facts), facts.keywords) == ("2024-03-02T06:30:00+09:00", ("heron",))
    assert is_upright(decode(path, 32))


@pytest.mark.parametrize("text", ["", "\nexif\n4\nnot hexadecimal"])
def test_a_damaged_raw_profile_costs_only_itself(tmp_path, text):
    chunks = PngInfo()
    chunks.add_text("Raw profile type APP1", text)
    assert facts_of(photo(tmp_path / "a.png", Model="Body", options={"pnginfo": chunks})).camera == "Body"


@pytest.mark.parametrize(
    ("comment", "caption"),
    [
        (b"ASCII\0\0\0Day 3: ferry at 10:30, then lunch\0\0  ", "Day 3: ferry at 10:30, then lunch"),
        (bytes(8) + "Café".encode(), "Café"),
        ("Written by a phone", "Written by a phone"),
        (b"UNICODE\0" + "Zoë at sea".encode("utf-16-be"), "Zoë at sea"),
        (b"UNICODE\0" + "Zoë at sea".encode("utf-16-le"), "Zoë at sea"),
        (b"UNICODE\0" + "東京".encode("utf-16-be"), "東京"),
        (b"JIS\0\0\0\0\0" + "東京".encode("iso2022_jp"), "東京"),
        *(
            (b"ASCII\0\0\0" + junk, "")
            for junk in (
                *(bytes(256), b" " * 36, b"t", b"Screenshot", b"User comments", b"oplus_32", b"ALCSIIF5"),
                *(b"filter: 0; jpegRotation: 90;", b"ISO=100", b"abcd\1\2\xfe", b"Processed with VSCO with a6 preset"),
                b"CREATOR: gd-jpeg v1.0 (using IJG JPEG v62)",
            )
        ),
    ],
)
def test_a_user_comment_is_a_caption_unless_a_machine_wrote_it(tmp_path, comment, caption):
    assert facts_of(photo(tmp_path / "a.jpg", UserComment=comment)).caption == caption
