"""An endless, seeded mix of real and random formulas."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from engine.notation.layout import (
    Accent,
    Fenced,
    Fraction,
    Node,
    Root,
    Row,
    Scripts,
    Symbol,
    Table,
    rows_of,
    walk,
)
from engine.vision.reader.alphabet import LARGE_SIGNS
from training.data.grammar import Grammar
from training.data.spelling import glyph_count, printable

_SLIPS = {"+": "−−±", "−": "++±", "±": "+−∓", "=": "≈≠≡", "<": ">≤", ">": "<≥", "≤": "<≥", "≥": ">≤"}


def formulas(real: Sequence[Row], random: Random, *, longest: int = 64) -> Iterator[Row]:
    """Most are the grammar's. Real ones get slips and other letters, so that none is learnt by heart."""
    grammar = Grammar(random)
    while True:
        if real and random.random() < 0.42:
            row = _Changer(grammar, random).row(_part(random.choice(real), longest, random))
        else:
            row = grammar.formula()
        if row and not isinstance(row[-1], Table) and random.random() < 0.25:
            row += (Symbol(random.choice(".,.,;"), "operator"),)
        # A long formula costs as much as several short ones, and teaches less. Tables are always long.
        least = longest if Table in map(type, walk(row)) else longest / 3.5
        if printable(row) and glyph_count(row) <= random.uniform(least, longest):
            yield row


def _part(row: Row, longest: int, random: Random) -> Row:
    """Of a row that is too long, a run of its nodes or something inside one."""
    while glyph_count(row) > longest:
        if len(row) > 1:
            cut = random.randrange(1, len(row))
            row = random.choice((row[:cut], row[cut:]))
        else:
            row = random.choice(rows_of(row[0]) or ((),))
    return row


class _Changer:
    """Copies one formula. A letter that changes does so everywhere, but a slip is made in one place."""

    def __init__(self, grammar: Grammar, random: Random) -> None:
        self._grammar, self._random = grammar, random
        self._renaming = random.choice((0, 0.15, 0.5))
        self._limits = random.random() < 0.6
        self._bolding = 0.6 * (random.random() < 0.1)
        self._letters: dict[str, Symbol | None] = {}

    def row(self, row: Row) -> Row:
        return tuple(map(self._node, row))

    def _node(self, node: Node) -> Node:
        match node:
            case Symbol():
                return self._symbol(node)
            case Fraction():
                return Fraction(self.row(node.numerator), self.row(node.denominator), node.bar)
            case Root():
                return Root(self.row(node.radicand), self.row(node.index))
            case Scripts():
                is_sum = isinstance(node.base, Symbol) and node.base.text in LARGE_SIGNS[:2]
                base = node.base and self._node(node.base)
                return Scripts(
                    base, self.row(node.sub), self.row(node.sup), self._limits if is_sum else node.limits
                )
            case Accent() | Fenced():
                return replace(node, body=self.row(node.body))
            case Table():
                return Table(tuple(tuple(map(self.row, cells)) for cells in node.rows), node.kind)
        return node

    def _symbol(self, symbol: Symbol) -> Symbol:
        slips = self._random.random() < 0.12
        if slips and symbol.role == "number":
            return self._grammar.number()
        if slips and symbol.text in _SLIPS:
            return Symbol(self._random.choice(_SLIPS[symbol.text]), "operator")
        if symbol.role != "letter":
            return symbol
        if self._random.random() < 0.03:
            return self._grammar.letter()
        if symbol.text not in self._letters:
            self._letters[symbol.text] = (
                self._grammar.letter() if self._random.random() < self._renaming else None
            )
        letter = self._letters[symbol.text] or symbol
        return replace(letter, font="bold" if self._random.random() < self._bolding else letter.font)
