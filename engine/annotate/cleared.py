"""A normal form that an equation keeps when it is solved for another variable.

Everything goes to one side and is multiplied out, with denominators, roots and exponentials undone:
`v = √(2K/m)` and `K = ½mv²` both become `2K − mv² = 0`, up to the sign.
"""

import math
from collections import defaultdict
from functools import reduce

from engine.notation.meaning.term import UNSAID, ZERO, Term, add, multiply, number, power

MAX_SUMMANDS = 24

Monomial = tuple[tuple[str, float], ...]  # the keys of its atoms, sorted, with their exponents
Polynomial = dict[Monomial, float]


class _TooLongError(Exception):
    pass


def cleared(equation: Term) -> Term | None:
    """None for an identity of algebra, which cancels to nothing, and for one that grows too long."""
    try:
        return _Expansion().cleared(*equation.args)
    except (_TooLongError, ArithmeticError, ValueError):
        return None


class _Expansion:
    def __init__(self) -> None:
        self._atoms: dict[str, Term] = {}

    def cleared(self, left: Term, right: Term) -> Term | None:
        left, right = _without_inverse_function(left, right)
        if ZERO.key not in (left.key, right.key) and any(map(_is_exponential, left.factors + right.factors)):
            whole = _minus(self._logarithm(left), self._logarithm(right))
        else:
            whole = _minus(self._expand(left), self._expand(right))
        for _ in range(3):
            if len(whole) < 2:
                return None
            before, whole = whole, self._without_roots(self._without_denominators(whole))
            if whole == before:
                break
        if len(whole) < 2:
            return None
        unit = min(map(abs, whole.values()))
        return Term("=", (add(self._term(monomial, scale / unit) for monomial, scale in whole.items()), ZERO))

    def _term(self, monomial: Monomial, scale: float) -> Term:
        factors = [self._atoms[key] if n == 1 else power(self._atoms[key], number(n)) for key, n in monomial]
        return multiply(factors if math.isclose(scale, 1) else [number(scale), *factors])

    def _atom(self, term: Term, exponent: float = 1) -> Polynomial:
        self._atoms.setdefault(term.key, term)
        return {((term.key, exponent),): 1.0}

    def _expand(self, term: Term) -> Polynomial:
        if term.value is not None:
            return {(): term.value} if term.value else {}
        if term.op == "+":
            return _total([self._expand(summand) for summand in term.args])
        if term.op == "*":
            return reduce(_times, map(self._expand, term.args))
        if term.op == "log":
            return _times(self._logarithm(term.args[0]), self._per_logarithm(term.args[1]))
        base, exponent = term.as_power
        if base.op == "+" and exponent in (2, 3, 4):
            return reduce(_times, [self._expand(base)] * int(exponent))
        return self._atom(base, exponent) if base.op != "e" else self._atom(term)

    def _logarithm(self, term: Term) -> Polynomial:
        if term.op == "e":
            return {(): 1.0}
        if term.value is not None and term.value > 0:
            return {(): math.log(term.value)} if term.value != 1 else {}
        if term.op == "*":
            return _total([self._logarithm(factor) for factor in term.args])
        if term.op == "^":
            return _times(self._expand(term.args[1]), self._logarithm(term.args[0]))
        return self._atom(Term("log", (term, UNSAID)))

    def _per_logarithm(self, base: Term) -> Polynomial:
        if base.op in ("e", UNSAID.op):
            return {(): 1.0}
        return {(): 1 / math.log(base.value)} if base.value else self._atom(Term("log", (base, UNSAID)), -1)

    def _without_denominators(self, whole: Polynomial) -> Polynomial:
        """Divides by the lowest power of each atom, then multiplies out the brackets that came up."""
        exponents = [dict(monomial) for monomial in whole]
        keys = sorted({key for monomial in exponents for key in monomial})
        lowest = ((key, min(monomial.get(key, 0) for monomial in exponents)) for key in keys)
        whole = _times(whole, {tuple((key, -n) for key, n in lowest if n): 1.0})
        return _total(
            [
                reduce(_times, map(self._multiplied_out, monomial), {(): scale})
                for monomial, scale in whole.items()
            ]
        )

    def _multiplied_out(self, factor: tuple[str, float]) -> Polynomial:
        atom, exponent = self._atoms[factor[0]], factor[1]
        if atom.op == "+" and exponent in (1, 2, 3, 4):
            return reduce(_times, [self._expand(atom)] * int(exponent))
        return {(factor,): 1.0}

    def _without_roots(self, whole: Polynomial) -> Polynomial:
        """Where the summands fall into two groups by their roots, squares or cubes both."""
        groups: defaultdict[Monomial, Polynomial] = defaultdict(dict)
        for monomial, scale in whole.items():
            groups[tuple((key, round(n % 1, 6)) for key, n in monomial if n % 1)][monomial] = scale
        if len(groups) != 2:
            return whole
        first, second = groups.values()
        fractions = [n for roots in groups for _, n in roots]
        for degree in (2, 3, 4):
            if all(abs(n * degree - round(n * degree)) < 1e-4 for n in fractions):
                return _minus(reduce(_times, [first] * degree), reduce(_times, [_minus({}, second)] * degree))
        return whole


def _is_exponential(factor: Term) -> bool:
    return factor.op == "^" and factor.args[1].value is None


def _without_inverse_function(left: Term, right: Term) -> tuple[Term, Term]:
    for side, other in ((left, right), (right, left)):
        if side.op.startswith("arc") and len(side.args) == 1:
            return side.args[0], Term(side.op.removeprefix("arc"), (other,))
    return left, right


def _total(polynomials: list[Polynomial]) -> Polynomial:
    result: Polynomial = {}
    for polynomial in polynomials:
        for monomial, scale in polynomial.items():
            before = result.pop(monomial, 0)
            if not math.isclose(before, -scale):
                result[monomial] = before + scale
    if len(result) > MAX_SUMMANDS:
        raise _TooLongError
    return result


def _minus(left: Polynomial, right: Polynomial) -> Polynomial:
    return _total([left, {monomial: -scale for monomial, scale in right.items()}])


def _times(left: Polynomial, right: Polynomial) -> Polynomial:
    return _total([{_merged(a, b): p * q for b, q in right.items()} for a, p in left.items()])


def _merged(left: Monomial, right: Monomial) -> Monomial:
    if not left or not right:
        return left or right
    exponents = dict(left)
    for key, n in right:
        exponents[key] = round(exponents.get(key, 0) + n, 7)
    return tuple(
        sorted((key, round(n) if abs(n - round(n)) < 1e-5 else n) for key, n in exponents.items() if n)
    )
