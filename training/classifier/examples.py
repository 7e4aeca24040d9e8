"""Pictures with their verdicts: formulas on both sides of each condition, text, and what is not maths."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice, pairwise
from random import Random

import numpy as np
from PIL import Image
from scipy import ndimage

from engine.notation.layout import Row, Symbol
from engine.values import Box
from engine.vision.conditions import RELATION_SIGNS, Verdict, measure
from engine.vision.decode import decode
from engine.vision.ink import INKED, Ink, crop, resize
from engine.vision.intake import Sheet, take_in
from training.data.damage import damage
from training.data.formulas import formulas
from training.data.grammar import Grammar
from training.data.typeset import typeset
from training.layout.crops import tight_boxes
from training.layout.material import Page, drawing

ANY_MATHS = frozenset(Verdict) - {Verdict.TEXT, Verdict.NOT_MATHS}


@dataclass(frozen=True)
class Example:
    """`verdicts` holds the right one, or those that cannot be ruled out."""

    image: Image.Image
    verdicts: frozenset[Verdict]


def _on_white(ink: Ink, *verdicts: Verdict) -> Example:
    return Example(Image.fromarray(~np.pad(ink, 2)), frozenset(verdicts))


def typeset_examples(real: Sequence[Row], count: int, copies: int, random: Random) -> Iterator[Example]:
    """`count` formulas, each damaged in several ways, and drawings labelled with the small ones."""
    labels: list[Ink] = []
    for formula in typeset(islice(_rows(real, random), count), random):
        measures = measure(formula.row)
        for _ in range(copies):
            ink = damage(formula.picture, random).ink
            yield _on_white(ink, measures.verdict)
        if measures.width <= 5:
            labels.append(ink)
        if labels and random.random() < 0.03 * copies:
            chosen = random.choices(labels[-50:], k=random.randrange(7))
            yield Example(drawing(chosen, random), frozenset({Verdict.NOT_MATHS}))


def _rows(real: Sequence[Row], random: Random) -> Iterator[Row]:
    """Formulas and near misses: two joined, a side without its relation sign, the shortest relations."""
    grammar = Grammar(random)
    for row, other in pairwise(formulas(real, random, longest=80)):
        yield row
        if random.random() < 0.08:
            yield (*row, Symbol(random.choice("=+,"), "operator"), *other)
        if random.random() < 0.35:
            sides = [tuple(side) for is_sign, side in groupby(row, _is_relation_sign) if not is_sign]
            yield random.choice(sides or [row])
        if random.random() < 0.12:
            left = (grammar.letter(),) + (grammar.letter(),) * (random.random() < 0.15)
            right = random.choice((grammar.letter, grammar.number, grammar.number))()
            yield (*left, Symbol(random.choice("====<>≤≥≠"), "operator"), right)


def _is_relation_sign(node: object) -> bool:
    return isinstance(node, Symbol) and node.text in RELATION_SIGNS


def figure_examples(file: bytes, random: Random) -> Iterator[Example]:
    """A figure, a part of it, and the figure as an icon."""
    image = decode(file).image
    left, top = random.uniform(0, 0.4) * image.width, random.uniform(0, 0.6) * image.height
    part = image.crop((left, top, left + 0.6 * image.width + 1, top + 0.4 * image.height + 1))
    icon = image.copy()
    icon.thumbnail((random.randint(12, 64),) * 2)
    for each in (
        (image, part, icon)
        if min(image.size) > 100
        else (image, image.resize((2 * image.width, 2 * image.height)))
    ):
        yield Example(each, frozenset({Verdict.NOT_MATHS}))


def page_examples(page: Page, random: Random) -> Iterator[Example]:
    """Snips of a page: its displays alone, which are maths, and lines and passages, which are not."""
    if not (sheet := take_in(page.file)) or sheet.tilt:
        return
    displayed = list(tight_boxes(sheet, page.displayed))
    height, width = sheet.ink.shape
    for box in displayed[:3]:
        yield _on_white(sheet.cut(box), *ANY_MATHS)
    windows = [sheet.whole, *_lines(sheet, random)]
    for _ in range(2):
        top = random.randrange(height)
        windows.append((0, top, width, top + round(sheet.glyph_size * random.uniform(4, 35))))
    for _, top, _, bottom in displayed[:2]:  # with its number, or some of the lines around it
        above, below = (round(sheet.glyph_size * random.uniform(0, 5)) for _ in range(2))
        windows.append((0, max(0, top - above), width, bottom + below))
    maths = [*displayed, *tight_boxes(sheet, page.inline)]
    for window in windows:
        if _blots_outside(sheet, window, maths) >= 4:
            yield _on_white(resize(crop(sheet.ink, window), random.uniform(0.85, 1)), Verdict.TEXT)


def _lines(sheet: Sheet, random: Random) -> Iterator[Box]:
    """A few single lines, whole or in part."""
    bands = ndimage.find_objects(ndimage.label(sheet.ink.max(axis=1) >= INKED)[0])
    lines = [rows for (rows,) in bands if 1 <= (rows.stop - rows.start) / sheet.glyph_size < 3.5]
    for rows in random.sample(lines, min(6, len(lines))):
        start = int((sheet.ink[rows].max(axis=0) >= INKED).argmax())
        yield start, rows.start, start + round(sheet.glyph_size * random.uniform(8, 70)), rows.stop


def _blots_outside(sheet: Sheet, window: Box, boxes: Sequence[Box]) -> int:
    centres = (sheet.blots[:, :2] + sheet.blots[:, 2:]) / 2
    shown, *covered = (((centres >= box[:2]) & (centres <= box[2:])).all(axis=1) for box in (window, *boxes))
    return int((shown & ~np.any(covered, axis=0)).sum())
