"""Cuts typed text into tokens, each already spelt in LaTeX."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, TypeAlias

from engine.errors import EngineError
from engine.notation.brackets import CLOSER_OF, OPENER_OF, sign_of
from engine.notation.characters import (
    GREEK,
    INTEGRALS,
    SUBSCRIPTS,
    SUPERSCRIPTS,
    TAKES_LIMITS,
    WORDY_SCRIPTS,
    plain,
    role_of,
)
from engine.notation.latex import read_latex
from engine.notation.layout import Symbol
from engine.notation.typed_units import find_units
from engine.notation.words import CONNECTIVES, FILLERS, FUNCTIONS, ONLY_BEFORE_BRACKETS, is_word, split_run

# A wrapper, such as `sqrt`, puts an argument into its LaTeX at each `#`. A big operator is `∑`, `∫` or `lim`.
Kind: TypeAlias = Literal[
    "number", "letter", "word", "operand", "function", "wrapper", "big", "sign", "open", "close", "script",
    "postfix",
]  # fmt: skip


@dataclass(slots=True)
class Token:
    kind: Kind
    latex: str
    position: int = 0
    spaced: bool = False
    # What a pair of round brackets holds: a fraction or a root makes the brackets needless.
    inner: str | None = None


_WRAPPERS = {
    "sqrt": r"\sqrt{#}", "√": r"\sqrt{#}", "cbrt": r"\sqrt[3]{#}", "∛": r"\sqrt[3]{#}", "∜": r"\sqrt[4]{#}",
    "abs": r"\left|#\right|", "norm": r"\left\|#\right\|", "floor": "⌊#⌋", "ceil": "⌈#⌉", "vec": r"\vec{#}",
    "hat": r"\hat{#}", "bar": r"\bar{#}", "factorial": "(#)!",
}  # fmt: skip
# Programs' names, which mean this only before a bracket.
_CALLS: dict[str, tuple[Kind, str]] = {
    **dict.fromkeys(["pow", "Pow", "POWER"], ("wrapper", "#^{#}")),
    **dict.fromkeys(["binom", "comb", "nCr", "COMBIN"], ("wrapper", r"\binom{#}{#}")),
    "LN": ("function", r"\mathrm{ln}"),
}
_SIGNS = {
    "<=>": "⇔", "<->": "↔", "-->": "→", "==>": "⇒", "===": "≡", "+/-": "±", "-/+": "∓", "=/=": "≠",
    "...": "…", "<=": "≤", ">=": "≥", "=<": "≤", "!=": "≠", "<>": "≠", "==": "=", "~=": "≈", "~~": "≈",
    "->": "→", "=>": "⇒", "+-": "±", "-+": "∓", "*": "·", "@": "·", "&&": "∧", "&": r"\&", "\\\\": r"\\",
    "times": "×", "cdot": "·", "plus": "+", "minus": "−", "equals": "=", "approx": "≈", "union": "∪",
    "intersect": "∩", "choose": r"\choose ", "mod": r"\bmod ",
}  # fmt: skip
_NAMED = {
    **GREEK, "epsilon": "ε", "eps": "ε", "phi": "φ", "Pi": "π", "PI": "π", "lamda": "λ", "hbar": "ℏ",
    "inf": "∞", "infty": "∞", "infinity": "∞", "oo": "∞", "partial": "∂", "del": "∇", "nabla": "∇",
    "sum": "∑", "Sum": "∑", "prod": "∏", "int": "∫", "integral": "∫", "iint": "∬", "oint": "∮",
    "limit": "lim",
}  # fmt: skip
# The same letters to the eye, from a Cyrillic keyboard.
_TWINS = dict(zip("асеорхуАВСЕНКМОРТХ", "aceopxyABCEHKMOPTX", strict=True))
KEYWORDS = frozenset([*_WRAPPERS, *_NAMED, *FUNCTIONS])
SIGN_WORDS = frozenset(word for word in _SIGNS if word.isalpha())

_RAISED, _LOWERED = "".join(SUPERSCRIPTS), "".join(SUBSCRIPTS)
_TOKEN = re.compile(
    r"(?P<skip>\s+|\\(?:left|right|[bB]igg?[lr]?|displaystyle|limits)(?![A-Za-z])\.?|\\[,;:! ]|\$"
    r"|\b(?:np|numpy|[mM]ath|torch|sympy)\.(?=[A-Za-z])|(?<=PI)\(\))"
    r"|(?P<verbatim>\\(?:text[a-z]*|math[a-z]+|operatorname|mbox|ce|si|label|tag)\s*\{(?:[^{}]|\{[^{}]*\})*\})"
    r"|(?P<command>\\[A-Za-z]+(?:(?<=sqrt)\[[^\[\]{}]*\])?|\\[{}|%])"
    r"|(?P<number>(?:(?<![_^*A-Za-z])[1-9]\d{0,2}(?:[ \u2009\u202f]\d{3})+(?!\d)|[0-9]+)(?:\.[0-9]+)?"
    r"|(?<![\w.)])\.[0-9]+)"
    r"(?:[eE](?P<exponent>[-+−]?[0-9]{1,3})(?![\w.])"
    r"|(?P<cross>\s*[xX]\s*(?=10\s*(?:[\^⁰¹²³⁴-⁻]|\*\*))| +x +(?=\d)))?"
    r"|(?P<dot>(?<=[A-Za-z)|\d])\.(?=[A-Za-z(|\\]))"
    r"|(?P<member>(?<=\w )in(?= [A-Zℕℤℚℝℂ\[({]))"
    rf"|(?P<run>[A-Za-zÀ-ÖØ-öø-ÿ]+(?![\u0300-\u036f\u20d0-\u20ff])|[{WORDY_SCRIPTS}]+)"
    rf"|(?<![\w)])(?P<degree>[{_RAISED}]{{1,4}})√"
    rf"|(?P<raised>[{_RAISED}]+)|(?P<lowered>[{_LOWERED}]+)|(?P<power>\*\*)"
    rf"|(?P<sign>{'|'.join(re.escape(sign) for sign in _SIGNS if not sign.isalpha())})"
    r"|(?P<other>.[\u0300-\u036f\u20d0-\u20ff]?)",
    re.DOTALL,
)
_GLUED = re.compile(
    "(" + "|".join(["sqrt", "hbar", "pi", *(n for n in GREEK if len(n) > 2 and n != "eta")]) + ")"
)
_ACCENTED = re.compile(r"([A-Za-gi-z]|theta|beta|mu|sigma)(bar|hat|dot|ddot)")
_INCREMENT = re.compile(r"delta ?[A-Za-z](?![A-Za-z])")
_SUM_TO_N = re.compile(r"[SUT]n ?=.{0,80}n")
_LABELLED = re.compile(r"([A-Z]|v)(net|max|min|avg|rms|eff|tot|total|out|(?<=V)in)")
_SUM = re.compile(r"sum|[Σ∑]")


def tokenize(source: str) -> list[Token]:
    tokens: list[Token] = []
    spaced = False
    has_sum, has_bar = bool(_SUM.search(source)), "|" in source
    units, done = find_units(source), 0
    for match in _TOKEN.finditer(source):
        if match.start() in units:
            done, unit = units[match.start()]
            tokens.append(Token("postfix", unit, match.start()))
        if match.start() < done:
            spaced = False
            continue
        if match["skip"] or plain(match[0][0])[0] == "":
            spaced |= match[0].isspace() or match[0] in ("\\,", "\\;", "\\ ")
            continue
        for kind, latex in _pieces(match, has_sum=has_sum):
            is_bra_or_ket = has_bar and latex in ("⟨", "⟩")  # Its partner may be a bar, which is no group.
            tokens.append(Token("sign" if is_bra_or_ket else kind, latex, match.start(), spaced))
            spaced = False
    crosses = [index for index, token in enumerate(tokens) if token.latex == "x"]
    if all(_is_cross(tokens, index) for index in crosses):
        for index in crosses:
            tokens[index].kind, tokens[index].latex = "sign", "×"
    return tokens


def _is_cross(tokens: list[Token], index: int) -> bool:
    """Whether an x stands like a sign, as in `length x width`. In `2 x y` it is a letter among its like."""
    if not 0 < index < len(tokens) - 1:
        return False
    before, cross, after = tokens[index - 1 : index + 2]
    operands = "letter", "word", "number"
    between = (
        before.kind in (*operands, "close") or before.latex.startswith("\\,")
    ) and after.kind in operands
    return between and cross.spaced and after.spaced and after.latex not in ("y", "z", "e")


def _pieces(match: re.Match[str], *, has_sum: bool) -> Iterator[tuple[Kind, str]]:
    text = match[0]
    if match["number"]:
        digits = "".join(match["number"].split())
        yield (
            ("operand", rf"{digits}×10^{{{match['exponent']}}}") if match["exponent"] else ("number", digits)
        )
        if match["cross"]:
            yield "sign", "×"
    elif match["run"]:
        yield from _letters(match, has_sum=has_sum)
    elif match["raised"] or match["lowered"]:
        small = SUPERSCRIPTS if match["raised"] else SUBSCRIPTS
        yield "postfix", f"{'^' if match['raised'] else '_'}{{{''.join(small[c] for c in text)}}}"
    elif match["degree"]:
        yield "wrapper", rf"\sqrt[{''.join(SUPERSCRIPTS[c] for c in match['degree'])}]{{#}}"
    elif match["member"] or match["dot"]:
        yield "sign", "∈" if match["member"] else "·"
    elif match["power"]:
        yield "script", "^"
    elif text == "!=" and _is_factorial(match):
        yield from (("postfix", "!"), ("sign", "="))
    elif match["sign"]:
        yield "sign", _SIGNS[text]
    elif match["verbatim"]:
        yield "function" if "operatorname" in text else "operand", text
    else:
        yield _command(text) if match["command"] else _character(text)


def _letters(match: re.Match[str], *, has_sum: bool) -> Iterator[tuple[Kind, str]]:
    """A run of letters, where what stands around it changes what it is."""
    text = match[0]
    if has_sum and re.fullmatch("[xywfXY]i", text):  # An indexed x, and no Greek letter.
        yield "operand", f"{text[0]}_i"
    elif _is_term_of_sequence(text, match.string):
        yield "operand", f"{text[0]}_n"
    elif _INCREMENT.match(match.string, match.start()):
        yield from (("letter", letter) for letter in "Δ" + text[5:])
    elif text in ONLY_BEFORE_BRACKETS and not match.string.startswith(("(", "["), match.end()):
        yield from map(_word, text)
    elif text in _CALLS and match.string.startswith("(", match.end()):
        yield _CALLS[text]
    else:
        yield from _run(text)


def _is_term_of_sequence(run: str, source: str) -> bool:
    """`an` beside an `a1`, and the `Sn` of `Sn = n/2(a+l)`."""
    if len(run) != 2 or run[1] != "n" or run[0] not in "aubtSUT":
        return False
    return f"{run[0]}1" in source or (source.startswith(run) and bool(_SUM_TO_N.match(source)))


def _is_factorial(match: re.Match[str]) -> bool:
    """`5!=120` and `n!=n(n-1)!` state a factorial, while `x!=0` and `n != 0` deny an equality."""
    before, after = match.string[max(0, match.start() - 1) : match.start()], match.string[match.end() :][:80]
    return before.isdigit() or (before in ("n", "k", ")") and bool(re.search(r"[!(*·×]", after)))


@lru_cache(maxsize=4096)
def _run(run: str) -> tuple[tuple[Kind, str], ...]:
    if run in _WRAPPERS or (run.lower() in _WRAPPERS and len(run) > 3):
        return (("wrapper", _WRAPPERS[run.lower()]),)
    if run in _NAMED:
        return (("big", r"\lim ") if run == "limit" else _character(_NAMED[run]),)
    if run in _TWINS:
        return (("letter", _TWINS[run]),)
    if run in _SIGNS:
        return (("sign", _SIGNS[run]),)
    if run not in FILLERS and (accented := _ACCENTED.fullmatch(run)):
        return (("operand", rf"\{accented[2]}{{{GREEK.get(accented[1], accented[1])}}}"),)
    if labelled := _LABELLED.fullmatch(run):
        return (("operand", rf"{labelled[1]}_{{\mathrm{{{labelled[2]}}}}}"),)
    if not run.isascii() or run == "of":
        return (("word", rf"\textit{{{run}}}"),)
    pieces = _GLUED.split(run)
    short = all(len(piece) <= 2 or piece in FUNCTIONS for piece in pieces[::2])
    if len(pieces) > 1 and short and (not is_word(run) or max(map(len, pieces)) > 3):
        return tuple(token for piece in pieces if piece for token in _run(piece))
    if run in CONNECTIVES and (len(run) > 2 or run in ("if", "or")):
        return (("sign", rf"\text{{ {run} }}"),)
    if run.lower() in ("sin", "cos", "tan", "log", "exp", "lim", "max", "min") or run == "Ln":
        run = run.lower()
    return tuple(_word(piece) for piece in split_run(run))


def _word(word: str) -> tuple[Kind, str]:
    if len(word) == 1:
        return "letter", word
    return "big" if word == "lim" else "function" if word in FUNCTIONS else "word", rf"\mathrm{{{word}}}"


@lru_cache(maxsize=4096)
def _character(text: str) -> tuple[Kind, str]:
    sign = plain(text[0])[0]
    if sign in _WRAPPERS:
        return "wrapper", _WRAPPERS[sign]
    if sign in CLOSER_OF or sign in OPENER_OF:
        return "open" if sign in CLOSER_OF else "close", sign
    if sign in ("^", "_"):
        return "script", sign
    if sign[0] in "′!°%†" or text == '"':
        return "postfix", {"%": r"\%", '"': "′′"}.get(text, sign)
    if sign in INTEGRALS or sign in TAKES_LIMITS:
        return "big", sign
    if role_of(sign[0]) == "operator" and sign not in "∞∂∇∅":
        return "sign", "·" if sign == "∗" else sign
    return "letter", text


@lru_cache(maxsize=1024)
def _command(command: str) -> tuple[Kind, str]:
    """What a LaTeX command among typed text is, found by reading it alone."""
    if command.startswith("\\sqrt"):
        return "wrapper", command + "{#}"
    try:
        (symbol,) = read_latex(command)
    except (EngineError, ValueError):
        return "operand", command + " "
    if isinstance(symbol, Symbol) and symbol.role == "name":
        return _word(symbol.text)
    if sign_of(symbol) and sign_of(symbol) not in "{}":
        return _character(sign_of(symbol))
    if isinstance(symbol, Symbol) and symbol.role == "letter" and not symbol.font:
        return "letter", symbol.text
    return "sign" if sign_of(symbol) else "operand", command + " "
