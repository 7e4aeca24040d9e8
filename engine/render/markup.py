"""Writes a layout tree and its marks as Typst maths, in the terms of `prelude.typ`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.notation.brackets import sign_of
from engine.notation.layout import (
    Accent,
    Fenced,
    Fraction,
    Node,
    Ornament,
    Root,
    Row,
    Scripts,
    Space,
    Symbol,
    Table,
)
from engine.render.lines import break_lines, line_width, width
from engine.render.marks import Mark, Run, completed, longest_run
from engine.render.palette import Palette
from engine.render.symbols import signs, write_symbol

_ORNAMENTS: dict[Ornament, str] = {
    "hat": "hat", "bar": "overline", "vec": "arrow", "dot": "dot", "ddot": "dot.double",
    "dddot": "dot.triple", "tilde": "tilde", "check": "caron", "breve": "breve", "acute": "acute",
    "grave": "grave", "ring": "circle", "underline": "underline", "overbrace": "overbrace",
    "underbrace": "underbrace", "cancel": "cancel",
}  # fmt: skip
_SIZES = ("display", "inline", "script", "sscript")
_DISPLAY, _INLINE, _SCRIPT, _SMALLEST = range(4)
_BADGE_WIDTH = 0.6  # ems


def write_markup(row: Row, marks: Sequence[Mark], palette: Palette) -> str:
    whole_marks = tuple(completed(mark, row) for mark in marks)
    return _Writer(palette, whole_marks, line_width(row), _DISPLAY).row(row)


@dataclass(frozen=True)
class _Writer:
    """Writes at one place in the tree. `marks` are those not yet outlined around that place.

    Typst forgets the size of maths inside a box or a table, so `size` keeps track of it.
    """

    palette: Palette
    marks: tuple[Mark, ...]
    limit: float
    size: int

    def row(self, row: Row, *, continues: bool = False) -> str:
        """With `continues`, an operand comes before the row, so that a leading sign is spaced as binary."""
        run = longest_run(row, self.marks)
        outlined_whole = run and all(isinstance(node, Space) for node in row[: run.start] + row[run.end :])
        if not outlined_whole and len(lines := break_lines(row, self.marks, self.limit)) > 1:
            first, *others = lines
            return self._stack([self.row(first), *(f"quad {self._line(line)}" for line in others)])
        return self._line(row, continues=continues) or "ghost"

    def _line(self, row: Row, *, continues: bool = True) -> str:
        run = longest_run(row, self.marks)
        if not run:
            return self._unmarked(row, continues=continues)
        before, after = row[: run.start], row[run.end :]
        follows_operand = not sign_of(before[-1]) if before else continues
        # Typst would keep a space beside a box, so these are joined without.
        return (
            self._line(before, continues=continues)
            + self._outline(row[run.start : run.end], run, continues=follows_operand)
            + self._line(after, continues=not sign_of(row[run.end - 1]))
        )

    def _unmarked(self, row: Row, *, continues: bool) -> str:
        parts = []
        for node in row:
            # Typst takes a sign for unary at the start of a box, and after a name as in `pH − 7`.
            if continues and sign_of(node):
                parts.append("ghost")
            parts.append(self._node(node))
            base = node.base if isinstance(node, Scripts) else node
            continues = isinstance(base, Symbol) and base.role == "name"
        return " ".join(parts)

    def _outline(self, row: Row, run: Run, *, continues: bool) -> str:
        inner = replace(self, marks=tuple(mark for mark in self.marks if mark not in run.marks))
        body = inner.row(row, continues=continues)
        if continues and sign_of(row[-1]):
            body += " ghost"
        if run.marks[0].slip:
            return f"slip({self._sized(body)})"
        numbers = sorted({mark.number for mark in run.marks if mark.number is not None})
        if len(numbers) > 1 and (missing := len(numbers) * _BADGE_WIDTH - width(row) / 2) > 0:
            body = f"#h({missing / 2:.2f} * unit) {body} #h({missing / 2:.2f} * unit)"
        colours = [f'rgb("{self.palette.mark(number)}")' for number in numbers] or ["faint"]
        badges = "".join(
            f", #badge({number}, {colour})" for number, colour in zip(numbers, colours, strict=False)
        )
        return f"outlined({self._sized(body)}, #{colours[0]}{badges})"

    def _node(self, node: Node) -> str:
        match node:
            case Symbol():
                return write_symbol(node)
            case Space():
                return f"#h({width((node,)):.3f}em)"
            case Fraction():
                parts = replace(self, size=min(self.size + 1, _SMALLEST))
                above, below = parts.row(node.numerator), parts.row(node.denominator)
                return f"frac({above}, {below})" if node.bar else parts._stack([above, below], "center")
            case Root(index=()):
                return f"sqrt({self.row(node.radicand)})"
            case Root():
                return f"root({replace(self, size=_SMALLEST).row(node.index)}, {self.row(node.radicand)})"
            case Scripts():
                return self._scripts(node)
            case Accent(ornament="box"):
                return f"framed({self._sized(self.row(node.body))})"
            case Accent():
                return f"{_ORNAMENTS[node.ornament]}({self.row(node.body)})"
            case Fenced():
                return f"lr({signs(node.open)} {self.row(node.body)} {signs(node.close)})"
            case Table():
                return self._table(node)

    def _scripts(self, node: Scripts) -> str:
        base = self.row((node.base,) if node.base else ())
        small = replace(self, size=_SCRIPT if self.size < _SCRIPT else _SMALLEST)
        scripts = "".join(
            f", {side}: {small.row(row)}" for side, row in (("b", node.sub), ("t", node.sup)) if row
        )
        return f"attach({'limits' if node.limits else 'scripts'}({base}){scripts})"

    def _table(self, table: Table) -> str:
        if table.kind == "aligned":
            return self._stack([self._aligned_line(cells) for cells in table.rows])
        writer = replace(self, size=max(self.size, _INLINE))
        rows = (", ".join(writer._sized(writer.row(cell)) for cell in cells) for cells in table.rows)
        align = "left" if table.kind == "cases" else "center"
        return f"mat(align: #{align}, {'; '.join(row or 'ghost' for row in rows) or 'ghost'})"

    def _aligned_line(self, cells: tuple[Row, ...]) -> str:
        """The cells are joined, so that one outline can hold both sides of a relation."""
        row: list[Node] = []
        for column, cell in enumerate(cells):
            if row and column % 2 == 0 and not sign_of(row[-1]):
                row.append(Space(1))
            row += cell
        if len(cells) > 1 and not cells[0]:
            return f"quad {self.row(tuple(row), continues=True)}"
        return self.row(tuple(row))

    def _stack(self, lines: Sequence[str], align: str = "left") -> str:
        return f"mat(align: #{align}, {'; '.join(map(self._sized, lines)) or 'ghost'})"

    def _sized(self, source: str) -> str:
        return f"{_SIZES[self.size]}({source}, cramped: #false)"
