"""The one way in for pictures: from a file's bytes to level ink, cropped to what is written."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from engine.values import Box
from engine.vision.decode import Pixels, decode
from engine.vision.ink import INKED, Ink, blots, bounds, crop, glyph_size, ink_of, stretch

LARGEST_GLYPH = 50  # the stems of much larger type would be taken for background
TILTS = np.radians(np.arange(-10, 10.1, 0.5))
TILT_GAIN = 1.35  # how much better the strokes must line up before a picture is turned


@dataclass(frozen=True)
class Sheet:
    """A picture's `ink`, cut from `origin` after turning it by `tilt` (radians) about its centre."""

    pixels: Pixels
    ink: Ink
    origin: tuple[int, int]
    tilt: float
    turned_shape: tuple[int, ...]

    @cached_property
    def blots(self) -> NDArray[np.int64]:
        return blots(self.ink)

    @cached_property
    def glyph_size(self) -> float:
        return glyph_size(self.blots)

    @property
    def whole(self) -> Box:
        return 0, 0, self.ink.shape[1], self.ink.shape[0]

    def cut(self, box: Box) -> Ink:
        """The ink in a box, at full contrast, with any shading behind it taken out."""
        ink = crop(self.ink, box)
        return stretch(ink, int(np.percentile(ink, 30)))

    def in_file(self, box: Box) -> Box:
        """Where a box of the ink lies in the upright picture."""
        image, (width, height) = self.pixels.image, self.pixels.size
        x, y = np.meshgrid(np.add(box[::2], self.origin[0]), np.add(box[1::2], self.origin[1]))
        points = (x - self.turned_shape[1] / 2) + 1j * (y - self.turned_shape[0] / 2)
        points = points * np.exp(1j * self.tilt) + complex(*image.size) / 2
        xs = np.clip(points.real * width / image.width, 0, width)
        ys = np.clip(points.imag * height / image.height, 0, height)
        return round(xs.min()), round(ys.min()), round(xs.max()), round(ys.max())


def take_in(data: bytes) -> Sheet | None:
    """None for a blank picture. Raises `UnreadablePictureError` or `TooLargeError`."""
    return sheet_of(decode(data))


def sheet_of(pixels: Pixels) -> Sheet | None:
    ink = ink_of(pixels.image)
    if tilt := _tilt(ink):
        turned = Image.fromarray(ink).rotate(math.degrees(tilt), Image.Resampling.BICUBIC, expand=True)
        ink = np.asarray(turned)
    if not (box := bounds(ink)):
        return None
    box = without_stray_rule(ink, box)
    sheet = Sheet(pixels, crop(ink, box), box[:2], tilt, ink.shape)
    # Where stems have been lost, what is left of the few glyphs measures less than they did.
    few_and_tall = len(sheet.blots) <= 60 and len(sheet.ink) > 3 * LARGEST_GLYPH
    largest = LARGEST_GLYPH / 2 if few_and_tall else LARGEST_GLYPH
    if sheet.glyph_size > largest and min(pixels.image.size) > 2 * LARGEST_GLYPH:
        return sheet_of(Pixels(pixels.image.reduce(2), pixels.size))
    return sheet


def without_stray_rule(ink: Ink, box: Box) -> Box:
    """LaTeX2HTML leaves a rule under many formulas. An underline is closer, and a fraction has more below."""
    inked = crop(ink, box) >= INKED
    blank = np.flatnonzero(~inked.any(axis=1))
    if not blank.size:
        return box
    rule = inked[blank[-1] + 1 :]
    above = bounds(crop(ink, (*box[:3], box[1] + int(blank[-1]))))
    if not above or rule.mean(axis=1).max() < 0.9:
        return box
    formula = box[0] + above[0], box[1], box[0] + above[2], box[1] + above[3]
    if len(rule) > min(above[3], rule.shape[1]) / 2.5:
        return box
    letter = glyph_size(blots(crop(ink, formula)))
    underline = blank[-1] + 1 - above[3] < 0.35 * letter and rule.shape[1] < 5 * letter
    return box if underline else formula


def _tilt(ink: Ink) -> float:
    """The slope at which the upper edges of strokes (bars, serifs, equals signs) line up best."""
    if min(ink.shape) < 32:
        return 0.0
    inked = ink >= 128
    edges = np.flatnonzero(inked[1:] > inked[:-1])
    y, x = np.divmod(edges[:: 1 + len(edges) // 2500], ink.shape[1])
    if len(x) < 60 or np.ptp(x) < 100:
        return 0.0
    rows = (y - np.outer(np.tan(TILTS), x)).round().astype(np.int64)
    rows -= rows.min()
    span = int(rows.max()) + 2
    counts = np.bincount((rows + span * np.arange(len(TILTS))[:, None]).ravel(), minlength=span * len(TILTS))
    pairs = counts.reshape(len(TILTS), span)
    sharpness = np.square(pairs[:, 1:] + pairs[:, :-1]).sum(axis=1)
    best = int(sharpness.argmax())
    return float(TILTS[best]) if sharpness[best] > TILT_GAIN * sharpness[len(TILTS) // 2] else 0.0
