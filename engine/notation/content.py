"""Lays out Content MathML, pragmatic or strict, in the usual notation and with only the brackets it needs."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from engine.notation.characters import GREEK
from engine.notation.data import load_data
from engine.notation.layout import Accent, Fenced, Fraction, Node, Root, Row, Scripts, Space, Symbol
from engine.notation.limits import MAX_NODES, too_many_nodes
from engine.notation.presentation import Element, text_of
from engine.notation.tidy import attach, table, tidy
from engine.notation.tokens import read_prose, read_token
from engine.notation.words import FUNCTIONS

_DATA = load_data("content_signs")
# How tightly a layout holds together. The looser levels are in the data file.
# An open one, such as `sin x` or `∑ x`, would swallow a factor written after it.
_LOOSEST, _RELATION, _SUM, _PRODUCT, _OPEN, _CLOSED, _ATOM = 0, 4, 5, 6, 7, 8, 9
_QUALIFIERS = frozenset(
    ["bvar", "degree", "logbase", "lowlimit", "uplimit", "condition", "domainofapplication", "momentabout"]
)
_CONTAINERS = frozenset(["set", "list", "vector", "interval", "lambda", "matrix", "piecewise"])
_APPLICATIONS = ("apply", "bind", "reln")
TAGS = frozenset([*_APPLICATIONS, *_CONTAINERS, *_DATA["constants"], "ci", "cn", "cs", "csymbol", "share"])
_CLOSURES = {"open": "interval-oo", "open-closed": "interval-oc", "closed-open": "interval-co"}
_INDEXED = re.compile(r"([^\W\d_]+?)(?:_(\w+)|(\d+))")


@dataclass(slots=True)
class _Laid:
    nodes: list[Node]
    level: int = _ATOM

    def at(self, level: int) -> list[Node]:
        """The nodes, in brackets if they hold together less tightly than their place needs."""
        return self.nodes if self.level >= level else [Fenced("(", tidy(self.nodes), ")")]


@dataclass(slots=True)
class _Application:
    name: str
    arguments: list[Element] = field(default_factory=list)
    variables: list[Element] = field(default_factory=list)
    qualifiers: dict[str, Element] = field(default_factory=dict)


def _sign(text: str) -> list[Node]:
    return read_token(text, "upright" if len(text) > 1 else "")


def _name_of(element: Element) -> str:
    name = (text_of(element) if element.tag == "csymbol" else str(element.tag)).replace("_", "-")
    return (
        str(_DATA["aliases"].get(name, name))
        if element.get("cd") or (len(name) > 1 and name != "gamma")
        else name
    )


def _application(name: str, children: list[Element]) -> _Application:
    application = _Application(name)
    for child in children:
        if child.tag == "bvar":
            application.variables.append(child)
        elif child.tag in _QUALIFIERS:
            application.qualifiers[str(child.tag)] = child
        else:
            application.arguments.append(child)
    return application


def _parts(element: Element) -> _Application:
    """An element as an operator and its arguments, whichever of the two spellings it has."""
    if element.tag in _APPLICATIONS and len(element):
        return _application(_name_of(element[0]), element[1:])
    return _application(_CLOSURES.get(element.get("closure", ""), str(element.tag)), list(element))


def _identifier(text: str) -> list[Node]:
    """One identifier is one thing, however many letters it has; `k1` and `k_cat` have an index."""
    if text in GREEK or len(text) <= 1:
        return read_token(GREEK.get(text, text))
    if indexed := _INDEXED.fullmatch(text):
        index = (
            read_token(indexed[3])
            if indexed[3]
            else [node for part in indexed[2].split("_") for node in _identifier(part)]
        )
        *before, base = _identifier(indexed[1]) or [Symbol(text, "opaque")]
        return [*before, attach(base, tidy(index), ())] if index else [*before, base]
    if text.isascii() and text.isalnum() and text[0].isalpha():
        return [Symbol(text, "name")]
    return read_prose(text, "")


class Content:
    def __init__(self, presentation: Callable[[Element], list[Node]]) -> None:
        self._presentation = presentation
        self._laid = 0
        self._shared: dict[str | None, Element] = {}

    def nodes(self, element: Element) -> list[Node]:
        return self._lay(element).nodes

    def _row(self, element: Element | None) -> Row:
        return () if element is None else tidy(self._lay(element).nodes)

    def _list(self, elements: list[Element]) -> list[Node]:
        return [node for element in elements for node in (*_sign(","), *self._lay(element).nodes)][1:]

    def _lay(self, element: Element) -> _Laid:
        self._laid += 1
        if self._laid > 2 * MAX_NODES:  # Shared references can make a short text stand for a vast formula.
            raise too_many_nodes()
        tag = element.tag
        if tag in ("ci", "csymbol", "cs"):
            return self._named(element)
        if tag == "cn":
            return _number(element)
        if tag == "share":
            self._shared = self._shared or {e.get("id"): e for e in element.getroottree().iter()}
            target = self._shared.get((element.get("src") or element.get("href") or "?").lstrip("#"))
            return _Laid([Symbol("?", "opaque")]) if target is None else self._lay(target)
        if len(element) and (tag in _QUALIFIERS or tag in ("semantics", "fn")):
            return self._lay(next((child for child in element if child.tag != "degree"), element[0]))
        if len(element) and tag in _APPLICATIONS:
            return self._apply(_parts(element), element[0])
        if tag in _CONTAINERS:
            return self._apply(_parts(element), element)
        if len(element) or element.text:
            return _Laid(
                self._presentation(element) if tag not in TAGS else [Symbol(str(tag), "opaque")], _CLOSED
            )
        return _Laid(_bare_operator(_name_of(element)))

    def _named(self, element: Element) -> _Laid:
        if len(element):
            return _Laid([node for child in element for node in self._presentation(child)])
        if element.tag == "csymbol" and element.get("cd"):
            return _Laid(_bare_operator(_name_of(element)))
        nodes = _identifier(text_of(element).strip())
        if element.get("type") == "vector" and len(nodes) == 1 and isinstance(nodes[0], Symbol):
            nodes = [Symbol(nodes[0].text, nodes[0].role, "bold")]
        return _Laid(nodes)

    def _apply(self, call: _Application, head: Element) -> _Laid:
        name, arguments = call.name, call.arguments
        if name in _DATA["big"] and (
            call.variables or call.qualifiers or name in ("sum", "product", "int", "limit")
        ):
            return self._big(call)
        if (layout := _LAYOUTS.get((name, len(arguments))) or _LAYOUTS.get((name, None))) and arguments:
            return layout(self, call)
        if name in _DATA["infix"] and arguments:
            return self._infix(call)
        if name in _DATA["prefix"] and len(arguments) == 1:
            return _Laid(_sign(_DATA["prefix"][name]) + self._lay(arguments[0]).at(_CLOSED), _OPEN)
        if name in _DATA["brackets"]:
            body = self._list(arguments or call.variables)
            if "condition" in call.qualifiers:
                body += [*_sign("|"), *self._lay(call.qualifiers["condition"]).nodes]
            return _Laid([Fenced(_DATA["brackets"][name][0], tidy(body), _DATA["brackets"][name][1])])
        if name in ("times", "plus", "and", "or", "xor") or head.tag in _CONTAINERS:  # With no arguments.
            return _Laid(
                _sign({"times": "1", "plus": "0", "and": "true"}.get(name, "false" if "or" in name else name))
            )
        return self._call(self._lay(head).at(_CLOSED), call)

    def _call(self, function: list[Node], call: _Application) -> _Laid:
        arguments = [self._lay(argument) for argument in [*call.variables, *call.arguments]]
        if call.name in FUNCTIONS and len(arguments) == 1 and len(arguments[0].nodes) == 1:
            (only,) = arguments[0].nodes
            if arguments[0].level == _ATOM and not (isinstance(only, Symbol) and only.role == "name"):
                return _Laid([*function, only], _OPEN)
        body = [node for argument in arguments for node in (*_sign(","), *argument.nodes)][1:]
        return _Laid([*function, Fenced("(", tidy(body), ")")], _CLOSED)

    def _infix(self, call: _Application) -> _Laid:
        sign, level = _DATA["infix"][call.name]
        first, *rest = call.arguments
        if not rest:
            operand = self._lay(first)
            return _Laid(_sign(sign) + operand.at(_PRODUCT), _SUM) if sign in "−±∓" else operand
        # A long sum comes as pairs nested to the left, and is walked without recursion.
        tail = [(sign, argument) for argument in reversed(rest)]
        while sign in "+−" and (inner := _parts(first)).name in ("plus", "minus") and inner.arguments[1:]:
            tail += [(_DATA["infix"][inner.name][0], argument) for argument in reversed(inner.arguments[1:])]
            first = inner.arguments[0]
        nodes = self._operand(first, call.name, level, chains=sign in "+−±∓")
        for sign, argument in reversed(tail):
            operand = self._operand(argument, call.name, level, chains=sign == "+")
            signed = operand and isinstance(operand[0], Symbol) and operand[0].text in ("−", "±", "∓")
            nodes += operand if sign == "+" and signed else _sign(sign) + operand
        return _Laid(nodes, level)

    def _operand(self, element: Element, parent: str, level: int, *, chains: bool) -> list[Node]:
        chains = chains or (parent in ("and", "or", "union", "intersect") and _parts(element).name == parent)
        return self._lay(element).at(level if chains else level + 1)

    def _times(self, call: _Application) -> _Laid:
        factors = [self._lay(argument) for argument in call.arguments]
        if len(factors) == 1:
            return factors[0]
        first = factors[0]
        negative = (
            _parts(call.arguments[0]).name in ("minus", "cn") and len(_parts(call.arguments[0]).arguments) < 2
        )
        nodes = first.nodes if negative else first.at(_PRODUCT)
        last = first
        for factor in factors[1:]:
            following = factor.at(_PRODUCT)
            if nodes and following and _needs_dot(nodes[-1], following, is_open=last.level == _OPEN):
                nodes += _sign("·")
            nodes += following
            last = factor
        return _Laid(nodes, _SUM if negative and first.level == _SUM else _PRODUCT)

    def _divide(self, call: _Application) -> _Laid:
        return _Laid([Fraction(self._row(call.arguments[0]), self._row(call.arguments[1]))], _CLOSED)

    def _raised(self, base: Element, sup: Row, sub: Row = ()) -> _Laid:
        laid, name = self._lay(base), _parts(base).name
        # `sin² x`; but `sin⁻¹ x` would be another function.
        is_whole = len(sup) == 1 and isinstance(sup[0], Symbol) and sup[0].role == "number"
        if (
            is_whole
            and name in FUNCTIONS
            and name[:3] in ("sin", "cos", "tan", "cot", "sec", "csc")
            and laid.nodes[1:]
        ):
            return _Laid([attach(laid.nodes[0], (), sup), *laid.nodes[1:]], laid.level)
        *before, last = laid.at(_ATOM) or [Symbol("?", "opaque")]
        return _Laid([*before, attach(last, sub, sup) if sub or sup else last], _CLOSED if sup else _ATOM)

    def _root(self, call: _Application) -> _Laid:
        radicand, *degree = call.arguments
        index = self._row(degree[0] if degree else call.qualifiers.get("degree"))
        is_square = len(index) == 1 and isinstance(index[0], Symbol) and index[0].text == "2"
        return _Laid([Root(self._row(radicand), () if is_square else index)], _CLOSED)

    def _log(self, call: _Application) -> _Laid:
        *given, argument = call.arguments
        base = self._row(given[0] if given else call.qualifiers.get("logbase"))
        name = Symbol("log", "name")
        return self._call([Scripts(name, base) if base else name], _Application("log", [argument]))

    def _selector(self, call: _Application) -> _Laid:
        base, *indices = call.arguments
        return self._raised(base, (), tidy(self._list(indices)))

    def _lambda(self, call: _Application) -> _Laid:
        variables = self._list(call.variables)
        head = variables if len(call.variables) == 1 else [Fenced("(", tidy(variables), ")")]
        return _Laid([*head, *_sign("↦"), *self._lay(call.arguments[-1]).nodes], _LOOSEST)

    def _matrix(self, call: _Application) -> _Laid:
        lines = [_parts(line).arguments or [line] for line in call.arguments]
        body = table([[self._lay(cell).nodes for cell in line] for line in lines])
        return _Laid([*_sign("("), *body, *_sign(")")])

    def _piecewise(self, call: _Application) -> _Laid:
        lines = []
        for piece in call.arguments:
            value, *condition = _parts(piece).arguments or [piece]
            when = (
                [Symbol("if", "text"), Space(0.25), *self._list(condition)]
                if condition
                else read_prose("otherwise")
            )
            lines.append([self._lay(value).nodes, when])
        return _Laid(list(tidy([*_sign("{"), *table(lines)])), _SUM)

    def _unwrapped(self, call: _Application) -> _Application:
        """Strict markup gives the variable inside a function, and the range as an argument before it."""
        if (
            call.arguments
            and (function := _parts(call.arguments[-1])).name == "lambda"
            and function.arguments
        ):
            arguments = [*call.arguments[:-1], function.arguments[-1]]
            return _Application(call.name, arguments, function.variables, call.qualifiers)
        return call

    def _big(self, call: _Application) -> _Laid:
        call = self._unwrapped(call)
        sign, given = _DATA["big"][call.name], call.qualifiers
        domain = call.arguments[0] if call.arguments[1:] else given.get("domainofapplication")
        low, high = given.get("lowlimit"), given.get("uplimit")
        if domain is not None and sign == "lim":
            low, domain = domain, None
        elif (
            domain is not None
            and len(ends := _parts(domain).arguments) == 2
            and "interval" in _parts(domain).name
        ):
            (low, high), domain = ends, None
        link, bound = ("→" if sign == "lim" else "=", low) if low is not None else ("∈", domain)
        sub = self._row(bound if bound is not None else given.get("condition"))
        if sign != "∫" and call.variables and (bound is not None or not sub):
            sub = tidy([*self._list(call.variables), *(_sign(link) if sub else []), *sub])
        body = self._lay(call.arguments[-1]) if call.arguments else _Laid([])
        if sign in "∀∃":
            return _Laid([*_sign(sign), *sub, *_sign(":"), *body.nodes], _LOOSEST)
        sup = self._row(high)
        nodes = [attach(_sign(sign)[0], sub, sup) if sub or sup else _sign(sign)[0], *body.at(_PRODUCT)]
        if sign != "∫":
            return _Laid(nodes, _OPEN)
        for variable in call.variables:
            nodes += [Space(0.17), *_sign("d"), *self._lay(variable).nodes]
        return _Laid(nodes, _OPEN)

    def _derivative(self, call: _Application) -> _Laid:
        call = self._unwrapped(call)
        sign = "d" if call.name == "diff" else "∂"
        *orders, function = call.arguments
        if not call.variables:
            if sign == "d" and not orders:
                return _Laid(self._raised(function, tuple(_sign("′"))).nodes)
            index = tidy(self._list(_parts(orders[0]).arguments or orders[:1])) if orders else ()
            return _Laid(
                [Scripts(_sign("∂")[0], index) if index else _sign("∂")[0], *self._lay(function).at(_CLOSED)],
                _OPEN,
            )
        degrees = [variable.find("degree") for variable in call.variables]
        if orders:
            degrees = [*(_parts(orders[0]).arguments or orders[:1]), *degrees][: len(degrees)]
        below: list[Node] = []
        for variable, degree in zip(call.variables, degrees, strict=True):
            power = self._row(degree)
            is_first = degree is None or text_of(degree).strip() == "1"
            below += _sign(sign) + (self._lay(variable) if is_first else self._raised(variable, power)).nodes
        total = self._total_degree(degrees, call.qualifiers.get("degree"))
        above: list[Node] = [Scripts(_sign(sign)[0], (), total)] if total else _sign(sign)
        operand = self._lay(function)
        if operand.level == _ATOM:
            return _Laid([Fraction(tidy(above + operand.nodes), tidy(below))], _CLOSED)
        return _Laid([Fraction(tidy(above), tidy(below)), *operand.at(_OPEN)], _OPEN)

    def _total_degree(self, degrees: list[Element | None], stated: Element | None) -> Row:
        if stated is not None:
            return self._row(stated)
        written = ["1" if degree is None else text_of(degree).strip() for degree in degrees]
        if all(re.fullmatch("[0-9]{1,4}", degree) for degree in written):
            total = sum(map(int, written))
            return tuple(_sign(str(total))) if total != 1 else ()
        return tidy([node for d in degrees for node in (*_sign("+"), *(self._row(d) or _sign("1")))][1:])


def _bare_operator(name: str) -> list[Node]:
    if name in _DATA["constants"] or name in _DATA["functions"] or name in FUNCTIONS:
        return _sign(_DATA["constants"].get(name) or _DATA["functions"].get(name, name))
    if sign := _DATA["big"].get(name) or _DATA["infix"].get(name, [""])[0] or _DATA["prefix"].get(name):
        return _sign(sign)
    return _identifier(name.replace("-", ""))


def _number(element: Element) -> _Laid:
    kind = element.get("type", "")
    first, second = (element.text or "").strip(), (element[0].tail or "").strip() if len(element) else ""
    if not second and (scientific := re.fullmatch(r"([-+]?[\d.]+)[eE]\+?(-?\d+)", first)):
        kind, (first, second) = "e-notation", scientific.groups()
    nodes, other = read_token(first or text_of(element)), tidy(read_token(second))
    level = _SUM if first.startswith(("-", "−")) else _ATOM
    if not other:
        return _Laid(nodes, level)
    if kind == "rational":
        return _Laid([Fraction(tidy(nodes), other)], _CLOSED)
    if kind == "e-notation":
        return _Laid([*nodes, *_sign("×"), Scripts(_sign("10")[0], (), other)], min(level, _PRODUCT))
    if kind == "complex-polar":
        return _Laid([*nodes, Scripts(_sign("e")[0], (), (*other, *_sign("i")))], min(level, _PRODUCT))
    return _Laid([*nodes, *([] if second[0] in "-−" else _sign("+")), *other, *_sign("i")], _SUM)


def _needs_dot(before: Node, after: list[Node], *, is_open: bool) -> bool:
    """Factors stand side by side unless they would read as one number, one word or one argument."""
    left, right = (node.base if isinstance(node, Scripts) else node for node in (before, after[0]))
    if isinstance(right, Symbol) and right.text in FUNCTIONS and len(after) > 1:
        return False
    if is_open or (isinstance(right, Symbol) and right.role in ("number", "name")):
        return True
    return isinstance(left, Symbol) and (
        left.role == "name" or (left.role == "number" and isinstance(right, Fraction))
    )


def _barred(content: Content, call: _Application) -> _Laid:
    return _Laid([Accent(content._row(call.arguments[0]), "bar")])


def _binomial(content: Content, call: _Application) -> _Laid:
    above, below = map(content._row, call.arguments)
    return _Laid([Fenced("(", (Fraction(above, below, bar=False),), ")")])


# By operator and number of arguments; None stands for any number.
_LAYOUTS: dict[tuple[str, int | None], Callable[[Content, _Application], _Laid]] = {
    ("times", None): Content._times,
    ("divide", 2): Content._divide,
    ("quotient", 2): lambda content, call: _Laid([Fenced("⌊", tuple(content._divide(call).nodes), "⌋")]),
    ("power", 2): lambda content, call: content._raised(call.arguments[0], content._row(call.arguments[1])),
    ("exp", 1): lambda content, call: _Laid(
        [attach(_sign("e")[0], (), content._row(call.arguments[0]) or tuple(_sign("?")))], _CLOSED
    ),
    ("inverse", 1): lambda content, call: content._raised(call.arguments[0], tuple(read_token("−1"))),
    ("transpose", 1): lambda content, call: content._raised(call.arguments[0], tuple(_sign("T"))),
    ("factorial", 1): lambda content, call: _Laid(
        content._lay(call.arguments[0]).at(_ATOM) + _sign("!"), _CLOSED
    ),
    ("conjugate", 1): _barred,
    ("mean", 1): _barred,
    ("binomial", 2): _binomial,
    ("root", None): Content._root,
    ("log", None): Content._log,
    ("selector", None): Content._selector,
    ("subscript", 2): Content._selector,
    ("lambda", None): Content._lambda,
    ("matrix", None): Content._matrix,
    ("piecewise", None): Content._piecewise,
    ("diff", None): Content._derivative,
    ("partialdiff", None): Content._derivative,
}
