import pytest

from engine.errors import TooLargeError, UnreadableFormulaError
from engine.notation.typed import read_typed
from engine.notation.write_latex import write_latex


@pytest.mark.parametrize(
    ("source", "latex"),
    [
        ("(-p +/- sqrt(p**2-4q))/(2r)", r"\frac{-p \pm \sqrt{p^2 - 4q}}{2r}"),
        ("(-p ± √(p²−4q)) / 2r", r"\frac{-p \pm \sqrt{p^2 - 4q}}{2r}"),
        (r"\alpha \pm sqrt(\frac{a}{b})/2", r"\alpha \pm \frac{\sqrt{\frac{a}{b}}}{2}"),
        ("1/2kx^2", r"\frac{1}{2}kx^2"),
        ("1/2 k x^2", r"\frac{1}{2}kx^2"),
        ("4/3πr³", r"\frac{4}{3}\pi r^3"),
        ("1/2pi", r"\frac{1}{2\pi}"),
        ("n/2(a+l)", r"\frac{n}{2}(a + l)"),
        ("kq1q2/r^2", r"\frac{kq_1 q_2}{r^2}"),
        ("a/b*c", r"\frac{a}{b} \cdot c"),
        ("a/b/c", r"\frac{\frac{a}{b}}{c}"),
        ("sin x/cos x", r"\frac{\sin x}{\cos x}"),
        ("|a-b|/|a|", r"\frac{|a - b|}{|a|}"),
        ("n!/k!(n-k)!", r"\frac{n!}{k!(n - k)!}"),
        ("sum(wx)/sum(w)", r"\frac{\sum(wx)}{\sum(w)}"),
        ("∑xy/∑x", r"\frac{\sum xy}{\sum x}"),
        ("dz/dy * dy/dx", r"\frac{dz}{dy} \cdot \frac{dy}{dx}"),
        ("d/dx(x^n)", r"\frac{d}{dx}(x^n)"),
        ("c² ∂²u/∂x²", r"c^2\frac{\partial^2 u}{\partial x^2}"),
        ("(fg)' = f'g + fg'", "(fg)' = f'g + fg'"),
        ("e^-kt + x^2y + 10^-3", "e^{-kt} + x^2 y + 10^{-3}"),
        ("(1+r)^nt + a^b^c + x^1/2", "(1 + r)^{nt} + a^{b^c} + x^{1/2}"),
        ("a_nx^n + K_eq + k_BT + v_0t", "a_n x^n + K_{eq} + k_B T + v_0 t"),
        ("x2 - x1 + theta1", r"x_2 - x_1 + \theta_1"),
        ("A^TA + A^+A", "A^T A + A^+A"),
        ("H|n⟩ + ⟨x⟩", r"H|n\rangle + \langle x\rangle"),
        ("Pr/t + Pr(A)", r"\frac{P r}{t} + \Pr(A)"),
        ("ⁿ√|a| + x²√y", r"\sqrt[n]{|a|} + x^2\sqrt{y}"),
        ("log_10 100 + 1 000", r"\log_{10}100 + 1000"),
        ("p = m x v", r"p = m \times v"),
        ("2 x y + m x", "2xy + mx"),
        ("a2 + b2", "a^2 + b^2"),
        ("log2 p + log10(x) + sin2x", r"\log_2 p + \log_{10}(x) + \sin 2x"),
        ("2sinxcosx + pir^2 + xbar", r"2\sin x\cos x + \pi r^2 + \bar{x}"),
        ("pOH = -log[OH-]", r"\mathrm{pOH} = -\log[OH^-]"),
        ("6.02x10^23 >= 1.6e-19", r"6.02 \times 10^{23} \ge 1.6 \times 10^{-19}"),
        ("x != 0, 4!=24", r"x \ne 0, 4! = 24"),
        ("(a+b)2 + sin2 x", r"(a + b)^2 + \sin^2 x"),
        ("F_n = F_n-1 + F_n-2", "F_n = F_{n-1} + F_{n-2}"),
        ("Sn = n(a1+an)/2", r"S_n = \frac{n(a_1 + a_n)}{2}"),
        ("Fnet = Gm1m2/r2", r"F_{\mathrm{net}} = \frac{Gm_1 m_2}{r^2}"),
        ("a.b + 2.5", r"a \cdot b + 2.5"),
        ("°F = 9/5 °C + 32", r"F = \frac{9}{5}C + 32"),
        ("v = 100 m / 20 s", r"v = \frac{100\,\mathrm{m}}{20\,\mathrm{s}}"),
        ("P = 12 V x 2 A", r"P = 12\,\mathrm{V} \times 2\,\mathrm{A}"),
        ("2 m * 9.8 m/s² + k", r"2m \cdot 9.8\,\mathrm{m}/\mathrm{s}^2 + k"),
        ("I = 1/3 mL^2", r"I = \frac{1}{3}mL^2"),
        ("T = 2 mg + 3 m h", "T = 2mg + 3mh"),
        ("y = 2A/3C", r"y = \frac{2A}{3C}"),
        ("x_n-1+y", "x_n - 1 + y"),
        ("√Σx/N = s", r"\sqrt{\frac{\sum x}{N}} = s"),
        ("Sqrt[x] + comb(n, k)", r"\sqrt{x} + \binom{n}{k}"),
        ("delta G + delta(x)", r"\Delta G + \delta(x)"),
        ("lim x->0 f(x)", r"\lim_{x\to 0} f(x)"),
        ("sum from k=0 to inf of xi", r"\sum_{k=0}^{\infty} x_i"),
        ("int_a^b x dx", r"\int_a^b x dx"),
        ("abs(np.exp(x)) + (n choose k)", r"|\exp(x)| + \binom{n}{k}"),
        ("[[1,2],[3,4]]", r"\begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix}"),
        ("{x : x in A}", r"\{x: x \in A\}"),
        ("nRT + mgh + rate*time", r"nRT + mgh + \mathrm{rate} \cdot \mathrm{time}"),
        ("net force = x̄ + ½", r"\text{net force} = \bar{x} + \frac{1}{2}"),
    ],
)
def test_typed_text_means_what_its_writer_meant(source, latex):
    assert write_latex(read_typed(source)) == latex


@pytest.mark.parametrize(
    ("source", "place"),
    [("y = (a+b", "y = ▶(a+b"), ("a+b) = c", "a+b▶) = c"), ("x^ = 2", "x▶^ = 2"), ("2 + sqrt", "2 + ▶sqrt")],
)
def test_an_error_points_at_the_place(source, place):
    with pytest.raises(UnreadableFormulaError) as error:
        read_typed(source)
    assert place in str(error.value)


@pytest.mark.parametrize("unit", ["(", "√", "a^", "x/"])
def test_deep_nesting_is_refused(unit):
    with pytest.raises(TooLargeError):
        read_typed(unit * 2000 + "x")
