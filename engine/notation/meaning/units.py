"""Units of measure: which nodes are one, and what dimension it has."""

import math
import re
from collections import Counter
from functools import lru_cache

_BASE_UNITS = ("m", "kg", "s", "A", "K", "mol")
# Each unit in terms of those before it. Only the dimension matters, so scales are left out.
_DERIVED = {
    "m": "cm mm km nm μm ft in mi", "s": "ms min h hr", "kg": "g mg", "A": "mA", "1": "rad dB",
    "m^3": "L mL", "mol/m^3": "M", "1/s": "Hz kHz MHz", "kg*m/s^2": "N kN lb", "N/m^2": "Pa kPa atm",
    "N*m": "J kJ MJ eV keV MeV cal kcal", "J/s": "W kW", "A*s": "C μC nC", "J/C": "V kV mV",
    "V/A": "Ω ohm kΩ", "C/V": "F μF nF pF", "V*s": "Wb", "Wb/A": "H mH", "Wb/m^2": "T",
}  # fmt: skip
_DEFINITIONS = {unit: definition for definition, units in _DERIVED.items() for unit in units.split()}
_POWER_OF_A_UNIT = re.compile(r"([^\W\d]+)(?:\^\(?(-?\d+))?")
# Constants that are known by their digits, so that students leave out their units.
_CONSTANTS = {
    9.8: "m/s^2", 2.998e8: "m/s", 6.674e-11: "N*m^2/kg^2", 6.626e-34: "J*s", 1.055e-34: "J*s",
    1.602e-19: "C", 9.109e-31: "kg", 1.673e-27: "kg", 8.99e9: "N*m^2/C^2", 8.854e-12: "F/m",
    1.381e-23: "J/K", 8.314: "J/mol/K", 0.0821: "J/mol/K", 6.022e23: "1/mol", 96485: "C/mol",
    5.67e-8: "W/m^2/K^4",
}  # fmt: skip

UNITS = frozenset((*_BASE_UNITS, *_DEFINITIONS))


@lru_cache(maxsize=1024)
def dimension_of(unit: str) -> str:
    """The same text for all units of one quantity, as for `km/h` and `m*s^-1`. Empty if it has none."""
    try:
        return " ".join(f"{base}^{power}" for base, power in sorted(_powers(unit).items()) if power)
    except KeyError:
        return ""


@lru_cache(maxsize=1024)
def dimension_of_constant(value: float) -> str:
    """Empty unless the number is a well-known constant, in any usual rounding."""
    units = (unit for constant, unit in _CONSTANTS.items() if math.isclose(value, constant, rel_tol=0.003))
    return dimension_of(next(units, ""))


def _powers(unit: str) -> Counter[str]:
    powers: Counter[str] = Counter()
    for place, piece in enumerate(unit.split("/")):
        for name, exponent in _POWER_OF_A_UNIT.findall(piece):
            bases = Counter([name]) if name in _BASE_UNITS else _powers(_DEFINITIONS[name])
            for base, power in bases.items():
                powers[base] += power * int(exponent or 1) * (-1 if place else 1)
    return powers
