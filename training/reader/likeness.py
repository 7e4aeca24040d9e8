"""Compares formulas by what they show: fonts, spaces and a last full stop do not count."""

import unicodedata
from typing import get_args

from rapidfuzz.distance import Levenshtein

from engine.notation.layout import Accent, Fenced, Fraction, Node, Ornament, Root, Row, Scripts, Symbol, Table

_ALIKE = str.maketrans({"⋯": "...", "∑": "Σ", "∏": "Π", "⊤": "T", "‖": "||", "∗": "*", " ": ""})


def shown(row: Row) -> str:
    """One character for each glyph, and one at each end of a script or of a fraction's row."""
    return unicodedata.normalize("NFKC", _row(row).translate(_ALIKE)).rstrip(".,;")


def likeness(one: Row, other: Row) -> float:
    """1 less the edit distance for each character of the longer."""
    return Levenshtein.normalized_similarity(shown(one), shown(other))


def _row(row: Row, mark: str = "") -> str:
    text = "".join(map(_node, row))
    return f"{mark}{text}⟧" if mark and row else text


def _node(node: Node) -> str:
    match node:
        case Symbol():
            return node.text
        case Fraction():
            return _row(node.numerator, "⊓" if node.bar else "⊏") + _row(node.denominator, "⊔")
        case Root():
            return _row(node.index, "∛") + _row(node.radicand, "√")
        case Scripts():
            return _row((node.base,) if node.base else ()) + _row(node.sub, "_") + _row(node.sup, "^")
        case Accent():
            return _row(node.body, chr(ord("❶") + get_args(Ornament).index(node.ornament)))
        case Fenced():
            return node.open + _row(node.body) + node.close
        case Table():
            between = "" if node.kind == "aligned" else "&"
            return "↲".join(between.join(map(_row, cells)) for cells in node.rows)
    return ""
