"""What a subscript or a superscript does to a term: name it, index it, raise it or differentiate it."""

from __future__ import annotations

import math
from functools import reduce
from typing import TYPE_CHECKING

from engine.notation.layout import Fenced, Row
from engine.notation.meaning import vocabulary
from engine.notation.meaning.term import EULER, ONE, UNSAID, Spelling, Term, derivative, letter, number, power
from engine.notation.meaning.tokens import brackets, sign, significant, spelled, text

if TYPE_CHECKING:
    from engine.notation.meaning.parser import Parser

_ELECTRON = ("2", "4", "+", "−")  # e², e⁴ and e⁻ are no exponentials


def subscripted(parser: Parser, term: Term, sub: Row) -> Term:
    if not sub:
        return term
    if term.op == "derivative" and term.spelling:
        inner = subscripted(parser, term.args[0], sub)
        return Term(term.op, (inner, *term.args[1:]), term.spelling._replace(sub=spelled(sub)))
    if term.op in ("abs", "length"):
        if spelled(sub) == "2":
            return Term("length", term.args, term.spelling)
        return Term("norm", (*term.args, parser.expression(sub)))
    if term.op != "letter" or not term.spelling:
        return term
    if term.spelling.stem in parser.habits.fields and set(written := spelled(sub)) <= set("xyztrθ"):
        slope = reduce(lambda inner, name: derivative(inner, letter(Spelling(name)), ONE), written, term)
        return Term(slope.op, slope.args, term.spelling._replace(sub=written))
    subscript = term.spelling.sub + spelled(sub).replace(",", "").lower()
    spelling = term.spelling._replace(sub="0" if subscript == "o" else subscript)
    if any(sign(node) in ("+", "−") for node in sub[1:-1]):
        return Term("index", (term, parser.expression(sub)), spelling)
    return letter(spelling)


def superscripted(parser: Parser, term: Term, sup: Row) -> Term:
    sup = significant(sup)
    primes = 0
    while sup and sign(sup[0]) in vocabulary.PRIMES:
        primes, sup = primes + vocabulary.PRIMES[sign(sup[0])], sup[1:]
    if primes:
        term = adorned(derivative(term, UNSAID, number(primes)), term, "′" * primes)
    if not sup:
        return term
    written = spelled(sup)
    if written in vocabulary.DEGREES and term.value is not None:
        return Term("°", (term,), value=math.radians(term.value))
    is_euler = term.key == "'e" and written not in _ELECTRON
    if written in vocabulary.ADORNMENTS and term.value is None and not is_euler:
        return adorned(Term(vocabulary.ADORNMENTS[written], (term,)), term, written)
    is_mixed_tensor = term.spelling and {term.spelling.sub, written} <= vocabulary.TENSOR_INDICES
    if term.op == "letter" and not is_euler and (is_mixed_tensor or _is_label(sup)):
        return subscripted(parser, term, label.body if (label := brackets(sup[0])) else sup)
    return power(EULER if is_euler else term, parser.expression(sup))


def adorned(term: Term, base: Term, mark: str) -> Term:
    """`x′` and `p*` may be letters of their own."""
    spelling = base.spelling and base.spelling._replace(accent=base.spelling.accent + mark)
    return Term(term.op, term.args, spelling, source=base.source)


def _is_label(sup: Row) -> bool:
    """Whether a superscript tells quantities apart, as in `x⁽ⁱ⁾`, `E°` and `T^{μν}`, and is no exponent."""
    if len(sup) > 1:
        return all(text(node) in vocabulary.TENSOR_INDICES for node in sup) or sign(sup[-1]) in ("+", "−")
    if fenced := brackets(sup[0]):
        return isinstance(sup[0], Fenced) and (
            len(fenced.body) == 1 or spelled(fenced.body)[1:] in ("+1", "−1")
        )
    return bool(sign(sup[0])) and sign(sup[0]) != "∞"
