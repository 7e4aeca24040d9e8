"""Reads MathML, Presentation or Content, as people paste it."""

import re
from collections.abc import Sequence
from html.entities import html5

from lxml import etree

from engine.errors import NoFormulaError
from engine.notation.content import TAGS as CONTENT_TAGS
from engine.notation.content import Content
from engine.notation.layout import Node, Row, Scripts, Symbol
from engine.notation.limits import (
    MAX_MARKUP_CHARACTERS,
    bounded_recursion,
    check_length,
    checked,
    too_deep,
    unreadable,
)
from engine.notation.presentation import Element, Presentation, Variant
from engine.notation.tidy import attach, tidy
from engine.notation.words import ONLY_BEFORE_BRACKETS, split_run

# With the document type gone, no entity can be declared, let alone loaded.
_PROLOGUE = re.compile(r"<\?[^<>]*>|<!DOCTYPE[^<>\[]*(?:\[[^\]]{0,5000}\]\s*)?>", re.IGNORECASE)
_PREFIX = re.compile(r"(</?)[A-Za-z][\w.-]{0,30}:")
_NAMESPACED = re.compile(r"""\s(?:xmlns(?::\w+)?|\w{1,30}:[\w-]+)\s*=\s*(?:"[^"<]*"|'[^'<]*')""")
_LOOSE = re.compile(
    r"&(?!#\w+;)(?:(\w+);)?|<(?![A-Za-z!]|/[A-Za-z])|[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]"
)
_TYPOGRAPHIC_QUOTES = re.compile(r"=[“”]([^“”<>]*)[“”]")


def read_mathml(source: str) -> Row:
    """The `<math>` around it, namespaces and entity declarations may all be missing."""
    check_length(source, MAX_MARKUP_CHARACTERS)
    root = _parse(source)
    with bounded_recursion():
        row = checked(_Pasted().row(root))
    if not row:
        raise NoFormulaError("The MathML holds no formula.")
    return row


def _parse(source: str) -> Element:
    markup = _TYPOGRAPHIC_QUOTES.sub(r'="\1"', _PROLOGUE.sub("", source))
    markup = _LOOSE.sub(_escaped, _NAMESPACED.sub("", _PREFIX.sub(r"\1", markup)))
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        return etree.fromstring(f"<mrow>\n{markup}\n</mrow>", parser)
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            raise too_deep() from None
        line, column = error.position
        position = sum(len(text) + 1 for text in markup.split("\n")[: max(0, line - 2)]) + column - 1
        problem = (
            "a tag is not closed" if "mismatch" in error.msg else error.msg.partition(", line")[0].strip()
        )
        raise unreadable(markup, min(position, len(markup)), f"The MathML is broken: {problem}") from None


def _escaped(loose: re.Match[str]) -> str:
    """A named entity, or a character that XML does not allow bare, as numeric references."""
    text = html5.get(f"{loose[1]};", "\N{REPLACEMENT CHARACTER}") if loose[1] else loose[0]
    return "".join(f"&#{ord(c)};" for c in text if c >= " " and not "\ud800" <= c <= "\udfff")


class _Pasted(Presentation):
    def __init__(self) -> None:
        self._content: Content | None = None

    def other(self, element: Element, font: Variant) -> list[Node]:
        if element.tag not in CONTENT_TAGS:
            return super().other(element, font)
        self._content = self._content or Content(lambda inner: self.flat([inner], None))
        return self._content.nodes(element)

    def row(self, elements: Sequence[Element] | Element, font: Variant = None) -> Row:
        return tidy(_with_words_joined(self.flat(elements, font)))


def _with_words_joined(nodes: list[Node]) -> list[Node]:
    """Editors write `sin` or `rate` letter by letter when nobody tells them that it is a word."""
    out: list[Node] = []
    run: list[Symbol] = []
    for node in nodes:
        base = node.base if type(node) is Scripts else node
        if (
            type(base) is Symbol
            and base.role == "letter"
            and base.text.isascii()
            and base.font in ("", "upright")
        ):
            run.append(base)
            if type(node) is Scripts:
                *before, last = _words(run)
                out += [*before, attach(last, node.sub, node.sup, node.limits)]
                run = []
        else:
            out += [*_words(run), node]
            run = []
    return out + list(_words(run))


def _words(run: list[Symbol]) -> list[Symbol]:
    if len(run) < 2:
        return run
    letters = "".join(letter.text for letter in run)
    # With no spaces to go by, `a cos` is far more common than the programmers' arc cosine.
    pieces = ("a", letters[1:]) if letters in ("asin", "acos", "atan") else split_run(letters)
    if len(pieces) == len(run) or letters in ONLY_BEFORE_BRACKETS:
        return run
    return [Symbol(piece, "name" if len(piece) > 1 else "letter") for piece in pieces]
