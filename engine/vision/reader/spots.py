"""Finds the glyphs' spots in a heat map, to which each glyph adds one Gaussian of a known weight."""

import math

import numpy as np
from scipy import ndimage

from engine.vision.reader.geometry import HEAT_CELL, PEAK_WIDTH, Floats

MOST_GLYPHS = 400  # the linker's work grows with their square
_FAINTEST_PEAK = 0.2
_FAINTEST_HEAT = 0.04
_ONE_GLYPH = 2 * math.pi * (PEAK_WIDTH / HEAT_CELL) ** 2
# A spot is more likely two than one from this weight, and this product of weight and width.
_HEAVY, _TWO_GLYPHS = 1.08, 1.7
_MOST_SPLITS = 8


def find_spots(heat: Floats) -> tuple[Floats, Floats]:
    """Each spot's (x, y) in the page's pixels, and its weight, which is near 1 for a clear glyph.

    Glyphs as close as the primes of f'' share one peak, so a spot that is heavy and wide is split.
    """
    is_peak = (heat > _FAINTEST_PEAK) & (heat == ndimage.maximum_filter(heat, 3))
    spots = _centres(is_peak)[np.argsort(-heat[is_peak])[:MOST_GLYPHS]]
    if not 0 < len(spots) < MOST_GLYPHS:
        return spots, np.zeros(len(spots), np.float32) + _FAINTEST_PEAK
    cells, warmth = _centres(heat > _FAINTEST_HEAT), heat[heat > _FAINTEST_HEAT] / _ONE_GLYPH
    spots, shares = _settle(spots, cells, warmth, 1)
    for _ in range(_MOST_SPLITS):
        weights = shares.sum(axis=1)
        widths = (shares * (spots[:, :1] - cells[:, 0]) ** 2).sum(axis=1) / weights / PEAK_WIDTH**2
        bulks = weights * widths * (weights > _HEAVY)
        if bulks[heaviest := bulks.argmax()] < _TWO_GLYPHS:
            break
        halves = spots[heaviest] + np.array(((-2, 0), (2, 0)))
        spots, shares = _settle(np.vstack([np.delete(spots, heaviest, axis=0), halves]), cells, warmth, 2)
    return spots.astype(np.float32), shares.sum(axis=1)


def _centres(cells: np.ndarray) -> Floats:
    return ((np.argwhere(cells)[:, ::-1] + 0.5) * HEAT_CELL).astype(np.float32)


def _settle(spots: Floats, cells: Floats, warmth: Floats, steps: int) -> tuple[Floats, Floats]:
    """Share each cell's warmth among the spots near it, and move each spot to the middle of its share."""
    for _ in range(steps):
        squares = sum((spots[:, axis, None] - cells[:, axis]) ** 2 for axis in (0, 1))
        pull = np.exp(np.maximum(squares / (-2 * PEAK_WIDTH**2), -30))
        shares = pull / (pull.sum(axis=0) + 1e-3) * warmth
        spots = shares @ cells / shares.sum(axis=1, keepdims=True)
    return spots, shares
