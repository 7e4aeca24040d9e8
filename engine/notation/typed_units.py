"""Finds the units in a typed calculation, such as `F = 5 kg * 9.8 m/s^2`. Most of them spell products too."""

import re

from engine.notation.characters import SUPERSCRIPTS
from engine.notation.words import UNITS

_NAME = "|".join(sorted((unit for unit in UNITS if unit.isalpha()), key=len, reverse=True))
_POWER = r"(?:\^|\*\*)\(-?\d\)|(?:\^|\*\*)-?\d|⁻?[¹²³]|[23]"
_FACTOR = re.compile(rf"(/?)({_NAME})({_POWER})?")
_UNIT = re.compile(
    rf"(?<=[\d⁰¹²³⁴-⁹])(?<![A-Za-df-z_]\d) ?"
    rf"(?P<unit>(?:{_NAME})(?:{_POWER})?(?:[/·⋅* ](?:{_NAME})(?:{_POWER})?){{0,3}})"
    r"(?= ?(?:[-+−*×·/÷=≈)\],;]|$)| x )"
)
_NO_PRODUCT = re.compile(r"kg|cm|mol|Hz|atm|mph|kPa|kJ|\bk?m(?:/[sh]| s(?:⁻|\^\(?-))")
_VARIABLE = re.compile(r"(?<![A-Za-z])(?!(?:x |pi|sqrt|sin|cos|tan|e-?\d))[A-Za-z]")
_SCALE_AS_VARIABLE = re.compile(r"^ ?°[CF] ?=|= ?°[CF] ?$")


def find_units(source: str) -> dict[int, tuple[int, str]]:
    """Where each unit starts, with its end and its LaTeX.

    `2 mg` is a weight unless something shows that units are meant: one that spells no product, or
    numbers in different units with no letter left over.
    """
    found = list(_UNIT.finditer(source))
    plain = [unit for unit in found if _NO_PRODUCT.search(unit["unit"])]
    left, equals, right = _UNIT.sub("", source).partition("=")
    spaced = " " in right.strip() and not re.search("[-+−] ", right)
    several = spaced and len({unit["unit"] for unit in found}) > 1
    if _VARIABLE.search(right if equals else left) or not (plain or several):
        found = plain
    return {unit.start("unit"): (unit.end(), _latex(unit["unit"])) for unit in found}


def with_scales_as_letters(source: str) -> str:
    """In `°F = 1.8 °C + 32` they are temperatures, and no number's units."""
    return re.sub("°(?=[CF])", "", source) if _SCALE_AS_VARIABLE.search(source) else source


def _latex(unit: str) -> str:
    latex = ""
    for slash, name, power in _FACTOR.findall(unit):
        exponent = "".join(SUPERSCRIPTS.get(character, character) for character in power.strip("^*()"))
        latex += (slash or r"\,") + rf"\mathrm{{{name}}}" + (f"^{{{exponent}}}" if exponent else "")
    return latex
