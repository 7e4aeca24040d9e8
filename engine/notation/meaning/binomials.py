"""The ways to write a binomial coefficient that look like something else."""

from __future__ import annotations

from typing import TYPE_CHECKING

from engine.notation.layout import Fenced, Row, Scripts, Symbol, Table
from engine.notation.meaning.term import Term
from engine.notation.meaning.tokens import is_letter, sign, spelled

if TYPE_CHECKING:
    from engine.notation.meaning.parser import Parser


def read_binomial(parser: Parser, row: Row, start: int) -> tuple[Term, int] | None:
    """The binomial coefficient that starts here, and where it ends."""
    match row[start : start + 3]:
        case (Scripts(base=None) as before, Scripts(base=Symbol(text="C"), sub=taken), *_) if taken:
            among, length = before.sub or before.sup, 2  # ₙCₖ
        case (Symbol(role="number") as count, Scripts(base=Symbol(text="C"), sub=taken), *after) if spelled(
            taken
        ).isdigit() and not any(map(is_letter, after)):
            among, length = (count,), 2  # a typed 5C2, but not 5C₂H₄
        case (Scripts(base=Symbol(text="C"), sub=among, sup=taken), *_) if (
            among and taken and all(map(is_letter, taken))
        ):
            length = 1  # Cₙᵏ, but not Cₙ²
        case (Fenced(open="(", body=(Table(rows=((among,), (taken,))),)), *after) if spelled(among) in (
            "n",
            "N",
        ) or (after and not sign(after[0])):
            length = 1  # a column of two is otherwise a vector
        case _:
            return None
    return Term("binomial", (parser.expression(among), parser.expression(taken))), start + length
