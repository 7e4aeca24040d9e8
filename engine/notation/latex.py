"""Reads LaTeX: math-core turns it into MathML, and that is read like any other."""

import re
from itertools import accumulate

from lxml import etree
from math_core import LatexError

from engine.errors import NoFormulaError, UnreadableFormulaError
from engine.notation.converter import convert
from engine.notation.layout import Node, Row
from engine.notation.limits import bounded_recursion, check_length, checked, too_deep, unreadable
from engine.notation.macros import Token
from engine.notation.prepare import Prepared
from engine.notation.presentation import Element, Presentation, Variant, text_of
from engine.notation.tokens import read_token

_COMPLAINT = re.compile(r"(\d+): (.*?)\.?$", re.DOTALL)
_PLAINER = {
    "Expected argument": "Something is missing after a command, a ^ or a _",
    "Duplicate subscript": "Two subscripts or superscripts stand on one symbol",
}


def read_latex(source: str) -> Row:
    """Reads one formula, with or without delimiters. For words around it, see `read_message`."""
    check_length(source)
    with bounded_recursion():
        prepared = Prepared(source)
        try:
            root = etree.fromstring(convert("".join([text for text, _ in prepared.pieces])))
        except LatexError as error:
            raise _located(str(error), prepared.pieces, source) from None
        except etree.XMLSyntaxError:  # The XML is well formed, so this is the parser's limit on depth.
            raise too_deep() from None
        row = checked(_Converted(prepared.literals).row(root))
    if not row:
        raise NoFormulaError("The LaTeX holds no formula.")
    return row


def _located(complaint: str, pieces: list[Token], source: str) -> UnreadableFormulaError:
    """The converter's complaint, at the place in the source that the piece it names came from."""
    found = _COMPLAINT.match(complaint)
    offset, problem = (int(found[1]), found[2]) if found else (0, complaint)
    ends = accumulate(len(text) for text, _ in pieces)
    position = next((piece[1] for piece, end in zip(pieces, ends, strict=True) if end > offset), len(source))
    problem = next((plainer for start, plainer in _PLAINER.items() if problem.startswith(start)), problem)
    return unreadable(source, position, problem)


class _Converted(Presentation):
    def __init__(self, literals: list[list[Node]]) -> None:
        self._literals = dict(enumerate(literals))

    def identifier(self, element: Element, font: Variant) -> list[Node]:
        """The converter gives fonts by their own characters, so plain letters together are upright."""
        text = text_of(element)
        upright = element.get("mathvariant") or (len(text) > 1 and text[0] < "ℂ")
        return read_token(text, "upright" if upright else "")

    def text(self, element: Element, font: Variant) -> list[Node]:
        text = text_of(element)
        if text.isdecimal() and int(text) in self._literals:
            return self._literals.pop(int(text))
        return super().text(element, font)
