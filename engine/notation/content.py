"""Lays out Content MathML, pragmatic or strict, in the usual notation and with only the brackets it needs."""

from collections.abc import Callable

from engine.notation.brackets import base_of
from engine.notation.content_calculus import big_operator, derivative
from engine.notation.content_parts import (
    APPLICATIONS,
    ATOM,
    CLOSED,
    LOOSEST,
    OPEN,
    PRODUCT,
    QUALIFIERS,
    SIGNS,
    SUM,
    Application,
    Laid,
    Lay,
    bare_operator,
    identifier,
    listed,
    name_of,
    number,
    parts,
    raised,
    row_of,
    sign_nodes,
)
from engine.notation.layout import Accent, Fenced, Fraction, Node, Root, Scripts, Space, Symbol
from engine.notation.limits import MAX_NODES, too_many_nodes
from engine.notation.presentation import Element, text_of
from engine.notation.tidy import attach, table, tidy
from engine.notation.tokens import read_prose, read_token
from engine.notation.words import FUNCTIONS

_CONTAINERS = frozenset(["set", "list", "vector", "interval", "lambda", "matrix", "piecewise"])
TAGS = frozenset([*APPLICATIONS, *_CONTAINERS, *SIGNS["constants"], "ci", "cn", "cs", "csymbol", "share"])


class Content:
    def __init__(self, presentation: Callable[[Element], list[Node]]) -> None:
        self._presentation = presentation
        self._laid = 0
        self._shared: dict[str | None, Element] = {}

    def nodes(self, element: Element) -> list[Node]:
        return self._lay(element).nodes

    def _lay(self, element: Element) -> Laid:
        self._laid += 1
        if self._laid > 2 * MAX_NODES:  # Shared references can make a short text stand for a vast formula.
            raise too_many_nodes()
        tag = element.tag
        if tag in ("ci", "csymbol", "cs"):
            return self._named(element)
        if tag == "cn":
            return number(element)
        if tag == "share":
            self._shared = self._shared or {e.get("id"): e for e in element.getroottree().iter()}
            target = self._shared.get((element.get("src") or element.get("href") or "?").lstrip("#"))
            return Laid([Symbol("?", "opaque")]) if target is None else self._lay(target)
        if len(element) and (tag in QUALIFIERS or tag in ("semantics", "fn")):
            return self._lay(next((child for child in element if child.tag != "degree"), element[0]))
        if len(element) and tag in APPLICATIONS:
            return _apply(self._lay, parts(element), element[0])
        if tag in _CONTAINERS:
            return _apply(self._lay, parts(element), element)
        if len(element) or element.text:
            return Laid(
                self._presentation(element) if tag not in TAGS else [Symbol(str(tag), "opaque")], CLOSED
            )
        return Laid(bare_operator(name_of(element)))

    def _named(self, element: Element) -> Laid:
        if len(element):
            return Laid([node for child in element for node in self._presentation(child)])
        if element.tag == "csymbol" and element.get("cd"):
            return Laid(bare_operator(name_of(element)))
        nodes = identifier(text_of(element).strip())
        if element.get("type") == "vector" and len(nodes) == 1 and isinstance(nodes[0], Symbol):
            nodes = [Symbol(nodes[0].text, nodes[0].role, "bold")]
        return Laid(nodes)


def _apply(lay: Lay, call: Application, head: Element) -> Laid:
    name, arguments = call.name, call.arguments
    if name in SIGNS["big"] and (
        call.variables or call.qualifiers or name in ("sum", "product", "int", "limit")
    ):
        return big_operator(lay, call)
    if (layout := _LAYOUTS.get((name, len(arguments))) or _LAYOUTS.get((name, None))) and arguments:
        return layout(lay, call)
    if name in SIGNS["infix"] and arguments:
        return _infix(lay, call)
    if name in SIGNS["prefix"] and len(arguments) == 1:
        return Laid(sign_nodes(SIGNS["prefix"][name]) + lay(arguments[0]).at(CLOSED), OPEN)
    if name in SIGNS["brackets"]:
        body = listed(lay, arguments or call.variables)
        if "condition" in call.qualifiers:
            body += [*sign_nodes("|"), *lay(call.qualifiers["condition"]).nodes]
        return Laid([Fenced(SIGNS["brackets"][name][0], tidy(body), SIGNS["brackets"][name][1])])
    if name in ("times", "plus", "and", "or", "xor") or head.tag in _CONTAINERS:  # With no arguments.
        return Laid(
            sign_nodes(
                {"times": "1", "plus": "0", "and": "true"}.get(name, "false" if "or" in name else name)
            )
        )
    return _call(lay, lay(head).at(CLOSED), call)


def _call(lay: Lay, function: list[Node], call: Application) -> Laid:
    arguments = [lay(argument) for argument in [*call.variables, *call.arguments]]
    if call.name in FUNCTIONS and len(arguments) == 1 and len(arguments[0].nodes) == 1:
        (only,) = arguments[0].nodes
        if arguments[0].level == ATOM and not (isinstance(only, Symbol) and only.role == "name"):
            return Laid([*function, only], OPEN)
    body = [node for argument in arguments for node in (*sign_nodes(","), *argument.nodes)][1:]
    return Laid([*function, Fenced("(", tidy(body), ")")], CLOSED)


def _infix(lay: Lay, call: Application) -> Laid:
    sign, level = SIGNS["infix"][call.name]
    first, *rest = call.arguments
    if not rest:
        only = lay(first)
        return Laid(sign_nodes(sign) + only.at(PRODUCT), SUM) if sign in "−±∓" else only
    # A long sum comes as pairs nested to the left, and is walked without recursion.
    tail = [(sign, argument) for argument in reversed(rest)]
    while sign in "+−" and (inner := parts(first)).name in ("plus", "minus") and inner.arguments[1:]:
        tail += [(SIGNS["infix"][inner.name][0], argument) for argument in reversed(inner.arguments[1:])]
        first = inner.arguments[0]
    nodes = _operand(lay, first, call.name, level, chains=sign in "+−±∓")
    for sign, argument in reversed(tail):
        operand = _operand(lay, argument, call.name, level, chains=sign == "+")
        signed = operand and isinstance(operand[0], Symbol) and operand[0].text in ("−", "±", "∓")
        nodes += operand if sign == "+" and signed else sign_nodes(sign) + operand
    return Laid(nodes, level)


def _operand(lay: Lay, element: Element, parent: str, level: int, *, chains: bool) -> list[Node]:
    chains = chains or (parent in ("and", "or", "union", "intersect") and parts(element).name == parent)
    return lay(element).at(level if chains else level + 1)


def _times(lay: Lay, call: Application) -> Laid:
    factors = [lay(argument) for argument in call.arguments]
    if len(factors) == 1:
        return factors[0]
    first = factors[0]
    negative = (
        parts(call.arguments[0]).name in ("minus", "cn") and len(parts(call.arguments[0]).arguments) < 2
    )
    nodes = first.nodes if negative else first.at(PRODUCT)
    last = first
    for factor in factors[1:]:
        following = factor.at(PRODUCT)
        if nodes and following and _needs_dot(nodes[-1], following, is_open=last.level == OPEN):
            nodes += sign_nodes("·")
        nodes += following
        last = factor
    return Laid(nodes, SUM if negative and first.level == SUM else PRODUCT)


def _divide(lay: Lay, call: Application) -> Laid:
    return Laid([Fraction(row_of(lay, call.arguments[0]), row_of(lay, call.arguments[1]))], CLOSED)


def _root(lay: Lay, call: Application) -> Laid:
    radicand, *degree = call.arguments
    index = row_of(lay, degree[0] if degree else call.qualifiers.get("degree"))
    is_square = len(index) == 1 and isinstance(index[0], Symbol) and index[0].text == "2"
    return Laid([Root(row_of(lay, radicand), () if is_square else index)], CLOSED)


def _log(lay: Lay, call: Application) -> Laid:
    *given, argument = call.arguments
    base = row_of(lay, given[0] if given else call.qualifiers.get("logbase"))
    name = Symbol("log", "name")
    return _call(lay, [Scripts(name, base) if base else name], Application("log", [argument]))


def _selector(lay: Lay, call: Application) -> Laid:
    base, *indices = call.arguments
    return raised(lay, base, (), tidy(listed(lay, indices)))


def _lambda(lay: Lay, call: Application) -> Laid:
    variables = listed(lay, call.variables)
    head = variables if len(call.variables) == 1 else [Fenced("(", tidy(variables), ")")]
    return Laid([*head, *sign_nodes("↦"), *lay(call.arguments[-1]).nodes], LOOSEST)


def _matrix(lay: Lay, call: Application) -> Laid:
    lines = [parts(line).arguments or [line] for line in call.arguments]
    body = table([[lay(cell).nodes for cell in line] for line in lines])
    return Laid([*sign_nodes("("), *body, *sign_nodes(")")])


def _piecewise(lay: Lay, call: Application) -> Laid:
    lines = []
    for piece in call.arguments:
        value, *condition = parts(piece).arguments or [piece]
        when = (
            [Symbol("if", "text"), Space(0.25), *listed(lay, condition)]
            if condition
            else read_prose("otherwise")
        )
        lines.append([lay(value).nodes, when])
    return Laid(list(tidy([*sign_nodes("{"), *table(lines)])), OPEN)


def _needs_dot(before: Node, after: list[Node], *, is_open: bool) -> bool:
    """Factors stand side by side unless they would read as one number, one word or one argument."""
    left, right = base_of(before), base_of(after[0])
    if isinstance(right, Symbol) and right.text in FUNCTIONS and len(after) > 1:
        return False
    if is_open or (isinstance(right, Symbol) and right.role in ("number", "name")):
        return True
    return isinstance(left, Symbol) and (
        left.role == "name" or (left.role == "number" and isinstance(right, Fraction))
    )


def _barred(lay: Lay, call: Application) -> Laid:
    return Laid([Accent(row_of(lay, call.arguments[0]), "bar")])


def _binomial(lay: Lay, call: Application) -> Laid:
    above, below = (row_of(lay, argument) for argument in call.arguments)
    return Laid([Fenced("(", (Fraction(above, below, bar=False),), ")")])


# By operator and number of arguments; None stands for any number.
_LAYOUTS: dict[tuple[str, int | None], Callable[[Lay, Application], Laid]] = {
    ("times", None): _times,
    ("divide", 2): _divide,
    ("quotient", 2): lambda lay, call: Laid([Fenced("⌊", tuple(_divide(lay, call).nodes), "⌋")]),
    ("power", 2): lambda lay, call: raised(lay, call.arguments[0], row_of(lay, call.arguments[1])),
    ("exp", 1): lambda lay, call: Laid(
        [attach(sign_nodes("e")[0], (), row_of(lay, call.arguments[0]) or tuple(sign_nodes("?")))], CLOSED
    ),
    ("inverse", 1): lambda lay, call: raised(lay, call.arguments[0], tuple(read_token("−1"))),
    ("transpose", 1): lambda lay, call: raised(lay, call.arguments[0], tuple(sign_nodes("T"))),
    ("factorial", 1): lambda lay, call: Laid(lay(call.arguments[0]).at(ATOM) + sign_nodes("!"), CLOSED),
    ("conjugate", 1): _barred,
    ("mean", 1): _barred,
    ("binomial", 2): _binomial,
    ("root", None): _root,
    ("log", None): _log,
    ("selector", None): _selector,
    ("subscript", 2): _selector,
    ("lambda", None): _lambda,
    ("matrix", None): _matrix,
    ("piecewise", None): _piecewise,
    ("diff", None): derivative,
    ("partialdiff", None): derivative,
}
