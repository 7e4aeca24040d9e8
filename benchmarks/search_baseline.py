"""Yamada and Murakami's ranking, which parses and classifies for each query.

A formula gets a point for a line of its own, one for the term within 100 characters, one for being
meaningful, and one for being its page's first with all three. To be fair to it, it takes formulas
that have only a source too, and it matches words by their stems as Formulabel does.
"""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urljoin

from engine.errors import EngineError
from engine.notation.latex import read_latex
from engine.search.pages.flow import read_sections
from engine.search.pages.markup import Written
from engine.search.words import keywords, stems
from engine.values import FoundFormula
from engine.vision.classifier import classify
from engine.vision.conditions import Verdict, measure
from engine.vision.intake import take_in

NEAR = 100


def four_signals(term: str, folder: Path) -> list[FoundFormula]:
    sought = set(keywords(term))
    scored = []
    for file in sorted(folder.rglob("*.html")):
        text, formulas = _flatten(file)
        words = stems(text)
        # These stand for a search engine's top pages, and its order breaks ties.
        if sought <= set(words):
            hits = min(map(words.count, sought))
            page = file.relative_to(folder).as_posix()
            scored += [
                (points, hits, found) for points, found in _points(sought, text, formulas, folder, page)
            ]
    scored.sort(key=lambda entry: entry[:2], reverse=True)
    distinct: dict[str | None, FoundFormula] = {}
    for *_, found in scored:
        distinct.setdefault(found.latex or found.image, found)
    return list(distinct.values())[:10]


def _flatten(file: Path) -> tuple[str, list[tuple[int, Written]]]:
    text, formulas = "", []
    for section in read_sections(file.read_bytes()):
        text += f"{section.heading} "
        for piece in (piece for line in section.lines for piece in line):
            if isinstance(piece, str):
                text += " ".join(piece.split()) + " "
            elif piece.latex or piece.picture:
                formulas.append((len(text), piece))
    return text, formulas


def _points(
    sought: set[str], text: str, formulas: list[tuple[int, Written]], folder: Path, page: str
) -> Iterator[tuple[int, FoundFormula]]:
    bonus_given = False
    for at, formula in formulas:
        image = formula.picture and urljoin(page, formula.picture)
        near = sought <= set(stems(text[max(0, at - NEAR) : at + NEAR]))
        points = formula.displayed + near + _is_meaningful(formula, folder / (image or ""))
        if points == 3 and not bonus_given:
            points, bonus_given = 4, True
        yield points, FoundFormula(page, page, None, formula.latex, page, image)


def _is_meaningful(formula: Written, picture: Path) -> bool:
    try:
        if not picture.is_file():
            return measure(read_latex(formula.latex or "")).verdict is Verdict.MEANINGFUL
        sheet = take_in(picture.read_bytes())
        return sheet is not None and classify(sheet.ink, sheet.glyph_size)[Verdict.MEANINGFUL] > 0.5
    except EngineError:
        return False
