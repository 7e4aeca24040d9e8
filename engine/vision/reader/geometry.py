"""How ink and the places of glyphs are put to the networks, alike in training and in use."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from engine.vision.ink import NEIGHBOURS, Ink, blots, glyph_size

Floats = NDArray[np.float32]

EM = 20  # pixels: a second-level script's glyphs are then just a cell apart
CELL = 4  # pixels to a cell of the spotter's features
HEAT_CELL = 2  # pixels to a cell of its heat map
PEAK_WIDTH = 1.6  # pixels: the standard deviation of a glyph's peak there
MARGIN = 4
SIDE_STEP = 8  # the spotter halves the picture three times
_BLOT_EMS = 0.68  # the height of a typical blot in maths
_JOINED = 56  # ink from which pixels hold together, low enough for an enlarged hairline
_REACH = np.arange(-8, 9)
_NEAREST_FIRST = np.argsort(np.hypot(_REACH[:, None], _REACH), axis=None, kind="stable")
_REACH_Y, _REACH_X = (_REACH[index] for index in np.divmod(_NEAREST_FIRST, _REACH.size))


def guess_em(ink: Ink) -> float:
    """A first guess at the pixels to an em. With few glyphs it is poor: x and X look alike in size."""
    return glyph_size(blots(ink)) / _BLOT_EMS


def rescale(ink: Ink, scale: float) -> Ink:
    size = max(1, round(ink.shape[1] * scale)), max(1, round(ink.shape[0] * scale))
    return np.asarray(Image.fromarray(ink).resize(size, Image.Resampling.BICUBIC))


def page_side(length: int) -> int:
    """The side of the least page that holds so many pixels of ink and their margins."""
    return -(-(length + 2 * MARGIN) // SIDE_STEP) * SIDE_STEP


def pieces_of(page: Ink) -> NDArray[np.int32]:
    """Each pixel's connected piece of ink, numbered from 1."""
    return ndimage.label(page >= _JOINED, NEIGHBOURS)[0].astype(np.int32, copy=False)


def boxes_of(pieces: NDArray[np.int32]) -> NDArray[np.int64]:
    """Each piece's box, by its number."""
    found = ((x.start, y.start, x.stop, y.stop) for y, x in ndimage.find_objects(pieces))
    return np.array([(0, 0, 0, 0), *found], np.int64)


def nearest_pieces(pieces: NDArray[np.int32], spots: Floats) -> NDArray[np.int32]:
    """The piece nearest to each (x, y), or 0 where none is in reach."""
    x, y = spots.astype(np.int64).T
    around = pieces[
        (y[:, None] + _REACH_Y).clip(0, pieces.shape[0] - 1),
        (x[:, None] + _REACH_X).clip(0, pieces.shape[1] - 1),
    ]
    nearest: NDArray[np.int32] = around[np.arange(len(spots)), (around > 0).argmax(axis=1)]
    return nearest


def places_of(pieces: NDArray[np.int32], spots: Floats) -> Floats:
    """For each spot: x, y and the box of its piece of ink, in ems, then where it lies within its cell.

    The box tells how far a bar, a root or a bracket runs, which may be further than the spotter sees.
    """
    nearest = nearest_pieces(pieces, spots)
    extents = np.where(nearest[:, None] > 0, boxes_of(pieces)[nearest], np.tile(spots, 2))
    return np.hstack([spots / EM, extents / EM, spots % CELL / CELL - 0.5]).astype(np.float32)


def cells_around(spots: Floats, page_shape: tuple[int, ...]) -> NDArray[np.int32]:
    """The nine cells of features around each spot, counted row by row through the page."""
    rows, columns = page_shape[0] // CELL, page_shape[1] // CELL
    x, y = (spots // CELL).astype(np.int32).T
    steps = np.arange(-1, 2, dtype=np.int32)
    down, across = (y[:, None] + steps).clip(0, rows - 1), (x[:, None] + steps).clip(0, columns - 1)
    cells: NDArray[np.int32] = (down[:, :, None] * columns + across[:, None, :]).reshape(-1, 9)
    return cells
