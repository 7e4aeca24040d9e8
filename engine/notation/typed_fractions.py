"""How far a typed `/` reaches. People mean what their spacing shows, not what a compiler would read."""

from engine.notation.typed_tokens import Token

FACTORS = ("number", "letter", "word", "operand", "function")
_DIFFERENTIALS = ("d", "∂")
_BARS = ("|", "‖")


def joined(tokens: list[Token]) -> str:
    parts: list[str] = []
    for before, token in zip([None, *tokens], tokens, strict=False):
        if (
            before
            and token.spaced
            and (before.kind == token.kind == "word" or before.kind == token.kind == "number")
        ):
            if token.kind == "word":  # A name of several words is one text.
                parts[-1] = rf"\text{{{_inside(parts[-1])} {_inside(token.latex)}}}"
                continue
            parts.append(r"\quad")
        parts.append(token.latex)
    return " ".join(parts)


def _inside(word: str) -> str:
    return word[word.index("{") + 1 : -1]


def bare(tokens: list[Token]) -> str:
    """The tokens as LaTeX, without round brackets that hold all of them."""
    return tokens[0].inner if len(tokens) == 1 and tokens[0].inner is not None else joined(tokens)


def with_fractions(tokens: list[Token]) -> list[Token]:
    out: list[Token] = []
    last_fraction = -1
    index = 0
    while index < len(tokens):
        token = tokens[index]
        index += 1
        if token.latex == "/":
            derivative = starts_differential(tokens, index)
            start = _numerator_start(out, last_fraction, loose=token.spaced, derivative=derivative)
            end = _denominator_end(tokens, index, out[start:], derivative=derivative)
            # A sum that divides is itself divided: ∑xy/∑x².
            start -= (
                start > 0 and out[start - 1].kind == "big" and end > index and tokens[index].kind == "big"
            )
            if start < len(out) and end > index:
                latex = rf"\frac{{{bare(out[start:])}}}{{{bare(tokens[index:end])}}}"
                token = Token("operand", latex, token.position, out[start].spaced)
                del out[start:]
                last_fraction, index = start, end
        out.append(token)
    return out


def starts_differential(tokens: list[Token], index: int) -> bool:
    if index + 1 >= len(tokens) or tokens[index].latex not in _DIFFERENTIALS:
        return False
    variable = tokens[index + 1]
    return variable.kind in ("letter", "operand") and (tokens[index].latex == "∂" or not variable.spaced)


def _is_bar(token: Token) -> bool:
    return token.kind == "sign" and token.latex[0] in _BARS


def _numerator_start(before: list[Token], last_fraction: int, *, loose: bool, derivative: bool) -> int:
    """Back to a sign, or to a space unless the slash has spaces around it too."""
    start = len(before)
    if start and last_fraction == start - 1:
        return last_fraction
    while start > last_fraction + 1:
        token = before[start - 1]
        parted = start < len(before) and before[start].spaced and not loose and token.kind != "function"
        if parted and token.latex != "∂" and not token.kind == before[start].kind == "word":
            break
        if _is_bar(token) and (opening := _other_bar(before, start - 1, -1)) > last_fraction:
            start = opening + 1
        elif token.kind not in FACTORS and not (
            token.latex == "·" and start - 2 > last_fraction and start < len(before)
        ):
            break
        start -= 1
        if derivative and token.latex.partition("^")[0] in _DIFFERENTIALS:
            break
    return start + (start < len(before) and before[start].latex == "·")


def _denominator_end(tokens: list[Token], start: int, numerator: list[Token], *, derivative: bool) -> int:
    end = start
    if derivative and numerator and numerator[0].latex.partition("^")[0] in _DIFFERENTIALS:
        while starts_differential(tokens, end) and (
            end == start or not tokens[end].spaced or tokens[end].latex == "∂"
        ):
            end += 2
        return end
    end += end + 1 < len(tokens) and tokens[end].latex in ("−", "+")
    first = end
    while end < len(tokens):
        token = tokens[end]
        if end > first and not _continues(tokens, end, first, numerator):
            break
        if _is_bar(token) and (closing := _other_bar(tokens, end, 1)) >= 0:
            end = closing
        elif token.kind not in FACTORS and not (token.kind == "big" and end == first):
            break
        end += 1
    return end if end > first else start


def _continues(tokens: list[Token], index: int, first: int, numerator: list[Token]) -> bool:
    before, token = tokens[index - 1], tokens[index]
    if before.kind in ("function", "big") or before.kind == token.kind == "word":
        return True
    if token.spaced or token.kind == "function" or starts_differential(tokens, index):
        return False
    if before.kind == "number" and index == first + 1:
        # `1/2mv^2` and `n/2(a+l)` begin with a coefficient; `1/2π` and `b/2a` do not.
        coefficient = len(numerator) == 1 and numerator[0].kind == "number"
        return (token.latex == "π" and numerator[0].latex == "1") if coefficient else token.latex[0] != "("
    return before.inner is None or token.latex[0] == "("


def _other_bar(tokens: list[Token], index: int, step: int) -> int:
    """Where the partner of a bar, or of a doubled one, stands on one side of it; -1 if it has none near."""
    bars = [i for i in range(index, index + 60 * step, step) if 0 <= i < len(tokens) and _is_bar(tokens[i])]
    partner = 3 if bars[1:2] == [index + step] else 1
    return bars[partner] if len(bars) > partner else -1
