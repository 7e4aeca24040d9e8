"""Makes a flat list of nodes canonical, so that what looks the same is the same in every notation."""

import re
import unicodedata

from engine.notation.brackets import (
    BRACKETS,
    CLOSER_OF,
    OPENER_OF,
    base_of,
    ends_operand,
    pair_brackets,
    rebased,
    sign_of,
    trimmed,
)
from engine.notation.characters import INTEGRALS, RELATIONS, TAKES_LIMITS
from engine.notation.layout import Accent, Fenced, Node, Root, Row, Scripts, Space, Symbol, Table
from engine.notation.limits import MAX_NODES, too_many_nodes
from engine.notation.tokens import SLASHED

_DIGRAPHS = {":=": "≔", "=:": "≕", "<=": "≤", ">=": "≥", "<<": "≪", ">>": "≫"}
_DOTS = {".": "…", "·": "⋯"}
_RAISED = ("′", "°")
_ROOTS = {"√": "", "∛": "3", "∜": "4"}
# The signs whose meaning depends on their neighbours.
_JOINING = frozenset([*"".join(_DIGRAPHS), *_DOTS, *_DOTS.values(), *_RAISED, *_ROOTS, SLASHED, "Σ", "Π"])
_THIN = 0.34


def tidy(nodes: list[Node]) -> Row:
    if len(nodes) == 1 and type(only := nodes[0]) is Symbol and only.text not in BRACKETS:
        return (only,)
    if len(nodes) > 2 * MAX_NODES:
        raise too_many_nodes()
    out: list[Node] = []
    depth, has_brackets = 0, False
    seen: set[str] = set()
    for index, node in enumerate(nodes):
        base = base_of(node)
        if isinstance(base, Symbol):
            text = base.text
            if base.role == "number":
                _add_number(out, node, base, in_brackets=depth > 0)
                continue
            if text in BRACKETS or type(base) is not Symbol:
                has_brackets = True
                depth += (text in CLOSER_OF) - (text in OPENER_OF)
            elif text in _JOINING:
                seen.add(text)
                if out and _join_sign(out, node, text):
                    continue
        elif (
            type(node) is Scripts
            and node.base is None
            and _follows_its_base(out, nodes[index + 1 : index + 2])
        ):
            out.append(attach(out.pop(), node.sub, node.sup))
            continue
        elif type(node) is Space and out and type(last := out[-1]) is Space:
            out[-1] = Space(last.ems + node.ems)
            continue
        out.append(node)
    if "Σ" in seen or "Π" in seen:
        out = [_as_operator(out, index) or node for index, node in enumerate(out)]
    out = pair_brackets(out) if has_brackets else out
    return tuple(trimmed(out if seen.isdisjoint(_ROOTS) else _with_roots(out)))


def attach(base: Node | None, sub: Row, sup: Row, limits: bool = False) -> Node:
    """Scripts on a node, merged with those that it has where a reader could not tell them apart."""
    if len(sup) == 1 and type(sup[0]) is Symbol and sup[0].text == "∘":
        sup = (Symbol("°", "operator"),)
    if type(base) is Scripts and not (base.sub and sub):
        primed = not base.sup or sign_of(base.sup[0]) == sign_of(base.sup[-1]) == "′"
        if (primed or not sup) and (limits == base.limits or _placement(base.base) is not None):
            return Scripts(base.base, base.sub or sub, base.sup + sup, base.limits)
    usual = _placement(base)
    return Scripts(base, sub, sup, limits and base is not None if usual is None else usual)


def table(cells: list[list[list[Node]]]) -> list[Node]:
    """Rows of untidied cells. A table that only lines up one line is that line."""
    lines = [line for line in cells if any(trimmed(cell) for cell in line)]
    if len(lines) <= 1:
        filled = [cell for line in lines for cell in map(trimmed, line) if cell]
        if len(filled) <= 1 or any(sign_of(cell[0]) in RELATIONS for cell in filled):
            return [node for cell in filled for node in cell]
    rows = []
    for line in lines:
        row = [tidy(cell) for cell in line]
        while row and not row[-1]:
            row.pop()
        if row:
            rows.append(tuple(row))
    relates = any(sign_of(node) in RELATIONS for row in rows for cell in row for node in cell)
    return [Table(tuple(rows), "aligned" if relates else "matrix")] if rows else []


def _placement(base: Node | None) -> bool | None:
    """Whether this base takes limits in a display, where convention settles it."""
    if isinstance(base, Symbol) and (base.text in TAKES_LIMITS or base.text in INTEGRALS):
        return base.text in TAKES_LIMITS
    return None


def _takes_scripts(node: Node) -> bool:
    return type(node) is not Space and (ends_operand(node) or sign_of(node) in ("|", "‖", "∇", "∑"))


def _follows_its_base(before: list[Node], after: list[Node]) -> bool:
    """Scripts on nothing belong to what precedes them, unless they lead a capital, as in `{}^{14}C`."""
    if not before or not _takes_scripts(before[-1]):
        return False
    following = base_of(after[0]) if after else None
    return not (type(following) is Symbol and following.text[:1].isupper())


def _join_sign(out: list[Node], node: Node, text: str) -> bool:
    """Adds a sign to the end of `out` if it forms one with what is there."""
    last = out[-1]
    before = last.text if type(last) is Symbol and last.role == "operator" else ""
    if text in _RAISED:
        if before in _RAISED or not _takes_scripts(last):
            return False
        sub, sup = (node.sub, node.sup) if type(node) is Scripts else ((), ())
        out[-1] = attach(last, sub, (Symbol(text, "operator"), *sup))
    elif type(node) is not Symbol:
        return False
    elif text == SLASHED:
        negated = unicodedata.normalize("NFC", before.replace("|", "∣") + text)
        out[-1] = (
            Symbol(negated, "operator") if before and len(negated) == 1 else Accent(tidy([last]), "cancel")
        )
    elif before + text in _DIGRAPHS:
        out[-1] = Symbol(_DIGRAPHS[before + text], "operator")
    elif text in _DOTS and [sign_of(earlier) for earlier in out[-2:]] == [text, text] and _are_bare(out[-2:]):
        del out[-2:]
        out.append(_ellipsis(out, _DOTS[text]))
    elif text in "…⋯":
        out.append(_ellipsis(out, text))
    else:
        return False
    return True


def _are_bare(nodes: list[Node]) -> bool:
    return all(type(node) is Symbol for node in nodes)


def _with_roots(nodes: list[Node]) -> list[Node]:
    """A bare `√` takes the one thing after it."""
    backwards: list[Node] = []
    for node in reversed(nodes):
        if type(node) is Symbol and node.text in _ROOTS and backwards and not sign_of(backwards[-1]):
            under = backwards.pop()
            radicand = under.body if type(under) is Fenced and under.open == "(" else (under,)
            node = Root(radicand, (Symbol(_ROOTS[node.text], "number"),) if _ROOTS[node.text] else ())
        backwards.append(node)
    return backwards[::-1]


def _ellipsis(before: list[Node], written: str) -> Symbol:
    sign = sign_of(before[-1]) if before else ""
    return Symbol("…" if sign == "," else "⋯" if sign in ("+", "−", "·", "×") else written, "operator")


def _add_number(out: list[Node], node: Node, number: Symbol, *, in_brackets: bool) -> None:
    """Joins digits that the source split: `3` `.` `14`, `1` `,` `000` and `1` `0`."""
    last = out[-1] if out else None
    digits, count = number.text, 0
    if head := _digits(last):
        if not ("." in head and "." in digits):
            digits, count = head + digits, 1
    elif type(last) is Space or (type(last) is Symbol and last.text in ".,"):
        earlier = out[-2] if len(out) > 1 else None
        head = _digits(earlier)
        if type(last) is Symbol and last.text == ".":
            if "." not in head + digits and (
                head or earlier is None or sign_of(earlier) not in ("", ".", *OPENER_OF)
            ):
                digits, count = f"{head or 0}.{digits}", 2 if head else 1
        elif head and _is_group(head, last, digits, in_brackets=in_brackets):
            digits, count = head + digits, 2
    if count:
        del out[-count:]
        node = rebased(node, Symbol(digits, "number", number.font))
    out.append(node)


def _digits(node: Node | None) -> str:
    return node.text if type(node) is Symbol and node.role == "number" else ""


def _is_group(head: str, separator: Node, digits: str, *, in_brackets: bool) -> bool:
    """Whether a comma or a thin space sets off thousands. In brackets, `(1,250)` is more likely a pair."""
    if not re.fullmatch(r"\d{3}(\.\d+)?", digits) or ("." in head and "." in digits):
        return False
    if type(separator) is Space:
        return separator.ems < _THIN
    return "." not in head and head[0] != "0" and (digits[0] == "0" or not in_brackets)


def _as_operator(row: list[Node], index: int) -> Node | None:
    """The sum or product that a Σ or Π stands for, as in `ΣF = ma` but not in `UΣV`, `|Σ|` or `Σ⁻¹`."""
    node = row[index]
    base, sub, sup = (node.base, node.sub, node.sup) if type(node) is Scripts else (node, (), ())
    if type(base) is not Symbol or base.text not in ("Σ", "Π") or base.font:
        return None
    indexed = (
        len(sub) == 1 and type(sub[0]) is Symbol and sub[0].text in "ijkn" and not any(map(sign_of, sup))
    )
    could_be = indexed or (base.text == "Σ" and node is base)
    if not any(sign_of(part) in RELATIONS for part in sub) and not (could_be and _leads_terms(row, index)):
        return None
    operator = Symbol("∑" if base.text == "Σ" else "∏", "operator")
    return attach(operator, sub, sup) if sub or sup else operator


def _leads_terms(row: list[Node], index: int) -> bool:
    """Whether an operand follows, and nothing before it says that it is a matrix."""
    before = trimmed(row[max(0, index - 6) : index])
    after = trimmed(row[index + 1 : index + 3])
    opens = ("", "(", "[") if any(sign_of(node) == "|" for node in before) else ("", "(", "[", "|")
    if not after or sign_of(after[0]) not in opens:
        return False
    match before[-1:]:
        case [Scripts(sup=(Symbol("T" | "⊤" | "′"),))] | [Symbol("det" | "tr")]:
            return False
        case [Symbol(text, "letter") | Scripts(Symbol(text, "letter"))]:
            return not text.isupper() or text == "N"
    return True
