"""A small picture's colours as sRGB, which is what the model was trained on and thumbnails are shown in."""

import io
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms

Floats = NDArray[np.float32]

# Primaries and transfer curves are numbered as in ITU-T H.273, which HEIF, AVIF and video share.
PQ, HLG = 16, 18
ADOBE_RGB = -1  # It has no number there.
_TO_SRGB = {
    ADOBE_RGB: ((1.3984, -0.3984, 0.0), (0.0, 1.0, 0.0), (0.0, -0.0429, 1.0429)),
    9: ((1.6605, -0.5876, -0.0728), (-0.1246, 1.1329, -0.0083), (-0.0182, -0.1006, 1.1187)),  # BT.2020
    12: ((1.2249, -0.2249, 0.0), (-0.0421, 1.0421, 0.0), (-0.0196, -0.0786, 1.0983)),  # Display P3
}
_PAPER_WHITE_NITS = 203  # ITU-R BT.2408.
_HLG_PEAK_NITS = 1000
_KNEE = 0.6  # HDR light above this share of white is compressed: lower keeps more highlights and dims faces.


def by_profile(picture: Image.Image, profile: bytes | None) -> Image.Image:
    """RGB in sRGB from an L, RGB or CMYK picture. A profile that is damaged, or for another mode, is ignored."""
    transform = _transform(profile, picture.mode) if isinstance(profile, bytes) else None
    return transform.apply(picture) if transform else picture.convert("RGB")


@lru_cache(maxsize=16)  # A library has few profiles, and building one costs more than applying it.
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if (source.profile.profile_description or "").startswith("sRGB"):
            return None
        return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
    except (OSError, ValueError, ImageCms.PyCMSError):
        return None


def by_code_points(picture: Image.Image, primaries: int, transfer: int) -> Image.Image:
    """sRGB from an RGB picture whose colours are named by number. HDR is tone-mapped."""
    if primaries not in _TO_SRGB and transfer not in (PQ, HLG):
        return picture
    light = _light(np.linspace(0, 1, 256, dtype=np.float32), transfer)[np.asarray(picture)]
    if primaries in _TO_SRGB:
        light = np.maximum(light @ np.array(_TO_SRGB[primaries], np.float32).T, 0)
    if transfer in (PQ, HLG):
        light = np.where(light > _KNEE, _KNEE + (1 - _KNEE) * np.tanh((light - _KNEE) / (1 - _KNEE)), light)
    signal = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return Image.fromarray(np.rint(np.clip(signal, 0, 1) * 255).astype(np.uint8))


def _light(signal: Floats, transfer: int) -> Floats:
    """Linear light, with paper white at 1, by the curves of ITU-R BT.2100 or else sRGB's."""
    light: NDArray[np.floating]
    if transfer == PQ:
        root = signal ** (1 / 78.84375)
        nits = 10_000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125)
        light = nits / _PAPER_WHITE_NITS
    elif transfer == HLG:
        scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
        light = scene**1.2 * _HLG_PEAK_NITS / _PAPER_WHITE_NITS
    elif transfer == ADOBE_RGB:
        light = signal**2.2
    else:
        light = np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)
    return light.astype(np.float32)


def to_eight_bits(picture: Image.Image, *, sixteen_bits: bool) -> Image.Image:
    """Mode L from mode F. Thermal and scientific pictures use a sliver of their range, and are stretched."""
    values = np.nan_to_num(np.asarray(picture), posinf=0, neginf=0).astype(np.float64)
    low, high = np.percentile(values, (0.5, 99.5))
    if high == low or (sixteen_bits and high - low > 65_535 / 8):
        low, high = 0, 65_535
    return Image.fromarray(np.rint(np.clip((values - low) / (high - low), 0, 1) * 255).astype(np.uint8))
