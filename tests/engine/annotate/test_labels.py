"""What a formula is called, as tables: hits beside near misses."""

import pytest

from engine import jobs

QUADRATIC = r"x = \frac{-b \pm \sqrt{b^2-4ac}}{2a}"


def labels(message):
    return jobs.annotate((), message, None)[0].labels


def wholes(message):
    return [label for label in labels(message) if label.whole]


@pytest.mark.parametrize(
    ("formula", "name"),
    [
        (QUADRATIC, "Quadratic formula"),
        (r"t = \frac{-q \pm \sqrt{q^2-4pr}}{2p}", "Quadratic formula"),
        (r"x = \frac{-(-7) \pm \sqrt{(-7)^2-4(2)(3)}}{2(2)}", "Quadratic formula"),
        (r"x = \frac{3 \pm \sqrt{3^2 - 4(2)(-5)}}{2(2)}", "Quadratic formula"),
        ("3^2+4^2=5^2", "Pythagorean theorem"),
        ("c^2 = b^2 + a^2", "Pythagorean theorem"),
        ("a^2 = c^2 - b^2", "Pythagorean theorem"),
        (r"\sin^2(2x)+\cos^2(2x)", "Pythagorean trigonometric identity"),
        ("x^2-5x+6=0", "Quadratic equation"),
        ("2x^2 = 3x - 1", "Quadratic equation"),
        ("(x+3)^2 = x^2+6x+9", "Square of a sum"),
        ("(2x-y)^2 = 4x^2-4xy+y^2", "Square of a difference"),
        ("y = 3x + 2", "Slope-intercept"),
        (r"\log uv = \log u + \log v", "Product rule for logarithms"),
        (r"\lim_{h \to 0} \frac{(x+h)^3 + 2(x+h) - (x^3 + 2x)}{h}", "Definition of the derivative"),
        (r"\frac{\sqrt{4+h} - 2}{h}", "Difference quotient"),
        ("u_t = k u_{xx}", "Heat equation"),
        ("x²+y²+6x−2y+7=0", "Equation of a circle"),
        ("m = F/a", "Newton's second law"),
        ("force = mass * acceleration", "Newton's second law"),
        ("R = V/I", "Ohm's law"),
        ("T = PV/(nR)", "Ideal gas law"),
        (r"g = \frac{4\pi^2 L}{T^2}", "pendulum"),
        (r"t = \ln(N_0/N)/\lambda", "Radioactive decay"),
        (r"g(u) = \frac{1}{s\sqrt{2\pi}} \exp\left(-\frac{(u-m)^2}{2s^2}\right)", "Normal distribution"),
        (r"\frac{d(pq)}{dt} = p\frac{dq}{dt} + q\frac{dp}{dt}", "Product rule"),
        (r"\mathbf{F} = m\ddot{\mathbf{x}}", "Newton's second law"),
        (r"(\nabla^2 + k^2)\psi = 0", "Helmholtz"),
        (r"\mathbb{V}[Y] = \mathbb{E}[Y^2] - (\mathbb{E}[Y])^2", "Variance"),
        (r"I = \frac{V}{R} = \frac{12\,\text{V}}{4\,\Omega} = 3\,\text{A}", "Ohm's law"),
        ("(BA)^T = A^T B^T", "Transpose of a product"),
        (r"n_2\sin\theta_2 = n_1\sin\theta_1", "Snell"),
        (r"\begin{cases} 2x + 3y = 7 \\ x - y = 1 \end{cases}", "System of linear equations"),
        ("vf = vi + at", "velocity and time"),
        ("y = -3(x+2)^2 + 1", "Vertex form"),
        ("d/dx (x^5) = 5x^4", "Power rule"),
        ("7C3", "Binomial coefficient"),
        ("f(x) = 5x - 8", "Slope-intercept"),
        ("N(t) = 40(1.2)^t", "Exponential function"),
        (r"F = (m_1 + m_2) a", "Newton's second law"),
        (r"K = \frac12 (60\,\text{kg})(3\,\text{m/s})^2", "Kinetic energy"),
        (r"T = 2\pi\sqrt{2/9.8}", "pendulum"),
        (r"z = \frac{52 - 50}{4/\sqrt{64}}", "z-test"),
        (r"\frac{4 + 9 + 5}{3}", "Arithmetic mean"),
        (r"s^2 = \frac{(4-6)^2 + (9-6)^2 + (5-6)^2}{3-1}", "Sample variance"),
        (r"w_t = w_{t-1} - \eta \nabla L(w_{t-1})", "Gradient descent"),
        (r"P(X=k) = \begin{pmatrix} n \\ k \end{pmatrix} p^k q^{n-k}", "Binomial distribution"),
        (r"F_n = F_{n-1} + F_{n-2}, \quad n \ge 2", "Fibonacci"),
    ],
)
def test_the_whole_is_named(formula, name):
    first = wholes(formula)[0]
    assert name in first.name
    assert first.certainty == "is"


@pytest.mark.parametrize(
    ("formula", "part", "text"),
    [
        (QUADRATIC, "Discriminant", "b² − 4ac"),
        ("k = b^2 + 1 - 4ac", "Discriminant", "b² − 4ac"),
        (r"P(H|E) = \frac{P(E|H)P(H)}{P(E)}", "Prior", "P(H)"),
        (r"P(H|E) = \frac{P(E|H)P(H)}{P(E)}", "Likelihood", "P(E | H)"),
        (r"W = \frac12 mv^2 + mgh - Q", "Kinetic energy", "(1/2)mv²"),
        (r"S = 7 + \sqrt{3 + 6 + 12 + \cdots}", "Geometric series", "3 + 6 + 12 + ⋯"),
        (r"P\left(Z < \frac{b - \mu}{\sigma}\right)", "Z-score", "(b − μ)/σ"),
        (r"7 + 1.96 \frac{5}{\sqrt{40}}", "Standard error", "5/√40"),
        (r"Q = 2 + \mathbf{r} \times m\mathbf{v}", "Cross product", "r × mv"),
        (r"c = \gcd(a/d, b + 1) + 2", "Greatest common divisor", "gcd(a/d, b + 1)"),
        (r"1 + \sum_{i=1}^n (3 - x_i^2) \triangle x", "Riemann sum", "∑ᵢ₌₁ⁿ (3 − xᵢ²)△x"),
        (r"1 + \frac{x^3 - a^3}{x - a}", "Average rate", "(x³ − a³)/(x − a)"),
        (r"\frac{\partial w}{\partial t} = \Delta w + w^5", "Laplacian", "Δw"),
        (r"2^n \ge \binom{n}{3} + 7", "Binomial coefficient", "(n choose 3)"),
    ],
)
def test_a_part_is_named_and_numbered(formula, part, text):
    (label,) = (label for label in labels(formula) if label.name.startswith(part))
    assert (label.whole, label.text) == (False, text)
    assert label.number


@pytest.mark.parametrize(
    ("formula", "name", "difference"),
    [
        (QUADRATIC.replace("-4ac", "+4ac"), "Quadratic formula", "has −4ac where this has +4ac"),
        ("F = G m_1 m_2 / r", "gravitation", "has 1/r² where this has 1/r"),
        (r"T = 2\pi\sqrt{g/L}", "pendulum", "has 2π√(L/g) where this has 2π√(g/L)"),
        ("(a+b)^2 = a^2+b^2", "Square of a sum", "has a middle term: (a + b)² = a² + 2ab + b²"),
        ("(x+3)^2 = x^2+9", "Square of a sum", "has a middle term: (a + b)² = a² + 2ab + b²"),
        (r"\frac{d}{dx}\cos x = \sin x", "Derivative of cosine", "has −sin x where this has +sin x"),
        (r"\log(a+b) = \log a + \log b", "Product rule for logarithms", "has ab where this has a + b"),
        (r"\Delta x \Delta p \le \hbar/2", "uncertainty", "has the inequality the other way round"),
        (r"e^x = \sum_{n=0}^\infty \frac{x^n}{n}", "exponential", "has n! where this has n"),
        (
            r"n_1\cos\theta_1 = n_2\cos\theta_2",
            "Snell",
            "has sin(θ₁) where this has cos θ₁, and has sin(θ₂) where this has cos θ₂",
        ),
        (r"n_1\sin\theta_2 = n_2\sin\theta_1", "Snell", "has n₂ and n₁ in each other's places"),
        ("z = (x - σ)/μ", "Z-score", "has μ where this has σ, and has σ where this has μ"),
        ("V = I^2 R", "Ohm", "has I where this has I²"),
        (r"\sqrt{x+9} = \sqrt{x} + \sqrt{9}", "radicals", "holds for a product, not for a sum"),
        ("(XY)^T = X^T Y^T", "Transpose of a product", "has the factors in reverse order on the right"),
        ("3^2+4^2=6^2", "Pythagorean theorem", "has equal sides, while these come to 25 and 36"),
    ],
)
def test_a_slip_is_named_and_never_passed_off(formula, name, difference):
    found = wholes(formula)
    assert name in found[0].name
    assert found[0].difference == difference
    assert {label.certainty for label in found} == {"resembles"}


@pytest.mark.parametrize(
    "formula", ["y = ab", "a + b = c", "x + y = z", "p = q r / s^2", r"w = \frac12 u z^2", "7 = 2 + 5", "x"]
)
def test_a_generic_shape_claims_nothing(formula):
    assert not [label for label in labels(formula) if label.certainty == "is"]


@pytest.mark.parametrize(
    ("formula", "wrong"),
    [
        ("x²+y²+6x−2y+7=0", "cubes"),
        (r"\int_0^{\pi/2}\sin^n x\,dx", "sphere"),
        (QUADRATIC.replace("-4ac", "+4ac"), "Discriminant"),
        ("b^2 - (4ac + 1)", "Discriminant"),
        ("f(x) = 2x^4 - 5x^3 + x^2 - 5x + 3", "Cubic"),
        (r"V = \frac43 \pi r^2", "cylinder"),
        ("y = 5e^{-2t}", "growth"),
        (r"A = 2 \pi r", "cone"),
        (r"S = \frac{a(1+r^n)}{1-r}", "geometric"),
        (r"\frac{(x+h)^2 + x^2}{h}", "Difference quotient"),
        ("O_2(g) + C(s) \\to CO_2(g)", "Big O"),
        (r"a \cdot b + c", "Dot product"),
        (r"T = 2\pi\sqrt{2/7}", "Kepler"),
        ("P(x < 3) = 0.2", "Tail"),
        (r"A = f(x) \Delta x", "Work"),
        (r"\sum_i (a_i - b_i)^2", "Residual"),
        ("x^2 + 30^2 = z^2", "circle"),
        ("1 - p = 0.9", "Quadratic"),
        (r"s^2 = \frac{(4-6)^2 + (9-6)^2 + (5-6)^2}{3-1}", "Population"),
        (r"s^2 = \frac{(4-6)^2 + (9-6)^2 + (5-6)^2}{3-1}", "distance"),
        ("C = A - B", "line"),
        ("2 + 1 + 4 + 4", "square"),
        (r"\frac{\sqrt{5} - 1}{4}", "geometric"),
        (r"\sum_k c_k z^k", "Geometric"),
        (r"(m_1 + m_2) g h", "Friction"),
        (r"\frac12 (60\,\text{s})(3\,\text{m/s})^2", "Kinetic"),
        ("|E_n(x)| < 1", "Expected value"),
        (r"u = \phi(x) + H(s)", "totient"),
        (r"u = \phi(x) + H(s)", "entropy"),
    ],
)
def test_a_wrong_name_stays_out(formula, wrong):
    assert not [label for label in labels(formula) if wrong in label.name and label.certainty == "is"]


@pytest.mark.parametrize("formula", ["a^2 - b^2 = c^2", "a^4 + b^4 = c^4"])
def test_a_little_known_formula_also_warns_of_the_slip_that_it_may_be(formula):
    found = {label.name: label.certainty for label in wholes(formula)}
    assert found["Pythagorean theorem"] == "resembles"


def test_letters_are_explained_as_the_user_wrote_them():
    letters = {letter.symbol: letter.meaning for letter in wholes("U = R I")[0].letters}
    assert letters == {"U": "voltage", "R": "resistance", "I": "current"}


def test_a_part_written_twice_has_one_label():
    found = labels(r"\frac12 m v_1^2 - Q = \frac12 m v_2^2 + 3")
    assert [label.name for label in found].count("Kinetic energy") == 1


def test_the_other_equations_of_a_system_are_parts():
    found = labels(r"\begin{cases} F = ma \\ V = IR \end{cases}")
    assert [(label.name, label.whole) for label in found[:2]] == [
        ("Newton's second law", True),
        ("Ohm's law", False),
    ]


def test_what_is_not_understood_costs_only_itself():
    (annotation,) = jobs.annotate((), r"\mystery + \sqrt{b^2-4ac}", None)
    assert annotation.opaque == 1
    assert "Discriminant" in [label.name for label in annotation.labels]


def test_a_part_is_found_in_a_sum_of_200_terms():
    filler = " + ".join(f"{n} y_{{{n}}}" for n in range(2, 200))
    assert "Discriminant" in [label.name for label in labels(rf"\sqrt{{b^2 - 4ac}} + {filler}")]


def test_matrices_are_not_reordered_to_find_or_to_show_a_part():
    assert "Gram matrix" not in [label.name for label in labels(r"s = X^T V X")]
    assert "(XᵀX)⁻¹Xᵀ" in [label.text for label in labels("w = (X^T X)^{-1} X^T y")]


@pytest.mark.parametrize("formula", ["a - b", "a + b", "f(x)"])
def test_two_symbols_resemble_nothing(formula):
    assert not wholes(formula)
