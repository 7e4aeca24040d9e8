"""Reads typed text, such as `x = (-b ± sqrt(b^2-4ac))/(2a)`, by rewriting it as LaTeX."""

import re
from collections.abc import Container

from engine.errors import UnreadableFormulaError
from engine.notation.brackets import CLOSER_OF
from engine.notation.characters import RELATIONS
from engine.notation.latex import read_latex
from engine.notation.layout import Row
from engine.notation.limits import MAX_DEPTH, bounded_recursion, check_length, too_deep, unreadable
from engine.notation.spoken import with_limits_as_scripts
from engine.notation.typed_fractions import FACTORS, bare, joined, starts_differential, with_fractions
from engine.notation.typed_tokens import Token, tokenize
from engine.notation.typed_units import with_scales_as_letters

_MATRIX = re.compile(r"\[\s*\[[^\[\]]*\](?:\s*,\s*\[[^\[\]]*\])+\s*\]")
_SPACED_SIGN = re.compile(r" [-+−] ")
_TRIGONOMETRIC = frozenset(rf"\mathrm{{{name}}}" for name in ("sin", "cos", "tan", "sec", "csc", "cot"))
_FLATTENED = (
    "A fraction or a power seems to have been split over lines in copying. "
    "Type it with / and ^, or send a picture. It breaks"
)
_INVERSE_SQUARE = re.compile(r"([A-Za-z])1 ?\*? ?\1[2]\)? ?/ ?(?!\1)[rd]2\b")  # `Gm1m2/r2`
_LETTER_AND_DIGITS = re.compile(r"(?<!log)(?<!sin|cos|tan)(?<=[^\W\d_])\d+")


def read_typed(source: str) -> Row:
    """LaTeX commands may stand among the typed text."""
    check_length(source)
    with bounded_recursion():
        latex = _Parser(with_limits_as_scripts(with_scales_as_letters(source))).formula()
    try:
        return read_latex(latex)
    except UnreadableFormulaError:
        read_latex(source)  # The fault is in the user's own LaTeX, so point at that and not at ours.
        raise


def _is_argument(token: Token) -> bool:
    """Whether it makes a base of the number before it, as in `log2(x)` and `log10 x` but not `log2x`."""
    return token.latex == "(" or (token.spaced and token.kind in FACTORS)


def _lost_its_power(base: Token, following: Token | None) -> bool:
    """Whether the digit after a base is a power, as in `(a+b)2` and `sin2 x` but not `(n)2^k` or `sin2x`."""
    if base.kind == "function":
        return base.latex in _TRIGONOMETRIC and following is not None and _is_argument(following)
    return base.inner is not None and (following is None or following.spaced or following.kind not in FACTORS)


class _Parser:
    def __init__(self, source: str) -> None:
        self._source = source
        self._tokens = tokenize(source)
        self._index = 0
        self._depth = 0
        # Pasting loses superscripts: in `a2 + b2` the digits are powers, but beside an `x1` they are indices.
        has_powers = "^" in source or "**" in source or "²" in source
        self._digits_are_powers = set(_LETTER_AND_DIGITS.findall(source)) <= {"2", "3"} and not has_powers
        inverse_square = None if has_powers else _INVERSE_SQUARE.search(source)
        self._square_at = inverse_square and inverse_square.end() - 1
        self._spaces_signs = bool(_SPACED_SIGN.search(source))

    def formula(self) -> str:
        latex = joined(self._sequence())
        if stray := self._peek():
            raise unreadable(self._source, stray.position, "A bracket closes nothing")
        return latex

    def _peek(self, ahead: int = 0) -> Token | None:
        index = self._index + ahead
        return self._tokens[index] if index < len(self._tokens) else None

    def _tight(self, *kinds: str, ahead: int = 0) -> Token | None:
        """The next token, if it is of one of these kinds and no space comes before it."""
        token = self._peek(ahead)
        return token if token and not token.spaced and token.kind in kinds else None

    def _take(self) -> Token:
        self._index += 1
        return self._tokens[self._index - 1]

    def _sequence(self, until: Container[str] = ()) -> list[Token]:
        tokens: list[Token] = []
        while (token := self._peek()) and token.kind != "close" and token.latex not in until:
            if tokens and tokens[-1].kind in FACTORS and self._starts_line(token):
                raise unreadable(self._source, token.position, _FLATTENED)
            if token.kind == "postfix":
                token.kind = "sign"
            elif token.kind == "big" and (bracket := self._tight("open", ahead=1)) and bracket.latex == "(":
                token.kind = "function"
            tokens.append(
                self._scripted(Token("operand", "{}") if token.kind == "script" else self._primary())
            )
        return with_fractions(tokens)

    def _starts_line(self, token: Token) -> bool:
        """Whether it opens a line as an operand, where a sign would carry the line before on."""
        return token.kind in (*FACTORS, "open") and self._source.endswith("\n", 0, token.position)

    def _primary(self) -> Token:
        token = self._take()
        if token.kind == "open":
            return self._group(token)
        if token.kind == "wrapper" and token.latex.count("#") == 2:
            return self._call(token)
        if token.kind == "wrapper":
            before, _, after = token.latex.partition("#")
            argument = self._argument(token)
            return Token("operand", before + bare(argument) + after, token.position, token.spaced)
        while (
            token.kind == "operand"
            and token.latex[0] == "\\"
            and (brace := self._peek())
            and brace.latex == "{"
        ):
            token.latex += f"{{{self._primary().inner}}}"
        return token

    def _call(self, name: Token) -> Token:
        """`pow(x, 2)` and `comb(n, k)`."""
        opener = self._take()
        first = self._sequence(until=",")
        if not (comma := self._peek()) or comma.latex != ",":
            raise unreadable(self._source, name.position, "This function needs two arguments")
        self._take()
        before, between, after = name.latex.split("#")
        is_base = not before and (len(first) != 1 or "^" in first[0].latex or "frac" in first[0].latex)
        latex = f"({bare(first)})" if is_base else joined(first)
        latex = f"{{{before}{latex}{between}{self._group(opener).inner}{after}}}"
        return Token("operand", latex, name.position, name.spaced)

    def _argument(self, wrapper: Token) -> list[Token]:
        following = self._peek()
        if following and following.latex in ("Σ", "∑") and "sqrt" in wrapper.latex:
            return self._sequence(until=RELATIONS)  # A root of the sign alone would mean nothing.
        if following and following.latex == "[":  # Wolfram's `Sqrt[x]`, but not the `√[H+]` of chemistry.
            group = self._primary()
            is_call = self._source[wrapper.position].isalpha() and group.latex[0] + group.latex[-1] == "[]"
            return [Token("operand", group.latex[1:-1]) if is_call else group]
        if following and following.latex == "|":
            tokens = [self._take()]
            while (token := self._peek()) and token.kind != "close" and token.latex != "|":
                tokens.append(self._scripted(self._primary()))
            return [*tokens, self._take()] if token and token.latex == "|" else tokens
        if following is None or following.kind not in (*FACTORS, "open", "wrapper"):
            raise unreadable(self._source, wrapper.position, "Nothing follows a root or a function")
        return [self._primary()] if following.kind == "open" else self._run()

    def _group(self, opener: Token) -> Token:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise too_deep()
        inner = joined(self._sequence())
        self._depth -= 1
        closer = self._peek()
        interval = closer and opener.latex + closer.latex in ("[)", "(]") and ("," in inner or ";" in inner)
        if not closer or not (interval or closer.latex == CLOSER_OF[opener.latex]):
            raise unreadable(self._source, opener.position, "A bracket is never closed")
        self._take()
        if opener.latex == "{":
            latex = f"{{{inner}}}" if "\\" in self._source else rf"\{{{inner}\}}"
        elif opener.latex == "[" and _MATRIX.fullmatch(self._source, opener.position, closer.position + 1):
            cells = inner[1:-1].replace("] , [", r"\\").replace(",", "&")
            latex = rf"\begin{{bmatrix}}{cells}\end{{bmatrix}}"
        elif inner.count(r"\choose") == 1 and opener.latex == "(":
            return Token("operand", f"{{{inner}}}", opener.position, opener.spaced)
        else:
            latex = opener.latex + inner + closer.latex
        only_groups = opener.latex + closer.latex in ("()", "{}")
        return Token("operand", latex, opener.position, opener.spaced, inner if only_groups else None)

    def _run(self) -> list[Token]:
        """Factors with no space between them, as in `√2gh` and `e^2x`."""
        tokens = [self._scripted(self._primary())]
        if (
            tokens[0].kind == "function"
            and (argument := self._peek())
            and argument.kind in (*FACTORS, "open")
        ):
            return [*tokens, self._scripted(self._primary())]
        while (token := self._tight("letter", "number")) and token.latex != "e":
            if starts_differential(self._tokens, self._index):
                break
            tokens.append(self._scripted(self._take()))
        return tokens

    def _scripted(self, base: Token) -> Token:
        written, marks = base.latex, ""
        while script := self._script(base, written):
            mark = script[0] if script[0] in "^_" else ""
            if mark in marks and mark:
                base.latex, marks = f"{{{base.latex}}}", ""
            base.latex += script
            base.kind = "operand" if base.kind in ("number", "letter", "word") else base.kind
            base.inner, marks = None, marks + mark
        return base

    def _script(self, base: Token, written: str) -> str:
        token, following = self._peek(), self._peek(1)
        if token is None or (base.kind == "sign" and token.kind != "script" and written not in ("|", "‖")):
            return ""
        if token.kind == "postfix":
            return self._take().latex
        if token.kind == "script":
            self._take()
            return f"{token.latex}{{{self._script_argument(token, written)}}}"
        if token.spaced:
            return ""
        if token.kind == "number" and base.latex == written and base.kind in ("letter", "word"):
            is_power = self._digits_are_powers and base.kind == "letter" and written.islower()
            is_power |= token.position == self._square_at
            return f"{'^' if is_power else '_'}{{{self._take().latex}}}"
        if self._digits_are_powers and token.latex in ("2", "3") and _lost_its_power(base, following):
            return f"^{self._take().latex}"
        if token.kind == "number" and base.latex == r"\mathrm{log}" and following and _is_argument(following):
            return f"_{{{self._take().latex}}}"
        # The charge in `[H+]`, and the star in `z*`, stand where no operand follows.
        if token.latex in ("+", "−") and following and following.latex == "]":
            return f"^{self._take().latex}"
        if token.latex == "·" and (following is None or following.kind == "close" or following.latex == "="):
            self._take()
            return "^*"
        return ""

    def _script_argument(self, mark: Token, base: str) -> str:
        token = self._peek()
        if token is None or token.kind in ("close", "script") or token.latex in ("=", "/", ","):
            raise unreadable(self._source, mark.position, f"Nothing follows a {mark.latex}")
        sign = ""
        if token.kind in ("sign", "postfix", "big"):
            sign = self._take().latex.replace("·", "*")
            token = self._tight("number") if sign == "+" else self._tight(*FACTORS, "open", "wrapper")
            if sign not in ("−", "+", "±") or not token:
                return sign
        if token.kind == "open":
            group = self._primary()
            is_order = base in ("f", "g", "y") and group.latex in ("(n)", "(k)", "(3)", "(4)")
            return sign + (group.latex if sign or is_order else bare([group])) + self._tower(mark)
        if mark.latex == "^" and (base == "e" or token.kind == "function"):
            return sign + joined(self._run())
        first = self._primary()
        return sign + first.latex + self._more_of_script(first, mark, base) + self._tower(mark)

    def _more_of_script(self, first: Token, mark: Token, base: str) -> str:
        if first.kind == "number":
            sign, following = self._tight("sign"), self._peek(1)
            if (
                mark.latex == "^"
                and sign
                and sign.latex in "+−"
                and (following is None or following.latex == "]")
            ):
                return self._take().latex
            is_root = (
                first.latex == "1" and sign and sign.latex == "/" and self._tight("number", "letter", ahead=1)
            )
            return self._take().latex + self._take().latex if is_root and mark.latex == "^" else ""
        if mark.latex == "^" and first.latex.isupper():  # `A^TA`
            return ""
        if mark.latex == "_" and first.kind == "letter" and self._shifts_index():
            return self._take().latex + self._take().latex
        letters = ""
        # `(1+r)^nt` and `K_eq` take all their letters. In `a_nx^n` the x has its own script,
        # and in `k_BT` the T is a temperature.
        while first.kind == "letter" and (token := self._tight("letter")) and base + first.latex != "kB":
            alike = (token.latex.islower(), token.latex.isascii()) == (
                first.latex.islower(),
                first.latex.isascii(),
            )
            scripted = self._tight("script", "postfix", ahead=1) and not (letters or token.latex in "jkν")
            if not alike or scripted or starts_differential(self._tokens, self._index):
                break
            letters += " " + self._take().latex
        return letters

    def _shifts_index(self) -> bool:
        """`F_n-1 + F_n-2` and `x_n+1 = …` hold their index together by their spacing."""
        sign, step, following = self._tight("sign"), self._tight("number", ahead=1), self._peek(2)
        if not (sign and sign.latex in ("+", "−") and step and step.latex in ("1", "2")):
            return False
        if following is None or following.kind == "close":
            return self._spaces_signs
        return following.spaced and (self._spaces_signs or following.latex == "=")

    def _tower(self, mark: Token) -> str:
        """`a^b^c` is a^(b^c)."""
        token = self._peek()
        if token is None or token.kind != "script" or token.latex != mark.latex:
            return ""
        return f"{mark.latex}{{{self._script_argument(self._take(), '')}}}"
