"""Undoes what copying, Markdown, Word and keyboards do to a formula's text."""

import html
import re
from collections import Counter
from collections.abc import Callable

from engine.notation.words import FUNCTIONS

_DOUBLED = re.compile(r"\\\\(?:[a-z]{3}|[)\]])")
_WORD_GROUP = re.compile(r"((?<=[/^_√])|(?<=[a-z\d])\u2061)?〖|〗")
_COMMAND = re.compile(r"\\([A-Za-z]+)")
_LONGEST_TRIPLE = 1000


def _matrix(word: re.Match[str]) -> str:
    return "[[" + (word[1] or word[2]).replace("&", ",").replace("@", "],[") + "]]"


_REWRITES: dict[str, str | Callable[[re.Match[str]], str]] = {
    # HTML
    r"&(?:[A-Za-z]{2,8}|#\d{2,6}|#x[0-9A-Fa-f]{2,5});": lambda entity: html.unescape(entity[0]),
    r"<sub>([^<>]*)</sub>": r"_(\1)",
    r"<sup>([^<>]*)</sup>": r"^(\1)",
    # Markdown's escapes and italics
    r"(?<!\\)\\(\*|_(?=\{|[^\W_]\b))": r"\1",
    r"(?<![^\s(=])([*_])([A-Za-z]{1,3})\1(?![A-Za-z\d(*{\\])": r"\2",
    # Word's linear format (UnicodeMath)
    "▒": " ",
    "┬": "_",
    "┴": "^",
    "¦": " choose ",
    r"√\((\w{1,3})&": r"\\sqrt[\1](",
    r"[(\[]■\(([^()]{1,500})\)[)\]]|■\(([^()]{1,500})\)": _matrix,
    r"(?<=\w)[ \u00a0](?=[\u0300-\u036f\u20d0-\u20ff])": "",
    r"#(?=\(\d[\d.]{0,6}\))": "  ",
    # Keyboards: other scripts' digits, and no backslash, ∪ or ∩ at hand
    r"(?=\d)[\u0660-\u0e59]": lambda digit: str(int(digit[0])),
    "[🟰➕➖➗✖]\ufe0f?": lambda emoji: "=+−÷×"["🟰➕➖➗✖".index(emoji[0][0])],
    r"(?<![\\A-Za-z])(?:(?<![\w)}])/)?frac\{": r"\\frac{",
    r"\\frac\(([^()]{1,200})\)\(([^()]{1,200})\)": r"\\frac{\1}{\2}",
    r"(?<=P\()([A-F]['’]?) ?[Uu] ?(?=[A-F]['’]?\))": r"\1∪",
    r"(?<=P\()([A-F]['’]?) ?n ?(?=[A-F]['’]?\))": r"\1∩",
    r"\b([A-Z])\.([A-Z])\.?(?= ?=(?!.{0,80}(?:\1|\2).{0,80}cos| ?0$))": r"\1\2",
    # Scripts that were flattened, where nothing else can be meant
    r"\b(sin|cos|tan)[-−]1(?= ?[(A-Za-zθ])": r"\1^(-1)",
    r"(?<=\d [×x] 10)[-−](\d{1,2})\b(?! ?= ?\d+$)": r"^(-\1)",
    r"∫([01])\^": r"∫_\1^",
    r"\blog([ab])\(": r"log_\1(",
}
_COMPILED = [(re.compile(pattern), replacement) for pattern, replacement in _REWRITES.items()]


def as_written(text: str) -> str:
    """A message as its writer would have typed it."""
    if _DOUBLED.search(text) and "\\" not in text.replace("\\\\", ""):
        text = text.replace("\\\\", "\\")  # Copied out of a string in JSON or a program.
    text = _without_word_groups(text)
    for pattern, replacement in _COMPILED:
        text = pattern.sub(replacement, text)
    return text


def _without_word_groups(text: str) -> str:
    """Word's 〖…〗 is unseen. It needs brackets only as an argument, a script or a denominator."""
    closers: list[str] = []

    def bracket(mark: re.Match[str]) -> str:
        if mark[0] == "〗":
            return closers.pop() if closers else ""
        closers.append("" if mark[1] is None else ")")
        return "" if mark[1] is None else "("

    return _WORD_GROUP.sub(bracket, text)


def without_twins(source: str) -> str:
    """Selecting a KaTeX formula, as in ChatGPT, copies its glyphs, its TeX and its glyphs again."""
    if source.count("=") < 3 or len(source) > _LONGEST_TRIPLE:
        return source
    text = re.sub("[\u200b\u2061]", "", source).strip()
    for length in range(text.index("=") + 2, len(text) // 3 + 1):
        first, tex, last = text[:length], text[length:-length], text[-length:]
        if " " in first:
            break
        if first.count("=") == tex.count("=") and _glyphs(first) == _glyphs(last) == _glyphs(tex):
            return tex
    return source


def _glyphs(text: str) -> Counter[str]:
    shown = _COMMAND.sub(lambda command: command[1] if command[1] in FUNCTIONS else "", text)
    return Counter(re.findall("[A-Za-z0-9=]", shown))
