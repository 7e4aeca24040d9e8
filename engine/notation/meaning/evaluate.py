"""The numeric value of a term."""

import cmath
import math
from collections.abc import Callable

from engine.notation.meaning.term import UNSAID, Term

_FUNCTIONS: dict[str, Callable[..., complex]] = {
    "+": lambda *values: sum(values),
    "*": lambda *values: math.prod(values),
    "^": pow,
    "e": lambda: math.e,
    "abs": abs,
    "length": abs,
    "!": lambda n: math.gamma(n.real + 1),
    "binomial": lambda n, k: math.gamma(n.real + 1) / math.gamma(k.real + 1) / math.gamma((n - k).real + 1),
    "cot": lambda x: 1 / cmath.tan(x),
    "sec": lambda x: 1 / cmath.cos(x),
    "csc": lambda x: 1 / cmath.sin(x),
    "coth": lambda x: 1 / cmath.tanh(x),
    "sech": lambda x: 1 / cmath.cosh(x),
    "csch": lambda x: 1 / cmath.sinh(x),
    "log": cmath.log,
    **{name: getattr(cmath, name) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{f"arc{name}": getattr(cmath, f"a{name}") for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
}


def evaluate(term: Term, value_of: Callable[[Term], complex | None]) -> complex | None:
    """None where the term has no value, or holds a leaf or an operator for which `value_of` has none."""
    if term.value is not None:
        return complex(term.value)
    if term.op not in _FUNCTIONS:
        return value_of(term)
    values = [evaluate(argument, value_of) for argument in term.args if argument.op != UNSAID.op]
    try:
        return None if None in values else complex(_FUNCTIONS[term.op](*values))
    except (ArithmeticError, ValueError, TypeError):  # outside the domain, or the wrong number of arguments
        return None
