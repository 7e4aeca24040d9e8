"""Fuzzes one reader with atheris: `python -m benchmarks.fuzz latex --seconds 600`.

Any input must give a tree or an `EngineError`, quickly, and what the writers make of the tree must be
readable. Each distinct failure is printed once, with its input, and the run goes on.
"""

import argparse
import importlib
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

atheris = importlib.import_module("atheris")

with atheris.instrument_imports(include=["engine"]):
    from engine.errors import EngineError, NoFormulaError, TooLargeError
    from engine.notation.latex import read_latex
    from engine.notation.layout import Node, Row, walk
    from engine.notation.limits import bounded_recursion
    from engine.notation.mathml import read_mathml
    from engine.notation.meaning.statements import read_meaning
    from engine.notation.message import read_message
    from engine.notation.typed import read_typed
    from engine.notation.write_latex import write_latex
    from engine.notation.write_mathml import write_mathml
    from engine.notation.write_text import write_text
    from engine.search.pages.flow import read_sections
    from engine.search.pages.mentions import find_mentions

_LATEX = [
    r"x=\frac{-b\pm\sqrt[2]{b^2-4ac}}{2a}, \left|\hat{x}_1'\right|^2 \not\in \|y\| \binom nk 1{,}000",
    r"f(x)=\begin{cases}1&\text{if $x>0$}\\[2pt]\mathrm{d}y&\operatorname{Var}X\end{cases}",
    r"\newcommand{\v}[2][a]{\mathbf{#1}#2}\v x \def\w#1{#1^2}\w y {a\over b}\overset{!}{=}\underbrace{c}_d",
    r"\ce{2H2 + O2^2- ->[a] H2O}\SI{3e8}{\kilo\metre\per\second}\dv[2]{y}{x}\braket{a}{b}\Sigma_{i=1}^n\dots",
]
_TYPED = [
    "x = (-b ± sqrt(b**2-4ac))/(2a) != |y|/2 x² + √2gh + 6.02x10^23 + [[1,2],[3,4]]",
    r"lim x->0 d^2y/dx^2 = sum_(i=1)^n xi e^-kt [H+] n! (n choose k) \frac{a}{b} kinetic energy",
]
_CONTENT = """<apply><eq/><apply><int/><bvar><ci>x</ci></bvar><lowlimit><cn>0</cn></lowlimit>
<apply id="a"><times/><ci>k_1</ci><cn type="rational">1<sep/>2</cn></apply></apply><apply><partialdiff/>
<bvar><ci>y</ci><degree><cn>2</cn></degree></bvar><share href="#a"/></apply><piecewise><piece><pi/><true/>
</piece></piecewise><bind><csymbol cd="fns1">lambda</csymbol><bvar><ci>x</ci></bvar><set/></bind></apply>"""
_PRESENTATION = """<m:math><mfenced open="["><mtext>2 m/s</mtext><mi>mv</mi></mfenced><mo>&minus;</mo>
<mmultiscripts><mi>C</mi><mprescripts/><none/><mn>1,4</mn></mmultiscripts></m:math>"""
_PAGES = [
    r"""<title>T</title><script>inlineMath: [['$', '$']]</script><h2 id="a">1.2 Energy</h2><p>Let $x$ be
\(\def\a{b}\) $$E=mc^2.$$ <b>Example.</b> \begin{align}a&=b\label{c}\end{align} $latex y$</p>""",
    r"""<dl><dt>f(x)</dt><dd><math display="block" alttext="x=1"><mi>x</mi><annotation
encoding="application/x-tex">x</annotation></math></dd></dl><script type="math/tex">a</script>
<span class="texhtml"><i>E</i> = c<sup>2</sup></span><img class="latex" src="/latex.php?latex=E+%3D+m">""",
    r"""<table><tr><td><img src="a.png" width="40" height="2em" alt="$E$"></td><td>= m</td><td>(3)</td></tr>
</table><div><!-- MATH $a=b$ --><img src="data:image/png;base64,AA" alt="$E = ...$"></div>""",
]
_SLOW_SECONDS = 2.0


def _meaning(source: str) -> tuple[Row, ...]:
    with bounded_recursion():
        read_meaning(read_latex(source))
    return ()


def _page(source: str) -> tuple[Row, ...]:
    find_mentions(read_sections(source.encode()))
    return ()


_READERS: dict[str, Callable[[str], tuple[Row, ...]]] = {
    "latex": lambda source: (read_latex(source),),
    "mathml": lambda source: (read_mathml(source),),
    "typed": lambda source: (read_typed(source),),
    "message": lambda source: read_message(source).formulas,
    "meaning": _meaning,
    "page": _page,
}


def _seeds(reader: str) -> list[str]:
    mathml = [_CONTENT, _PRESENTATION, *(write_mathml(read_latex(source)) for source in _LATEX)]
    questions = [f"what is ${_LATEX[0]}$, and `{_TYPED[0]}`?\n```tex\n\\[a=b\\]```", "1) solve F = ma please"]
    seeds = {"latex": _LATEX, "mathml": mathml, "typed": _TYPED, "meaning": _LATEX, "page": _PAGES}
    return seeds.get(reader, [*_TYPED, *questions, *mathml[:2]])


def _check(rows: tuple[Row, ...]) -> None:
    for row in rows:
        nodes = list(walk(row))
        assert len(set(nodes)) == len(nodes), "a node stands in two places"
        assert all(type(node) in Node.__args__ for node in nodes), "a reader's own kind of node is left"
        write_text(row).encode()
        with suppress(NoFormulaError, TooLargeError):
            read_latex(write_latex(row))
        with suppress(NoFormulaError, TooLargeError):
            read_mathml(write_mathml(row))


def _target(reader: str) -> Callable[[bytes], None]:
    reported: set[str] = set()

    def run(data: bytes) -> None:
        source = data.decode(errors="ignore")
        start = time.process_time()
        try:
            rows: tuple[Row, ...] = ()
            with suppress(EngineError):
                rows = _READERS[reader](source)
            assert time.process_time() - start < _SLOW_SECONDS, "slow"
            _check(rows)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            failure = f"{type(error).__name__} in {place.name}:{place.lineno}: {str(error)[:30]}"
            if failure not in reported:
                reported.add(failure)
                print(f"FAILURE {failure}\n  {source!r}", flush=True)

    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reader", choices=_READERS)
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--corpus", type=Path, help="a folder that keeps the inputs found between runs")
    arguments = parser.parse_args()
    corpus = arguments.corpus or Path(tempfile.mkdtemp(prefix="formulabel-fuzz-"))
    corpus.mkdir(exist_ok=True)
    for index, seed in enumerate(_seeds(arguments.reader)):
        (corpus / f"seed-{index}").write_text(seed, encoding="utf-8")
    options = [f"-max_total_time={arguments.seconds}", "-max_len=1000", "-timeout=60", "-print_final_stats=1"]
    atheris.Setup([sys.argv[0], str(corpus), *options], _target(arguments.reader))
    atheris.Fuzz()


if __name__ == "__main__":
    main()
