"""Finds the formulas in what a user sent, whatever their notation."""

import html
import re
from dataclasses import dataclass

from engine.errors import NoFormulaError, TooLargeError
from engine.notation.brackets import sign_of
from engine.notation.characters import RELATIONS
from engine.notation.decimals import with_decimal_points
from engine.notation.delimiters import split_delimited
from engine.notation.latex import read_latex
from engine.notation.layout import Fenced, Row, Scripts, Space, Symbol
from engine.notation.limits import MAX_FORMULAS, MAX_MARKUP_CHARACTERS, check_length
from engine.notation.mathml import read_mathml
from engine.notation.pasted import as_written, without_twins
from engine.notation.prose import split_prose
from engine.notation.spoken import with_words_as_signs
from engine.notation.typed import read_typed
from engine.notation.write_text import write_text

_HINT = "I see no formula in that. Try one such as x^2 + y^2 = r^2, in typed text, LaTeX or MathML."

_PREFIX = r"(?:[\w.-]{1,30}:)?"
_MATH_TAG = re.compile(rf"<(/?){_PREFIX}math(?:\s[^<>]*)?(?<!/)>")
_MATHML_TAG = re.compile(
    rf"<{_PREFIX}(?:m(?:[ino]|row|text|frac|sqrt|root|su[bp]|subsup|table|style|fenced|over|under)"
    r"|semantics|apply|bind|c[in]|csymbol|lambda|piecewise|matrix|vector|set|list|interval)(?:\s[^<>]*)?>"
)
_END_TAG = re.compile(r"</[\w:.-]+\s*>|<[\w:.-]+(?:\s[^<>]*)?/>")
_CODE_FENCE = re.compile(r"(?:```|~~~)(?:(?:[A-Za-z]{2,12}|(?<=```))[ \t]*\n|(?:latex|tex|math) )?")
_EMPHASIS = re.compile(
    r"(?<!\S)(\*\*|\|\|(?=\S*=)|[\"“])(?=\S)([^\n\"“”]{1,500}?)(?<=\S)(?:\1|”)(?![^\s.,?!])"
)
# Markdown takes the backslashes of `\[ … \]` and `\( … \)`, as in what ChatGPT's copy button gives.
_BARE_DELIMITERS = re.compile(r"\[\s.*\s\]|\(\s.*\s\)", re.DOTALL)
_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*\}"
_DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand|DeclareMathOperator|def)\*?\s*(?:\{\s*\\\w+\s*\}|\\[A-Za-z]+)"
    rf"(?:#\d|\s*\[[^\[\]]{{0,80}}\]){{0,9}}\s*{_GROUP}"
)
_PREAMBLE = re.compile(
    r"\\(?:documentclass|usepackage)(?:\[[^\[\]]*\])?\{[^{}]*\}|\\(?:begin|end)\{document\}"
)
_TEX_COMMENT = re.compile(r"(?<!\\)%.*")
_LATEX = re.compile(r"\\[A-Za-z\\{|,;!&#]|[_^]\s*\{|\d\{,\}")
_ONLY_LATEX = re.compile(r"\\(?:begin|newcommand|renewcommand|def|over|choose|displaystyle|\\)(?![A-Za-z])")
# What TeX would print otherwise than its writer meant.
_TYPED = re.compile(
    r"(?<![\\A-Za-z{])(?:sqrt|abs|cbrt)\s*[({]|\\sqrt(?:\[\w+\])?\s*\(|[√∛]|(?<![{^*])\*\*"
    r"|[\^_]\((?![^()]*\\)|\^\(\s*-?\w*\s*\\"
    r"|(?<!_\d)(?<!\})\^(?:\d\d|-\d|\d\.\d)|e\^-[a-df-z\\]|\+/?-(?=\s)|(?<![{^\\-])->| != "
    r"|(?<=[\s\d*=])pi\b(?![^{}]* \})"
)


@dataclass(frozen=True, slots=True)
class Message:
    """The formulas in the order sent, and the words around them."""

    formulas: tuple[Row, ...]
    words: str


def read_message(text: str) -> Message:
    """At least one formula, or else `NoFormulaError`, `UnreadableFormulaError` or `TooLargeError`."""
    check_length(text, MAX_MARKUP_CHARACTERS)
    text = _CODE_FENCE.sub("\n", text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", ""))
    if "<" not in text and "&lt;" in text:
        text = html.unescape(text)
    sources, words = _split_markup(text) if "<" in text else ([], [])
    definitions = ""
    if not sources:
        text = _TEX_COMMENT.sub("", text) if "\\documentclass" in text else text
        check_length(text)
        definitions = "".join(_DEFINITION.findall(text))
        sources, words = _split_text(_DEFINITION.sub("\n", text))
    # Letters that a sentence mentions, as in "where $m$ is the mass", are no formulas beside a real one.
    if sum(len(source) > 12 for source in sources) > MAX_FORMULAS or len(sources) > 5 * MAX_FORMULAS:
        raise _too_many()
    rows = [_unnumbered(row) for source in sources if (row := _read(source, definitions))]
    formulas = [row for row in rows if not _is_mention(row)] or rows
    if any(map(str.strip, words)):
        formulas = [row for row in formulas if not _is_given_value(row)] or formulas
    if not formulas:
        raise NoFormulaError(_HINT)
    if len(formulas) > MAX_FORMULAS:
        raise _too_many()
    words += [write_text(row) for row in rows if row not in formulas]
    return Message(tuple(formulas), " ".join(" ".join(words).split()))


def _too_many() -> TooLargeError:
    return TooLargeError(f"The message has more than {MAX_FORMULAS} formulas, which is the limit.")


def _split_markup(text: str) -> tuple[list[str], list[str]]:
    spans: list[tuple[int, int]] = []
    depth = start = 0
    for tag in _MATH_TAG.finditer(text):
        if not tag[1]:
            start, depth = start if depth else tag.start(), depth + 1
        elif depth and not (depth := depth - 1):
            spans.append((start, tag.end()))
    if depth:
        spans.append((start, len(text)))
    elif not spans and (first := _MATHML_TAG.search(text)):
        ends = [tag.end() for tag in _END_TAG.finditer(text, first.start())]
        spans += [(first.start(), end) for end in ends[-1:]]
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    outside = " ".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return [text[start:end] for start, end in spans], [re.sub(r"<[^<>]*>|[`$]", " ", outside)]


def _split_text(text: str) -> tuple[list[str], list[str]]:
    sources, around = split_delimited(_PREAMBLE.sub("", as_written(text)))
    if any(len(source.strip()) > 2 for source in sources):
        return sources, around
    found, words = split_prose(with_words_as_signs(_EMPHASIS.sub(r"\2", " ".join(around))))
    return [*map(without_twins, found), *sources], words


def _read(source: str, definitions: str) -> Row:
    """A formula in whichever notation it is, or nothing if it is blank."""
    try:
        if source.startswith("<") and (_MATH_TAG.match(source) or _MATHML_TAG.match(source)):
            bare = _MATH_TAG.sub("", source)
            if _END_TAG.search(bare) or _MATHML_TAG.search(bare):
                return read_mathml(source)
            source = html.unescape(bare)  # Wikis put LaTeX between <math> tags.
        source = with_decimal_points(source)
        is_latex = (
            definitions or _ONLY_LATEX.search(source) or (_LATEX.search(source) and not _TYPED.search(source))
        )
        row = read_latex(definitions + source) if is_latex else read_typed(source)
    except NoFormulaError:
        return ()
    match row:
        case (Fenced(body=body),) if _BARE_DELIMITERS.fullmatch(source):
            return body if RELATIONS.intersection(map(sign_of, body)) else row
    return row


def _unnumbered(row: Row) -> Row:
    """Without an equation number, which would otherwise be a factor."""
    match row[-2:]:
        case Space(ems), Fenced("(", (Symbol(_, "number"),), ")") if ems >= 1:
            return row[:-2]
    return row


def _is_given_value(row: Row) -> bool:
    """As in "how many roots are there when $a = 1$?"."""
    match row:
        case (name, Symbol("="), Symbol(_, "number")) | (name, Symbol("="), Symbol("−"), Symbol(_, "number")):
            return _is_mention((name,))
    return False


def _is_mention(row: Row) -> bool:
    if len(row) != 1:
        return False
    return isinstance(node := row[0], Symbol) or (
        isinstance(node, Scripts) and isinstance(node.base, Symbol) and not node.sup
    )
