"""Videos that tests and benchmarks write: drawn scenes, camera moves over them, and edits between them."""

from fractions import Fraction

import av
import numpy as np
from PIL import Image, ImageDraw

SIZE = (192, 128)


def scene(seed, size=(768, 512)):
    """A picture of overlapping shapes at all scales, in a palette of its own."""
    random = np.random.default_rng(seed)
    tint = random.integers(40, 216, 3)
    picture = Image.new("RGB", size, tuple(tint))
    draw = ImageDraw.Draw(picture)
    count = size[0] * size[1] // 500
    for radius in np.sort(4 / np.sqrt(random.uniform(0.002, 1, count)))[::-1]:
        x, y = random.uniform(0, size)
        colour = np.clip(tint + random.normal(0, 45) + random.normal(0, 20, 3), 0, 255).astype(int)
        shape = draw.ellipse if random.random() < 0.5 else draw.rectangle
        shape((x - radius, y - radius, x + radius, y + radius), tuple(colour))
    return picture


def filmed(picture, count, *, right=0.0, down=0.0, zoom=1.0, size=SIZE):
    """Frames of a camera that moves by so many view widths, and zooms by a factor, over the picture's middle."""
    for share in np.linspace(-0.5, 0.5, count):
        width = 256 / zoom**share
        height = width * size[1] / size[0]
        x, y = picture.width / 2 + 256 * right * share, picture.height / 2 + 256 * down * share
        box = (x - width / 2, y - height / 2, x + width / 2, y + height / 2)
        yield np.asarray(picture.resize(size, Image.Resampling.BILINEAR, box))


def take(seed, count, **move):
    return list(filmed(scene(seed), count, **move))


def flat(level, count, size=SIZE):
    return [np.full((size[1], size[0], 3), level, np.uint8)] * count


def mixed(one, other, share):
    return np.rint(one * (1.0 - share) + other * share).astype(np.uint8)


def dissolve(before, after, count):
    """The two takes, overlapping for `count` frames."""
    shares = np.arange(1, count + 1) / (count + 1)
    return [*before[:-count], *map(mixed, before[-count:], after[:count], shares), *after[count:]]


def wipe(before, after, count):
    across = np.linspace(0, 1, before[0].shape[1])[:, None]
    masks = [across < (index + 1) / (count + 1) for index in range(count)]
    return [*before[:-count], *map(np.where, masks, after[:count], before[-count:]), *after[count:]]


def fade(before, after, count, level=0):
    """Out to a flat level for `count` frames, and in again for as many."""
    blank = [np.full_like(before[0], level)] * (count + 1)
    return dissolve(before, blank, count) + dissolve(blank, after, count)


def write_video(path, frames, *, rate=25, codec="libx264", times_s=None, pixels="yuv420p", options=None, tags=None,
                rotation=0, container=None, **context):  # fmt: skip
    """Encodes RGB arrays. `times_s` gives a variable frame rate, and `context` sets fields of the codec's context."""
    quick = {
        "libx264": {"preset": "veryfast"},
        "libx265": {"preset": "ultrafast", "x265-params": "log-level=none:pools=1"},
        "libvpx-vp9": {"deadline": "realtime", "cpu-used": "8"},
        "libsvtav1": {"preset": "12", "svtav1-params": "lp=1"},
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w", options=container or {}) as output:
        output.metadata.update(tags or {})
        stream = output.add_stream(codec, rate=rate, options=quick.get(codec, {}) | (options or {}))
        stream.pix_fmt, stream.codec_context.thread_count = pixels, 1
        if times_s is not None:
            stream.codec_context.time_base = Fraction(1, 1000)
        if rotation:
            stream.set_display_rotation(rotation)
        for name, value in context.items():
            setattr(stream.codec_context, name, value)
        for index, picture in enumerate(frames):
            if not index:
                stream.height, stream.width = picture.shape[:2]
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), "rgb24")
            if times_s is not None:
                frame.pts, frame.time_base = round(times_s[index] * 1000), Fraction(1, 1000)
            output.mux(stream.encode(frame))
        output.mux(stream.encode())
    return path
