import pytest

from engine.errors import NoFormulaError, TooLargeError, UnreadableFormulaError
from engine.notation.latex import read_latex
from engine.notation.layout import Fenced, Scripts, Symbol, Table, walk
from engine.notation.write_latex import write_latex


def leaves(latex):
    return [(node.text, node.role, node.font) for node in walk(read_latex(latex)) if isinstance(node, Symbol)]


@pytest.mark.parametrize(
    ("source", "tidy"),
    [
        (r"{\displaystyle \dfrac 12 \left( a+b \right)^{2}}", r"\frac{1}{2}(a + b)^2"),
        (r"\left( a \over b \right) {n \choose k}", r"\left(\frac{a}{b}\right)\binom{n}{k}"),
        (r"\sqrt[n+1]x \sqrt2 √y", r"\sqrt[n+1]{x}\sqrt{2}\sqrt{y}"),
        (r"{x_1}^2 + T^{a}{}_{b}", "x_1^2 + T_b^a"),
        (r"f^{\prime\prime}(x) + y'_1", "f''(x) + y'_1"),
        (r"{}^{14}C + 30^{\circ}", r"{}^{14}C + 30^\circ"),
        (r"a \not= b \not\in C, x \coloneqq y <= z", r"a \ne b \notin C, x := y \le z"),
        (r"1,\dots,n; 1+...+n", r"1, \ldots, n; 1 + \cdots + n"),
        (r"1{,}000{,}000 + 3{,}14 + 2\,500 + 1,000 + (1,250)", "1000000 + 3.14 + 2500 + 1000 + (1, 250)"),
        (r"\Sigma F + \Sigma_{i=1}^n x + U\Sigma V", r"\sum F + \sum_{i=1}^n x + U\Sigma V"),
        (r"|\Sigma| e + w^T \Sigma w + \Sigma^{-1} x", r"|\Sigma|e + w^T\Sigma w + \Sigma^{-1}x"),
        (r"\operatorname*{arg\,max}_x f", r"\arg\max_x f"),
        (r"sin x + x_max + a \bmod n", r"\sin x + x_{\max} + a\bmod n"),
        (r"\mathfrak{I}\boldsymbol\theta\mathbb 1", r"\mathfrak{I}\boldsymbol{\theta}\mathbb{1}"),
        (r"\textcolor{nonesuch}{x} = \color{red} 5% \label{a}\tag{2}", r"x = 5\%"),
        ("a = b % a comment\n + c", "a = b + c"),
        (r"\text{if $x>0$}", r"\text{if}\ x > 0"),
        (r"a &= b \\[2pt] &= c", r"\begin{aligned} a &= b \\ &= c \end{aligned}"),
        (r"\begin{equation}\begin{split} a &= b \end{split}\end{equation}", "a = b"),
        (
            r"\left\{\begin{array}{ll} 1 & x>0 \\ 0 & \mbox{else} \end{array}\right.",
            r"\begin{cases} 1 & x > 0 \\ 0 & \text{else} \end{cases}",
        ),
        (r"\left[\matrix{a & b \cr c & d}\right]", r"\begin{bmatrix} a & b \\ c & d \end{bmatrix}"),
        (r"\left< a \right> \left] 0,1 \right[", r"\langle a\rangle\left]0, 1\right["),
        (r"\newcommand{\p}[2][x]{#1^#2} \p 2 + \p[y]{3}", "x^2 + y^3"),
        (r"\def\v#1{\vec{#1}} \DeclareMathOperator{\Cov}{Cov} \Cov\v a", r"\operatorname{Cov}\vec{a}"),
        (r"\dv[2]{y}{x}", r"\frac{\mathrm{d}^2 y}{\mathrm{d}x^2}"),
        (r"\pdv{f}{x}{y} \abs*{z}", r"\frac{\partial^2 f}{\partial x\partial y}|z|"),
        (r"\SI{3e8}{\kilo\metre\per\second\squared}", r"3 \times 10^8\,\mathrm{km}\,\mathrm{s}^{-2}"),
        (r"\qty{2}{kg.m^2} \qty(x)", r"2\,\mathrm{kg}\,\mathrm{m}^2(x)"),
        (r"\ce{2H2 + SO4^2- -> Na+}", r"2\mathrm{H}_2 + \mathrm{SO}_4^{2-} \to \mathrm{Na}^+"),
        (r"x \isin \R \and \part y", r"x \in \mathbb{R} \land \partial y"),
    ],
)
def test_latex_is_read_and_written_back_tidily(source, tidy):
    assert write_latex(read_latex(source)) == tidy


@pytest.mark.parametrize(
    ("source", "pairs"),
    [
        ("|x| + |y|", ["||", "||"]),
        ("|a||b|", ["||", "||"]),
        ("||x| - |y||", ["||", "||", "||"]),
        ("||x||_2", ["‖‖"]),
        (r"2|x| \lVert y \rVert", ["||", "‖‖"]),
        ("P(A|B) = P(B|A)", ["()", "()"]),
        ("d|n, e|m", []),
        ("KL(p||q)", ["()"]),
        (r"\{x | |x| < 1\}", ["{}", "||"]),
        (r"\langle a|H|b\rangle", ["⟨⟩"]),
        (r"|a\rangle\langle b|", ["|⟩", "⟨|"]),
        ("[0, 1)", ["[)"]),
        ("{(a}+{b)}", ["()"]),
        (r"p|a \text{ or } p|b", []),
        (r"\left( \lvert 0\rangle + F \Bigr|_0 \right)", ["()", "|⟩"]),
        ("(a", []),
        (r"{\left(a\right)^2}^3 + (b)^2'", ["()", "()"]),
    ],
)
def test_brackets_and_bars_are_paired(source, pairs):
    assert [node.open + node.close for node in walk(read_latex(source)) if isinstance(node, Fenced)] == pairs


def test_a_script_on_a_closing_bracket_belongs_to_the_pair():
    (power,) = read_latex("(a+b)^2")
    assert isinstance(power, Scripts)
    assert isinstance(power.base, Fenced)


def test_cases_are_a_table_behind_a_brace():
    (cases,) = read_latex(r"\begin{cases} a & b \\ c & d \end{cases}")
    assert (cases.open, cases.close) == ("{", "")
    assert [(type(node), node.kind) for node in cases.body] == [(Table, "cases")]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"\mathrm{d}", [("d", "letter", "upright")]),
        (r"\mathcal{L}𝐱", [("L", "letter", "script"), ("x", "letter", "bold")]),
        ("mgh", [(letter, "letter", "") for letter in "mgh"]),
        ("velocity", [("velocity", "name", "")]),
        (r"\text{net}", [("net", "name", "")]),
        (r"\text{for all}", [("for all", "text", "")]),
        ("∆µ–", [("Δ", "letter", ""), ("μ", "letter", ""), ("−", "operator", "")]),
        (r"\nonesuch x", [("\\nonesuch", "opaque", ""), ("x", "letter", "")]),
        (r"\ss x", [("\\ss", "opaque", ""), ("x", "letter", "")]),
        ("😀x", [("😀", "opaque", ""), ("x", "letter", "")]),
    ],
)
def test_leaves_have_one_spelling_and_a_role(source, expected):
    assert leaves(source) == expected


@pytest.mark.parametrize(
    ("source", "place"),
    [
        (r"\frac{a}{b", r"\frac{a}▶{b"),
        ("a + b} = c", "a + b▶} = c"),
        ("é + x^2^3", "é + x^2▶^3"),
        (r"x + \abs", r"x + ▶\abs"),
        (r"\begin{cases} a", r"▶\begin{cases} a"),
    ],
)
def test_an_error_points_at_the_place(source, place):
    with pytest.raises(UnreadableFormulaError) as error:
        read_latex(source)
    assert place in str(error.value)


def test_blank_latex_is_no_formula():
    with pytest.raises(NoFormulaError):
        read_latex(r"\quad {}")


@pytest.mark.parametrize(
    "source",
    [
        "x+" * 5001,
        "x+" * 2500,
        "{" * 3000 + "}" * 3000,
        "(" * 50 + "x" + ")" * 50,
        r"\def\r{\sqrt\sqrt\sqrt\sqrt\sqrt}" + r"\r" * 1500 + " x",
        r"\def\a{\a\a}\a",
        r"\def\a#1{\a{#1#1}}\a x",
    ],
    ids=["length", "symbols", "braces", "brackets", "commands", "endless macro", "doubling macro"],
)
def test_what_is_past_a_limit_is_refused(source):
    with pytest.raises(TooLargeError, match="limit"):
        read_latex(source)


@pytest.mark.parametrize("opener", ["(", "[", r"\{", r"\langle ", r"\lgroup "])
def test_many_open_brackets_do_not_hang_the_converter(opener):
    assert len(read_latex(opener * 100 + "x")) == 101
