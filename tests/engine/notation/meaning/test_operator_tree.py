import pytest

from engine.notation.latex import read_latex
from engine.notation.meaning.evaluate import evaluate
from engine.notation.meaning.parser import Reading
from engine.notation.meaning.statements import read_meaning


def claims(latex, *flipped):
    meaning = read_meaning(read_latex(latex), Reading(frozenset(flipped), frozenset({"KE"})))
    return [[claim.key for claim in statement.claims] for statement in meaning.statements]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("a + b c = d", r"d = c \cdot b + a"),
        (r"\frac{a}{bc}", "a b^{-1} / c"),
        (r"\sqrt{2\pi\sigma^2}", r"\sigma (2\pi)^{1/2}"),
        (r"\exp(-x)", r"\frac{1}{e^x}"),
        (r"\frac12 m v^2", "0.5 v^2 m"),
        (r"\sin^2 x", r"(\sin(x))^2"),
        (r"\sin^{-1} x", r"\arcsin x"),
        (r"\frac{d^2x}{dt^2}", r"\ddot{x}"),
        (r"\frac{\partial}{\partial t} \frac{\partial u}{\partial t}", r"\partial_t^2 u"),
        ("dy/dx", r"\frac{\mathrm{d}y}{\mathrm{d}x}"),
        (r"(\nabla^2 + k) u", r"k u + \nabla^2 u"),
        (r"\operatorname{curl} E", r"\nabla \times \vec{E}"),
        (r"\int \frac{dx}{x}", r"\int x^{-1} \, dx"),
        (r"\int x + 1 \, dx", r"\int (x + 1) dx"),
        (r"\Pr(A \mid B)", "P(A|B)"),
        (r"\langle x^2 \rangle", r"\mathbb{E}[x^2]"),
        ("C(n, k)", r"{}_nC_k"),
        ("a > b", "b < a"),
        (r"\log p(x \mid y, z)", r"\log(p(x \mid y, z))"),
        (r"\log \sum_j \exp(o_j)", r"\log\left(\sum_j e^{o_j}\right)"),
        (r"\sum x \sum y", r"(\sum y)(\sum x)"),
        (r"\partial_\mu \partial^\mu u", r"\Box u"),
        (r"v = 3\,\text{m}/\text{s}.", "v = 3"),
    ],
)
def test_notations_of_one_thing_have_one_tree(first, second):
    assert claims(first) == claims(second)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("a - (b + c)", "a - b + c"),
        (r"\vec{a} \times \vec{b}", r"\vec{b} \times \vec{a}"),
        (r"\sin a \cos b", r"\sin(a \cos b)"),
        (r"\Delta x", r"x \Delta"),
        ("x_{n+1}", "x_{n-1}"),
    ],
)
def test_different_things_have_different_trees(first, second):
    assert claims(first) != claims(second)


@pytest.mark.parametrize(
    ("latex", "doubt", "meant"),
    [("a(x + 1)", "calls", "call("), (r"r \times F", "vectors", "cross("), ("KE", "words", "'KE")],
)
def test_ambiguous_notation_has_a_second_reading(latex, doubt, meant):
    assert claims(latex)[0][0].startswith("*(")
    assert claims(latex, doubt)[0][0].startswith(meant)


@pytest.mark.parametrize(
    ("latex", "counts"),
    [
        ("a = b = c", [3]),
        (r"a = b, \quad c = d", [1, 1]),
        (r"\begin{aligned} a &= b \\ &= c \\ x &= y \end{aligned}", [3, 1]),
        (r"y = x \text{ for } x > 0", [1, 1]),
        ("f(x, y) = 1", [1]),
    ],
)
def test_a_formula_is_cut_into_statements(latex, counts):
    assert [len(statement) for statement in claims(latex)] == counts


@pytest.mark.parametrize(("latex", "value"), [(r"\frac{1+2}{4}", 0.75), (r"\sin 30^\circ", 0.5), ("4!", 24)])
def test_arithmetic_has_its_value(latex, value):
    (term,) = read_meaning(read_latex(latex)).statements[0].claims
    assert evaluate(term, lambda _: None) == pytest.approx(value)
