import pytest

from engine.notation.latex import read_latex
from engine.vision.conditions import Verdict, measure

VERDICTS = {
    Verdict.MEANINGFUL: [
        "E=mc^2",
        "k=10",
        r"0\le x<1",
        "f(x):=x^2",
        r"x\overset{def}{=}y+1",
        r"\boxed{F=ma}",
        r"S=\sum_{i=1}^n a_i+\sum_{j=1}^n b_j+\sum_{k=1}^n c_k",
        r"P(X=1,Y=2)=P(X=1)P(Y=2)",
        r"|x|=\begin{cases}x&x\ge0\\-x&x<0\end{cases}",
        r"\begin{cases}x+y=1\\x-y=0\end{cases}",
        r"\begin{aligned}y&=(x+1)^2\\&=x^2+2x+1\end{aligned}",
        r"A=\begin{pmatrix}1&0&0\\0&1&0\\0&0&1\end{pmatrix}",
        r"y=\frac{" + "a+" * 15 + "a}{" + "b+" * 15 + "b}",
        "y=" + "a+" * 16 + "a",
    ],
    Verdict.NO_RELATION: ["x", "a^2+b^2", r"\sum_{i=1}^n i", "P(X=1)", "=a+b+c", r"\lim_{x\to0}f(x)"],
    Verdict.TOO_SHORT: ["k=1", r"x\le y,"],
    Verdict.TOO_LONG: ["y=-" + "a+" * 16 + "a"],
    Verdict.TOO_TALL: [
        r"v=\begin{pmatrix}1\\2\\3\\4\\5\\6\\7\end{pmatrix}",
        r"v=\begin{pmatrix}a^2\\b^2\\c^2\\d^2\\e\end{pmatrix}",
    ],
    Verdict.TOO_MANY_RELATIONS: ["a=b=c=d", r"x=1,\quad y=2,\quad z=3"],
    Verdict.TOO_MANY_LINES: [
        r"s=\begin{cases}1&x>0\\0&x=0\\-1&x<0\end{cases}",
        r"\begin{aligned}y&=a\\&+b\\&+c\end{aligned}",
    ],
}


@pytest.mark.parametrize(("latex", "verdict"), [(latex, v) for v, rows in VERDICTS.items() for latex in rows])
def test_the_failed_condition_is_named(latex, verdict):
    assert measure(read_latex(latex)).verdict is verdict
