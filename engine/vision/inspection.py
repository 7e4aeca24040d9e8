"""From a picture to its formulas, each judged and read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from engine.notation.layout import Fraction, Root, Row, Scripts, walk
from engine.values import Box
from engine.vision.classifier import Chances, chance_of_maths, classify
from engine.vision.conditions import Verdict, measure
from engine.vision.ink import Ink, blots, glyph_size
from engine.vision.intake import Sheet, take_in
from engine.vision.page import around, find_formulas, lines_of
from engine.vision.reader import Reading, read_formulas
from engine.vision.surroundings import (
    goes_on,
    is_lone_word,
    is_scrap,
    is_sentence,
    is_wordy,
    longest_maths,
    maths_in_paragraph,
    without_caption,
    without_mark,
    without_number,
)

MOST_FORMULAS = 40
# Above this the classifier alone says that a picture is one formula; below it, the page layout is asked.
PLAINLY_MATHS = 0.95
BELIEVABLE = 0.2  # the reader's confidence; it gives far less to what is not writing
FORMULA_BLOTS = 300  # more pieces of ink than this are not worth trying as one formula
EQUATION_NUMBER_BLOTS = 8


@dataclass(frozen=True)
class SeenFormula:
    """`box` is in the file's pixels."""

    box: Box
    verdict: Verdict
    row: Row
    confidence: float
    sure: bool

    @property
    def meaningful(self) -> bool:
        return self.verdict is Verdict.MEANINGFUL


@dataclass(frozen=True)
class Inspection:
    """Unless the picture is a `page`, it has at most one formula."""

    meaningful: bool
    reason: str
    page: bool = False
    formulas: tuple[SeenFormula, ...] = ()


def read_picture(data: bytes) -> SeenFormula | None:
    """The formula of a picture that is one piece of maths and nothing else.

    Raises `UnreadablePictureError` or `TooLargeError`.
    """
    if not (sheet := take_in(data)):
        return None
    chances = classify(sheet.ink, sheet.glyph_size)
    return _read_whole(sheet, chances) if chance_of_maths(chances) > 0.5 else None


def inspect_sheet(sheet: Sheet) -> Inspection:
    chances = classify(sheet.ink, sheet.glyph_size)
    maths = chance_of_maths(chances)
    whole = _read_whole(sheet, chances) if maths >= PLAINLY_MATHS else None
    if whole and whole.sure and not is_sentence(whole.row):
        return _one_formula(whole)
    layout = find_formulas(sheet)
    among_text = maths <= 0.5 or any(_is_set_off(sheet, box) for box in layout.displayed)
    if among_text and (found := _displays(sheet, layout.displayed)):
        return found
    # A long formula has the look of a sentence, and a tall one of a list, until it is read.
    if maths > 0.5 or (len(sheet.blots) <= FORMULA_BLOTS and chances[Verdict.NOT_MATHS] < PLAINLY_MATHS):
        whole = whole or _read_whole(sheet, chances)
    if whole and not _is_believable(whole, maths):
        whole = None
    if layout.inline and chances[Verdict.NOT_MATHS] <= 0.5 and (not whole or is_sentence(whole.row)):
        for formula in _read_boxes(sheet, [layout.inline], in_line=True):
            if (measures := measure(formula.row)).relations or measures.width > 3:
                return Inspection(False, "a line of text with maths in it", formulas=(formula,))
    if whole and (row := maths_in_paragraph(whole.row)):
        formula = replace(whole, row=row, verdict=measure(row).verdict)
        return Inspection(False, "text with maths in it", formulas=(formula,))
    if whole and (whole.sure or not is_sentence(whole.row)):
        return _one_formula(whole)
    if chances[Verdict.NOT_MATHS] > chances[Verdict.TEXT]:
        return Inspection(False, Verdict.NOT_MATHS.value)
    return Inspection(False, Verdict.TEXT.value, page=True)


def _displays(sheet: Sheet, boxes: Sequence[Box]) -> Inspection | None:
    boxes = [part for box in boxes[:MOST_FORMULAS] for part in _statements(sheet, box)] + [
        *boxes[MOST_FORMULAS:]
    ]
    alone = len(boxes) == 1 and _stands_alone(sheet, boxes[0])
    if not (formulas := _read_boxes(sheet, boxes, on_page=not alone)):
        return None
    return _one_formula(formulas[0]) if alone else _page(formulas, found=len(boxes))


def _statements(sheet: Sheet, box: Box) -> list[Box]:
    """Displays close together are marked as one. A new one starts at each line that does not go on."""
    lines = lines_of(box, sheet)
    if not 1 < len(lines) <= MOST_FORMULAS:
        return [box]
    rows = [reading.row for reading in read_formulas([sheet.cut(line) for line in lines])]
    displays = [[lines[0]]]
    for (above, below), (upper, lower) in zip(pairwise(rows), pairwise(lines), strict=True):
        centred = abs(upper[0] + upper[2] - lower[0] - lower[2]) / 2 < sheet.glyph_size
        if not goes_on(above, below, centred=centred):
            displays.append([])
        displays[-1].append(lower)
    return [around(np.array(display)) for display in displays]


def _is_believable(whole: SeenFormula, chance: float) -> bool:
    if chance > 0.5:
        return _is_maths(whole.row, whole.confidence, chance)
    return whole.confidence > BELIEVABLE and not is_wordy(whole.row)


def _one_formula(formula: SeenFormula) -> Inspection:
    return Inspection(formula.meaningful, formula.verdict.value, formulas=(formula,))


def _page(formulas: Sequence[SeenFormula], found: int) -> Inspection:
    reason = "a page with one displayed formula"
    if found > MOST_FORMULAS:
        reason = f"a page with {found} displayed formulas, of which the first {MOST_FORMULAS} were read"
    elif len(formulas) > 1:
        reason = f"a page with {len(formulas)} displayed formulas"
    return Inspection(False, reason, page=True, formulas=tuple(formulas))


def _is_set_off(sheet: Sheet, box: Box) -> bool:
    """Whether there is writing above or below a box, and all of it further off than a formula's own parts."""
    gaps = np.maximum(box[1] - sheet.blots[:, 3], sheet.blots[:, 1] - box[3])
    return bool((gaps >= 0).any() and gaps[gaps >= 0].min() > sheet.glyph_size)


def _stands_alone(sheet: Sheet, box: Box) -> bool:
    """Whether the rest of a snip is only an equation number, dust, or slivers of the neighbouring lines."""
    left, top, right, bottom = sheet.blots.T
    outside = (right <= box[0]) | (bottom <= box[1]) | (left >= box[2]) | (top >= box[3])
    sliver = (bottom < 0.8 * sheet.glyph_size) | (top > len(sheet.ink) - 0.8 * sheet.glyph_size)
    level = (bottom > box[1]) & (top < box[3])
    dust = np.maximum(right - left, bottom - top) < 0.25 * sheet.glyph_size
    rest = outside & ~dust & (level | ~sliver)
    return bool(rest.sum() <= EQUATION_NUMBER_BLOTS and level[rest].all())


def _read_whole(sheet: Sheet, chances: Chances) -> SeenFormula:
    [reading] = read_formulas([sheet.ink])
    return _judged(sheet.in_file(sheet.whole), sheet.ink, reading, chances)


def _read_boxes(
    sheet: Sheet, boxes: Sequence[Box], *, on_page: bool = False, in_line: bool = False
) -> list[SeenFormula]:
    """Read the boxes in one batch, and keep those that do turn out to be maths."""
    inked = {sheet.in_file(box): ink for box in boxes[:MOST_FORMULAS] if (ink := sheet.cut(box)).any()}
    edges = np.array([0, 0, *sheet.pixels.size])
    margin = sheet.in_file(sheet.whole)[2] - sheet.glyph_size
    formulas = []
    for (box, ink), reading in zip(inked.items(), read_formulas(list(inked.values())), strict=True):
        chances = classify(ink, glyph_size(blots(ink)))
        if in_line:
            reading = replace(reading, row=longest_maths(reading.row))
        if on_page and is_scrap(reading.row):
            continue
        if _is_maths(reading.row, reading.confidence, chance_of_maths(chances)):
            cut_off, at_margin = on_page and bool((edges == box).any()), on_page and box[2] >= margin
            formulas.append(_judged(box, ink, reading, chances, cut_off=cut_off, at_margin=at_margin))
    return formulas


def _is_maths(row: Row, confidence: float, chance: float) -> bool:
    """Whether the classifier or the reader bears out that an ink is maths. What fails is mostly code."""
    if is_lone_word(row):
        return False
    if is_wordy(row) and not measure(row).relations and not _has_limits(row):
        return chance >= PLAINLY_MATHS
    # Both are weak on long formulas, but a relation with a fraction or a root in it is not code.
    built_up = measure(row).relations > 0 and any(isinstance(node, Fraction | Root) for node in walk(row))
    return built_up or chance + 4 * confidence > 0.8


def _has_limits(row: Row) -> bool:
    """Words have nothing set beneath them, as `max` and sums do."""
    return any(isinstance(node, Scripts) and node.limits for node in walk(row))


def _judged(
    box: Box, ink: Ink, reading: Reading, chances: Chances, *, cut_off: bool = False, at_margin: bool = False
) -> SeenFormula:
    """A formula that runs off the page's edge may be read rightly and still be only part of itself."""
    row = without_mark(without_caption(reading.row), ink)
    reading = replace(reading, row=without_number(row, at_margin=at_margin))
    verdict = _verdict(reading, chances)
    return SeenFormula(box, verdict, reading.row, reading.confidence, reading.sure and not cut_off)


def _verdict(reading: Reading, chances: Chances) -> Verdict:
    """The conditions counted on the reading and the classifier's chances each have a vote.

    Most misreadings change no count, so even a doubted reading's vote has weight.
    """
    counted = measure(reading.row).verdict
    if reading.sure:
        return counted
    trust = 0.35 + 0.4 * reading.confidence
    maths = max(chance_of_maths(chances), 1e-6)
    votes = {
        verdict: (1 - trust) * chance / maths + trust * (verdict is counted)
        for verdict, chance in chances.items()
        if verdict not in (Verdict.TEXT, Verdict.NOT_MATHS)
    }
    meaningful = votes.pop(Verdict.MEANINGFUL)
    return Verdict.MEANINGFUL if meaningful > 0.5 else max(votes, key=votes.__getitem__)
