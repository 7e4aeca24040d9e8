"""Single factors: letters with their scripts, calls, brackets, fractions and roots."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from engine.notation.layout import Accent, Fenced, Fraction, Node, Root, Row, Scripts, Space, Symbol, Table
from engine.notation.meaning import vocabulary
from engine.notation.meaning.binomials import read_binomial
from engine.notation.meaning.operators import read_operator
from engine.notation.meaning.scripted import adorned, subscripted, superscripted
from engine.notation.meaning.term import (
    DOTS,
    ONE,
    PI,
    UNSAID,
    Spelling,
    Term,
    derivative,
    letter,
    multiply,
    number,
    power,
    reciprocal,
    rewrite,
)
from engine.notation.meaning.tokens import (
    brackets,
    core,
    is_letter,
    is_number,
    is_vector,
    scripts,
    sign,
    significant,
    spelled,
    text,
    trimmed,
)

if TYPE_CHECKING:
    from engine.notation.meaning.parser import Parser

# Is `a(x + 1)` a call? Is `a × b` a product of vectors? Is `KE` one name?
Doubt = Literal["calls", "vectors", "words"]

_LONGEST_WORD = 5
_ONLY_IN_ARGUMENTS = {*",;|‖∪∩∧∨¬", *vocabulary.RELATIONS}
_TIME = letter(Spelling("t"))


def read_factor(parser: Parser, row: Row, start: int) -> tuple[Term, int]:
    """The factor that starts here, and where it ends."""
    if sign(row[start]) in vocabulary.ADDITIVE:
        return parser.signed(row[start:]), len(row)
    term, end = read_operator(parser, row, start) or _operand(parser, row, start)
    term = term.at(row[start:end])
    while end < len(row) and (postfix := sign(row[end])) in ("!", "!!", "%", "°", "|", *vocabulary.PRIMES):
        if postfix in vocabulary.PRIMES or postfix == "°":
            term = superscripted(parser, term, (row[end],))
        elif postfix == "|":
            term = _evaluated(term, parser.expression(scripts(row[end])[0]))
        else:
            term = superscripted(parser, Term(postfix, (term,)), scripts(row[end])[1])
        end += 1
        term = term.at(row[start:end])
    return term, end


def _evaluated(term: Term, where: Term) -> Term:
    """`f′(x)|ₓ₌ₐ` is `f′(a)`."""
    if where.op != "=" or "call" not in term.key:
        return term
    return rewrite(term, lambda node: where.args[1] if node.key == where.args[0].key else None)


def _operand(parser: Parser, row: Row, start: int) -> tuple[Term, int]:
    node, end = row[start], start + 1
    following = row[end] if end < len(row) else None
    if compound := read_binomial(parser, row, start) or _scientific(parser, row, start):
        return compound
    if isinstance(node, Scripts) and not node.base and following:
        return _operand(parser, row, end)
    if text(node) == "Δ" and following and text(core(following)) == parser.habits.diffused:
        field, end = parser.factor(row, end)
        return Term("laplacian", (field,)), end
    if word_end := _word_end(parser, row, start):
        name = Symbol(spelled(tuple(map(core, row[start:word_end]))), "name")
        node, end = Scripts(name, *scripts(row[word_end - 1])), word_end
    elif following and _is_unmarked_subscript(parser, node, following):
        node, end = Scripts(node, (core(following),), scripts(following)[1]), end + 1
    elif following and (prefix := _increment(parser, node, following)):
        return _lettered(parser, row, following, end + 1, prefix)
    return _lettered(parser, row, node, end, "")


def _scientific(parser: Parser, row: Row, start: int) -> tuple[Term, int] | None:
    """`6.67 × 10⁻¹¹` is one number."""
    match row[start : start + 3]:
        case (Symbol(role="number") as digits, Symbol(text="×" | "·" | "∗"), Scripts() as scale):
            if text(core(scale)) == "10" and not scale.sub:
                value = multiply(_atom(parser, node) for node in (digits, scale)).value
                return (
                    None
                    if value is None
                    else (number(value, parser.habits.dimensions.get(scale, "")), start + 3)
                )
    return None


def _increment(parser: Parser, node: Node, following: Node) -> str:
    """The d of dx, or the Δ of ΔT, ΔKE and chemistry's ΔᵣG."""
    if text(core(node)) in ("Δ", "△") and not scripts(node)[1]:
        return "Δ" if is_letter(following) or sign(following).isalpha() else ""
    return text(node) if text(node) in parser.habits.increments and is_letter(following) else ""


def _is_unmarked_subscript(parser: Parser, node: Node, following: Node) -> bool:
    """Whether this is `v_f` typed as `vf`."""
    typed = f"{text(node)}_{text(core(following))}"
    return typed in parser.words and not scripts(following)[0] and parser.flips("words")


def _word_end(parser: Parser, row: Row, start: int) -> int | None:
    word, end = "", None
    for at, node in enumerate(row[start : start + _LONGEST_WORD], start + 1):
        if not is_letter(node) or not text(core(node)):
            break
        word += text(core(node))
        if word in parser.words:
            end = at
        if isinstance(node, Scripts):
            break
    return end if end and parser.flips("words") else None


def _lettered(parser: Parser, row: Row, node: Node, end: int, prefix: str) -> tuple[Term, int]:
    """A node with its scripts, and with its arguments if it is a function."""
    sub, sup = scripts(node)
    base = node.base if isinstance(node, Scripts) else node
    if isinstance(base, Accent) and base.ornament in ("overbrace", "underbrace"):
        return parser.expression(base.body), end
    term = _atom(parser, base) if base else UNSAID
    if isinstance(base, Fenced) and not base.open and sub and not sup:
        return _evaluated(term, parser.expression(sub)), end
    if isinstance(base, Fenced) and base.open in ("[", "") and sub and sup and not term.spelling:
        return Term("between", (term, parser.expression(sub), parser.expression(sup))), end
    if term.op == "π" and (sub or (end < len(row) and _is_plain_argument(row[end]))):
        term = letter(Spelling("π"))
    term = subscripted(parser, _with_prefix(term, prefix), sub).at((node,), verbatim=not (sup or prefix))
    if not (term.spelling and end < len(row) and _is_call(parser, node, row[end])):
        return superscripted(parser, term, sup), end
    arguments, first = _arguments(parser, row[end]), end
    while end + 1 < len(row) and (pair := _opening(row[end]) + _opening(row[end + 1])) in ("[[", "{("):
        end += 1
        if pair == "[[":  # a table's a[i][j]; the (s) of ℒ{f}(s) says nothing
            arguments += _arguments(parser, row[end])
    if term.key == "'C" and len(arguments) == 2 and not sup:
        called = Term("binomial", arguments)
    else:
        called = Term("call", (term, *arguments), term.spelling)
    if len(sup) == 1 and (order := brackets(sup[0])):
        called = derivative(called, UNSAID, parser.expression(order.body))
    elif spelled(sup) == "−1" and term.key != "'e":
        called = Term("inverse", (called,))
    else:
        called = superscripted(parser, called, sup)
    called = called.at((node, *row[first:end], core(row[end])), verbatim=not prefix)
    return superscripted(parser, called, scripts(row[end])[1]), end + 1


def _arguments(parser: Parser, node: Node) -> tuple[Term, ...]:
    fenced = core(node)
    inside = parser.expression(fenced.body if isinstance(fenced, Fenced) else (node,))
    return inside.args if inside.op == "list" else (inside,)


def _opening(node: Node) -> str:
    return fenced.open if isinstance(fenced := core(node), Fenced) else ""


def _is_plain_argument(node: Node) -> bool:
    return isinstance(node, Fenced) and node.open == "(" and len(node.body) == 1 and is_letter(node.body[0])


def _is_call(parser: Parser, head: Node, following: Node) -> bool:
    symbol, fenced = core(head), core(following)
    if not isinstance(fenced, Fenced):
        return False
    if isinstance(symbol, Symbol) and (symbol.role != "letter" or symbol.font in ("blackboard", "script")):
        return fenced.open in ("(", "[", "{")
    if not brackets(fenced):
        return fenced.open == "{" and text(symbol) in ("E", "P")
    body = significant(fenced.body)
    if fenced.open == "[" and text(symbol) == "E":
        return True
    if _concentration(fenced):
        return False
    if any(sign(node) in _ONLY_IN_ARGUMENTS for node in body):
        return True
    if len(body) == 1 and is_letter(body[0]) and not scripts(body[0])[1]:
        return True
    primed = spelled(scripts(head)[1]).startswith("′")
    is_function = text(symbol) in parser.habits.functions and not scripts(following)[1]  # not in f(x − μ)²
    at_a_number = len(body) == 1 and is_number(body[0])
    return (primed and at_a_number) or (primed or is_function or at_a_number) != parser.flips("calls")


def _concentration(fenced: Fenced) -> str | None:
    """The `[A]` or `[H⁺]` of chemistry."""
    if fenced.open + fenced.close != "[]" or not fenced.body:
        return None
    plain = all(
        is_letter(node) or sign(node).isalnum() or isinstance(node, Space) for node in fenced.body[:-1]
    )
    last = fenced.body[-1]
    name = spelled(fenced.body)
    if plain and (is_letter(last) or sign(last)) and (name[:1].isupper() or sign(fenced.body[0]).isalpha()):
        return None if name.startswith(tuple(vocabulary.FUNCTIONS)) else f"[{name.rstrip('+−')}]"
    return None


def _with_prefix(term: Term, prefix: str) -> Term:
    return letter(term.spelling._replace(prefix=prefix)) if prefix and term.spelling else term


def _atom(parser: Parser, node: Node) -> Term:
    match node:
        case Symbol():
            return _symbol(node, parser.habits.dimensions.get(node, "")).at((node,))
        case Accent():
            return _accented(parser, node)
        case Scripts():
            return _lettered(parser, (node,), node, 1, "")[0]
        case Fraction():
            top, bottom = parser.expression(node.numerator), parser.expression(node.denominator)
            if not node.bar:
                return Term("binomial", (top, bottom))
            parser.groups += (top, bottom)
            term = (
                reciprocal(bottom)
                if top.key in (ONE.key, UNSAID.key)
                else multiply((top, reciprocal(bottom)))
            )
        case Root():
            radicand = parser.expression(node.radicand)
            parser.groups.append(radicand)
            term = power(radicand, reciprocal(parser.expression(node.index)) if node.index else number(0.5))
        case Fenced():
            term = _fenced(parser, node)
        case Table():
            rows = (
                Term("row", tuple(parser.expression(trimmed(cell)) for cell in cells)) for cells in node.rows
            )
            return Term("cases" if node.kind == "cases" else "matrix", tuple(rows))
        case _:
            return UNSAID
    parser.groups.append(term := term.at((node,)))
    return term


def _symbol(symbol: Symbol, dimension: str) -> Term:
    name = symbol.text.strip()
    if symbol.role == "number":
        try:
            return number(float(name), dimension)
        except ValueError:
            return Term("opaque")
    if symbol.role == "opaque":
        return Term("opaque")
    if name in vocabulary.DOTS:
        return DOTS
    if symbol.role == "operator":
        return Term(f"sign {name}")
    if symbol.font == "blackboard" and name in "RNZQC":
        return Term(f"set {name}")
    return PI if name == "π" else letter(Spelling(vocabulary.STEMS.get(name, name)))


def _accented(parser: Parser, accent: Accent) -> Term:
    body = parser.expression(accent.body)
    if order := vocabulary.TIME_DERIVATIVES.get(accent.ornament):
        return adorned(derivative(body, _TIME, number(order)), body, "\u0307" * order)
    if not (mark := vocabulary.ACCENTS.get(accent.ornament)):
        return body
    if body.op == "letter" and body.spelling:
        return letter(body.spelling._replace(accent=body.spelling.accent + mark))
    return Term(accent.ornament, (body,))


def _fenced(parser: Parser, fenced: Fenced) -> Term:
    if name := _concentration(fenced):
        return letter(Spelling(name))
    body, pair = parser.expression(fenced.body), fenced.open + fenced.close
    if op := vocabulary.BRACKETS.get(pair):
        if body.op == "matrix":
            return Term("det", (body,))
        op = "length" if op == "abs" and all(map(is_vector, fenced.body)) else op
        return Term(op, (body,), body.spelling if op in ("abs", "length") else None)
    if pair == "⟨⟩":
        if body.op in ("list", "given"):
            return Term("inner", body.args)
        return Term("call", (letter(Spelling("E")), body), body.spelling or Spelling("E"))
    if body.op == "list":
        return Term({"[]": "commutator", "{}": "set"}.get(pair, "list"), body.args)
    if body.op == "matrix" and all(len(row.args) == 1 for row in body.args):
        return Term("list", tuple(row.args[0] for row in body.args))
    if (
        body.value is not None
        and [factor.op for factor in body.args] == ["number"] * 2
        and sign(fenced.body[0])
    ):
        return number(body.value, body.args[1].dimension)  # (−3) is one number
    return body
