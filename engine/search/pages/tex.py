"""TeX as it stands in a page's text and attributes."""

import re
from collections.abc import Iterator

LONGEST_SOURCE = 4000

_DISPLAYS = r"(?:equation|displaymath|eqnarray|align|alignat|gather|multline|flalign)\*?"
# No formula reaches over the next opener, so a page of unclosed delimiters takes linear time.
_DELIMITED = (
    r"(?<!\\)(?:\\\((?P<inline>(?:(?!\\\().)+?)\\\)|\\\[(?P<display>(?:[^\\]|\\[^\[\]])++)\\\]"
    r"|\$\$(?P<dollars>.+?)\$\$|\$latex (?P<wordpress>[^$]+)\$"
    rf"|(?P<whole>\\begin\{{(?P<name>{_DISPLAYS})\}}(?:(?!\\begin\{{(?P=name)\}}).)+?\\end\{{(?P=name)\}})"
)
_IN_TEXT = re.compile(_DELIMITED + ")", re.DOTALL)
_IN_TEXT_WITH_DOLLARS = re.compile(_DELIMITED + r"|\$(?P<dollar>[^$]+)\$(?!\d))", re.DOTALL)
_DISPLAY_EDGE = re.compile(rf"\$\$|(?<!\\)\\[\[\]]|\\(?:begin|end)(?=\{{{_DISPLAYS}\}})")
_WRAPPERS = re.compile(
    r"\$\$?(.*?)\$\$?|\\\((.*)\\\)|\\\[(.*)\\\]|\{\\(?:display|text)style(.*)\}|\\(?:display|text)style\b(.*)"
    r"|\\begin\{(?:equation|displaymath|math)\*?\}(.*)\\end\{\w+\*?\}|\\begin\{split\}([^&]*)\\end\{split\}",
    re.DOTALL,
)
_UNSEEN = re.compile(r"(?<!\\)%.*|\\(?:label|tag)\*?\{[^{}]*\}|\\(?:nonumber|notag)\b")
_CLOSING = re.compile(r"(?:\\[,;! ]|\\q?quad|(?<!\\right)(?<![.\\])[.,;]|\s)+$")
_SPELLING = re.compile(r"\\(?:math\w+|text\w*|boldsymbol|operatorname|left|right|rm|bf|[,;! ])|[\s{}&$]")
RELATION = re.compile(
    r"[=<>≈≡∼≤≥∝]|\\(?:approx|equiv|sim|simeq|propto|[lg]eq?|triangleq|coloneqq)(?![a-zA-Z])"
)


def split_text(text: str, *, dollars: bool) -> Iterator[tuple[str, str | None, bool]]:
    """Each stretch of prose, the TeX after it, and whether that is displayed."""
    start = 0
    for found in (_IN_TEXT_WITH_DOLLARS if dollars else _IN_TEXT).finditer(text):
        kind = found.lastgroup or ""
        yield text[start : found.start()], found[kind], kind in ("display", "dollars", "whole")
        start = found.end()
    yield text[start:], None, False


def leaves_display_open(text: str, *, was_open: bool) -> bool:
    """Whether a display is open at the end of a stretch of text."""
    for edge in _DISPLAY_EDGE.findall(text):
        was_open = not was_open if edge == "$$" else edge in ("\\[", "\\begin")
    return was_open


def unwrapped(source: str) -> str:
    """One line of TeX without its delimiters, its label or the punctuation of the sentence around it."""
    if len(source) > LONGEST_SOURCE:
        return ""
    source = " ".join(_UNSEEN.sub("", source).split())
    while wrapper := _WRAPPERS.fullmatch(source):
        source = wrapper[wrapper.lastindex or 0].strip()
    return source[:-40] + _CLOSING.sub("", source[-40:])


def bare(source: str) -> str:
    """What is left of TeX without spaces, braces and fonts: enough to tell a symbol when it comes again."""
    return _SPELLING.sub("", source)


def subject(source: str) -> str:
    """What a relation gives a value to: the `f` of `f(x) = x^2`."""
    left = RELATION.split(re.sub(r"\\begin\{\w+\*?\}", "", source), maxsplit=1)[0]
    return re.sub(r"(?<=.)\(.*|:$", "", bare(left))
