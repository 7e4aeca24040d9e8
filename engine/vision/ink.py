"""Ink: a picture as a 2-D array in which 0 is paper and 255 is full ink, whatever its theme and lighting."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from engine.values import Box

Ink = NDArray[np.uint8]

INKED = 72  # low enough that Computer Modern's hairlines hold together at 10 pixels
# Three passes cover a square of 27 pixels. Anything thicker is background: a side bar, a box, a shadow.
REACHES = (1, 3, 9)
FAINTEST = 24  # less contrast than this is an empty picture
PANEL_CONTRAST, NARROWEST_PANEL, MOST_PANELS = 120, 150, 40
NEIGHBOURS = np.ones((3, 3), bool)


def ink_of(image: Image.Image) -> Ink:
    grey = np.asarray(image.convert("L"))
    paper, dark_theme, even = _paper(grey)
    if dark_theme:
        grey, paper = ~grey, 255 - paper
    background = _spread(_spread(grey, np.maximum), np.minimum)
    if even and background.min() < paper - PANEL_CONTRAST:
        grey = _with_panels_turned(grey, background, paper)
        background = _spread(_spread(grey, np.maximum), np.minimum)
    if even:  # JPEG's and resampling's halos are lighter than the paper
        depth = np.maximum(np.minimum(background, paper), grey) - grey
    else:  # light multiplies, so ink in a shadow is still black. The limit spares a dark desk.
        depth = ((background - grey) * np.float32(255) / np.maximum(background, paper * 2 // 3 + 1)).astype(
            np.uint8
        )
    # Grain lifts the background by about as much as it scatters, so the median depth measures it.
    floor = 0 if even else min(2 * int(np.median(depth[::3, ::3])), 100)
    return stretch(depth, floor)


def stretch(ink: Ink, floor: int = 0) -> Ink:
    """Make the darkest stroke full ink, and anything up to `floor` paper."""
    darkest = int(ink.max())
    if darkest - floor < FAINTEST:
        return np.zeros_like(ink)
    if (floor, darkest) == (0, 255):
        return ink
    levels = np.interp(np.arange(256), (floor, darkest), (0, 255)).round().astype(np.uint8)
    return levels.take(ink)


def _paper(grey: Ink) -> tuple[int, bool, bool]:
    """The shade that the writing stands on, whether the writing is lighter, and whether the shade is even.

    Only tiles with strokes count, so that side bars and the desk around a page do not.
    """
    step = 1 + int(np.sqrt(grey.size) // 400)
    sample = grey[::step, ::step]
    high, wide = min(24, sample.shape[0]), min(24, sample.shape[1])
    rows, columns = sample.shape[0] // high, sample.shape[1] // wide
    grid = sample[: rows * high, : columns * wide].reshape(rows, high, columns, wide)
    squares = grid.swapaxes(1, 2).reshape(rows * columns, high, wide).astype(np.int16)
    rises = squares[..., 1:] - squares[..., :-1]
    # A stroke has both a rise and a fall along a row, where the edge of a sheet has only one.
    ups, downs = (rises > FAINTEST).sum(axis=2), (rises < -FAINTEST).sum(axis=2)
    detail = (np.minimum(ups, downs) + 0.01 * (ups + downs)).sum(axis=1) + 1e-6
    tiles = squares.reshape(rows * columns, -1)
    middles = np.sort(tiles)[:, tiles.shape[1] // 2]
    paper = int(weighted_median(middles, detail))
    lighter = float((tiles.mean(axis=1) - middles) @ detail) > 0
    # On a screen the paper is one exact shade; in a photograph it never is.
    even = (np.abs(sample.astype(np.int16) - paper) <= 1).mean() > 0.3
    return paper, lighter, bool(even)


def _with_panels_turned(grey: Ink, background: Ink, paper: int) -> Ink:
    """Puts a panel of the other theme, such as a white snip in a dark chat, on the page's own paper."""
    regions, _ = ndimage.label(grey < paper - PANEL_CONTRAST)
    places = ndimage.find_objects(regions)
    grey = grey.copy()
    solid = np.bincount(regions[background < paper - PANEL_CONTRAST])
    for number in (-solid).argsort()[: min(np.count_nonzero(solid), MOST_PANELS)]:
        place = places[number - 1]
        own = regions[place] == number
        shades = np.bincount(grey[place][own], minlength=256)
        shade = int(shades.argmax())
        # A side bar holds only links, and a photograph has no one shade.
        if own.shape[1] < max(NARROWEST_PANEL, len(own) / 2) or shades[shade] < 0.5 * own.size:
            continue
        filled = np.pad(own * np.uint8(255), sum(REACHES))
        filled = _spread(_spread(filled, np.maximum), np.minimum)
        inside = ndimage.minimum_filter(filled, 5)[(slice(sum(REACHES), -sum(REACHES)),) * 2] > 0
        turned = np.interp(np.arange(256), (shade, 255), (paper, 0)).astype(np.uint8).take(grey[place])
        grey[place] = np.where(inside, turned, np.where(own, paper, grey[place]))
    return grey


def _spread(grey: Ink, keep: np.ufunc) -> Ink:
    """A running maximum or minimum over a square, in a few shifts: far quicker than SciPy's filters."""
    spread = np.pad(grey, sum(REACHES), "edge")
    for reach in REACHES:
        spread = keep(keep(spread[: -2 * reach], spread[reach:-reach]), spread[2 * reach :])
        spread = keep(keep(spread[:, : -2 * reach], spread[:, reach:-reach]), spread[:, 2 * reach :])
    return spread


def weighted_median(values: NDArray[np.integer], weights: NDArray[np.floating]) -> float:
    order = values.argsort()
    running = weights[order].cumsum()
    return float(values[order[running.searchsorted(running[-1] / 2)]])


def bounds(ink: Ink) -> Box | None:
    """The box around all the ink, if there is any."""
    rows, columns = np.flatnonzero(ink.max(axis=1) >= INKED), np.flatnonzero(ink.max(axis=0) >= INKED)
    return (int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1) if rows.size else None


def crop(ink: Ink, box: Box) -> Ink:
    return ink[box[1] : box[3], box[0] : box[2]]


def blots(ink: Ink) -> NDArray[np.int64]:
    """The box of each connected piece of ink, one to a row."""
    labels, _ = ndimage.label(ink >= INKED, NEIGHBOURS)
    boxes = [(x.start, y.start, x.stop, y.stop) for y, x in ndimage.find_objects(labels)]
    return np.array(boxes, np.int64).reshape(-1, 4)


def glyph_size(boxes: NDArray[np.int64]) -> float:
    """The height of a typical letter among blots, about half an em."""
    heights, widths = boxes[:, 3] - boxes[:, 1], boxes[:, 2] - boxes[:, 0]
    # Dots and bars say little about the size of type, and one large drawing must not outvote the letters.
    weights = np.minimum(np.minimum(heights, 2 * widths), 24.0) ** 1.5
    return max(weighted_median(heights, weights), 5.0)


def resize(ink: Ink, scale: float) -> Ink:
    size = max(1, round(ink.shape[1] * scale)), max(1, round(ink.shape[0] * scale))
    return np.asarray(Image.fromarray(ink).resize(size, Image.Resampling.BILINEAR, reducing_gap=2))
