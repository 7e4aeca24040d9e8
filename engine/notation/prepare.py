"""Rewrites LaTeX as people write it into the part of LaTeX that math-core converts safely and faithfully.

Whatever is already known as nodes (text, names, brackets, signs) goes around the converter: it is
kept in `literals`, and `\\text{7}` holds the place of the one with that index. No bracket may reach
math-core 0.9, whose time doubles with each one left open; and it overflows the stack on some
thousands of commands that are each other's argument, so those are counted.
"""

import re
from dataclasses import dataclass, field

from engine.errors import TooLargeError
from engine.notation.brackets import BARS, BRACKETS, Closer, Opener
from engine.notation.converter import probe
from engine.notation.layout import Font, Node, Symbol
from engine.notation.limits import MAX_COMMANDS, MAX_DEPTH, too_deep, unreadable
from engine.notation.macros import DATA, Token, Tokens, text_of
from engine.notation.packages import REWRITERS
from engine.notation.tokens import read_prose, read_token
from engine.notation.words import FUNCTIONS, ONLY_BEFORE_BRACKETS, split_run

_ENVIRONMENTS = {
    name.rstrip("{}"): (target, name.endswith("{}"))
    for target, names in DATA["environments"].items()
    for name in names.split()
}
_TEXT_FONTS: dict[str, Font] = {
    "\\text": "upright", "\\textrm": "upright", "\\textnormal": "upright", "\\textup": "upright",
    "\\textsc": "upright", "\\mbox": "upright", "\\hbox": "upright", "\\textit": "", "\\emph": "",
    "\\textsl": "", "\\textbf": "bold", "\\textsf": "sans", "\\texttt": "mono",
}  # fmt: skip
# math-core runs upright letters together, and has the wrong character for a Fraktur I.
_MATH_FONTS: dict[str, Font] = {"\\mathrm": "upright", "\\operatorname": "upright", "\\mathfrak": "fraktur"}
_SIZED_SIGNS = {".": "", "<": "⟨", ">": "⟩", "/": "/", **BARS}
_LENGTH = re.compile(r"\{?[-+]?\s*[\d.]+\s*(?:pt|em|ex|mu|mm|cm|in|px)\}?")
_LINE_GAP = re.compile(r"\*?(?:\[\s*-?[\d.]+\s*[a-z]{2}\s*\])?")
_POSITION = re.compile(r"\[[tbclr]\]")
_DECIMAL_COMMA = re.compile(r",\}")
_IN_TEXT = re.compile(r"\\(?:text[a-z]{2}|emph|rm|bf|it) |\\([^A-Za-z])|[{}]")
_MATH_IN_TEXT = re.compile(
    r"(?<!\\)\$((?:\\.|[^$\\])*)\$|\\\((.{0,500}?)\\\)"
    r"|(\\(?!text[a-z]{2} |emph |rm |bf |it )[A-Za-z]+ (?:\{[^{}]*\})*)",
    re.DOTALL,
)
_PASSED = frozenset("0123456789+-=<>,;:!/*^_.~")
_END_OF_INDEX = "] "  # No token of the source is spelt so.
_SEPARATORS = ("&", "\\\\")


@dataclass(slots=True)
class _Group:
    """An open brace or environment."""

    closer: str
    position: int
    start: int  # Of its content among the pieces.
    is_table: bool = False
    needs_table: bool = False
    lefts: list[int] = field(default_factory=list)


class Prepared:
    """`pieces` joined is the converter's input; each piece knows its place in the source."""

    def __init__(self, source: str) -> None:
        self.pieces: list[Token] = [("", 0)]
        self.literals: list[list[Node]] = []
        self._tokens = Tokens(source)
        self._groups = [_Group("", 0, 0)]
        self._commands = 0
        while token := self._tokens.next():
            if token[0] in _PASSED:
                self.pieces.append(token)
            elif token[0][0] == "\\" and token[0] != "\\\\" and not token[0].startswith("\\text{"):
                self._command(token)
            else:
                self._characters(token)
        if len(self._groups) > 1:
            group = self._groups[-1]
            what = "A brace" if group.closer == "}" else "An environment"
            raise unreadable(source, group.position, f"{what} is never closed")
        self._close("", len(source))

    def _literal(self, nodes: list[Node]) -> str:
        self.literals.append(nodes)
        return f"\\text{{{len(self.literals) - 1}}}"

    def _add(self, nodes: list[Node], position: int) -> None:
        self.pieces.append((self._literal(nodes), position))

    def _characters(self, token: Token) -> None:
        text, position = token
        if text.isascii() and text.isalpha():
            is_product = len(text) == 1 or (
                text in ONLY_BEFORE_BRACKETS and self._tokens.peek() not in ("(", "[", "\\left")
            )
            for piece in text if is_product else split_run(text):
                if piece.isascii() and len(piece) == 1:
                    self.pieces.append((piece, position))
                else:
                    self._add(read_token(piece, "upright" if len(piece) > 1 else ""), position)
        elif text == "{":
            self._open_brace(position)
        elif text == "}":
            self._end("}", token)
        elif text in _SEPARATORS:
            group = self._groups[-1]
            group.needs_table = not group.is_table
            group.lefts.clear()
            if text != "&":
                self._tokens.skip_pattern(_LINE_GAP)
            self.pieces.append((text + "{}", position))
        elif text == _END_OF_INDEX or text.startswith("\\text{") or (len(text) == 1 and "α" <= text <= "ω"):
            self.pieces.append(token)
        elif text != "$":
            self._add(read_token(text), position)

    def _open_brace(self, position: int) -> None:
        after_digit = self.pieces[-1][0].isdigit()
        if after_digit and self._tokens.ahead().startswith(",}"):
            thousands = re.match(r",\}\d{3}(?!\d)", self._tokens.ahead())
            self._tokens.skip_pattern(_DECIMAL_COMMA)
            if not thousands:
                self.pieces.append((".", position))
        else:
            self._begin("{", _Group("}", position, len(self.pieces)))

    def _command(self, token: Token) -> None:
        name, position = token
        if name[1:] in FUNCTIONS and name != "\\div":
            self._add(read_token(name[1:], "upright"), position)
        elif name in ("\\left", "\\right"):
            self._sized(token)
        elif name in _TEXT_FONTS:
            self._text(text_of(self._tokens.argument(token)), _TEXT_FONTS[name], position)
        elif name in _MATH_FONTS:
            self._font(token)
        elif name in ("\\begin", "\\end"):
            self._environment(token)
        elif name in REWRITERS:
            self._tokens.optional()
            self._tokens.push("{" + REWRITERS[name](text_of(self._tokens.argument(token))) + "}", position)
        elif name in ("\\kern", "\\mkern", "\\hskip", "\\mskip"):
            self._tokens.skip_pattern(_LENGTH)
        elif name[1:].isspace() or name == "\\":
            self.pieces.append(("\\ ", position))
        elif name == "\\sqrt" and (index := self._tokens.optional()) is not None:
            self._tokens.push_token((_END_OF_INDEX, position))
            self._tokens.push("{#1}", position, [index])
            self._pass("\\sqrt[", position)
        else:
            self._converters_own(token)

    def _converters_own(self, token: Token) -> None:
        name, position = token
        kind, sign = probe(name)
        if kind == "sign":
            self._add(read_token(sign), position)
        elif kind == "refused":
            self._add([Symbol(name, "opaque")], position)
        elif kind == "whole":
            self.pieces.append((name + " ", position))
        else:
            self._pass(name + " ", position)

    def _pass(self, command: str, position: int) -> None:
        self._commands += 1
        if self._commands > MAX_COMMANDS:
            raise TooLargeError(
                f"The formula has more than {MAX_COMMANDS} commands with arguments, the limit."
            )
        self.pieces.append((command, position))

    def _sized(self, token: Token) -> None:
        name, position = token
        written = self._tokens.peek()
        sign = probe(written)[1] if written.startswith("\\") else written
        if sign not in BRACKETS and sign not in _SIZED_SIGNS:
            return
        self._tokens.skip(written)

        lefts = self._groups[-1].lefts
        if name == "\\right" and lefts:  # What stands between them is a group, which matters to \over.
            start = lefts.pop()
            self.pieces[start] = (self.pieces[start][0] + "{", self.pieces[start][1])
            self.pieces.append(("}", position))
        elif name == "\\left":
            lefts.append(len(self.pieces))
            if len(lefts) > MAX_DEPTH:
                raise too_deep()
        self._add(
            [(Opener if name == "\\left" else Closer)(_SIZED_SIGNS.get(sign, sign), "operator")], position
        )

    def _font(self, token: Token) -> None:
        self._tokens.skip("*")
        argument = self._tokens.argument(token)
        name = text_of(argument).strip()
        if re.fullmatch(r"[A-Za-z]+|(?:arg|lim)(?:\\,| )[a-z]+", name):
            self._add(read_token(name.replace("\\,", " "), _MATH_FONTS[token[0]]), token[1])
        else:
            self._pass(token[0].replace("operatorname", "mathrm") + " ", token[1])
            self._tokens.push("{#1}", token[1], [argument])

    def _text(self, text: str, font: Font, position: int) -> None:
        """Text may hold maths, between dollars or as bare commands."""
        parts = _MATH_IN_TEXT.split(text)
        self._tokens.push("}", position)
        for index in reversed(range(0, len(parts), 4)):
            self._tokens.push("".join(f"{{{m}}}" for m in parts[index + 1 : index + 4] if m), position)
            prose = _IN_TEXT.sub(lambda m: " " if m[1] and m[1] in ",;:\\" else m[1] or "", parts[index])
            if prose:
                self._tokens.push_token((self._literal(read_prose(prose.replace("~", " "), font)), position))
        self._tokens.push("{", position)

    def _environment(self, token: Token) -> None:
        name = text_of(self._tokens.argument(token)).strip().rstrip("*")
        target, has_argument = _ENVIRONMENTS.get(name, ("", False))
        if token[0] == "\\end":
            self._end(f"\\end{{{target}}}" if target else "} ", token)
            return
        if name not in _ENVIRONMENTS:
            self._add([Symbol(name or "?", "opaque")], token[1])
        self._tokens.skip_pattern(_POSITION)
        if has_argument and self._tokens.peek() == "{":
            self._tokens.argument(token)
        group = _Group(f"\\end{{{target}}}" if target else "} ", token[1], len(self.pieces), bool(target))
        self._begin(f"\\begin{{{target}}}{{}}" if target else "{", group)

    def _begin(self, opener: str, group: _Group) -> None:
        self._groups.append(group)
        if len(self._groups) > 2 * MAX_DEPTH + 2:
            raise too_deep()
        self.pieces.append((opener, group.position))

    def _end(self, closer: str, token: Token) -> None:
        if self._groups[-1].closer == "}" != closer:
            raise unreadable(self._tokens.source, self._groups[-1].position, "A brace is never closed")
        if self._groups[-1].closer != closer:
            problem = "A brace closes nothing" if closer == "}" else "This \\end matches no \\begin"
            raise unreadable(self._tokens.source, token[1], problem)
        self._close(closer, token[1])

    def _close(self, closer: str, position: int) -> None:
        group = self._groups.pop()
        if group.needs_table:  # People leave out the environment around their `&` and `\\`.
            opener, start = self.pieces[group.start]
            self.pieces[group.start] = (opener + "\\begin{matrix}{}", start)
            closer = "\\end{matrix}" + closer
        self.pieces.append((closer, position))
