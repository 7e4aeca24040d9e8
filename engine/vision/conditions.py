"""Yamada and Murakami's conditions for a meaningful formula, counted on the layout tree."""

from dataclasses import dataclass
from enum import Enum
from itertools import groupby

from engine.notation.layout import Accent, Fenced, Fraction, Node, Root, Row, Scripts, Space, Symbol, Table

RELATION_SIGNS = frozenset("=≠<>≤≥⩽⩾≦≧≪≫≲≳≮≯≰≱≺≻⪯⪰≈≃≅≡≢∼≍≐≜≔≕≝∝⊂⊆⊃⊇")
NARROWEST, WIDEST, TALLEST, MOST_RELATIONS, MOST_LINES = 4, 35, 6, 2, 2


class Verdict(Enum):
    """What a picture is, with the reason that users are given. The classifier's outputs are in this order."""

    MEANINGFUL = "a compact relation that stands alone"
    NO_RELATION = "no relation sign"
    TOO_SHORT = f"too short: under {NARROWEST} characters"
    TOO_LONG = f"too long: over {WIDEST} characters"
    TOO_TALL = f"too tall: over {TALLEST} characters high"
    TOO_MANY_RELATIONS = f"too many relation signs: more than {MOST_RELATIONS}"
    TOO_MANY_LINES = f"too many lines: more than {MOST_LINES}"
    TEXT = "text with no displayed formula"
    NOT_MATHS = "not maths"


@dataclass(frozen=True)
class Measures:
    width: int
    height: float
    relations: int
    lines: int

    @property
    def verdict(self) -> Verdict:
        """The first condition that fails, if any does."""
        failures = {
            Verdict.NO_RELATION: self.relations == 0,
            Verdict.TOO_MANY_LINES: self.lines > MOST_LINES,
            Verdict.TOO_MANY_RELATIONS: self.relations > MOST_RELATIONS,
            Verdict.TOO_SHORT: self.width < NARROWEST,
            Verdict.TOO_LONG: self.width > WIDEST,
            Verdict.TOO_TALL: self.height > TALLEST,
        }
        return next((verdict for verdict, failed in failures.items() if failed), Verdict.MEANINGFUL)


def measure(row: Row) -> Measures:
    row = _without_punctuation(row)
    return Measures(_width(row), _height(row), _relations(row), _lines(row))


def _without_punctuation(row: Row) -> Row:
    """A closing comma or full stop belongs to the sentence."""
    while row and (isinstance(row[-1], Space) or (isinstance(row[-1], Symbol) and row[-1].text in ".,;")):
        row = row[:-1]
    return row


def _width(row: Row) -> int:
    return sum(map(_node_width, row))


def _node_width(node: Node | None) -> int:
    match node:
        case Symbol():
            return len(node.text.replace(" ", ""))
        case Fraction():
            return max(_width(node.numerator), _width(node.denominator))
        case Root():
            return 1 + _width(node.radicand)
        case Scripts():
            base, scripts = _node_width(node.base), max(_width(node.sub), _width(node.sup))
            return max(base, scripts) if node.limits else base + scripts
        case Accent():
            return _width(node.body)
        case Fenced():
            return len(node.open) + _width(node.body) + len(node.close)
        case Table():
            return max((sum(map(_width, cells)) for cells in node.rows), default=0)
    return 0


def _height(row: Row) -> float:
    return max(map(_node_height, row), default=0)


def _node_height(node: Node | None) -> float:
    match node:
        case Fraction():
            return _height(node.numerator) + _height(node.denominator)
        case Root():
            return _height(node.radicand)
        case Scripts():
            return _node_height(node.base) + (_height(node.sub) + _height(node.sup)) / 2
        case Accent() | Fenced():
            return _height(node.body)
        case Table():
            return sum(max(map(_height, cells), default=0) for cells in node.rows)
    return 1


def _is_sign(node: Node | None) -> bool:
    match node:
        case Symbol():
            return node.role == "operator" and not RELATION_SIGNS.isdisjoint(node.text)
        case Scripts():  # an equals sign with "def" above it
            return _is_sign(node.base)
        case Accent():
            return len(node.body) == 1 and _is_sign(node.body[0])
    return False


def _relations(row: Row) -> int:
    """Signs outside brackets and scripts, with something on both sides. `<=` is one sign."""
    shown = [node for node in unfolded(row) if not isinstance(node, Space)]
    runs = [is_sign for is_sign, _ in groupby(shown, _is_sign)]
    if own := sum(runs[1:-1]):
        return own
    match shown:  # a system in a brace has no relation outside it
        case [Fenced(body=body, close="")]:
            return _relations(body)
        case [Table(kind="cases" | "matrix") as system]:
            return sum(_relations(sum(cells, ())) for cells in system.rows)
    return 0


def unfolded(row: Row) -> Row:
    """The row with a display's lines joined, and without a box drawn around it."""
    nodes: list[Node] = []
    for node in row:
        match node:
            case Table(kind="aligned"):
                nodes += unfolded(tuple(inner for cells in node.rows for cell in cells for inner in cell))
            case Accent(ornament="box"):
                nodes += unfolded(node.body)
            case _:
                nodes.append(node)
    return tuple(nodes)


def _lines(row: Row) -> int:
    """A matrix is one tall object; cases and the lines of a display are lines."""
    lines = 1
    for node in row:
        if isinstance(node, Table) and node.kind != "matrix":
            lines = max(lines, len(node.rows))
        elif isinstance(node, Fenced):
            lines = max(lines, _lines(node.body))
    return lines
