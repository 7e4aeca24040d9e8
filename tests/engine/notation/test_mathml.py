import pytest

from engine.errors import NoFormulaError, TooLargeError, UnreadableFormulaError
from engine.notation.layout import Symbol, walk
from engine.notation.mathml import read_mathml
from engine.notation.write_latex import write_latex

X = "<mi>x</mi>"


def test_a_name_may_hold_combining_marks():
    assert [symbol.text for symbol in read_mathml("<mi>वेग</mi>")] == ["वेग"]


@pytest.mark.parametrize(
    ("source", "latex"),
    [
        ('<m:math xmlns:m="urn:m"><m:mi>&alpha;</m:mi><m:mo>&InvisibleTimes;</m:mo></m:math>', r"\alpha"),
        (f'<?xml version="1.0"?><mml:math>{X}<mo><</mo><!-- so --><mn>3</mn></mml:math>', "x < 3"),
        (f"<semantics>{X}<annotation>y</annotation></semantics>", "x"),
        (f'<mfenced>{X}<mi>y</mi></mfenced><mfenced open="|" close="|">{X}</mfenced>', "(x, y)|x|"),
        (f"<mrow><mo>(</mo>{X}</mrow><mo>+</mo><mn>1</mn><msup><mo>)</mo><mn>2</mn></msup>", "(x + 1)^2"),
        (f"<msup><mrow>{X}<mo>+</mo><mi>y</mi></mrow><mn>2</mn></msup>", "x + y^2"),
        ("<mn>3</mn><mo>.</mo><mn>1</mn><msup><mn>4</mn><mn>2</mn></msup>", "3.14^2"),
        ("<mn>12,500</mn><mo>-</mo><mn>0,5</mn>", "12500 - 0.5"),
        (f"<mi>s</mi><mi>i</mi><msup><mi>n</mi><mn>2</mn></msup>{X}", r"\sin^2 x"),
        (f"<mi>a</mi><mi>c</mi><mi>o</mi><mi>s</mi>{X}", r"a\cos x"),
        ("<mi>mv</mi><mtext>−</mtext><mtext>2 kg/s</mtext>", r"mv - 2\ \mathrm{kg}/\mathrm{s}"),
        ('<mi mathvariant="bold">F</mi><mi mathvariant="double-struck">R</mi>', r"\mathbf{F}\mathbb{R}"),
        (f"<mover>{X}<mo>&#x2015;</mo></mover><mover>{X}<mo>&#x20D7;</mo></mover>", r"\bar{x}\vec{x}"),
        (f'<munder>{X}<mo>_</mo></munder><menclose notation="box">{X}</menclose>', r"\underline{x}\boxed{x}"),
        (f"<msub><mo>Σ</mo><mi>i</mi></msub>{X}<mo>′</mo>", r"\sum_i x'"),
        ("<mmultiscripts><mi>C</mi><mprescripts/><mn>6</mn><mn>14</mn></mmultiscripts>", "{}_6^{14}C"),
        (f"<mtable><mtr><mtd>{X}</mtd></mtr></mtable><mo>=</mo><mn>1</mn>", "x = 1"),
        (
            f"<mo>{{</mo><mtable><mtr><mtd>{X}</mtd></mtr><mtr><mtd><mn>0</mn></mtd></mtr></mtable>",
            r"\begin{cases} x \\ 0 \end{cases}",
        ),
    ],
)
def test_presentation_markup_is_read_as_it_looks(source, latex):
    assert write_latex(read_mathml(source)) == latex


def apply(operator, *arguments):
    leaves = [
        a if a.startswith("<") else f"<ci>{a}</ci>" if a[0].isalpha() else f"<cn>{a}</cn>" for a in arguments
    ]
    return f"<apply>{operator if operator.startswith('<') else f'<{operator}/>'}{''.join(leaves)}</apply>"


def strict(symbol, *arguments):
    return apply(f'<csymbol cd="any">{symbol}</csymbol>', *arguments)


BOUND = "<bvar><ci>x</ci></bvar>"
SQUARING = f'<bind><csymbol cd="fns1">lambda</csymbol>{BOUND}{strict("power", "x", "2")}</bind>'


@pytest.mark.parametrize(
    ("source", "latex"),
    [
        (apply("minus", apply("minus", "a", "b"), apply("plus", "c", "d")), "a - b - (c + d)"),
        (apply("plus", "a", apply("minus", "b"), "-2"), "a - b - 2"),
        (apply("times", "2", apply("plus", "a", "b"), "3"), r"2(a + b) \cdot 3"),
        (apply("times", "a", apply("minus", "b")), "a(-b)"),
        (apply("times", "volume", "k1", "alpha"), r"\mathrm{volume} \cdot k_1\alpha"),
        (apply("times", apply("sin", "x"), "y"), r"\sin x \cdot y"),
        (apply("power", apply("times", "a", "b"), "2"), "(ab)^2"),
        (apply("power", apply("power", "a", "2"), "3"), "(a^2)^3"),
        (apply("power", "-2", "n"), "(-2)^n"),
        (apply("power", apply("cos", "x"), "2"), r"\cos^2 x"),
        (apply("power", apply("cos", "x"), "-1"), r"(\cos x)^{-1}"),
        (apply("factorial", apply("minus", "n", "1")), "(n - 1)!"),
        (apply("and", apply("or", "p", "q"), apply("lt", "x", "1")), r"(p \lor q) \land x < 1"),
        (apply("<csymbol>±</csymbol>", "a", apply("root", "b")), r"a \pm \sqrt{b}"),
        (apply("root", "<degree><cn>3</cn></degree>", "x"), r"\sqrt[3]{x}"),
        (apply("log", "<logbase><cn>2</cn></logbase>", apply("abs", "x")), r"\log_2|x|"),
        (apply("<ci>f</ci>", "x", '<cn type="rational">1<sep/>2</cn>'), r"f\left(x, \frac{1}{2}\right)"),
        (apply("diff", "<bvar><ci>x</ci><degree><cn>2</cn></degree></bvar>", "y"), r"\frac{d^2 y}{dx^2}"),
        (
            apply("sum", BOUND, "<lowlimit><cn>1</cn></lowlimit><uplimit><ci>n</ci></uplimit>", "x"),
            r"\sum_{x=1}^n x",
        ),
        (
            apply("limit", BOUND, "<lowlimit><infinity/></lowlimit>", apply("exp", "x")),
            r"\lim_{x\to\infty} e^x",
        ),
        (strict("defint", strict("oriented_interval", "0", "1"), SQUARING), r"\int_0^1 x^2\,dx"),
        (strict("unary_minus", strict("divide", "a", "b")), r"-\frac{a}{b}"),
        ('<apply><plus/><ci id="a">y</ci><share href="#a"/></apply>', "y + y"),
        (
            f"<piecewise><piece><cn>1</cn>{apply('gt', 'x', '0')}</piece>"
            "<otherwise><pi/></otherwise></piecewise>",
            r"\begin{cases} 1 & \text{if}\ x > 0 \\ \pi & \text{otherwise} \end{cases}",
        ),
    ],
)
def test_content_markup_gets_the_usual_notation_and_only_the_brackets_it_needs(source, latex):
    assert write_latex(read_mathml(source)) == latex


def test_a_long_sum_nested_in_pairs_is_flat():
    assert len(read_mathml("<apply><plus/>" * 199 + "<ci>x</ci>" + "<ci>y</ci></apply>" * 199)) == 399


def test_an_unknown_element_or_entity_costs_only_itself():
    row = read_mathml(f"{X}<mo>+</mo><nonesuch>y</nonesuch><mi>&nonesuch;</mi>")
    assert [node.role for node in row] == ["letter", "operator", "opaque", "opaque"]


def test_no_entity_is_loaded(tmp_path):
    (file := tmp_path / "entity.txt").write_text("7")
    row = read_mathml(f'<!DOCTYPE math [<!ENTITY e7 SYSTEM "{file.as_uri()}">]><math><mn>&e7;</mn></math>')
    assert [node.role for node in walk(row) if isinstance(node, Symbol)] == ["opaque"]


@pytest.mark.parametrize(
    ("source", "error", "message"),
    [
        ("<math><mi>x</math>", UnreadableFormulaError, "a tag is not closed.*</math>▶"),
        ("<math> </math>", NoFormulaError, "no formula"),
        ("<mrow>" * 5000 + X + "</mrow>" * 5000, TooLargeError, "levels deep"),
        ('<apply id="a"><sin/><share href="#a"/></apply>', TooLargeError, "levels deep"),
        ("<mi>" + "²" * 50_000 + "</mi>", TooLargeError, "symbols"),
    ],
    ids=["unclosed", "empty", "deep", "circular", "long token"],
)
def test_bad_markup_gets_a_clear_error(source, error, message):
    with pytest.raises(error, match=message):
        read_mathml(source)
