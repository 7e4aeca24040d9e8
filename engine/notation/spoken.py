"""Rewrites maths that is said in words, such as `the integral of x squared dx`, as typed signs.

Left as they are, the words would be taken for the question around a smaller formula. A phrase is
rewritten only before maths, so `derivative of a product` stays a term to look up.
"""

import re
from collections.abc import Callable
from itertools import takewhile

from engine.notation.typed_tokens import KEYWORDS
from engine.notation.words import FILLERS, split_run

_LIMIT = re.compile(
    r"\blim(?:it)?\s*(?:as\s+)?(\()?([A-Za-zΔ]{1,2}) ?(?:->|→|(?:approaches|(?:goes |tends )?to)\b) ?"
    r"([-+]?[\w∞]+[-+]?)(?(1)\))(?: of\b)?"
)
_RANGE = re.compile(
    r"(?<=[mdtl∑Σ∏∫])(?<!from)\s*(\()?(?:from ([^\s()]+)|([a-z] ?= ?\w+)) to ([^\s()]+)(?(1)\))(?: of\b)?"
)
_POWER = re.compile(r"(\b[A-Za-z]{1,2}|[\d)]) (squared|cubed)\b(?![^{}]*\})")
_ARTICLE_IN_NAME = re.compile(r"(?<=[a-z]{3} of )(?:an?|the) (?=[a-z]{3,20}(?: [a-z]{3,20})? ?=)")
_CHANGE = re.compile(r"(?:(?<=[=/])|(?<=[=/] )|^(?=.{11,30}=))[Cc]hange in (?=[a-z]{1,20}\b(?! [a-z]))", re.M)
_SUM_OF_NAME = re.compile(r"\b[Ss]um of (?:all )?(?:the )?(?=[a-z]{4,20}\)? ?[=/])")
_SHARE_OF = re.compile(r"(?:(?<=\d%)|(?<=\d/\d)|(?<=[½⅓¼¾])) of (?=[$£€]?[\d.]+ ?=|[a-z] ?=)")
_DEGREES = re.compile(r"(?<=\d) ?deg(?:rees?)?\b(?= ?(?:[-+*/)=]|$))")
_PIECE = re.compile(r" ?([^\s=<>≤≥≈,;:?]{1,80})")
_MOST_PIECES = 40
_END_OF_TERM = re.compile(r"[-+−±*/]|d[a-z]")
_BOUNDS = re.compile(r" from ([^\s=]+(?: ?= ?\S+)?) to ([\w∞/+-]+)")
_APPROACH = re.compile(r" as ([A-Za-z]) ?(?:->|→|approaches|goes to|tends to) ?([-+]?[\w∞]+)")
_WITH_RESPECT_TO = re.compile(r" (?:with respect to|wrt) ([A-Za-z])\b")
_SIGNS = {"plus or minus": "±", "divided by": "/", "over": "/", "multiplied by": "*"}
_ROOTS = {"square root": "sqrt", "sqrt": "sqrt", "cube root": "cbrt", "absolute value": "abs"}

# Given a phrase, the maths after it and the text after that, it gives what stands for all three.
_Rewrite = Callable[[re.Match[str], str, str], str | None]


def with_words_as_signs(text: str) -> str:
    if "=" in text or " equals " in text or " of " in text:  # Or else "R squared" is a term to look up.
        text = _POWER.sub(_as_power, text)
    text = with_limits_as_scripts(text)
    if "=" in text:
        text = _SHARE_OF.sub(" × ", _DEGREES.sub("°", text))
        text = _SUM_OF_NAME.sub("∑", _CHANGE.sub("Δ", _ARTICLE_IN_NAME.sub("", text)))
    for phrase, rewrite in _PHRASES:
        # From the right, so that an inner phrase is maths by the time that an outer one looks at it.
        for found in reversed(list(phrase.finditer(text))[:_MOST_PIECES]):
            operand = _operand(text, found.end())
            if operand and (said := rewrite(found, operand, text[found.end() + len(operand) :])):
                text = text[: found.start()] + said
    return text


def with_limits_as_scripts(text: str) -> str:
    """`lim x->0` and `sum from i=1 to n`."""
    text = _LIMIT.sub(r"lim_(\2→\3) ", text) if "lim" in text else text
    return _RANGE.sub(r"_(\2\3)^(\4) ", text) if " to " in text else text


def _as_power(said: re.Match[str]) -> str:
    return said[0] if said[1] in FILLERS else said[1] + ("²" if said[2] == "squared" else "³")


def _operand(text: str, start: int) -> str:
    """The maths from a place on, up to a word, a relation or a bracket that was opened before it."""
    end, depth, pieces = start, 0, 0
    while pieces < _MOST_PIECES and (piece := _PIECE.match(text, end)) and _is_maths(piece[1]):
        depth += piece[1].count("(") - piece[1].count(")")
        pieces += 1
        end = piece.end()
        if depth < 0:
            end -= len(piece[1]) - len(piece[1].rsplit(")", -depth)[0])
            break
    operand = text[start:end].rstrip(". ")
    word = re.match(r" ([a-z]{3,})\b", text[end : end + 30])
    # As in `a product` and `n terms`.
    counts = operand.isalnum() and word and word[1] not in (*FILLERS, "from", "over", "plus", "minus")
    return "" if counts or (operand in KEYWORDS and operand != "pi") else operand


def _is_maths(piece: str) -> bool:
    runs = re.findall("[A-Za-z]+", piece)
    return piece not in FILLERS and all(
        len(run) <= 2
        or (run not in ("sum", "limit", "integral") and KEYWORDS.intersection((run, *split_run(run))))
        for run in runs
    )


def _applied(name: str, operand: str, *, whole_sum: bool = False) -> str:
    """The name with its argument in brackets: the operand's first term, unless it takes the `whole_sum`."""
    if operand.startswith("("):
        return name + operand
    pieces = operand.split(" ")
    taken = pieces if whole_sum else list(takewhile(lambda piece: not _END_OF_TERM.fullmatch(piece), pieces))
    return " ".join((f"{name}({' '.join(taken)})", *pieces[len(taken) :]))


def _is_defined(operand: str, rest: str) -> bool:
    """In `the derivative of f(x) = x^2`, the equation says what f is."""
    return bool(re.fullmatch(r"[A-Za-z](?:\([a-z]\))?", operand)) and rest.lstrip().startswith("=")


def _function(found: re.Match[str], operand: str, rest: str) -> str:
    name = found[1].lower()
    if name in _ROOTS:
        return _applied(_ROOTS[name], operand, whole_sum=True) + rest
    return _applied(f"log_({found[2]})" if found[2] else name, operand) + rest


def _power(_: re.Match[str], operand: str, rest: str) -> str:
    return _applied("^", operand) + rest


def _sign(found: re.Match[str], operand: str, rest: str) -> str | None:
    is_interval = rest.startswith(",") and operand[0] in "(["
    return None if is_interval else f" {_SIGNS[found[1]]} {operand}{rest}"


def _big_operator(found: re.Match[str], operand: str, rest: str) -> str | None:
    sign = "∑" if found[1].lower() == "sum of" else "∫"
    if bounds := _BOUNDS.match(rest):
        return f"{sign}_({bounds[1].replace(' ', '')})^({bounds[2]}) {operand}{rest[bounds.end() :]}"
    if _is_defined(operand, rest):
        return None
    is_said = found[1].lower() == "integral of" or (sign == "∫" and re.search(r"\bd[a-z]$", operand))
    return f"∫ {operand}{rest}" if is_said else None


def _limit(_: re.Match[str], operand: str, rest: str) -> str | None:
    approach = _APPROACH.match(rest)
    return approach and f"lim_({approach[1]}→{approach[2]}) {operand}{rest[approach.end() :]}"


def _derivative(found: re.Match[str], operand: str, rest: str) -> str | None:
    if _is_defined(operand, rest):
        return None
    letters = {piece for run in re.findall("[A-Za-z]+", operand) for piece in split_run(run)}
    variable = next((letter for letter in "xt" if letter in letters), None)
    if said := _WITH_RESPECT_TO.match(rest):
        variable, rest = said[1], rest[said.end() :]
    kind = (found[1] or "").lower()
    d, order = "∂" if kind == "partial " else "d", "²" * (kind == "second ")
    return variable and f"{d}{order}/{d}{variable}{order} ({operand}){rest}"


_AFTER_MATHS = r"(?:(?<=[\d)²³])|(?<=\b[A-Za-z])|(?<=[\d^/][A-Za-z])|(?<=\d[a-z]{2}))"
_PHRASES: tuple[tuple[re.Pattern[str], _Rewrite], ...] = (
    (re.compile(rf"{_AFTER_MATHS} (?:raised )?to the power (?:of )?"), _power),
    (
        re.compile(
            rf"\b(?:the )?({'|'.join(_ROOTS)}|sin|cos|tan|ln|log(?: base (\w{{1,4}}))?) of ", re.IGNORECASE
        ),
        _function,
    ),
    (re.compile(rf"{_AFTER_MATHS} ({'|'.join(_SIGNS)}) "), _sign),
    (re.compile(r"\blim(?:it)? of ", re.IGNORECASE), _limit),
    (re.compile(r"(?<![\w-])(second |partial )?derivative of ", re.IGNORECASE), _derivative),
    (re.compile(r"\b(integral of|integrate|sum of) ", re.IGNORECASE), _big_operator),
)
