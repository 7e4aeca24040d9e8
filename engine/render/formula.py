"""Draws a formula and its marks as a PNG."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import typst

from engine.errors import TooLargeError
from engine.notation.layout import Row
from engine.render.marks import Mark
from engine.render.markup import write_markup
from engine.render.palette import PALETTES
from engine.values import Theme

__all__ = ["Mark", "draw_formula"]

_PIXELS_PER_INCH = 252  # 56 pixels to the em
_BUILT_IN_FONTS = ("New Computer Modern", "New Computer Modern Math", "Libertinus Serif")
_WORLD_FONTS = {
    "Noto Sans CJK JP": "noto_cjk_sans_jp_regular",
    "Noto Sans Arabic": "fontpkg_noto_sans_arabic",
    "Noto Sans Devanagari": "fontpkg_noto_sans_devanagari",
    "Noto Sans Thai": "fontpkg_noto_sans_thai",
}


def draw_formula(row: Row, marks: Sequence[Mark], theme: Theme) -> bytes:
    """An opaque picture, with no side over 2,100 pixels or over 8 times the other."""
    source = f"{_prelude(theme)}\n#picture($display({write_markup(row, marks, PALETTES[theme])})$)"
    try:
        png = _compiler().compile(source.encode(), format="png", ppi=_PIXELS_PER_INCH)
    except typst.TypstError as error:
        if "depth" in error.message:
            raise TooLargeError("The formula is nested too deeply to draw.") from error
        raise
    assert isinstance(png, bytes)
    return png


@cache
def _compiler() -> typst.Compiler:
    # The system's fonts are left out: they take long to scan, and would differ between machines.
    folders = [str(files(package)) for package in _WORLD_FONTS.values()]
    return typst.Compiler(font_paths=typst.Fonts(include_system_fonts=False, font_paths=folders))


@cache
def _prelude(theme: Theme) -> str:
    palette = PALETTES[theme]
    colours = {
        "paper": palette.paper,
        "ink": palette.ink,
        "faint": palette.faint,
        "slip-colour": palette.slip,
    }
    fonts = ", ".join(f'"{font}"' for font in (*_BUILT_IN_FONTS, *_WORLD_FONTS, "DejaVu Sans Mono"))
    return "\n".join(
        (
            *(f'#let {name} = rgb("{colour}")' for name, colour in colours.items()),
            f"#let fonts = ({fonts})",
            files(__package__).joinpath("prelude.typ").read_text(encoding="utf-8"),
        )
    )
