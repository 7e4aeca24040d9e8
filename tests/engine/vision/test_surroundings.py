import pytest

from engine.notation.latex import read_latex
from engine.notation.write_text import write_text
from engine.vision.surroundings import goes_on, is_scrap, is_sentence, maths_in_paragraph, without_number


@pytest.mark.parametrize(
    ("latex", "at_margin", "kept"),
    [
        (r"E=mc^2\quad(3)", False, "E=mc^2"),
        (r"y=ax,(2.14)", False, "y=ax,"),
        (r"y=\frac{a}{b}(140)", True, r"y=\frac{a}{b}"),
        (r"y=\frac{a}{b}(140)", False, r"y=\frac{a}{b}(140)"),
        ("y=f(0)", True, "y=f(0)"),
        (r"y=x\quad(x>0)", True, r"y=x\quad(x>0)"),
    ],
)
def test_only_an_equation_number_is_dropped(latex, at_margin, kept):
    assert write_text(without_number(read_latex(latex), at_margin=at_margin)) == write_text(read_latex(kept))


@pytest.mark.parametrize("latex", [r"\mathrm{speed}=d/t", r"\sin x=1", r"\mathrm{domain}(T)=A", "x", ""])
def test_a_formula_that_opens_with_a_name_is_no_sentence(latex):
    assert not is_sentence(read_latex(latex) if latex else ())
    assert is_sentence(read_latex(rf"\text{{It follows that }}y={latex}"))


def test_the_relation_is_picked_out_of_two_lines_of_prose():
    lines = read_latex(r"\text{A ball is dropped. Using }v^2=u^2+\\2gh\text{ find its final speed}")
    assert write_text(maths_in_paragraph(lines)) == write_text(read_latex("v^2=u^2+2gh"))
    assert maths_in_paragraph(read_latex(r"v=u+gt\\s=ut")) == ()


@pytest.mark.parametrize(
    ("latex", "scrap"),
    [("n, m)", True), ("A", True), (r"\text{where}\ x=2.", True), ("ax+b", False), (r"\sum_k a_k", False)],
)
def test_scraps_of_text_and_figures_are_not_displays(latex, scrap):
    assert is_scrap(read_latex(latex)) is scrap


@pytest.mark.parametrize(
    ("above", "below", "centred", "one_display"),
    [
        ("z=(x+y)^2", "=x^2+2xy+y^2", True, True),
        (r"z=a\times", "(b+c)", True, True),
        ("z=a+b", "-c+d", True, True),
        ("z=ab", "(c+d)(e+f)", False, True),
        ("z=a+b", "y=c+d", False, False),
        (r"\max\sum_k x_k", r"x_k\ge0", True, False),
    ],
)
def test_a_line_goes_on_from_another_only_if_something_ties_them(above, below, centred, one_display):
    assert goes_on(read_latex(above), read_latex(below), centred=centred) is one_display
