"""A layout tree as the linked glyphs that the reader should find: the reverse of `reader.assembly`."""

from dataclasses import replace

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
from engine.vision.reader.alphabet import FRACTION, ROOT, Gap, Glyph, Link
from training.data.picture import Owner
from training.data.spelling import font_of, spell

_WIDE = 0.8  # ems
_Hook = tuple[int, Link]  # what the next glyph hangs from


class UnlinkableError(ValueError):
    """The formula is laid out in a way that the reader's links cannot say."""


def linked_glyphs(row: Row) -> dict[Owner, Glyph]:
    """In the order that the glyphs' `parent` counts in."""
    linker = _Linker()
    linker.row(row, (0, Link.NEXT))
    return dict(zip(linker.owners, linker.glyphs, strict=True))


class _Linker:
    def __init__(self) -> None:
        self.owners: list[Owner] = []
        self.glyphs: list[Glyph] = []
        self._gap = Gap.NONE

    def row(self, row: Row, hook: _Hook) -> _Hook:
        """Returns the hook for whatever follows the row on its line."""
        for position, node in enumerate(row):
            before, after = row[position - 1] if position else None, row[position + 1 : position + 2]
            if isinstance(node, Table) and (after or hook[1] == Link.TABLE):
                raise UnlinkableError("only a bracket can end a table")
            if isinstance(node, Scripts) and node.base is None:
                if isinstance(before, Scripts):
                    self._scripts(node, hook[0], Link.OUTER_SUB, Link.OUTER_SUP)
                elif not (after and isinstance(after[0], Symbol | Scripts) and _base(after[0])):
                    raise UnlinkableError("scripts on nothing")
                continue
            first = len(self.glyphs)
            hook = self._node(node, hook)
            if (
                isinstance(before, Scripts)
                and before.base is None
                and not _follows_scripts(row, position - 1)
            ):
                self._scripts(before, first, Link.PRE_SUB, Link.PRE_SUP)
        self._gap = Gap.NONE
        return hook

    def _add(self, owner: Owner, shape: str, hook: _Hook, font: Font = "") -> int:
        follows = hook[1] == Link.NEXT and bool(self.glyphs)
        in_words = follows and font in ("upright", "mono") and self.glyphs[hook[0]].font == font
        gap = self._gap if follows and (self._gap == Gap.WIDE or in_words) else Gap.NONE
        self.owners.append(owner)
        self.glyphs.append(Glyph(shape, font, gap, *hook))
        self._gap = Gap.NONE
        return len(self.glyphs) - 1

    def _node(self, node: Node, hook: _Hook) -> _Hook:
        match node:
            case Symbol():
                return self._symbol(node, hook)
            case Space():
                self._gap = max(self._gap, Gap.WIDE if node.ems >= _WIDE else Gap.WORD)
                return hook
            case Fraction(bar=False):
                return self._table(
                    Table(((node.numerator,), (node.denominator,)), "matrix"), hook, Link.STACK
                )
            case Table():
                return self._table(node, hook, Link.LINE)
            case Fraction():
                head = self._add((node, 0), FRACTION, hook)
                self.row(node.numerator, (head, Link.ABOVE))
                self.row(node.denominator, (head, Link.BELOW))
            case Root():
                head = self._add((node, 0), ROOT, hook)
                self.row(node.index, (head, Link.ABOVE))
                self.row(node.radicand, (head, Link.INSIDE))
            case Accent():
                head = self._add((node, 0), node.ornament, hook)
                self.row(node.body, (head, Link.INSIDE))
            case Fenced():
                hook = self.row(node.body, self._bracket(node, 0, hook))
                return self._bracket(node, 1, hook)
            case Scripts():
                head = self._scripted(node, hook)
        return head, Link.NEXT

    def _symbol(self, symbol: Symbol, hook: _Hook) -> _Hook:
        if symbol.role == "name":
            self._gap = max(self._gap, Gap.WORD)
        for part, character in enumerate(spell(symbol)):
            if character == " ":
                self._gap = max(self._gap, Gap.WORD)
            else:
                hook = self._add((symbol, part), character, hook, font_of(symbol, character)), Link.NEXT
        if symbol.role == "name":
            self._gap = Gap.WORD
        return hook

    def _bracket(self, node: Fenced, side: int, hook: _Hook) -> _Hook:
        shape = (node.open, node.close)[side]
        return (self._add((node, side), shape, hook), Link.NEXT) if shape else hook

    def _scripted(self, node: Scripts, hook: _Hook) -> int:
        count = len(self.glyphs)
        head, _ = self.row((node.base,) if node.base else (), hook)
        if head < count or len(self.glyphs) == count:
            raise UnlinkableError("scripts on nothing")
        if node.limits:
            self._scripts(node, head, Link.BELOW, Link.ABOVE)
        elif isinstance(node.base, Scripts) and (node.sub or node.base.sup):
            self._scripts(node, head, Link.OUTER_SUB, Link.OUTER_SUP)
        else:  # {k_2}^2 is k_2^2 to any reader
            self._scripts(node, head, Link.SUB, Link.SUP)
        return head

    def _scripts(self, node: Scripts, head: int, lower: Link, upper: Link) -> None:
        for row, link in ((node.sub, lower), (node.sup, upper)):
            if row and any((glyph.parent, glyph.link) == (head, link) for glyph in self.glyphs[head:]):
                raise UnlinkableError("two rows in one place")
            self.row(row, (head, link))

    def _table(self, table: Table, hook: _Hook, link: Link) -> _Hook:
        line_hook = (hook[0], Link.TABLE) if hook[1] == Link.NEXT and self.glyphs else hook
        for cells in table.rows:
            first, cell_hook = len(self.glyphs), line_hook
            for cell in cells:
                start = len(self.glyphs)
                cell_hook = self.row(cell, cell_hook)
                if table.kind != "aligned" and first < start < len(self.glyphs):
                    self.glyphs[start] = replace(self.glyphs[start], gap=Gap.WIDE)
            if len(self.glyphs) > first:
                line_hook = first, link
        return hook


def _base(node: Symbol | Scripts) -> Node | None:
    return node.base if isinstance(node, Scripts) else node


def _follows_scripts(row: Row, position: int) -> bool:
    return position > 0 and isinstance(row[position - 1], Scripts)
