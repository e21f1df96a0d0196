"""The frames that stand for a shot: key frames for the model, and a small animation for people."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from hereabouts.media.scale import small_size

_KEY_FRAME_S = 2.0  # One for this much of a shot. Each costs as much as a photo, and is most of the time taken.
_MOST_KEY_FRAMES = 5
_ICON_FRAMES = 8
_ICON_SHORT_SIDE = 72
_ICON_FRAME_MS = 250
_ICON_QUALITY = 45


@dataclass(frozen=True, slots=True)
class Candidate:
    """A frame that is not blank, and could be a key frame."""

    time_s: float
    picture: Callable[[], Image.Image]
    sharpness: float
    mixed: bool
    """It lies in a transition."""


def key_frames(candidates: Sequence[Candidate], length_s: float) -> tuple[Image.Image, ...]:
    """Spread over the shot. The one from its middle comes first."""
    chosen = _spread(candidates, min(max(round(length_s / _KEY_FRAME_S), 1), _MOST_KEY_FRAMES))
    chosen.insert(0, chosen.pop(len(chosen) // 2))
    return tuple(each.picture() for each in chosen)


def motion_icon(candidates: Sequence[Candidate]) -> bytes:
    """An animated WebP of the whole shot, two seconds long at most."""
    pictures = [each.picture() for each in _spread(candidates, _ICON_FRAMES)]
    size, icon = small_size(pictures[0].size, _ICON_SHORT_SIDE), io.BytesIO()
    first, *rest = (picture.resize(size, Image.Resampling.BOX) for picture in pictures)
    # With every frame coded on its own, the encoder does not try each twice.
    options = {"duration": _ICON_FRAME_MS, "quality": _ICON_QUALITY, "method": 0, "kmin": 0, "kmax": 1}
    first.save(icon, "WEBP", save_all=True, append_images=rest, **options)
    return icon.getvalue()


def _spread(candidates: Sequence[Candidate], count: int) -> list[Candidate]:
    """From each of `count` equal stretches, a frame that is near its middle and not blurred."""
    clean = [each for each in candidates if not each.mixed] or candidates
    times_s, sharpness = np.array([(each.time_s, each.sharpness) for each in clean]).T
    position = (times_s - times_s[0]) / (times_s[-1] - times_s[0] + 1e-6) * count
    merit = np.log(sharpness + 0.1) - np.abs(position % 1 - 0.5)
    stretches = (np.flatnonzero(position.astype(int) == each) for each in range(count))
    return [clean[members[merit[members].argmax()]] for members in stretches if len(members)]
