"""Writes a layout tree as Presentation MathML."""

from html import escape

from engine.notation.layout import Accent, Fenced, Fraction, Node, Root, Row, Scripts, Space, Symbol, Table

_TAGS = {"letter": "mi", "name": "mi", "number": "mn", "operator": "mo", "text": "mtext", "opaque": "mtext"}
_VARIANTS = {"upright": "normal", "blackboard": "double-struck", "sans": "sans-serif", "mono": "monospace"}
_OVER = {
    "hat": "^", "bar": "¯", "vec": "→", "dot": "˙", "ddot": "¨", "dddot": "\u20db", "tilde": "~",
    "check": "ˇ", "breve": "˘", "acute": "´", "grave": "`", "ring": "˚", "overbrace": "⏞",
}  # fmt: skip
_UNDER = {"underline": "_", "underbrace": "⏟"}
_ENCLOSED = {"cancel": "updiagonalstrike", "box": "box"}


def write_mathml(row: Row) -> str:
    """One `<math>` element on one line, which `read_mathml` reads back."""
    return f'<math xmlns="http://www.w3.org/1998/Math/MathML" display="block">{_nodes(row)}</math>'


def _nodes(row: Row) -> str:
    return "".join([_node(node) for node in row])


def _group(row: Row) -> str:
    return _node(row[0]) if len(row) == 1 else f"<mrow>{_nodes(row)}</mrow>"


def _node(node: Node) -> str:
    match node:
        case Symbol():
            return _symbol(node)
        case Space(ems):
            return f'<mspace width="{ems:g}em"/>'
        case Fraction(numerator, denominator, bar):
            attribute = "" if bar else ' linethickness="0"'
            return f"<mfrac{attribute}>{_group(numerator)}{_group(denominator)}</mfrac>"
        case Root(radicand, index):
            return (
                f"<mroot>{_group(radicand)}{_group(index)}</mroot>"
                if index
                else f"<msqrt>{_nodes(radicand)}</msqrt>"
            )
        case Scripts(base, sub, sup, limits):
            below, above = ("under", "over") if limits else ("sub", "sup")
            tag = "m" + below * bool(sub) + above * bool(sup)
            scripts = "".join(_group(script) for script in (sub, sup) if script)
            return f"<{tag}>{_node(base) if base else '<mrow/>'}{scripts}</{tag}>"
        case Accent():
            return _accent(node)
        case Fenced(opening, body, close):
            return f"<mrow>{_fence(opening, 'prefix')}{_nodes(body)}{_fence(close, 'postfix')}</mrow>"
        case Table(rows, kind):
            lines = "".join(
                f"<mtr>{''.join(f'<mtd>{_nodes(c)}</mtd>' for c in cells)}</mtr>" for cells in rows
            )
            alignment = {"matrix": "center", "cases": "left", "aligned": "right left"}[kind]
            return f'<mtable columnalign="{alignment}">{lines}</mtable>'


def _symbol(symbol: Symbol) -> str:
    tag = _TAGS[symbol.role]
    font = "upright" if symbol.role == "name" else symbol.font
    attribute = f' mathvariant="{_VARIANTS.get(font, font)}"' if font else ""
    element = f"<{tag}{attribute}>{escape(symbol.text, quote=False)}</{tag}>"
    return f"<merror>{element}</merror>" if symbol.role == "opaque" else element


def _accent(accent: Accent) -> str:
    body, ornament = _group(accent.body), accent.ornament
    if ornament in _ENCLOSED:
        return f'<menclose notation="{_ENCLOSED[ornament]}">{body}</menclose>'
    if ornament in _UNDER:
        return f'<munder accentunder="true">{body}<mo>{_UNDER[ornament]}</mo></munder>'
    return f'<mover accent="true">{body}<mo>{_OVER[ornament]}</mo></mover>'


def _fence(sign: str, form: str) -> str:
    return f'<mo fence="true" form="{form}">{escape(sign)}</mo>'
