"""The layout of Content MathML's operators that bind a variable: sums, integrals, limits, derivatives."""

import re

from engine.notation.content_parts import (
    ATOM,
    CLOSED,
    LOOSEST,
    OPEN,
    PRODUCT,
    SIGNS,
    Application,
    Laid,
    Lay,
    listed,
    parts,
    raised,
    row_of,
    sign_nodes,
)
from engine.notation.layout import Fraction, Node, Row, Scripts, Space
from engine.notation.presentation import Element, text_of
from engine.notation.tidy import attach, tidy


def big_operator(lay: Lay, call: Application) -> Laid:
    call = _unwrapped(call)
    sign, given = SIGNS["big"][call.name], call.qualifiers
    domain = call.arguments[0] if call.arguments[1:] else given.get("domainofapplication")
    low, high = given.get("lowlimit"), given.get("uplimit")
    if domain is not None and sign == "lim":
        low, domain = domain, None
    elif (
        domain is not None and len(ends := parts(domain).arguments) == 2 and "interval" in parts(domain).name
    ):
        (low, high), domain = ends, None
    link, bound = ("→" if sign == "lim" else "=", low) if low is not None else ("∈", domain)
    sub = row_of(lay, bound if bound is not None else given.get("condition"))
    if sign != "∫" and call.variables and (bound is not None or not sub):
        sub = tidy([*listed(lay, call.variables), *(sign_nodes(link) if sub else []), *sub])
    body = lay(call.arguments[-1]) if call.arguments else Laid([])
    if sign in "∀∃":
        return Laid([*sign_nodes(sign), *sub, *sign_nodes(":"), Space(0.25), *body.nodes], LOOSEST)
    sup = row_of(lay, high)
    nodes = [attach(sign_nodes(sign)[0], sub, sup) if sub or sup else sign_nodes(sign)[0], *body.at(PRODUCT)]
    if sign != "∫":
        return Laid(nodes, OPEN)
    for variable in call.variables:
        nodes += [Space(0.17), *sign_nodes("d"), *lay(variable).nodes]
    return Laid(nodes, OPEN)


def derivative(lay: Lay, call: Application) -> Laid:
    call = _unwrapped(call)
    sign = "d" if call.name == "diff" else "∂"
    *orders, function = call.arguments
    if not call.variables:
        if sign == "d" and not orders:
            return Laid(raised(lay, function, tuple(sign_nodes("′"))).nodes)
        index = tidy(listed(lay, parts(orders[0]).arguments or orders[:1])) if orders else ()
        return Laid(
            [Scripts(sign_nodes("∂")[0], index) if index else sign_nodes("∂")[0], *lay(function).at(CLOSED)],
            OPEN,
        )
    degrees = [variable.find("degree") for variable in call.variables]
    if orders:
        degrees = [*(parts(orders[0]).arguments or orders[:1]), *degrees][: len(degrees)]
    below: list[Node] = []
    for variable, degree in zip(call.variables, degrees, strict=True):
        power = row_of(lay, degree)
        is_first = degree is None or text_of(degree).strip() == "1"
        below += sign_nodes(sign) + (lay(variable) if is_first else raised(lay, variable, power)).nodes
    total = _total_degree(lay, degrees, call.qualifiers.get("degree"))
    above: list[Node] = [Scripts(sign_nodes(sign)[0], (), total)] if total else sign_nodes(sign)
    operand = lay(function)
    if operand.level == ATOM:
        return Laid([Fraction(tidy(above + operand.nodes), tidy(below))], CLOSED)
    return Laid([Fraction(tidy(above), tidy(below)), *operand.at(OPEN)], OPEN)


def _total_degree(lay: Lay, degrees: list[Element | None], stated: Element | None) -> Row:
    if stated is not None:
        return row_of(lay, stated)
    written = ["1" if degree is None else text_of(degree).strip() for degree in degrees]
    if all(re.fullmatch("[0-9]{1,4}", degree) for degree in written):
        total = sum(map(int, written))
        return tuple(sign_nodes(str(total))) if total != 1 else ()
    return tidy(
        [node for d in degrees for node in (*sign_nodes("+"), *(row_of(lay, d) or sign_nodes("1")))][1:]
    )


def _unwrapped(call: Application) -> Application:
    """Strict markup gives the variable inside a function, and the range as an argument before it."""
    if call.arguments and (function := parts(call.arguments[-1])).name == "lambda" and function.arguments:
        arguments = [*call.arguments[:-1], function.arguments[-1]]
        return Application(call.name, arguments, function.variables, call.qualifiers)
    return call
