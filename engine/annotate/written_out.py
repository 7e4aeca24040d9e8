"""Sees a function where it is written out: over h, `(x + h)² − x²` is `f(x + h) − f(x)`."""

import zlib

from engine.notation.meaning.evaluate import evaluate
from engine.notation.meaning.term import Spelling, Term, add, letter, multiply, negate, rewrite

FUNCTION = letter(Spelling("f"))


def with_functions(term: Term) -> Term:
    """The term itself, unless it divides some function's change by the step that makes it."""
    return rewrite(term, _quotient) if "+(" in term.key and ",-1)" in term.key else term


def _quotient(term: Term) -> Term | None:
    if term.op != "*" or len(term.args) != 2:
        return None
    top, bottom = term.args
    step, exponent = bottom.as_power
    if top.op == "+" and step.op == "letter" and exponent == -1 and (change := _change(top, step)):
        return multiply((change, bottom)).at(term.source)
    return None


def _change(difference: Term, step: Term) -> Term | None:
    moved = [summand for summand in difference.args if any(node.key == step.key for node in summand.walk())]
    inner = (node for summand in moved for node in summand.walk() if node.op == "+" and len(node.args) == 2)
    point = next((node for node in inner if any(part.key == step.key for part in node.args)), None)
    unmoved = [summand for summand in difference.args if summand not in moved]
    if not point or not unmoved or not _vanishes(difference, step):
        return None
    start = next((part for part in point.args if part.key != step.key), step)
    after, before = (Term("call", (FUNCTION, argument)) for argument in (point, start))
    sides = (after.at(tuple(add(moved).nodes())), negate(before).at(tuple(add(unmoved).nodes())))
    return add(sides).at(difference.source)


def _vanishes(difference: Term, step: Term) -> bool:
    """With no step, at an arbitrary value of each other letter."""

    def value_of(leaf: Term) -> float | None:
        if leaf.op != "letter":
            return None
        return 0 if leaf.key == step.key else 1 + zlib.crc32(leaf.key.encode()) / 2**32

    value = evaluate(difference, value_of)
    return value is not None and abs(value) < 1e-9
