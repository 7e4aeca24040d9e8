"""Terms back to layout: as the user wrote them where possible, else put together from their parts."""

from collections.abc import Iterable

from engine.notation.layout import Fenced, Fraction, Node, Root, Row, Scripts, Symbol
from engine.notation.meaning.term import UNSAID, Spelling, Term, coefficient, multiply, negate, number, power

_INFIX = {"cross": "×", "dot": "·", "given": "|"}
_PREFIX = {"grad": "∇", "div": "∇·", "curl": "∇×", "laplacian": "∇²", "d'Alembertian": "□"}
_MINUS, _PLUS, _TIMES, _COMMA = (Symbol(sign, "operator") for sign in "−+·,")


def write_term(term: Term) -> Row:
    if term.verbatim and term.source:
        return term.source
    match term.op, term.args:
        case "number", _:
            return (Symbol(f"{term.value:.6g}".replace("-", "−"), "number"),)
        case "letter", _ if term.spelling:
            return _letter(term.spelling)
        case "+", (first, *rest):
            return write_term(first) + tuple(node for summand in rest for node in write_signed(summand))
        case "*" | "^", _:
            return _product(term)
        case "call", (head, *arguments):
            return (*write_term(head), _listed(arguments))
        case "index", (head, index):
            return (Scripts(_one_node(head), sub=write_term(index)),)
        case "derivative", (function, _, order):
            primes = "′" * int(order.value) if order.value in (1, 2, 3) else ""
            return (
                Scripts(
                    _one_node(function), sup=(Symbol(primes, "operator") if primes else _listed([order]),)
                ),
            )
        case "!", (argument,):
            return _one_node(argument), Symbol("!", "operator")
        case op, (argument,) if op in _PREFIX:
            return Symbol(_PREFIX[op], "operator"), *_factor(argument)
        case op, ():
            return (Symbol(op.rpartition(" ")[2], "letter" if op.isalpha() else "operator"),)
        case op, (left, right) if op in _INFIX or not op[0].isalpha():
            return (*write_term(left), Symbol(_INFIX.get(op, op), "operator"), *write_term(right))
    return Symbol(term.op, "name"), _listed(term.args[:1] if term.op == "log" else term.args)


def write_signed(term: Term) -> Row:
    """A summand with its sign, also when that is a plus."""
    row = write_term(term)
    return row if getattr(row[0], "text", "")[:1] in ("+", "−", "±", "∓") else (_PLUS, *row)


def _letter(spelling: Spelling) -> Row:
    name = Symbol(spelling.stem + spelling.accent, "letter" if len(spelling.stem) == 1 else "name")
    sub = tuple(Symbol(char, "number" if char.isdigit() else "letter") for char in spelling.sub)
    return (*(Symbol(char, "letter") for char in spelling.prefix), Scripts(name, sub) if sub else name)


def _product(term: Term) -> Row:
    if coefficient(term.factors) < 0 and any(factor.value == -1 for factor in term.factors):
        return (_MINUS, *_factor(negate(term)))
    roots = [factor for factor in term.factors if abs(factor.as_power[1]) == 0.5]
    if len(roots) > 1:
        radicand = multiply(power(root, number(2)) for root in roots)
        others = [factor for factor in term.factors if factor not in roots]
        return (*(write_term(multiply(others)) if others else ()), Root(write_term(radicand)))
    # What was written as A⁻¹ stays so, for a matrix is not divided by.
    top = [factor for factor in term.factors if factor.as_power[1] > 0 or factor.verbatim]
    bottom = [
        power(base, number(-n)) if n != -1 else base
        for base, n in (f.as_power for f in term.factors if f not in top)
    ]
    if not bottom:
        return _juxtaposed(top)
    return (Fraction(_juxtaposed(top or [number(1)], alone=True), _juxtaposed(bottom, alone=True)),)


def _juxtaposed(factors: list[Term], *, alone: bool = False) -> Row:
    if alone and len(factors) == 1 and factors[0].op != "^":
        return write_term(factors[0])
    row: Row = ()
    for factor in factors:
        row += (_TIMES,) if row and factor.op == "number" else ()
        row += _power(factor) if factor.op == "^" and not factor.verbatim else _factor(factor)
    return row


def _power(term: Term) -> Row:
    base, exponent = term.args
    if exponent.value == 0.5:
        return (Root(write_term(base)),)
    return (Scripts(_one_node(base), sup=write_term(exponent)),)


def _factor(term: Term) -> Row:
    return (_one_node(term),) if term.op == "+" else write_term(term)


def _one_node(term: Term) -> Node:
    row = write_term(term)
    return row[0] if len(row) == 1 else Fenced("(", row, ")")


def _listed(terms: Iterable[Term]) -> Fenced:
    nodes = [node for term in terms if term.op != UNSAID.op for node in (_COMMA, *write_term(term))]
    return Fenced("(", tuple(nodes[1:]), ")")
