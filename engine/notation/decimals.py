"""Tells a decimal comma from one that parts a list, a pair or thousands."""

import re

_BRACKET_OR_NUMBER = re.compile(
    r"[(\[{]|[)\]}]|(?<![\w,.^_])(?P<whole>\d+),(?P<part>\d+)(?!\d|[.,]\d|, ?[.…\\])"
)
_SIGN_BEFORE = re.compile(r"[\w)²³] ?[-+−*·×/÷] ?$")
_GOES_ON = re.compile(r" ?(?:[-+−*·×/÷^²³%°A-Za-zπ(]|\\(?:cdot|times|pi|,))")
_POWER_OF_TEN = re.compile(r" ?(?:[*·×x]|\\cdot|\\times) ?10 ?[\^⁻⁰¹²³⁴-⁹*]")


def with_decimal_points(source: str) -> str:
    """One comma that can only be decimal settles the doubtful ones beside it. The rest stay as typed."""
    plain: list[int] = []
    doubtful: list[int] = []
    depth = 0
    for found in _BRACKET_OR_NUMBER.finditer(source):
        if not found["whole"]:
            depth = depth + 1 if found[0] in "([{" else max(0, depth - 1)
            continue
        before, after = source[max(0, found.start() - 4) : found.start()], source[found.end() :][:16]
        is_operand = bool(_SIGN_BEFORE.search(before) or _GOES_ON.match(after))
        if _is_decimal(found["whole"], found["part"], after, is_operand=is_operand, in_brackets=depth > 0):
            plain.append(found.end("whole"))
        elif is_operand or not depth:
            doubtful.append(found.end("whole"))
    characters = list(source)
    for comma in plain + doubtful if plain else ():
        characters[comma] = "."
    return "".join(characters)


def _is_decimal(whole: str, part: str, after: str, *, is_operand: bool, in_brackets: bool) -> bool:
    if _POWER_OF_TEN.match(after) or (len(part) == 2 and part[0] == "0" and is_operand):
        return True
    if in_brackets:
        return False
    if whole == "0":
        return is_operand or part != "1"
    return len(part) < 3 if is_operand else len(part) == 2 and not after
