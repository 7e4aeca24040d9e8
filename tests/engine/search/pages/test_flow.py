import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.search.pages.appraisal import appraise_source
from engine.search.pages.flow import read_sections
from engine.search.pages.mentions import find_mentions
from tests.loopback.web import wikipedia_formula

LAW = "E = m c^2"
ANNOTATED = f'<math><mi>E</mi><annotation encoding="application/x-tex">{LAW}</annotation></math>'
MATHML = "<mi>E</mi><mo>=</mo><mi>m</mi><msup><mi>c</mi><mn>2</mn></msup>"
DOLLARS = """<script>MathJax = {tex: {inlineMath: [['$', '$']]}}</script>"""


def mentions(html):
    return find_mentions(read_sections(html.encode()))


def spelled(latex):
    return "".join(character for character in latex if character not in " {}")


@pytest.mark.parametrize(
    ("markup", "displayed"),
    [
        (rf"\({LAW}\)", False),
        (rf"\[{LAW}.\]", True),
        (f"$${LAW}$$", True),
        (f"{DOLLARS}${LAW}$", False),
        (rf"\begin{{equation}}{LAW} \label{{one}}\end{{equation}}", True),
        (f'<script type="math/tex; mode=display">{LAW}</script>', True),
        (f"<math>{MATHML}</math>", False),
        (f'<math display="block" alttext="energy equals mass times">{MATHML}</math>', True),
        (f'<mjx-container display="true"><mjx-assistive-mml><math>{MATHML}</math></mjx-container>', True),
        (f'<span class="katex-display"><span class="katex">{ANNOTATED}<i>E=mc2</i></span></span>', True),
        (wikipedia_formula(LAW), False),
        (wikipedia_formula(LAW + ".", block=True), True),
        (f"<dl><dd>{wikipedia_formula(LAW)}.</dd></dl>", True),
        ('<span class="texhtml"><i>E</i> = <i>mc</i><sup>2</sup></span>', False),
        (rf'<div class="math"><span class="eqno">(1)</span>\[{LAW}\]</div>', True),
        (f'<img class="math" src="a.png" alt="{LAW}">', False),
        (rf'<img class="formulaDsp" src="form_1.png" alt="\[ {LAW} \]">', True),
        ('<img class="latex" src="/latex.php?latex=E+%3D+m+c%5E2&amp;bg=fff">', False),
        (f"$latex {LAW}$", False),
        (f'<script src="js/mathjax-config.js"></script>${LAW}$', False),
        ("$$<br>E =<br> m c^2<br>$$", True),
        (f'<span class="math display">{LAW}</span>', True),
        (rf'<span class="math inline">\({LAW}\)</span>', False),
        ('<span class="math inline"><em>E</em> = <em>m</em><em>c</em><sup>2</sup></span>', False),
        (f'<pre><code class="language-math">{LAW}</code></pre>', True),
        (f'<img class="equation_image" src="a" alt="LaTeX: {LAW}" data-equation-content="{LAW}">', False),
        (r'<img src="https://latex.codecogs.com/svg.image?\dpi{110}E=m&space;c%5E2">', False),
        (f'<img src="a.png" data-mathml="{MATHML.replace("<", "«").replace(">", "»")}">', False),
        ('<table><tr><td><img alt="$E$"></td><td><img alt="$= m c^2$"></td><td>(3)</td></tr></table>', True),
        (f'<div><!-- MATH\n ${LAW}$\n --><img src="img1.png" alt="$E = ...\n...2$"></div>', True),
    ],
)
def test_a_formula_is_found_once_in_any_markup(markup, displayed):
    (mention,) = mentions(f"<p>We know that {markup} holds.</p>")
    assert (spelled(mention.latex), mention.displayed) == (spelled(LAW), displayed)


@pytest.mark.parametrize(
    "markup",
    [
        "It costs $5 = cheap, or $6.",
        f"{DOLLARS}It costs $5 = cheap, or $6.",
        rf"<code>\({LAW}\)</code>",
        rf"<pre>$${LAW}$$</pre>",
        r"a lone \(x\)",
        '<img src="/static/site-logo.png">',
        '<img src="dot.png" width="8">',
        r'<img src="img2.png" alt="\begin{figure}\epsfig{file=a.eps}\end{figure}">',
    ],
)
def test_what_is_no_formula_is_left(markup):
    assert mentions(f"<p>{markup}</p>") == []


@pytest.mark.parametrize("alt", ["", "equation 3", "A equals pi r squared", "$a = b + ...\n...+ z$"])
def test_a_picture_without_its_whole_source_is_left_for_the_reader(alt):
    (mention,) = mentions(f'<div class="math"><img src="one.png" alt="{alt}"></div>')
    assert (mention.latex, mention.picture) == (None, "one.png")


def test_a_pages_own_macros_are_expanded():
    (mention,) = mentions(r"<p>\(\newcommand{\speed}{c}\)</p><p>\[E = m \speed^2\]</p>")
    assert spelled(appraise_source(mention).latex) == spelled(LAW)


@pytest.mark.parametrize(
    ("encoding", "declaration"),
    [("utf-8", ""), ("utf-8-sig", ""), ("utf-16", ""), ("cp1252", '<meta charset="windows-1252">')],
)
def test_a_page_reads_the_same_in_any_encoding(encoding, declaration):
    html = f"{declaration}<h1>Schrödinger’s equation</h1>".encode(encoding)
    assert read_sections(html)[-1].heading == "Schrödinger’s equation"


@pytest.mark.parametrize("piece", [r"\(", r"\[ ", r"\begin{align}", "<div>", r"\(x\)\(=y\)"])
def test_a_page_of_endless_markup_is_read_to_its_end(piece):
    assert mentions(rf"<p>\[{LAW}\]</p>" + piece * 20_000)[0].latex == LAW


PIECES = [
    *("<p>", "</p>", "<h2>", "</h2>", "<dt id=a>", "<math>", "</math>", "<mi>x</mi>", "<table><tr><td>"),
    *("<img src=a.png>", "<img alt='$=$'>", "<!-- MATH\n $x$ -->", "<span class=texhtml>", "<?pi?>", "<b>"),
    *(r"\(", r"\)", r"\[", r"\]", "$$", "x = y", "\\", "{", "words. ", "\x00", "日本"),
]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=25))
def test_broken_markup_costs_nothing_that_stands_before_it(pieces):
    found = mentions(rf"<p>\[{LAW}\]</p><hr>" + "".join(pieces))
    assert [appraise_source(mention) for mention in found][0].latex == LAW  # noqa: RUF015


@pytest.mark.parametrize("html", ["", "</title", "<!-- cut"])
def test_a_page_with_no_element_has_no_formulas(html):
    assert mentions(html) == []
