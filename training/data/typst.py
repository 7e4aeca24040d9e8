"""Typesets with Typst, in every OpenType maths font that the machine has."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from random import Random

import typst
from PIL import Image

from engine.notation.layout import (
    Accent,
    Fenced,
    Font,
    Fraction,
    Node,
    Root,
    Row,
    Scripts,
    Space,
    Symbol,
    Table,
)
from engine.render.symbols import signs
from training.data.picture import COLOURS, Paints, Typeset
from training.data.spelling import font_of, spell

# Typst brings the first. STIX and Termes are Times; Schola and STIX Two come nearest to Word's Cambria.
FONTS = {
    "New Computer Modern Math": 3, "Latin Modern Math": 1, "STIX Math": 2, "STIX Two Math": 3,
    "TeX Gyre Termes Math": 2, "TeX Gyre Pagella Math": 1, "TeX Gyre Schola Math": 1.5,
    "TeX Gyre Bonum Math": 0.5, "DejaVu Math TeX Gyre": 1.5,
}  # fmt: skip
_STYLES: dict[Font, str] = {
    "upright": "upright", "bold": "bold", "script": "cal", "blackboard": "bb", "fraktur": "frak",
    "sans": "sans", "mono": "mono",
}  # fmt: skip
_ORNAMENTS = {"bar": "overline", "vec": "arrow", "ddot": "dot.double", "check": "caron"}
_POINTS = 10
_PRELUDE = f"""
#set page(width: auto, height: auto, margin: 5pt, fill: none)
#set text(size: {_POINTS}pt, top-edge: "bounds", bottom-edge: "bounds")
#set par(leading: 0pt)
#set math.mat(delim: none)
#let colours = ({", ".join(f"rgb{colour}" for colour in COLOURS)})
#let pt(number, body) = text(fill: colours.at(number), body)
"""


def typeset(rows: Sequence[Row], em: float, random: Random) -> list[Typeset]:
    """All in one font, with `em` pixels to the em. Rows that do not print are left out."""
    compiler, fonts = _compiler()
    (font,) = random.choices(fonts, [FONTS[font] for font in fonts])
    writers = [_Writer(Paints(), random, random.random() < 0.5, random.random() < 0.06) for _ in rows]
    pages = "\n#pagebreak()\n".join(writer.page(row) for writer, row in zip(writers, rows, strict=True))
    source = f'{_PRELUDE}#show math.equation: set text(font: "{font}")\n{pages}'
    pngs = compiler.compile(source.encode(), format="png", ppi=em / _POINTS * 72)
    assert pngs
    found = (
        writer.paints.find(row, Image.open(BytesIO(png)), em)
        for writer, row, png in zip(writers, rows, pngs if isinstance(pngs, list) else [pngs], strict=True)
    )
    return [formula for formula in found if formula]


@cache
def _compiler() -> tuple[typst.Compiler, list[str]]:
    fonts = typst.Fonts()
    return typst.Compiler(font_paths=fonts), [font for font in FONTS if font in fonts.families()]


@dataclass(frozen=True)
class _Writer:
    """With `upright`, variables are not slanted, as in slides and word processors."""

    paints: Paints
    random: Random
    slanted_bold: bool
    upright: bool

    def page(self, row: Row) -> str:
        (size,) = self.random.choices(("display", "inline"), (4, 1))
        (face,) = self.random.choices(("", "sans"), (14, 1))
        source = f"{size}({self._row(row)}, cramped: #false)"
        return f"#box(${face}({source})$)" if face else f"#box(${source}$)"

    def _row(self, row: Row) -> str:
        return " ".join(map(self._node, row)) or '""'

    def _painted(self, source: str, node: Node, part: int = 0) -> str:
        return f"pt(#{self.paints.take(node, part)}, {source})"

    def _node(self, node: Node) -> str:
        match node:
            case Symbol():
                return self._symbol(node)
            case Space():
                return f"#h({node.ems:.2f}em)"
            case Fraction(bar=False):
                return f"mat({self._row(node.numerator)}; {self._row(node.denominator)})"
            case Fraction():
                return self._painted(
                    f"frac({self._row(node.numerator)}, {self._row(node.denominator)})", node
                )
            case Root():
                index = self._row(node.index) if node.index else "#none"
                return self._painted(f"root({index}, {self._row(node.radicand)})", node)
            case Scripts():
                base = self._row((node.base,) if node.base else ())
                if isinstance(node.base, Scripts):
                    base = f'class("normal", {base} "")'  # or Typst would merge the two sets of scripts
                scripts = (
                    f"{side}: {self._row(row)}" for side, row in (("b", node.sub), ("t", node.sup)) if row
                )
                return f"attach({'limits' if node.limits else 'scripts'}({base}), {', '.join(scripts)})"
            case Accent():
                short_bar = node.ornament == "bar" and len(node.body) == 1 and self.random.random() < 0.7
                ornament = "macron" if short_bar else _ORNAMENTS.get(node.ornament, node.ornament)
                return self._painted(f"{ornament}({self._row(node.body)})", node)
            case Fenced():
                opening = self._painted(signs(node.open), node, 0) if node.open else ""
                closing = self._painted(signs(node.close), node, 1) if node.close else ""
                return f"lr({opening} {self._row(node.body)} {closing})"
            case Table():
                return self._table(node)

    def _symbol(self, symbol: Symbol) -> str:
        letters = [
            f"#h({self.random.uniform(0.22, 0.35):.2f}em)"
            if character == " "
            else self._painted(self._letter(symbol, character), symbol, part)
            for part, character in enumerate(spell(symbol))
        ]
        if len(letters) == 1:
            return letters[0]
        if symbol.role == "operator" and symbol.text not in "…⋯":
            return " ".join(letters)
        tight = [f'class("normal", {letter})' for letter in letters]
        word = (" thin " if symbol.text in "…⋯" else " ").join(tight)
        return f"op({word})" if symbol.role in ("name", "operator") else f'class("normal", {word})'

    def _letter(self, symbol: Symbol, character: str) -> str:
        font = font_of(symbol, character)
        source = f"{_STYLES[font]}({signs(character)})" if font else signs(character)
        slanted = font in ("", "script") or (font == "bold" and self.slanted_bold and symbol.role == "letter")
        return source if slanted and not self.upright else f"upright({source})"

    def _table(self, table: Table) -> str:
        if table.kind == "aligned":
            lines = "; ".join(f"display({self._row(sum(cells, ()))})" for cells in table.rows)
            return f"mat(align: #{self.random.choice(('left', 'center'))}, row-gap: #0.5em, {lines})"
        lines = "; ".join(", ".join(map(self._row, cells)) for cells in table.rows)
        align = "left" if table.kind == "cases" else "center"
        return f"mat(align: #{align}, column-gap: #{self.random.uniform(0.7, 1.2):.2f}em, {lines})"
