"""The operator tree's node, and the constructors that keep it in normal form.

Sums and products are flat and unordered, `a/b` is `a·b⁻¹`, `−a` is `−1·a`, and a root is a power.
Numbers are not multiplied together, because each may stand in for a letter of a known formula.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from engine.notation.layout import Node, Row

UNORDERED = frozenset({"+", "*", "=", "≠", "dot", "∧", "∨", "∪", "∩", "⊕", "max", "min", "gcd", "lcm"})


class Spelling(NamedTuple):
    """How a quantity is written: `Δx̄_i` has the prefix Δ, the stem x, a bar and the subscript i."""

    stem: str
    prefix: str = ""
    accent: str = ""
    sub: str = ""

    def __str__(self) -> str:
        return self.prefix + self.stem + self.accent + (f"_{self.sub}" if self.sub else "")


class Term:
    """An operator with its arguments, or a leaf. Never changed once built.

    `key` is equal for terms that differ only in order and notation. `value` is set for plain numbers
    and their products and powers. `spelling` is set for what can pass as one letter: `x`, `ψ(x, t)`,
    `a_{n+1}`. `source` is where the term stands, and `verbatim` says that those nodes spell it exactly,
    which the `r²` of `1/r²` does not do for `r⁻²`. A number with a unit has a `dimension`.
    """

    __slots__ = ("args", "dimension", "key", "op", "source", "spelling", "value", "verbatim")

    def __init__(
        self,
        op: str,
        args: tuple[Term, ...] = (),
        spelling: Spelling | None = None,
        value: float | None = None,
        key: str = "",
        source: Row = (),
        verbatim: bool = False,
        dimension: str = "",
    ) -> None:
        self.op = op
        self.args = args
        self.spelling = spelling
        self.value = value if value is None or abs(value) < math.inf else None
        self.key = key or _key(self)
        self.source = source
        self.verbatim = verbatim
        self.dimension = dimension

    def __repr__(self) -> str:
        return self.key

    def __reduce__(self) -> tuple[type[Term], tuple[object, ...]]:
        """Stored terms leave their source behind."""
        return Term, (self.op, self.args, self.spelling, self.value, self.key)

    def at(self, source: Row, *, verbatim: bool = True) -> Term:
        return Term(self.op, self.args, self.spelling, self.value, self.key, source, verbatim, self.dimension)

    def walk(self) -> Iterator[Term]:
        pending = [self]
        while pending:
            term = pending.pop()
            yield term
            pending += reversed(term.args)

    def nodes(self) -> Iterator[Node]:
        """The layout nodes that a mark for this term goes around."""
        if self.source:
            yield from self.source
        else:
            for argument in self.args:
                yield from argument.nodes()

    @property
    def has_letters(self) -> bool:
        return "'" in self.key

    @property
    def factors(self) -> tuple[Term, ...]:
        return self.args if self.op == "*" else (self,)

    @property
    def summands(self) -> tuple[Term, ...]:
        return self.args if self.op == "+" else (self,)

    @property
    def as_power(self) -> tuple[Term, float]:
        """The base and the numeric exponent, which is 1 for anything but such a power."""
        if self.op == "^" and (exponent := self.args[1].value) is not None:
            return self.args[0], exponent
        return self, 1.0


def _key(term: Term) -> str:
    if term.value is not None:
        return f"{term.value:.10g}"
    if term.op == "letter":
        return f"'{term.spelling}"
    if not term.args:
        return term.op
    if term.op == "*":
        keys = [factor.key for factor in term.args if factor.value is None]
        if (scale := coefficient(term.args)) != 1:
            keys.append(f"{scale:.10g}")
        return keys[0] if len(keys) == 1 else f"*({','.join(sorted(keys))})"
    keys = [argument.key for argument in term.args]
    return f"{term.op}({','.join(sorted(keys) if term.op in UNORDERED else keys)})"


def coefficient(factors: Iterable[Term]) -> float:
    return math.prod(factor.value for factor in factors if factor.value is not None)


def number(value: float, dimension: str = "") -> Term:
    return Term("number", value=value, dimension=dimension)


def letter(spelling: Spelling) -> Term:
    return Term("letter", spelling=spelling)


ZERO, ONE, MINUS_ONE = number(0), number(1), number(-1)
PI = Term("π", value=math.pi)
EULER = Term("e")
DOTS = Term("…")
UNSAID = Term("_")  # an argument that notation leaves out, such as the variable of y′ or a logarithm's base
HOLE = Term("□")  # the missing operand of an operator in brackets, as in (∇² + k²)


def add(terms: Iterable[Term]) -> Term:
    flat = tuple(summand for term in terms for summand in term.summands)
    return flat[0] if len(flat) == 1 else Term("+", flat)


def multiply(terms: Iterable[Term]) -> Term:
    terms = tuple(terms)
    if len(terms) <= 1:
        return terms[0] if terms else ONE
    if all(term.value is not None for term in terms):
        flat = tuple(factor for term in terms for factor in term.factors)
        return Term("*", flat, value=coefficient(flat))
    # Beside letters, a fraction of numbers such as 4/3 is one coefficient.
    lettered = any(term.has_letters for term in terms)
    kept_whole = [lettered and term.value is not None for term in terms]
    groups = ((term,) if whole else term.factors for term, whole in zip(terms, kept_whole, strict=True))
    return Term("*", tuple(factor for group in groups for factor in group))


@lru_cache(maxsize=256)  # each candidate asks for the same few
def negate(term: Term) -> Term:
    if term.op == "number" and term.value is not None:
        return number(-term.value, term.dimension).at(term.source, verbatim=False)
    factors = term.factors
    for place, factor in enumerate(factors):
        if factor.op == "number" and factor.value == -1:
            rest = factors[:place] + factors[place + 1 :]
            return rest[0] if len(rest) == 1 else multiply(rest).at(term.source, verbatim=False)
    return multiply((MINUS_ONE, term)).at(term.source, verbatim=False)


@lru_cache(maxsize=64)
def opposite(term: Term) -> Term:
    """Negates each summand, where `negate` would put a minus before a bracket."""
    return add(map(negate, term.summands)).at(term.source, verbatim=False)


def power(base: Term, exponent: Term) -> Term:
    scale = exponent.value
    if scale is None or base.op == EULER.op:
        return Term("^", (base, exponent))
    # A fraction of numbers is one letter's value in (1/3)², and two letters' under a root.
    if base.op == "*" and (coefficient(base.args) > 0 if scale % 1 else base.value is None):
        return multiply(_raised(factor, scale) for factor in base.args)
    if base.op == "^" and base.value is None:
        inner, first = base.args
        if first.value is not None and inner.op != "e":
            return inner if first.value * scale == 1 else Term("^", (inner, number(first.value * scale)))
        if scale == -1:
            return Term("^", (inner, negate(first)))
    return Term("^", (base, exponent), value=_real_power(base.value, scale))


def reciprocal(term: Term) -> Term:
    return multiply(_raised(factor, -1) for factor in term.factors)


def _raised(factor: Term, exponent: float) -> Term:
    base, first = factor.as_power
    if factor.value is not None and base is not factor:
        raised = Term("^", (base, number(first * exponent)), value=_real_power(factor.value, exponent))
    else:
        raised = power(factor, number(exponent))
    return raised.at(factor.source, verbatim=False)


def _real_power(base: float | None, exponent: float) -> float | None:
    try:
        return None if base is None else math.pow(base, exponent)
    except (ValueError, OverflowError):
        return None


def derivative(function: Term, variable: Term, order: Term) -> Term:
    if function.op == "derivative" and order.value:
        inner, first_variable, first_order = function.args
        if first_variable.key == variable.key and first_order.value:
            function, order = inner, number(first_order.value + order.value)
    return Term("derivative", (function, variable, order))


def rewrite(term: Term, replace: Callable[[Term], Term | None]) -> Term:
    """The term with each outermost subterm for which `replace` has an answer replaced by it."""
    if (replacement := replace(term)) is not None:
        return replacement
    arguments = tuple(rewrite(argument, replace) for argument in term.args)
    if arguments == term.args:
        return term
    match term.op:
        case "+":
            rebuilt = add(arguments)
        case "*":
            rebuilt = multiply(arguments)
        case "^":
            rebuilt = power(*arguments)
        case "derivative" if not term.spelling:
            rebuilt = derivative(*arguments)
        case _:
            rebuilt = Term(term.op, arguments, term.spelling)
    return rebuilt.at(term.source, verbatim=False)
