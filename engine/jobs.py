"""The engine's CPU work, as functions that a worker process can run."""

from engine.annotate.annotation import annotate_row
from engine.annotate.explanation import explain_concept
from engine.notation.message import read_message
from engine.values import Annotation, Explanation, PictureReport, Theme


def annotate(catalogues: tuple[str, ...], message: str, theme: Theme | None) -> tuple[Annotation, ...]:
    read = read_message(message)
    return tuple(annotate_row(catalogues, row, words=read.words, theme=theme) for row in read.formulas)


def explain(catalogues: tuple[str, ...], concept: str, theme: Theme | None) -> Explanation:
    return explain_concept(catalogues, concept, theme)


def inspect(catalogues: tuple[str, ...], picture: bytes, theme: Theme | None, words: str) -> PictureReport:
    from engine.vision.report import report_on  # its libraries would slow every cold start

    return report_on(catalogues, picture, theme, words)
