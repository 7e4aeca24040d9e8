"""A term's outline: a few numbers that rule most patterns out before any unification."""

import zlib
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from engine.annotate.features import ALIKE
from engine.annotate.pattern import is_relation
from engine.notation.meaning.term import Term, negate

# Operators that a match may leave unwritten.
_OPTIONAL = {"*", "_", "abs", "length", "=", "∼"}
_ARGUMENTS_ALWAYS_SAID = {"log": 1, "sum": 2, "product": 2, "derivative": 2, "integral": 2}
_POWERS_THAT_A_NUMBER_HIDES = ("^2", "^3", "^-1", "^-2")
_BITS = 64
# The one root that can match another: with an unwritten 1, any term is a product.
PRODUCT = zlib.crc32(b"*")


class Outline(NamedTuple):
    """As a pattern the term `needs` some operators, and as a target it `offers` them, a bit for each.

    Once numbers are put in, it needs no plain sum: n − 1 may be worked out.
    """

    needs: int
    needs_with_numbers: int
    offers: int
    leaves: int
    summands: int
    factors: int
    root: int


@lru_cache(maxsize=16)
def outline_of(term: Term) -> Outline:
    needed: list[str] = []
    offered: list[str] = []
    leaves, plain_sums, pending = 0, 0, [term]
    while pending:
        node = pending.pop()
        if node.value is not None:
            leaves += _count_numbers(node, offered)
        elif node.op == "letter":
            leaves += 1
        elif node.op == "^" and (exponent := node.args[1].value) is not None:
            needed.append(f"^{exponent:g}")
            offered += "^", *(f"^{exponent / n:g}" for n in (2, 3) if exponent % n == 0)
            pending.append(node.args[0])
        else:
            if _is_plain_sum(node):
                plain_sums += 1
            elif node.op not in _OPTIONAL:
                needed.append(ALIKE.get(node.op, node.op))
            pending += node.args[: _ARGUMENTS_ALWAYS_SAID.get(node.op)]
    sides = term.args if is_relation(term) else (term,)
    summands = sum(len(side.summands) for side in sides if side.value != 0)
    sums = ["+"] * plain_sums
    return Outline(
        _bits(needed + sums),
        _bits(needed),
        _bits(needed + sums + offered),
        leaves,
        summands,
        sum(len(factor.factors) for factor in term.factors),
        zlib.crc32(ALIKE.get(term.op, term.op).encode()),
    )


def _is_plain_sum(term: Term) -> bool:
    return (
        term.op == "+"
        and len(term.args) == 2
        and all(not part.args or not negate(part).args for part in term.args)
    )


def _count_numbers(constant: Term, offered: list[str]) -> int:
    numbers = [node for node in constant.walk() if not node.args and node.value != -1]
    offered += _POWERS_THAT_A_NUMBER_HIDES * len(numbers)
    for node in constant.walk():
        if node.op == "^":
            offered += "^", f"^{node.args[1].value:g}"
    return len(numbers)


def _bits(operators: list[str]) -> int:
    bits = 0
    for operator, count in Counter(operators).items():
        bits |= _bit(operator) | (_bit(operator * 2) if count > 1 else 0)
    return bits


@lru_cache(maxsize=1024)
def _bit(name: str) -> int:
    return 1 << zlib.crc32(name.encode()) % _BITS


# Neither a slip nor working out the numbers loses one of these.
NEVER_LACKING = _bits(["integral", "derivative", "limit"])


def shape(equation: Term) -> int:
    """Equal for cleared equations that differ only in their letters."""
    monomials = (
        sorted(
            f"{abs(f.value):.2g}" if f.value else f"^{f.as_power[1]:.3g}"
            for f in summand.factors
            if f.value != -1
        )
        for summand in equation.args[0].summands
    )
    return zlib.crc32(repr(sorted(monomials)).encode())
