"""Reads LaTeX: math-core turns it into MathML, and that is read like any other."""

import re

from lxml import etree
from math_core import LatexError, LatexToMathML

from engine.errors import NoFormulaError
from engine.notation.layout import Node, Row, Symbol
from engine.notation.limits import bounded_recursion, check_length, checked, too_deep, unreadable
from engine.notation.prepare import Prepared
from engine.notation.presentation import Element, Presentation, Variant, text_of
from engine.notation.tokens import read_token

_CONVERTER = LatexToMathML(ignore_unknown_commands=True, allow_unreliable_rendering=True, fancy_error=False)
_ERROR = re.compile(r"(\d+): (.*?)\.?$", re.DOTALL)
_ENTITY = re.compile(r"&(?!lt;|gt;|amp;|quot;)[A-Za-z]+;")
# Complaints about the formula's structure. Any other is about one command, which then costs only itself.
_PROBLEMS = {
    "Expected argument": "Something is missing after a command, a ^ or a _",
    "Duplicate subscript": "Two subscripts or superscripts stand on one symbol",
}
_MAX_REFUSED = 20


def read_latex(source: str) -> Row:
    """Reads one formula. Maths delimiters in it are ignored, and so are words around it: see `read_message`."""
    check_length(source)
    with bounded_recursion():
        prepared = Prepared(source)
        try:
            root = etree.fromstring(_ENTITY.sub("", _convert(prepared, source)))
        except (
            etree.XMLSyntaxError
        ):  # The converter writes well-formed XML, so this is the parser's depth limit.
            raise too_deep() from None
        row = checked(_Converted(prepared.literals).row(root))
    if not row:
        raise NoFormulaError("The LaTeX holds no formula.")
    return row


def _convert(prepared: Prepared, source: str) -> str:
    pieces = prepared.pieces
    refused = 0
    while True:
        try:
            return _CONVERTER.convert_with_local_state(
                "".join([text for text, _ in pieces]), displaystyle=True
            )
        except LatexError as error:
            found = _ERROR.match(str(error))
            offset, complaint = (int(found[1]), found[2]) if found else (0, str(error))
        index = 0
        while index < len(pieces) - 1 and (offset := offset - len(pieces[index][0])) >= 0:
            index += 1
        text, position = pieces[index]
        problem = next((problem for start, problem in _PROBLEMS.items() if complaint.startswith(start)), None)
        refused += 1
        if problem or refused > _MAX_REFUSED or not re.fullmatch(r"\\([A-Za-z]+|.) ", text):
            raise unreadable(source, position, problem or complaint)
        pieces[index] = (prepared.literal([Symbol(text.strip(), "opaque")]), position)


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
