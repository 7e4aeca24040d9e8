"""Sees the general form in a formula that is written out in full.

Over h, `(x + h)² − x²` is `f(x + h) − f(x)`. `3 + 6 + 12 + …` is `∑ rᵏ`, and `(2 + 5 + 8)/3` is `∑ xᵢ/n`.
The letters that this brings in have no source.
"""

import cmath
import math
import zlib
from collections.abc import Sequence
from itertools import pairwise, takewhile

from engine.notation.meaning.evaluate import evaluate
from engine.notation.meaning.term import (
    DOTS,
    ONE,
    UNSAID,
    ZERO,
    Spelling,
    Term,
    add,
    coefficient,
    letter,
    multiply,
    negate,
    power,
    reciprocal,
    rewrite,
)

_FUNCTION, _POINT, _RATIO, _INDEX, _COUNT = (letter(Spelling(stem)) for stem in "fxrkn")
_VALUE = letter(Spelling("x", sub="k"))
_INFINITY = Term("sign ∞")
_FEWEST_LIKE_TERMS = 3


def in_general_form(term: Term) -> Term:
    """The term itself, if nothing in it is written out."""
    has_sum_or_root = any(sign in term.key for sign in ("+(", "sum(", "."))  # a root of numbers has decimals
    return rewrite(term, _general_form) if has_sum_or_root else term


def _general_form(term: Term) -> Term | None:
    match term.op:
        case "*":
            found = _quotient(term) or _mean(term) or _geometric_mean(term)
        case "+":
            found = _geometric_terms(term.args) or _like_terms(term.args)
        case "sum":
            found = _geometric_sum(*term.args)
        case _:
            return None
    return found and found.at(term.source or tuple(term.nodes()))


def _value(term: Term, **fixed: float) -> complex | None:
    """At an arbitrary value of each letter, except those `fixed` by their keys."""
    return evaluate(
        term,
        lambda leaf: (
            fixed.get(leaf.key, 1 + zlib.crc32(leaf.key.encode()) / 2**32) if leaf.op == "letter" else None
        ),
    )


def _quotient(product: Term) -> Term | None:
    """Some function's change, divided by the step that makes it: h, or x − a."""
    if len(product.args) != 2 or product.args[0].op != "+" or product.args[1].as_power[1] != -1:
        return None
    top, bottom = product.args
    step = bottom.as_power[0]
    if step.op == "letter":
        moving, at_rest = step, ZERO
        points = _points_around(top, step)
    elif step.op == "+" and len(step.args) == 2 and step.args[0].op == negate(step.args[1]).op == "letter":
        moving, at_rest = points = step.args[0], negate(step.args[1])
    else:
        return None
    moved = [summand for summand in top.args if any(node.key == moving.key for node in summand.walk())]
    unmoved = [summand for summand in top.args if summand not in moved]
    if not (points and moved and unmoved):
        return None
    no_step = {moving.key: 0.0} if at_rest is ZERO else {moving.key: 1.5, at_rest.key: 1.5}
    if (remainder := _value(top, **no_step)) is None or abs(remainder) > 1e-9:
        return None
    after, before = (Term("call", (_FUNCTION, point)) for point in points)
    sides = (after.at(tuple(add(moved).nodes())), negate(before).at(tuple(add(unmoved).nodes())))
    return multiply((add(sides).at(top.source), bottom))


def _points_around(change: Term, step: Term) -> tuple[Term, Term] | None:
    """x + h and x. With no such sum, only a step called h shows that a function is meant."""
    for node in (node for summand in change.args for node in summand.walk()):
        if node.op == "+" and len(node.args) == 2 and any(part.key == step.key for part in node.args):
            return node, next((part for part in node.args if part.key != step.key), step)
    return (add((_POINT, step)), _POINT) if step.key == "'h" else None


def _mean(product: Term) -> Term | None:
    """Some numbers, or some quantities, added up and divided by their count."""
    others = [factor for factor in product.args if factor.value is None]
    if len(others) != 1 or others[0].op != "+":
        return None
    values = others[0].args
    alike = all(value.op == "number" for value in values) or all(value.spelling for value in values)
    if not alike or not math.isclose(coefficient(product.args) * len(values), 1):
        return None
    return multiply((Term("sum", (_VALUE, _INDEX, ONE, _COUNT)), reciprocal(_COUNT)))


def _geometric_mean(product: Term) -> Term | None:
    """The nth root of n numbers, which the normal form has spread over them."""
    count = len(product.args)
    if count < _FEWEST_LIKE_TERMS or product.value is None:
        return None
    if not all(math.isclose(factor.as_power[1] * count, 1) for factor in product.args):
        return None
    return power(Term("product", (_VALUE, _INDEX, ONE, _COUNT)), reciprocal(_COUNT))


def _geometric_terms(summands: Sequence[Term]) -> Term | None:
    """Without dots it takes numbers with a power to see, or four: x² + 2x + 4 has a common ratio too."""
    first = list(takewhile(lambda summand: summand.op != DOTS.op, summands))
    if len(first) == len(summands):
        has_power = any(node.as_power[1] > 1 for node in first[-1].walk())
        if any(summand.value is None for summand in first) or not (has_power or len(first) > 3):
            return None
    values = [_value(summand) for summand in first]
    # The last term of 1 + 2 + … + 2ⁿ shows the ratio too.
    if len(values) == 2 and values[1] and summands[-1].op == "^":
        values.append(values[1] * (_value(summands[-1].args[0]) or 0))
    if len(values) < _FEWEST_LIKE_TERMS or not _has_common_ratio(values):
        return None
    return _geometric_series(_INFINITY if summands[-1].op == DOTS.op else _COUNT)


def _geometric_sum(body: Term, index: Term, _: Term, upper: Term) -> Term | None:
    subscripts = "".join(node.spelling.sub for node in body.walk() if node.spelling)
    if not index.spelling or index.spelling.stem.lower() in subscripts:
        return None
    if not _has_common_ratio([_value(body, **{index.key: k}) for k in (2, 3, 4, 5)]):
        return None
    return _geometric_series(_INFINITY if upper.key == _INFINITY.key else _COUNT)


def _has_common_ratio(values: Sequence[complex | None]) -> bool:
    ratios = [after / before for before, after in pairwise(values) if before and after]
    return len(ratios) == len(values) - 1 and all(
        cmath.isclose(ratio, ratios[0]) and not cmath.isclose(ratio * ratio.conjugate(), 1)
        for ratio in ratios
    )


def _geometric_series(upper: Term) -> Term:
    return Term("sum", (power(_RATIO, _INDEX), _INDEX, ZERO, upper))


def _like_terms(summands: Sequence[Term]) -> Term | None:
    """Terms that differ only in their numbers and subscripts are a sum over the first."""
    shown = [summand for summand in summands if summand.op != DOTS.op]
    first = shown[0] if len(shown) >= _FEWEST_LIKE_TERMS else None
    if not first or not first.args or (first.op == "*" and not any(f.args or f.spelling for f in first.args)):
        return None
    outline = _without_particulars(first)
    if any(_without_particulars(summand) != outline for summand in shown[1:]):
        return None
    return Term("sum", (first, UNSAID, UNSAID, UNSAID))


def _without_particulars(term: Term) -> str:
    if term.op in ("letter", "index") and term.spelling:
        return term.spelling.prefix + term.spelling.stem
    base, exponent = term.as_power
    if base is not term:
        return f"{_without_particulars(base)}^{exponent}"
    return f"{term.op}({','.join(map(_without_particulars, term.args))})"
