"""TeX's tokens, and the expansion of macros over them."""

import re
from typing import TypeAlias

from engine.errors import TooLargeError
from engine.notation.data import load_data
from engine.notation.limits import MAX_CHARACTERS, unreadable

# A token's text, and its place in the source. What a macro expands to stands where the macro does.
Token: TypeAlias = tuple[str, int]
# A macro's bodies, by whether an optional argument is given and by the number of required ones.
Macro: TypeAlias = dict[tuple[bool, int], str]

_TOKEN = re.compile(
    # A per cent sign starts a comment, unless it follows a number or nothing suggests one.
    r"(?<![\d\\])(?<!\d )%(?:[ \t]*\r?\n|[ %]*[A-Za-z] ?[A-Za-z]{2}[^\n=]*(?:\n|$))"
    r"|(\\[A-Za-z]+|\\.|[A-Za-z]+(?![\u0300-\u036f\u20d0-\u20ff])|#[1-9]|\s+|[^\W\d_][\u0300-\u036f\u20d0-\u20ff]+"
    r"|[⁰¹²³⁴-⁾ⁿⁱ]+|[₀-₎]+|.)",
    re.DOTALL,
)
_MAX_EXPANDED = 4 * MAX_CHARACTERS

DATA = load_data("macros")


def _built_in() -> dict[str, Macro]:
    macros: dict[str, Macro] = {f"\\{name}": {(False, 0): ""} for name in DATA["ignored"].split()}
    for key, body in DATA["macros"].items():
        macros.setdefault("\\" + key.rstrip("[]{}"), {})["[]" in key, key.count("{}")] = body
    return macros


_BUILT_IN = _built_in()
_DEFINERS = frozenset(
    [
        "\\newcommand",
        "\\renewcommand",
        "\\providecommand",
        "\\DeclareMathOperator",
        "\\def",
        "\\gdef",
        "\\let",
    ]
)


def text_of(tokens: list[Token]) -> str:
    return "".join(text + " " if text[0] == "\\" and text[1:].isalpha() else text for text, _ in tokens)


class Tokens:
    """A stream of tokens, onto whose front macros push their bodies."""

    def __init__(self, source: str) -> None:
        self.source = source
        self._stack = [(match[1], match.start()) for match in _TOKEN.finditer(source) if match[1]][::-1]
        self._macros = _BUILT_IN
        self._expanded = 0

    def next(self) -> Token | None:
        """The next token that is neither a macro nor a definition."""
        while self._stack:
            token = self._stack.pop()
            if token[0] in self._macros:
                self._expand(token)
            elif token[0] in _DEFINERS:
                self._define(token)
            elif not token[0].isspace():
                return token
        return None

    def peek(self) -> str:
        while self._stack and self._stack[-1][0].isspace():
            self._stack.pop()
        return self._stack[-1][0] if self._stack else ""

    def skip(self, text: str) -> bool:
        found = self.peek() == text
        if found:
            self._stack.pop()
        return found

    def ahead(self) -> str:
        """The next few tokens as text."""
        self.peek()
        return "".join(text for text, _ in self._stack[:-20:-1])

    def skip_pattern(self, pattern: re.Pattern[str]) -> None:
        """Drops the tokens at the front if they spell the pattern, such as a length."""
        match = pattern.match(self.ahead())
        left = match.end() if match else 0
        while left > 0:
            text, position = self._stack.pop()
            if len(text) > left:
                self._stack.append((text[left:], position + left))
            left -= len(text)

    def push(self, latex: str, position: int, arguments: list[list[Token]] | None = None) -> None:
        tokens: list[Token] = []
        for text in filter(None, _TOKEN.findall(latex)):
            if arguments and text[0] == "#" and text[1:] and int(text[1]) <= len(arguments):
                tokens += arguments[int(text[1]) - 1]
            else:
                tokens.append((text, position))
            if self._expanded + len(tokens) > _MAX_EXPANDED:
                break
        self._expanded += 1 + sum(len(text) for text, _ in tokens)
        if self._expanded > _MAX_EXPANDED:
            raise TooLargeError(f"The macros expand to more than {_MAX_EXPANDED:,} characters, the limit.")
        self._stack += reversed(tokens)

    def push_token(self, token: Token) -> None:
        self._stack.append(token)

    def argument(self, command: Token) -> list[Token]:
        """A group in braces, or one token, not yet expanded."""
        if self.peek() in ("", "}"):
            raise unreadable(self.source, command[1], f"{command[0]} lacks an argument")
        text, position = self._stack.pop()
        if text == "{":
            return self._until("}", position)
        if len(text) > 1 and text.isascii() and text.isalpha():
            self._stack.append((text[1:], position + 1))
            text = text[0]
        return [(text, position)]

    def optional(self) -> list[Token] | None:
        return self._until("]", self._stack.pop()[1]) if self.peek() == "[" else None

    def _until(self, closer: str, start: int) -> list[Token]:
        tokens: list[Token] = []
        depth = 0
        while self._stack:
            token = self._stack.pop()
            if depth == 0 and token[0] == closer:
                self._expanded += len(tokens) // 8  # Nested arguments are scanned once for each level.
                return tokens
            depth += (token[0] == "{") - (token[0] == "}")
            tokens.append(token)
        raise unreadable(self.source, start, f"A {'brace' if closer == '}' else 'bracket'} is never closed")

    def _expand(self, command: Token) -> None:
        macro = self._macros[command[0]]
        if any(count for _, count in macro):
            self.skip("*")
        optional = self.optional() if any(takes for takes, _ in macro) else None
        counts = sorted(count for takes, count in macro if takes == (optional is not None))
        arguments: list[list[Token]] = []
        while len(arguments) not in counts or (len(arguments) < counts[-1] and self.peek() == "{"):
            arguments.append(self.argument(command))
        body = macro[optional is not None, len(arguments)]
        self.push(body, command[1], arguments if optional is None else [optional, *arguments])

    def _define(self, definer: Token) -> None:
        self.skip("*")
        name = text_of(self.argument(definer)).strip()
        if not name.startswith("\\"):
            raise unreadable(self.source, definer[1], f"{definer[0]} needs the name of a command")
        self.skip("=")
        count = 0
        while self.peek().startswith("#"):
            count += self.skip(self.peek())
        declared, default = text_of(self.optional() or []).strip(), self.optional()
        count = int(declared) if re.fullmatch("[0-9]", declared) else count
        body = text_of(self.argument(definer))
        macro = {(False, count): rf"\operatorname{{{body}}}" if "Operator" in definer[0] else body}
        if default is not None and count:
            shifted = re.sub(
                r"#([1-9])", lambda m: f"#{int(m[1]) - 1}" if m[1] > "1" else text_of(default), body
            )
            macro = {(True, count - 1): body, (False, count - 1): shifted}
        self._macros = {**self._macros, name: macro}
