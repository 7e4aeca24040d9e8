"""How much a match says: the rarity of its structure, plus how well its letters agree.

The scale is set by two cases. `a² + b² = c²` must just be enough in any letters, and `F = ma` only
with all three of its own.
"""

import math
from collections import Counter
from collections.abc import Container
from functools import lru_cache

from engine.notation.meaning.term import Spelling, Term, coefficient

ENOUGH = 6.0
# Between this and ENOUGH, a whole formula that fits exactly only "resembles" its concept.
SUGGESTIVE = 4.3
AMPLE = 9.0
# A letter with this much agreement is a usual one for its quantity.
USUAL = 0.7
OTHER_CASE = 0.5  # G for g
# A formula has many parts, and so many chances of a coincidence.
ENOUGH_FOR_A_PART = 6.5
SLIP = 2.0
REARRANGED = 0.6
# A whole formula that is a known form to the letter, bar the usual alternatives.
TO_THE_LETTER = 1.5
SLIP_TO_THE_LETTER = 1.0
USUAL_ALTERNATIVES = 0.35
# A simple general form with numbers for its constants and its own letters for the rest, as y = 3x + 2.
WORKED = 3.0
# The subject in its own letter and numbers for all else, as z = (77 − 80)/10.
CALCULATED = 0.8
# A form without a relation is in the catalogue because it is known on sight, and notation names itself.
NAMED_PART = 2.2
NOTATION = 4.9
# One side of an identity or a balance says less alone.
ONE_SIDE = 2.5
ONE_STEP = 0.5
REPEATED_LETTER = 1.3
FIXED_LETTER = 2.0  # the imaginary unit, or a bare e
# In I = I₁ + I₂ the letter I is one piece of evidence, not three.
SAME_STEM_AGAIN = 1.6

_OPERATORS = {
    "=": 0, "_": 0, "letter": 0, "row": 0.5, "list": 0.7, "call": 0.8, "index": 0.5, "e": 1.0,
    "<": 1.0, "≤": 1.0, "abs": 1.7, "length": 1.7, "sum": 2.0, "derivative": 2.0, "given": 2.0,
    "…": 1.5, "±": 2.0, "integral": 2.2, "transpose": 2.0, "log": 2.2,
}  # fmt: skip
_OTHER_OPERATOR = 2.6
_EXPONENTS = {-1.0: 0.4, 2.0: 1.7, 0.5: 2.0, -2.0: 2.1}
_EVERYDAY_LETTERS = frozenset("abcnxyfgij")


@lru_cache(maxsize=4096)
def own_weight(term: Term) -> float:
    """The evidence in a node, without that in its arguments."""
    if term.value is not None:
        return _number_weight(term.value)
    match term.op:
        case "+":
            return 1.0 * (len(term.args) - 1)
        case "*":
            exponents = [factor.as_power[1] for factor in term.args if factor.value is None]
            # In (zσ/E)² one square was written, though the normal form has three.
            repeated = Counter(size for size in map(abs, exponents) if size != 1)
            overlap = 1.5 * sum(count - 1 for count in repeated.values())
            return 0.4 * (len(exponents) - 1) - overlap + _number_weight(coefficient(term.args))
        case "^":
            exponent = term.args[1].value
            return 1.5 if exponent is None else _EXPONENTS.get(exponent, 2.3)
        case "derivative":
            order = 0 if term.args[2].value == 1 else 1.5
            return order + (1.2 if term.args[1].op == "_" else _OPERATORS[term.op])
    return _OPERATORS.get(term.op, _OTHER_OPERATOR)


def _number_weight(value: float) -> float:
    size, sign = abs(value), 0.6 * (value < 0)
    if size in (0, 1):
        return sign if value else 0.5
    for power in (1, 2):  # under a root, as the 2 of √(2gh)
        if _is_simple(size**power):
            return sign + (1.2 if round(size**power, 6) in (2, 0.5) else 1.6)
    return sign + (1.9 if math.isclose(size, math.pi) else 2.6)


def _is_simple(size: float) -> bool:
    return 0.05 < size <= 10 and math.isclose(size * 12, round(size * 12))


@lru_cache(maxsize=4096)
def structure_weight(term: Term) -> float:
    uses: Counter[str] = Counter()
    weight, pending = 0.0, [term]
    while pending:
        node = pending.pop()
        weight += own_weight(node)
        if node.op == "letter":
            uses[node.key] += 1
        elif node.value is None:
            pending += _telling_arguments(node)
            if node.op in ("sum", "product") and node.args[3].op == "letter":
                pending.append(node.args[3])
    return weight + REPEATED_LETTER * sum(min(count - 1, 3) for count in uses.values())


def weight_within(term: Term, seen: Container[str]) -> float:
    """The weight that a term adds to a pattern in which the letters `seen` also stand elsewhere."""
    repeats = {node.key for node in term.walk() if node.key in seen}
    return structure_weight(term) + REPEATED_LETTER * len(repeats)


def _telling_arguments(term: Term) -> tuple[Term, ...]:
    if term.op in ("sum", "product", "derivative"):
        return term.args[:2]
    if term.op == "*":
        return tuple(factor for factor in term.args if factor.value is None)
    if term.op == "log" or (term.op == "^" and term.args[1].value is not None):
        return term.args[:1]
    return term.args


def doubt_per_letter(structure: float, letters: int, *, physical: bool) -> float:
    """In wholly foreign letters only a structure twice as rare as usual is enough, as Planck's law's is."""
    return (1.0 if physical else 0.4) + 0.35 * structure / max(1, letters)


def letter_worth(spelling: Spelling, *, measured: bool) -> float:
    """The evidence when the user writes this very letter. An `a` says little, unless it has a unit."""
    if len(spelling.stem) > 1:
        worth = 3.2
    elif not spelling.stem.isascii():
        worth = 2.6
    else:
        worth = 2.2 if measured else 1.0 if spelling.stem in _EVERYDAY_LETTERS else 2.0
    return worth + (0.8 if spelling.accent or spelling.prefix else 0.5 if spelling.sub else 0)


@lru_cache(maxsize=1 << 16)
def agreement(usual: tuple[Spelling, ...], meaning: str, written: Spelling) -> float:
    """How well a written letter fits the usual ones for a quantity, from 0 to 1."""
    word = written.stem.casefold()
    if len(word) > 2 and word in meaning.casefold():
        return 1.0
    # The form's own letter counts a little more, so that it settles ties between concepts.
    return max(_likeness(spelling, written) * (0.96 if rank else 1) for rank, spelling in enumerate(usual))


def _likeness(usual: Spelling, written: Spelling) -> float:
    if usual.stem == written.stem:
        share = 1.0
    elif usual.stem.casefold() == written.stem.casefold():
        share = 0.9 if len(usual.stem) > 1 else OTHER_CASE
    elif usual.stem[0] == written.stem[0] == "[" or usual.stem == written.stem[0]:  # [A] and [B], V and Vmax
        share = 0.7
    else:
        same_sub = usual.sub and usual.sub == written.sub
        return 0.6 if usual.accent and usual.accent == written.accent else 0.25 if same_sub else 0
    if usual.prefix != written.prefix:
        share *= 0.8 if usual.prefix and written.prefix else 0.6
    if usual.accent != written.accent:
        share *= 0.6 if usual.accent else 0.85
    if usual.sub != written.sub:
        share *= 0.96 if not usual.sub else 0.55 if written.sub and len(usual.sub + written.sub) > 3 else 0.75
    return share
