from contextlib import closing

import pytest
from PIL import Image

from hereabouts.core.errors import UnreadableFileError
from hereabouts.indexing.add import add
from hereabouts.media.pixels import decode
from hereabouts.media.sniff import reader_for
from hereabouts.store.catalog import Catalog
from tests.media import raws
from tests.media.files import TOKYO, bag, dng, facts_of, is_upright, quartered, taken, xmp

CAMERAS = {
    "cr2": "Canon EOS 6D",
    "cr3": "Canon EOS R6",
    "nef": "NIKON D750",
    "arw": "SONY ILCE-7M3",
    "raf": "FUJIFILM X-A5",
}
STORED = {1: None, 3: Image.Transpose.ROTATE_180, 6: Image.Transpose.ROTATE_90, 8: Image.Transpose.ROTATE_270}


def write_raw(folder, extension, orientation=1, at=TOKYO):
    picture = quartered((480, 320) if orientation < 5 else (320, 480))
    picture = picture.transpose(STORED[orientation]) if orientation > 1 else picture
    packet = xmp(bag("dc:subject", "heron"))
    path = folder / f"a.{extension}"
    path.write_bytes(
        getattr(raws, extension)(picture, packet, taken="2024:03:02 06:30:00", at=at, Orientation=orientation)
    )
    return path


@pytest.mark.parametrize("orientation", STORED)
@pytest.mark.parametrize("extension", CAMERAS)
def test_each_makers_raw_gives_its_facts_and_an_upright_preview(tmp_path, extension, orientation):
    path = write_raw(tmp_path, extension, orientation)
    facts = facts_of(path)
    assert reader_for(path) == "raw"
    assert (taken(facts), facts.camera, facts.keywords) == ("2024-03-02T06:30:00+09:00", CAMERAS[extension], ("heron",))
    assert (facts.lat, facts.lon) == pytest.approx(TOKYO)
    assert (facts.width > facts.height) == (orientation < 5)
    assert is_upright(decode(path, 224))


@pytest.mark.parametrize("extension", CAMERAS)
def test_a_raw_without_gps_or_with_its_sensor_data_cut_short(tmp_path, extension):
    path = write_raw(tmp_path, extension, at=None)
    path.write_bytes(path.read_bytes()[:-100_000])
    facts = facts_of(path)
    assert (taken(facts), facts.lat) == ("2024-03-02T06:30:00", None)
    assert is_upright(decode(path, 224))
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(UnreadableFileError):
        decode(path, 224)


def test_libraw_prints_nothing_during_add(tmp_path, capfd):
    path = dng(tmp_path / "a.dng")
    path.write_bytes(path.read_bytes()[:-9000])
    with closing(Catalog(tmp_path / "library")) as catalog:
        assert [each.path for each in add(catalog, [path]).skipped] == [path]
    assert capfd.readouterr().err == ""
