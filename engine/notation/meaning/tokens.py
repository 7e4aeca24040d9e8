"""Small questions about layout nodes that the parser keeps asking."""

from collections.abc import Callable, Iterator

from engine.notation.layout import Accent, Fenced, Node, Row, Scripts, Space, Symbol, walk
from engine.notation.meaning import vocabulary
from engine.notation.meaning.units import UNITS, dimension_of


def core(node: Node) -> Node:
    """The node without its scripts."""
    while isinstance(node, Scripts) and node.base:
        node = node.base
    return node


def scripts(node: Node) -> tuple[Row, Row]:
    return (node.sub, node.sup) if isinstance(node, Scripts) else ((), ())


def sign(node: Node) -> str:
    """The text of an operator or a word, whatever scripts it has; otherwise empty."""
    symbol = core(node)
    if isinstance(symbol, Symbol) and symbol.role in ("operator", "name", "text"):
        return symbol.text.strip()
    return ""


def text(node: Node) -> str:
    return node.text if isinstance(node, Symbol) else ""


def spelled(row: Row) -> str:
    """All the characters of a row, run together."""
    return "".join(node.text for node in walk(row) if isinstance(node, Symbol)).replace(" ", "")


def is_number(node: Node) -> bool:
    return isinstance(node, Symbol) and node.role == "number"


def is_letter(node: Node) -> bool:
    """A letter, with any scripts and accents."""
    node = core(node)
    if isinstance(node, Accent):
        return len(node.body) == 1 and is_letter(node.body[0])
    return isinstance(node, Symbol) and node.role == "letter"


def is_vector(node: Node) -> bool:
    node = core(node)
    if isinstance(node, Accent | Fenced):
        return getattr(node, "ornament", "") == "vec" or any(map(is_vector, node.body))
    return isinstance(node, Symbol) and node.font == "bold"


def is_differential(row: Row, at: int) -> bool:
    """Whether a `dx` or `d³r` starts here."""
    return (
        text(core(row[at])) in ("d", "ⅆ")
        and not scripts(row[at])[0]
        and at + 1 < len(row)
        and (is_letter(row[at + 1]))
    )


def is_integral(node: Node) -> bool:
    return vocabulary.BIG_OPERATORS.get(sign(node), "").endswith("integral")


def brackets(node: Node) -> Fenced | None:
    """The round or square brackets that could hold a function's arguments."""
    fenced = core(node)
    return fenced if isinstance(fenced, Fenced) and fenced.open + fenced.close in ("()", "[]") else None


def split(row: Row, divides: Callable[[Node], bool]) -> Iterator[tuple[Node | None, Row]]:
    """The pieces of a row, each with the divider before it."""
    start, divider = 0, None
    for place, node in enumerate(row):
        if divides(node):
            yield divider, row[start:place]
            start, divider = place + 1, node
    yield divider, row[start:]


def significant(row: Row) -> Row:
    """The row without spaces, units after numbers, and the brackets of `(mod n)`."""
    kept: list[Node] = []
    for node, _ in _with_units(row):
        if isinstance(node, Fenced) and (body := _without_spaces(node.body)) and sign(body[0]) == "mod":
            kept += body
        else:
            kept.append(node)
    return tuple(kept)


def dimensions(row: Row) -> dict[Node, str]:
    """For each of a row's numbers that has a unit, the unit's dimension."""
    return {node: dimension_of("*".join(map(_unit_text, unit))) for node, unit in _with_units(row) if unit}


def _with_units(row: Row) -> Iterator[tuple[Node, Row]]:
    row, at = _without_spaces(row), 0
    while at < len(row):
        end = at + 1
        while end < len(row) and is_number(core(row[at])):
            joins_units = end > at + 1 and sign(row[end]) in ("/", "·")
            if not any(map(_is_unit, row[end + joins_units : end + joins_units + 1])):
                break
            end += 1 + joins_units
        yield row[at], row[at + 1 : end]
        at = end


def _unit_text(node: Node) -> str:
    exponent = spelled(scripts(node)[1]).replace("−", "-")
    return text(core(node)).strip() + (f"^{exponent}" if exponent else "")


def trimmed(row: Row) -> Row:
    """The row without spaces and punctuation at its ends."""
    kept = [
        at
        for at, node in enumerate(row)
        if not isinstance(node, Space) and sign(node) not in vocabulary.PUNCTUATION
    ]
    return row[kept[0] : kept[-1] + 1] if kept else ()


def _without_spaces(row: Row) -> Row:
    return tuple(node for node in row if not isinstance(node, Space))


def _is_unit(node: Node) -> bool:
    """Upright after a number, these are units and not letters."""
    symbol = core(node)
    return (
        isinstance(symbol, Symbol)
        and (symbol.role in ("name", "text") or symbol.font == "upright")
        and symbol.text.strip().partition("/")[0] in UNITS
    )
