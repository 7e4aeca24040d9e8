"""A typeset formula that knows where its glyphs are.

A typesetter prints each glyph in a colour of its own on a clear ground. Opacity is then the ink, and colour
says whose ink it is.
"""

from dataclasses import dataclass
from random import Random

import numpy as np
from PIL import Image
from scipy import ndimage

from engine.notation.layout import Node, Row
from engine.vision.ink import Ink
from engine.vision.reader.geometry import Floats

# A node, and which of its glyphs: a symbol's nth character, or 0 and 1 for an opening and a closing bracket.
Owner = tuple[Node, int]

LARGE_EM = 28  # pixels from which one more or less changes a glyph's weight, and not its shape
MOST_GLYPHS = 200
_SHADES = 16  # to a channel
# Few of all colours are used, so that the blend where two glyphs overlap is seldom a third glyph's.
_CODES = np.array(Random(0).sample(range(1, _SHADES**3), MOST_GLYPHS))
COLOURS = [(code // 256 * 17, code // 16 % 16 * 17, code % 16 * 17) for code in _CODES.tolist()]
_GLYPH_OF_CODE = np.zeros(_SHADES**3, np.int32)
_GLYPH_OF_CODE[_CODES] = np.arange(1, MOST_GLYPHS + 1)
_SOLID = 48  # the opacity from which rounding moves a pixel's colour by no more than:
_ROUNDING = 3


@dataclass(frozen=True)
class Picture:
    """`em` is the size of the main line's type, and `boxes` are the glyphs' x0, y0, x1, y1, all in pixels."""

    ink: Ink
    em: float
    boxes: Floats


@dataclass(frozen=True)
class Typeset:
    """`owners` says whose each of the picture's boxes is."""

    row: Row
    picture: Picture
    owners: tuple[Owner, ...]


class Paints:
    """Hands out one formula's colours, and finds them again in its picture."""

    def __init__(self) -> None:
        self._owners: list[Owner] = []

    def take(self, node: Node, part: int = 0) -> int:
        """The position in `COLOURS` for a glyph."""
        self._owners.append((node, part))
        return len(self._owners) - 1

    def find(self, row: Row, image: Image.Image, em: float) -> Typeset | None:
        """None where a glyph is missing from the picture, as when a font lacks it."""
        image = image.convert("RGBA")
        pixels = np.asarray(image.crop(image.getbbox()))
        ink = pixels[..., 3].copy()
        solid = ink >= _SOLID
        glyphs = np.zeros(ink.shape, np.int32)
        shades, rest = np.divmod(pixels[solid][:, :3].astype(np.int32) + _ROUNDING, 17)
        codes = np.ravel_multi_index(tuple(shades.T), [_SHADES] * 3)
        glyphs[solid] = _GLYPH_OF_CODE[codes] * (rest <= 2 * _ROUNDING).all(axis=1)
        found = ndimage.find_objects(glyphs, len(self._owners))
        if not self._owners or not all(found):
            return None
        boxes = np.array([(x.start, y.start, x.stop, y.stop) for y, x in found], np.float32)
        return Typeset(row, Picture(ink, em, boxes), tuple(self._owners))
