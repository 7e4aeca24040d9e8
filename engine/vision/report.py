"""A picture's report: its formulas judged, read and labelled."""

from engine.annotate.annotation import annotate_row
from engine.values import PictureFormula, PictureReport, Theme
from engine.vision.boxed_page import draw_boxed_page
from engine.vision.inspection import inspect_sheet
from engine.vision.intake import take_in


def report_on(catalogues: tuple[str, ...], picture: bytes, theme: Theme | None, words: str) -> PictureReport:
    if not (sheet := take_in(picture)):
        return PictureReport(
            meaningful=False, reason="not maths: the picture is blank", page=False, formulas=()
        )
    seen = inspect_sheet(sheet)
    formulas = tuple(
        PictureFormula(
            box=formula.box,
            meaningful=formula.meaningful,
            reason=formula.verdict.value,
            confidence=formula.confidence,
            sure=formula.sure,
            annotation=annotate_row(catalogues, formula.row, words=words, theme=theme, sure=formula.sure)
            if formula.row
            else None,
        )
        for formula in seen.formulas
    )
    boxes = [formula.box for formula in formulas]
    png = draw_boxed_page(sheet, boxes) if theme and seen.page and boxes else None
    return PictureReport(seen.meaningful, seen.reason, seen.page, formulas, png)
