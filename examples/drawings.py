"""The flat drawings that the campus is built of: walls, trees and street furniture, with a transparent ground."""

from functools import cache

from PIL import Image, ImageColor, ImageDraw, ImageFont

PIXELS_PER_M = 20
_SNOW = "#f6f9fc"


class Sheet:
    """A drawing in metres, measured from its bottom left corner."""

    def __init__(self, width_m: float, height_m: float) -> None:
        self.image = Image.new("RGBA", (round(width_m * PIXELS_PER_M), round(height_m * PIXELS_PER_M)))
        self._draw = ImageDraw.Draw(self.image)

    def box(self, left: float, bottom: float, right: float, top: float, colour: str) -> None:
        """A rectangle."""
        self._draw.rectangle((*self._pixel(left, top), *self._pixel(right, bottom)), colour)

    def disc(self, x: float, y: float, radius: float, colour: str) -> None:
        """A filled circle."""
        self._draw.circle(self._pixel(x, y), radius * PIXELS_PER_M, colour)

    def shape(self, corners: list[tuple[float, float]], colour: str) -> None:
        """A filled polygon."""
        self._draw.polygon([self._pixel(*corner) for corner in corners], colour)

    def stroke(self, points: list[tuple[float, float]], width: float, colour: str) -> None:
        """A line through points."""
        self._draw.line([self._pixel(*point) for point in points], colour, max(round(width * PIXELS_PER_M), 1))

    def text(self, x: float, y: float, words: str, height: float, colour: str) -> None:
        """Words centred on a point."""
        font = ImageFont.load_default(height * PIXELS_PER_M)
        self._draw.text(self._pixel(x, y), words, colour, font, anchor="mm", stroke_width=height / 3)

    def _pixel(self, x: float, y: float) -> tuple[float, float]:
        return x * PIXELS_PER_M, self.image.height - y * PIXELS_PER_M


@cache
def wall(width_m: float, height_m: float, colour: str, light: float, name: str, door: bool, snow: bool) -> Image.Image:
    """Rows of windows under a parapet with the building's name. `light` is 1 in full sun."""
    sheet, middle = Sheet(width_m, height_m), width_m / 2
    sheet.box(
        0, 0, width_m, height_m, "#{:02x}{:02x}{:02x}".format(*(int(c * light) for c in ImageColor.getrgb(colour)))
    )
    bays = round(width_m / 4)
    for floor in (3.5 * level for level in range(round((height_m - 3) / 3.5))):
        for x in ((bay + 0.5) * width_m / bays for bay in range(bays)):
            sheet.box(x - 1.2, floor + 0.9, x + 1.2, floor + 3, "#f0f0ea")
            for left in (x - 1.1, x + 0.05):
                sheet.box(left, floor + 1, left + 1.05, floor + 2.9, "#f5d98b" if snow else "#35506b")
    if door:
        sheet.box(middle - 1.6, 0, middle + 1.6, 3, "#2a2622")
        sheet.box(middle - 2.4, 3, middle + 2.4, 3.4, _SNOW if snow else "#555555")
    sheet.box(0, height_m - 3, width_m, height_m, "#2f3640")
    sheet.text(middle, height_m - 1.7, name, min(2.3, 1.7 * width_m / len(name)), "white")
    if snow:
        sheet.box(0, height_m - 0.5, width_m, height_m, _SNOW)
    return sheet.image


@cache
def cutout(look: str, snow: bool) -> Image.Image:
    """Something that looks much the same from every side."""
    draw = {"tree": _tree, "fountain": _fountain, "sculpture": _sculpture, "bus stop": _bus_stop, "tent": _tent}[look]
    return draw(snow).image


def _tree(snow: bool) -> Sheet:
    sheet = Sheet(8, 12)
    sheet.box(3.7, 0, 4.3, 3, "#5b4330")
    for bottom, half in ((1.8, 3.9), (4.2, 3.1), (6.8, 2.2)):
        sheet.shape([(4 - half, bottom), (4 + half, bottom), (4, bottom + 5)], "#2f6b3c")
        if snow:
            sheet.shape([(4 - 0.85 * half, bottom + 0.75), (4 + 0.85 * half, bottom + 0.75), (4, bottom + 5)], _SNOW)
    return sheet


def _fountain(snow: bool) -> Sheet:
    sheet = Sheet(7, 4.5)
    for reach in () if snow else (-2.8, -2, -1.2, 1.2, 2, 2.8):
        arc = [(3.5 + reach * t / 10, 2.2 + 0.95 * t - 0.11 * t * t) for t in range(11)]
        sheet.stroke(arc, 0.14, "#a8dcff")
    sheet.box(3.2, 0.7, 3.8, 2, "#9a968c")
    sheet.shape([(2.1, 2.3), (4.9, 2.3), (4.1, 1.8), (2.9, 1.8)], "#b3afa4")
    sheet.box(0, 0, 7, 0.7, "#b3afa4")
    sheet.box(0.15, 0.7, 6.85, 0.85, _SNOW if snow else "#58a8e0")
    return sheet


def _sculpture(snow: bool) -> Sheet:
    sheet = Sheet(3, 5)
    sheet.box(0.5, 0, 2.5, 1, _SNOW if snow else "#88847c")
    sheet.shape([(0.7, 1), (2.3, 1), (1.5, 3)], "#c23b2e")
    sheet.disc(1.5, 3.8, 1.1, "#c23b2e")
    sheet.disc(1.5, 3.8, 0.6, "#00000000")
    return sheet


def _bus_stop(snow: bool) -> Sheet:
    sheet = Sheet(7, 3.8)
    sheet.box(0.2, 0.2, 5, 2.4, "#b9d7e4")
    for x in (0.2, 2.6, 5, 6.2):
        sheet.box(x - 0.06, 0, x + 0.06, 3 if x > 6 else 2.4, "#3a3f45")
    sheet.box(0.8, 0.5, 4.4, 0.65, "#7a5230")
    sheet.box(0, 2.4, 5.2, 3.1, "#24527a")
    sheet.text(2.6, 2.75, "Campus", 0.6, "white")
    sheet.disc(6.2, 3.1, 0.65, "#f2cf1d")
    sheet.text(6.2, 3.1, "BUS", 0.55, "#1c6b34")
    if snow:
        sheet.box(0, 3.1, 5.2, 3.3, _SNOW)
    return sheet


def _tent(snow: bool) -> Sheet:
    sheet = Sheet(8, 7)
    for stripe in range(8):
        left, colour = 0.75 * stripe, "#d8342c" if stripe % 2 else "#fbf6ea"
        sheet.box(left, 0, left + 0.75, 2.6, colour)
        sheet.shape([(left, 2.6), (left + 0.75, 2.6), (3, 5)], _SNOW if snow else colour)
    sheet.shape([(2, 0), (4, 0), (3, 2.4)], "#3a2420")
    for x, y, colour in ((6.3, 5.2, "#f2c21d"), (7.3, 5.5, "#2f7fd8"), (6.7, 6.3, "#e0459a")):
        sheet.stroke([(6.4, 0), (x, y)], 0.04, "#444444")
        sheet.disc(x, y, 0.55, colour)
    return sheet
