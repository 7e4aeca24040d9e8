"""One ranking without duplicates from the candidates of all sources, and its pictures."""

import io
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from engine.errors import EngineError
from engine.notation.latex import read_latex
from engine.render.formula import draw_formula
from engine.render.palette import PALETTES
from engine.search.source import Candidate
from engine.values import FoundFormula, Theme

MOST_RESULTS = 10
# What a formula gains from the scores that other pages give it.
AGREEMENT = 0.25
# Beside a good answer, a far weaker one is only a distraction.
LEAST_OF_BEST = 0.1

_GLYPH_PIXELS, _MARGIN_PIXELS, _LONGEST_SIDE = 28, 32, 2000


def merge(candidates: Iterable[Candidate], theme: Theme | None) -> tuple[FoundFormula, ...]:
    copies: dict[str, list[Candidate]] = defaultdict(list)
    for candidate in sorted(candidates, key=_order):
        copies[candidate.fingerprint].append(candidate)
    ranked = sorted(((_joint_score(same), same[0]) for same in copies.values()), key=lambda pair: -pair[0])
    best = [candidate for score, candidate in ranked[:MOST_RESULTS] if score >= LEAST_OF_BEST * ranked[0][0]]
    return tuple(replace(each.found, png=_draw(each, theme) if theme else None) for each in best)


def _order(candidate: Candidate) -> tuple[float, str, str]:
    """Ties must not depend on which source answered first, or "more results" would repeat some."""
    return -candidate.score, candidate.found.source, candidate.fingerprint


def _joint_score(copies: Sequence[Candidate]) -> float:
    by_page = {(copy.found.source, copy.found.page): copy.score for copy in reversed(copies)}
    best, *others = sorted(by_page.values(), reverse=True)
    return best + AGREEMENT * sum(others[:2])


def _draw(candidate: Candidate, theme: Theme) -> bytes | None:
    try:
        if candidate.picture:
            return _redraw(candidate.picture, theme)
        return draw_formula(read_latex(candidate.found.latex or ""), [], theme)
    except EngineError:
        return None


def _redraw(picture: bytes, theme: Theme) -> bytes | None:
    """The page's own picture, which no misreading can falsify, in the size and colours of typeset ones."""
    from PIL import Image, ImageOps

    from engine.vision.intake import take_in

    if not (sheet := take_in(picture)):
        return None
    scale = min(_GLYPH_PIXELS / sheet.glyph_size, 3, _LONGEST_SIDE / max(sheet.ink.shape))
    ink = ImageOps.expand(ImageOps.scale(Image.fromarray(sheet.ink), scale), _MARGIN_PIXELS)
    # Telegram refuses a very thin picture.
    ink = ImageOps.expand(ink, (0, max(0, ink.width // 8 - ink.height) // 2))
    png = io.BytesIO()
    ImageOps.colorize(ink, PALETTES[theme].paper, PALETTES[theme].ink).save(png, "PNG")
    return png.getvalue()
