"""The parts that Content MathML is made of, and the layout of its leaves."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

from engine.notation.characters import GREEK
from engine.notation.data import load_data
from engine.notation.layout import Fenced, Fraction, Node, Row, Scripts, Symbol
from engine.notation.presentation import Element, text_of
from engine.notation.tidy import attach, tidy
from engine.notation.tokens import read_prose, read_token
from engine.notation.words import FUNCTIONS

SIGNS = load_data("content_signs")
# How tightly a layout holds together. The looser levels are in the data file.
# An open one, such as `sin x` or `∑ x`, would swallow a factor written after it.
LOOSEST, SUM, PRODUCT, OPEN, CLOSED, ATOM = 0, 5, 6, 7, 8, 9
QUALIFIERS = frozenset(
    ["bvar", "degree", "logbase", "lowlimit", "uplimit", "condition", "domainofapplication", "momentabout"]
)
APPLICATIONS = ("apply", "bind", "reln")
_NAME_OF_SIGN: dict[str, str] = {sign: name for name, (sign, _) in SIGNS["infix"].items()} | {"-": "minus"}
_CLOSURES = {"open": "interval-oo", "open-closed": "interval-oc", "closed-open": "interval-co"}
_INDEXED = re.compile(r"([^\W\d_]+)([\d_]\w*)")


@dataclass(slots=True)
class Laid:
    nodes: list[Node]
    level: int = ATOM

    def at(self, level: int) -> list[Node]:
        """The nodes, in brackets if they hold together less tightly than their place needs."""
        return self.nodes if self.level >= level else [Fenced("(", tidy(self.nodes), ")")]


@dataclass(slots=True)
class Application:
    name: str
    arguments: list[Element] = field(default_factory=list)
    variables: list[Element] = field(default_factory=list)
    qualifiers: dict[str, Element] = field(default_factory=dict)


Lay: TypeAlias = Callable[[Element], Laid]


def sign_nodes(text: str) -> list[Node]:
    return read_token(text, "upright" if len(text) > 1 else "")


def name_of(element: Element) -> str:
    """An operator may be an element of its own, a symbol of a dictionary, or simply its sign."""
    if element.tag in ("csymbol", "mo", "ci") and (name := _NAME_OF_SIGN.get(text_of(element).strip())):
        return name
    name = (text_of(element) if element.tag == "csymbol" else str(element.tag)).replace("_", "-")
    return str(SIGNS["aliases"].get(name, name))


def _application(name: str, children: list[Element]) -> Application:
    application = Application(name)
    for child in children:
        if child.tag == "bvar":
            application.variables.append(child)
        elif child.tag in QUALIFIERS:
            application.qualifiers[str(child.tag)] = child
        else:
            application.arguments.append(child)
    return application


def parts(element: Element) -> Application:
    """An element as an operator and its arguments, whichever of the two spellings it has."""
    if element.tag in APPLICATIONS and len(element):
        return _application(name_of(element[0]), element[1:])
    return _application(_CLOSURES.get(element.get("closure", ""), str(element.tag)), list(element))


def identifier(text: str) -> list[Node]:
    """One identifier is one thing, however many letters it has; `k1` and `k_cat` have an index."""
    if text in GREEK or len(text) <= 1:
        return read_token(GREEK.get(text, text))
    if indexed := _INDEXED.fullmatch(text):
        stem, index = indexed[1], indexed[2].strip("_")
        if index and (len(stem) == 1 or stem in GREEK or index.isdecimal()):
            *before, base = identifier(stem) or [Symbol(stem, "opaque")]
            sub = read_token(index.replace("_", ","), "upright" if len(index) > 2 else "")
            return [*before, attach(base, tidy(sub), ())]
    if text.isascii() and text.isalnum() and text[0].isalpha():
        return [Symbol(text, "name")]
    return read_prose(text, "")


def bare_operator(name: str) -> list[Node]:
    if name in SIGNS["constants"] or name in SIGNS["functions"] or name in FUNCTIONS:
        return sign_nodes(SIGNS["constants"].get(name) or SIGNS["functions"].get(name, name))
    if sign := SIGNS["big"].get(name) or SIGNS["infix"].get(name, [""])[0] or SIGNS["prefix"].get(name):
        return sign_nodes(sign)
    return identifier(name.replace("-", ""))


def number(element: Element) -> Laid:
    kind = element.get("type", "")
    first, second = (element.text or "").strip(), (element[0].tail or "").strip() if len(element) else ""
    if not second and (scientific := re.fullmatch(r"([-+]?[\d.]+)[eE]\+?(-?\d+)", first)):
        kind, (first, second) = "e-notation", scientific.groups()
    nodes, other = read_token(first or text_of(element)), tidy(read_token(second))
    level = SUM if first.startswith(("-", "−")) else ATOM
    if not other:
        return Laid(nodes, level)
    if kind == "rational":
        return Laid([Fraction(tidy(nodes), other)], CLOSED)
    if kind == "e-notation":
        return Laid([*nodes, *sign_nodes("×"), Scripts(sign_nodes("10")[0], (), other)], min(level, PRODUCT))
    if kind == "complex-polar":
        return Laid(
            [*nodes, Scripts(sign_nodes("e")[0], (), (*other, *sign_nodes("i")))], min(level, PRODUCT)
        )
    return Laid([*nodes, *([] if second[0] in "-−" else sign_nodes("+")), *other, *sign_nodes("i")], SUM)


def row_of(lay: Lay, element: Element | None) -> Row:
    return () if element is None else tidy(lay(element).nodes)


def listed(lay: Lay, elements: list[Element]) -> list[Node]:
    return [node for element in elements for node in (*sign_nodes(","), *lay(element).nodes)][1:]


def raised(lay: Lay, base: Element, sup: Row, sub: Row = ()) -> Laid:
    laid, name = lay(base), parts(base).name
    # `sin² x`; but `sin⁻¹ x` would be another function.
    is_whole = len(sup) == 1 and isinstance(sup[0], Symbol) and sup[0].role == "number"
    if (
        is_whole
        and name in FUNCTIONS
        and name[:3] in ("sin", "cos", "tan", "cot", "sec", "csc")
        and laid.nodes[1:]
    ):
        return Laid([attach(laid.nodes[0], (), sup), *laid.nodes[1:]], laid.level)
    *before, last = laid.at(ATOM) or [Symbol("?", "opaque")]
    return Laid([*before, attach(last, sub, sup) if sub or sup else last], CLOSED if sup else ATOM)
