import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import EngineError, NoFormulaError, TooLargeError, UnreadableFormulaError
from engine.notation.message import read_message
from engine.notation.write_latex import write_latex

MATHML = "<mi>W</mi><mo>=</mo><mi>k</mi><msup><mi>x</mi><mn>2</mn></msup>"


def formulas(text):
    return [write_latex(row) for row in read_message(text).formulas]


@pytest.mark.parametrize(
    "text",
    [
        "W=kx²",
        "𝑊 = 𝑘𝑥²",
        "Ｗ＝ｋｘ＾２",
        "\ufeffW\u00a0=\u00a0k\u200bx**2\r\n",
        "$W = kx^2$",
        "$$W = kx^{2}$$",
        "$W = kx^2",
        r"\[W = kx^2\]",
        r"\(W = kx^2\)",
        r"\begin{equation*} W = kx^2 \end{equation*}",
        "[math]W = kx^2[/math]",
        "`W = kx^2`",
        "```latex\nW = kx^2\n```",
        "```W = kx^2```",
        "**W = kx^2**",
        "“W = kx^2”",
        "W = kx<sup>2</sup>",
        "2) W = kx^2.",
        "ii) W = kx^2",
        "Step 1: W = kx^2",
        "3.\nW = kx^2\n(4)",
        "Question 3\nW = kx^2\nk is the stiffness",
        "W = kx^2 ... (4)",
        "W = kx^2 (1)",
        "W = kx^2.[3]",
        "W = kx**2  # spring energy",
        "W = k pow(x, 2)",
        "[ W = kx^2 ]",
        r"\\( W = kx^2 \\)",
        "*W* = *kx*²",
        "$W$ = $kx^2$",
        "W=kx2W = kx^2W=kx2\u200b",
        "W=〖kx〗^2#(1)",
        "W 🟰 k\u0445²",
        "is W = kx^2 a law",
        "W = kx^2???",
        "W = kx^2!!",
        "W = kx^2 [3 marks]",
        "W equals k x squared",
        "W = kx^2   (3.1)",
        r"W = kx^2 \qquad (3)",
        r"W = k x 2 {\displaystyle W=kx^{2}}",
        r"W = \\mathit{k}x^2",
        "<math>W = kx^2</math>",
        MATHML,
        f"```xml\n<math>{MATHML}</math>\n```",
        f"<math>{MATHML}</math>".replace("<", "&lt;").replace(">", "&gt;"),
        r"\newcommand{\sq}[1]{#1^2} what is $W = k\sq x$",
    ],
)
def test_a_formula_reads_the_same_however_it_is_pasted(text):
    assert formulas(text) == ["W = kx^2"]


@pytest.mark.parametrize(
    ("text", "found", "words"),
    [
        ("what is W=kx^2?", ["W = kx^2"], "what is"),
        ("I need help with x^2 + 1 = 0 please 😀", ["x^2 + 1 = 0"], "I need help with please 😀"),
        ("solve 2x+1=5 for x", ["2x + 1 = 5"], "solve for x"),
        (r"spring energy: \frac{k}{2} x^2", [r"\frac{k}{2}x^2"], "spring energy:"),
        ("F = -kx (Hooke's law)", ["F = -kx"], "(Hooke's law)"),
        ("что такое p=mv", ["p = mv"], "что такое"),
        ("यह क्या है p=mv", ["p = mv"], "यह क्या है"),
        ("वेग = दूरी / समय", [r"\text{वेग} = \frac{\text{दूरी}}{\text{समय}}"], ""),
        ("سرعة = d/t", [r"\text{سرعة} = \frac{d}{t}"], ""),
        ("p=mv是什么", ["p = mv"], "是什么"),
        ("why is $p=mv$ for a mass $m$", ["p = mv"], "why is for a mass m"),
        (f"is <math>{MATHML}</math> energy?", ["W = kx^2"], "is energy?"),
        ("we saw y = kx today", ["y = kx"], "we saw today"),
        ("(what is y = kx?)", ["y = kx"], "what is"),
        ("A = length x width", [r"A = \mathrm{length} \times \mathrm{width}"], ""),
        ("p = number of wins/total games", [r"p = \frac{\text{number of wins}}{\text{total games}}"], ""),
        ("p = mv and W = Fd", ["p = mv", "W = Fd"], "and"),
        ("p = mv\nW = Fd", ["p = mv", "W = Fd"], ""),
        ("y = a\n+ b\n= c", ["y = a + b = c"], ""),
        ("(a) p = mv (b) W = Fd", ["p = mv", "W = Fd"], ""),
        ("- p = mv\n- W = Fd", ["p = mv", "W = Fd"], ""),
        ("p = mv (1)\nW = Fd (2)", ["p = mv", "W = Fd"], ""),
        ("x^2 + 1\nx^2 - 1", ["x^2 + 1", "x^2 - 1"], ""),
        ("f(x) = 2x\nf(3)", ["f(x) = 2x", "f(3)"], ""),
        ("y = sin (1)", [r"y = \sin(1)"], ""),
        ("is F = m a true", ["F = ma"], "is true"),
        ("P = Sales - Total Cost", [r"P = \mathrm{Sales} - \text{Total Cost}"], ""),
        ("p = mv -- what is v", ["p = mv"], "what is v"),
        ("p = mv <- why?", ["p = mv"], "why?"),
        ("moving at 20 m/s with m = 2 kg, use p = mv", ["p = mv"], "moving at with use 20 m/s m = 2 kg"),
        ("find $p = mv$ for $m = 2$, $v_0 = -1$", ["p = mv"], "find for , m = 2 v₀ = −1"),
        ("\\documentclass{article} % not $W = Fd$\nuse $p = mv$", ["p = mv"], "use"),
        ("why is x = 3", ["x = 3"], "why is"),
        ("in p = mv is squared speed needed", ["p = mv"], "in is squared speed needed"),
        ("w = u + at", ["w = u + at"], ""),
        ("px + by = c", ["px + by = c"], ""),
        ("y'' + by' = 0", ["y'' + by' = 0"], ""),
        (
            "speed = distance / time of flight",
            [r"\mathrm{speed} = \frac{\mathrm{distance}}{\text{time of flight}}"],
            "",
        ),
        ("the area of a kite = p q / 2", [r"\text{area of kite} = \frac{pq}{2}"], "the"),
        ("I think of y = kx", ["y = kx"], "I think of"),
        ("find the derivative of f(x) = x^2", ["f(x) = x^2"], "find the derivative of"),
        ("what is the change in y = kx", ["y = kx"], "what is the change in"),
        ("y = kx over time", ["y = kx"], "over time"),
        ("y = kx over [0, 1]", ["y = kx"], "over [0, 1]"),
        ("explain power = work / time", [r"\mathrm{power} = \frac{\mathrm{work}}{\mathrm{time}}"], "explain"),
        ("work = force times length", [r"\mathrm{work} = \mathrm{force} \times \mathrm{length}"], ""),
        (r"\alpha/\beta + \text{if $x$}", [r"\alpha/\beta + \text{if}\ x"], ""),
        (r"\alpha = sqrt(x)/10^23", [r"\alpha = \frac{\sqrt{x}}{10^{23}}"], ""),
    ],
)
def test_formulas_are_told_from_the_words_around_them(text, found, words):
    assert (formulas(text), read_message(text).words) == (found, words)


@pytest.mark.parametrize(
    ("said", "typed"),
    [
        ("integral of x^2 dx", "∫ x^2 dx"),
        ("the integral of sin of x dx from 0 to pi = 2", "∫_0^π sin(x) dx = 2"),
        ("sum of i from i=1 to n", "∑_(i=1)^n i"),
        ("derivative of sin x = cos x", "d/dx (sin x) = cos x"),
        ("second derivative of x y^3 with respect to y", "d²/dy² (x y^3)"),
        ("limit of sin(x)/x as x approaches 0", "lim_(x→0) sin(x)/x"),
        ("c = the square root of a squared + b squared", "c = sqrt(a^2 + b^2)"),
        ("(square root of x) + 1", "(sqrt(x)) + 1"),
        ("x = (-b plus or minus 1) divided by 2a", "x = (-b ± 1)/(2a)"),
        ("e to the power of i pi + 1 = 0", "e^(iπ) + 1 = 0"),
        ("log base 2 of 8 = 3", "log_2(8) = 3"),
        ("m = change in y / change in x", "m = Δy/Δx"),
        ("20% of 50 = 10", "20% × 50 = 10"),
        ("sin(30 degrees) = 0.5", "sin(30°) = 0.5"),
    ],
)
def test_maths_that_is_said_in_words_reads_as_its_signs(said, typed):
    assert formulas(said) == formulas(typed)


@pytest.mark.parametrize(
    ("pasted", "typed"),
    [
        ("∑_(k=0)^n▒〖(n¦k) x^k 〗", "∑_(k=0)^n (n choose k) x^k"),
        ("lim┬(x→0)\u2061 sin\u2061〖x/2〗", "lim_(x→0) sin(x/2)"),
        ("F\u00a0\u20d7=√(3&x+1)", r"\vec{F} = \sqrt[3]{x+1}"),
        ("A=(■(a&b@c&d))", "A = [[a,b],[c,d]]"),
        (r"x=2a−bx = \frac{2a}{-b}x=−b2a", r"x = \frac{2a}{-b}"),
        (r"x\_1 \* y\_{ij}", "x_1 * y_{ij}"),
        (r"frac{a}{b} + /frac{c}{d} + \frac(e)(f)", "a/b + c/d + e/f"),
        ("def f(x): return pow(x-1, 2)", "f(x) = (x-1)^2"),
        ("P(AUB) + P(AnB)", "P(A∪B) + P(A∩B)"),
        ("٣x = ٢٠", "3x = 20"),
        ("sin-1(x) = 1.6 × 10-19", "sin^-1(x) = 1.6e-19"),
        ("A = pi r^{2}", "A = πr²"),
    ],
)
def test_what_editors_and_keyboards_make_of_a_formula_is_undone(pasted, typed):
    assert formulas(pasted) == formulas(typed)


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("g = 9,81 m", "g = 9.81m"),
        ("x = 0,5", "x = 0.5"),
        ("y = 2,5 + x + 1,2", "y = 2.5 + x + 1.2"),
        ("G = 6,674 × 10^-11", r"G = 6.674 \times 10^{-11}"),
        ("P(1 + 0,05)^n", "P(1 + 0.05)^n"),
        (r"3,5 \cdot x_{1,2}", r"3.5 \cdot x_{1,2}"),
        ("y = 0{,}5x", "y = 0.5x"),
        ("f(1,2) + 0,5x", "f(1, 2) + 0.5x"),
        ("n = 0,1,2", "n = 0, 1, 2"),
        ("x = -1,2", "x = -1, 2"),
        ("A = 1,250x", "A = 1250x"),
    ],
)
def test_a_decimal_comma_is_told_from_other_commas(text, latex):
    assert formulas(text) == [latex]


@pytest.mark.parametrize(("text", "place"), [("m = y2 − y1\nx2 − x1", "▶x2"), ("KE = 1\n2mv2", "▶2mv2")])
def test_a_fraction_that_copying_split_over_lines_is_not_read_as_a_product(text, place):
    with pytest.raises(UnreadableFormulaError, match=place):
        read_message(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \n",
        "hi",
        "hello there",
        "thanks!!! 😀",
        "what's the meaning of life?",
        "this is a well-known thing - really",
        "I have 2-3 exams on 12/05, and they cost $5 and $10",
        "see https://example.org/a_b=c :)",
        "C++ is fun",
        "homework.png",
        "R squared",
        "derivative of a product",
        "integral of tan",
        "the sum of n terms",
        "chapter 3 over 2 weeks",
        "$$ $$",
    ],
)
def test_prose_gets_a_hint(text):
    with pytest.raises(NoFormulaError, match="Try one such as"):
        read_message(text)


@pytest.mark.parametrize("text", ["a=b\n" * 21, "word " * 2001, "<mi>x</mi>" * 20_001], ids=lambda t: t[:3])
def test_too_much_is_refused_with_the_limit(text):
    with pytest.raises(TooLargeError, match="limit"):
        read_message(text)


def test_a_sum_of_200_terms_is_within_the_limits():
    (row,) = read_message("+".join(rf"\frac{{x^{{{n}}}}}{{{n}!}}" for n in range(200))).formulas
    assert len(row) == 399


PIECES = [
    *"()[]{}|^_/$&'!,.=+-* \n12xyd√²😀",
    *(r"\frac", r"\sqrt", r"\left", r"\right", r"\text", r"\not", r"\\", r"\begin{cases}", r"\end{cases}"),
    *("sin", "sum", "what", "<mi>", "</mi>", "<apply>", "</apply>", "<math>", "</math>"),
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join) | st.text(max_size=20))
def test_any_text_gives_formulas_or_one_of_our_errors(text):
    try:
        message = read_message(text)
    except EngineError as error:
        assert str(error)
    else:
        assert all(message.formulas)
