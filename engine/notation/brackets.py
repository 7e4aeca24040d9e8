"""Pairs the brackets and bars of a flat row."""

from dataclasses import dataclass, field

from engine.notation.characters import RELATIONS
from engine.notation.layout import Fenced, Node, Scripts, Space, Symbol, Table

CLOSER_OF = dict(zip("([{⟨⌊⌈⟦", ")]}⟩⌋⌉⟧", strict=True))
OPENER_OF = {close: opening for opening, close in CLOSER_OF.items()}
# The relations "divides" and "parallel" look like bars, and some people write |x| with them.
BARS = {"|": "|", "‖": "‖", "∣": "|", "∥": "‖"}
BRACKETS = frozenset([*CLOSER_OF, *OPENER_OF, *BARS])
_ENDS_OPERAND = frozenset("!′°∞%…⋯·∗")


class Opener(Symbol):
    """A bracket whose side the source states, as `\\left|` does. Its text is empty for `\\left.`"""

    __slots__ = ()


class Closer(Symbol):
    __slots__ = ()


def base_of(node: Node | None) -> Node | None:
    """A node without its scripts."""
    while type(node) is Scripts:
        node = node.base
    return node


def sign_of(node: Node | None) -> str:
    """The operator that a node is, with or without scripts, or else the empty string."""
    node = base_of(node)
    return node.text if isinstance(node, Symbol) and node.role == "operator" else ""


def rebased(scripted: Node | None, base: Node) -> Node:
    """`base` with whatever scripts the other node has."""
    if type(scripted) is not Scripts:
        return base
    return Scripts(rebased(scripted.base, base), scripted.sub, scripted.sup, scripted.limits)


def ends_operand(node: Node) -> bool:
    sign = sign_of(node)
    return not sign or sign in _ENDS_OPERAND or sign in OPENER_OF


def trimmed(nodes: list[Node]) -> list[Node]:
    start, end = 0, len(nodes)
    while start < end and type(nodes[start]) is Space:
        start += 1
    while start < end and type(nodes[end - 1]) is Space:
        end -= 1
    return nodes[start:end]


def fenced(opening: str, body: list[Node], close: str) -> Fenced:
    match opening, trimmed(body), close:
        case "|", [Fenced("|", inner, "|")], "|":
            return Fenced("‖", inner, "‖")
        case "{", [Table(rows)], "":
            return Fenced("{", (Table(rows, "cases"),), "")
        case _, [Table(rows)], _ if opening and close:
            return Fenced(opening, (Table(rows, "matrix"),), close)
    return Fenced(opening, tuple(trimmed(body)), close)


@dataclass(slots=True)
class _Pairing:
    nodes: list[Node] = field(default_factory=list)
    # Where the brackets that wait for a partner stand in `nodes`.
    waiting: list[int] = field(default_factory=list)
    stated: list[int] = field(default_factory=list)

    def add(self, node: Node) -> None:
        base = base_of(node)
        sign = sign_of(base)
        if type(base) is Opener or (sign in CLOSER_OF and type(base) is not Closer):
            if base is not node:  # `(^{14}C)`: the scripts belong to what follows.
                assert isinstance(node, Scripts) and base
                self.add(base)
                self.nodes.append(Scripts(None, node.sub, node.sup))
                return
            (self.stated if type(base) is Opener else self.waiting).append(len(self.nodes))
        elif (type(base) is Closer or sign in OPENER_OF) and self._close(node, sign, type(base) is Closer):
            return
        self.nodes.append(node)

    def _close(self, closer: Node, sign: str, is_stated: bool) -> bool:
        start = self.stated.pop() if is_stated and self.stated else self._partner(sign)
        if start is None:
            return False
        while self.waiting and self.waiting[-1] >= start:
            self.waiting.pop()
        while self.stated and self.stated[-1] >= start:
            self.stated.pop()
        opening = sign_of(self.nodes[start])
        body = _pair_bars(self.nodes[start + 1 :], in_angles=opening == "⟨")
        del self.nodes[start:]
        if opening or sign or type(closer) is Scripts:
            self.nodes.append(rebased(closer, fenced(BARS.get(opening, opening), body, sign)))
        else:
            self.nodes += body
        return True

    def _partner(self, sign: str) -> int | None:
        floor = self.stated[-1] if self.stated else -1
        for start in reversed(self.waiting[-3:]):
            opening = sign_of(self.nodes[start])
            if start < floor:
                break
            if opening == OPENER_OF.get(sign):
                return start
            if opening + sign in ("[)", "(]") and any(
                sign_of(n) in (",", ";") for n in self.nodes[start : start + 50]
            ):
                return start
        return None


def pair_brackets(nodes: list[Node]) -> list[Node]:
    pairing = _Pairing()
    for node in nodes:
        if type(node) is Symbol and node.text not in BRACKETS:
            pairing.nodes.append(node)
        else:
            pairing.add(node)
    return _pair_bars(pairing.nodes, in_angles=False)


def _pair_bars(nodes: list[Node], *, in_angles: bool) -> list[Node]:
    """A bar closes after an operand and opens elsewhere; one between operands waits only until a relation."""
    bases = [base_of(node) for node in nodes]
    if not any(
        isinstance(base, Symbol) and (base.text in BRACKETS or type(base) is not Symbol) for base in bases
    ):
        return nodes
    out: list[Node] = []
    waiting: list[tuple[int, str, bool]] = []  # Where, which bar, and whether it follows an operand.
    after_operand = False
    for node in nodes:
        sign = sign_of(node)
        bar = BARS.get(sign, sign)
        pair = waiting[-1][1] + bar if waiting and after_operand else ""
        if pair in ("||", "‖‖", "|⟩", "⟨|"):
            start, opening, _ = waiting.pop()
            out[start:] = [rebased(node, fenced(opening, _settled(out[start + 1 :]), bar))]
            continue
        if sign in BARS or sign == "⟨":
            only_relates = after_operand and (in_angles or sign in "∣∥")
            if not only_relates and type(node) is not Scripts:
                waiting.append((len(out), bar, after_operand))
            after_operand = type(node) is Scripts
        elif type(node) is not Space:
            while waiting and waiting[-1][2] and _parts_statements(node):
                waiting.pop()
            after_operand = ends_operand(node)
        out.append(node)
    return _settled(out)


def _parts_statements(node: Node) -> bool:
    sign = sign_of(node)
    return sign in RELATIONS or sign in (",", ";", "∧", "∨") or (type(node) is Symbol and node.role == "text")


def _settled(nodes: list[Node]) -> list[Node]:
    """Brackets that found no partner become plain operators, or the brace of a table of cases."""
    out: list[Node] = []
    for node in nodes:
        base = base_of(node)
        if type(node) is Table:
            before = trimmed(out[-2:])
            if before and type(before[-1]) is Symbol and sign_of(before[-1]) == "{":
                del out[-1 if out[-1] is before[-1] else -2 :]
                node = fenced("{", [node], "")
        elif isinstance(base, Symbol) and (type(base) is not Symbol or sign_of(base) in BARS):
            text = BARS.get(base.text, base.text)
            if text == "|" and out and type(out[-1]) is Symbol and sign_of(out[-1]) == "|":
                out.pop()
                text = "‖"
            if text:
                node = rebased(node, Symbol(text, "operator"))
            elif type(node) is Scripts:
                node = Scripts(None, node.sub, node.sup)
            else:
                continue
        out.append(node)
    return out
