"""Finds the formulas on a page.

A network marks each 4-pixel cell as part of a displayed formula, of maths in running text, or of neither.
Its marks are rough; the boxes are exact because they are drawn around the blots of ink under the marks.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from engine.values import Box
from engine.vision.grids import rules_of, without_rules
from engine.vision.ink import INKED, Ink, resize
from engine.vision.intake import Sheet, without_stray_rule
from engine.vision.network import MARGIN, run_network

GLYPH_SIZE = 7
STRIDE = 4
MOST_PIXELS = 4_000_000
DISPLAYED, INLINE = 1, 2  # the network's channels; 0 is everything else
LONGEST_COMPLETION = 5  # in glyph sizes
WIDEST_SPACE = 12  # between the parts of a display, in glyph sizes: two `\qquad` around a word
LEAST_CHANCE = 0.6  # averaged over a formula's blots


@dataclass(frozen=True)
class PageLayout:
    """Boxes in the sheet's ink. `displayed` are in reading order.

    `inline` is the longest stretch of maths in a picture of one line, with a word or so on either side:
    the reader tells where the maths ends more exactly than the marks do.
    """

    displayed: list[Box]
    inline: Box | None


def page_scale(sheet: Sheet) -> float:
    return min(GLYPH_SIZE / sheet.glyph_size, math.sqrt(MOST_PIXELS / sheet.ink.size))


def find_formulas(sheet: Sheet) -> PageLayout:
    scale = page_scale(sheet)
    rules = rules_of(sheet)
    marks = run_network("layout", resize(without_rules(sheet.ink, rules), scale))
    cells = (sheet.blots * scale + MARGIN) / STRIDE
    displayed = _boxes(sheet, cells, marks[..., DISPLAYED])
    columns = _in_columns(displayed, sheet)
    joined = (
        box for column in columns for box in _from_top(_joined(column, WIDEST_SPACE * sheet.glyph_size))
    )
    completed = (_completed(box, sheet) for box in joined)
    in_cells = (part for box in completed if box for part in _between_rules(box, rules, sheet))
    displayed = [without_stray_rule(sheet.ink, box) for box in in_cells]
    # Only a lone line is searched for maths among its words. On a page, that is not a formula.
    inline = _boxes(sheet, cells, 1 - marks[..., 0]) if _is_one_line(sheet) else []
    return PageLayout(displayed, _with_context(inline, sheet))


def lines_of(box: Box, sheet: Sheet) -> list[Box]:
    """A box cut where a blank band runs across it that is wider than those in fractions and limits."""
    inside = _blots_in(box, sheet)
    return _parted(inside, 1, 0.8 * sheet.glyph_size) if len(inside) else [box]


def _between_rules(box: Box, rules: list[Box], sheet: Sheet) -> list[Box]:
    """A formula stays in its cell of a table."""
    walls = sorted(r[0] for r in rules if box[0] < r[0] < r[2] < box[2] and r[1] <= box[1] < box[3] <= r[3])
    if not walls:
        return [box]
    inside = _blots_in(box, sheet)
    cells = np.searchsorted(walls, inside[:, 0])
    return [around(inside[cells == cell]) for cell in np.unique(cells)]


def _blots_in(box: Box, sheet: Sheet) -> NDArray[np.int64]:
    inside = (sheet.blots[:, :2] >= box[:2]) & (sheet.blots[:, 2:] <= box[2:])
    return sheet.blots.compress(inside.all(axis=1), axis=0)


def _parted(blots: NDArray[np.int64], axis: int, gap: float) -> list[Box]:
    """The boxes of the groups that gaps leave along x (0) or y (1)."""
    blots = blots[blots[:, axis].argsort()]
    breaks = np.flatnonzero(blots[1:, axis] - np.maximum.accumulate(blots[:-1, axis + 2]) > gap)
    return [around(group) for group in np.split(blots, breaks + 1)]


def _boxes(sheet: Sheet, cells: NDArray[np.float64], chances: NDArray[np.float32]) -> list[Box]:
    """For each marked region, the box around the blots that it holds."""
    regions, _ = ndimage.label(chances > 0.5)
    centres = tuple(((cells[:, 1::-1] + cells[:, :1:-1]) / 2).astype(int).T)
    owners, blot_chances = regions[centres], chances[centres]
    boxes = []
    for number, (rows, columns) in enumerate(ndimage.find_objects(regions), 1):
        # A frame around a formula has its centre there too, but reaches well beyond it.
        reach = np.array([columns.start, rows.start, -columns.stop, -rows.stop]) - 2
        held = (owners == number) & (cells * (1, 1, -1, -1) >= reach).all(axis=1)
        if held.sum() >= 2 and blot_chances[held].mean() >= LEAST_CHANCE:
            boxes.append(_with_neighbours(around(sheet.blots[held]), sheet))
    return boxes


def around(boxes: NDArray[np.int64]) -> Box:
    (left, top), (right, bottom) = boxes[:, :2].min(axis=0).tolist(), boxes[:, 2:].max(axis=0).tolist()
    return left, top, right, bottom


def _with_neighbours(box: Box, sheet: Sheet) -> Box:
    """Take in the dots, primes and limits that all but touch a box, which the marks' rough edges can miss."""
    blots, near = sheet.blots, 0.25 * sheet.glyph_size
    outside = np.hstack([box[:2] - blots[:, :2], blots[:, 2:] - box[2:]]).max(axis=1)
    gap = np.hstack([box[:2] - blots[:, 2:], blots[:, :2] - box[2:]]).max(axis=1)
    return around(np.vstack([blots[(gap <= near) & (outside <= 1.5 * sheet.glyph_size)], box]))


def _completed(box: Box, sheet: Sheet) -> Box | None:
    """The box with the last glyph or two of its line. None if the line runs on, as prose and code do."""
    blots, letter = sheet.blots, sheet.glyph_size
    level = blots[(blots[:, 1] >= box[1] - letter / 2) & (blots[:, 3] <= box[3] + letter / 2)]
    level = level[(level[:, 1] < box[3]) & (level[:, 3] > box[1])]
    grown = box
    while grown[2] - grown[0] <= 1.25 * (box[2] - box[0]) + LONGEST_COMPLETION * letter:
        near = (level[:, 0] <= grown[2] + letter) & (level[:, 2] >= grown[0] - letter)
        before, grown = grown, around(np.vstack([level[near], grown]))
        if grown == before:
            return grown
    return None


def _joined(boxes: list[Box], widest_gap: float) -> list[Box]:
    """Pieces that stand side by side are one formula."""
    joined: list[Box] = []
    for box in sorted(boxes):
        for index, other in enumerate(joined):
            level = min(box[3], other[3]) - max(box[1], other[1])
            if level > min(box[3] - box[1], other[3] - other[1]) / 2 and box[0] - other[2] < widest_gap:
                joined[index] = around(np.array([box, other]))
                break
        else:
            joined.append(box)
    return joined


def _with_context(inline: list[Box], sheet: Sheet) -> Box | None:
    if not inline:
        return None
    left, top, right, bottom = max(_joined(inline, 2 * sheet.glyph_size), key=lambda box: box[2] - box[0])
    line = sheet.blots[(sheet.blots[:, 3] > top) & (sheet.blots[:, 1] < bottom)]
    words = np.array(_parted(line, 0, 0.3 * sheet.glyph_size))
    reach = 4 * sheet.glyph_size
    return around(words[(words[:, 2] > left - reach) & (words[:, 0] < right + reach)])


def _is_one_line(sheet: Sheet) -> bool:
    """Slivers of the lines above and below, which most snips have, are too low to count."""
    inked_rows, _ = ndimage.label(sheet.ink.max(axis=1) >= INKED)
    heights = np.bincount(inked_rows)[1:] / sheet.glyph_size
    return bool((heights >= 1).sum() == 1 and heights.max() < 6)


def _from_top(boxes: list[Box]) -> list[Box]:
    return sorted(boxes, key=lambda box: box[1])


def _in_columns(boxes: list[Box], sheet: Sheet) -> list[list[Box]]:
    """A snip of a few lines has no columns: the space inside one display would pass for their gutter."""
    gutter = _gutter(sheet.ink) if len(boxes) > 1 and len(sheet.ink) > 15 * sheet.glyph_size else None
    if gutter is None or any(box[0] < gutter < box[2] for box in boxes):
        return [boxes]
    return [[box for box in boxes if box[0] < gutter], [box for box in boxes if box[0] >= gutter]]


def _gutter(ink: Ink) -> int | None:
    """Where two columns part: a strip near the middle that is all but empty. A title may cross it."""
    width = ink.shape[1]
    amounts = ndimage.uniform_filter1d((ink[::2] >= INKED).mean(axis=0), max(1, width // 100))
    middle = amounts[2 * width // 5 : 3 * width // 5 + 1]
    return 2 * width // 5 + int(middle.argmin()) if middle.min() < 0.2 * np.median(amounts) else None
