"""The little languages of siunitx and mhchem, rewritten as ordinary LaTeX."""

import re
from collections.abc import Callable

from engine.notation.macros import DATA

_POWERS = {"square": 2, "squared": 2, "cubic": 3, "cubed": 3}
_ARROWS = {"<=>>": "⇌", "<<=>": "⇌", "<=>": "⇌", "<-->": "⇄", "<->": "↔", "->": "→", "<-": "←"}
_CHEMISTRY = re.compile(
    rf"(?P<arrow>{'|'.join(_ARROWS)})(?:\[(?P<above>[^\[\]]*)\])?(?:\[(?P<below>[^\[\]]*)\])?"
    r"|(?P<latex>\$[^$]*\$|\\[A-Za-z]+|_\{[^{}]*\}|\^\{[^{}]*\})"
    r"|\^(?P<raised>\d*[+-]|\d+)"
    r"|(?<=[A-Za-z)\]])(?P<count>\d+)"
    r"|(?<=[A-Za-z)\]\d])(?P<charge>[+-])(?![A-Za-z\d>])"
    r"|(?P<letters>[A-Za-z]+)"
    r"|(?P<dot>\*)"
)


def _number(text: str) -> str:
    text = re.sub(r"(?<=\d),(?=\d)", ".", text).replace("+-", r"\pm ")
    text = re.sub(r"(?<=[\d.])\s*[eE]\+?(-?\d+)", r"\\times10^{\1}", text)
    return re.sub(r"^[eE]\+?(-?\d+)", r"10^{\1}", text)


def _unit(text: str) -> str:
    commands = re.findall(r"\\([A-Za-z]+)\s*(?:\{(-?\d{1,3})\})?", text)
    if not any(name in DATA["units"] for name, _ in commands):
        return r"\mathrm{" + re.sub(r"(?<!\d)[.~ ]+(?=[A-Za-z])", r"\\,", text.strip()) + "}"
    units: list[tuple[str, int]] = []
    prefix, power = "", 1
    for name, argument in commands:
        if name in ("squared", "cubed", "tothe") and units:
            units[-1] = units[-1][0], units[-1][1] * _POWERS.get(name, int(argument or 1))
        elif name == "per" or name in _POWERS:
            power *= _POWERS.get(name, -1)
        elif name in DATA["prefixes"]:
            prefix = DATA["prefixes"][name]
        else:
            units.append((prefix + DATA["units"].get(name, name), power))
            prefix, power = "", 1
    return r"\,".join(rf"\text{{{unit}}}" + (f"^{{{power}}}" if power != 1 else "") for unit, power in units)


def _quantity(text: str) -> str:
    number, _, unit = text.strip().partition(" ")
    return _number(number) + r"\," + _unit(re.sub(r"(?<=[A-Za-z])(-?\d+)", r"^{\1}", unit))


def _chemical_piece(match: re.Match[str]) -> str:
    if match["arrow"]:
        above, below = (_chemistry(match[side] or "") for side in ("above", "below"))
        return rf"\underset{{{below}}}{{\overset{{{above}}}{{{_ARROWS[match['arrow']]}}}}}"
    if match["latex"]:
        return match["latex"].strip("$") + " "
    if match["count"]:
        return f"_{{{match['count']}}}"
    if match["letters"]:
        return rf"\mathrm{{{match['letters']}}}"
    return r"\cdot " if match["dot"] else f"^{{{match['raised'] or match['charge']}}}"


def _chemistry(text: str) -> str:
    return _CHEMISTRY.sub(_chemical_piece, text)


REWRITERS: dict[str, Callable[[str], str]] = {
    "\\num": _number,
    "\\si": _unit,
    "\\pu": _quantity,
    "\\ce": _chemistry,
    "\\ch": _chemistry,
}
