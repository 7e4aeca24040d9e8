"""Builds the layout tree from linked glyphs."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from string import ascii_letters

from engine.notation.brackets import sign_of
from engine.notation.characters import RELATIONS, role_of
from engine.notation.layout import (
    Accent,
    Fenced,
    Font,
    Fraction,
    Node,
    Root,
    Row,
    Scripts,
    Space,
    Symbol,
    Table,
)
from engine.notation.tidy import attach, tidy
from engine.notation.words import CONNECTIVES, FUNCTIONS, split_run
from engine.vision.reader.alphabet import CLOSING, FRACTION, OPENING, ORNAMENTS, ROOT, Gap, Glyph, Link

_DEEPEST = 10  # no print goes deeper, and the notation's own limit must hold for any picture
_WORD_SPACE = 0.25  # ems
_SCRIPTS = (
    (Link.BELOW, Link.ABOVE),
    (Link.SUB, Link.SUP),
    (Link.OUTER_SUB, Link.OUTER_SUP),
)


def assemble(glyphs: Sequence[Glyph]) -> Row:
    """The glyphs' links must make one tree."""
    first = next(number for number, glyph in enumerate(glyphs) if glyph.parent == number)
    return _Assembler(glyphs).block(first, 0)


class _Assembler:
    """Glyphs go by their numbers."""

    def __init__(self, glyphs: Sequence[Glyph]) -> None:
        self._glyphs = glyphs
        # Upright letters spell a name only beside slanted ones. Else they are read as typed text is.
        self._typed = all(_in_word(glyph) for glyph in glyphs if _is_latin(glyph))
        self._child = {
            (glyph.parent, glyph.link): number
            for number, glyph in enumerate(glyphs)
            if glyph.parent != number
        }

    def block(self, first: int | None, depth: int, brackets: str = "") -> Row:
        """One line, or the table of which it is the first."""
        if first is None or depth > _DEEPEST:
            return ()
        lines, stacked = [self._line_from(first)], False
        while below := self._below(lines[-1]):
            lines.append(self._line_from(below[0]))
            stacked = below[1] == Link.STACK
        if len(lines) == 2 and stacked:
            return (Fraction(self._row(lines[0], depth + 1), self._row(lines[1], depth + 1), bar=False),)
        if brackets:
            cells = tuple(tuple(self._row(cell, depth + 1) for cell in self._cells(line)) for line in lines)
            return (Table(cells, "cases" if brackets == "{" else "matrix"),)
        if len(lines) == 1:
            return self._row(lines[0], depth)
        return (Table(tuple(_aligned(self._row(line, depth + 1)) for line in lines), "aligned"),)

    def _line_from(self, first: int) -> list[int]:
        line = [first]
        while (following := self._child.get((line[-1], Link.NEXT))) is not None:
            line.append(following)
        return line

    def _below(self, line: list[int]) -> tuple[int, Link] | None:
        places = ((number, link) for number in line for link in (Link.LINE, Link.STACK))
        return next(((self._child[place], place[1]) for place in places if place in self._child), None)

    def _cells(self, line: list[int]) -> list[list[int]]:
        starts = [at for at, number in enumerate(line) if not at or self._glyphs[number].gap == Gap.WIDE]
        return [line[start:end] for start, end in pairwise([*starts, len(line)])]

    def _part(self, number: int, link: Link, depth: int) -> Row:
        return self.block(self._child.get((number, link)), depth + 1)

    def _row(self, line: list[int], depth: int) -> Row:
        nodes: list[Node] = []
        rest = line[::-1]
        while rest:
            first = last = rest.pop()
            glyph = self._glyphs[first]
            if nodes and glyph.gap == Gap.WIDE:
                nodes.append(Space(1))
            before = self._part(first, Link.PRE_SUB, depth), self._part(first, Link.PRE_SUP, depth)
            if any(before):
                nodes.append(Scripts(None, *before))
            table = self._child.get((first, Link.TABLE))
            node: Node
            if table is not None and glyph.shape in OPENING:
                closed = rest and self._glyphs[rest[-1]].shape in CLOSING
                last = rest.pop() if closed else first
                close = self._glyphs[last].shape if closed else ""
                node, table = (
                    Fenced(glyph.shape, self.block(table, depth + 1, glyph.shape + close), close),
                    None,
                )
            elif _in_word(glyph):
                text = glyph.shape
                while rest and self._continues(last, rest[-1]):
                    last = rest.pop()
                    text += self._glyphs[last].shape
                *earlier, node = self._words(text, glyph.font)
                nodes += earlier
            else:
                node = self._node(first, depth)
            nodes += self._scripted(node, last, depth), *self.block(table, depth + 1)
        return tidy(_with_prose(nodes))

    def _words(self, text: str, font: Font) -> list[Symbol]:
        pieces = split_run(text) if self._typed and text not in CONNECTIVES else (text,)
        font = "" if self._typed else font
        return [
            Symbol(piece, "letter", font) if len(piece) == 1 else Symbol(piece, "name") for piece in pieces
        ]

    def _continues(self, last: int, following: int) -> bool:
        glyph = self._glyphs[following]
        scripted = any((last, link) in self._child for links in _SCRIPTS for link in links)
        joined = _in_word(glyph) and glyph.font == self._glyphs[last].font and glyph.gap == Gap.NONE
        return joined and not scripted

    def _node(self, number: int, depth: int) -> Node:
        glyph = self._glyphs[number]
        if glyph.shape == ROOT:
            return Root(self._part(number, Link.INSIDE, depth), self._part(number, Link.ABOVE, depth))
        for ornament in ORNAMENTS:
            if glyph.shape == ornament:
                return Accent(self._part(number, Link.INSIDE, depth), ornament)
        if glyph.shape not in (FRACTION, "−"):
            role = "number" if glyph.shape.isdigit() else role_of(glyph.shape)
            return Symbol(glyph.shape.replace("-", "−"), role, _fitting(glyph))
        # A level stroke is what its neighbours make it.
        above, below = (self._part(number, link, depth) for link in (Link.ABOVE, Link.BELOW))
        if above and below:
            return Fraction(above, below)
        return (
            Accent(above or below, "underline" if above else "bar")
            if above or below
            else Symbol("−", "operator")
        )

    def _scripted(self, node: Node, number: int, depth: int) -> Node:
        has_own_rows = self._glyphs[number].shape in (ROOT, FRACTION, "−")
        for lower, upper in _SCRIPTS[has_own_rows:]:
            sub, sup = self._part(number, lower, depth), self._part(number, upper, depth)
            if sub or sup:
                node = attach(node, sub, sup, lower == Link.BELOW)
        return node


def _is_latin(glyph: Glyph) -> bool:
    return len(glyph.shape) == 1 and glyph.shape in ascii_letters


def _in_word(glyph: Glyph) -> bool:
    return glyph.font in ("upright", "mono") and _is_latin(glyph)


def _fitting(glyph: Glyph) -> Font:
    """Only Latin letters come in every font."""
    if _is_latin(glyph):
        return glyph.font
    return "bold" if glyph.font == "bold" and glyph.shape.isalnum() else ""


def _with_prose(nodes: list[Node]) -> list[Node]:
    """Words side by side are prose, and so is a word such as `if`, unless it is a label as in `x_in`."""
    joined: list[Node] = []
    for are_words, group in groupby(nodes, _is_word):
        run = list(group)
        text = " ".join(node.text for node in run if isinstance(node, Symbol))
        if text in CONNECTIVES and len(text) == 2 and joined and sign_of(joined[-1]) in ("+", "−"):
            run = [Symbol(letter, "letter") for letter in text]  # `v = u + at` in upright type
        elif are_words and (len(run) > 1 or (text in CONNECTIVES and (len(nodes) > 1 or len(text) > 3))):
            run = [Space(_WORD_SPACE), Symbol(text, "text"), Space(_WORD_SPACE)]
        joined += run
    return joined


def _is_word(node: Node) -> bool:
    return isinstance(node, Symbol) and node.role == "name" and node.text not in FUNCTIONS


def _aligned(line: Row) -> tuple[Row, ...]:
    """Lines are set with their first relation signs below each other."""
    at = next((at for at, node in enumerate(line) if sign_of(node) in RELATIONS), 0)
    return line[:at], line[at:]
