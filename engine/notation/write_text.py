"""Writes a layout tree as one line of plain Unicode, for chat messages and terminals."""

from engine.notation.brackets import base_of, ends_operand, sign_of
from engine.notation.characters import INTEGRALS, RELATIONS, SUBSCRIPTS, SUPERSCRIPTS
from engine.notation.layout import Accent, Fenced, Fraction, Node, Root, Row, Scripts, Space, Symbol, Table

_RAISED = {plain: raised for raised, plain in SUPERSCRIPTS.items()} | {
    "′": "′",
    "°": "°",
    "∗": "*",
    "†": "†",
    "⊤": "ᵀ",
}
_LOWERED = {plain: lowered for lowered, plain in SUBSCRIPTS.items()}
_COMBINING = {
    "hat": "\u0302", "bar": "\u0304", "vec": "\u20d7", "dot": "\u0307", "ddot": "\u0308", "dddot": "\u20db",
    "tilde": "\u0303", "check": "\u030c", "breve": "\u0306", "acute": "\u0301", "grave": "\u0300",
    "ring": "\u030a",
}  # fmt: skip
_BLACKBOARD = dict(zip("CHNPQRZE", "ℂℍℕℙℚℝℤ𝔼", strict=True))
_BINARY = frozenset("+−±∓×÷∪∩∖∧∨⊕⊗|")


def write_text(row: Row) -> str:
    """Such as `(−b ± √(b² − 4ac))/(2a)`."""
    return _row(row, spaced=True)


def _row(row: Row, *, spaced: bool) -> str:
    parts: list[str] = []
    for index, node in enumerate(row):
        before = row[index - 1] if index else None
        after = row[index + 1] if index + 1 < len(row) else None
        text, sign = _node(node, spaced), sign_of(node)
        if spaced and (sign in RELATIONS or (sign in _BINARY and before and ends_operand(before))):
            text = f" {text} "
        elif spaced and sign in (",", ";", ":"):
            text += " "
        elif isinstance(node, Fraction) and node.bar and (_is_operand(before) or _is_operand(after)):
            text = f"({text})"
        elif _stands_apart(node):
            opens = isinstance(base_of(after), Fenced)
            opens = opens and not (isinstance(node, Scripts) and node.limits)
            text = " " * _is_operand(before) + text + " " * (_is_operand(after) and not opens)
        elif _is_operand(after) and _runs_on(node, text):
            text += " "
        parts.append(text)
    return " ".join("".join(parts).split())


def _is_operand(node: Node | None) -> bool:
    return node is not None and sign_of(node) in ("", "∑", "∏", "∂", "∇", *INTEGRALS)


def _is_factor(node: Node) -> bool:
    """Whether it may stand unbracketed before a slash: `sin x/x` and `∑x/n` would be ambiguous."""
    return sign_of(node) in ("", "∂", "!") and not isinstance(node, Fraction) and not _stands_apart(node)


def _stands_apart(node: Node) -> bool:
    base = base_of(node)
    if isinstance(node, Scripts) and (node.limits or sign_of(node) in INTEGRALS):
        return True
    return isinstance(base, Symbol) and base.role in ("name", "text", "opaque")


def _runs_on(node: Node, text: str) -> bool:
    """Whether what follows would seem to belong under the root or in the script."""
    return isinstance(node, Root | Scripts) and text[-1] not in (")", *_RAISED.values(), *_LOWERED.values())


def _node(node: Node, spaced: bool) -> str:
    match node:
        case Symbol(text, _, font):
            return _BLACKBOARD.get(text, text) if font == "blackboard" else text
        case Space():
            return " "
        case Fraction(numerator, denominator, bar):
            if not bar:
                return f"{_row(numerator, spaced=spaced)} choose {_row(denominator, spaced=spaced)}"
            product = all(_is_factor(part) for part in numerator)
            above = _row(numerator, spaced=spaced) if product and numerator else _unit(numerator, spaced)
            return f"{above}/{_unit(denominator, spaced)}"
        case Root(radicand, index):
            degree = _script("", index, _RAISED)
            return {"³": "∛", "⁴": "∜"}.get(degree, degree + "√") + _unit(radicand, spaced, scripted=False)
        case Scripts(base, sub, sup):
            written = _unit((base,), spaced, scripted=False) if base else ""
            return written + _script("_", sub, _LOWERED) + _script("^", sup, _RAISED)
        case Accent(body, ornament):
            text = _row(body, spaced=spaced)
            if ornament not in _COMBINING:
                return text
            return (
                text[0] + _COMBINING[ornament] + text[1:]
                if len(body) == 1 and text
                else f"{ornament}({text})"
            )
        case Fenced(opening, body, close):
            return opening + _row(body, spaced=spaced) + (close or "}" * (opening == "{"))
        case Table(rows, kind):
            gap = " " if kind == "aligned" else ", "
            return "; ".join(gap.join(write_text(cell) for cell in cells) for cells in rows)


def _unit(row: Row, spaced: bool, *, scripted: bool = True) -> str:
    """The row, in brackets unless it reads as one thing."""
    text = _row(row, spaced=spaced)
    if len(row) == 2 and isinstance(row[0], Symbol) and row[0].text in ("d", "∂", "Δ") and scripted:
        return text
    if len(row) == 2 and sign_of(row[1]) == "!" and scripted:
        return text
    is_one = len(row) == 1 and not isinstance(row[0], Fraction | Table)
    return text if is_one and (scripted or not isinstance(row[0], Scripts | Root)) else f"({text})"


def _script(mark: str, row: Row, small: dict[str, str]) -> str:
    text = _row(row, spaced=False)
    # Small letters are hard to read, so words and long expressions stay in full size.
    if all(character in small for character in text) and sum(map(str.isalpha, text)) <= 2:
        return "".join(small[character] for character in text)
    return mark + (text if len(row) == 1 and isinstance(row[0], Symbol | Fenced) else f"({text})")
