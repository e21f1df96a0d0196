"""The inputs on which the encoders are compared with the reference. `python -m bench.reference` stores its outputs."""

from importlib.resources import files
from pathlib import Path

from PIL import Image

REFERENCE = Path(__file__).with_name("reference.npz")

# Public-domain and CC0 pictures that scikit-image ships, in colour and grey, each with a text that describes it.
PICTURES = {
    "astronaut.png": "An astronaut in an orange suit",
    "chelsea.png": "a close-up of a tabby cat",
    "coffee.png": "Eine Tasse Kaffee auf einem Holztisch",
    "rocket.jpg": "発射台のロケット",
    "hubble_deep_field.jpg": "галактики в глубоком космосе",
    "camera.png": "un homme avec une caméra sur un trépied",
    "brick.png": "brick wall",
}

TEXTS = [
    *PICTURES.values(),
    "",
    "  two  spaces,\ta tab and 🐕 No. 42!",
    "CAFÉ İstanbul ΟΔΟΣ",
    "a red boat drifts past the old mill while " * 12,
]


def pictures():
    """The shipped pictures, then what accidents give: a dark frame and blank ones."""
    shipped = [Image.open(files("skimage") / "data" / name).copy() for name in PICTURES]
    blank = [Image.new("RGB", (400, 300), colour) for colour in ("black", "white", (200, 30, 30))]
    return [*shipped, shipped[2].point(lambda level: level // 6), *blank]
