from random import Random

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

from engine.notation.latex import read_latex
from engine.vision.ink import ink_of
from engine.vision.reader import read_formulas
from tests.engine.vision.pictures import QUADRATIC, typeset
from training.reader.likeness import shown


def read(image):
    [reading] = read_formulas([ink_of(image)])
    return reading


@pytest.mark.parametrize(
    ("maths", "latex"),
    [
        ("E = m c^2", "E = mc^2"),
        ("y = x^2 quad quad quad (1.2)", r"y = x^2 \quad (1.2)"),
        ("upright(P V = n R T)", "PV = nRT"),
        ("#box(stroke: 0.5pt, inset: 4pt, $v = u + a t$)", "v = u + at"),
        ("sum_(i=1)^n i = (n(n+1))/2", r"\sum_{i=1}^n i = \frac{n(n + 1)}{2}"),
        ("integral_0^oo e^(-x) d x = 1", r"\int_0^{\infty} e^{-x}dx = 1"),
        ("lim_(x -> 0) (sin x)/x = 1", r"\lim_{x\to0} \frac{\sin x}{x} = 1"),
        ("root(3, x + 1) <= abs(y)", r"\sqrt[3]{x + 1} \le |y|"),
        ("hat(y) = macron(x) + dot(q) + arrow(v)", r"\hat{y} = \bar{x} + \dot{q} + \vec{v}"),
        ("f''(x) in RR", r"f''(x) \in \mathbb{R}"),
        ("nabla times upright(bold(B)) = mu_0 cal(J)", r"\nabla \times \mathbf{B} = \mu_0 \mathcal{J}"),
        ("binom(n, k) = 12.5", r"\binom{n}{k} = 12.5"),
        ("A = mat(a, b; c, d)", r"A = \begin{pmatrix} a & b \\ c & d \end{pmatrix}"),
        (
            'y = cases(1 quad "if" x > 0, 0 quad "otherwise")',
            r"y = \begin{cases} 1 & \text{if}\ x > 0 \\ 0 & \text{otherwise} \end{cases}",
        ),
        (r"x + y &= 5 \ x - y &= 1", r"\begin{aligned} x + y &= 5 \\ x - y &= 1 \end{aligned}"),
    ],
)
def test_print_is_read_as_tidy_latex(maths, latex):
    assert read(typeset(f"$ {maths} $")).latex.replace(" ", "") == latex.replace(" ", "")


@pytest.mark.parametrize("pixels_per_em", [13, 18, 30, 90])
def test_the_size_of_type_does_not_matter(pixels_per_em):
    reading = read(typeset(QUADRATIC, pixels_per_em=pixels_per_em))
    assert reading.latex == r"x = \frac{-b \pm \sqrt{b^2 - 4ac}}{2a}"
    assert reading.sure or pixels_per_em < 18


@pytest.mark.parametrize(
    ("maths", "latex"),
    [
        ("x = (-b plus.minus sqrt(b^2 + 4 a c)) / (2 a)", r"x = \frac{-b \pm \sqrt{b^2 + 4ac}}{2a}"),
        ("x = (b plus.minus sqrt(b^2 - 4 a c)) / (2 a)", r"x = \frac{b \pm \sqrt{b^2 - 4ac}}{2a}"),
        ("E = m c^3", "E = mc^3"),
        ("a^2 - b^2 = c^2", "a^2 - b^2 = c^2"),
        ("sin^2 x + cos^2 y = 1", r"\sin^2 x + \cos^2 y = 1"),
        ("e^(i pi) - 1 = 0", r"e^{i\pi} - 1 = 0"),
        ("V = 3/4 pi r^3", r"V = \frac{3}{4}\pi r^3"),
        ("F = G (m_1 m_1) / r^2", r"F = G\frac{m_1m_1}{r^2}"),
    ],
)
def test_a_slip_in_a_famous_formula_is_kept(maths, latex):
    assert shown(read(typeset(f"$ {maths} $", pixels_per_em=18)).row) == shown(read_latex(latex))


def scribble(seed):
    random, image = Random(seed), Image.new("L", (300, 70), 255)
    for left in range(15, 280, 35):
        points = [(left + random.uniform(0, 25), random.uniform(15, 55)) for _ in range(5)]
        ImageDraw.Draw(image).line(points, fill=0, width=2, joint="curve")
    return image


@pytest.mark.parametrize(
    "image",
    [
        typeset(QUADRATIC).filter(ImageFilter.GaussianBlur(3)),
        typeset(QUADRATIC, pixels_per_em=5),
        typeset(QUADRATIC).rotate(180),
        *map(scribble, range(3)),
        Image.fromarray(np.random.default_rng(0).integers(0, 256, (60, 200), np.uint8)),
    ],
)
def test_what_is_not_clear_print_is_unsure_and_still_parses(image):
    reading = read(image)
    assert not reading.sure
    assert not reading.latex or read_latex(reading.latex)


@pytest.mark.parametrize("shape", [(1, 1), (40, 40), (1, 30_000), (3000, 2)])
@pytest.mark.parametrize("shade", [0, 255])
def test_an_even_patch_of_any_shape_is_a_stroke_at_most(shape, shade):
    [reading] = read_formulas([np.full(shape, shade, np.uint8)])
    assert not reading.sure or len(reading.row) == 1


def test_readings_come_in_the_order_of_their_inks():
    inks = [ink_of(typeset(f"$ x = {number} $")) for number in (1, 2, 3)]
    assert [reading.latex for reading in read_formulas(inks)] == ["x = 1", "x = 2", "x = 3"]
