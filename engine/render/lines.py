"""Breaks wide rows into lines, by an estimate of their width in ems."""

import math
import unicodedata
from collections.abc import Sequence
from itertools import accumulate

from engine.notation.brackets import sign_of
from engine.notation.characters import RELATIONS
from engine.notation.layout import (
    Accent,
    Fenced,
    Fraction,
    Node,
    Root,
    Row,
    Scripts,
    Space,
    Symbol,
    Table,
)
from engine.render.marks import Mark, spans

_TERM_SIGNS = frozenset("+−±∓∪∩∨∧⊕")
_SPACED_SIGNS = RELATIONS | _TERM_SIGNS
_WIDEST_SPACE = 4.0
_PHONE_WIDTH = 24.0  # at 15 points to the em, across a phone's 360


def line_width(row: Row) -> float:
    """A phone's width, or more for a formula that would otherwise be a tall ribbon."""
    return max(_PHONE_WIDTH, 1.6 * math.sqrt(width(row)))


def width(row: Row) -> float:
    return sum(map(_node_width, row))


def break_lines(row: Row, marks: Sequence[Mark], limit: float) -> list[Row]:
    """Lines no wider than the limit, but for a single node that is wider by itself."""
    edges = [0.0, *accumulate(map(_node_width, row))]
    marked = [span for mark in marks for span in spans(row, mark)]
    lines = []
    start = 0
    while edges[-1] - edges[start] > limit:
        costs = {}
        for place in range(start + 1, len(row)):
            filled = (edges[place] - edges[start]) / limit
            if filled > 1 and edges[place - 1] - edges[start] > 2:
                break
            cut_marks = sum(first < place < end for first, end in marked)
            costs[place] = _break_cost(row[place - 1], row[place]) + cut_marks + 6 * (1 - filled) ** 2
        if not costs:
            break
        end = min(costs, key=costs.__getitem__)
        # An unbreakable rest looks better on one line with the sign before it.
        if edges[end] - edges[start] < limit / 6 and len(row) - end <= 2:
            break
        lines.append(row[start:end])
        start = end
    return [*lines, row[start:]]


def _break_cost(before: Node, after: Node) -> float:
    """As in print: after a comma, before a relation, before a sum's term, and last inside a product."""
    if isinstance(after, Space) or sign_of(after) in (",", ";", "."):
        return 20
    if sign_of(before) in _SPACED_SIGNS:
        return 10
    if sign_of(after) in RELATIONS or (isinstance(before, Space) and before.ems >= 1):
        return 0
    if sign_of(before) in (",", ";"):
        return 0.5
    return 1 if sign_of(after) in _TERM_SIGNS else 5


def _node_width(node: Node) -> float:
    match node:
        case Symbol(role="operator"):
            return 1.3 if sign_of(node) in _SPACED_SIGNS else 0.8
        case Symbol():
            return sum(1 if unicodedata.east_asian_width(letter) == "W" else 0.55 for letter in node.text)
        case Space():
            # Negative space would pull glyphs under an outline.
            return min(max(node.ems, 0), _WIDEST_SPACE)
        case Fraction():
            return max(width(node.numerator), width(node.denominator)) + 0.2
        case Root():
            return width(node.radicand) + 0.9
        case Scripts():
            base = _node_width(node.base) if node.base else 0
            scripts = 0.6 * max(width(node.sub), width(node.sup))
            return max(base, scripts) if node.limits else base + scripts
        case Accent():
            return width(node.body)
        case Fenced():
            return width(node.body) + 0.9
        case Table():
            return max((sum(width(cell) + 0.7 for cell in cells) for cells in node.rows), default=0)
