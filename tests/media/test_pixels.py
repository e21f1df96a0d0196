import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageOps

from hereabouts.core.errors import UnreadableFileError
from hereabouts.media.claims import read_claims
from hereabouts.media.colour import HLG, PQ, by_code_points
from hereabouts.media.limits import MAX_PHOTO_BYTES
from hereabouts.media.pixels import decode
from tests.media.files import TOKYO, dng, exif, facts_of, is_upright, photo, quartered, taken, video

BLACK = Image.new("RGB", (96, 64))


def stored_for(orientation):
    """The pixels that a camera stores, for the quarters to be upright once the orientation is applied."""
    picture = quartered()
    picture.getexif()[0x112] = {6: 8, 8: 6}.get(orientation, orientation)
    return Image.fromarray(np.asarray(ImageOps.exif_transpose(picture)))


def middle(path):
    picture = decode(path, 32)
    return pytest.approx(picture.getpixel((picture.width // 2, picture.height // 2)), abs=5)


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("extension", ["jpg", "png", "webp", "heic", "avif", "tif"])
def test_every_orientation_is_applied_once(tmp_path, extension, orientation):
    path = photo(tmp_path / f"a.{extension}", picture=stored_for(orientation), Orientation=orientation)
    picture, claims = decode(path, 32), read_claims(path)
    assert is_upright(picture)
    assert (picture.size, claims.width, claims.height, picture.info) == ((48, 32), 96, 64, {})


def test_a_heic_turned_only_by_its_exif(tmp_path):
    path = photo(tmp_path / "a.heic", picture=quartered((64, 96)).rotate(90, expand=True), Orientation=1)
    entry = b"\x01\x12\0\3\0\0\0\1\0"
    path.write_bytes(path.read_bytes().replace(entry + b"\1", entry + b"\6"))
    assert is_upright(decode(path, 32))
    assert read_claims(path).width == 64


@pytest.mark.parametrize("rotation", [0, 90, 180, -90])
def test_a_video_is_turned_once(tmp_path, rotation):
    path = video(tmp_path / "a.mp4", [quartered().rotate(-rotation, expand=True)] * 3, rotation=rotation)
    picture, claims = decode(path, 32), read_claims(path)
    assert is_upright(picture)
    assert (picture.size, claims.width, claims.height, claims.duration_s) == ((48, 32), 96, 64, pytest.approx(0.3))


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.avi", "a.mts"])
@pytest.mark.parametrize(("black", "lit", "key_every"), [(0, 1, 12), (30, 12, 4), (20, 8, 100)])
def test_a_video_gives_a_frame_that_is_not_blank(tmp_path, name, black, lit, key_every):
    path = video(tmp_path / name, [BLACK] * black + [quartered()] * lit, key_every=key_every, codec="libx264")
    assert is_upright(decode(path, 32))


def test_a_video_that_is_all_black_still_gives_a_frame(tmp_path):
    assert middle(video(tmp_path / "a.mp4", [BLACK] * 5)) == (0, 0, 0)


def test_raw(tmp_path):
    path = dng(tmp_path / "a.dng", "2024:03:02 06:30:00", TOKYO, Orientation=6)
    facts = facts_of(path)
    assert (taken(facts), facts.width, facts.height, facts.camera) == (
        "2024-03-02T06:30:00+09:00",
        96,
        128,
        "Maker Body",
    )
    top_left = decode(path, 24).getpixel((5, 5))
    assert np.argmax(top_left) == 2  # The blue quarter, turned up from below.


@pytest.mark.parametrize(("real", "named"), [("png", "jpg"), ("heic", "jpg"), ("jpg", "dng"), ("gif", "mp4")])
def test_content_decides_the_format(tmp_path, real, named):
    path = photo(tmp_path / f"a.{real}").rename(tmp_path / f"b.{named}")
    assert is_upright(decode(path, 32))
    assert read_claims(path).kind == "photo"


def test_a_video_named_as_a_photo_and_a_tiff_named_as_raw(tmp_path):
    assert read_claims(video(tmp_path / "a.mov").rename(tmp_path / "a.jpg")).kind == "video"
    assert is_upright(decode(photo(tmp_path / "b.tif").rename(tmp_path / "b.nef"), 32))


def test_a_motion_photo_is_its_still(tmp_path):
    path = photo(tmp_path / "a.jpg")
    path.write_bytes(path.read_bytes() + video(tmp_path / "clip.mp4", [BLACK]).read_bytes())
    assert is_upright(decode(path, 32))


@pytest.mark.parametrize(("mode", "extension"), [("CMYK", "jpg"), ("CMYK", "tif"), ("P", "bmp"), ("RGBA", "tif")])
def test_other_modes(tmp_path, mode, extension):
    quartered().convert(mode, palette=Image.Palette.ADAPTIVE).save(path := tmp_path / f"a.{extension}")
    assert is_upright(decode(path, 16))


@pytest.mark.parametrize(("mode", "extension"), [("RGBA", "png"), ("LA", "png"), ("RGBA", "webp"), ("RGBA", "gif")])
def test_transparency_lies_on_white(tmp_path, mode, extension):
    Image.new(mode, (64, 64)).save(path := tmp_path / f"a.{extension}")
    assert middle(path) == (255, 255, 255)


@pytest.mark.parametrize(("low", "high"), [(0, 65_535), (7_000, 7_300)], ids=["scan", "thermal"])
@pytest.mark.parametrize("extension", ["png", "tif"])
def test_sixteen_bit_grey_is_not_clipped(tmp_path, extension, low, high):
    Image.fromarray(np.tile(np.linspace(low, high, 256).astype(np.uint16), (128, 1))).save(
        path := tmp_path / f"a.{extension}"
    )
    row = np.asarray(decode(path, 32))[16, :, 0]
    assert row == pytest.approx(np.linspace(2, 253, 64), abs=5)


def test_a_colour_profile_is_applied_and_a_damaged_one_ignored(tmp_path):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"----").replace(b"bXYZ", b"rXYZ").replace(b"----", b"bXYZ")
    swapped = swapped.replace("sRGB".encode("utf-16-be"), "Swap".encode("utf-16-be"))
    red = Image.new("RGB", (64, 64), (200, 0, 0))
    assert middle(photo(tmp_path / "a.png", picture=red, options={"icc_profile": swapped})) == (0, 0, 200)
    assert middle(photo(tmp_path / "b.png", picture=red, options={"icc_profile": profile[:99]})) == (200, 0, 0)


def test_wide_gamut_without_a_profile(tmp_path):
    """sRGB's red as Display P3 and Adobe RGB write it."""
    p3 = {"color_primaries": 12, "transfer_characteristics": 13, "matrix_coefficients": 6, "full_range_flag": 1}
    Image.new("RGB", (64, 64), (234, 51, 35)).save(tmp_path / "a.heic", quality=-1, chroma=444, **p3)
    assert decode(tmp_path / "a.heic", 32).getpixel((9, 9)) == pytest.approx((255, 0, 0), abs=12)
    tags = exif(InteropIndex="R03")
    Image.new("RGB", (64, 64), (219, 0, 0)).save(tmp_path / "a.jpg", exif=tags)
    assert middle(tmp_path / "a.jpg") == (255, 0, 0)


@pytest.mark.parametrize(("transfer", "paper_white"), [(PQ, 148), (HLG, 191)])
def test_hdr_white_is_not_grey(transfer, paper_white):
    ramp = Image.fromarray(np.array([[[0] * 3, [paper_white] * 3, [255] * 3]], np.uint8))
    assert np.asarray(by_code_points(ramp, 9, transfer))[0, :, 0] == pytest.approx([0, 244, 255], abs=3)


@pytest.mark.parametrize(("size", "small"), [((640, 480), (85, 64)), ((20, 10), (20, 10)), ((4000, 100), (512, 13))])
def test_sizes(tmp_path, size, small):
    assert decode(photo(tmp_path / "a.jpg", picture=quartered(size)), 64).size == small


def claiming(path, width, height):
    """Rewrites a small file's header to claim a huge size."""
    content = path.read_bytes()
    if path.suffix == ".png":
        header = b"IHDR" + struct.pack(">II", width, height) + content[24:29]
        content = content[:12] + header + zlib.crc32(header).to_bytes(4) + content[33:]
    elif path.suffix == ".jpg":
        content = content.replace(struct.pack(">BHH", 8, 64, 96), struct.pack(">BHH", 8, height, width), 1)
    else:
        for tag, old, new in ((256, 96, width), (257, 64, height), (278, 64, height)):
            content = content.replace(struct.pack("<HHII", tag, 4, 1, old), struct.pack("<HHII", tag, 4, 1, new))
    path.write_bytes(content)
    return path


@pytest.mark.parametrize(("name", "options"), [("a.png", {}), ("a.tif", {}), ("a.jpg", {"progressive": True})])
def test_a_picture_over_the_budget_is_refused_undecoded_and_keeps_its_facts(tmp_path, name, options):
    path = claiming(photo(tmp_path / name, at=TOKYO, options=options), 28_000, 20_000)
    with pytest.raises(UnreadableFileError, match="560 megapixels, and the limit"):
        decode(path, 224)
    assert (facts_of(path).width, facts_of(path).lat) == (28_000, pytest.approx(TOKYO[0]))


def test_a_huge_ordinary_jpeg_is_decoded_small(tmp_path):
    assert decode(claiming(photo(tmp_path / "a.jpg"), 28_000, 20_000), 200).size == (280, 200)


@pytest.mark.filterwarnings("ignore:Image size")
@pytest.mark.parametrize("side", [40_000, 65_000])
def test_the_limit_on_pixels(tmp_path, side):
    with pytest.raises(UnreadableFileError, match="more than 1,000 megapixels"):
        read_claims(claiming(photo(tmp_path / "a.jpg"), side, side))


def test_the_limit_on_bytes(tmp_path):
    with (path := photo(tmp_path / "a.jpg")).open("r+b") as file:
        file.truncate(MAX_PHOTO_BYTES + 1)
    with pytest.raises(UnreadableFileError, match="limit for a picture is 2,000 MB"):
        read_claims(path)


def test_a_jpeg_that_lacks_its_last_bytes_is_used_and_half_of_one_is_not(tmp_path):
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 255, (400, 400, 3), np.uint8))
    content = (path := photo(tmp_path / "a.jpg", picture=noise)).read_bytes()
    path.write_bytes(content[:-200])
    assert decode(path, 100).size == (100, 100)
    path.write_bytes(content[: len(content) // 2])
    with pytest.raises(UnreadableFileError, match="cut short"):
        decode(path, 100)


@pytest.mark.parametrize("read", [read_claims, lambda path: decode(path, 32)])
@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.jpg", b"", "empty"),
        ("a.jpg", b"<html>404</html>", "not a picture or video"),
        ("a.jpg", b"\xff\xd8\xff\xe1", "damaged"),
        ("a.mp4", b"\0\0\0\x14ftypisom" + bytes(100), "damaged"),
        ("a.cr3", b"\0\0\0\x18ftypcrx " + bytes(100), "damaged"),
        ("a.mp4", b"ffconcat version 1.0\nfile real.mp4\n", "not a picture or video"),
        (
            "a.mp4",
            b"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nreal.mp4\n#EXT-X-ENDLIST\n",
            "not a picture or video",
        ),
        ("missing.jpg", None, "cannot be opened"),
    ],
    ids=range(8),
)
def test_what_cannot_be_read_has_a_reason(tmp_path, read, name, content, reason):
    video(tmp_path / "real.mp4")
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(UnreadableFileError, match=reason):
        read(tmp_path / name)
