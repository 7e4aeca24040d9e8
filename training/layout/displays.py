"""Formulas as pages display them: longer, wider apart and wordier than those that the reader learns from."""

from collections.abc import Iterator, Sequence
from random import Random

from engine.notation.layout import Fenced, Row, Space, Symbol, Table
from engine.vision.conditions import measure
from training.data.formulas import formulas
from training.data.spelling import printable

_LINKS = ("and", "and", "or", "if", "for", "with", "where", "for all", "when", "such that")
_HEADS = ("minimize", "maximize", "find", "subject to", "such that", "Step 1:", "otherwise", "given")
_EQUALS, _COMMA = Symbol("=", "operator"), Symbol(",", "operator")


def displays(real: Sequence[Row], prose: Sequence[str], random: Random) -> Iterator[Row]:
    makers = _Makers(real, prose, random)
    shares = {
        makers.as_written: 9,
        makers.generated: 5,
        makers.side_by_side: 3,
        makers.with_remark: 0.8,
        makers.with_heads: 0.5,
        makers.matrices: 1.2,
    }
    while True:
        [make] = random.choices(list(shares), list(shares.values()))
        if printable(row := make()) and 3 <= measure(row).width <= 75:
            yield row


class _Makers:
    def __init__(self, real: Sequence[Row], prose: Sequence[str], random: Random) -> None:
        self._random, self._prose = random, prose
        self._formulas = formulas(real, random)
        # Most real maths is a symbol or two from running text.
        self._written = [row for row in real if measure(row).width >= (8 if measure(row).relations else 16)]

    def as_written(self) -> Row:
        return self._random.choice(self._written)

    def generated(self) -> Row:
        # A sentence is not a display, however it is placed.
        return next(
            row for row in self._formulas if not (isinstance(row[0], Symbol) and row[0].role == "text")
        )

    def side_by_side(self) -> Row:
        random, row = self._random, self._statement(24)
        for _ in range(random.choice((1, 1, 1, 2, 3))):
            space = Space(random.choice((1, 1, 2, 2, 2.4, 3)))
            link = (Symbol(random.choice(_LINKS), "text"), space) * (random.random() < 0.35)
            row += (*(_COMMA,) * (random.random() < 0.6), space, *link, *self._statement(14))
        return row

    def with_remark(self) -> Row:
        words = [word for word in self._random.choice(self._prose).split() if word.isalpha()]
        remark = self._random.choice(("{}", "({})")).format(" ".join(words[1 : self._random.randint(3, 7)]))
        return *self._statement(24), Space(self._random.choice((1, 2))), Symbol(remark, "text")

    def with_heads(self) -> Row:
        heads = self._random.sample(_HEADS, self._random.randint(1, 3))
        lines = tuple(((Symbol(head, "text"),), (Space(1), *self._statement(20))) for head in heads)
        return (Table(lines, "aligned"),)

    def matrices(self) -> Row:
        """Those that hold only numbers differ from a table by little but their brackets."""
        random = self._random
        height = random.randint(2, 6)
        name = self._matrix(height, 1) if random.random() < 0.3 else Symbol(random.choice("ABMRQx"), "letter")
        factor = (self._matrix(height, 1),) * (random.random() < 0.3)
        return name, _EQUALS, self._matrix(height, random.randint(2, 6)), *factor

    def _matrix(self, height: int, width: int) -> Fenced:
        random = self._random
        places, letters = random.choice((0, 0, 0, 1, 3)), random.choice((0, 0, 0.5, 1))

        def cell() -> Row:
            if random.random() < letters:
                return next(row for row in self._formulas if measure(row).width <= 2)
            return (Symbol(f"{random.expovariate(0.6):.{places}f}", "number"),)

        cells = tuple(tuple(cell() for _ in range(width)) for _ in range(height))
        brackets = random.choice(("[]", "[]", "()"))
        return Fenced(brackets[0], (Table(cells, "matrix"),), brackets[1])

    def _statement(self, widest: int) -> Row:
        while True:
            size = measure(row := self.generated())
            if size.relations == 1 and size.width <= widest and not isinstance(row[0], Table):
                return row
