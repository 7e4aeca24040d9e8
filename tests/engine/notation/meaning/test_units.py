import pint
import pytest

from engine.notation.latex import read_latex
from engine.notation.meaning.statements import read_meaning
from engine.notation.meaning.units import UNITS, dimension_of, dimension_of_constant

IN_PINT = {"mi": "mile", "in": "inch", "lb": "lbf", "M": "molar", "h": "hour", "dB": "rad"}


def test_units_share_a_dimension_just_where_pint_says_so():
    registry = pint.UnitRegistry()
    pairs = {(dimension_of(unit), registry(IN_PINT.get(unit, unit)).dimensionality) for unit in UNITS}
    assert len(pairs) == len({ours for ours, _ in pairs}) == len({theirs for _, theirs in pairs})


@pytest.mark.parametrize(
    ("latex", "value", "unit"),
    [
        (r"9.8\,\text{m/s}^2", 9.8, "N/kg"),
        (r"3.0\times10^8\,\mathrm{m}\,\mathrm{s}^{-1}", 3e8, "km/h"),
        (r"(-2\,\text{kg}\cdot\text{m}^2)", -2, "J*s^2"),
        ("5", 5, "1"),
    ],
)
def test_a_number_keeps_the_dimension_of_its_unit(latex, value, unit):
    (number,) = read_meaning(read_latex(latex)).statements[0].members
    assert (number.value, number.dimension) == (value, dimension_of(unit))


def test_a_constant_is_known_by_its_digits():
    assert dimension_of_constant(9.81) == dimension_of("m/s^2")
    assert not dimension_of_constant(9.7)
