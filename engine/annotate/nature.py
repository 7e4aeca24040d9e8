"""The nature of a homework equation: how it holds its one unknown, whatever its numbers and its order.

No list of forms could hold every linear or exponential equation. So the catalogue gives examples of each
kind, and an equation with no other name is named for the example whose nature it shares.
"""

import cmath
import math
from collections.abc import Callable, Iterator

from engine.notation.meaning.evaluate import evaluate
from engine.notation.meaning.term import ZERO, Spelling, Term, letter
from engine.notation.meaning.tokens import sign

Nature = frozenset[str]
# The left side less the right, given the variable, the unknown function and its derivatives.
Residual = Callable[..., complex]

_SIGNS = frozenset("=<>≤≥⩽⩾")
_CIRCULAR = frozenset({"sin", "cos", "tan", "cot", "sec", "csc"})
_UNKNOWNS = frozenset("abckmnpqrstuvwxyzαβθφ")
_FUNCTIONS, _VARIABLES = frozenset("yfghpqr"), frozenset({"'x", "'t"})
_HIGH_DEGREE, _HIGH_ORDER = 5, 3
_MOST_DEGREE = _MOST_ORDER = 9
# Points at which nothing cancels by chance.
_FIRST, _SECOND = 0.4127, 0.7391


def nature_of(claim: Term) -> Nature | None:
    """None for an identity, an approximation, or anything with more than one unknown."""
    signs = [sign(node) for node in claim.source if sign(node) in _SIGNS]
    is_chain = "=" in signs and len(signs) > 1  # which works something out, and asks nothing
    if claim.op not in ("=", "<", "≤") or not signs or is_chain:
        return None
    if any(node.op == "derivative" for node in claim.walk()):
        return _of_a_differential_equation(claim) if claim.op == "=" else None
    if claim.op == "=" and (rule := _rule_of_a_function(claim)):
        return _of_a_function(rule)
    unknowns = {node.spelling for node in claim.walk() if node.op == "letter" and node.spelling}
    if len(unknowns) != 1 or not _asks_for(unknown := unknowns.pop(), claim):
        return None
    kind = "equation" if claim.op == "=" else "inequality"
    ways = {way for side in claim.args for way in _ways(side)}
    residual = _residual(claim, {letter(unknown).key: 0})
    if all(map(_is_plain_ratio, claim.args)) and kind == "equation":
        return frozenset({kind, "ratios", *ways})
    if ways == {"bare"}:
        return _of_a_polynomial(kind, residual, max(map(_degree, claim.args)))
    if ways - {"bare", "denominator"}:
        ways.discard("denominator")
    return frozenset({kind, *ways}) if abs(residual(_FIRST)) > 1e-9 else None


def _rule_of_a_function(claim: Term) -> Term | None:
    """The right side of `y = …` or `f(x) = …`, if it holds x alone."""
    name, rule = claim.args
    letters = {node.key for term in (rule, *name.args[1:]) for node in term.walk() if node.op == "letter"}
    is_plain = name.key == "'y" or (name.op == "call" and [term.key for term in name.args[1:]] == ["'x"])
    return rule if is_plain and str(name.spelling) in _FUNCTIONS and letters == {"'x"} else None


def _of_a_function(rule: Term) -> Nature | None:
    ways = {"cases"} if rule.op == "cases" else set(_ways(rule))
    if ways == {"bare"}:
        return _of_a_polynomial("function", _residual(Term("=", (rule, ZERO)), {"'x": 0}), _degree(rule))
    return frozenset({"function", *ways})


def _asks_for(unknown: Spelling, claim: Term) -> bool:
    """Not if it is solved already, or belongs to a law or to geometry: 1/R = ¼ + ⅙, x/10 = sin 30°."""
    is_solved = any(side.op == "letter" for side in claim.args) and not all(s.has_letters for s in claim.args)
    has_angle = any(node.op in _CIRCULAR and not node.has_letters for node in claim.walk())
    is_complex = unknown.stem == "z" and "abs" in claim.key
    return str(unknown) in _UNKNOWNS and not (is_solved or has_angle or is_complex)


def _is_plain_ratio(side: Term) -> bool:
    powers = [factor.as_power for factor in side.factors]
    return [exponent for _, exponent in powers] == [1, -1] and not any(base.args for base, _ in powers)


def _ways(term: Term, *, bare: bool = True) -> Iterator[str]:
    """What stands around the unknown, other than sums, products and whole powers."""
    if term.op == "letter":
        yield from ("bare",) if bare else ()
    elif term.op in ("+", "*"):
        yield from (way for argument in term.args for way in _ways(argument, bare=bare))
    elif term.op == "^" and term.has_letters:
        base, exponent = term.args
        is_root = exponent.value is None or exponent.value % 1 != 0
        if exponent.has_letters:
            yield from ("exponent", *_ways(exponent, bare=False), *_ways(base, bare=bare))
        else:
            yield from ("root",) if is_root else ("denominator",) if (exponent.value or 0) < 0 else ()
            yield from _ways(base, bare=bare and not is_root)
    elif term.has_letters:
        yield "circular" if term.op in _CIRCULAR else term.op
        yield from (way for argument in term.args for way in _ways(argument, bare=False))


def _degree(polynomial: Term) -> int:
    if not polynomial.has_letters or polynomial.op == "letter":
        return int(polynomial.has_letters)
    base, exponent = polynomial.as_power
    if base is not polynomial:
        return _degree(base) * int(exponent)
    return (max if polynomial.op == "+" else sum)(map(_degree, polynomial.args))


def _of_a_polynomial(kind: str, residual: Residual, degree: int) -> Nature | None:
    """None if the highest power cancels, as its finite difference then shows."""
    if degree > _MOST_DEGREE:
        return None
    steps = [(-1) ** k * math.comb(degree, k) * residual(k + _FIRST) for k in range(degree + 1)]
    remains = abs(sum(steps)) > 1e-11 * max(1, *map(abs, steps))
    return frozenset({kind, f"degree {min(degree, _HIGH_DEGREE)}"}) if remains else None


def _of_a_differential_equation(claim: Term) -> Nature | None:
    places = _places(claim)
    if not places:
        return None
    residual, order = _residual(claim, places), max(places.values()) - 1
    first, second = ([start + 0.05 * k for k in range(order + 1)] for start in (_FIRST, _SECOND))
    at_rest = [0.0] * (order + 1)
    if cmath.isnan(residual(_FIRST, *first)) or _same(residual(_FIRST, *first), 0):
        return None

    def unforced(variable: float, values: list[float]) -> complex:
        return residual(variable, *values) - residual(variable, *at_rest)

    both = [a + b for a, b in zip(first, second, strict=True)]
    traits = {"differential", f"order {min(order, _HIGH_ORDER)}"}
    if order == 1 and _is_separable(residual):
        traits.add("separable")
    elif _same(unforced(_FIRST, both), unforced(_FIRST, first) + unforced(_FIRST, second)):
        traits.add("linear")
        if _same(unforced(_FIRST, first), unforced(_SECOND, first)):
            traits.add("constant coefficients")
        if not _same(residual(_FIRST, *at_rest), 0):
            traits.add("forced")
    return frozenset(traits)


def _places(claim: Term) -> dict[str, int] | None:
    """0 for the variable, 1 for the function, 2 for its derivative and so on. None if there is more."""
    places: dict[str, int] = {}
    functions, variables, pending = set(), set(), list(claim.args)
    for derivative in (node for node in claim.walk() if node.op == "derivative"):
        function, variable, order = derivative.args
        name, *arguments = function.args if function.op == "call" else (function,)
        if order.value not in range(1, _MOST_ORDER + 1) or name.op != "letter":
            return None
        functions.add(name.key)
        variables |= {term.key for term in (variable, *arguments) if term.op != "_"}
        places |= {derivative.key: int(order.value or 0) + 1, function.key: 1, name.key: 1}
    written = set()
    while pending:
        term = pending.pop()
        if term.key in places:
            written.add(places[term.key])
        elif term.op == "letter":
            variables.add(term.key)
        else:
            pending += term.args
    # With one order only, as in y′ = 2x, it is more often the result of differentiating.
    if len(written) < 2 or len(functions) > 1 or len(variables) > 1 or not variables <= _VARIABLES:
        return None
    return places | dict.fromkeys(variables - functions, 0)


def _is_separable(residual: Residual) -> bool:
    """Whether it comes to y′ = f(x) g(y), whose values at the corners of a rectangle multiply crosswise."""
    slopes = []
    for x, y in ((_FIRST, 0.53), (_SECOND, 0.87), (_FIRST, 0.87), (_SECOND, 0.53)):
        level, once, twice = (residual(x, y, slope) for slope in (0, 1, 2))
        if once == level or not _same(twice - once, once - level):
            return False
        slopes.append(level / (level - once))
    return _same(slopes[0] * slopes[1], slopes[2] * slopes[3])


def _residual(claim: Term, places: dict[str, int]) -> Residual:
    """It is NaN where a side has no value."""

    def residual(*values: float) -> complex:
        given = {key: values[place] for key, place in places.items()}
        left, right = (evaluate(side, lambda leaf: given.get(leaf.key)) for side in claim.args)
        return cmath.nan if left is None or right is None else left - right

    return residual


def _same(first: complex, second: complex) -> bool:
    return cmath.isclose(first, second, rel_tol=1e-11, abs_tol=1e-13)
