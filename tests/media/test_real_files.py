"""What only a camera can write, and the RAW headers that LibRaw would not open without a sensor's data."""

import pytest

from hereabouts.indexing.settle import companions
from hereabouts.media.pixels import decode
from hereabouts.media.raw import header_claims, raw_picture
from tests.media.files import claims_of, exif, facts_of, taken


def test_a_gopros_telemetry_track(data):
    facts = facts_of(data / "formats/video/max-heromode.mp4")
    assert taken(facts) == "2019-11-18T15:45:32-08:00"
    assert (facts.camera, facts.sources["position"]) == ("GoPro Max", "GoPro telemetry")


def test_an_iphones_live_photo(data):
    files = {path.name: claims_of(path) for path in (data / "formats/motion").iterdir()}
    assert files["IMG_7943.HEIC"].pair_id == files["IMG_7943_HEVC.MOV"].pair_id != ""
    assert companions(files) == {"IMG_7943_HEVC.MOV": "IMG_7943.HEIC"}


def test_raw_is_seen_by_its_preview(data):
    path = data / "formats/raw/canon_eos_6d.dng"
    assert (raw_picture(path, 224)[0].format, decode(path, 224).size) == ("JPEG", (336, 224))


@pytest.mark.parametrize("layout", ["orf", "cr3"])
def test_raw_headers_that_are_not_quite_tiff(tmp_path, layout):
    def directory(**tags):
        block = exif()
        block.update({int(name[1:]): value for name, value in tags.items()})
        return block.tobytes()[6:]

    if layout == "orf":
        content = b"MMOR" + exif("2024:03:02 06:30:00", (-33.5, 151.25), Model="Body").tobytes()[10:]
    else:
        content = b"\0\0\0\x18ftypcrx " + b"CMT1" + directory(t272="Body")
        content += b"CMT2" + directory(t36867="2024:03:02 06:30:00")
        content += b"CMT4" + directory(t1="S", t2=(33.0, 30.0, 0.0), t3="E", t4=(151.0, 15.0, 0.0))
    (tmp_path / "a").write_bytes(content)
    with (tmp_path / "a").open("rb") as file:
        claims = header_claims(file)
    assert (claims.model, str(claims.times[0].wall), claims.positions[0].lat) == ("Body", "2024-03-02 06:30:00", -33.5)
    assert (tmp_path / "a").read_bytes() == content
