"""Presentation MathML elements as layout nodes."""

import re
from collections.abc import Callable, Sequence
from typing import TypeAlias

from lxml.etree import _Element

from engine.notation.brackets import BARS, BRACKETS, Closer, Opener, fenced, sign_of, trimmed
from engine.notation.characters import plain
from engine.notation.layout import Accent, Font, Fraction, Node, Ornament, Root, Row, Space, Symbol
from engine.notation.tidy import attach, table, tidy
from engine.notation.tokens import ORNAMENTS, read_prose, read_token

Element: TypeAlias = _Element
# None is the default of MathML: italic for one letter, upright for several.
Variant: TypeAlias = Font | None

_VARIANTS: dict[str, Font] = {
    "normal": "upright", "italic": "", "bold": "bold", "bold-italic": "bold", "double-struck": "blackboard",
    "script": "script", "bold-script": "script", "fraktur": "fraktur", "bold-fraktur": "fraktur",
    "sans-serif": "sans", "bold-sans-serif": "bold", "sans-serif-italic": "sans",
    "sans-serif-bold-italic": "bold", "monospace": "mono",
}  # fmt: skip
_ENCLOSURES: dict[str, Ornament] = {
    "strike": "cancel", "arrow": "cancel", "box": "box", "circle": "box", "top": "bar", "bottom": "underline",
}  # fmt: skip
_EMS = {"em": 1.0, "ex": 0.43, "pt": 0.1, "px": 0.0625, "mu": 1 / 18, "cm": 2.8, "mm": 0.28, "in": 7.2}
_LENGTH = re.compile(r"\s*(\d{0,4}\.?\d{1,20})\s*([a-z]{2})")
_WIDEST_SPACE = 4.0
_UNSEEN = frozenset(
    ["mphantom", "annotation", "annotation-xml", "none", "maligngroup", "malignmark", "mglyph"]
)
_ROWS = frozenset(["math", "mrow", "mstyle", "mpadded", "mtd", "mtr", "span", "div", "p", "em", "b", "i"])
_XML_SPACE = " \t\r\n"


class Presentation:
    """Reads elements into flat lists, which `row` tidies once the whole of a visible row is known."""

    def row(self, elements: Sequence[Element] | Element, font: Variant = None) -> Row:
        return tidy(self.flat(elements, font))

    def flat(self, elements: Sequence[Element] | Element, font: Variant) -> list[Node]:
        nodes: list[Node] = []
        for element in elements:
            read = _READERS.get(element.tag)
            nodes += read(self, element, font) if read else self.other(element, font)
        return nodes

    def other(self, element: Element, font: Variant) -> list[Node]:
        if element.tag in _UNSEEN:
            return []
        return [Symbol(" ".join(text_of(element).split()) or str(element.tag), "opaque")]

    def identifier(self, element: Element, font: Variant) -> list[Node]:
        return read_token(text_of(element), _font_of(element, font) or "")

    def text(self, element: Element, font: Variant) -> list[Node]:
        font = _font_of(element, font)
        return read_prose(text_of(element), "upright" if font is None else font)

    def _number(self, element: Element, font: Variant) -> list[Node]:
        text = text_of(element)
        if "," in text:  # Within one number, a comma sets off thousands or decimals.
            text = re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", text) if text[0] != "0" else text
            text = re.sub(r"^(\d+),(\d+)$", r"\1.\2", text)
        return read_token(text, _font_of(element, font) or "")

    def _operator(self, element: Element, font: Variant) -> list[Node]:
        text = text_of(element)
        if len(text) > 1:
            return read_prose(text)
        if (text in BRACKETS or not text) and (
            side := {"prefix": Opener, "postfix": Closer}.get(element.get("form", ""))
        ):
            return [side(BARS.get(text, text), "operator")]
        return read_token({"Σ": "∑", "Π": "∏"}.get(text, text))

    def _space(self, element: Element, font: Variant) -> list[Node]:
        width = element.get("width", "")
        length = _LENGTH.match(width)
        ems = (
            float(length[1]) * _EMS.get(length[2], 0)
            if length
            else 0.2 * bool(re.match("thi|med|very", width))
        )
        return [Space(min(round(ems, 2), _WIDEST_SPACE))] if ems > 0.1 else []

    def _group(self, element: Element, font: Variant) -> list[Node]:
        nodes = self.flat(element, _font_of(element, font))
        # Bars at both ends of a group, with none between, are a pair whatever stands around them.
        if len(nodes) > 2 and type(first := nodes[0]) is Symbol and first.text in BARS:
            last = nodes[-1]
            alone = not any(type(node) is Symbol and node.text in BRACKETS for node in nodes[1:-1])
            if alone and type(last) is Symbol and last.text == first.text:
                nodes[0], nodes[-1] = Opener(first.text, "operator"), Closer(BARS[last.text], "operator")
        if len(element) > 2 and (element[0].tag, element[0].text) == ("mo", None) and element[0].get("fence"):
            bar = sign_of(nodes[-1]) if nodes and isinstance(nodes[-1], Symbol) else ""
            if bar in BARS:  # As in `\left. F \right|`.
                nodes = [Opener("", "operator"), *nodes[:-1], Closer(BARS[bar], "operator")]
        return nodes

    def _first(self, element: Element, font: Variant) -> list[Node]:
        return self.flat(element[:1], font)

    def _fraction(self, element: Element, font: Variant) -> list[Node]:
        bar = not re.fullmatch(r"0*\.?0+[a-z%]*", element.get("linethickness", "1").strip())
        return [Fraction(self.row(element[:1], font), self.row(element[1:], font), bar)]

    def _square_root(self, element: Element, font: Variant) -> list[Node]:
        return [Root(self.row(element, font))]

    def _root(self, element: Element, font: Variant) -> list[Node]:
        return [Root(self.row(element[:1], font), self.row(element[1:], font))]

    def _scripts(self, element: Element, font: Variant) -> list[Node]:
        children = list(element)
        nodes = self.flat(children[:1], font)
        tag = element.tag
        limits = tag in ("munder", "mover", "munderover")
        below, above = ([], children[1:]) if tag in ("msup", "mover") else (children[1:2], children[2:])
        if limits:
            for script, under in ((below, True), (above, False)):
                if script and (ornament := _ornament(script[0], under=under)) and trimmed(nodes):
                    nodes = [Accent(tidy(nodes), ornament)]
                    script.clear()
        return _scripted(
            nodes, self.row(below, font) if below else (), self.row(above, font) if above else (), limits
        )

    def _multiscripts(self, element: Element, font: Variant) -> list[Node]:
        children = list(element)
        split = next((i for i, child in enumerate(children) if child.tag == "mprescripts"), len(children))
        after, before = children[1:split], children[split + 1 :]
        return [
            *_scripted([], self.row(before[::2], font), self.row(before[1::2], font)),
            *_scripted(
                self.flat(children[:1], font), self.row(after[::2], font), self.row(after[1::2], font)
            ),
        ]

    def _fenced(self, element: Element, font: Variant) -> list[Node]:
        separators = "".join(element.get("separators", ",").split())
        body: list[Node] = []
        for index, child in enumerate(element):
            if index and separators:
                body += read_token(separators[min(index, len(separators)) - 1])
            body += self.flat([child], font)
        opening, close = (
            _bracket(element.get(side, usual)) for side, usual in (("open", "("), ("close", ")"))
        )
        return [fenced(opening, list(tidy(body)), close)] if opening or close else body

    def _enclosed(self, element: Element, font: Variant) -> list[Node]:
        notation = element.get("notation", "")
        ornament = next((ornament for word, ornament in _ENCLOSURES.items() if word in notation), None)
        if ornament:
            return [Accent(self.row(element, font), ornament)]
        return self._square_root(element, font) if notation == "radical" else self.flat(element, font)

    def _table(self, element: Element, font: Variant) -> list[Node]:
        lines = [
            line[line.tag == "mlabeledtr" :] if line.tag in ("mtr", "mlabeledtr") else [line]
            for line in element
        ]
        return table([[self.flat([cell], font) for cell in line] for line in lines])

    def _error(self, element: Element, font: Variant) -> list[Node]:
        return Presentation.other(self, element, font)


_Reader: TypeAlias = Callable[[Presentation, Element, Variant], list[Node]]
_READERS: dict[object, _Reader] = {
    "mi": lambda reader, element, font: reader.identifier(element, font),
    **dict.fromkeys(["mtext", "ms"], lambda reader, element, font: reader.text(element, font)),
    "mn": Presentation._number,
    "mo": Presentation._operator,
    "mspace": Presentation._space,
    **dict.fromkeys(_ROWS, Presentation._group),
    **dict.fromkeys(["semantics", "maction"], Presentation._first),
    "mfrac": Presentation._fraction,
    "msqrt": Presentation._square_root,
    "mroot": Presentation._root,
    **dict.fromkeys(["msub", "msup", "msubsup", "munder", "mover", "munderover"], Presentation._scripts),
    "mmultiscripts": Presentation._multiscripts,
    "mfenced": Presentation._fenced,
    "menclose": Presentation._enclosed,
    "mtable": Presentation._table,
    "merror": Presentation._error,
}


def text_of(element: Element) -> str:
    return ("".join(element.itertext()) if len(element) else element.text or "").strip(_XML_SPACE)


def _font_of(element: Element, inherited: Variant) -> Variant:
    variant = element.get("mathvariant")
    return _VARIANTS.get(variant, inherited) if variant else inherited


def _bracket(written: str) -> str:
    sign = "".join(plain(character)[0] for character in written.strip())
    return {"<": "⟨", ">": "⟩", "||": "‖", **BARS}.get(sign, sign[:1])


def _ornament(script: Element, *, under: bool) -> Ornament | None:
    while len(script) == 1 and script.tag in _ROWS:
        script = script[0]
    mark = "" if len(script) else (script.text or "").strip()
    ornament = "ddot" if mark == ".." else ORNAMENTS.get(mark[:1] if len(set(mark)) == 1 else "")
    if under:
        return "underline" if ornament == "bar" else ornament if ornament == "underbrace" else None
    return None if ornament == "underbrace" else ornament


def _scripted(base: list[Node], sub: Row, sup: Row, limits: bool = False) -> list[Node]:
    """A reader sees the scripts of a group on its last member."""
    if not sub and not sup:
        return base
    while base and type(base[-1]) is Space:
        base.pop()
    base.append(attach(base.pop() if base else None, sub, sup, limits))
    return base
