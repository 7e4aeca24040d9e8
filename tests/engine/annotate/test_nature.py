"""Homework equations are named for their kind, and only where that is certain."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.annotate.test_labels import wholes


@pytest.mark.parametrize(
    ("formula", "name"),
    [
        ("3(x-2) = 5x+1", "Linear equation"),
        ("1 < 2y+3 <= 7", "Linear inequality"),
        ("x(x-2) = 10", "Quadratic equation"),
        ("x^6 - x = 1", "Polynomial equation"),
        ("5/8 = n/20", "Proportion"),
        ("1/x + 1/(x+2) = 1/3", "Rational equation"),
        ("sqrt(2x+3) = x", "Radical equation"),
        ("|x-5| >= 4", "Absolute value inequality"),
        ("e^(2x) - 3e^x + 2 = 0", "Exponential equation"),
        ("1/(1+3^t) = 0.2", "Exponential equation"),
        ("log(x) + log(x-2) = 3", "Logarithmic equation"),
        (r"2\cos^2\theta - \cos\theta = 1", "Trigonometric equation"),
        ("y = (2x+1)/(x-3)", "Rational function"),
        ("f(x) = 2x^5 - x^3 + 7", "Polynomial"),
        (r"g(x) = \begin{cases} x^2 & x < 1 \\ 2x+1 & x \ge 1 \end{cases}", "Piecewise function"),
        ("dy/dx = x^2/y", "Separable differential equation"),
        ("y' = x^2 y + x^2", "Separable differential equation"),
        ("x y' + 2y = x^3, y(1) = 0", "First-order linear differential equation"),
        ("y' = x^2+y^2", "First-order differential equation"),
        ("y''(t) + 9y(t) = e^t", "Second-order differential equation with constant coefficients"),
        (r"(1+x)y'' + 3xy' + y = \ln x", "Second-order linear differential equation"),
        ("y''' - 6y'' + 11y' - 6y = 0", "Higher-order linear differential equation"),
    ],
)
def test_an_equation_in_one_unknown_is_named_for_its_kind(formula, name):
    assert [(label.name, label.certainty) for label in wholes(formula)] == [(name, "is")]


@pytest.mark.parametrize(
    "formula",
    [
        "x = 5",
        "x = x + 1",
        "x(x+1) = x^2 + 7",
        "(x^3 - x)/x = (x+1)(x-1)",
        "x e^x = 1",
        "B(2) = 6",
        "dy/dx = 2x",
        "4k + 2 = 4(2) + 2 = 10",
        r"x \leftarrow 2x",
        r"\pi r^2 = 50",
        "|z - 1| = 2",
        "2x + 3 = y",
        "1/R = 1/4 + 1/6",
    ],
)
def test_what_only_looks_like_one_is_not(formula):
    assert not [label for label in wholes(formula) if label.name.endswith(" equation")]


@given(st.lists(st.integers(1, 99), min_size=4, max_size=4), st.sampled_from("xyt"))
def test_a_linear_equation_is_one_in_any_numbers_unless_the_unknown_cancels(numbers, unknown):
    a, b, c, d = numbers
    names = [label.name for label in wholes(f"{a}({unknown} + {b}) = {c}{unknown} - {d}")]
    assert ("Linear equation" in names) == (a != c)
