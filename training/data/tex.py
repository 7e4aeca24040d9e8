"""Typesets with TeX, through dvipng or Ghostscript, in Computer Modern above all."""

import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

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
    walk,
)
from engine.notation.write_latex import write_latex
from engine.vision.reader.alphabet import LARGE_SIGNS, LETTERS
from training.data.picture import COLOURS, LARGE_EM, Paints, Typeset
from training.data.spelling import font_of, spell

# MathJax and KaTeX shrink the 10-point design for scripts, where TeX has wider ones for each size.
_ONE_DESIGN = "".join(
    rf"\DeclareFontShape{{{encoding}}}{{{family}}}{{{series}}}{{{shape}}}{{<->{font}10}}{{}}"
    for encoding, family, series, shape, font in (
        ("OT1", "cmr", "m", "n", "cmr"),
        ("OT1", "cmr", "bx", "n", "cmbx"),
        ("OML", "cmm", "m", "it", "cmmi"),
        ("OML", "cmm", "b", "it", "cmmib"),
        ("OMS", "cmsy", "m", "n", "cmsy"),
    )
)
_PREAMBLES = {
    "": 10,
    _ONE_DESIGN: 4,
    r"\usepackage{txfonts}": 1,
    r"\usepackage{pxfonts}": 0.5,
    r"\usepackage{mathptmx}": 0.5,
}
# In points, with the sizes of scripts. Wikipedia and Doxygen print maths in the larger designs.
_SIZES = {(10, 7, 5): 6, (10.95, 8, 6): 1, (12, 8, 6): 2, (14.4, 10, 7): 0.5, (17.28, 12, 10): 1}
_FONTS: dict[Font, str] = {
    "upright": r"\mathrm", "bold": r"\mathbf", "script": r"\mathcal", "blackboard": r"\mathbb",
    "fraktur": r"\mathfrak", "sans": r"\mathsf", "mono": r"\mathtt",
}  # fmt: skip
_OWN_SPELLING = {"′": r"\prime", "-": r"\mbox{-}", "_": r"\_", "|": "|", "‖": r"\|", "∙": r"\bullet", "": "."}
_POINTS_PER_INCH = 72.27
_LATEX = "latex -interaction=nonstopmode -halt-on-error -no-shell-escape pages.tex"
_PAGE = 34, 7  # ems; Ghostscript cannot fit a page to its ink
_OLD_HINTING = "-dDisableFAPI -dAlignToPixels=1"  # snaps strokes to pixels, as in older manuals


def available() -> bool:
    return all(map(shutil.which, ("latex", "dvips", "dvipng", "gs")))


def typeset(rows: Sequence[Row], em: float, random: Random) -> list[Typeset]:
    """All in one font, with `em` pixels to the em. Rows that do not print are left out."""
    (preamble,) = random.choices(list(_PREAMBLES), list(_PREAMBLES.values()))
    ((size, script, smallest),) = random.choices(list(_SIZES), list(_SIZES.values()))
    dpi = round(em / size * _POINTS_PER_INCH)
    writers = [
        _Writer(Paints(), random, *(random.random() < share for share in (0.55, 0.3, 0.3))) for _ in rows
    ]
    source = [
        rf"\documentclass{{article}}\usepackage{{amsmath,amssymb,mathrsfs}}{preamble}",
        r"\def\p#1{\special{color rgb #1}}\hoffset-68pt \voffset-68pt",
        rf"\DeclareMathSizes{{{size}}}{{{size}}}{{{script}}}{{{smallest}}}",
        rf"\begin{{document}}\fontsize{{{size}}}{{{1.2 * size}}}\selectfont",
        *(writer.page(row) for writer, row in zip(writers, rows, strict=True)),
        r"\end{document}",
    ]
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "pages.tex").write_text("\n".join(source), encoding="utf-8")
        for command in (_LATEX, *_rasterisers(size, dpi, em, random)):
            done = subprocess.run(command.split(), cwd=folder, capture_output=True, check=False)
            if done.returncode:
                raise RuntimeError(f"{command} failed: {(done.stdout + done.stderr)[-800:]!r}")
        found = (
            writer.paints.find(row, Image.open(folder / f"{page}.png"), dpi * size / _POINTS_PER_INCH)
            for page, (writer, row) in enumerate(zip(writers, rows, strict=True), 1)
        )
        return [formula for formula in found if formula]


def _rasterisers(size: float, dpi: int, em: float, random: Random) -> list[str]:
    """Ghostscript is the slower, and its own fit to the pixels shows only in small type."""
    if em >= LARGE_EM or random.random() < 0.2:
        return [f"dvipng -q -T tight -D {dpi} -bg Transparent --truecolor -z 1 -o %d.png pages.dvi"]
    bits = random.choice((4, 4, 4, 4, 2))
    hinting = _OLD_HINTING * (random.random() < (0.65 if em < 19 else 0.2))
    return [
        f"dvips -q -T {_PAGE[0] * size:.0f}pt,{_PAGE[1] * size:.0f}pt pages.dvi -o pages.ps",
        f"gs -q -sDEVICE=pngalpha -r{dpi} -dTextAlphaBits={bits} {hinting} -o %d.png pages.ps",
    ]


@cache
def _command(character: str) -> str:
    symbol = Symbol(character, "letter" if character in LETTERS else "operator")
    return (_OWN_SPELLING.get(character) or write_latex((symbol,))) + " "


@dataclass(frozen=True)
class _Writer:
    """A colour holds until the next, so each is set just before TeX comes to draw its glyph or rule."""

    paints: Paints
    random: Random
    slanted_bold: bool
    stretch_all: bool
    sans_prose: bool

    def page(self, row: Row) -> str:
        style = r"\displaystyle" if self.random.random() < 0.75 else r"\textstyle"
        return rf"\shipout\hbox{{${style} {self._row(row)}$}}"

    def _row(self, row: Row) -> str:
        return "%\n".join(map(self._node, row))

    def _paint(self, node: Node, part: int = 0) -> str:
        red, green, blue = COLOURS[self.paints.take(node, part)]
        return rf"\p{{{red / 255:.3f} {green / 255:.3f} {blue / 255:.3f}}}"

    def _node(self, node: Node) -> str:
        match node:
            case Symbol():
                return self._symbol(node)
            case Space():
                return rf"\mkern{18 * node.ems:.1f}mu "
            case Fraction(bar=False):
                return rf"{{{self._row(node.numerator)} \atop {self._row(node.denominator)}}}"
            case Fraction():
                (command,) = self.random.choices((r"\frac", r"\tfrac"), (20, 1))
                above = self._row(node.numerator) + self._paint(node)
                return f"{command}{{{above}}}{{{self._row(node.denominator)}}}"
            case Root():
                paint = self._paint(node)
                index = f"[{{{self._row(node.index)}{paint}}}]" if node.index else ""
                return rf"{paint}\sqrt{index}{{{self._row(node.radicand)}}}"
            case Scripts():
                return self._scripts(node)
            case Accent():
                return self._accent(node)
            case Fenced():
                return self._fenced(node)
            case Table():
                return self._table(node)

    def _symbol(self, symbol: Symbol) -> str:
        letters = [
            rf"\mkern{self.random.uniform(4, 6.5):.1f}mu "
            if character == " "
            else self._paint(symbol, part) + self._letter(symbol, character)
            for part, character in enumerate(spell(symbol))
        ]
        if symbol.text in "…⋯":
            return r"\mathinner{" + r"\,".join(f"{{{dot}}}" for dot in letters) + "}"
        if symbol.role == "name" and self.random.random() < 0.8:
            return rf"\mathop{{{''.join(letters)}}}\nolimits "
        if symbol.role == "text":
            return "".join(f"{{{letter}}}" for letter in letters)
        return "".join(letters) + (r"\nolimits " if symbol.text in LARGE_SIGNS else "")

    def _letter(self, symbol: Symbol, character: str) -> str:
        font = font_of(symbol, character)
        command = _FONTS.get(font)
        if font == "upright" and symbol.role == "text" and self.sans_prose:
            command = _FONTS["sans"]
        if font == "fraktur" and character in "RI":
            return r"\Re " if character == "R" else r"\Im "
        if font == "bold" and (not character.isascii() or (self.slanted_bold and symbol.role == "letter")):
            command = r"\boldsymbol"
        elif font == "script" and self.random.random() < 0.15:
            command = r"\mathscr"
        return f"{command}{{{_command(character)}}}" if command else _command(character)

    def _scripts(self, node: Scripts) -> str:
        base = self._node(node.base) if node.base else "{}"
        if node.limits:
            base = rf"\mathop{{{base}}}\limits"
        elif not isinstance(node.base, Symbol | Fenced) or (
            isinstance(node.base, Symbol) and node.base.role == "letter" and self.random.random() < 0.06
        ):
            base = f"{{{base}}}"
        return base + "".join(
            f"{sign}{{{self._row(row)}}}" for sign, row in (("_", node.sub), ("^", node.sup)) if row
        )

    def _accent(self, node: Accent) -> str:
        paint, body = self._paint(node), self._row(node.body)
        if node.ornament in ("underline", "underbrace"):
            return rf"\{node.ornament}{{{body}{paint}}}"
        wide = {"hat": "widehat", "tilde": "widetilde", "bar": "overline", "vec": "overrightarrow"}
        if node.ornament in wide and self.random.random() < (0.6 if len(node.body) > 1 else 0.15):
            return rf"{paint}\{wide[node.ornament]}{{{body}}}"
        # The colour hides the letter's slant from TeX, so the accent is moved over by hand.
        skew = self.random.uniform(0, 5) * isinstance(node.body[0], Symbol)
        return rf"{paint}{{\{node.ornament}{{{body}\mkern{skew:.1f}mu}}\mkern-{skew:.1f}mu}}"

    def _fenced(self, node: Fenced) -> str:
        opening = self._paint(node, 0) if node.open else ""
        closing = self._paint(node, 1) if node.close else ""
        inner = list(walk(node.body))
        tall = any(isinstance(part, Fraction | Root) for part in inner) and self.random.random() < 0.85
        if tall or self.stretch_all or not (node.open and node.close) or Table in map(type, inner):
            left, right = r"\left", r"\right"
        else:
            (size,) = self.random.choices(("", "big", "Big"), (40, 2, 1))
            left, right = (rf"\{size}l", rf"\{size}r") if size else (r"\mathopen", r"\mathclose")
        body = self._row(node.body)
        return f"{opening}{left}{_command(node.open)}{body}{closing}{right}{_command(node.close)}"

    def _table(self, table: Table) -> str:
        body = r"\\".join(r"\relax " + "&".join(map(self._row, cells)) for cells in table.rows)
        columns = max(map(len, table.rows))
        if table.kind == "aligned":
            environment = "aligned" if columns > 1 else "gathered"
            spacing = f"\\jot{self.random.choice((0, 3, 3, 3, 7))}pt"
            return rf"{spacing}\begin{{{environment}}}{body}\end{{{environment}}}"
        align = "l" if table.kind == "cases" else self.random.choice("ccccr")
        edge = self.random.choice(("@{}", "@{}", ""))
        stretch = rf"\def\arraystretch{{{self.random.choice((1, 1, 1.2))}}}"
        return rf"{{{stretch}\begin{{array}}{{{edge}{align * columns}{edge}}}{body}\end{{array}}}}"
