import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.notation.latex import read_latex
from engine.notation.layout import Symbol, walk
from engine.notation.mathml import read_mathml
from engine.notation.write_latex import write_latex
from engine.notation.write_mathml import write_mathml
from engine.notation.write_text import write_text

ATOMS = ["x", "y_1", "2.5", r"\alpha", r"\mathbf{v}", r"\mathrm{d}t", r"\text{rate}", r"\infty", "f'", "n!"]
SHAPES = [
    "A + B", "A - B", "A = B", r"A \cdot B", "(A)(B)", "(A)^{B}", "z_{A}^{B}", r"\frac{A}{B}", r"\sqrt[A]{B}",
    r"\left|A\right| \left\|B\right\|", r"\left[A, B\right)", r"P(A \mid B)", r"\sum_{A} B", r"\int_{A} B",
    r"\sin(A) \hat{B}", r"\binom{A}{B}", r"\underbrace{A}_{B}", r"\left.A\right|_{B}", r"u \overset{A}{=} B",
    r"\begin{pmatrix} A & 0 \\ 1 & B \end{pmatrix}", r"\begin{cases} A & \text{if } u \\ B \end{cases}",
]  # fmt: skip


def combine(shape, first, second):
    return shape.translate({ord("A"): first, ord("B"): second})


formulas = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: st.builds(combine, st.sampled_from(SHAPES), inner, inner),
    max_leaves=8,
)
seeded = settings(derandomize=True, deadline=None, max_examples=100)


@seeded
@given(formulas)
def test_written_latex_reads_back_as_the_same_tree(latex):
    row = read_latex(latex)
    assert repr(read_latex(write_latex(row))) == repr(row)


@seeded
@given(formulas)
def test_written_mathml_reads_back_as_the_same_tree(latex):
    row = read_latex(latex)
    assert repr(read_mathml(write_mathml(row))) == repr(row)


@seeded
@given(formulas)
def test_no_node_stands_in_two_places(latex):
    nodes = list(walk(read_latex(rf"\newcommand{{\twice}}[1]{{#1 + #1}} \twice{{{latex}}}")))
    assert len(set(nodes)) == len(nodes)


def test_letters_that_happen_to_spell_a_word_stay_letters():
    assert [node.role for node in read_latex(write_latex(read_latex("l n + m a s s")))].count("letter") == 6


@pytest.mark.parametrize("text", [r"my text} \input{b} $c$ % d", "my text <b> & </mtext>"])
def test_a_users_text_stays_text(text):
    row = (Symbol(text, "text"),)
    assert [node.text for node in read_mathml(write_mathml(row))] == [text]
    assert [node.text for node in read_latex(write_latex(row))] == [text.replace("\\", "∖")]


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\frac{-p\pm\sqrt{p^2-4q}}{2r}", "(−p ± √(p² − 4q))/(2r)"),
        (r"\frac12 kx^2", "(1/2)kx²"),
        (r"\frac{dy}{dx} = \frac{\sin x}{n!}", "dy/dx = (sin x)/n!"),
        (r"\sum_{i=1}^n x_i", "∑ᵢ₌₁ⁿ xᵢ"),
        (r"e^{-x^2} + F_\text{net}", "e^(−x²) + F_net"),
        (r"2\sin^2\theta \log(x)", "2 sin² θ log(x)"),
        (r"\sqrt[3]{x} y", "∛x y"),
        (r"\bar x \in \mathbb{R}", "x̄ ∈ ℝ"),
        (r"\binom nk", "(n choose k)"),
        (r"\begin{bmatrix} a & b \\ c & d \end{bmatrix}", "[a, b; c, d]"),
    ],
)
def test_plain_text_is_one_unambiguous_line(latex, text):
    assert write_text(read_latex(latex)) == text
