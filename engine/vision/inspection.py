"""From a picture to its formulas, each judged and read."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.notation.layout import Row, Symbol
from engine.values import Box
from engine.vision.classifier import Chances, chance_of_maths, classify
from engine.vision.conditions import Verdict, measure
from engine.vision.ink import Ink, blots, glyph_size
from engine.vision.intake import Sheet, take_in
from engine.vision.page import find_formulas, is_one_line
from engine.vision.reader import Reading, read_formulas

MOST_FORMULAS = 40
# Above this the classifier alone says that a picture is one formula; below it, the page layout is asked.
PLAINLY_MATHS = 0.95
BELIEVABLE = 0.2  # the reader's confidence; it gives far less to what is not writing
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
    if maths >= PLAINLY_MATHS:
        return _one_formula(_read_whole(sheet, chances))
    layout = find_formulas(sheet)
    if maths > 0.5 and len(layout.displayed) <= 1:
        return _one_formula(_read_whole(sheet, chances))
    if len(layout.displayed) == 1 and _stands_alone(sheet, layout.displayed[0]):
        if formulas := _read_boxes(sheet, layout.displayed):
            return _one_formula(formulas[0])
    elif formulas := _read_boxes(sheet, layout.displayed, on_page=True):
        return _page(formulas, found=len(layout.displayed))
    # A long formula on one line has the look of a sentence, until it is read.
    if is_one_line(sheet) and chances[Verdict.NOT_MATHS] < PLAINLY_MATHS:
        whole = _read_whole(sheet, chances)
        if whole.confidence > BELIEVABLE and not _has_prose(whole.row):
            return _one_formula(whole)
    if chances[Verdict.NOT_MATHS] > 0.5:
        return Inspection(False, Verdict.NOT_MATHS.value)
    # "Let x be such that x² = 2" holds one formula, not two.
    formulas = _read_boxes(sheet, layout.inline)
    if formulas := [each for each in formulas if each.meaningful or measure(each.row).width > 3]:
        return Inspection(False, "a line of text with maths in it", len(formulas) > 1, tuple(formulas))
    return Inspection(False, Verdict.TEXT.value, page=True)


def _has_prose(row: Row) -> bool:
    """Whether words make up a good part of the main line. Function names seldom do."""
    words = [node.text for node in row if isinstance(node, Symbol) and node.role in ("name", "text")]
    return sum(map(len, words)) > 0.35 * measure(row).width


def _one_formula(formula: SeenFormula) -> Inspection:
    return Inspection(formula.meaningful, formula.verdict.value, formulas=(formula,))


def _page(formulas: Sequence[SeenFormula], found: int) -> Inspection:
    reason = "a page with one displayed formula"
    if found > MOST_FORMULAS:
        reason = f"a page with {found} displayed formulas, of which the first {MOST_FORMULAS} were read"
    elif len(formulas) > 1:
        reason = f"a page with {len(formulas)} displayed formulas"
    return Inspection(False, reason, page=True, formulas=tuple(formulas))


def _stands_alone(sheet: Sheet, box: Box) -> bool:
    """Whether the rest of a snip is only an equation number, or slivers of the neighbouring lines."""
    left, top, right, bottom = sheet.blots.T
    outside = (right <= box[0]) | (bottom <= box[1]) | (left >= box[2]) | (top >= box[3])
    sliver = (bottom < 0.8 * sheet.glyph_size) | (top > len(sheet.ink) - 0.8 * sheet.glyph_size)
    level = (bottom > box[1]) & (top < box[3])
    rest = outside & (level | ~sliver)
    return bool(rest.sum() <= EQUATION_NUMBER_BLOTS and level[rest].all())


def _read_whole(sheet: Sheet, chances: Chances) -> SeenFormula:
    [reading] = read_formulas([sheet.ink])
    return _judged(sheet.in_file(sheet.whole), reading, chances, cut_off=False)


def _read_boxes(sheet: Sheet, boxes: Sequence[Box], *, on_page: bool = False) -> list[SeenFormula]:
    """Read in one batch the boxes that the classifier, too, can believe to be maths."""
    kept: list[tuple[Box, Ink, Chances]] = []
    for box in boxes[:MOST_FORMULAS]:
        ink = sheet.cut(box)
        if ink.any() and chance_of_maths(chances := classify(ink, glyph_size(blots(ink)))) > 0.05:
            kept.append((sheet.in_file(box), ink, chances))
    readings = read_formulas([ink for _, ink, _ in kept]) if kept else []
    edges = np.array([0, 0, *sheet.pixels.size])
    return [
        _judged(box, reading, chances, cut_off=on_page and bool((edges == box).any()))
        for (box, _, chances), reading in zip(kept, readings, strict=True)
    ]


def _judged(box: Box, reading: Reading, chances: Chances, *, cut_off: bool) -> SeenFormula:
    """A formula that runs off the page's edge may be read rightly and still be only part of itself."""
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
