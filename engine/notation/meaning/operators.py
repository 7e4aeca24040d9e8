"""Operators that stand before their operand: functions, derivatives, sums, integrals and limits."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from engine.notation.layout import Fenced, Fraction, Node, Row
from engine.notation.meaning import vocabulary
from engine.notation.meaning.term import (
    EULER,
    HOLE,
    ONE,
    UNSAID,
    Spelling,
    Term,
    derivative,
    letter,
    number,
    power,
)
from engine.notation.meaning.tokens import (
    brackets,
    core,
    is_differential,
    is_integral,
    is_letter,
    scripts,
    sign,
    significant,
    spelled,
    split,
    text,
)

if TYPE_CHECKING:
    from engine.notation.meaning.parser import Parser

_LOGARITHM_BASES = {"ln": EULER, "lg": number(10)}
_VECTOR_OPERATORS = {"·": "div", "×": "curl", "∧": "curl"}


def read_operator(parser: Parser, row: Row, start: int) -> tuple[Term, int] | None:
    """The operator that starts here applied to its operand, and where that ends."""
    node = row[start]
    if isinstance(node, Fraction):
        return _leibniz(parser, row, start, node)
    name = sign(node)
    if name == "arg" and start + 1 < len(row) and sign(row[start + 1]) in ("max", "min"):
        return _big_operator(parser, row, start + 1, name + sign(row[start + 1]))
    if name in vocabulary.BIG_OPERATORS and (scripts(node)[0] or name not in vocabulary.FUNCTIONS):
        return _big_operator(parser, row, start, vocabulary.BIG_OPERATORS[name])
    if name in vocabulary.FUNCTIONS and start + 1 < len(row):
        return _function(parser, row, start)
    symbol = text(core(node))
    if symbol in ("E", "𝔼") and "∼" in spelled(scripts(node)[0]) and start + 1 < len(row):
        return _expectation(parser, row, start)
    if symbol in ("∇", "∂", "□", "◻") or _is_nabla_with_arrow(node):
        return _differential_operator(parser, row, start)
    if (
        symbol == "Δ"
        and start + 1 < len(row)
        and (text(row[start + 1]) == "Δ" or spelled(scripts(node)[1]) == "2")
    ):
        operand, end = _next_factor(parser, row, start + 1 + (text(row[start + 1]) == "Δ"))
        return Term("laplacian", (Term("laplacian", (operand,)),)), end
    return None


def _expectation(parser: Parser, row: Row, start: int) -> tuple[Term, int]:
    """`E_{x∼p}` is an operator, with or without brackets after it."""
    end = start + 2 if isinstance(row[start + 1], Fenced) else len(row)
    spelling = Spelling("E")
    head = letter(spelling).at(row[start : start + 1])
    return Term("call", (head, parser.expression(row[start + 1 : end])), spelling), end


def _is_nabla_with_arrow(node: Node) -> bool:
    return spelled(getattr(core(node), "body", ())) == "∇" and not isinstance(core(node), Fenced)


def _next_factor(parser: Parser, row: Row, start: int) -> tuple[Term, int]:
    return parser.factor(row, start) if start < len(row) else (HOLE, start)


def _function(parser: Parser, row: Row, start: int) -> tuple[Term, int]:
    name, (sub, sup) = sign(row[start]), scripts(row[start])
    op, first = vocabulary.FUNCTIONS[name], row[start + 1]
    fenced, outer_sup, end = core(first), scripts(first)[1], start + 2
    # A logarithm takes the whole of (x)ⁿ, as its power rule is often written, and of a concentration [A].
    if (
        isinstance(fenced, Fenced)
        and fenced.open in ("(", "[", "{")
        and not (op == "log" and (outer_sup or fenced.open == "["))
    ):
        argument = parser.expression(fenced.body)
    elif sign(first) in vocabulary.FUNCTIONS or sign(first) in vocabulary.BIG_OPERATORS:
        (argument, end), outer_sup = parser.factor(row, start + 1), ()
    else:
        while end < len(row) and not isinstance(fenced, Fenced) and _continues_argument(row, end, op):
            end += 1
        argument, outer_sup = parser.signed(row[start + 1 : end]), ()
    if spelled(sup) == "−1" and f"arc{op}" in vocabulary.FUNCTIONS:
        op, sup = f"arc{op}", ()
    if op == "exp":
        term = power(EULER, argument)
    elif op == "log":
        base = parser.expression(sub) if sub else _LOGARITHM_BASES.get(name, UNSAID)
        term = _logarithm(argument, EULER if base.key == "'e" else base)
    else:
        term = Term(op, argument.args if argument.op == "list" else (argument,))
    for exponent in filter(None, (sup, outer_sup)):
        term = power(term.at(row[start:end], verbatim=False), parser.expression(exponent))
    return term, end


def _logarithm(argument: Term, base: Term) -> Term:
    # ln 2 is a constant of many laws, and is as often written 0.693.
    constant = argument.value == 2 and base is EULER
    return Term("log", (argument, base), value=math.log(2) if constant else None)


def _continues_argument(row: Row, at: int, function: str) -> bool:
    """`sin 2πft` takes the letters after it, up to the next function, sign, fraction or differential."""
    node = row[at]
    if sign(node) in ("!", "°") or sign(row[at - 1]) == "−":
        return True
    if fenced := brackets(node):  # log p(x | y) and sin ω(t − τ), but not cos θ (1 + a + b)
        is_short = len(fenced.body) <= 3 and not spelled(fenced.body).isdigit()
        return (is_letter(row[at - 1]) or sign(row[at - 1]).isalpha()) and (function == "log" or is_short)
    return is_letter(node) and not is_differential(row, at) and not hasattr(core(node), "ornament")


def _big_operator(parser: Parser, row: Row, start: int, op: str) -> tuple[Term, int]:
    """Its arguments are the body, the variable and two limits."""
    sub, sup = scripts(row[start])
    rest, end = row[start + 1 :], len(row)
    variable, lower, upper = UNSAID, UNSAID, parser.expression(sup)
    if is_integral(row[start]):
        rest, variable, length = _integrand(parser, rest)
        end = start + 1 + length
        lower = parser.expression(sub) if sup else UNSAID
    else:
        if not sub:  # with no index to share, Σx Σy is a product of two sums
            length = next(
                (at for at, node in enumerate(rest) if at and sign(node) == sign(row[start])), len(rest)
            )
            rest, end = rest[:length], start + 1 + length
        pieces = [piece for _, piece in split(significant(sub), lambda node: sign(node) in ("=", "→", "⟶"))]
        if len(pieces[0]) == 1 or (op == "limit" and len(pieces) == 2):
            variable = parser.expression(pieces[0])
            lower = parser.expression(pieces[1]) if len(pieces) == 2 else UNSAID
    body = parser.expression(rest) if rest else ONE
    return Term(op, (body, variable, lower, upper)), end


def _integrand(parser: Parser, rest: Row) -> tuple[Row, Term, int]:
    """What is integrated, over what, and how many nodes the two take."""
    places = [at for at in range(len(rest)) if is_differential(rest, at)]
    if not places:
        return _differential_in_numerator(parser, rest)
    first_inner = next((at for at, node in enumerate(rest) if is_integral(node)), len(rest))
    at = places[-1] if first_inner < places[0] else places[0]
    variable, end = parser.factor(rest, at + 1)
    if at == 0:  # the physicists' ∫dx f(x)
        return rest[end:], variable, len(rest)
    while end < len(rest) and is_differential(rest, end):
        end += 2
    return rest[: at - (sign(rest[at - 1]) == "·")], variable, end


def _differential_in_numerator(parser: Parser, rest: Row) -> tuple[Row, Term, int]:
    for at, node in enumerate(rest):
        top = significant(node.numerator) if isinstance(node, Fraction) else ()
        if isinstance(node, Fraction) and len(top) >= 2 and is_differential(top, len(top) - 2):
            without = Fraction(top[:-2], node.denominator)
            return (*rest[:at], without, *rest[at + 1 :]), parser.expression(top[-1:]), len(rest)
    return rest, UNSAID, len(rest)


def _leibniz(parser: Parser, row: Row, start: int, fraction: Fraction) -> tuple[Term, int] | None:
    """`dy/dx`, `∂²u/∂x∂y`, and `d/dx` before its operand."""
    top, bottom = significant(fraction.numerator), significant(fraction.denominator)
    if not top or not bottom or text(core(top[0])) not in vocabulary.DIFFERENTIALS:
        return None
    if len(bottom) < 2 or text(core(bottom[0])) not in vocabulary.DIFFERENTIALS:
        if spelled(top) != "∂":
            return None
        bottom = (*top, *bottom)  # ∂/x can only mean ∂/∂x
    end = start + 1
    if len(top) > 1:
        term = parser.signed(top[1:])
        if term.op == "letter" and end < len(row) and _is_a_point(parser, row[end]):
            term, end = Term("call", (term, parser.expression((row[end],))), term.spelling), end + 1
    elif end < len(row) and not isinstance(row[end], Fenced):
        term, end = parser.signed(row[end:]), len(row)
    else:
        term, end = _next_factor(parser, row, end)
    differentials = [piece for _, piece in split(bottom, lambda node: text(node) == text(bottom[0]))][1:]
    for piece in differentials:
        variable, order = parser.expression(piece), ONE
        if variable.op == "^":
            base, exponent = variable.args
            variable, order = base, exponent if scripts(top[0])[1] else ONE
        term = derivative(term, variable, order)
    return term, end


def _is_a_point(parser: Parser, node: Node) -> bool:
    """Whether a bracket after `df/dx` says where it is taken, as `(x₀)` does and `(x − x₀)` does not."""
    return isinstance(node, Fenced) and node.open == "(" and bool(parser.expression(node.body).spelling)


def _contracts(first: Node, second: Node) -> bool:
    """The same derivative with one index below and above."""
    indices = [tuple(map(spelled, scripts(node))) for node in (first, second)]
    same_sign = text(core(first)) == text(core(second))
    return same_sign and indices[0] == indices[1][::-1] and "".join(indices[0]).isalpha()


def _differential_operator(parser: Parser, row: Row, start: int) -> tuple[Term, int]:
    symbol, (sub, sup) = text(core(row[start])), scripts(row[start])
    if start + 1 < len(row) and _contracts(row[start], row[start + 1]):
        operand, end = _next_factor(parser, row, start + 2)
        return Term("d'Alembertian", (operand,)), end
    product = _VECTOR_OPERATORS.get(sign(row[start + 1])) if start + 1 < len(row) else None
    operand, end = _next_factor(parser, row, start + 1 + bool(product))
    order = spelled(sup)
    if symbol in ("□", "◻"):
        return Term("d'Alembertian", (operand,)), end
    if symbol == "∂" or (order and not order.isdigit()) or spelled(sub) in vocabulary.TENSOR_INDICES:
        if not sub and not sup:
            return Term("∂", (operand,)), end
        if order.isdigit():
            return derivative(operand, parser.expression(sub), parser.expression(sup)), end
        return derivative(operand, parser.expression(sub or sup), ONE), end
    if order in ("2", "4"):
        term = Term("laplacian", (operand,))
        return (term if order == "2" else Term("laplacian", (term,))), end
    return Term(product or "grad", (operand,)), end
