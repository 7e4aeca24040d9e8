"""The rules of tables. The page's network finds no formula between them, but a formula sheet is ruled."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from engine.values import Box
from engine.vision.ink import INKED, Ink, crop
from engine.vision.intake import Sheet

SMALLEST_GRID = 12, 5  # wide and high, in glyph sizes
MOST_GRIDS = 10
RULED = 0.9  # of a row or column


def rules_of(sheet: Sheet) -> list[Box]:
    """Those of each grid with at least two rows. A mere frame has none."""
    rules: list[Box] = []
    large = (sheet.blots[:, 2:] - sheet.blots[:, :2] > np.multiply(SMALLEST_GRID, sheet.glyph_size)).all(
        axis=1
    )
    for left, top, right, bottom in sheet.blots[large][:MOST_GRIDS].tolist():
        inked = crop(sheet.ink, (left, top, right, bottom)) >= INKED
        level, upright = _ruled(inked.mean(axis=1)), _ruled(inked.mean(axis=0))
        if len(level) > 2 and len(upright) > 1:
            rules += [(left, top + run.start, right, top + run.stop) for run in level]
            rules += [(left + run.start, top, left + run.stop, bottom) for run in upright]
    return rules


def _ruled(shares: NDArray[np.floating]) -> list[slice]:
    """With a pixel on either side, for a rule's soft edge."""
    return [run for (run,) in ndimage.find_objects(ndimage.label(ndimage.binary_dilation(shares > RULED))[0])]


def without_rules(ink: Ink, rules: list[Box]) -> Ink:
    ink = ink.copy() if rules else ink
    for rule in rules:
        crop(ink, rule)[:] = 0
    return ink
