"""Rows become terms: infix operators, sums and products. Single factors are in `factors`."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from engine.notation.layout import Node, Row
from engine.notation.limits import MAX_DEPTH, too_deep
from engine.notation.meaning import vocabulary
from engine.notation.meaning.factors import Doubt, read_factor
from engine.notation.meaning.habits import habits_of
from engine.notation.meaning.term import (
    DOTS,
    HOLE,
    MINUS_ONE,
    ONE,
    UNSAID,
    Term,
    add,
    derivative,
    letter,
    multiply,
    reciprocal,
    rewrite,
)
from engine.notation.meaning.tokens import (
    is_differential,
    is_integral,
    is_letter,
    is_number,
    is_vector,
    sign,
    significant,
    split,
)

_LEVEL = {symbol: level for level, table in enumerate(vocabulary.INFIX_LEVELS) for symbol in table}
_AWAITS_OPERAND = vocabulary.MULTIPLYING | vocabulary.DIVIDING | vocabulary.ADDITIVE
_LONGEST_OPERATOR = 600


@dataclass(frozen=True)
class Reading:
    """One way to settle ambiguous notation: each doubt's usual answer, except for `flipped`.

    `words` are the runs of letters that may be one name, such as KE, or v_f for a typed `vf`.
    """

    flipped: frozenset[Doubt] = frozenset()
    words: frozenset[str] = frozenset()


class Parser:
    """Reads the rows of one formula, and notes the `doubts` it met and the `groups` that were written.

    A group is a bracket, fraction or root as it stood, before the normal form merged it with its neighbours.
    """

    def __init__(self, formula: Row, reading: Reading) -> None:
        self.words = reading.words
        self.doubts: set[Doubt] = set()
        self.groups: list[Term] = []
        self.habits = habits_of(formula)
        self._flipped = reading.flipped
        self._depth = 0

    def flips(self, doubt: Doubt) -> bool:
        self.doubts.add(doubt)
        return doubt in self._flipped

    def expression(self, row: Row) -> Term:
        row = significant(row)
        if not row:
            return UNSAID
        levels = [_LEVEL[symbol] for node in row if (symbol := sign(node)) in _LEVEL]
        if not levels or len(row) == 1:
            return self._sum(row).at(row)
        loosest = min(levels)
        if vocabulary.INFIX_LEVELS[loosest] is vocabulary.RELATIONS and (joint := joint_of_relations(row)):
            loosest = _LEVEL[joint]
        return self._infix(row, loosest).at(row)

    def factor(self, row: Row, start: int) -> tuple[Term, int]:
        # Operators in a row, as in sin sin x, nest without any bracket that the layout's limit would count.
        self._depth += 1
        if self._depth > 2 * MAX_DEPTH:
            raise too_deep()
        found = read_factor(self, row, start)
        self._depth -= 1
        return found

    def _infix(self, row: Row, level: int) -> Term:
        table = vocabulary.INFIX_LEVELS[level]
        pieces = list(split(row, lambda node: sign(node) in table))
        operands = [self.expression(piece) for _, piece in pieces]
        operators = [table[sign(divider)] for divider, _ in pieces if divider]
        if table is vocabulary.RELATIONS:
            links = [relation(op, *pair) for op, pair in zip(operators, pairwise(operands), strict=True)]
            return links[0] if len(links) == 1 else Term("∧", tuple(links))
        return Term("".join(dict.fromkeys(operators)), tuple(operands))

    def _sum(self, row: Row) -> Term:
        summands = [self.signed(row[start:end]) for start, end in pairwise([0, *_cuts(row), len(row)])]
        return _series("sum", summands) or add(summands)

    def signed(self, row: Row) -> Term:
        """A product, with any signs before it."""
        count = next((n for n, node in enumerate(row) if sign(node) not in vocabulary.ADDITIVE), len(row))
        signs = [
            (MINUS_ONE if sign(node) == "−" else Term(sign(node))).at((node,))
            for node in row[:count]
            if sign(node) != "+"
        ]
        body = self._product(row[count:])
        return multiply((*signs, body)).at(row) if signs else body

    def _product(self, row: Row) -> Term:
        factors: list[Term] = []
        divisor: list[Term] = []
        operator, dividing, at = "", False, 0
        while at < len(row):
            symbol = sign(row[at])
            if factors and (symbol in vocabulary.MULTIPLYING or symbol in vocabulary.DIVIDING):
                operator, dividing, at = symbol, symbol in vocabulary.DIVIDING, at + 1
                continue
            factor, end = self.factor(row, at)
            if operator in ("×", "·") and _is_scaled_vector(row[at - 2], row[at : at + 2]):
                factor, end = self._product(row[at : at + 2]), at + 2
            if dividing:
                # Juxtaposition binds tighter than a slash (h/mv), but not in a fraction of numbers (1/2 mv²).
                dividing = not (operator and is_number(row[at]) and factors[-1].op == "number")
                factors.append(reciprocal(factor))
                divisor = [factor] if operator else [*divisor, factor]
                self.groups.append(multiply(divisor))
            elif operator and (op := self._special_product(operator, factors[-1], factor)):
                left = factors.pop()
                source = (*left.nodes(), *row[at - 1 : end])
                factors.append(Term(op, (left, factor), source=source, verbatim=left.verbatim))
            elif factors and _awaits_operand(factors[-1]):
                factors.append(_apply(factors.pop(), factor))
            else:
                factors.append(factor)
            operator, at = "", end
        if not factors:
            return UNSAID
        product = _series("product", factors) or multiply(_with_derivatives(factors))
        return product.at(row)

    def _special_product(self, operator: str, left: Term, right: Term) -> str | None:
        if left.value is not None or right.value is not None or "…" in (left.op, right.op):
            return None
        if operator in "∘⊗":
            return operator
        if operator == "⊙":
            return None if self.flips("vectors") else operator
        if operator not in "·×":
            return None
        vectors = [any(map(is_vector, side.nodes())) or side.op in ("grad", "curl") for side in (left, right)]
        plain = all(side.spelling for side in (left, right))
        is_unit_vector = right.spelling and right.spelling.accent == vocabulary.ACCENTS["hat"]
        if all(vectors) or (any(vectors) and (operator == "×" or is_unit_vector)):
            return "cross" if operator == "×" else None if self.flips("vectors") else "dot"
        return ("cross" if operator == "×" else "dot") if plain and self.flips("vectors") else None


def relation(op: str, left: Term, right: Term) -> Term:
    if op in vocabulary.MIRRORED:
        return Term(vocabulary.MIRRORED[op], (right, left))
    return Term(op, (left, right))


def joint_of_relations(row: Row) -> str | None:
    """A ∨ or ∧ between whole relations, as in `x ∈ A ∨ x ∈ B`. It binds looser than they do."""
    for joints in vocabulary.JOINTS:
        pieces = list(split(row, lambda node: sign(node) in joints))  # noqa: B023
        if len(pieces) > 1 and all(
            any(sign(n) in vocabulary.RELATIONS for n in piece) for _, piece in pieces
        ):
            return next(iter(joints))
    return None


def _is_scaled_vector(left: Node, right: Row) -> bool:
    """Whether the two nodes after a vector's × are one operand, as the mv of `r × mv` is."""
    return (
        len(right) == 2
        and is_vector(left)
        and is_letter(right[0])
        and list(map(is_vector, right)) == [False, True]
    )


def _cuts(row: Row) -> Iterator[int]:
    """Where a row's summands start. An integral runs on to its differential."""
    differentials = [at for at in range(len(row)) if is_differential(row, at)]
    integral_end = 0
    for at, node in enumerate(row):
        if is_integral(node):
            integral_end = next((end for end in differentials if end > at), 0)
        elif at > integral_end and sign(node) in vocabulary.ADDITIVE:
            before = sign(row[at - 1])
            if before not in _AWAITS_OPERAND and before not in vocabulary.FUNCTIONS:
                yield at


def _series(op: str, terms: list[Term]) -> Term | None:
    """`x₁² + x₂² + … + xₙ²` as a sum over a subscript, and likewise a product."""
    shown = [term for term in terms if term.op != DOTS.op]
    if len(shown) == len(terms) or len(shown) < 2 or len({term.key for term in shown}) == 1:
        return None

    def any_index(term: Term) -> Term | None:
        return letter(term.spelling._replace(sub="i")) if term.spelling and term.spelling.sub else None

    if len({rewrite(term, any_index).key for term in shown}) > 1:
        return None
    return Term(op, (shown[0], UNSAID, UNSAID, UNSAID))


def _with_derivatives(factors: list[Term]) -> list[Term]:
    """`dy/dx` written with a slash."""
    for at, (top, bottom) in enumerate(pairwise(factors)):
        base, exponent = bottom.as_power
        if (
            exponent == -1
            and top.spelling
            and base.spelling
            and top.spelling.prefix == base.spelling.prefix == "d"
        ):
            function, variable = (
                letter(spelling._replace(prefix="")) for spelling in (top.spelling, base.spelling)
            )
            slope = derivative(function, variable, ONE).at((*top.source, *bottom.source), verbatim=False)
            return [*factors[:at], slope, *factors[at + 2 :]]
    return factors


def _has_hole(term: Term) -> bool:
    return HOLE.key in term.key


def _awaits_operand(term: Term) -> bool:
    """Each application copies the operand, so a long one is left as a product."""
    return _has_hole(term) and len(term.key) < _LONGEST_OPERATOR


def _apply(operator: Term, operand: Term) -> Term:
    """`(∇² + k²)ψ` is `∇²ψ + k²ψ`."""
    if operator.op == "+":
        return add(_apply(summand, operand) for summand in operator.args)
    if not _has_hole(operator):
        return multiply((operator, operand))
    return rewrite(operator, lambda term: operand if term.op == HOLE.op else None)
