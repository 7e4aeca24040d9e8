"""Dimensional analysis of a form. None stands for a dimension that the catalogue does not give."""

from functools import cache

import pint

UNITS = pint.UnitRegistry()
PURE = UNITS.get_dimensionality("")
LENGTH = UNITS.get_dimensionality("m")
LENGTHS_LOST = {"grad": 1, "div": 1, "curl": 1, "laplacian": 2}
TAKE_PURE_NUMBERS = {"sin", "cos", "tan", "sinh", "cosh", "tanh", "arcsin", "arccos", "arctan"}


class UnbalancedError(Exception):
    pass


@cache
def dimension_of_unit(unit):
    return PURE if unit == "1" else UNITS.parse_units(unit).dimensionality


def common(dimensions):
    known = [dimension for dimension in dimensions if dimension is not None]
    if any(dimension != known[0] for dimension in known):
        raise UnbalancedError(" against ".join(map(str, known)))
    return known[0] if known else None


def product(*powers):
    result = PURE
    for dimension, exponent in powers:
        if dimension is None or exponent is None:
            return None
        result = result * dimension**exponent
    return result


def dimension(term, units):
    """`units` gives the unit of each letter, by its key. Raises where the term does not balance."""
    if term.value is not None or term.op in ("e", "±", "∓") or (term.key == "'i" and term.key not in units):
        return None if term.value == 0 else PURE
    if term.op == "letter":
        return dimension_of_unit(units[term.key]) if units.get(term.key) else None
    inner = [dimension(argument, units) for argument in term.args]
    if term.op in ("+", "=", "<", "≤"):
        return common(inner)
    if term.op in ("*", "dot", "cross"):
        return product(*((each, 1) for each in inner))
    if term.op == "^":
        common([inner[1], PURE])
        return PURE if inner[0] == PURE else product((inner[0], term.args[1].value))
    if term.op in TAKE_PURE_NUMBERS:
        return common([*inner, PURE])
    if term.op == "derivative":
        return product((inner[0], 1), (inner[1], term.args[2].value and -term.args[2].value))
    if term.op in LENGTHS_LOST:
        return product((inner[0], 1), (LENGTH, -LENGTHS_LOST[term.op]))
    if term.op in ("integral", "loop integral"):
        return product((inner[0], 1), (inner[1], 1))
    return inner[0] if term.op in ("sum", "abs", "length", "call", "index", "conjugate") else None
