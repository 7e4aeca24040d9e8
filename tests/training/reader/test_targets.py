import pytest

from engine.notation.latex import read_latex
from engine.notation.write_latex import write_latex
from engine.vision.reader.assembly import assemble
from training.reader.targets import UnlinkableError, linked_glyphs


@pytest.mark.parametrize(
    "latex",
    [
        r"x = \frac{-b \pm \sqrt{b^2 - 4ac}}{2a}",
        r"\sum_{i=1}^n \binom{n}{i} \sqrt[3]{x_i}",
        r"\lim_{x \to 0} \sin^2 x \cos x",
        r"{F_T}_{n+1} = \hat{\mathbf{x}}_1 + \overline{a + b}",
        r"{}^{14}C + f''(x) + 90^\circ",
        r"x_1, \ldots, x_n := 3.14 \cdot 10^{-8}",
        r"f|_a^b = \|v\|_2 + |x|",
        r"\begin{bmatrix} 1 & -2 \\ \frac{1}{2} & x^2 \end{bmatrix}^T",
        r"y = \begin{cases} 1 & \text{for all } x \\ 0 & \text{otherwise} \end{cases}",
        r"\begin{aligned} a &= b \\ &= c \end{aligned}",
        r"\underbrace{a + b}_n \quad v_{\mathrm{max}}",
    ],
)
def test_the_glyphs_that_are_taught_assemble_into_the_same_formula(latex):
    row = read_latex(latex)
    assembled = assemble(list(linked_glyphs(row).values()))
    assert write_latex(assembled).replace(" ", "") == write_latex(row).replace(" ", "")


def test_a_layout_that_links_cannot_say_is_not_taught():
    with pytest.raises(UnlinkableError):
        linked_glyphs(read_latex(r"\begin{matrix} 1 \\ 2 \end{matrix} + x"))
