"""Making a picture small and upright without a second copy at full size."""

from PIL import Image

MAX_ASPECT = 8  # A longer panorama gets a shorter short side, so that its small copy stays small.
_BAND_PIXELS = 4_000_000

_TRANSPOSES = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def small_size(size: tuple[int, int], short_side: int) -> tuple[int, int]:
    scale = min(1, short_side / min(size), MAX_ASPECT * short_side / max(size))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def upright(picture: Image.Image, orientation: int) -> Image.Image:
    """Applies an EXIF orientation."""
    return picture.transpose(_TRANSPOSES[orientation]) if orientation in _TRANSPOSES else picture


def shrink(picture: Image.Image, size: tuple[int, int]) -> Image.Image:
    """The picture at `size`, in mode L, RGB, CMYK or, for deep greys, F. What is transparent lies on white."""
    if picture.mode not in ("L", "RGB", "CMYK", "F") or picture.has_transparency_data:
        picture = _reduced_by_bands(picture, max(1, min(picture.width // size[0], picture.height // size[1]) // 2))
    return picture.resize(size, Image.Resampling.BICUBIC, reducing_gap=2)


def _reduced_by_bands(picture: Image.Image, factor: int) -> Image.Image:
    width, height = picture.size
    rows = max(1, _BAND_PIXELS // width // factor) * factor
    reduced = Image.new("F" if picture.mode.startswith("I") else "RGB", (-(-width // factor), -(-height // factor)))
    for top in range(0, height, rows):
        band = picture.crop((0, top, width, min(top + rows, height)))
        reduced.paste(_opaque(band, reduced.mode).reduce(factor), (0, top // factor))
    return reduced


def _opaque(band: Image.Image, mode: str) -> Image.Image:
    if mode == "F" or not band.has_transparency_data:
        return band.convert(mode)
    band = band.convert("RGBA")
    paper = Image.new("RGB", band.size, "white")
    paper.paste(band, mask=band)
    return paper
